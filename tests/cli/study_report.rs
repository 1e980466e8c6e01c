//! What a study's report says and shows, for times that we chose.

use std::path::Path;

use itertools::Itertools;
use results::{Case, Operation, Outcome, Record, Results, Scope};
use study_file::StudyFile;

use crate::harness::*;

const SIZES: [u64; 3] = [1000, 10_000, 100_000];
const STUDY: &str = r#"title = "Two ciphers"
time = "90s"

[[experiment]]
name = "replay"
algorithms = ["bf-cbc", "des-ede3-cbc"]
operations = ["encrypt"]
sizes = ["1KB", "10KB", "100KB"]
backends = ["rustcrypto"]
scopes = ["cold"]

[[experiment]]
name = "cipher alone"
algorithms = ["bf-cbc", "des-ede3-cbc"]
operations = ["encrypt"]
sizes = ["1KB", "10KB", "100KB"]
backends = ["rustcrypto"]

[[published]]
operations = ["encrypt"]
sizes = ["1KB", "10KB", "100KB"]
unit = "ms"
figures.bf-cbc = [100, 100, 100]
figures.des-ede3-cbc = [200, 200, 200]

[[claim]]
text = "Blowfish is faster."
order = ["bf-cbc", "des-ede3-cbc"]
"#;

/// The cipher alone takes these nanoseconds a byte at each size, for Blowfish and then for 3DES.
/// The replay adds 50 ms to each, and varies by 1%.
fn replayed(per_byte: [[f64; 3]; 2]) -> Results {
    let times = ["bf-cbc", "des-ede3-cbc"].into_iter().zip(per_byte).flat_map(|(id, costs)| {
        let case = move |bytes| Case::new(id, Operation::Encrypt, bytes, "rustcrypto");
        SIZES.into_iter().zip(costs).map(move |(bytes, ns)| (case(bytes), ns * bytes as f64))
    });
    let cold =
        |(case, ns): (Case, f64)| spread(Case { scope: Scope::Cold, ..case }, ns + 50e6, 0.01);
    let mut results =
        run_of(times.clone().map(cold).chain(times.map(|(case, ns)| timed(case, ns))));
    let mut study = StudyFile::parse(STUDY, Path::new("")).unwrap().study;
    (study.experiments[0].cases, study.experiments[1].cases) =
        ((0..6).collect(), (6..12).collect());
    results.study = Some(study);
    results
}

fn finding(results: &Results) -> String {
    saved(&[results]).csv("report a.json --table claims").rows(0)[0]["finding"].clone()
}

#[test]
fn a_finding_gives_the_lead_and_says_what_hides_it() {
    assert_eq!(
        finding(&replayed([[1.0; 3], [3.0; 3]])),
        "True for the cipher alone, where 3DES takes 3.00 times as long as Blowfish. In the \
         authors' set-up that does not show, since the cipher takes under 0.1% to 0.6% of the time."
    );
}

#[test]
fn a_share_of_the_time_never_comes_from_another_library() {
    let mut results = replayed([[1.0; 3], [3.0; 3]]);
    results.cases[6..].iter_mut().for_each(|row| row.case.backend = "other".into());
    results.backends.push(results::Backend {
        label: "other".into(),
        library: "Other".into(),
        ..Default::default()
    });
    let text = saved(&[&results]).out("report a.json --format md");
    assert!(
        text.contains("True for the cipher alone") && !text.contains("% of the time"),
        "{text}"
    );
}

#[test]
fn a_finding_that_speaks_of_both_experiments_covers_the_leads_of_both() {
    // With 50 ms of start-up, 1 ms against 3 ms becomes 1.04, and 100 against 300 becomes 2.33.
    assert_eq!(
        finding(&replayed([[1000.0; 3], [3000.0; 3]])),
        "True in the authors' set-up and for the cipher alone, where 3DES takes 1.04 to 3.00 times \
         as long as Blowfish."
    );
}

#[test]
fn a_finding_says_in_which_places_a_claim_is_false() {
    let text = finding(&replayed([[2.0; 3], [3.0, 1.0, 1.0]]));
    let words =
        "false from 10 KB, where Blowfish takes 2.00 times as long as 3DES; elsewhere true.";
    assert!(text.contains(words), "{text}");
}

