//! Each backend is timed as its users would call it, and is what its label says.

use results::{Case, Outcome, Results};

use crate::harness::*;

/// The notes of the one case that these arguments measure.
fn notes(arguments: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.out(&format!("run {arguments} -o run.json"));
    let results = Results::from_json(&sandbox.read("run.json")).unwrap();
    let Outcome::Measured(measured) = &results.cases[0].outcome else { panic!("{arguments}") };
    measured.notes.clone()
}

#[test]
fn a_key_that_is_parsed_in_every_call_is_noted() {
    for (backend, parses) in [("ring", true), ("go", true), ("aws-lc", false)] {
        if have_backend(backend) {
            let notes = notes(&format!("rsa-2048-pss-sha256 --op verify --backend {backend}"));
            assert_eq!(notes.contains(&"parses".into()), parses, "{backend}");
        }
    }
}

#[test]
fn an_aes_switch_that_slows_nothing_is_warned_of() {
    for (id, bytes, ns, is_warned) in [
        ("aes-128-gcm", 16384, 1100.0, true),
        ("aes-128-gcm", 16384, 5000.0, false),
        ("aes-128-gcm", 64, 1100.0, false),
        ("chacha20-poly1305", 16384, 1000.0, false),
    ] {
        let case = |backend| Case { algorithm: id.into(), ..gcm(bytes, backend) };
        let mut results = run_of([timed(case("on"), 1000.0), timed(case("off"), ns)]);
        results.backends[1].no_aes = true;
        let text = saved(&[&results]).out("report a.json");
        assert_eq!(text.contains("+noaes hardly slowed aes-128-gcm on off"), is_warned, "{text}");
    }
}

#[test]
fn dotnet_keeps_its_key_where_there_is_no_iv_to_change() {
    if have_backend("dotnet") {
        assert!(notes("aes-128-ecb --op decrypt --size 100 --backend dotnet").is_empty());
    }
}

#[test]
fn go_has_chacha20_poly1305_with_nothing_downloaded() {
    if have_backend("go") {
        let line = "run chacha20-poly1305 --size 1KiB --aad 13 --backend go+noaes";
        assert_all_measured(&Sandbox::new().csv(line).rows(0));
    }
}
