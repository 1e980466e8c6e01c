//! `check` on response files.

use crate::harness::*;

/// From NIST SP 800-38A F.2.1, in the layout of a response file.
const CBC: &str = "# AESVS MMT test data for CBC\n\n[ENCRYPT]\n\nCOUNT = 0\n\
    KEY = 2b7e151628aed2a6abf7158809cf4f3c\nIV = 000102030405060708090a0b0c0d0e0f\n\
    PLAINTEXT = 6bc1bee22e409f96e93d7e117393172a\nCIPHERTEXT = 7649abac8119b246cee98e9b12e9197d\n\n\
    [DECRYPT]\n\nCOUNT = 0\nKEY = 2b7e151628aed2a6abf7158809cf4f3c\nIV = 7649abac8119b246cee98e9b12e9197d\n\
    CIPHERTEXT = 5086cb9b507219ee95db113a917678b2\nPLAINTEXT = ae2d8a571e03ac9c9eb76fac45af8e51\n";

fn check(name: &str, text: &str) -> Ran {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path(name), text).unwrap();
    sandbox.csv(&format!("check {name} --backend rustcrypto"))
}

fn counts(rows: &[Row]) -> [f64; 3] {
    ["passed", "failed", "skipped"].map(|column| rows.iter().map(|row| number(row, column)).sum())
}

#[test]
fn a_file_saved_another_way_gives_the_same_counts() {
    for text in [
        CBC.to_owned(),
        CBC.replace('\n', " \r\n"),
        CBC.replace('\n', "\r"),
        CBC.replace("\n\n", "\n"),
        CBC.replace('\n', "\n\n"),
        CBC.to_uppercase(),
        CBC.to_lowercase(),
        format!("\u{feff}{CBC}"),
    ] {
        assert_eq!(counts(&check("a.rsp", &text).rows(0)), [2.0, 0.0, 0.0], "{text:?}");
    }
    let (_, without_header) = CBC.split_once('\n').unwrap();
    assert_eq!(counts(&check("CBCMMT128.rsp", without_header).rows(0)), [2.0, 0.0, 0.0]);
}

#[test]
fn a_failure_names_its_line() {
    let rows = check("a.rsp", &CBC.replace("ae2d", "ae2e")).rows(1);
    assert_eq!(counts(&rows), [1.0, 1.0, 0.0]);
    assert!(rows[0]["reason"].contains("line 13"), "{rows:?}");
}

#[test]
fn a_sector_number_serves_as_the_xts_tweak() {
    // IEEE 1619-2007, vector 2.
    let text = format!(
        "# XTSGen\n[ENCRYPT]\nCOUNT = 1\nDataUnitLen = 256\nKey = {}{}\nDataUnitSeqNumber = {}\nPT = {}\n\
         CT = c454185e6a16936e39334038acef838bfb186fff7480adc4289382ecd6d394f0\n",
        "11".repeat(16),
        "22".repeat(16),
        0x33_3333_3333_u64,
        "44".repeat(32)
    );
    assert_eq!(counts(&check("a.rsp", &text).rows(0)), [1.0, 0.0, 0.0]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    check("a.rsp", &CBC.replace("MMT", "MCT")).assert_refused("Monte Carlo");
    check("a.rsp", &CBC.replace("for CBC", "for CFB1")).assert_refused("these are: AES");
    check("a.rsp", &CBC.replace("6bc1", "6bg1")).assert_refused("line 8");
    check("a.rsp", CBC.rsplit_once("PLAINTEXT").unwrap().0).assert_refused("cut short");
    check("CBC.rsp", "").assert_refused("no test cases");
}

#[test]
fn nists_own_files_pass() {
    let Ok(folder) = std::fs::read_dir(project("../shared/vectors/cavp")) else {
        return eprintln!("skipped: NIST's response files are not beside the project");
    };
    let paths = folder.map(|file| format!("'{}'", file.unwrap().path().display()));
    let files: Vec<_> = paths.filter(|path| !path.contains("MCT")).collect();
    for backend in ["rustcrypto", "openssl", "java"].into_iter().filter(|name| have_backend(name)) {
        let rows =
            Sandbox::new().csv(&format!("check {} --backend {backend}", files.join(" "))).rows(0);
        assert_eq!(rows.len(), files.len());
        let [passed, failed, skipped] = counts(&rows);
        assert!(failed == 0.0 && passed > 2000.0, "{backend}: {passed} {failed} {skipped}");
    }
}
