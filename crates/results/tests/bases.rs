//! The basis and the doubt that each kind of measurement gets, on made-up samples.

use fastrand::Rng;
use results::{
    Basis, Case, CpuTime, Measurement, Operation, Outcome, Ratio, Record, Results, Rule, Sample,
    Verdict, Work,
};

const MS: f64 = 1e6;

/// One call in each pass, and no probe.
fn row(algorithm: &str, work: Work, times_ms: impl IntoIterator<Item = f64>) -> Record {
    let sample = |(pass, ms): (u32, f64)| {
        let ns = (ms * MS) as u64;
        Sample { pass, calls: 1, observed_ns: vec![ns], fastest_ns: Some(ns), ..Sample::default() }
    };
    let samples = (0..).zip(times_ms).map(sample).collect();
    let measurement = Measurement { work, samples, ..Measurement::default() };
    let case = Case::new(algorithm, Operation::Hash, 10_000_000, "any");
    Record::new(case, Outcome::Measured(measurement.into()))
}

fn changed(mut row: Record, change: impl Fn(&mut Measurement)) -> Record {
    let Outcome::Measured(measurement) = &mut row.outcome else { unreachable!() };
    change(measurement);
    row
}

/// Ten passes at 1 GHz, each with these quiet calls.
fn quiet(algorithm: &str, times_ms: [f64; 3]) -> Record {
    changed(row(algorithm, Work::Steady, [times_ms[0]; 10]), |measured| {
        for sample in &mut measured.samples {
            sample.quiet_ns = times_ms.map(|ms| (ms * MS) as u64).into();
            sample.quiet_cycles = sample.quiet_ns.clone();
            sample.quiet_clock_khz = Some(1_000_000);
        }
    })
}

fn figure(row: &Record) -> (Basis, f64) {
    let measured = row.measurement().unwrap();
    (measured.basis(), measured.ns_per_call().value / MS)
}

fn within_run(row: &Record, baseline: &Record) -> Ratio {
    Rule::WITHIN_RUN.ratio(row, baseline).unwrap()
}

/// Half of the calls meet a neighbour, which adds up to `most` of their time.
fn disturbed(random: &mut Rng, ms: f64, most: f64, passes: usize) -> Vec<f64> {
    let mut call = || ms * (1.0 + 0.01 * random.f64() + most * (2.0 * random.f64() - 1.0).max(0.0));
    (0..passes).map(|_| call()).collect()
}

#[test]
fn each_kind_of_work_has_the_figure_that_suits_it() {
    let of = |work| figure(&row("sha256", work, [100.0, 110.0, 120.0, 130.0, 540.0]));
    assert_eq!(of(Work::Steady), (Basis::Fastest, 100.0));
    assert_eq!(of(Work::NewProcess), (Basis::Typical, 120.0));
    assert_eq!(of(Work::Random), (Basis::Observed, 200.0));
}

#[test]
fn quiet_cycles_are_timed_at_the_clock_of_the_quiet_batches() {
    let slowed = changed(quiet("sha256", [10.0; 3]), |measured| {
        measured.samples.iter_mut().for_each(|sample| sample.clock_khz = Some(750_000));
    });
    assert_eq!(figure(&slowed), (Basis::Quiet, 10.0));
}

#[test]
fn all_quiet_batches_count_where_the_work_is_random_or_a_collector_runs() {
    let uneven = quiet("sha256", [10.0, 10.0, 40.0]);
    assert_eq!(figure(&uneven), (Basis::Quiet, 10.0));
    let allocates = changed(uneven.clone(), |it| it.notes = vec!["allocates".into()]);
    let random = changed(uneven, |it| it.work = Work::Random);
    assert_eq!([figure(&allocates), figure(&random)], [(Basis::Quiet, 20.0); 2]);
    let never_quiet = row("sha256", Work::Steady, [10.0; 10]);
    let ratio = within_run(&random, &never_quiet);
    assert_eq!((ratio.basis, ratio.value), (Basis::Fastest, 0.5));
}

