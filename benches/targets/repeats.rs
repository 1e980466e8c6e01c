//! Repeats one run of 30 cases, and asks how well its figures and verdicts hold.

use itertools::Itertools;
use results::{Basis, Ratio, Record, Results, Rule, Verdict};

use crate::rig::{self, Rig, measured, percentile, row, share, spread};

const PAIRS: usize = 40;
const SLOWED_RUNS: usize = 10;
const SIZES: [u64; 3] = [64, 6400, 16384];

/// Five algorithms at three sizes, on the same library under two labels.
fn thirty_cases(sizes: [u64; 3]) -> String {
    let algorithms = "aes-128-gcm aes-128-cbc aes-128-ctr chacha20-poly1305 sha256";
    let sizes = sizes.iter().join(",");
    format!(
        "{algorithms} --op encrypt,hash --size {sizes} --backend a=openssl,b=openssl --baseline a"
    )
}

pub(crate) fn measure(rig: &Rig) {
    let (mut runs, mut seconds, mut yardstick) = (Vec::new(), Vec::new(), Vec::new());
    for turn in 0..2 * PAIRS {
        let (run, took) = rig.timed_run(&thirty_cases(SIZES));
        runs.push(run);
        seconds.push(took);
        if turn % 8 == 0 {
            let speed = |name| rig.openssl_speed(&format!("-bytes 16384 -evp {name}"), 0);
            yardstick.push(speed("aes-128-gcm") / speed("aes-128-cbc"));
        }
    }
    let busy = percentile(0.5, runs.iter().filter_map(|run| run.machine.busy_share));
    let (median, slow) = (percentile(0.5, seconds.clone()), percentile(0.9, seconds));
    let is_quiet = |row: &Record| measured(row).basis() == Basis::Quiet;
    let quiet = runs.iter().filter(|run| run.cases.iter().all(is_quiet)).count();
    let took = format!(
        "{median:.1} s; {slow:.1} s, with the machine busy {:.0}% of the time; \
         {quiet} runs were `quiet` throughout",
        busy * 100.0
    );
    row(
        "Wall time for 30 cases: median; 90th percentile",
        "2 s; 6 s",
        took,
        median <= 2.0 && slow <= 6.0,
    );
    repeatability(&runs, &yardstick);
    false_alarms(rig, &runs);
    coverage(&runs);
    widths(&runs);
    slowdowns(rig, &runs);
}

fn find<'r>(run: &'r Results, algorithm: &str) -> &'r Record {
    run.cases.iter().find(|row| row.case.algorithm == algorithm && row.case.bytes == 16384).unwrap()
}

fn repeatability(runs: &[Results], yardstick: &[f64]) {
    let ratio = |run| Rule::WITHIN_RUN.ratio(find(run, "aes-128-gcm"), find(run, "aes-128-cbc"));
    let ours = spread(&runs.iter().map(|run| ratio(run).unwrap().value).collect_vec());
    let theirs = spread(yardstick);
    row(
        "GCM : CBC at 16 KiB, between repeats (95th percentile)",
        "1.5%, and 10 times closer than `openssl speed`",
        format!("{ours:.2}% against {theirs:.1}%"),
        ours <= 1.5 && ours * 10.0 <= theirs,
    );
    let cycles = |run| {
        let cbc = measured(find(run, "aes-128-cbc"));
        cbc.probed_cycles(cbc.basis())
    };
    let cycles = spread(&runs.iter().filter_map(cycles).map(|cycles| cycles.value).collect_vec());
    row(
        "AES-128-CBC's cycles a byte, between repeats (95th percentile)",
        "1%",
        format!("{cycles:.2}%"),
        cycles <= 1.0,
    );
}

fn between(after: &Results, before: &Results) -> Vec<Ratio> {
    let pairs = after.cases.iter().zip(&before.cases);
    pairs.map(|(after, before)| Rule::between_files(true).ratio(after, before).unwrap()).collect()
}

fn trips_gate(rig: &Rig, before: &Results, after: &Results) -> bool {
    std::fs::write(rig.path("before.json"), before.to_json()).unwrap();
    std::fs::write(rig.path("after.json"), after.to_json()).unwrap();
    match rig
        .start(rig::program(), "compare before.json after.json --fail-if-slower 5%")
        .status
        .code()
    {
        Some(code @ (0 | 3 | 4)) => code == 3,
        other => panic!("compare ended with {other:?}"),
    }
}

