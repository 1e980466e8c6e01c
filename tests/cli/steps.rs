//! The steps of a call: their table, and the ratios of new processes that they narrow.

use std::path::Path;

use fastrand::Rng;
use results::{
    Basis, Case, Measurement, Operation, Outcome, Ratio, Record, Results, Rule, Sample, Scope,
    Step, Steps, Workload,
};
use study_file::StudyFile;

use crate::harness::*;

const STUDY: &str = r#"title = "Two modes"

[[experiment]]
name = "replay"
algorithms = ["aes-128-ecb", "aes-128-cbc"]
operations = ["encrypt"]
sizes = ["1MB"]
backends = ["java"]
scopes = ["cold"]

[[claim]]
text = "ECB is faster."
order = ["aes-128-ecb", "aes-128-cbc"]

[[claim]]
text = "ECB is twice as fast."
order = ["aes-128-ecb", "aes-128-cbc"]
at_least = 2
"#;

/// Milliseconds to read, set up, encrypt and write: 100 in all, and 110.
const ECB: [f64; 4] = [6.0, 80.0, 10.0, 4.0];
const CBC: [f64; 4] = [6.0, 80.0, 20.0, 4.0];
const CONCLUSION: [&str; 4] = [
    "Encryption of 1 MB: ECB is fastest, at 100 ms. CBC takes 1.10 times as long.",
    "For the cipher alone, CBC takes 2.00 times as long as ECB.",
    "At 1 MB, set-up takes 73% to 80% of the time, the cipher 10% to 18%,",
    "True here: “ECB is faster”. False here: “ECB is twice as fast”.",
];

/// Twelve launches. A neighbour makes each up to `1 + noise` times as long, and each step varies by
/// a fiftieth of that.
fn launches(id: &str, backend: &str, steps_ms: [f64; 4], noise: f64, random: &mut Rng) -> Record {
    let sample = |pass| {
        let neighbour = 1.0 + noise * random.f64();
        let ns = |ms: f64| (ms * 1e6 * neighbour * (1.0 + noise / 50.0 * random.f64())) as u64;
        let steps = Steps(steps_ms.map(ns));
        let (observed_ns, observed_steps) = (vec![steps.total_ns()], vec![steps]);
        Sample { pass, calls: 1, observed_ns, observed_steps, ..Sample::default() }
    };
    let case = Case { scope: Scope::Cold, ..Case::new(id, Operation::Encrypt, 1_000_000, backend) };
    let samples = (0..12).map(sample).collect();
    let measurement = Measurement { work: case.work(), samples, ..Measurement::default() };
    Record::new(case, Outcome::Measured(measurement.into()))
}

/// ECB's speed over that of a rival, in 200 noisy runs.
fn ratios(id: &str, backend: &str, steps_ms: [f64; 4]) -> Vec<Ratio> {
    let mut random = Rng::with_seed(1);
    let ratio = |_| {
        let ecb = launches("aes-128-ecb", "java", ECB, 0.8, &mut random);
        let rival = launches(id, backend, steps_ms, 0.8, &mut random);
        Rule::WITHIN_RUN.ratio(&ecb, &rival).unwrap()
    };
    (0..200).map(ratio).collect()
}

fn misses(ratios: &[Ratio], truth: f64) -> usize {
    let all = ratios.iter().map(|ratio| ratio.estimate());
    all.filter(|it| it.is_surely_above(truth) || it.is_surely_below(truth)).count()
}

fn sure_leads(ratios: &[Ratio]) -> usize {
    ratios.iter().filter(|ratio| ratio.estimate().is_surely_above(1.0)).count()
}

#[test]
fn shared_steps_tell_a_lead_of_a_tenth_among_launches_that_vary_by_half() {
    let ratios = ratios("aes-128-cbc", "java", CBC);
    assert!(sure_leads(&ratios) >= 180 && misses(&ratios, 1.1) <= 5);
}

/// The same launches, with 300 ms more for the writes of these passes.
fn stalling(record: Record, stalls: fn(u32) -> bool) -> Record {
    changed(record, |own| {
        for sample in own.samples.iter_mut().filter(|sample| stalls(sample.pass)) {
            sample.observed_steps[0][Step::Write] += 300_000_000;
            sample.observed_ns[0] += 300_000_000;
        }
    })
}

