//! The verdict on each kind of claim, for times that we chose.

use std::path::Path;

use results::study::Figure;
use results::{Case, Counted, CpuTime, Operation, Outcome, Record, Results, Scope};
use study_file::StudyFile;

use crate::harness::*;

const CBC: &str = "aes-128-cbc";
const GCM: &str = "aes-128-gcm";
const GCM_WINS: &str = r#"order = ["aes-128-gcm", "aes-128-cbc"]"#;

fn replayed(claim: &str, cases: impl IntoIterator<Item = Record>) -> Results {
    let text = format!(
        "title = 'T'\n[[experiment]]\nname = 'e'\nalgorithms = ['{CBC}', '{GCM}', 'aes-128-ctr']\n\
         sizes = [1, 2, 2000]\nbackends = ['ring', 'go']\n[[claim]]\ntext = 'C'\n{claim}"
    );
    let (mut study, mut results) =
        (StudyFile::parse(&text, Path::new("")).unwrap().study, run_of(cases));
    study.experiments[0].cases = (0..results.cases.len()).collect();
    results.study = Some(study);
    results
}

fn here(claim: &str, cases: impl IntoIterator<Item = Record>) -> String {
    let sandbox = saved(&[&replayed(claim, cases)]);
    rows(&sandbox.out("report a.json --table claims --format csv"))[0]["here"].clone()
}

/// The times of one algorithm at 1,000, 2,000 and more bytes.
fn series(id: &str, operation: Operation, times: &[f64]) -> Vec<Record> {
    let case = |bytes| Case::new(id, operation, bytes, "ring");
    (1..).zip(times).map(|(step, &ns)| timed(case(1000 * step), ns)).collect()
}

fn race(gcm: &[f64], cbc: &[f64]) -> Vec<Record> {
    [series(GCM, Operation::Encrypt, gcm), series(CBC, Operation::Encrypt, cbc)].concat()
}

#[test]
fn an_order_must_hold_at_every_size_and_a_tie_is_no_lead() {
    assert_eq!(here(GCM_WINS, race(&[100.0, 200.0], &[150.0, 900.0])), "holds");
    assert_eq!(here(GCM_WINS, race(&[160.0, 200.0], &[150.0, 900.0])), "contradicted");
    assert_eq!(here(GCM_WINS, race(&[150.0, 200.0], &[150.0, 900.0])), "partly");
}

/// GCM at 100 ns, and CBC at each of these times with this much noise.
fn against_noisy(times: &[f64], noise: f64) -> Vec<Record> {
    let cbc = series(CBC, Operation::Encrypt, times).into_iter().zip(times);
    let cbc = cbc.map(|(record, &ns)| spread(record.case, ns, noise));
    series(GCM, Operation::Encrypt, &vec![100.0; times.len()]).into_iter().chain(cbc).collect()
}

#[test]
fn a_true_tie_is_no_difference_unless_the_noise_could_hide_ten_per_cent() {
    assert_eq!(here(GCM_WINS, race(&[150.0, 200.0], &[150.0, 200.0])), "no difference");
    assert_eq!(here(GCM_WINS, against_noisy(&[102.0, 98.0], 0.05)), "no difference");
    assert_eq!(here(GCM_WINS, against_noisy(&[102.0, 98.0], 0.3)), "inconclusive");
}

#[test]
fn a_small_gap_that_is_sure_is_a_difference() {
    assert_eq!(here(GCM_WINS, race(&[100.0], &[103.0])), "holds");
    assert_eq!(here(GCM_WINS, race(&[103.0], &[100.0])), "contradicted");
    assert_eq!(
        here(&format!("{GCM_WINS}\nat_least = 1.5"), race(&[100.0], &[100.0])),
        "contradicted"
    );
}

#[test]
fn one_lucky_comparison_among_many_does_not_make_a_claim_partly_true() {
    assert_eq!(here(GCM_WINS, against_noisy(&[145.0], 0.3)), "holds");
    let times = [[145.0].as_slice(), &[100.0; 49]].concat();
    assert_eq!(here(GCM_WINS, against_noisy(&times, 0.3)), "inconclusive");
}

