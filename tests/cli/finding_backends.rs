//! Finding a runtime and building its worker, on machines that are set up oddly.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Command, Stdio};

use crate::harness::*;

#[test]
fn a_file_that_exists_is_a_whole_command_whatever_its_name() {
    let sandbox = Sandbox::new();
    sandbox.script("Jo's worker", &format!("exec '{PROGRAM}' worker ring"));
    sandbox.script("my env/python", "exec python3 \"$@\"");
    sandbox.script("my env/openssl", "exec openssl \"$@\"");
    for spec in ["exec:Jo's worker", "python:my env/python", "openssl-cli:my env/openssl"] {
        let name = spec.split(':').next().unwrap();
        if name == "exec" || have_backend(name) {
            let rows = sandbox.csv(&format!("list backends --backend \"{spec}\"")).rows(0);
            assert_eq!(rows[0]["available"], "true", "{rows:?}");
        }
    }
}

/// A sandbox with a `java` that never answers, and one that never compiles. Each has a child.
fn with_stuck_runtimes() -> Sandbox {
    let (sandbox, hang) = (Sandbox::new(), "sleep 600 & touch stuck; wait");
    sandbox.script("mute", hang);
    let version = r#"case "$*" in *-version) echo 'java version "99"'; exit; esac"#;
    sandbox.script("slow", &format!("{version}; {hang}"));
    sandbox
}

#[test]
fn a_runtime_that_hangs_is_given_up_within_the_limits_and_its_children_too() {
    let sandbox = with_stuck_runtimes();
    fs::write(sandbox.path("study.toml"), fs::read(project("tests/frozen/study.toml")).unwrap())
        .unwrap();
    let errors = |line: &str| sandbox.run_after("export XDG_CACHE_HOME=$PWD", line).stderr;
    for line in
        ["run sha256 --timeout 1s", "run sha256 --time 1s", "study study.toml --dry-run --time 1s"]
    {
        let said = errors(&format!("{line} --backend java:./mute"));
        assert!(said.contains("`./mute` does not start within 1s"), "{line}: {said}");
    }
    assert!(errors("run sha256 --time 1s --backend exec:./mute").contains("no reply within 1s"));
    with_enough_time(|seconds| {
        let said = errors(&format!("run sha256 --time {seconds}s --backend java:./slow"));
        said.contains(&format!("does not compile the worker within {seconds}s")).then_some(())
    });
}

#[test]
fn a_signal_ends_a_build_with_its_children_and_keeps_an_old_file() {
    let sandbox = with_stuck_runtimes();
    fs::write(sandbox.path("r.json"), "old").unwrap();
    let mut command = sandbox.command("run sha256 --backend java:./slow -o r.json");
    command.env("XDG_CACHE_HOME", sandbox.path("")).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    assert!(wait_until(|| sandbox.path("stuck").exists()) && !sandbox.workers().is_empty());
    Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    sandbox.assert_tidy();
    assert_eq!(sandbox.read("r.json"), "old");
}

#[test]
fn a_cache_that_cannot_be_written_costs_no_backend_and_leaves_nothing_behind() {
    if have_backend("python") {
        for spoil in ["touch cipherbench", "mkdir -p cipherbench/python.lock"] {
            let shell = format!("{spoil}; export XDG_CACHE_HOME=$PWD");
            let ran =
                Sandbox::new().run_after(&shell, "list backends --backend python --format csv");
            assert_eq!(ran.rows(0)[0]["available"], "true", "{}", ran.stdout);
        }
    }
}

#[test]
fn a_variable_that_changes_speed_is_warned_of_stored_and_compared() {
    let (sandbox, line) = (Sandbox::new(), "run sha256 --size 1 --backend aws-lc,ring");
    let plain = sandbox.run_after("unset OPENSSL_ia32cap", &format!("{line} -o a.json"));
    let set = sandbox
        .run_after("export OPENSSL_ia32cap='~0x2:~0' UNRELATED=1", &format!("{line} -o b.json"));
    let warning = "OPENSSL_ia32cap=~0x2:~0 is set, which can change the speed of aws-lc.";
    assert!(set.stderr.contains(warning) && !plain.stderr.contains("ia32cap"), "{}", set.stderr);
    assert!(
        sandbox.read("b.json").contains(warning) && !sandbox.read("b.json").contains("UNRELATED")
    );
    let changes = sandbox.csv("compare a.json b.json --table changes").rows(0);
    let changed: Vec<_> =
        changes.iter().filter(|row| row["after"].contains("ia32cap=~0x2")).collect();
    assert!(changed.len() == 1 && changed[0]["what"] == "backend aws-lc", "{changes:?}");
}

#[test]
fn a_shim_on_the_path_is_passed_by_or_else_warned_of() {
    for (backend, program, is_passed) in [
        ("python", "python3", true),
        ("java", "java", true),
        ("node", "node", true),
        ("openssl-cli", "openssl", false),
    ] {
        if have_backend(backend) {
            let sandbox = Sandbox::new();
            let shim = format!("echo >>started; PATH=${{PATH#*:}} exec {program} \"$@\"");
            sandbox.script(&format!("shims/{program}"), &shim);
            let line = format!("run sha256 --size 1 --scope process --backend {backend} --dry-run");
            let ran = sandbox.run_after("PATH=$PWD/shims:$PATH", &line);
            assert_eq!(sandbox.read("started") == "\n", is_passed, "{backend}");
            assert_eq!(ran.stderr.contains("is a script"), !is_passed, "{}", ran.stderr);
        }
    }
}
