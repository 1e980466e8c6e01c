//! The order of a history's runs, and the libraries that its captions name.

use crate::harness::*;

/// Runs 9 and 10, of which the later is slower, named as a shell's glob would.
fn nine_and_ten(backends: [&str; 2]) -> (Sandbox, &'static str) {
    let sandbox = Sandbox::new();
    for (number, ns, backend) in [(9, 100.0, backends[0]), (10, 200.0, backends[1])] {
        let mut run = run_of([timed(gcm(64, backend), ns)]);
        run.settings.started = format!("2026-03-{number:02}T08:00:00Z");
        std::fs::write(sandbox.path(&format!("run-{number}.json")), run.to_json()).unwrap();
    }
    (sandbox, "run-10.json run-9.json")
}

#[test]
fn runs_are_ordered_by_date_unless_the_given_order_is_asked_for() {
    let (sandbox, files) = nine_and_ten(["a", "a"]);
    for (flag, last, verdict) in
        [("--history", "run-10", "slower"), ("--history=given", "run-9", "faster")]
    {
        let rows = sandbox.csv(&format!("report {flag} {files}")).rows(0);
        assert_eq!((&*rows[1]["machine"], &*rows[1]["verdict"]), (last, verdict));
    }
    let is_said = |line: &str| sandbox.out(&format!("{line} --format md")).contains("their dates");
    assert!(is_said(&format!("report --history {files}")));
    assert!(!is_said(&format!("report --history=given {files}")));
    assert!(!is_said("report --history run-9.json run-10.json"));
}

#[test]
fn a_history_over_two_libraries_names_both() {
    let (sandbox, files) = nine_and_ten(["openssl", "ring"]);
    let page = sandbox.out(&format!("report --history {files} --format html"));
    assert!(page.contains("History: aes-128-gcm encrypt 64 B on openssl and ring"), "{page}");
    assert!(page.contains("all rows: on openssl and ring"), "{page}");
}
