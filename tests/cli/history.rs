//! `report --history`, on runs whose times we chose.

use itertools::Itertools;
use results::{Outcome, Results};

use crate::harness::*;

/// Runs of two cases. The small one takes each of these times, and the large one never changes.
fn runs(times: &[f64]) -> Vec<Results> {
    times
        .iter()
        .map(|&ns| run_of([timed(gcm(64, "a"), ns), timed(gcm(1000, "a"), 500.0)]))
        .collect()
}

/// The sandbox, and the command for the history of all the runs.
fn history(runs: &[Results]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let save = |(number, run): (usize, &Results)| {
        std::fs::write(sandbox.path(&format!("c{number}.json")), run.to_json()).unwrap();
        format!("c{number}.json")
    };
    let names = (1..).zip(runs).map(save).join(" ");
    (sandbox, format!("report --history {names}"))
}

#[test]
fn each_case_is_set_against_the_latest_run_that_measured_it() {
    let mut runs = runs(&[100.0, 100.0, 125.0, 1.0, 100.0]);
    runs[3].cases[0].outcome = Outcome::Unsupported { reason: "no time".into() };
    let (sandbox, command) = history(&runs);
    let mut rows = sandbox.csv(&command).rows(0);
    assert_eq!(rows.len(), 10);
    rows.retain(|row| row["bytes"] == "64");
    let column = |name: &str| rows.iter().map(|row| &row[name]).join(",");
    assert_eq!(column("run"), "1,2,3,4,5");
    assert_eq!(column("verdict"), ",equivalent,slower,,faster");
    assert_eq!(column("baseline"), ",c1,c2,,c3");
    assert_near(&rows[2]["ratio"], 0.8);
    assert_near(&rows[2]["ns_per_call"], 125.0);
}

#[test]
fn changes_lead_the_report_and_a_slow_drift_shows_from_first_to_last() {
    let (sandbox, command) = history(&runs(&[100.0, 101.0, 102.0, 103.0, 104.0, 130.0]));
    let text = sandbox.out(&command);
    assert!(text.starts_with("- Over 6 runs of 2 cases, speeds changed in c6."), "{text}");
    assert_line(&text, "c6 aes-128-gcm 0.800×");
    assert_line(&text, "64 B 640 MB/s 492 MB/s 0.769×");
}

#[test]
fn runs_are_known_by_their_labels_where_those_differ() {
    let mut runs = runs(&[100.0, 200.0]);
    runs[1].machine.label = HOSTILE.into();
    let (sandbox, command) = history(&runs);
    assert_eq!(sandbox.csv(&command).rows(0)[2]["baseline"], "box");
    assert!(!sandbox.out(&format!("{command} --format html")).contains("<img"));
}

#[test]
fn a_plot_keeps_the_newest_of_many_runs_and_marks_each_change() {
    let times = (1..=200).map(|run| if (50..200).contains(&run) { 150.0 } else { 100.0 });
    let (sandbox, command) = history(&runs(&times.collect_vec()));
    sandbox.out(&format!("{command} --plots ."));
    let rules = |name: &str, colour: &str| {
        let plot = sandbox.read(&format!("history-aes-128-gcm-encrypt-{name}-b-on-a.svg"));
        assert!(plot.contains(">c200<"));
        plot.matches(&format!(r#"stroke="{colour}" stroke-width="2""#)).count()
    };
    let (red, green) = ("#d55e00", "#009e73");
    assert_eq!([rules("64", red), rules("64", green), rules("1000", red)], [1, 1, 0]);
}

#[test]
fn another_processor_brings_a_warning_and_a_baseline_is_refused() {
    let mut runs = runs(&[100.0, 100.0]);
    runs[1].machine.processor = "6502".into();
    let (sandbox, command) = history(&runs);
    assert_line(&sandbox.out(&command), "warning: The processors differ");
    sandbox.run(&format!("{command} --baseline a")).assert_refused("cannot be used");
    sandbox.run(&format!("{command} --table cases")).assert_refused("The tables are history");
}
