//! Password hashes under `run` and in studies: their parameters, limits and proofs.

use std::fs;

use itertools::Itertools;
use results::{Case, Operation, Results};

use crate::harness::*;

fn planned(line: &str) -> Vec<String> {
    let rows = Sandbox::new().csv(&format!("{line} --dry-run")).rows(0);
    rows.iter().map(|row| format!("{} {}", row["algorithm"], row["parameters"])).collect()
}

#[test]
fn the_defaults_are_owasps_minimums() {
    assert_eq!(
        planned("run password kdf --backend rustcrypto"),
        [
            "argon2id memory_kib=19456 iterations=2 lanes=1",
            "scrypt n=131072 r=8 p=1",
            "bcrypt cost=10",
            "pbkdf2-hmac-sha256 iterations=600000",
            "pbkdf2-hmac-sha512 iterations=220000",
            "hkdf-sha256 ",
        ]
    );
}

#[test]
fn every_combination_is_a_case_of_the_algorithms_that_have_the_parameter() {
    let flags = "--param memory=1MiB,64MiB --param Iterations=3 --param iterations=4,3";
    assert_eq!(
        planned(&format!("run argon2id pbkdf2-sha256 bcrypt {flags} --backend rustcrypto")),
        [
            "argon2id memory_kib=1024 iterations=3 lanes=1",
            "argon2id memory_kib=1024 iterations=4 lanes=1",
            "argon2id memory_kib=65536 iterations=3 lanes=1",
            "argon2id memory_kib=65536 iterations=4 lanes=1",
            "pbkdf2-hmac-sha256 iterations=3",
            "pbkdf2-hmac-sha256 iterations=4",
            "bcrypt cost=10",
        ]
    );
}

#[test]
fn bad_values_are_refused_before_anything_is_measured() {
    for (line, cause) in [
        ("sha256 --param cost=5", "no chosen algorithm has the parameter `cost`"),
        ("--param cost=5", "no chosen algorithm has the parameter `cost`"),
        ("argon2id --param t=5", "they have: memory, memory_kib, iterations, lanes"),
        ("argon2id --param memory", "write it like"),
        ("argon2id --param memory=19456", "needs a unit"),
        ("argon2id --param memory=1MB", "no whole number of KiB"),
        ("argon2id --param memory=1TiB", "limit of 16777216"),
        ("argon2id --param memory=16KiB --param lanes=4", "at least 8 * lanes"),
        ("argon2id --param memory=1GiB --param iterations=999", "would take minutes"),
        ("argon2id --param memory=1GiB --memory 500MB", "past the memory limit of 500 MB"),
        ("scrypt --jobs 4 --memory 500MB", "with 4 jobs needs about"),
        ("scrypt --param n=100000", "try 65536 or 131072"),
        ("scrypt --param r=1", "`n` to be below"),
        ("bcrypt --param cost=31", "from 4 to the limit of 20"),
        ("bcrypt --param cost=-1", "whole numbers"),
        ("bcrypt --param cost=", "whole numbers"),
        ("pbkdf2-sha256 --param iterations=0", "from 1 to"),
        ("pbkdf2-sha256 --param iterations=600,000", "one number or two"),
    ] {
        Sandbox::new().run(&format!("run {line}")).assert_refused(cause);
    }
}

#[test]
fn each_cost_is_checked_by_another_library_and_ranked_apart() {
    let sandbox = Sandbox::new();
    let line = "run scrypt --param n=2,8192 --param r=1,8 --backend aws-lc,rustcrypto -o a.json";
    let rows = sandbox.csv(line).rows(0);
    assert_all_measured(&rows);
    assert!(rows.iter().all(|row| ![&row["backend"], "vectors"].contains(&&*row["checked_by"])));
    let winners = rows.iter().filter(|row| row["verdict"] == "baseline");
    assert_eq!(winners.map(|row| &row["parameters"]).unique().count(), 4);
    if cfg!(target_os = "linux") {
        let heavy = rows.iter().filter(|row| row["parameters"] == "n=8192 r=8 p=1");
        assert_eq!(heavy.filter(|row| number(row, "peak_memory_bytes") > 8e6).count(), 2);
    }
    let stored = Results::from_json(&sandbox.read("a.json")).unwrap();
    assert!(stored.cases.iter().all(|row| row.case.parameters.get("p") == Some(1)));
}

#[test]
fn a_hash_that_is_wrong_only_when_timed_gets_no_number() {
    let line = format!("run scrypt --param n=64 {}", fake("wrong-warm", "scrypt"));
    assert_eq!(Sandbox::new().csv(&line).rows(1)[0]["status"], "wrong");
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_with_threads_of_its_own_is_not_pinned() {
    let sandbox = Sandbox::new();
    sandbox.out(&format!("run scrypt --param n=64 {}", fake("has-threads", "scrypt")));
    let log = sandbox.read("fake.log");
    assert!(log.lines().count() > 10 && log.lines().all_equal(), "{log}");
}

#[test]
fn a_sweep_is_plotted_and_its_column_stands_with_the_case() {
    let bcrypt = catalogue::find("bcrypt").unwrap().default_parameters();
    let at = |cost| {
        let parameters = bcrypt.with("cost", cost);
        let case = Case { parameters, ..Case::new("bcrypt", Operation::Derive, 0, "lib") };
        timed(case, 1e5 * f64::from(1 << cost))
    };
    let sandbox = saved(&[&run_of([10, 11, 12].map(at))]);
    assert_line(&sandbox.out("report a.json --plots plots"), "12 lib 410 ms");
    assert!(sandbox.read("plots/time-against-cost-bcrypt.svg").contains("<svg"));
    for command in ["report a.json", "report a.json --table resources", "compare a.json a.json"] {
        let csv = sandbox.csv(command).stdout;
        assert!(csv.lines().next().unwrap().contains(",jobs,parameters,"), "{csv}");
        assert!(csv.contains(",1,1,cost=12,"), "{csv}");
    }
}

#[test]
fn a_study_takes_parameters_and_refuses_bad_ones_at_their_table() {
    let study = |parameters: &str| {
        let sandbox = Sandbox::new();
        let text = format!(
            "title = 'Costs'\n[[experiment]]\nname = 'all'\nbackends = ['rustcrypto']\n\
             algorithms = ['argon2id', 'bcrypt']\nparameters = {{ {parameters} }}\n"
        );
        fs::write(sandbox.path("s.toml"), text).unwrap();
        sandbox.csv("study s.toml")
    };
    let rows = study("memory = ['8KiB', '16KiB'], cost = [4]").rows(0);
    assert_all_measured(&rows);
    assert_eq!(
        rows.iter().map(|row| &row["parameters"]).collect_vec(),
        ["memory_kib=8 iterations=2 lanes=1", "memory_kib=16 iterations=2 lanes=1", "cost=4"]
    );
    study("n = [4]").assert_refused("no chosen algorithm has the parameter `n`");
    study("cost = [99]").assert_refused("line 2");
    study("cost = []").assert_refused("has no values");
}