#[test]
fn a_finding_says_which_sizes_were_not_measured_and_why() {
    let mut results = replayed([[1.0; 3], [3.0; 3]]);
    results.cases[11].outcome = Outcome::Unsupported { reason: "no time".into() };
    let text = finding(&results);
    assert!(text.contains("true up to 10 KB, where 3DES takes 3.00 times as long"), "{text}");
    assert!(text.contains("not measured at 100 KB (no time)"), "{text}");
}

#[test]
fn a_sum_that_lacks_a_size_is_not_testable_and_says_why() {
    let mut results = replayed([[1.0; 3], [3.0; 3]]);
    results.study.as_mut().unwrap().claims[0].sum = Some(results::study::Sum::Sizes);
    for at in [5, 11] {
        results.cases[at].outcome = Outcome::Unsupported { reason: "no time".into() };
    }
    assert_eq!(finding(&results), "Not testable. It needs cases that were not measured (no time).");
}

#[test]
fn a_finding_says_which_experiment_could_not_test_a_claim_that_another_did() {
    let mut results = replayed([[1.0; 3], [3.0; 3]]);
    results.study.as_mut().unwrap().claims[0].sum = Some(results::study::Sum::Sizes);
    results.cases[5].outcome = Outcome::Unsupported { reason: "no time".into() };
    let text = finding(&results);
    assert!(text.starts_with("True for the cipher alone"), "{text}");
    assert!(text.contains("Not testable in the authors' set-up. It needs cases"), "{text}");
}

#[test]
fn rough_figures_come_with_the_time_that_would_settle_them() {
    let minutes = |noise: f64| {
        let mut results = replayed([[1.0; 3]; 2]);
        results.settings.elapsed_ms = 120_000;
        let rough = |record: &Record| spread(record.case.clone(), 1e6, noise);
        results.cases.splice(..3, results.cases[..3].iter().map(rough).collect_vec());
        (3..6).for_each(|at| results.cases[at] = timed(results.cases[at].case.clone(), 1e6));
        let text = finding(&results);
        let time = text.split("roughly `--time ").nth(1).and_then(|rest| rest.split("m`").next());
        time.unwrap_or_else(|| panic!("{text}")).parse::<f64>().unwrap()
    };
    // Twice the noise takes about four times as long.
    let (calmer, noisier) = (minutes(0.2), minutes(0.4));
    assert!(calmer > 2.0 && (3.0..6.0).contains(&(noisier / calmer)), "{calmer} {noisier}");
}

#[test]
fn no_time_is_promised_where_every_pass_was_disturbed_alike() {
    let mut results = replayed([[1.0; 3]; 2]);
    results.settings.elapsed_ms = 120_000;
    for record in &mut results.cases[..6] {
        *record = changed(timed(record.case.clone(), 1e6), |measurement| {
            for sample in &mut measurement.samples {
                let later = sample.quiet_ns[1..].iter_mut().chain(&mut sample.quiet_cycles[1..]);
                later.for_each(|batch| *batch += *batch / 5);
            }
        });
    }
    let text = finding(&results);
    assert!(text.contains("even a day of measuring might not settle it"), "{text}");
}

#[test]
fn the_page_opens_with_the_conclusion_and_the_curves_and_folds_the_evidence() {
    let page = saved(&[&replayed([[1.0; 3], [3.0; 3]])]).out("report a.json --format html");
    let parts = [
        "True for the cipher alone: “Blowfish is faster”.",
        "2.00 to 4.00 times the published speed",
        "Speed: encrypt, published",
        "Speed: encrypt, replay",
        "<table",
        "figure class=\"plot finding\"",
        "<details",
        "3 comparisons",
    ];
    let places = parts.map(|part| page.find(part).unwrap_or_else(|| panic!("no {part:?}")));
    let curves_to_evidence = &places[2..];
    assert!(places[0] < places[2] && curves_to_evidence.is_sorted(), "{places:?}");
}

#[test]
fn the_conclusion_ranks_at_the_surest_size_and_says_roughly_how_the_largest_differs() {
    let mut results = replayed([[1.0; 3], [300.0; 3]]);
    let largest = results.cases[5].case.clone();
    results.cases[5] = spread(largest, 400e6, 0.5);
    let text = saved(&[&results]).out("report a.json --format md");
    for words in [
        "Encryption of 10 KB: Blowfish is fastest, at 50.0 ms. 3DES takes 1.06 times as long.",
        "Encryption of 100 KB: 3DES takes about 8.0 times as long as Blowfish.",
    ] {
        assert!(text.contains(words), "{words}\n{text}");
    }
}

