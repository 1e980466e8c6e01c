//! What is too large, for the program or for the account that runs it.

use std::fs;

use crate::harness::*;

#[test]
#[cfg(target_os = "linux")]
fn a_file_size_limit_is_an_error_that_leaves_no_part_of_a_file() {
    let sandbox = saved(&[&everything("a")]);
    let ran = sandbox.run_after("ulimit -f 10", "report a.json -o r.html");
    assert!(ran.code == Some(2) && ran.stderr.contains("File too large"), "{}", ran.stderr);
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2, "more than a.json and tmp");
    let line = "run sha256 --size 1MB --backend ring --format csv";
    assert!(
        sandbox.run_after("ulimit -f 10", line).rows(1)[0]["reason"].contains("File too large")
    );
}

/// `ulimit -u` does not bind root, so threads are rationed by the size of their stacks.
#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn whichever_thread_cannot_start_is_an_error_and_no_panic() {
    let refused = (0..12).take_while(|threads| {
        let kib = (2 * threads + 1) << 20;
        let shell =
            format!("export RUST_MIN_STACK={} MALLOC_ARENA_MAX=1; ulimit -v {kib}", 2_u64 << 30);
        let ran = Sandbox::new().run_after(&shell, "run sha256 --size 1 --backend ring,aws-lc");
        let said = ran.stdout + &ran.stderr;
        assert!(
            ran.code == Some(0) || said.contains("ulimit") && !said.contains("panicked"),
            "{said}"
        );
        ran.code != Some(0)
    });
    assert!(refused.count() >= 4);
}

#[test]
fn a_study_of_too_many_cases_is_refused_at_the_table_that_passes_the_limit() {
    let sizes: Vec<_> = (1..600).collect();
    let table = |number| {
        format!(
            "[[experiment]]\nname = 'e{number}'\nalgorithms = ['sha256']\nbackends = ['ring']\nsizes = {sizes:?}\n"
        )
    };
    let sandbox = Sandbox::new();
    fs::write(
        sandbox.path("s.toml"),
        "title = 'a'\n".to_owned() + &(0..170).map(table).collect::<String>(),
    )
    .unwrap();
    // The 167th table, since 167 times 599 is the first past it.
    sandbox.run("study s.toml").assert_refused("line 832: that is more than the limit of 100,000");
}

#[test]
fn the_file_of_the_largest_run_is_within_what_is_read() {
    let sandbox = Sandbox::new();
    sandbox.out("run sha256 --size 64 --backend ring -o r.json");
    let stored: serde_json::Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert!(stored["cases"][0].to_string().len() * results::MAX_CASES < 2 << 30);
    fs::File::create(sandbox.path("huge.json")).unwrap().set_len((2 << 30) + 1).unwrap();
    sandbox.run("report huge.json").assert_refused("limit of 2 GiB");
}