#[test]
fn noise_between_quiet_probes_widens_a_ratio_unless_both_sides_met_it() {
    let noisy = |algorithm, ms: f64| quiet(algorithm, [ms, 1.04 * ms, 1.05 * ms]);
    let verdict = |other| within_run(&noisy(other, 10.3), &noisy("sha256", 10.0)).verdict;
    assert_eq!((verdict("sha512"), verdict("sha256")), (Verdict::Inconclusive, Verdict::Slower));
}

#[test]
fn without_a_probe_the_fastest_batch_is_as_doubtful_as_the_others_are_slower() {
    let steady = row("sha512", Work::Steady, [50.0; 10]);
    let may_be_a_tenth_faster = |usual_ms| {
        let times = [12.5, 12.5].into_iter().chain([usual_ms; 8]);
        !within_run(&row("sha256", Work::Steady, times), &steady).estimate().is_surely_below(4.4)
    };
    assert_eq!([15.0, 12.6].map(may_be_a_tenth_faster), [true, false]);
}

#[test]
fn launches_are_compared_with_their_neighbours_in_time() {
    let spells = || (0..20).map(|pass| if pass % 7 < 3 { 15.0 } else { 24.0 });
    let slower = row("sha512", Work::NewProcess, spells().map(|ms| 1.05 * ms));
    let ratio = within_run(&slower, &row("sha256", Work::NewProcess, spells()));
    assert_eq!((ratio.verdict, (1050.0 * ratio.value).round()), (Verdict::Slower, 1000.0));
}

#[test]
fn between_files_many_launches_do_not_make_a_busier_hour_a_slowdown() {
    let launches =
        |ms| row("sha256", Work::NewProcess, disturbed(&mut Rng::with_seed(2), ms, 0.4, 160));
    let verdict =
        |ms| Rule::between_files(true).ratio(&launches(ms), &launches(15.0)).unwrap().verdict;
    assert_eq!((verdict(17.0), verdict(30.0)), (Verdict::Inconclusive, Verdict::Slower));
}

#[test]
fn cpu_time_is_that_of_the_headline_even_if_it_was_read_on_a_busy_core() {
    let cpu =
        CpuTime { calls: 2, total_ns: 40_000_000, system_ns: None, wall_ns: Some(40_000_000) };
    let row = changed(quiet("sha256", [10.0; 3]), |measured| measured.resources.cpu = Some(cpu));
    let results =
        Results { cases: vec![row], ..Results::new(Default::default(), Default::default()) };
    assert_eq!(results.summaries()[0].as_ref().unwrap().cpu_ns_per_call, Some(10.0 * MS));
}

#[test]
fn between_files_a_run_that_never_had_a_quiet_core_is_not_called_slower() {
    let before = quiet("sha256", [10.0, 10.0, 10.0]);
    let after = |permille| {
        changed(row("sha256", Work::Steady, [19.0; 10]), |measured| {
            measured.samples.iter_mut().for_each(|it| it.slowdown_permille = Some(permille));
        })
    };
    let verdict = |row, baseline| Rule::between_files(true).ratio(row, baseline).unwrap().verdict;
    let (busy, idle) = (after(950), after(20));
    assert_eq!(verdict(&busy, &before), Verdict::Inconclusive);
    assert_eq!(verdict(&before, &busy), Verdict::Inconclusive);
    assert_eq!(verdict(&idle, &before), Verdict::Slower);
    // A neighbour only adds time, so it cannot explain a lead.
    assert_eq!(verdict(&busy, &quiet("sha256", [30.0; 3])), Verdict::Faster);
}

#[test]
fn a_small_lead_between_algorithms_is_no_verdict_if_the_core_was_busy_throughout() {
    let verdict = |permille| {
        let [ours, theirs] = [("sha256", 12.0), ("sha512", 10.0)].map(|(algorithm, ms)| {
            changed(row(algorithm, Work::Steady, [ms; 10]), |measured| {
                measured.samples.iter_mut().for_each(|it| it.slowdown_permille = Some(permille));
            })
        });
        within_run(&ours, &theirs).verdict
    };
    assert_eq!((verdict(900), verdict(10)), (Verdict::Inconclusive, Verdict::Slower));
}