fn conclusion(ecb: Record, cbc: Record) -> String {
    saved(&[&study_of(ecb, cbc)]).out("report a.json --format md")
}

#[test]
fn writes_that_stall_change_no_figure_even_if_all_of_one_case_do() {
    let [ecb, cbc] = steady();
    let text = conclusion(stalling(ecb, |pass| pass % 3 > 0), stalling(cbc, |_| true));
    for words in CONCLUSION {
        assert!(text.contains(words), "{words}\n{text}");
    }
}

#[test]
fn cases_whose_writes_are_always_slow_pay_for_them_where_no_other_stalls() {
    let [ecb, cbc] = steady();
    let others = ["aes-128-cfb", "aes-128-ofb", "aes-128-ctr"];
    let others = others.map(|id| launches(id, "java", CBC, 0.0, &mut Rng::with_seed(1)));
    let slow = [cbc].into_iter().chain(others).map(|own| stalling(own, |_| true));
    let results = run_of([ecb].into_iter().chain(slow));
    let ratio = Rule::WITHIN_RUN.ratio(&results.cases[0], &results.cases[1]).unwrap();
    assert!(ratio.estimate().is_surely_within(4.09, 4.11), "{ratio:?}");
    assert_eq!(ms(&results.cases[1]).round(), 410.0);
}

#[test]
fn the_mean_time_keeps_its_stalls() {
    let [ecb, cbc] = steady();
    let results = run_of([ecb, stalling(cbc, |pass| pass < 4)]);
    let rows = saved(&[&results]).csv("report a.json --table cases").rows(0);
    let ms = |column: &str| (rows[1][column].parse::<f64>().unwrap() / 1e6).round();
    assert_eq!((ms("ns_per_call"), ms("observed_ns_per_call")), (110.0, 210.0));
}

fn ms(record: &Record) -> f64 {
    record.measurement().unwrap().ns_per_call().value / 1e6
}

#[test]
fn the_times_of_rivals_agree_with_their_ratio_and_their_intervals_hold() {
    let mut random = Rng::with_seed(1);
    let mut misses = 0;
    for _ in 0..200 {
        let sides = [("aes-128-ecb", ECB), ("aes-128-cbc", CBC)];
        let run = run_of(sides.map(|(id, steps)| launches(id, "java", steps, 0.8, &mut random)));
        let quotient = ms(&run.cases[1]) / ms(&run.cases[0]);
        assert!((quotient - 1.1).abs() < 0.06, "{quotient}");
        let [ecb, cbc] = [0, 1].map(|at| Workload::of_step(&run.cases[at], Step::Cipher).unwrap());
        let quotient = cbc.series(Basis::Typical).value() / ecb.series(Basis::Typical).value();
        assert!((quotient / Rule::WITHIN_RUN.ratio_of(&ecb, &cbc).value - 1.0).abs() < 1e-3);
        // In the median launch a neighbour adds 40%, and the steps' own noise 0.8%.
        let (time, truth) = (run.cases[0].measurement().unwrap().ns_per_call(), 141.12e6);
        misses += usize::from(time.is_surely_above(truth) || time.is_surely_below(truth));
    }
    assert!(misses <= 10, "{misses} of 200 intervals of 95% miss");
}

#[test]
fn a_conclusion_divides_the_times_that_are_shown_and_says_where_that_is_rough() {
    let without_steps = |id, times_ms: [u64; 6]| {
        let case =
            Case { scope: Scope::Cold, ..Case::new(id, Operation::Encrypt, 1_000_000, "java") };
        let sample = |(pass, ms)| Sample {
            pass,
            calls: 1,
            observed_ns: vec![ms * 1_000_000],
            ..Sample::default()
        };
        let samples = (0..).zip(times_ms).map(sample).collect();
        let measurement = Measurement { work: case.work(), samples, ..Measurement::default() };
        Record::new(case, Outcome::Measured(measurement.into()))
    };
    // The medians are 100 and 400 ms, but the median pass has a ratio of 4.4.
    let ecb = || without_steps("aes-128-ecb", [90, 90, 100, 100, 120, 120]);
    let text = conclusion(ecb(), without_steps("aes-128-cbc", [400, 400, 480, 440, 380, 400]));
    let words = "at 100 ms. CBC takes 4.00 times as long. That is rough: for CBC it could be ";
    assert!(text.contains(words), "{text}");
    let text = conclusion(ecb(), without_steps("aes-128-cbc", [91, 89, 101, 101, 119, 120]));
    let words = "ECB takes 100 ms, and is not surely faster than CBC, which takes at most 1.0";
    assert!(text.contains(words), "{text}");
}

