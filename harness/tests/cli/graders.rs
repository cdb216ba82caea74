//! A grader beside a solution, and a `testlib.h` for every problem.

use crate::support::{Lab, write_zip};
use predicates::prelude::*;
use predicates::str::contains;

const GRADER: &str = "#include <stdio.h>\n#include \"twice.h\"\n\
    int main(void) { int n; if (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", twice(n)); }\n";

#[test]
fn a_grader_in_c_is_built_into_the_solution_and_stays_out_of_what_is_submitted() {
    let lab = Lab::new();
    lab.case("examples/1", "2\n", "4\n").write("c/grader.c", GRADER);
    lab.write("c/twice.h", "int twice(int n);\n").write("c/own.h", "#define FACTOR 2\n");
    let solution =
        "#include \"twice.h\"\n#include \"own.h\"\nint twice(int n) { return FACTOR * n; }\n";
    lab.write("c/a.c", solution).json("c/a.c").assert("AC");
    lab.run("check c/a.c").code(1).stdout(contains("own.h"));
    let bundle = contains("FACTOR 2").and(contains("scanf").not());
    lab.run("bundle c/a.c").success().stdout(bundle);
    lab.write("c/b.py", "print(4)").json("c/b.py").assert_problems("JE").says("`grader = []`");
}

#[test]
fn a_python_grader_gets_the_solution_and_the_reference_under_the_tasks_name() {
    let lab = Lab::new();
    lab.case("1", "2\n", "4\n").write("generator.py", "import sys\nprint(sys.argv[1])");
    lab.write("grader.py", "import math, task\nprint(task.twice(int(input())))");
    lab.write("task.py", "def twice(n): return 0")
        .write("reference.py", "def twice(n): return 2 * n");
    lab.write("a.py", "def twice(n): return n * n").run("check a.py").success();
    lab.json("task.py").assert("WA");
    lab.run("stress a.py").code(1);
}

#[test]
fn run_finds_a_python_grader_that_came_in_a_zip() {
    let lab = Lab::new();
    let grader = "import task\nprint(task.twice(int(input())))";
    write_zip(&lab, &[("1.in", "21\n"), ("1.out", "42\n"), ("grader.py", grader)]);
    lab.write("a.py", "def twice(n): return 2 * n");
    lab.run("run a.py -d cases.zip --case 1").success().stdout(contains("42"));
}

#[test]
fn a_java_grader_is_the_class_that_starts() {
    let lab = Lab::new();
    let main =
        |body| format!("public static void main(String[] a) {{ System.out.println({body}); }}");
    lab.case("1", "", "4\n")
        .write("grader.java", format!("public class grader {{ {} }}", main("task.twice(2)")));
    lab.write(
        "a.java",
        format!(
            "public class task {{ static int twice(int n) {{ return 2 * n; }} {} }}",
            main("0")
        ),
    );
    lab.run("check a.java -t 20").success();
}

#[test]
fn one_testlib_serves_every_problem() {
    let lab = Lab::with_shell();
    lab.case("testdata/p/1", "1\n", "1\n").write("solutions/p.sh", "cat");
    lab.write("testdata/p/checker.c", "#include \"testlib.h\"\nint main(void) { return VERDICT; }");
    lab.json("p").assert_problems("JE").says("save it as testdata/testlib.h");
    lab.write("testdata/testlib.h", "#define VERDICT 1").json("p").assert("WA");
}
