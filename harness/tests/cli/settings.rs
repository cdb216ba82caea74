//! Settings: their layers, and what a mistake in them gets.

use crate::support::Lab;
use predicates::str::contains;

fn lab() -> Lab {
    let lab = Lab::new();
    lab.case("testdata/p/1", "1.05\n", "1.0\n").case("testdata/q/1", "1\n", "1\n");
    lab
}

#[test]
fn a_flag_beats_problem_toml_which_beats_harness_toml() {
    let lab = lab();
    lab.write("harness.toml", "tolerance = 0.1").json("p -c cat").assert("AC");
    lab.json("p -c cat --compare exact").assert("WA");
    lab.write("testdata/p/problem.toml", "tolerance = 0.01").json("p -c cat").assert("WA");
    lab.json("p -c cat -e 0.1").assert("AC");
}

#[test]
fn every_documented_key_is_read() {
    let keys = "url = 'https://example.com'\ntime_limit = 1\nmemory_limit = 256\noutput_limit = 1\ncompare = 'lines'\n\
                ignore_case = false\ntolerance = 1e-1\nprotocol = 'testlib'\nneeds_expected = true\nedition = '2024'";
    let lab = lab();
    lab.write("harness.toml", keys)
        .write("testdata/p/problem.toml", keys)
        .json("-c cat")
        .assert("AC AC");
}

#[test]
fn a_windows_editor_can_save_them() {
    let text = "\u{feff}# mine\r\ntolerance = 0.1\r\n";
    for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()]
    {
        lab().write("testdata/p/problem.toml", bytes).json("p -c cat").assert("AC");
    }
}

#[test]
fn a_mistake_names_the_file_the_line_and_the_fix() {
    for (line, advice) in [
        ("timelimit = 1", "unknown key `timelimit`; did you mean `time_limit`?"),
        ("time_limit = -1", "give seconds from"),
        ("time_limit = nan", "give seconds from"),
        ("time_limit = 2s", "put the value in quotes"),
        ("time_limit = '2 weeks'", "give seconds from"),
        ("memory_limit = 0", "give MiB from"),
        ("compare = 'token'", "`tokens`"),
        ("edition = 2022", "give a Rust edition"),
        ("time_limit = ", "line 2"),
    ] {
        let lab = lab();
        lab.write("testdata/p/problem.toml", format!("# first\n{line}\n"));
        lab.json("-c cat")
            .assert_problems("JE AC")
            .says("testdata/p/problem.toml, line 2")
            .says(advice);
        lab.write("harness.toml", format!("# first\n{line}\n"))
            .run("-c cat")
            .code(2)
            .stderr(contains(advice));
    }
    lab()
        .write("testdata/p/problem.toml", "jobs = 2")
        .json("p -c cat")
        .says("move it to harness.toml");
}

#[test]
fn a_mistake_in_a_language_is_named() {
    for (text, advice) in [
        ("[languages.cpp]\nflag = '-O3'", "did you mean `flags`?"),
        ("[languages.cpp]\nbuild = 'c++ {sorce}'", "did you mean `{source}`?"),
        ("[languages.go]\nrun = 'go run {source}'", "[languages.go]: it needs `extensions`"),
        ("[languages.pypy]\nextensions = ['py']\nrun = 'pypy3 {source}'", ".py too"),
    ] {
        lab().write("harness.toml", text).run("list").code(2).stderr(contains(advice));
    }
}

#[test]
fn a_bad_flag_value_is_refused() {
    for flag in
        ["-t 0", "-t -1", "-t inf", "-t 1e99", "--memory-limit x", "-e nan", "-e -1", "-j 0"]
    {
        lab().run(&format!("-c cat {flag}")).code(2).stdout("").stderr(contains("invalid value"));
    }
}
