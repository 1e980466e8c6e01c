//! `compare` and its gate, on results whose times we chose.

use analysis::compare::{Comparison, Conclusion};
use results::{Outcome, Record, Results};

use crate::harness::*;

/// Thirty cases, of which the first takes `factor` times as long.
fn thirty(backend: &str, factor: f64) -> Results {
    run_of(
        (1..=30)
            .map(|size| timed(gcm(size, backend), if size == 1 { 100.0 * factor } else { 100.0 })),
    )
}

fn gate(before: &Results, after: &Results) -> Ran {
    saved(&[before, after]).run("compare a.json b.json --fail-if-slower 5%")
}

#[test]
fn the_gate_trips_only_beyond_its_margin() {
    for (factor, code) in [(1.0, 0), (0.5, 0), (1.04, 0), (1.05, 4), (1.06, 3)] {
        assert_eq!(gate(&thirty("a", 1.0), &thirty("a", factor)).code, Some(code), "{factor}");
    }
}

#[test]
fn a_slowdown_without_the_gate_is_reported_and_exits_0() {
    let sandbox = saved(&[&thirty("a", 1.0), &thirty("a", 1.25)]);
    let rows = rows(&sandbox.out("compare a.json b.json --format csv"));
    assert_near(&rows[0]["ratio"], 0.8);
    assert_eq!([&rows[0]["verdict"], &rows[1]["verdict"]], ["slower", "equivalent"]);
    assert_line(&sandbox.out("compare a.json b.json"), "of 30 cases: 1 slower and 29 equivalent");
}

#[test]
fn the_gate_allows_for_the_number_of_cases() {
    // Against the margin, Welch's t for the first case is 4.2 on 10 degrees of freedom: p is 0.002,
    // or 0.06 among 30.
    let run = |ns, count| {
        let mut results = thirty("a", 1.0);
        results.cases[0] = spread(gcm(1, "a"), ns, 0.061);
        results.cases.truncate(count);
        results
    };
    assert_eq!(gate(&run(100.0, 1), &run(115.5, 1)).code, Some(3));
    let among_many = gate(&run(100.0, 30), &run(115.5, 30));
    assert_eq!(among_many.code, Some(4));
    assert_line(&among_many.stderr, "cannot tell for 1 of 30 cases");
}

#[test]
fn a_slower_clock_on_the_same_processor_is_no_slowdown() {
    let mut after = thirty("a", 1.0);
    after.cases[0] = changed(after.cases[0].clone(), |measured| {
        for sample in &mut measured.samples {
            sample.quiet_ns.iter_mut().for_each(|ns| *ns += *ns / 10);
            sample.quiet_clock_khz = Some(3_000_000 * 10 / 11);
        }
    });
    assert_eq!(gate(&thirty("a", 1.0), &after).code, Some(0));
    after.machine.processor = "6502".into();
    let ran = gate(&thirty("a", 1.0), &after);
    assert_eq!(ran.code, Some(3));
    assert_line(&ran.stdout, "processor Z80 6502");
}

#[test]
fn a_case_that_turned_wrong_exits_1_even_beside_a_slowdown() {
    let mut after = thirty("a", 2.0);
    after.cases[1] = Record::new(gcm(2, "a"), Outcome::Wrong { reason: "bad tag".into() });
    let ran = gate(&thirty("a", 1.0), &after);
    assert_eq!(ran.code, Some(1));
    assert_line(&ran.stdout, "measured wrong bad tag");
    let still_wrong = gate(&after, &after);
    assert_eq!(still_wrong.code, Some(4));
    assert_line(&still_wrong.stderr, "`a` has no figure: bad tag");
}

#[test]
fn single_backends_are_compared_whatever_their_labels() {
    let mut after = thirty("new", 1.1);
    after.backends[0].version = "2.0".into();
    let ran = gate(&thirty("old", 1.0), &after);
    assert_eq!(ran.code, Some(3));
    assert_line(&ran.stdout, "backend old: 1.0 new: 2.0");
}

