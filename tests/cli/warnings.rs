//! Each warning goes to stderr once, whatever the command and the format.

use itertools::Itertools;
use results::{Outcome, Record};

use crate::harness::*;

const OUTPUTS: [&str; 6] = ["table", "csv", "json", "md", "tex", "html"];

fn warned() -> Sandbox {
    let sound = run_of([timed(gcm(1024, "ring"), 100.0)]);
    let mut results = sound.clone();
    results.warnings.push("Mind the gap.".into());
    saved(&[&results, &sound])
}

fn warnings(stderr: &str, words: &str) -> usize {
    stderr.lines().filter(|line| line.starts_with("warning: ") && line.contains(words)).count()
}

#[test]
fn every_command_gives_a_warning_once_on_stderr_in_every_format() {
    let sandbox = warned();
    let commands = [
        "report a.json",
        "report a.json --table totals",
        "report --history a.json b.json",
        "compare a.json b.json",
        "recommend messages --from a.json",
        // These have no choice to give.
        "recommend jwt --from a.json",
        "recommend tls --from a.json",
        "recommend password --from a.json",
    ];
    for (command, format) in commands.into_iter().cartesian_product(OUTPUTS) {
        let ran = sandbox.run(&format!("{command} --format {format}"));
        assert_eq!(warnings(&ran.stderr, "Mind the gap."), 1, "{command} {format}: {}", ran.stderr);
    }
}

#[test]
fn a_warning_from_before_a_run_is_not_given_again_after_it() {
    let line = "run sha256 --size 64 --backend aws-lc --time 1s --format csv";
    let ran = Sandbox::new().run_after("export MALLOC_ARENA_MAX=2", line);
    assert_eq!(warnings(&ran.stderr, "MALLOC_ARENA_MAX=2 is set"), 1, "{}", ran.stderr);
    assert_eq!(warnings(&ran.stderr, "--release"), usize::from(cfg!(debug_assertions)));
}

#[test]
fn a_saved_report_keeps_its_warnings_and_a_shared_screen_shows_them_once() {
    let sandbox = warned();
    assert_line(&sandbox.out("report a.json"), "warning: Mind the gap.");
    let shared = sandbox.run_after("exec 2>&1", "report a.json -o a.txt").stdout;
    assert_eq!(shared.matches("Mind the gap.").count(), 1, "{shared}");
    assert_line(&sandbox.read("a.txt"), "warning: Mind the gap.");
}

#[test]
fn a_fault_is_told_on_stderr_and_a_failed_gate_is_an_error_alone() {
    let wrong = Record::new(gcm(1024, "other"), Outcome::Wrong { reason: "byte 7".into() });
    let sandbox = saved(&[&run_of([timed(gcm(1024, "ring"), 100.0), wrong])]);
    for command in ["report a.json", "recommend messages --from a.json"] {
        assert_eq!(warnings(&sandbox.csv(command).stderr, "1 case gave a wrong output"), 1);
    }
    let [before, after] = [100.0, 900.0].map(|ns| run_of([timed(gcm(64, "ring"), ns)]));
    let ran = saved(&[&before, &after]).run("compare a.json b.json --fail-if-slower 5%");
    let lines = ran.stderr.lines().filter_map(|line| Some(line.split_once(": ")?.1));
    assert!(ran.stderr.contains("error: ") && lines.duplicates().count() == 0, "{}", ran.stderr);
}
