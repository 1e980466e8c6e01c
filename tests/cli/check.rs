//! `check` on response files.

use crate::harness::*;

/// From NIST SP 800-38A F.2.1, in the layout of a response file.
const CBC: &str = "# AESVS MMT test data for CBC\n\n[ENCRYPT]\n\nCOUNT = 0\n\
    KEY = 2b7e151628aed2a6abf7158809cf4f3c\nIV = 000102030405060708090a0b0c0d0e0f\n\
    PLAINTEXT = 6bc1bee22e409f96e93d7e117393172a\nCIPHERTEXT = 7649abac8119b246cee98e9b12e9197d\n\n\
    [DECRYPT]\n\nCOUNT = 0\nKEY = 2b7e151628aed2a6abf7158809cf4f3c\nIV = 7649abac8119b246cee98e9b12e9197d\n\
    CIPHERTEXT = 5086cb9b507219ee95db113a917678b2\nPLAINTEXT = ae2d8a571e03ac9c9eb76fac45af8e51\n";

/// From NIST SP 800-38C C.1 and C.2.
const CCM: &str = "# \"CCM-VNT\" information\n\nPlen = 4\n\n[Alen = 8, Nlen = 7, Tlen = 4]\n\n\
    Key = 404142434445464748494a4b4c4d4e4f\nNonce = 10111213141516\n\n\
    Count = 0\nAdata = 0001020304050607\nPayload = 20212223\nCT = 7162015b4dac255d\n\n\
    [Alen = 16, Plen = 16, Nlen = 8, Tlen = 6]\n\nKey = 404142434445464748494a4b4c4d4e4f\n\n\
    Count = 0\nNonce = 1011121314151617\nAdata = 000102030405060708090a0b0c0d0e0f\n\
    CT = d2a1f0e051ea5f62081a7792073d593d1fc64fbfaccd\nResult = Pass\n\
    Payload = 202122232425262728292a2b2c2d2e2f\n\n\
    Count = 1\nNonce = 1011121314151617\nAdata = 000102030405060708090a0b0c0d0e0f\n\
    CT = d2a1f0e051ea5f62081a7792073d593d1fc64fbfacce\nResult = Fail\n";

/// From RFC 4493, example 1, and then with its tag changed.
const CMAC: &str = "# CMACVer information\n\n\
    Count = 0\nKlen = 16\nMlen = 0\nTlen = 4\nKey = 2b7e151628aed2a6abf7158809cf4f3c\nMsg = 00\n\
    Mac = bb1d6929\nResult = P\n\n\
    Count = 1\nKlen = 16\nMlen = 0\nTlen = 4\nKey = 2b7e151628aed2a6abf7158809cf4f3c\nMsg = 00\n\
    Mac = bb1d6928\nResult = F (3 - MAC changed)\n";

/// Test case 2 of RFC 2202 and RFC 4231, for each digest's length and the start of its tag.
fn hmac(sections: &[(&str, &str)]) -> String {
    let section = |(heading, tag): &(&str, &str)| {
        format!(
            "[{heading}]\nCount = 0\nKlen = 4\nTlen = {}\nKey = 4a656665\n\
             Msg = 7768617420646f2079612077616e7420666f72206e6f7468696e673f\nMac = {tag}\n",
            tag.len() / 2
        )
    };
    format!("# HMAC information\n{}", sections.iter().map(section).collect::<String>())
}

fn check(name: &str, text: &str) -> Ran {
    check_on("rustcrypto", name, text)
}

