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
