//! A throw-away folder to run the harness in, and ways to read what it says.

use assert_cmd::assert::Assert;
use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// No test measures time; this only keeps a hang from lasting for ever.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }\n";

pub fn printing(text: &str) -> String {
    format!("fn main() {{ println!({text:?}); }}\n")
}

/// The command line that runs `tests/programs/actor.rs` with these arguments.
pub fn actor(arguments: &str) -> String {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let (fresh, lasting) = (folder.path().join("actor"), folder.path().with_file_name("actor"));
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/actor.rs");
        assert_cmd::Command::new("rustc")
            .args(["--edition=2021", "-O", source, "-o"])
            .arg(&fresh)
            .assert()
            .success();
        fs::rename(fresh, &lasting).unwrap();
        lasting
    });
    format!("{} {arguments}", shlex::try_quote(BUILT.to_str().unwrap()).unwrap())
}

pub struct Lab {
    /// Holds the folder that the harness runs in, its temporary folder and its user cache.
    outer: TempDir,
}

impl Lab {
    pub fn new() -> Self {
        let lab = Self { outer: tempfile::tempdir().unwrap() };
        for folder in [lab.root(), lab.temporary()] {
            fs::create_dir(folder).unwrap();
        }
        lab
    }

    /// With one case in `cases/`.
    pub fn with_case(input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> Self {
        let lab = Self::new();
        lab.case("cases/1", input, expected);
        lab
    }

    /// A workspace with one problem, `p`, whose one case has `1` as its input and its answer.
    pub fn with_problem(source: &str) -> Self {
        let lab = Self::new();
        lab.write("solutions/src/bin/p.rs", source).case("testdata/p/1", "1\n", "1\n");
        lab
    }

    /// A workspace whose solutions and other programs can be shell scripts, which need no build.
    pub fn with_shell() -> Self {
        let lab = Self::with_shell_and_no_workspace();
        lab.write("testdata/.keep", "");
        lab
    }

    pub fn with_shell_and_no_workspace() -> Self {
        let lab = Self::new();
        lab.write("harness.toml", "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n");
        lab
    }

    /// The space makes every test one of paths with spaces.
    pub fn root(&self) -> PathBuf {
        self.outer.path().join("my contest")
    }

    pub fn temporary(&self) -> PathBuf {
        self.outer.path().join("tmp")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{name}.in"), input).write(&format!("{name}.out"), expected)
    }

    /// Another process writes it: a file that one thread here has open for writing cannot be
    /// executed while any other thread is starting a process.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, "");
        let mut tee = assert_cmd::Command::new("tee");
        tee.arg(self.path(name)).write_stdin(format!("#!/bin/sh\n{body}\n")).assert().success();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The files under a folder, sorted.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries =
            walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        let name = |path: &Path| {
            path.strip_prefix(self.path(folder)).unwrap().to_string_lossy().into_owned()
        };
        entries
            .filter(|entry| !entry.file_type().is_dir())
            .map(|entry| name(entry.path()))
            .collect()
    }

    pub fn assert_no_temporary_files(&self) {
        assert_eq!(fs::read_dir(self.temporary()).unwrap().count(), 0);
    }

    fn process(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_harness"));
        command.args(shlex::split(line).unwrap()).current_dir(self.root());
        command
            .env("TMPDIR", self.temporary())
            .env("XDG_CACHE_HOME", self.outer.path().join("cache"));
        for name in ["CARGO_PKG_NAME", "CLICOLOR_FORCE", "CLICOLOR", "NO_COLOR"] {
            command.env_remove(name);
        }
        command
    }

    /// The harness with these arguments, split as a shell would.
    pub fn command(&self, line: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::from_std(self.process(line));
        command.timeout(PATIENCE);
        command
    }

    pub fn run(&self, line: &str) -> Assert {
        self.command(line).assert()
    }

    /// A shell command, with the harness as `$HARNESS`.
    pub fn shell(&self, line: &str) -> Assert {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", line]).current_dir(self.root()).env("TMPDIR", self.temporary());
        shell.env("HARNESS", env!("CARGO_BIN_EXE_harness")).timeout(PATIENCE).assert()
    }

