//! `python+plain`: the calls that most programs make.

use results::Results;

use crate::harness::*;

#[test]
fn each_python_case_names_the_call_that_was_timed() {
    if !have_backend("python") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.out(
        "run aes-128-cbc aes-128-gcm --op encrypt --size 100 --backend python \
         --backend python:python3+plain -o r.json",
    );
    let results = Results::read(&sandbox.path("r.json")).unwrap();
    let timed = |algorithm: &str, backend: &str| {
        let is_wanted =
            |case: &results::Case| case.algorithm == algorithm && case.backend == backend;
        let record = results.cases.iter().find(|record| is_wanted(&record.case)).unwrap();
        record.measurement().unwrap()
    };
    assert_eq!(timed("aes-128-cbc", "python").api, "Cipher(AES, CBC).update_into");
    let plain = timed("aes-128-cbc", "python+plain");
    assert_eq!(plain.api, "Cipher(AES, CBC).update and finalize");
    assert!(plain.notes.contains(&"allocates".into()));
    assert_eq!(timed("aes-128-gcm", "python+plain").api, "AESGCM.encrypt");
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_large_buffer_has_new_pages_even_after_a_larger_one_was_freed() {
    if !have_backend("python") {
        return;
    }
    let sandbox = Sandbox::new();
    let at_start = r#"
import os, resource, sys
if "--plain" in sys.argv:
    for size in (10**7, 10**6, 10**6):
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        b"x" * size
    pages = resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before
    with open(os.path.join(os.path.dirname(__file__), "new-bytes"), "w") as file:
        file.write(str(pages * resource.getpagesize()))
"#;
    std::fs::write(sandbox.path("sitecustomize.py"), at_start).unwrap();
    let new_bytes = |shell: &str| {
        let shell = format!("export PYTHONPATH=$PWD {shell}");
        sandbox.run_after(&shell, "list backends --backend python+plain");
        sandbox.read("new-bytes").parse::<u64>().unwrap()
    };
    assert!(new_bytes("") >= 1_000_000);
    let users_own = "MALLOC_MMAP_THRESHOLD_=2000000 MALLOC_TRIM_THRESHOLD_=4000000";
    assert!(new_bytes(users_own) < 100_000);
}

#[test]
fn plain_calls_conform() {
    if have_backend("python") {
        let rows = Sandbox::new().csv("check --backend python+plain").rows(0);
        for source in ["known answers", "tampering", "ragged messages"] {
            let row = rows.iter().find(|row| row["source"] == source).unwrap();
            assert!(number(row, "passed") >= 50.0, "{row:?}");
        }
    }
}

#[test]
fn another_backend_says_that_it_has_no_plain_calls() {
    let rows = Sandbox::new().csv("list backends --backend ring+plain,java+plain").rows(0);
    for row in rows {
        assert!(row["reason"].ends_with("has no `+plain`; only python has"), "{row:?}");
    }
}
