//! A library that remembers its results has the right output, but gets no number.

use crate::harness::*;

fn row_with(fault: &str, primitive: &str, case: &str) -> Row {
    Sandbox::new().csv(&format!("run {case} {}", fake(fault, primitive))).rows(1).remove(0)
}

#[track_caller]
fn assert_found_out(fault: &str, primitive: &str, case: &str) {
    let row = row_with(fault, primitive, case);
    let is_named = row["status"] == "failed" && row["reason"].contains("it remembers results");
    assert!(is_named && row["ns_per_call"].is_empty(), "{case}: {row:?}");
}

#[test]
fn a_result_that_the_process_remembers_is_found_in_each_kind_of_operation() {
    for (primitive, case) in [
        ("sha256", "pbkdf2-hmac-sha256 --param iterations=2000"),
        ("sha256", "hkdf-sha256"),
        ("sha512", "sha512 --size 64"),
        ("sha256", "hmac-sha256 --size 300KB --scope read"),
        ("aes", "aes-256-cbc --op encrypt --size 64KiB"),
        ("des-ede3", "des-ede3-cbc --op decrypt --size 64"),
        ("ed25519", "ed25519 --op sign"),
        ("ed25519", "ed25519 --op verify"),
        ("x25519", "x25519 --op derive"),
        ("ml-kem-768", "ml-kem-768 --op decapsulate"),
        ("rsa-2048", "rsa-2048-oaep-sha256 --op decrypt"),
    ] {
        assert_found_out("remembers", primitive, case);
    }
}

#[test]
fn a_result_that_only_its_object_remembers_is_found() {
    assert_found_out("object-remembers", "scrypt", "scrypt --param n=64");
    assert_found_out("object-remembers", "p256", "ecdsa-p256-sha256 --op keygen");
}

#[test]
fn a_key_or_secret_that_is_made_twice_is_wrong() {
    for (primitive, operation) in
        [("x25519", "keygen"), ("x25519", "exchange"), ("ml-kem-768", "encapsulate")]
    {
        let row = row_with("same-output", primitive, &format!("{primitive} --op {operation}"));
        assert!(row["status"] == "wrong" && row["reason"].contains("same random"), "{row:?}");
    }
}

#[test]
fn a_key_that_is_set_up_in_the_first_call_is_no_remembered_result() {
    let line = format!("run ed25519 --op sign {}", fake("sets-up-late", "ed25519"));
    assert_all_measured(&Sandbox::new().csv(&line).rows(0));
}