#[test]
fn rivals_that_share_only_half_of_their_passes_still_use_their_steps() {
    let random = &mut Rng::with_seed(1);
    let ecb = launches("aes-128-ecb", "java", ECB, 0.8, random);
    let cbc = changed(launches("aes-128-cbc", "java", CBC, 0.8, random), |own| {
        own.samples.iter_mut().for_each(|sample| sample.pass += 6);
    });
    let ratio = Rule::WITHIN_RUN.ratio(&ecb, &cbc).unwrap();
    assert!(ratio.estimate().is_surely_within(1.0, 1.2), "{ratio:?}");
}

#[test]
fn a_set_up_that_differs_counts_against_its_own_side() {
    assert!(misses(&ratios("aes-128-cbc", "java", [6.0, 120.0, 10.0, 4.0]), 1.4) <= 5);
    assert!(misses(&ratios("des-cbc", "java", [6.0, 83.0, 10.0, 4.0]), 1.03) <= 5);
}

#[test]
fn another_backend_shares_no_step_so_being_slower_in_all_of_them_shows() {
    assert_eq!(sure_leads(&ratios("aes-128-ecb", "other", ECB.map(|ms| 2.0 * ms))), 200);
}

fn steady() -> [Record; 2] {
    let sides = [("aes-128-ecb", ECB), ("aes-128-cbc", CBC)];
    sides.map(|(id, steps)| launches(id, "java", steps, 0.0, &mut Rng::with_seed(1)))
}

fn study_of(ecb: Record, cbc: Record) -> Results {
    let mut results = run_of([ecb, cbc]);
    let mut study = StudyFile::parse(STUDY, Path::new("")).unwrap().study;
    study.experiments[0].cases = vec![0, 1];
    results.study = Some(study);
    results
}

#[test]
fn the_table_has_each_step_with_its_time_and_its_share() {
    let rows = saved(&[&run_of(steady())]).csv("report a.json --table steps").rows(0);
    let expected = [("read", 6.0), ("setup", 80.0), ("cipher", 10.0), ("write", 4.0)];
    assert_eq!(rows.len(), 8);
    for (row, (step, ms)) in rows.iter().zip(expected) {
        let number = |name: &str| row[name].parse::<f64>().unwrap();
        assert_eq!((row["algorithm"].as_str(), row["step"].as_str()), ("aes-128-ecb", step));
        assert!((number("ns_per_call") / 1e6 - ms).abs() < 1e-6, "{row:?}");
        assert!((number("share") - ms / 100.0).abs() < 1e-6, "{row:?}");
    }
}

#[test]
fn a_study_concludes_in_words_and_takes_the_cipher_alone_from_the_same_calls() {
    let [ecb, cbc] = steady();
    let text = conclusion(ecb, cbc);
    for words in CONCLUSION {
        assert!(text.contains(words), "{words}\n{text}");
    }
}

#[test]
fn a_run_from_file_to_file_has_all_four_steps_and_one_in_memory_has_none() {
    let run = Sandbox::new().csv(
        "run aes-128-gcm --op encrypt --size 100KB --backend ring --scope call,file --table steps",
    );
    let rows = run.rows(0);
    let steps = rows.iter().map(|row| (row["scope"].as_str(), row["step"].as_str()));
    assert!(steps.eq(["read", "setup", "cipher", "write"].map(|step| ("file", step))), "{rows:?}");
}

#[test]
fn a_large_message_has_its_ciphers_step_at_setup_scope_too() {
    for backend in ["aws-lc", "python"].into_iter().filter(|backend| have_backend(backend)) {
        let line = "run aes-128-cbc --op decrypt --size 100KB --scope setup --table steps";
        let rows = Sandbox::new().csv(&format!("{line} --backend {backend}")).rows(0);
        let steps: Vec<_> = rows.iter().map(|row| row["step"].as_str()).collect();
        assert_eq!(steps, ["setup", "cipher"]);
    }
}
