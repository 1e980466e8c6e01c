//! What the protocol asks of any worker, beyond the right bytes.

use std::fs;

use backends::Worker;
use protocol::{Batch, Greeting, Input, Operation, Refusal, Request, Scope, Task};

use crate::bench::*;

const UNTIMED_ONLY: Batch = Batch { first_call: 0, untimed: 1, timed: 0, copy: false };

#[test]
fn a_greeting_names_the_library_and_its_version() {
    for mut backend in libraries() {
        let greeting = Greeting::try_from(backend.ask(Request::Hello).unwrap()).unwrap();
        assert!(!greeting.library.is_empty() && greeting.version.contains('.'), "{greeting:?}");
    }
}

#[test]
fn a_missing_libcrypto_is_unsupported_and_named() {
    let reply = Backend::new("openssl", Some("./absent.so")).ask(Request::Hello);
    assert!(matches!(reply, Err(Refusal::Unsupported(reason)) if reason.contains("absent.so")));
}

#[test]
fn an_unknown_worker_is_an_error_that_lists_the_known() {
    assert!(Worker::new("rnig", None).err().unwrap().to_string().contains("rustcrypto"));
}

#[test]
fn untimed_calls_leave_no_output_that_could_pass() {
    let task = forward_by_id("aes-128-ctr", 10_000);
    let mut backend = rustcrypto();
    let right = backend.output(&task).unwrap();
    backend.prepare(&task).unwrap();
    backend.run(UNTIMED_ONLY).unwrap();
    let spoiled = backend.finish().bytes("output");
    assert_eq!(spoiled.len(), right.len());
    assert!(spoiled.chunks(4096).zip(right.chunks(4096)).all(|(left, right)| left != right));

    let folder = tempfile::tempdir().unwrap();
    let sink = folder.path().join("out");
    backend.prepare(&Task { scope: Scope::File, output_path: Some(sink.clone()), ..task }).unwrap();
    backend.run(UNTIMED_ONLY).unwrap();
    assert!(!sink.exists());
}

#[test]
fn cases_are_held_side_by_side_and_forgotten_when_finished() {
    let tasks = [forward_by_id("aes-128-gcm", 70), forward_by_id("sha256", 5)];
    let file = tempfile::NamedTempFile::new().unwrap();
    for mut backend in libraries() {
        for (case, task) in (7..).zip(&tasks) {
            backend.ask(Request::Prepare { case, task: Box::new(task.clone()) }).unwrap();
        }
        for (case, task) in (7..).zip(&tasks) {
            let run = Request::Run { case, batch: Batch::once(0) };
            assert!(backend.ask(run.clone()).unwrap().required::<u64>("wall_ns").is_ok());
            backend.ask(Request::Finish { case, output_path: Some(file.path().into()) }).unwrap();
            assert_eq!(fs::read(&file).unwrap(), rustcrypto().output(task).unwrap());
            assert!(matches!(backend.ask(run), Err(Refusal::Error(_))));
        }
    }
}

#[test]
fn a_copy_moves_the_input_to_the_output() {
    for (id, threads) in [("sha256", 1), ("aes-128-ctr", 1), ("aes-128-ctr", 3)] {
        let task = Task { threads: threads.try_into().ok(), ..forward_by_id(id, 3_000_001) };
        let mut backend = rustcrypto();
        backend.prepare(&task).unwrap();
        backend.run(Batch { copy: true, ..Batch::once(0) }).unwrap();
        assert!(backend.finish().bytes("output") == message(&task));
    }
}

#[test]
fn a_task_that_makes_no_sense_is_unsupported() {
    let task = forward_by_id("aes-128-cbc", 16);
    let senseless = [
        Task { primitive: "enigma".into(), ..task.clone() },
        Task { mode: "lrw".into(), ..task.clone() },
        Task { operation: Operation::Sign, ..task.clone() },
        Task { aad: vec![1], ..task.clone() },
        Task { scope: Scope::Process, ..task },
        Task { tag_bytes: Some(17), ..forward_by_id("aes-128-gcm", 16) },
        forward_by_id("aes-256-xts", 15),
        forward_by_id("aes-128-ccm", 1 << 24),
    ];
    for mut backend in libraries() {
        for task in &senseless {
            assert!(backend.attempt(task).is_none(), "{}", backend.label(task));
        }
    }
}

#[test]
fn a_missing_input_is_an_error_that_names_it() {
    let task = Task { input: Input::Path("absent.bin".into()), ..forward_by_id("sha256", 0) };
    let reply = rustcrypto().prepare(&task);
    assert!(matches!(reply, Err(Refusal::Error(reason)) if reason.contains("absent.bin")));
}

#[test]
fn call_numbers_stop_at_32_bits() {
    let mut backend = rustcrypto();
    backend.prepare(&forward_by_id("aes-128-gcm", 1)).unwrap();
    backend.run(Batch::once(u32::MAX)).unwrap();
    assert!(backend.run(Batch { timed: 2, ..Batch::once(u32::MAX) }).is_err());
}