#[test]
fn the_gate_does_not_pass_on_a_few_of_the_cases_or_none() {
    let first = |count| run_of(thirty("a", 1.0).cases.into_iter().take(count));
    let sandbox = saved(&[&first(30), &first(29)]);
    let ran = sandbox.run("compare a.json b.json --fail-if-slower 5% --format csv");
    assert_eq!(ran.code, Some(4));
    assert_line(&ran.stderr, "warning: Measured only before: 1 case.");
    assert_line(&ran.stderr, "cannot tell for 1 of 30 cases");
    let unmatched = rows(&sandbox.out("compare a.json b.json --table unmatched --format csv"));
    assert_eq!(
        ["bytes", "before", "after"].map(|name| &unmatched[0][name]),
        ["30", "measured", ""]
    );

    let none = gate(&first(30), &run_of([timed(gcm(99, "a"), 100.0)]));
    assert_eq!(none.code, Some(4));
    assert_line(&none.stderr, "only one side has the case");
}

#[test]
fn the_gate_does_not_pass_on_figures_without_intervals() {
    let once = |record| changed(record, |measured| measured.samples.truncate(1));
    let after = run_of(thirty("a", 3.0).cases.into_iter().map(once));
    let ran = gate(&thirty("a", 1.0), &after);
    assert_eq!(ran.code, Some(4));
    assert_line(&ran.stderr, "too few timings");
}

#[test]
fn figures_from_two_methods_are_never_set_side_by_side() {
    let before = thirty("a", 1.0);
    let sandbox = saved(&[&before, &Results { method: before.method + 1, ..before.clone() }]);
    for command in ["compare a.json b.json", "report a.json b.json"] {
        let ran = sandbox.run(command);
        assert_eq!((ran.code, &*ran.stdout), (Some(2), ""));
        assert!(ran.stderr.contains("different methods"), "{}", ran.stderr);
    }
}

#[test]
fn a_margin_must_be_a_percentage() {
    let sandbox = saved(&[&thirty("a", 1.0)]);
    for margin in ["0.05", "-5%", "nan%", "fast"] {
        let ran = sandbox.run(&format!("compare a.json a.json --fail-if-slower {margin}"));
        assert!(ran.code == Some(2) && ran.stderr.contains("like 5%"), "{margin}: {}", ran.stderr);
    }
}

#[test]
fn the_margin_is_quoted_as_it_was_given() {
    let sandbox = saved(&[&thirty("a", 1.0)]);
    for margin in ["7%", "12.5%", "1.01%"] {
        let text = sandbox.out(&format!("compare a.json a.json --fail-if-slower {margin}"));
        assert_line(&text, &format!("of more than {margin} is"));
    }
}

#[test]
fn the_gate_never_says_that_it_passes_a_case_that_it_could_not_judge() {
    let steady = thirty("a", 1.0);
    assert_line(&gate(&steady, &steady).stdout, "The gate passes");
    let doubts = [spread(gcm(1, "a"), 100.0, 0.3), Record::new(gcm(1, "a"), Outcome::cut("time"))];
    for doubt in doubts {
        let mut after = steady.clone();
        after.cases[0] = doubt;
        let ran = gate(&steady, &after);
        assert!(ran.code == Some(4) && !ran.stdout.contains("passes"), "{}", ran.stdout);
        assert_line(&ran.stdout, "cannot tell for 1 of 30 cases");
        let strict = "compare a.json b.json --fail-if-slower 5% --fail-if-undecided";
        assert_eq!(saved(&[&steady, &after]).run(strict).code, Some(4));
        assert_eq!(saved(&[&steady, &steady]).run(strict).code, Some(0));
        assert_eq!(saved(&[&steady, &after]).run(&format!("{strict}=false")).code, Some(0));
    }
}

#[test]
fn a_library_that_did_not_load_does_not_pass_and_the_message_says_why() {
    let sides = "--backend old=ring --backend a=ring --backend b=openssl:/nope/libcrypto.so";
    for baseline in ["old", "b"] {
        let gate = format!("--baseline {baseline} --fail-if-slower 1000%");
        let ran = Sandbox::new().run(&format!("run aes-128-gcm --size 64 {sides} {gate}"));
        assert_eq!(ran.code, Some(4), "{}", ran.stderr);
        assert_line(&ran.stderr, "`b` has no figure");
        assert!(ran.stderr.contains("libcrypto.so") && !ran.stderr.contains("--time"));
    }
}

