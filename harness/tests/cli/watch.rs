//! `--watch`.

use crate::support::{Lab, is_alive};

const IDLE: &str = "watching for changes";

#[test]
fn only_what_a_change_affects_is_judged_again() {
    let lab = Lab::with_shell();
    for problem in ["alpha", "beta"] {
        lab.write(&format!("solutions/{problem}.sh"), "cat").case(
            &format!("testdata/{problem}/1"),
            "1\n",
            "1\n",
        );
    }
    let harness = lab.start("--watch");
    assert!(harness.until(IDLE).contains("2 AC in 2 problems"));

    lab.write("solutions/.swap", "echo 2").shell("mv solutions/.swap solutions/alpha.sh").success();
    assert!(!harness.until("1 WA in 1 problem").contains("beta"));
    lab.case("testdata/beta/new/2", "2\n", "2\n");
    assert!(!harness.until("2 AC in 1 problem").contains("alpha"));

    let settings = lab.read("harness.toml");
    lab.write("harness.toml", "typo = 1");
    harness.until("unknown key `typo`");
    lab.write("harness.toml", settings);
    harness.until("2 AC, 1 WA in 2 problems");
}

#[test]
fn a_save_during_a_run_starts_it_afresh() {
    let lab = Lab::with_case("", "done\n");
    lab.write("solution.sh", "echo $$ > pid; sleep 600");
    let harness = lab.start("--watch -t 600 -d cases -c 'sh solution.sh'");
    let first = lab.noted_pid("pid");
    lab.write("solution.sh", "echo done");
    harness.until("1 AC in 1 problem");
    assert!(!is_alive(first));
}

#[test]
fn an_included_file_is_watched() {
    let lab = Lab::with_problem("fn main() { print!(include_str!(\"../../../answer\")); }");
    lab.write("answer", "2");
    let harness = lab.start("--watch");
    assert!(harness.until(IDLE).contains("1 WA"));
    lab.write("answer", "1");
    harness.until("1 AC in 1 problem");
    lab.write("solutions/src/bin/p.rs", "fn main() { print!(include_str!(\"later\")); }");
    harness.until("1 CE in 1 problem");
    lab.write("solutions/src/bin/later", "1");
    harness.until("1 AC in 1 problem");
}