#[test]
fn a_lead_within_the_noise_is_inconclusive_and_a_missing_case_leaves_a_claim_partly_true() {
    let cbc = Case::new(CBC, Operation::Encrypt, 1000, "ring");
    let mut noisy = spread(cbc, 103.0, 0.3);
    noisy = changed(noisy, |measured| measured.samples.truncate(9));
    assert_eq!(here(GCM_WINS, [timed(gcm(1000, "ring"), 100.0), noisy]), "inconclusive");
    let mut cases = race(&[100.0, 200.0], &[150.0, 900.0]);
    cases[3].outcome = Outcome::Unsupported { reason: "no time".into() };
    assert_eq!(here(GCM_WINS, cases), "partly");
}

#[test]
fn a_sum_is_judged_on_the_total_time_and_against_its_bounds() {
    // 1,050 ns against 360 ns is a lead of 2.92.
    for (bounds, verdict) in [
        ("at_least = 2.8\nat_most = 3", "holds"),
        ("at_least = 3", "contradicted"),
        ("at_most = 2.8", "contradicted"),
    ] {
        let claim = format!("{GCM_WINS}\nsum = 'sizes'\n{bounds}");
        assert_eq!(here(&claim, race(&[160.0, 200.0], &[150.0, 900.0])), verdict, "{bounds}");
    }
}

#[test]
fn a_spread_does_not_care_which_side_is_ahead() {
    let cases = || race(&[100.0, 210.0], &[105.0, 200.0]);
    assert_eq!(here("spread = ['aes-128-gcm', 'aes-128-cbc']\nat_most = 1.1", cases()), "holds");
    let apart = "spread = ['aes-128-gcm', 'aes-128-cbc']\nat_least = 1.1";
    assert_eq!(here(apart, cases()), "contradicted");
}

#[test]
fn a_spread_is_decided_without_all_its_sides_where_the_rest_could_not_change_it() {
    let verdict = |bound: &str, cbc_ns| {
        let mut cut = series("aes-128-ctr", Operation::Encrypt, &[100.0]);
        cut[0].outcome = Outcome::cut("the time budget ran out");
        let claim =
            format!("spread = ['aes-128-gcm', 'aes-128-cbc', 'aes-128-ctr']\n{bound} = 1.1");
        here(&claim, [race(&[100.0], &[cbc_ns]), cut].concat())
    };
    assert_eq!([verdict("at_least", 200.0), verdict("at_most", 200.0)], ["holds", "contradicted"]);
    assert_eq!([verdict("at_least", 101.0), verdict("at_most", 101.0)], ["not testable"; 2]);
}

#[test]
fn a_trend_is_in_bytes_a_second_and_minds_the_sizes_between_its_ends() {
    let verdicts = |times: &[f64]| {
        ["rises", "falls", "peaks"]
            .map(|trend| here(&format!("trend = '{trend}'"), race(times, &[])))
    };
    assert_eq!(verdicts(&[100.0, 150.0, 200.0]), ["holds", "contradicted", "contradicted"]);
    assert_eq!(verdicts(&[100.0, 300.0, 600.0]), ["contradicted", "holds", "contradicted"]);
    assert_eq!(verdicts(&[100.0, 100.0, 200.0]), ["contradicted", "contradicted", "holds"]);
}

#[test]
fn a_series_that_stops_short_of_the_others_cannot_contradict_a_peak() {
    let (peaking, still_rising) = ([100.0, 100.0, 140.0, 400.0], [100.0, 100.0, 140.0]);
    assert_eq!(here("trend = 'peaks'", race(&peaking, &still_rising)), "partly");
    assert_eq!(here("trend = 'peaks'", race(&[], &still_rising)), "contradicted");
}

#[test]
fn a_speed_ratio_pairs_the_directions_even_at_different_scopes() {
    let mut cases = series(GCM, Operation::Encrypt, &[100.0, 400.0]);
    cases.iter_mut().for_each(|record| record.case.scope = Scope::Read);
    cases.extend(series(GCM, Operation::Decrypt, &[100.0, 200.0]));
    assert_eq!(here("trend = 'falls'\nmetric = 'speed-ratio'", cases), "holds");
}

