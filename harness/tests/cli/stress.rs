//! `stress`.

use crate::support::Lab;
use predicates::prelude::*;
use predicates::str::contains;

const SUM: &str = "read n; read list; sum=0; for x in $list; do sum=$((sum + x)); done";

/// Sums a list. The solution goes wrong if there are at least three numbers and one is over 50.
fn lab() -> Lab {
    let lab = Lab::with_shell();
    let generator = "echo $2; i=0; while [ $i -lt $2 ]; do i=$((i + 1)); printf '%s ' $((($1 * 37 + i * 61) % 100)); done; echo";
    lab.write("testdata/p/generator.sh", generator)
        .write("testdata/p/reference.sh", format!("{SUM}; echo $sum"));
    lab.write(
        "solutions/p.sh",
        format!(
            "{SUM}; for x in $list; do [ $n -ge 3 ] && [ $x -gt 50 ] && sum=-1; done; echo $sum"
        ),
    );
    lab
}

#[test]
fn a_right_solution_passes_and_nothing_is_saved() {
    let lab = lab();
    lab.write("solutions/p.sh", format!("{SUM}; echo $sum"));
    lab.run("stress p --runs 20")
        .success()
        .stdout(contains("20 rounds passed, sizes 1 to 100, --seed"));
    assert_eq!(lab.files("testdata/p"), ["generator.sh", "reference.sh"]);
}

#[test]
fn a_failure_is_shrunk_to_the_smallest_size_and_saved_as_a_case() {
    let lab = lab();
    lab.run("stress p --runs 5 --seed 7")
        .code(1)
        .stdout(contains("+ 1 | -1").and(contains("--seed 7")));
    let saved = lab.files("testdata/p/stress");
    assert_eq!(saved.len(), 2);
    assert!(lab.read(&format!("testdata/p/stress/{}", saved[0])).starts_with("3\n"));
    lab.json("").assert("WA");
    lab.json("--solution testdata/p/reference.sh").assert("AC");
}

#[test]
fn the_same_seed_gives_the_same_case_and_an_edited_one_is_kept() {
    let lab = lab();
    for jobs in [1, 4] {
        lab.run(&format!("stress p --runs 5 --seed 7 -j {jobs}")).code(1);
    }
    let saved = lab.files("testdata/p/stress");
    assert_eq!(saved.len(), 2);
    let input = format!("testdata/p/stress/{}", saved[0]);
    lab.write(&input, "mine").run("stress p --runs 5 --seed 7").code(1);
    assert_eq!((lab.read(&input).as_str(), lab.files("testdata/p/stress").len()), ("mine", 4));
}

#[test]
fn a_validator_lets_lines_and_numbers_shrink() {
    let lab = lab();
    lab.write("testdata/p/generator.sh", "echo 8; echo 9 30 7 93 12 77 5 41");
    lab.write(
        "testdata/p/validator.sh",
        "read n; read list || exit 1; set -- $list; [ $# = \"$n\" ] && exit 42",
    );
    lab.run("stress p --seed 1").code(1).stdout(contains("edited down"));
    let mut numbers: Vec<u32> =
        lab.read("testdata/p/stress/seed-1.in").split_whitespace().flat_map(str::parse).collect();
    numbers[1..].sort();
    assert_eq!(numbers, [3, 0, 0, 51]);
    assert_eq!(lab.read("testdata/p/stress/seed-1.out"), "51\n");
}

#[test]
fn the_culprit_is_named() {
    for (program, body, words) in [
        (
            "generator",
            "echo 'no seed' >&2; exit 1",
            "the generator failed as `generator 5 1`: exit code 1: no seed",
        ),
        ("reference", "kill -SEGV $$", "the reference failed: signal SIGSEGV"),
        ("validator", "exit 1", "the generator or the validator is at fault"),
        ("checker", "exit 3", "the checker found a fault"),
    ] {
        let lab = lab();
        lab.write(&format!("testdata/p/{program}.sh"), body)
            .run("stress p --seed 5")
            .code(2)
            .stderr(contains(words));
        assert!(!lab.path("testdata/p/stress").exists());
    }
    lab()
        .remove("testdata/p/generator.sh")
        .run("stress p")
        .code(2)
        .stderr(contains("no generator"));
    lab()
        .remove("testdata/p/reference.sh")
        .run("stress p")
        .code(2)
        .stderr(contains("no reference"));
}

#[test]
fn a_checker_can_stand_in_for_the_reference() {
    let lab = lab();
    lab.remove("testdata/p/reference.sh")
        .write("testdata/p/problem.toml", "needs_expected = false");
    lab.write("testdata/p/checker.sh", "test $(cat \"$2\") -ge 0").run("stress p --seed 1").code(1);
    assert_eq!(lab.files("testdata/p/stress").len(), 1);
    lab.json("").assert("WA");
}

#[test]
fn a_generator_that_proves_nothing_is_named() {
    let lab = lab();
    for silent in ["true", "echo"] {
        lab.write("testdata/p/generator.sh", silent);
        lab.run("stress p --runs 20").code(2).stderr(contains("generator printed nothing"));
    }
    lab.write("testdata/p/generator.sh", "echo 1; echo 5");
    lab.run("stress p --runs 20").success().stderr(contains("the same input in every round"));
}

#[test]
fn an_interrupt_while_shrinking_leaves_the_finding_on_disk() {
    let lab = lab();
    // The validator accepts the first input, and then hangs.
    let mark = shlex::try_quote(lab.path("mark").to_str().unwrap()).unwrap().into_owned();
    lab.write("testdata/p/validator.sh", format!("[ -e {mark} ] && sleep 600; touch {mark}"));
    lab.write("solutions/p.sh", "echo wrong");
    let mut stress = lab.start("stress p --runs 1 --seed 7");
    stress.until("shrinking");
    stress.end(rustix::process::Signal::INT);
    assert_eq!(lab.files("testdata/p/stress"), ["seed-7.in", "seed-7.out"]);
    lab.json("").assert("WA");
}
