//! The packages that Codeforces Polygon exports, described by their `problem.xml`.

use super::{SCORING, bounded, obstacle};
use crate::model::{Bytes, Case};
use crate::settings::{Compare, Paths, Protocol, Settings};
use crate::text::{encoding, inert, shown};
use crate::workspace::Folder;
use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};
use std::path::{Component, Path, PathBuf};

const MOST_TESTS: f64 = 100_000.0;

pub fn read(root: &Path) -> Result<Folder> {
    let text = encoding::read_to_string(&root.join("problem.xml"))?;
    let document = Document::parse(&text)?;
    let problem = document.root_element();
    let judging = child(problem, "judging").context("it has no <judging> element")?;
    let testsets = || judging.children().filter(|node| node.has_tag_name("testset"));
    let tests = testsets().find(|set| set.attribute("name") == Some("tests")).or(testsets().next());
    let tests = tests.context("it has no <testset> element")?;

    let mut folder = Folder { cases: read_cases(root, tests)?, ..Folder::default() };
    let memory = number(tests, "memory-limit")?.map(|bytes| bytes / Bytes::mib(1).0 as f64);
    folder.settings = Settings {
        time_limit: bounded("time-limit", number(tests, "time-limit")?.map(|ms| ms / 1000.0))?,
        memory_limit: bounded("memory-limit", memory)?,
        protocol: Some(Protocol::Testlib),
        ..Settings::default()
    };
    let asset = |name| child(child(problem, "assets")?, name);
    if let Some(interactor) = asset("interactor") {
        folder.settings.interactive = Some(true);
        folder.settings.interactor = source_of(root, interactor)?;
    }
    if let Some(checker) = asset("checker") {
        read_checker(root, checker, &mut folder)?;
    }

    if tests
        .descendants()
        .any(|node| node.has_attribute("points") || node.has_attribute("points-policy"))
    {
        folder.notes.push(SCORING.into());
    }
    for other in testsets().filter(|set| *set != tests).filter_map(|set| set.attribute("name")) {
        folder.notes.push(format!("the test set `{other}` is left out"));
    }
    let file = |key| judging.attribute(key).filter(|name| !["", "stdin", "stdout"].contains(name));
    if let Some(file) = file("input-file").or(file("output-file")) {
        folder.obstacle = obstacle(&format!("file I/O ({file})"), "tests");
    }
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        folder.obstacle = obstacle("multi-pass judging", "tests");
    }
    Ok(folder)
}

fn read_checker(root: &Path, checker: Node, folder: &mut Folder) -> Result<()> {
    let settings = &mut folder.settings;
    settings.checker = source_of(root, checker)?.map(Paths::from);
    if settings.checker.is_some() {
        return Ok(());
    }
    let name = checker.attribute("name").unwrap_or_default();
    let standard = name.trim_start_matches("std::").trim_end_matches(".cpp");
    let (compare, ignore_case) = match standard {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => (Compare::Tokens, false),
        "lcmp" => (Compare::Lines, false),
        "yesno" | "nyesno" => (Compare::Tokens, true),
        // As for Kattis, and unlike --tolerance, an integer is a number like any other.
        "rcmp4" | "rcmp6" | "rcmp9" => {
            let epsilon = format!("1e-{}", &standard["rcmp".len()..]).parse::<f64>()? + 1e-15;
            settings.validator_flags = Some(vec!["float_tolerance".into(), format!("{epsilon:e}")]);
            (Compare::Kattis, false)
        }
        _ => {
            settings.needs_checker = Some(true);
            return Ok(());
        }
    };
    settings.compare = Some(compare);
    settings.ignore_case = Some(ignore_case);
    if compare != Compare::Kattis {
        settings.tolerance = bounded("tolerance", Some(0.0))?;
    }
    folder.notes.push(format!(
        "the package lacks the source of {name}, so the built-in comparison stands in for it"
    ));
    Ok(())
}

fn read_cases(root: &Path, tests: Node) -> Result<Vec<Case>> {
    let count = number(tests, "test-count")?.context("it has no <test-count>")?;
    ensure!((0.0..=MOST_TESTS).contains(&count), "<test-count> must be at most {MOST_TESTS}");
    let pattern = |name| child(tests, name).and_then(|node| node.text()).map(str::trim);
    let inputs = pattern("input-path-pattern").context("it has no <input-path-pattern>")?;
    let case = |index| {
        let name = numbered(inputs, index)?;
        let input = inside(root, &name)?;
        let answer =
            pattern("answer-path-pattern").map(|answers| inside(root, &numbered(answers, index)?));
        let answer = answer.transpose()?.filter(|answer| answer.is_file() || answer.is_symlink());
        let fault = (!input.is_file()).then(|| {
            format!("{} is missing; only a full package has its generated tests", shown(&input))
        });
        Ok(Case {
            fault,
            ..Case::new(inert(name.strip_suffix(".in").unwrap_or(&name)), input, answer)
        })
    };
    (1..=count as usize).map(case).collect()
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, index: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
        Some(format!("{before}{index:0width$}{after}"))
    };
    fill().with_context(|| format!("the path pattern `{pattern}` needs a number, as in tests/%02d"))
}

fn inside(root: &Path, path: &str) -> Result<PathBuf> {
    let stays = Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(stays, "the path `{path}` leaves the package");
    Ok(root.join(path))
}

fn source_of(root: &Path, program: Node) -> Result<Option<PathBuf>> {
    let paths =
        ["source", "copy"].iter().filter_map(|name| child(program, name)?.attribute("path"));
    let paths: Vec<_> = paths.map(|path| inside(root, path)).collect::<Result<_>>()?;
    Ok(paths.into_iter().find(|path| path.is_file()))
}

fn child<'a, 'xml>(parent: Node<'a, 'xml>, name: &str) -> Option<Node<'a, 'xml>> {
    parent.children().find(|node| node.has_tag_name(name))
}

fn number(parent: Node, name: &str) -> Result<Option<f64>> {
    let text = child(parent, name).map(|node| node.text().unwrap_or_default().trim());
    text.map(|text| {
        text.parse().with_context(|| format!("<{name}> must be a number, not `{text}`"))
    })
    .transpose()
}
