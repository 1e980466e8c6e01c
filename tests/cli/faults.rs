//! Workers that misbehave get no number, and cost only the rows that they touch.

use crate::harness::*;

/// Runs a faulty SHA-1 beside a sound SHA-256 in one worker, and returns the faulty row.
fn sha1_with(fault: &str) -> Row {
    faulty_row(&beside_sha256(fault, ""))
}

fn beside_sha256(fault: &str, flags: &str) -> Vec<Row> {
    Sandbox::new()
        .csv(&format!("run sha1 sha256 --size 9000 {flags} {}", fake(fault, "sha1")))
        .rows(1)
}

fn faulty_row(rows: &[Row]) -> Row {
    assert_all_measured(&rows[1..]);
    for column in ["ns_per_call", "bytes_per_second", "ratio", "verdict", "checked_by"] {
        assert_eq!(rows[0][column], "", "{:?}", rows[0]);
    }
    rows[0].clone()
}

#[track_caller]
fn assert_outcome(row: &Row, status: &str, reason: &str) {
    assert!(row["status"] == status && row["reason"].contains(reason), "{row:?}");
}

#[test]
fn a_worker_that_fails_a_known_answer_gets_no_number() {
    assert_outcome(&sha1_with("wrong"), "wrong", "known answer");
}

#[test]
fn a_fault_that_shows_only_at_the_timed_size_or_when_warm_is_found() {
    assert_outcome(&sha1_with("wrong-large"), "wrong", "the timed output");
    assert_outcome(&sha1_with("wrong-warm"), "wrong", "the timed output");
}

#[test]
fn a_cold_case_is_checked_in_its_launches() {
    let rows = beside_sha256("wrong-large", "--scope cold");
    assert_outcome(&faulty_row(&rows), "wrong", "the timed output");
    assert!(!["", "vectors"].contains(&&*rows[1]["checked_by"]), "{:?}", rows[1]);
}

#[test]
fn a_timed_loop_that_does_nothing_gets_no_number() {
    assert_outcome(&sha1_with("idles"), "wrong", "the timed output");
}

#[test]
fn a_failure_in_a_later_batch_gives_no_rate() {
    assert_outcome(&sha1_with("fails-late"), "failed", "a late call failed");
}

#[test]
fn a_crash_is_reported_with_the_workers_last_words() {
    assert_outcome(&sha1_with("crashes"), "failed", "dying of shame");
}

#[test]
fn a_worker_that_hangs_or_floods_its_log_times_out() {
    let timed_out = |fault| {
        let (seconds, rows) = with_enough_time(|seconds| {
            let rows = beside_sha256(fault, &format!("--timeout {seconds}s"));
            (rows[1]["status"] == "measured").then_some((seconds, rows))
        });
        let row = faulty_row(&rows);
        assert_outcome(&row, "failed", &format!("no reply within {seconds}s"));
        row
    };
    timed_out("hangs");
    let row = timed_out("floods");
    assert_outcome(&row, "failed", "noise");
    assert!(row["reason"].len() < 600);
}

#[test]
fn garbage_on_the_protocol_stream_is_a_failure() {
    assert_outcome(&sha1_with("garbage"), "failed", "broke the protocol");
}

#[test]
fn a_workers_time_is_held_against_the_coordinators_stopwatch() {
    assert_outcome(&sha1_with("slow-clock"), "failed", "time is false");
    assert_outcome(&sha1_with("fast-clock"), "failed", "time is false");
}

#[test]
fn figures_that_cannot_be_true_get_no_number_even_with_the_right_output() {
    assert_outcome(&sha1_with("shrinks"), "failed", "in short batches");
    assert_outcome(&sha1_with("caches"), "failed", "more than this core can copy");
}

#[test]
fn a_worker_that_accepts_a_forged_tag_gets_no_number() {
    let line = format!("run aes-128-gcm --size 64 {}", fake("trusts", "aes"));
    for row in Sandbox::new().csv(&line).rows(1) {
        assert_outcome(&row, "wrong", "tampered");
    }
}

#[test]
fn a_signature_that_another_library_rejects_gets_no_number() {
    let line = format!("run ed25519 --op sign {}", fake("wrong-large", "ed25519"));
    let rows = Sandbox::new().csv(&format!("{line} --size 32,9000")).rows(1);
    assert_all_measured(&rows[..1]);
    assert_outcome(&rows[1], "wrong", "rejects its output");
}

#[test]
fn a_talkative_worker_is_still_measured() {
    let line = format!("run sha1 --size 64 {}", fake("chatters", "sha1"));
    assert_all_measured(&Sandbox::new().csv(&line).rows(0));
}

#[test]
fn a_program_that_is_no_worker_fails_and_the_others_run() {
    let line =
        "run sha256 --size 64 --backend a=exec:true --backend b=exec:./absent --backend ring";
    let rows = Sandbox::new().csv(line).rows(1);
    assert_outcome(&rows[0], "failed", "stopped without replying");
    assert_outcome(&rows[1], "failed", "cannot start");
    assert_all_measured(&rows[2..]);
}

#[test]
fn rates_use_the_wall_clock_and_cpu_time_has_its_own_column() {
    let line = format!("run sha1 --size 1000 {}", fake("sleeps", "sha1"));
    let row = &Sandbox::new().csv(&line).rows(0)[0];
    // The worker sleeps 10 ms a call.
    assert!(number(row, "ns_per_call") >= 1e7 && number(row, "bytes_per_second") <= 1e5, "{row:?}");
    assert!(number(row, "cpu_ns_per_call") < number(row, "ns_per_call"));
}

