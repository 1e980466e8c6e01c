//! Estimates, verdicts and the file, on made-up samples.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use results::{
    Basis, Case, Measurement, Operation, Outcome, Record, Results, Rule, Sample, Verdict,
};

/// One quiet pass for each time, at 1 GHz.
fn row(backend: &str, times: impl IntoIterator<Item = u64>) -> Record {
    let sample = |(pass, ns)| Sample {
        pass,
        calls: 1,
        observed_ns: vec![ns; 3],
        quiet_ns: vec![ns; 3],
        quiet_cycles: vec![ns; 3],
        clock_khz: Some(1_000_000),
        ..Sample::default()
    };
    let samples = (0..).zip(times).map(sample).collect();
    let measurement = Measurement { samples, ..Measurement::default() };
    Record::new(
        Case::new("sha256", Operation::Hash, 1 << 20, backend),
        Outcome::Measured(measurement.into()),
    )
}

fn with(mut row: Record, change: impl Fn(&mut Sample)) -> Record {
    let Outcome::Measured(measurement) = &mut row.outcome else { unreachable!() };
    measurement.samples.iter_mut().for_each(change);
    row
}

fn run(cases: Vec<Record>) -> Results {
    Results { cases, ..Results::new(Default::default(), Default::default()) }
}

fn verdict(row: &Record, baseline: &Record) -> Verdict {
    Rule::WITHIN_RUN.ratio(row, baseline).unwrap().verdict
}

#[test]
fn the_quiet_figure_is_the_median_and_a_few_slow_processes_do_not_widen_it() {
    let row = row("a", [100, 5000, 1000, 1010, 1020, 1030, 1040, 1050, 1060, 2000]);
    let estimate = row.measurement().unwrap().ns_per_call();
    assert!(estimate.value == 1035.0 && estimate.is_surely_within(1000.0, 1070.0), "{estimate:?}");
}

#[test]
fn scattered_batches_cast_doubt_on_a_long_call_and_not_on_a_short_one_with_a_long_pass() {
    let is_within_2_percent = |ns: u64| {
        let scattered = with(row("a", [ns; 19].into_iter().chain([400_000])), |sample| {
            sample.quiet_ns[1..].iter_mut().for_each(|ns| *ns += *ns / 10);
            sample.quiet_cycles = sample.quiet_ns.clone();
        });
        let figure = scattered.measurement().unwrap().ns_per_call();
        figure.is_surely_within(figure.value / 1.02, figure.value * 1.02)
    };
    assert_eq!([250_000, 400_000].map(is_within_2_percent), [true, false]);
}

#[test]
fn no_figure_is_over_two_percent_faster_than_the_fastest_batch() {
    // As with AVX-512: the other cases of its passes ran at a higher clock than it ever did.
    let slowed = with(row("a", [1000; 10]), |sample| sample.quiet_clock_khz = Some(1_250_000));
    let ns = slowed.measurement().unwrap().ns_per_call().value;
    assert!((1000.0 / 1.02..=1000.0).contains(&ns), "{ns}");
}

#[test]
fn a_mebibyte_in_a_second_is_not_a_megabyte() {
    let summary = run(vec![row("a", [1_000_000_000])]).summaries().remove(0).unwrap();
    assert_eq!((summary.bytes_per_second, summary.ns_low), (Some(1_048_576.0), None));
}

#[test]
fn rivals_share_a_basis_so_the_fastest_figure_is_the_baseline() {
    let lucky = with(row("a", [1000; 10]), |sample| sample.fastest_ns = Some(800));
    let summaries = run(vec![lucky, row("b", [900; 4])]).summaries().into_iter().flatten();
    let shown: Vec<_> =
        summaries.map(|it| (it.basis, it.ns_per_call, it.verdict.unwrap())).collect();
    let expected = [(800.0, Verdict::Baseline), (900.0, Verdict::Slower)];
    assert_eq!(shown, expected.map(|(ns, verdict)| (Basis::Fastest, ns, verdict)));
}

#[test]
fn verdicts_follow_the_margin_and_ignore_a_drift_that_both_rows_share() {
    let drifting = |percent: u64| row("a", (0..10).map(|pass| (1000 + 20 * pass) * percent));
    assert_eq!(verdict(&drifting(98), &drifting(100)), Verdict::Faster);
    assert_eq!(verdict(&drifting(102), &drifting(100)), Verdict::Slower);
    assert_eq!(verdict(&drifting(1005), &drifting(1000)), Verdict::Equivalent);
    let erratic = row("a", (0..10).map(|pass| 900 + 200 * (pass % 2)));
    assert_eq!(verdict(&erratic, &row("b", [1000; 10])), Verdict::Inconclusive);
}

#[test]
fn between_files_a_faster_clock_is_no_speed_up_on_one_processor() {
    let faster_clock = with(row("a", [1000; 10]), |sample| {
        (sample.quiet_ns, sample.clock_khz) = (vec![909; 3], Some(1_100_000));
    });
    let verdict = |same| {
        Rule::between_files(same).ratio(&faster_clock, &row("a", [1000; 10])).unwrap().verdict
    };
    assert_eq!((verdict(true), verdict(false)), (Verdict::Equivalent, Verdict::Faster));
}

#[test]
fn noise_alone_is_rarely_called_a_difference() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut noisy = |label| {
        row(
            label,
            (0..10).map(|_| 9000 + random.u64(..1000) + random.u64(..1000)).collect::<Vec<_>>(),
        )
    };
    let is_alarm =
        |run: Results| run.summaries().iter().flatten().any(|s| s.verdict == Some(Verdict::Slower));
    let alarms = (0..2000).filter(|_| is_alarm(run(vec![noisy("a"), noisy("b")]))).count();
    assert!(alarms <= 20, "{alarms} of 2000");
}

#[test]
fn the_published_schema_is_current_and_files_follow_it() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/results.schema.json");
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(path, Results::schema()).unwrap();
    }
    let published = std::fs::read_to_string(path).unwrap();
    assert!(published == Results::schema(), "run the tests with UPDATE_SCHEMAS=1");
    let schema = jsonschema::validator_for(&serde_json::from_str(&published).unwrap()).unwrap();
    let failed = Record::new(row("c", [1]).case, Outcome::Failed { reason: "no".into() });
    let json = run(vec![row("a", [9; 10]), row("b", [7]), failed]).to_json();
    let is_valid = |json: &str| schema.is_valid(&serde_json::from_str(json).unwrap());
    assert!(is_valid(&json));
    assert!(!is_valid(&json.replace("\"failed\"", "\"lost\"")));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn results_survive_their_file(label in ".*", times in vec(1..u64::MAX, 1..12)) {
        let results = run(vec![row(&label, times)]);
        prop_assert_eq!(Results::from_json(&results.to_json()).unwrap(), results);
    }

    #[test]
    fn figures_are_finite_and_inside_their_intervals(a in vec(1..1_u64 << 50, 2..12), b in vec(1..1_u64 << 50, 2..12)) {
        let (a, b) = (row("a", a), row("b", b));
        let estimate = a.measurement().unwrap().ns_per_call();
        let (low, high) = estimate.interval.unwrap();
        prop_assert!(0.0 < low && low <= estimate.value && estimate.value <= high && high.is_finite());
        let ratio = |x, y| Rule::WITHIN_RUN.ratio(x, y).unwrap();
        let (low, high) = ratio(&a, &b).interval.unwrap();
        prop_assert!(0.0 < low && low <= ratio(&a, &b).value && high.is_finite());
        prop_assert!((ratio(&a, &b).value * ratio(&b, &a).value - 1.0).abs() < 1e-9);
    }
}