    pub fn json(&self, line: &str) -> Results {
        let output = self.command(line).args(["--format", "json"]).output().unwrap();
        let json = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("no JSON in {output:?}"));
        Results {
            json,
            code: output.status.code().unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Judges a command on `cases/`.
    pub fn judge(&self, command: &str, flags: &str) -> Results {
        self.json(&format!("-d cases -c {} {flags}", shlex::try_quote(command).unwrap()))
    }

    /// Judges a shell script on `cases/`.
    pub fn judge_script(&self, body: &str, flags: &str) -> Results {
        self.script("solution", body).judge("./solution", flags)
    }

    pub fn start(&self, line: &str) -> Background {
        let (output, writer) = std::io::pipe().unwrap();
        let child = self
            .process(line)
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Background { child, lines }
    }

    /// Waits for a program to note its id in this file.
    pub fn noted_pid(&self, name: &str) -> i32 {
        let read = || fs::read_to_string(self.path(name)).ok()?.strip_suffix('\n')?.parse().ok();
        wait_until(name, || read().is_some());
        read().unwrap()
    }
}

pub fn wait_until(what: &str, is_done: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn is_alive(pid: i32) -> bool {
    rustix::process::test_kill_process(rustix::process::Pid::from_raw(pid).unwrap()).is_ok()
}

#[derive(Debug)]
pub struct Results {
    pub json: Value,
    pub code: i32,
    pub stderr: String,
}

impl Results {
    pub fn problems(&self) -> &[Value] {
        self.json["problems"].as_array().unwrap()
    }

    pub fn cases(&self) -> Vec<&Value> {
        self.problems().iter().flat_map(|problem| problem["cases"].as_array().unwrap()).collect()
    }

    pub fn names(&self) -> Vec<&str> {
        self.cases().iter().map(|case| case["name"].as_str().unwrap()).collect()
    }

    pub fn notes(&self) -> Vec<&str> {
        let notes = self.problems().iter().flat_map(|problem| problem["notes"].as_array().unwrap());
        notes.map(|note| note.as_str().unwrap()).collect()
    }

    /// Asserts the cases' verdicts, separated by spaces, and the exit code that goes with them.
    #[track_caller]
    pub fn assert(&self, verdicts: &str) -> &Self {
        self.assert_verdicts(self.cases(), verdicts)
    }

    #[track_caller]
    pub fn assert_problems(&self, verdicts: &str) -> &Self {
        self.assert_verdicts(self.problems().iter().collect(), verdicts)
    }

    #[track_caller]
    fn assert_verdicts(&self, judged: Vec<&Value>, verdicts: &str) -> &Self {
        let found: Vec<_> = judged.iter().map(|one| one["verdict"].as_str().unwrap()).collect();
        assert_eq!(found.join(" "), verdicts, "{:#}", self.json);
        let code = |verdict| match verdict {
            "AC" | "SKIPPED" => 0,
            "JE" | "UNCHECKED" | "NO_CASES" => 2,
            _ => 1,
        };
        assert_eq!(Some(self.code), verdicts.split(' ').map(code).max());
        self
    }

    /// All messages, details and notes.
    pub fn text(&self) -> String {
        let judged = self.problems().iter().chain(self.cases());
        let texts =
            judged.flat_map(|one| [&one["message"], &one["details"]]).filter_map(Value::as_str);
        texts.chain([self.stderr.as_str()]).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text().contains(words), "{words:?} is not in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(&self, words: &str) -> &Self {
        assert!(!self.text().contains(words), "{words:?} is in:\n{}", self.text());
        self
    }
}

/// A harness that keeps running, with its stdout and stderr as one stream of lines.
pub struct Background {
    child: Child,
    lines: Receiver<String>,
}

impl Background {
    /// The lines up to and including the next one with these words.
    #[track_caller]
    pub fn until(&self, words: &str) -> String {
        let mut seen = String::new();
        while !seen.contains(words) {
            let line = self.lines.recv_timeout(PATIENCE);
            seen +=
                &(line.unwrap_or_else(|_| panic!("{words:?} never came after:\n{seen}")) + "\n");
        }
        seen
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    pub fn end(&mut self, signal: rustix::process::Signal) -> ExitStatus {
        self.signal(signal);
        self.child.wait().unwrap()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