fn check_on(backend: &str, name: &str, text: &str) -> Ran {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path(name), text).unwrap();
    sandbox.csv(&format!("check {name} --backend {backend}"))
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
fn ccm_cases_take_what_they_lack_from_their_section_and_their_file() {
    let on_aws_lc = |name, text: &str, code| counts(&check_on("aws-lc", name, text).rows(code));
    for text in [CCM.to_owned(), CCM.replace("\n\n", "\r\n"), CCM.to_uppercase()] {
        assert_eq!(on_aws_lc("a.rsp", &text, 0), [3.0, 0.0, 0.0], "{text:?}");
    }
    assert_eq!(on_aws_lc("DVPT128.rsp", CCM.split_once('\n').unwrap().1, 0), [3.0, 0.0, 0.0]);
    assert_eq!(on_aws_lc("a.rsp", &CCM.replace("acce", "accd"), 1), [2.0, 1.0, 0.0]);
    assert_eq!(on_aws_lc("a.rsp", &CCM.replace("255d", "255e"), 1), [2.0, 1.0, 0.0]);
    let keyless = CCM.replace("Key = 404142434445464748494a4b4c4d4e4f\n\n", "");
    check("a.rsp", &keyless).assert_refused("has no KEY");
}

#[test]
fn a_cut_cmac_must_match_or_must_not_as_its_result_says() {
    assert_eq!(counts(&check("a.rsp", CMAC).rows(0)), [2.0, 0.0, 0.0]);
    assert_eq!(counts(&check("a.rsp", &CMAC.replace("6928", "6929")).rows(1)), [1.0, 1.0, 0.0]);
    assert_eq!(counts(&check("a.rsp", &CMAC.replace("6929", "6928")).rows(1)), [1.0, 1.0, 0.0]);
    check("a.rsp", &CMAC.replace("bb1d6929", "bb1d")).assert_refused("MAC has 2 bytes");
    check("a.rsp", &CMAC.replace("= P", "= maybe")).assert_refused("neither Pass nor Fail");
    check("a.rsp", CMAC.rsplit_once("Result").unwrap().0).assert_refused("has no RESULT");
}

#[test]
fn three_keys_make_it_the_cmac_of_tdes_whatever_the_header_says() {
    // NIST SP 800-38B, example 13.
    let text = "# CMACGen\nCount = 0\nKlen = 3\nMlen = 0\nTlen = 8\nKey1 = 8aa83bf8cbda1062\n\
        Key2 = 0bc1bf19fbb6cd58\nKey3 = bc313d4a371ca8b5\nMsg = 00\nMac = b7a688e122ffaf95\n";
    assert_eq!(counts(&check("a.rsp", text).rows(0)), [1.0, 0.0, 0.0]);
}

#[test]
fn each_hmac_section_names_its_hash_by_the_length_of_its_digest() {
    let sections = [
        ("L=20", "effcdf6ae5eb2fa2d274"),
        ("L=28", "a30e01098bc6dbbf4569"),
        ("L = 32", "5bdcc146bf60754e6a04"),
        ("L=48 SHAAlg=SHA_2", "af45d2e376484031617f"),
        ("L=64", "164b7a7bfcf819e2e395"),
    ];
    assert_eq!(counts(&check("a.rsp", &hmac(&sections)).rows(0)), [5.0, 0.0, 0.0]);
    let wrong = hmac(&[("L=28", "5bdcc146bf60754e6a04")]);
    assert_eq!(counts(&check("a.rsp", &wrong).rows(1)), [0.0, 1.0, 0.0]);
    let sha3 = hmac(&[("L=32 SHAAlg=SHA_3", "c7d4072e788877ae3596")]);
    assert_eq!(counts(&check_on("aws-lc", "a.rsp", &sha3).rows(0)), [1.0, 0.0, 0.0]);
    check("a.rsp", &hmac(&[("L=33", "00")])).assert_refused("L=33");
    check("a.rsp", &hmac(&[("ENCRYPT", "00")])).assert_refused("which hash");
}

/// One case in ECB, under a header.
fn ecb(header: &str, [key, plain, cipher]: [&str; 3]) -> String {
    format!(
        "{header}\n[ENCRYPT]\nCOUNT = 0\nKEY = {key}\nPLAINTEXT = {plain}\nCIPHERTEXT = {cipher}\n"
    )
}

const COUNTING: &str = "0123456789abcdeffedcba9876543210";
/// GB/T 32907-2016, example 1.
const SM4: [&str; 3] = [COUNTING, COUNTING, "681edf34d206965e86b3e94f536e4246"];
/// RFC 3713, appendix A.
const CAMELLIA: [&str; 3] = [COUNTING, COUNTING, "67673138549669730857065648eabe43"];
/// The example in Lai's thesis.
const IDEA: [&str; 3] =
    ["00010002000300040005000600070008", "0000000100020003", "11fbed2b01986de5"];

