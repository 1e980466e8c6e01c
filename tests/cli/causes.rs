//! Where there is no figure, the cause that is named is the true one.

use results::{Results, Stop};

use crate::harness::*;

#[test]
fn time_that_ran_out_is_not_blamed_on_a_library_that_lacks_the_algorithm() {
    with_enough_time(|seconds| {
        let sandbox = Sandbox::new();
        let slow = fake("hangs-large", "sha1");
        let ran = sandbox.run(&format!(
            "run sha1 --size 100KB --backend python:./typo {slow} --time {seconds}s -o r.json"
        ));
        let results = Results::read(&sandbox.path("r.json")).unwrap();
        results.cases[1].outcome.is_cut().then(|| {
            let error = "error: nothing could be measured: the time budget ran out; raise --time";
            assert_eq!((ran.code, ran.stderr.lines().last()), (Some(1), Some(error)));
            assert_eq!(results.stopped_by, Some(Stop::Time));
        })
    });
}

#[test]
fn where_nothing_is_supported_each_backend_gives_its_own_reason() {
    let ran = Sandbox::new().run("run aes-128-ccm --size 64 --chunk 16 --backend ring,aws-lc");
    let (_, error) = ran.stderr.split_once("error: nothing could be measured").unwrap();
    assert!(error.contains("ring has no") && error.lines().count() == 2, "{error}");
}

#[test]
fn a_report_says_what_ended_its_run_and_nothing_else() {
    for (stop, said, unsaid) in
        [(Stop::Interrupt, "it was interrupted", "ran out"), (Stop::Time, "ran out", "interrupted")]
    {
        let mut results = run_of([timed(gcm(64, "a"), 100.0)]);
        results.end(Some(stop));
        let text = saved(&[&results]).out("report a.json --format md");
        assert!(text.contains(said) && !text.contains(unsaid), "{text}");
    }
}

#[test]
fn a_dry_run_foresees_what_a_worker_refuses_of_a_case() {
    let sandbox = Sandbox::new();
    let refusals = |flags: &str| -> Vec<bool> {
        let rows = sandbox.csv(&format!("run {flags} --dry-run")).rows(0);
        rows.iter().map(|row| !row["reason"].is_empty()).collect()
    };
    let chunks = "aes-128-gcm --op decrypt --size 1MB --chunk 1KiB --backend";
    assert_eq!(refusals(&format!("{chunks} ring,aws-lc")), [true, false]);
    assert_eq!(refusals("rsa-2048-pss-sha256 --op keygen,sign --backend ring"), [true, false]);
    assert_eq!(
        refusals("adiantum --op encrypt --size 4KiB,1MB --backend rustcrypto"),
        [false, true]
    );
    if have_backend("go") {
        assert_eq!(refusals(&format!("{chunks} go")), [true]);
    }
}

/// Botan has GCM-SIV only in its latest versions, and no version has our interleaved CBC.
#[test]
fn a_library_is_said_to_lack_an_algorithm_only_if_it_was_asked() {
    if have_backend("botan") {
        let line = "run aes-128-gcm-siv aes-128-icbc4 --op encrypt --size 64 --backend botan";
        let rows = Sandbox::new().csv(&format!("{line} --dry-run")).rows(0);
        let (asked, unasked) = (&rows[0]["reason"], &rows[1]["reason"]);
        assert!(asked.is_empty() || asked.contains("has no aes-gcm-siv"), "{asked}");
        assert!(unasked.starts_with("cipherbench knows no call in Botan"), "{unasked}");
    }
}