#[test]
fn a_stall_while_the_pace_is_set_does_not_keep_batches_short() {
    let sandbox = Sandbox::new();
    sandbox.csv(&format!("run sha1 --size 64 -o r.json {}", fake("stalls", "sha1"))).rows(0);
    let results = results::Results::read(&sandbox.path("r.json")).unwrap();
    let samples = &results.cases[0].measurement().unwrap().samples;
    assert_eq!((samples.len(), samples[0].calls), (10, 1));
    assert!(samples[9].calls > 1);
}

#[test]
fn each_measured_call_has_its_own_nonce_and_each_pass_a_new_process() {
    let sandbox = Sandbox::new();
    sandbox.csv(&format!("run aes-128-gcm --op encrypt --size 64 {}", fake("logs", "aes"))).rows(0);
    let log = std::fs::read_to_string(sandbox.path("fake.log")).unwrap();
    let mut next = std::collections::HashMap::new();
    for line in log.lines() {
        let numbers: Vec<u64> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        let [process, case, first, count, _] = numbers[..] else { panic!("{line}") };
        assert!(
            next.insert((process, case), first + count).is_none_or(|free| free <= first),
            "{line}"
        );
    }
    let ended_on_last_call = next.iter().filter(|(_, next)| **next == 1 << 32);
    // Its first call, and ten passes.
    assert_eq!(ended_on_last_call.count(), 11);
}

#[test]
fn a_jit_meets_short_messages_before_a_large_one() {
    let sandbox = Sandbox::new();
    sandbox.csv(&format!("run sha1 --size 100KB {}", fake("jit", "sha1"))).rows(0);
    let log = std::fs::read_to_string(sandbox.path("fake.log")).unwrap();
    let batches: Vec<Vec<&str>> = log.lines().map(|line| line.split(' ').collect()).collect();
    let last_process = batches.iter().filter(|batch| batch[0] == batches[batches.len() - 1][0]);
    let sizes: Vec<_> = last_process.map(|batch| batch[4]).collect();
    assert_eq!((sizes[0], sizes[sizes.len() - 1]), ("1024", "100000"));
}

#[test]
fn a_file_that_changes_is_no_fault_of_a_library() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("message"), "x").unwrap();
    let rows = sandbox.csv(&format!("run sha1 --file message {}", fake("edits", "sha1"))).rows(1);
    assert_outcome(&rows[0], "failed", "the file changed");
}

#[test]
fn a_worker_may_close_its_output_before_it_exits() {
    let line = format!("run sha1 --size 1 --scope process {}", fake("lingers", "sha1"));
    assert_all_measured(&Sandbox::new().csv(&line).rows(0));
}

#[test]
fn the_conformance_suite_finds_faults() {
    let sandbox = Sandbox::new();
    let failed = |fault, source: &str| {
        let rows = sandbox.csv(&format!("check {}", fake(fault, "aes"))).rows(1);
        rows.iter().any(|row| row["source"] == source && row["failed"] != "0")
    };
    assert!(failed("trusts", "tampering"));
    assert!(failed("wrong-large", "ragged messages"));
    assert!(failed("ignores", "protocol"));
}

#[cfg(target_os = "linux")]
mod signals {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Child, Command, Stdio};

    use super::*;

    /// A run that is past its first pass, and goes no further.
    fn under_way(sandbox: &Sandbox) -> Child {
        let line = format!("run sha1 --size 64,300KB -o r.json {}", fake("pauses", "sha1"));
        let child = sandbox.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        assert!(wait_until(|| sandbox.path("paused").exists()));
        child.unwrap()
    }

    #[test]
    fn ctrl_c_keeps_what_was_measured_and_leaves_nothing_behind() {
        let sandbox = Sandbox::new();
        let mut child = under_way(&sandbox);
        let folder = std::fs::read_dir(sandbox.path("tmp")).unwrap().next().unwrap().unwrap();
        assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        sandbox.assert_tidy();
        let results = results::Results::read(&sandbox.path("r.json")).unwrap();
        assert!(!results.complete && !results.has_faults(), "{:?}", results.cases);
        assert!(results.cases[0].measurement().is_some());
    }

    #[test]
    fn a_pause_longer_than_the_time_out_kills_no_worker() {
        let sandbox = Sandbox::new();
        let line =
            format!("run sha1 --size 64 --timeout 2s --format csv {}", fake("suspends", "sha1"));
        assert_all_measured(&sandbox.run(&line).rows(0));
        assert!(sandbox.path("paused").exists());
    }

    #[test]
    fn a_process_that_leaves_the_workers_group_cannot_hold_up_the_run() {
        let sandbox = Sandbox::new();
        // It keeps both pipes until the coordinator closes them, and never replies.
        let stray = r#"exec:setsid sh -c "cat 3>&1 >/dev/null""#;
        let line = format!("run sha256 --size 64 --timeout 500ms --backend '{stray}'");
        assert_outcome(&sandbox.csv(&line).rows(1)[0], "failed", "no reply within 500ms");
    }

    #[test]
    fn after_a_kill_the_workers_die_and_the_next_run_sweeps_up() {
        let sandbox = Sandbox::new();
        let mut child = under_way(&sandbox);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(!sandbox.path("r.json").exists());
        sandbox.csv("run sha256 --size 0 --backend ring").rows(0);
    }
}