#[test]
fn a_cost_that_only_some_calls_pay_does_not_pass_the_gate() {
    let with_slow_batch = |every: usize| {
        let new = changed(timed(gcm(64, "new"), 100.0), |measured| {
            measured.samples.iter_mut().step_by(every).for_each(|own| own.quiet_ns[2] *= 4);
        });
        let mut race = run_of([timed(gcm(64, "old"), 100.0), new]);
        race.settings.baseline = Some("old".into());
        Comparison::race(&race, 0.05).conclusion()
    };
    assert_eq!(with_slow_batch(1), Conclusion::Slower(1));
    assert_eq!(with_slow_batch(5), Conclusion::Undecided { cleared: 0, undecided: 1 });
}

/// As a race does it: it looks at the passes, and doubles them while the gate is undecided.
fn simulated_race(random: &mut fastrand::Rng, slowdown: f64, noise: f64) -> Conclusion {
    let mut normal = || (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
    let sides = [("old", 1.0), ("new", 1.0 + slowdown)].map(|(label, factor)| {
        (label, (0..320).map(|_| 100.0 * factor * (noise * normal()).exp()).collect::<Vec<_>>())
    });
    let look = |looks: u8| {
        let mut race = run_of(sides.iter().map(|(label, times)| {
            let so_far = with_passes(gcm(64, label), times[..5 << looks].iter().copied());
            changed(so_far, |measured| measured.looks = looks)
        }));
        race.settings.baseline = Some("old".into());
        Comparison::race(&race, 0.05).conclusion()
    };
    let is_open = |it: &Conclusion| matches!(it, Conclusion::Undecided { .. });
    (1..6).map(look).find(|it| !is_open(it)).unwrap_or_else(|| look(6))
}

#[test]
fn near_the_margin_a_race_is_wrong_at_most_once_in_100() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut count = |slowdown, conclusion| {
        let noises = [0.02, 0.04].into_iter().cycle().take(200);
        noises.filter(|&noise| simulated_race(&mut random, slowdown, noise) == conclusion).count()
    };
    assert!(count(0.04, Conclusion::Slower(1)) <= 2);
    assert!(count(0.06, Conclusion::Passed(1)) <= 2);
    assert_eq!(count(0.10, Conclusion::Slower(1)), 200);
}

#[test]
fn a_race_fails_on_the_side_that_sleeps_and_passes_on_the_other() {
    let race = |baseline: &str| {
        let sides = format!("--backend aws-lc {}", fake("sleeps", "sha1"));
        let gate = format!("--baseline {baseline} --fail-if-slower 5% --fail-if-undecided");
        Sandbox::new().run(&format!("run sha1 --size 64 {sides} {gate}"))
    };
    let (slower, faster) = (race("aws-lc"), race("fake"));
    assert_eq!((slower.code, faster.code), (Some(3), Some(0)), "{}", faster.stderr);
    assert_line(&slower.stdout, "fails gate");
    assert_line(&faster.stdout, "The gate passes");
    Sandbox::new().run("run sha1 --fail-if-slower 5%").assert_refused("--baseline");
    Sandbox::new()
        .run("compare a.json b.json --fail-if-undecided")
        .assert_refused("--fail-if-slower");
}

#[test]
fn only_undecided_pairs_of_a_race_are_sampled_further() {
    let sides = [(1, 100.0, 0.001), (2, 150.0, 0.001), (3, 104.0, 0.3)].map(|(size, ns, noise)| {
        [timed(gcm(size, "old"), 100.0), spread(gcm(size, "new"), ns, noise)]
    });
    let mut race = run_of(sides.into_iter().flatten());
    race.settings.baseline = Some("old".into());
    assert_eq!(analysis::open::at_the_gate(&race, 0.05), [4, 5]);
    assert_eq!(analysis::open::against_baseline(&race), [5, 4]);
    assert_eq!(analysis::open::less_precise_than(&race, 0.02), [5, 4]);
}

#[test]
fn both_figures_are_shown_on_the_basis_of_their_ratio() {
    let quiet = changed(timed(gcm(1000, "a"), 4000.0), |measured| {
        measured.samples.iter_mut().for_each(|sample| sample.fastest_ns = Some(1_000_000));
    });
    let never_quiet = with_passes(gcm(1000, "a"), [2000.0; 4]);
    let text = saved(&[&run_of([quiet]), &run_of([never_quiet])]).out("compare a.json b.json");
    assert_line(&text, "slower ~1.00 GB/s ~500 MB/s");
}
