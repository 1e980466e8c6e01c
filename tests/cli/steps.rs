//! The steps of a call: their table, and the ratios of new processes that they narrow.

use std::path::Path;

use fastrand::Rng;
use results::{
    Case, Measurement, Operation, Outcome, Ratio, Record, Results, Rule, Sample, Scope, Steps,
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

#[test]
fn writes_that_stall_hide_no_lead() {
    let mut random = Rng::with_seed(1);
    let mut stalling = |id, steps_ms| {
        changed(launches(id, "java", steps_ms, 0.0, &mut random), |own| {
            let stalls = own.samples.iter_mut().skip(usize::from(steps_ms == ECB)).step_by(3);
            for sample in stalls {
                sample.observed_steps[0].0[3] += 300_000_000;
                sample.observed_ns[0] += 300_000_000;
            }
        })
    };
    let [ecb, cbc] = [stalling("aes-128-ecb", ECB), stalling("aes-128-cbc", CBC)];
    let ratio = Rule::WITHIN_RUN.ratio(&ecb, &cbc).unwrap();
    assert!(ratio.estimate().is_surely_within(1.07, 1.13), "{ratio:?}");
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

fn replayed() -> Results {
    let random = &mut Rng::with_seed(1);
    let sides = [("aes-128-ecb", ECB), ("aes-128-cbc", CBC)];
    let mut results = run_of(sides.map(|(id, steps)| launches(id, "java", steps, 0.0, random)));
    let mut study = StudyFile::parse(STUDY, Path::new("")).unwrap().study;
    study.experiments[0].cases = vec![0, 1];
    results.study = Some(study);
    results
}

#[test]
fn the_table_has_each_step_with_its_time_and_its_share() {
    let rows = saved(&[&replayed()]).csv("report a.json --table steps").rows(0);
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
    let text = saved(&[&replayed()]).out("report a.json --format md");
    for words in [
        "Encryption of 1 MB: ECB is fastest, at 100 ms. CBC takes 1.10 times as long.",
        "For the cipher alone, CBC takes 2.00 times as long as ECB.",
        "At 1 MB, set-up takes 73% to 80% of the time, the cipher 10% to 18%,",
        "True here: “ECB is faster”. False here: “ECB is twice as fast”.",
    ] {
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
