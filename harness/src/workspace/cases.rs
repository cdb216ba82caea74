//! Finds the cases in a folder by pairing inputs with expected files, in any common layout.

use super::{PROBLEM_FILE, names, package};
use crate::model::Case;
use crate::text::{inert, shown};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Documents and programs, which even in `in/` or `out/` are a case only as a pair.
const NOT_CASES: [&str; 18] = [
    "md", "pdf", "html", "png", "desc", "log", "bak", "zip", "db", "json", "toml", "yaml", "sh",
    "py", "rs", "c", "cpp", "h",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Input,
    Expected,
}

/// A file that may be one side of a case.
struct Half {
    path: PathBuf,
    side: Side,
    /// The same for both sides of a case, up to letter case.
    key: String,
    name: String,
    /// It may as well be a stray file, so it counts only together with its other side.
    is_doubtful: bool,
}

/// Every visible file under `folder`, and a faulty case for whatever cannot be read.
pub fn walk(folder: &Path, is_ignored: impl Fn(&OsStr) -> bool) -> (Vec<PathBuf>, Vec<Case>) {
    let (mut files, mut faults) = (Vec::new(), Vec::new());
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.file_name())) {
        let (path, reason) = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) if entry.file_type().is_file() => {
                files.push(entry.into_path());
                continue;
            }
            Ok(entry) if classify(folder, entry.path()).is_none_or(|half| half.is_doubtful) => {
                continue;
            }
            Ok(entry) => (entry.into_path(), "is not a regular file; replace or remove it".into()),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_path_buf();
                let reason = match error.io_error() {
                    _ if error.depth() > 0 && path.file_name().is_some_and(&is_ignored) => continue,
                    None => "is a link to a folder that holds it; remove it".into(),
                    Some(_) if path.is_symlink() && !path.exists() => {
                        "is a broken link; mend or remove it".into()
                    }
                    Some(error) => format!("cannot be read: {error}"),
                };
                (path, reason)
            }
        };
        let name =
            classify(folder, &path).map_or_else(|| relative(folder, &path), |half| half.name);
        let fault = format!("{} {reason}", shown(&path));
        faults.push(Case::faulty(name, path, fault));
    }
    (files, faults)
}

pub fn relative(folder: &Path, path: &Path) -> String {
    inert(path.strip_prefix(folder).unwrap_or(path).as_os_str().as_bytes())
}

/// The cases under `folder`, in natural order.
pub fn discover(folder: &Path) -> Vec<Case> {
    let (mut files, mut cases) = walk(folder, names::is_hidden);
    // Read as plain files, its cases would lose their limits, checker and interactor.
    for inner in inner_problems(folder, &files) {
        files.retain(|file| !file.starts_with(&inner));
        let fault = format!(
            "{} is a problem with settings of its own; name it to `-d` or `import`, or move it",
            shown(&inner)
        );
        cases.push(Case::faulty(relative(folder, &inner), inner, fault));
    }
    let mut groups: BTreeMap<String, Vec<Half>> = BTreeMap::new();
    for half in files.iter().filter_map(|file| classify(folder, file)) {
        groups.entry(half.key.to_lowercase()).or_default().push(half);
    }
    // The other side of an unreadable file is not a second fault.
    for half in cases.iter().filter_map(|case| classify(folder, &case.input)) {
        groups.remove(&half.key.to_lowercase());
    }
    // `A.in` and `a.in` are two cases where the file system keeps them apart, and so are `in/1.in`
    // and `out/1.in`.
    let by_spelling =
        groups.into_values().flat_map(|group| tell_apart(group, |half| half.key.clone()));
    cases.extend(
        by_spelling.flat_map(|group| tell_apart(group, |half| half.name.clone())).filter_map(pair),
    );
    let mut uses: HashMap<String, usize> = HashMap::new();
    for case in &cases {
        *uses.entry(case.name.clone()).or_default() += 1;
    }
    for case in cases.iter_mut().filter(|case| uses[&case.name] > 1) {
        case.name = relative(folder, &case.input);
    }
    cases.sort_by(|a, b| names::natural_order(&a.name, &b.name));
    cases
}

fn inner_problems(folder: &Path, files: &[PathBuf]) -> BTreeSet<PathBuf> {
    let is_settings = |file: &&PathBuf| {
        package::DESCRIPTIONS.iter().chain([&PROBLEM_FILE]).any(|name| file.ends_with(name))
    };
    let owners = files.iter().filter(is_settings).filter_map(|file| file.parent());
    owners.filter(|owner| *owner != folder).map(Into::into).collect()
}

/// Splits a group by a finer key, if it has more than one input.
fn tell_apart(group: Vec<Half>, key: fn(&Half) -> String) -> Vec<Vec<Half>> {
    if group.iter().filter(|half| half.side == Side::Input && !half.is_doubtful).count() < 2 {
        return vec![group];
    }
    let mut parts: BTreeMap<String, Vec<Half>> = BTreeMap::new();
    for half in group {
        parts.entry(key(&half)).or_default().push(half);
    }
    parts.into_values().collect()
}