#[test]
fn the_cipher_that_a_file_names_is_the_one_that_is_checked() {
    for (name, header, case) in [
        ("a.rsp", "# SM4 ECB", SM4),
        ("SM4ECB.rsp", "", SM4),
        ("test-sm4-ecb.txt", "# Describes variable modes", SM4),
        ("a.rsp", "# ECB-CAMELLIA128", CAMELLIA),
        ("camellia.txt", "# Camellia ECB, with the keys of AES's tests", CAMELLIA),
        ("a.rsp", "# IDEA ECB\n# Derived from the AESVS MMT test data for ECB", IDEA),
        ("idea-ecb.txt", "# IDEA CBC\n# Derived from the AESVS MMT test data for ECB", IDEA),
    ] {
        assert_eq!(counts(&check(name, &ecb(header, case)).rows(0)), [1.0, 0.0, 0.0], "{header}");
    }
    assert_eq!(counts(&check("a.rsp", &ecb("# SM4 ECB", CAMELLIA)).rows(1)), [0.0, 1.0, 0.0]);
}

#[test]
fn a_file_that_leaves_its_algorithm_in_doubt_is_refused() {
    for (name, header, cause) in [
        ("a.rsp", "# ECB vectors", "which cipher"),
        ("a.rsp", "# Noekeon ECB\n# Derived from the AESVS VarKey test data", "which cipher"),
        ("a.rsp", "# SM4 and Camellia in ECB", "they speak of camellia and sm4"),
        ("sm4.rsp", "# AESVS MMT test data for ECB", "they speak of aes and sm4"),
        ("a.rsp", "# SM4 in ECB or CBC", "the mode in doubt"),
        ("seed-ecb.txt", "# SEED ECB, with the keys of AES's tests", "these are"),
        ("a.rsp", "# ARIA CFB64", "these are"),
        ("a.rsp", "# AES-GCM-SIV", "these are"),
        ("a.rsp", "# HMAC-SM3", "these are"),
        ("SHAKE128ShortMsg.rsp", "", "these are"),
    ] {
        check(name, &ecb(header, SM4)).assert_refused(cause);
    }
}

#[test]
fn each_size_of_sha3_is_read() {
    // The digests of the empty message, from NIST's examples for FIPS 202.
    for digest in [
        "6b4e03423667dbb73b6e15454f0eb1abd4597f9a1b078e3f5b5a6bc7",
        "a7ffc6f8bf1ed76651c14756a061d662f580ff4de43b49fa82d80a4b80f8434a",
        "0c63a75b845e4f7d01107d852e4c2485c51a50aaaa94fc61995e71bbee983a2a\
         c3713831264adb47fb6bd1e058d5f004",
        "a69f73cca23a9ac5c8b567dc185a756e97c982164fe25859e0d1dcc1475c80a6\
         15b2123af1f5f94c11e3e9402c3ac558f500199d95b6d3e301758586281dcd26",
    ] {
        let bits = 4 * digest.len();
        let cases = format!("[L = {bits}]\n\nLen = 0\nMsg = 00\nMD = {digest}\n");
        let with_header = format!("#  \"SHA3-{bits} ShortMsg\" information\n{cases}");
        for ran in [
            check_on("rustcrypto,aws-lc", &format!("SHA3_{bits}ShortMsg.rsp"), &cases),
            check_on("rustcrypto,aws-lc", "a.rsp", &with_header),
        ] {
            assert_eq!(counts(&ran.rows(0)), [2.0, 0.0, 0.0], "{bits}");
        }
    }
}

#[test]
fn nists_own_files_pass() {
    let Ok(folder) = std::fs::read_dir(project("../shared/vectors/cavp")) else {
        // They are no part of the project, so CI may lack them too.
        return say_skipped("folder ../shared/vectors/cavp with NIST's response files");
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
