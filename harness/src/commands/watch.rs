//! `harness test --watch`: judges a problem again when one of its files changes.
//!
//! It compares file stamps at intervals instead of subscribing to events. That sees every way of
//! saving, a header anywhere on disk, linked folders and network drives, with no watch limit.

use super::test::Test;
use crate::build::ReadLog;
use crate::model::Outcome;
use crate::os::Stamp;
use crate::process::Cancel;
use crate::programs::builder;
use crate::settings::Languages;
use crate::workspace::{Solution, Submission};
use crate::{console, program_files};
use anyhow::{Result, anyhow};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// A large workspace is scanned less often, so that scanning takes a small share of one core.
const PAUSE_PER_SCAN: u32 = 20;

/// All that a problem's verdicts depend on, but for the files that its sources include.
#[derive(PartialEq)]
struct State {
    programs: Vec<PathBuf>,
    files: Vec<(PathBuf, Option<Stamp>)>,
    submission: Submission,
    languages: Languages,
}

impl State {
    fn of(submission: Submission, languages: &Languages) -> Self {
        let Submission { problem, solution } = &submission;
        let jury = problem.task.iter().flat_map(|task| task.grader.programs());
        let mut programs: Vec<PathBuf> = jury.map(Into::into).collect();
        match solution {
            Ok(Solution::Source(source)) => programs.push(source.clone()),
            Ok(Solution::Command(words)) => {
                programs.extend(words.iter().map(PathBuf::from).filter(|word| word.is_file()))
            }
            Err(_) => {}
        }
        let parts =
            |program: &PathBuf| program_files::all(program, program.parent()?, languages).ok();
        let modules: Vec<_> = programs.iter().filter_map(parts).flatten().collect();
        let cases = problem.cases.iter().flat_map(|case| case.expected.iter().chain([&case.input]));
        let files = programs.iter().chain(&modules).chain(cases);
        let files = files.map(|file| (file.clone(), Stamp::of(file))).collect();
        Self { programs, files, submission, languages: languages.clone() }
    }
}

/// The state of each selected problem, or why none can be selected.
type Snapshot = Result<HashMap<String, State>, String>;

struct Watcher<'a> {
    test: &'a Test<'a>,
    log: Arc<ReadLog>,
    snapshot: Snapshot,
    pause: Duration,
}

pub fn run(test: &Test) -> Result<Outcome> {
    // A mistake in the command should end it now, not wait for a save.
    let states = states(test)?;
    let mut due: HashSet<String> = states.keys().cloned().collect();
    let log = Arc::new(ReadLog::kept());
    let mut watcher = Watcher { test, log, snapshot: Ok(states), pause: SHORTEST_PAUSE };
    loop {
        let (cancel, log, mut changed) =
            (Cancel::default(), Arc::clone(&watcher.log), HashSet::new());
        let result = thread::scope(|scope| {
            let round = scope.spawn(|| judge(test, &due, log, &cancel));
            while !round.is_finished() && changed.is_empty() {
                changed = watcher.scan();
            }
            cancel.cancel();
            round.join().expect("judging does not panic")
        });
        match result {
            Err(error) if console::is_closed_pipe(&error) => return Err(error),
            // What was cut short is still due.
            Err(_) if !changed.is_empty() => {}
            Err(error) => console::error(&error),
            Ok(()) => due.clear(),
        }
        if changed.is_empty() {
            console::status("watching for changes; Ctrl-C ends it");
        }
        while changed.is_empty() {
            changed = watcher.scan();
        }
        due.extend(changed);
        console::status("\n--- a file changed; judging again ---");
    }
}

fn judge(test: &Test, due: &HashSet<String>, log: Arc<ReadLog>, cancel: &Cancel) -> Result<()> {
    let workspace = test.workspace()?;
    let mut submissions = test.select(&workspace)?;
    submissions.retain(|submission| due.contains(&submission.problem.name));
    if !submissions.is_empty() {
        let builder = builder(&workspace).logging_to(log);
        test.judge(&workspace, &builder, &submissions, &mut test.pool(&workspace, cancel.clone()))?;
    }
    Ok(())
}

fn states(test: &Test) -> Result<HashMap<String, State>> {
    let workspace = test.workspace()?;
    let state = |one: Submission| (one.problem.name.clone(), State::of(one, &workspace.languages));
    Ok(test.select(&workspace)?.into_iter().map(state).collect())
}

impl Watcher<'_> {
    fn look(&mut self) -> Snapshot {
        thread::sleep(self.pause);
        let started = Instant::now();
        let snapshot = states(self.test);
        self.pause = SHORTEST_PAUSE.max(started.elapsed() * PAUSE_PER_SCAN);
        snapshot.map_err(|error| format!("{error:#}"))
    }

    /// Pauses, then returns the problems that changed since the last scan.
    fn scan(&mut self) -> HashSet<String> {
        let mut now = self.look();
        if now != self.snapshot {
            // An editor may be halfway through a save, or a case's second file on its way.
            self.pause = SHORTEST_PAUSE / 2;
            now = self.look();
        }
        let before = std::mem::replace(&mut self.snapshot, now);
        let states = match &self.snapshot {
            Ok(states) => states,
            Err(error) => {
                if before != self.snapshot {
                    console::error(&anyhow!("{error}"));
                }
                return HashSet::new();
            }
        };
        let outdated = self.log.take_outdated();
        let is_outdated =
            |program: &Path| outdated.iter().any(|source| source.starts_with(program));
        let has_changed = |name: &String, state: &State| {
            before.as_ref().ok().and_then(|before| before.get(name)) != Some(state)
                || state.programs.iter().any(|program| is_outdated(program))
        };
        states
            .iter()
            .filter(|(name, state)| has_changed(name, state))
            .map(|(name, _)| name.clone())
            .collect()
    }
}