fn false_alarms(rig: &Rig, runs: &[Results]) {
    let is_alarm = |verdict| matches!(verdict, Verdict::Faster | Verdict::Slower);
    let rare: (_, fn(f64) -> bool) = ("0.5% at most", |percent| percent <= 0.5);
    let verdicts = runs.iter().flat_map(Results::summaries).filter_map(|summary| summary?.verdict);
    let judged = verdicts.filter(|&verdict| verdict != Verdict::Baseline);
    share("Same code called faster or slower, in one run", rare, judged.map(is_alarm));
    // Half of the series apart, so that the machine has had time to change.
    let pairs = || runs[..PAIRS].iter().zip(&runs[PAIRS..]);
    let ratios = pairs().flat_map(|(before, after)| between(after, before));
    share("The same, between files", rare, ratios.map(|ratio| is_alarm(ratio.verdict)));
    let trips = pairs().filter(|(before, after)| trips_gate(rig, before, after)).count();
    row(
        "Pairs of identical runs that trip `--fail-if-slower 5%`",
        "2 of 40 at most",
        format!("{trips} of {PAIRS}"),
        trips <= 2,
    );
}

fn coverage(runs: &[Results]) {
    let holds = |case: usize| {
        let quiet =
            runs.iter().map(|run| measured(&run.cases[case])).filter(|m| m.basis() == Basis::Quiet);
        let estimates = quiet.filter_map(|m| m.probed_cycles(Basis::Quiet)).collect_vec();
        let values = estimates.iter().map(|estimate| estimate.value).collect_vec();
        let intervals = estimates.into_iter().filter_map(|estimate| estimate.interval);
        intervals.map(move |(low, high)| (low..=high).contains(&percentile(0.5, values.clone())))
    };
    let often: (_, fn(f64) -> bool) = ("95%", |percent| percent >= 95.0);
    share(
        "Quiet intervals, in cycles, that hold the long-run value",
        often,
        (0..30).flat_map(holds),
    );
}

fn widths(runs: &[Results]) {
    let is_narrow = |row: &Record| {
        let time = measured(row).ns_per_call();
        time.interval.is_some_and(|(low, high)| (high - low) / 2.0 <= 0.03 * time.value)
    };
    let narrow = runs.iter().map(|run| run.cases.iter().filter(|row| is_narrow(row)).count());
    let often: (_, fn(f64) -> bool) = ("90%", |percent| percent >= 90.0);
    share("Runs in which all 30 intervals are ±3% or less", often, narrow.clone().map(|n| n == 30));
    share("Runs in which 27 of the 30 are", often, narrow.map(|count| count >= 27));
}

/// A real slowdown is the same code on a longer message. These two take a fixed time for each
/// block and little else, so their time grows as the message does.
fn slowdowns(rig: &Rig, runs: &[Results]) {
    let is_linear = |row: &Record| {
        ["aes-128-cbc", "sha256"].contains(&&*row.case.algorithm) && row.case.bytes >= 16384
    };
    let often: (_, fn(f64) -> bool) = ("95%", |percent| percent >= 95.0);
    let (mut within, mut across, mut gated) = (Vec::new(), Vec::new(), 0);
    for before in &runs[..SLOWED_RUNS] {
        let run = rig.run(&thirty_cases([64, 16384, 16384 + 320]));
        let longer = run.cases.iter().positions(|row| is_linear(row) && row.case.bytes > 16384);
        // The same backend's case of the size before stands two rows up.
        within.extend(
            longer.map(|at| Rule::WITHIN_RUN.ratio(&run.cases[at], &run.cases[at - 2]).unwrap()),
        );

        let slowed = |extra: u64| {
            let mut run = rig.run(&thirty_cases([64, 6400, 16384 + extra]));
            run.cases.iter_mut().for_each(|row| row.case.bytes = row.case.bytes.min(16384));
            run
        };
        let ratios = between(&slowed(832), before).into_iter().zip(&before.cases);
        across.extend(ratios.filter(|(_, row)| is_linear(row)).map(|(ratio, _)| ratio));
        gated += usize::from(trips_gate(rig, before, &slowed(1664)));
    }
    let found =
        |ratios: Vec<Ratio>| ratios.into_iter().map(|ratio| ratio.verdict == Verdict::Slower);
    share("A real slowdown of 2% found, in one run", often, found(within));
    share("A real slowdown of 5% found, between files", often, found(across));
    row(
        "A real slowdown of 10% trips the gate",
        "always",
        format!("{gated} of {SLOWED_RUNS}"),
        gated == SLOWED_RUNS,
    );
}
