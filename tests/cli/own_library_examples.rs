//! What is in `examples/` works as it says.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use itertools::Itertools;

use crate::harness::*;

const BUILD: &str = r#"cc -O2 -shared -fPIC sha256.c -o "$OUT""#;

fn with_the_c_example() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::copy(project("examples/sha256.c"), sandbox.path("sha256.c")).unwrap();
    let built =
        sandbox.start("cc", "-O2 -Wall -Wextra -Werror -shared -fPIC sha256.c -o mine.so").unwrap();
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    sandbox
}

/// Runs with the `cipherbench` in the sandbox's `bin`, or else with ours.
fn start(sandbox: &Sandbox, command: &mut Command) -> Ran {
    let ours = [sandbox.path("bin"), Path::new(PROGRAM).parent().unwrap().into()];
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths(ours.into_iter().chain(env::split_paths(&path))).unwrap();
    command.env("PATH", path).env("TMPDIR", sandbox.path("tmp")).current_dir(sandbox.path(""));
    let ran = command.output().unwrap().into();
    sandbox.assert_tidy();
    ran
}

fn bisect(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    // A margin that no load on the machine can take one build past its twin.
    start(sandbox, Command::new(project("examples/bisect.sh")).args(arguments).env("MARGIN", "90%"))
}

#[test]
fn the_c_example_passes_check() {
    let rows = with_the_c_example().csv("check --backend library:./mine.so").rows(0);
    let passed =
        |source: &str| number(rows.iter().find(|row| row["source"] == source).unwrap(), "passed");
    assert!(passed("known answers") > 0.0 && passed("ragged messages") > 0.0, "{rows:?}");
}

#[test]
fn the_rust_example_passes_check() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("src")).unwrap();
    for file in ["Cargo.toml", "src/lib.rs"] {
        fs::copy(project("examples/rust").join(file), sandbox.path(file)).unwrap();
    }
    // It pins the releases that are downloaded already.
    fs::copy(project("Cargo.lock"), sandbox.path("Cargo.lock")).unwrap();
    let built = sandbox.start(env!("CARGO"), "build --offline --target-dir target").unwrap();
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    sandbox.out("check --backend library:target/debug/libmine.so");
}

#[test]
fn the_bisect_script_gives_git_the_meaning_of_each_exit_status() {
    let sandbox = with_the_c_example();
    for (ours, gits) in [(0, 0), (3, 1), (4, 125), (1, 125), (2, 128), (130, 128)] {
        sandbox.script(
            "bin/cipherbench",
            &format!("echo \"$@\"; case $* in *--baseline*) exit {ours}; esac"),
        );
        let ran = bisect(&sandbox, &["mine.so#prefix", "true", "sha256"]);
        assert_eq!(ran.code, Some(gits));
        assert!(ran.stdout.contains("mine.so#prefix") && ran.stdout.contains("commit.so#prefix"));
    }
}

#[test]
fn the_bisect_script_passes_a_twin_skips_a_broken_commit_and_stops_at_a_slip() {
    let sandbox = with_the_c_example();
    let status =
        |good, build, algorithm| bisect(&sandbox, &[good, build, algorithm, "--size=64"]).code;
    assert_eq!(status("mine.so", BUILD, "sha256"), Some(0));
    assert_eq!(status("mine.so", "false", "sha256"), Some(125));
    assert_eq!(status("absent.so", BUILD, "sha256"), Some(128));
    assert_eq!(status("mine.so", BUILD, "sha265"), Some(128));
    fs::write(sandbox.path("sha256.c"), sandbox.read("sha256.c").replace("0x80;", "0x81;"))
        .unwrap();
    assert_eq!(status("mine.so", BUILD, "sha256"), Some(125));
}

#[test]
fn the_actions_job_writes_a_summary_and_fails_on_a_wrong_output() {
    let job = fs::read_to_string(project("examples/race.yml")).unwrap();
    let race = job.split_once("run: |\n").unwrap().1.lines().map(str::trim).join("\n");
    let source = fs::read_to_string(project("examples/sha256.c")).unwrap();
    for (new, code) in [(source.clone(), 0), (source.replace("0x80;", "0x81;"), 1)] {
        let sandbox = Sandbox::new();
        for (side, source) in [("old", &source), ("new", &new)] {
            fs::create_dir(sandbox.path(side)).unwrap();
            fs::write(sandbox.path(side).join("sha256.c"), source).unwrap();
        }
        // The margin is widened, since no test asserts a speed.
        let mut step = Command::new("bash");
        step.args(["-e", "-c", &race.replace("2%", "90%")]).env("GITHUB_STEP_SUMMARY", "summary");
        let ran = start(&sandbox, &mut step);
        assert_eq!(ran.code, Some(code), "{}", ran.stderr);
        assert!(sandbox.read("summary").contains("sha256"));
    }
}
