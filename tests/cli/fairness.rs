//! Each backend is timed as its users would call it, and is what its label says.

use std::fs;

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

fn csv_with(variable: (&str, &str), line: &str) -> Vec<Row> {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("{line} --format csv"));
    Ran::from(command.env(variable.0, variable.1).output().unwrap()).rows(0)
}

/// Checks that the backend names its FIPS mode, and that it gives the mode as the reason for
/// refusing each of these algorithms.
fn assert_forbidden_by_fips(variable: (&str, &str), backend: &str, forbidden: &str) {
    let listed = csv_with(variable, &format!("list backends --backend {backend}"));
    assert!(listed[0]["provider"].contains("FIPS mode"), "{listed:?}");
    for row in csv_with(
        variable,
        &format!("run {forbidden} --size 32 --backend {backend},aws-lc --dry-run"),
    ) {
        assert_eq!(row["reason"].contains("FIPS"), row["backend"] == backend, "{row:?}");
    }
}

#[test]
fn what_gos_fips_mode_forbids_is_unsupported() {
    // ML-KEM came in the same release as the mode.
    let has_it = || {
        Sandbox::new().csv("run ml-kem-768 --backend go --dry-run").rows(0)[0]["reason"].is_empty()
    };
    if have_backend("go") && have(has_it(), "Go 1.24") {
        let forbidden = "rc4 des-cbc aes-128-ofb md5 x25519";
        assert_forbidden_by_fips(("GODEBUG", "fips140=only"), "go", forbidden);
    }
}

#[test]
fn what_openssls_fips_mode_forbids_is_unsupported() {
    if have_backend("openssl") {
        let sandbox = Sandbox::new();
        let settings = "openssl_conf = all\n[all]\nalg_section = rules\n[rules]\ndefault_properties = fips=yes\n";
        fs::write(sandbox.path("fips.cnf"), settings).unwrap();
        let file = sandbox.path("fips.cnf").display().to_string();
        assert_forbidden_by_fips(("OPENSSL_CONF", &file), "openssl", "rc4 md5");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_go_that_is_asked_for_boringcrypto_uses_it() {
    if have_backend("go") {
        let listed = csv_with(("GOEXPERIMENT", "boringcrypto"), "list backends --backend go");
        assert!(listed[0]["provider"].starts_with("BoringCrypto"), "{listed:?}");
    }
}

#[test]
fn pythons_hashes_say_that_they_are_not_cryptographys() {
    if have_backend("python") {
        assert!(notes("sha256 --size 64 --backend python").contains(&"hashlib".into()));
    }
}