fn pair(mut halves: Vec<Half>) -> Option<Case> {
    halves.sort_by(|a, b| a.path.cmp(&b.path));
    let (mut inputs, expected): (Vec<_>, Vec<_>) =
        halves.into_iter().partition(|half| half.side == Side::Input);
    // `x` is the input for `x.a`, but beside `x.in` or `x.out` it is more likely a program.
    let is_alone = inputs.len() == 1;
    inputs.retain(|input| {
        !input.is_doubtful || (is_alone && expected.iter().any(|half| half.is_doubtful))
    });
    let faulty =
        |half: &Half, fault| Some(Case::faulty(half.name.clone(), half.path.clone(), fault));
    let both =
        |a: &Half, b: &Half| format!("{} and {}; remove one", shown(&a.path), shown(&b.path));
    match (&inputs[..], &expected[..]) {
        ([], orphans) => {
            let half = orphans.iter().find(|half| !half.is_doubtful)?;
            Some(orphan(half.name.clone(), &half.path))
        }
        ([input], [] | [_]) => {
            let expected = expected.first().map(|half| half.path.clone());
            Some(Case::new(input.name.clone(), input.path.clone(), expected))
        }
        ([input], [a, b, ..]) => {
            faulty(input, format!("two expected files for one input: {}", both(a, b)))
        }
        ([a, b, ..], _) => faulty(a, format!("two inputs for one case: {}", both(a, b))),
    }
}

/// The faulty case for an expected file that has no input.
pub fn orphan(name: String, expected: &Path) -> Case {
    let file = shown(expected);
    let fault = format!("{file} is an expected file with no input; add the input or remove it");
    Case::faulty(name, expected.into(), fault)
}

fn strip_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}

fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

fn side_of_folder(name: &str) -> Option<Side> {
    match name.to_ascii_lowercase().as_str() {
        "in" | "input" => Some(Side::Input),
        "out" | "output" => Some(Side::Expected),
        _ => None,
    }
}

/// A case's name without the `in/` or `input/` that only its layout needed.
pub fn without_layout(name: &str) -> String {
    let mut parts: Vec<&str> = name.split('/').collect();
    let file = parts.pop();
    parts.retain(|folder| side_of_folder(folder).is_none());
    parts.extend(file);
    parts.join("/")
}

fn classify(folder: &Path, path: &Path) -> Option<Half> {
    let relative = relative(folder, path);
    let (folders, file) = relative.split_at(relative.rfind('/').map_or(0, |slash| slash + 1));
    let folder_side = folders.rsplit('/').find_map(side_of_folder);
    let file = classify_file(file, folder_side)?;
    // `in/x`, `out/x` and `in/x.out` all belong to one case.
    let neutral = |part| if side_of_folder(part).is_some() { "\0" } else { part };
    let key_folders: Vec<&str> = folders.split('/').map(neutral).collect();
    // A compiler's default output is no expected file.
    if path.ends_with("a.out") && is_machine_code(path) {
        return None;
    }
    Some(Half {
        path: path.into(),
        side: file.side,
        key: key_folders.join("/") + &file.key,
        name: format!("{folders}{}", file.stem),
        is_doubtful: file.is_doubtful,
    })
}

struct FileName<'a> {
    side: Side,
    stem: &'a str,
    key: String,
    is_doubtful: bool,
}

fn classify_file(file: &str, folder_side: Option<Side>) -> Option<FileName<'_>> {
    let found = |side, stem, is_doubtful| {
        Some(FileName { side, stem, key: String::from(stem), is_doubtful })
    };
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let text_stem = strip_suffix(file, ".txt");
    let bare = text_stem.unwrap_or(file);

    if let Some(stem) = strip_suffix(bare, ".in") {
        return found(Side::Input, stem, false);
    }
    if let Some(stem) = [".out", ".ans", ".expected"].iter().find_map(|end| strip_suffix(bare, end))
    {
        return found(Side::Expected, stem, false);
    }
    for (prefix, side) in [("input", Side::Input), ("output", Side::Expected)] {
        if let Some(rest) = text_stem.and_then(|stem| strip_prefix(stem, prefix)) {
            // `input_format.txt` may be prose, and a lone `output.txt` what a program left.
            let is_numbered = is_number(rest.trim_start_matches(['_', '-']));
            let is_doubtful = !is_numbered || (rest.is_empty() && side == Side::Expected);
            return Some(FileName { side, stem: bare, key: format!("\0{rest}"), is_doubtful });
        }
    }
    if strip_prefix(file, "readme").is_some() || file.ends_with('~') {
        return None;
    }
    if let Some(stem) = strip_suffix(file, ".a") {
        return found(Side::Expected, stem, !is_number(stem));
    }
    let Some(side) = folder_side else {
        return found(Side::Input, file, !is_number(file)).filter(|_| !file.contains('.'));
    };
    // In `in/` and `out/`, any extension will do, and the two sides may differ in it.
    match file
        .rsplit_once('.')
        .filter(|(_, end)| end.bytes().all(|byte| byte.is_ascii_alphabetic()))
    {
        Some((_, end)) if NOT_CASES.iter().any(|known| end.eq_ignore_ascii_case(known)) => {
            found(side, file, true)
        }
        Some((stem, _)) => found(side, stem, false),
        None => found(side, file, false),
    }
}

fn is_machine_code(path: &Path) -> bool {
    use std::io::Read;
    let mut magic = [0; 4];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}