#[test]
fn a_stand_in_is_compared_but_rival_backends_are_kept_apart() {
    let cbc = |backend| Case::new(CBC, Operation::Encrypt, 64, backend);
    assert_eq!(here(GCM_WINS, [timed(gcm(64, "ring"), 10.0), timed(cbc("go"), 20.0)]), "holds");
    let times =
        [(gcm(64, "ring"), 10.0), (cbc("ring"), 20.0), (gcm(64, "go"), 50.0), (cbc("go"), 90.0)];
    let cases = times.map(|(case, ns)| timed(case, ns));
    assert_eq!(here(GCM_WINS, cases.clone()), "holds");
    assert_eq!(here("order = ['go', 'ring']", cases), "contradicted");
}

#[test]
fn power_needs_an_energy_counter_and_is_not_energy() {
    let claim = |metric| format!("{GCM_WINS}\nmetric = '{metric}'");
    assert_eq!(here(&claim("power"), race(&[100.0], &[400.0])), "not testable");
    // Half the energy in a quarter of the time is twice the power.
    let metered = || {
        race(&[100.0], &[400.0]).into_iter().zip([1000, 2000]).map(|(record, total)| {
            changed(record, |m| m.resources.energy = Some(Counted { calls: 1000, total }))
        })
    };
    assert_eq!(here(&claim("energy"), metered()), "holds");
    assert_eq!(here(&claim("power"), metered()), "contradicted");
}

#[test]
fn several_cores_show_as_more_cpu_time_than_elapsed_time() {
    for (total_ns, verdict) in [(190, "holds"), (100, "contradicted")] {
        let cpu = Some(CpuTime { calls: 1, total_ns, system_ns: None, wall_ns: None });
        let case = changed(timed(gcm(64, "ring"), 100.0), |measured| measured.resources.cpu = cpu);
        let mut results = replayed("has = 'uses-several-cores'", [case]);
        results.machine.cores = 2;
        let csv = saved(&[&results]).out("report a.json --table claims --format csv");
        assert_eq!(rows(&csv)[0]["here"], verdict);
    }
}

/// A case whose passes take 70 to 130 ns, as among neighbours, with one reading of its CPU time.
fn among_neighbours(id: &str, cpu_ns: u64) -> Record {
    let case = spread(Case::new(id, Operation::Encrypt, 64, "ring"), 100.0, 0.3);
    let cpu = Some(CpuTime { calls: 1, total_ns: cpu_ns, system_ns: None, wall_ns: None });
    changed(case, |measured| measured.resources.cpu = cpu)
}

#[test]
fn a_cpu_reading_from_a_slow_moment_is_no_second_core() {
    let mut results = replayed("lacks = 'uses-several-cores'", [among_neighbours(GCM, 130)]);
    results.machine.cores = 2;
    let rows = saved(&[&results]).csv("report a.json --table claims").rows(0);
    assert_eq!(rows[0]["here"], "inconclusive");
}

#[test]
fn a_gap_in_cpu_time_counts_only_beyond_the_swing_of_the_passes() {
    let claim = format!("{GCM_WINS}\nmetric = 'cpu'");
    for (cbc_ns, verdict) in [(130, "inconclusive"), (70, "inconclusive"), (300, "holds")] {
        let cases = [among_neighbours(GCM, 100), among_neighbours(CBC, cbc_ns)];
        assert_eq!(here(&claim, cases), verdict, "{cbc_ns}");
    }
}

#[test]
fn each_machine_gets_its_own_verdict() {
    let [won, lost] = [50.0, 500.0].map(|ns| replayed(GCM_WINS, race(&[ns], &[100.0])));
    let csv = saved(&[&won, &lost]).out("report a.json b.json --table claims --format csv");
    let verdicts: Vec<_> =
        rows(&csv).iter().map(|r| format!("{}: {}", r["machine"], r["here"])).collect();
    assert_eq!(verdicts, ["box: holds", "box (2): contradicted"]);
}