#[test]
fn the_conclusion_ranks_an_aead_beside_a_plain_cipher() {
    let mut results = replayed([[1.0; 3], [3000.0; 3]]);
    for row in results.cases.iter_mut().filter(|row| row.case.algorithm == "bf-cbc") {
        row.case.algorithm = "aes-128-gcm".into();
    }
    assert_line(&saved(&[&results]).out("report a.json"), "AES-128-GCM is fastest");
}

#[test]
fn an_algorithm_has_its_usual_name_and_one_colour_in_every_plot() {
    let mut results = replayed([[1.0; 3], [3.0; 3]]);
    results.study.as_mut().unwrap().published.reverse();
    let sandbox = saved(&[&results]);
    sandbox.out("report a.json --plots .");
    let colour = |source: &str, name: &str| {
        let plot = sandbox.read(&format!("speed-encrypt-{source}.svg"));
        let marker = plot[..plot.find(name).unwrap()].rsplit("stroke=\"").next().unwrap();
        marker[..7].to_owned()
    };
    let colours = ["3DES-CBC (des-ede3-cbc)", "Blowfish-CBC (bf-cbc)"].map(|name| {
        let all = ["published", "replay", "cipher-alone"].map(|source| colour(source, name));
        all.into_iter().all_equal_value().unwrap()
    });
    assert_ne!(colours[0], colours[1]);
    assert!(sandbox.read("claim-1-blowfish-is-faster.svg").contains("cipher alone"));
}

#[test]
fn the_latex_has_captioned_tables_and_figures_and_compiles() {
    let sandbox = saved(&[&replayed([[1.0; 3], [3.0; 3]])]);
    sandbox.out("report a.json -o paper.tex");
    let paper = sandbox.read("paper.tex");
    let (front, appendix) = paper.split_once("Appendix").unwrap();
    assert!(front.contains(r"\label{tab:claims}") && appendix.contains("Evidence"));
    assert!(front.contains(r"\label{fig:speed-encrypt-published}"));
    let labels = paper.split(r"\label{").skip(1).map(|rest| rest.split('}').next()).collect_vec();
    let floats =
        paper.matches(r"\begin{tabular}").count() + paper.matches(r"\begin{picture}").count();
    assert!(labels.iter().all_unique() && labels.len() == floats);
    let flags = "-halt-on-error -interaction=nonstopmode -no-shell-escape paper.tex";
    let Some(ran) = sandbox.start("pdflatex", flags) else { return };
    assert!(ran.code == Some(0) && !ran.stdout.contains("Overfull"), "{}", ran.stdout);
}

#[test]
fn a_study_has_its_own_budget_unless_the_flag_gives_one() {
    let sandbox = Sandbox::new();
    let study = STUDY.replace("\"cold\"", "\"setup\"").replace("rustcrypto", "aws-lc");
    std::fs::write(sandbox.path("mine.toml"), study.replace("90s", "1s")).unwrap();
    for (flag, budget) in [("", 1000), ("--time 1500ms", 1500)] {
        sandbox.run(&format!("study mine.toml --size 64 -o r.json {flag}"));
        let results = Results::from_json(&sandbox.read("r.json")).unwrap();
        assert_eq!(results.settings.time_ms, Some(budget));
    }
    for file in std::fs::read_dir(project("studies")).unwrap() {
        let time = StudyFile::read(&file.unwrap().path()).unwrap().time;
        assert!(time.is_some_and(|time| time.as_secs() < 360));
    }
}

#[test]
fn the_openssl_layout_gives_thousands_of_bytes_a_second_over_all_calls() {
    let mut study = StudyFile::read(&project("studies/openssl-speed.toml")).unwrap().study;
    let stalled = changed(timed(gcm(16384, "openssl"), 1000.0), |measured| {
        measured.samples.iter_mut().for_each(|sample| sample.observed_ns = vec![4_000_000]);
    });
    let mut results = run_of([timed(gcm(16, "openssl"), 100.0), stalled]);
    study.experiments[0].cases = vec![0, 1];
    results.study = Some(study);
    let text = saved(&[&results]).out("report a.json");
    assert_line(&text, "type 16 bytes 16384 bytes");
    assert_line(&text, "aes-128-gcm 160000.00k 4096000.00k");
}