fn with_published(mut results: Results, round_trip: bool, times: &[(u64, f64)]) -> Results {
    let figure = |&(bytes, ns): &(u64, f64)| Figure {
        case: gcm(bytes, ""),
        round_trip,
        ns,
        user_ns: None,
        system_ns: None,
    };
    results.study.as_mut().unwrap().published = times.iter().map(figure).collect();
    results
}

#[test]
fn a_round_trip_is_added_up_on_a_basis_that_both_directions_have() {
    let quiet = changed(timed(gcm(64, "ring"), 100.0), |measured| {
        measured.samples.iter_mut().for_each(|sample| sample.observed_ns = vec![150_000]);
    });
    let back = timed(Case::new(GCM, Operation::Decrypt, 64, "ring"), 200.0);
    let observed = changed(back, |measured| {
        measured.samples.truncate(4);
        measured.work = results::Work::Random;
    });
    let results = with_published(replayed(GCM_WINS, [quiet, observed]), true, &[(64, 500.0)]);
    assert_line(&saved(&[&results]).out("report a.json --table cases"), "AES-128-GCM e ~350 ns");
}

#[test]
fn an_absurd_published_time_does_not_hang_the_plots() {
    let results = with_published(replayed(GCM_WINS, []), false, &[(64, 1e-300), (128, 1e300)]);
    assert!(saved(&[&results]).out("report a.json --format html").contains("<svg"));
}

#[test]
fn a_study_s_words_stay_text() {
    let mut results = replayed(GCM_WINS, race(&[100.0, 200.0], &[150.0, 900.0]));
    let study = results.study.as_mut().unwrap();
    (study.title, study.credit, study.notes) =
        (HOSTILE.into(), HOSTILE.into(), vec![HOSTILE.into()]);
    (study.claims[0].text, study.experiments[0].name) = (HOSTILE.into(), HOSTILE.into());
    let sandbox = saved(&[&results]);
    assert!(!sandbox.out("report a.json --format html").contains("<img"));
    assert!(!sandbox.out("report a.json --format tex").contains("\\input{e}"));
    assert!(!sandbox.out("report a.json").contains('\x1b'));
}

#[test]
fn an_undecided_claim_gets_its_time_where_a_lead_is_nearest() {
    let mut cases = race(&[199.0, 160.0, 201.0, 165.0], &[200.0; 4]);
    for case in &mut cases[4..] {
        *case = spread(case.case.clone(), 200.0, 0.45);
    }
    let results = replayed(GCM_WINS, cases);
    assert_eq!(analysis::study::open_cases(results.study.as_ref().unwrap(), &results), [[1, 5]]);
}

#[test]
fn a_cheap_lead_that_lies_on_its_bound_gets_more_passes_before_a_dear_one() {
    let claims = format!(
        "{GCM_WINS}\nat_least = 1.5\nmax_size = 1000\n\
         [[claim]]\ntext = 'D'\n{GCM_WINS}\nmin_size = 2000"
    );
    let mut cases = race(&[100.0, 19e9], &[150.0, 20e9]);
    cases[2] = spread(cases[2].case.clone(), 150.0, 0.45);
    cases[3] = spread(cases[3].case.clone(), 20e9, 0.45);
    let results = replayed(&claims, cases);
    assert_eq!(analysis::study::open_cases(results.study.as_ref().unwrap(), &results), [[0, 2]]);
}

#[test]
fn only_the_cases_of_undecided_comparisons_are_open() {
    let open = |gcm: &[f64], share: f64| {
        let mut cases = race(gcm, &[150.0, 200.0]);
        cases[3] = spread(cases[3].case.clone(), 200.0, share);
        let results = replayed(GCM_WINS, cases);
        analysis::study::open_cases(results.study.as_ref().unwrap(), &results).concat()
    };
    assert_eq!(open(&[100.0, 160.0], 0.3), [1, 3], "a few more passes would decide it");
    assert_eq!(open(&[100.0, 195.0], 0.4), [0; 0], "it holds in part, and the rest is far off");
    assert_eq!(open(&[100.0, 50.0], 0.4), [0; 0]);
    assert_eq!(open(&[300.0, 195.0], 0.4), [0; 0], "no further pass can save the claim");
}
