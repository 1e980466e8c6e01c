//! Every scope gives the same bytes, and does its own part of the work in each call.

use std::fs;
use std::num::NonZeroUsize;

use protocol::{Batch, Input, Operation, Refusal, Scope, Task};

use crate::bench::*;

#[test]
fn every_scope_gives_the_output_of_call_scope() {
    let folder = tempfile::tempdir().unwrap();
    let (source, sink) = (folder.path().join("in"), folder.path().join("out"));
    let mut tally = Tally::default();
    let ids = ["aes-128-cbc", "aes-256-gcm", "aes-128-ocb", "aes-128-icbc16", "rc4", "sha256"];
    let others = ["aegis-128l", "aes-256-siv", "adiantum", "aes-128-gmac", "poly1305"];
    let lengths = ids.into_iter().flat_map(|id| [(id, 0), (id, 20_011)]);
    for (id, length) in lengths.chain(others.map(|id| (id, 4001))) {
        let task = forward_by_id(id, length);
        for (task, expected) in both_ways(task.clone(), rustcrypto().output(&task).unwrap()) {
            fs::write(&source, message(&task)).unwrap();
            for scope in [Scope::Call, Scope::Setup, Scope::Read, Scope::File, Scope::Cold] {
                for chunk_bytes in [0, 100, 4096, usize::MAX].map(NonZeroUsize::new) {
                    let output_path = (scope >= Scope::File).then(|| sink.clone());
                    let input = Input::Path(source.clone());
                    let task = Task { scope, chunk_bytes, input, output_path, ..task.clone() };
                    for backend in &mut libraries() {
                        let mut output = match backend.attempt(&task) {
                            None | Some(Err(Refusal::Unsupported(_))) => continue,
                            Some(reply) => reply.unwrap().bytes("output"),
                        };
                        if scope >= Scope::File {
                            assert!(output.is_empty());
                            output = fs::read(&sink).unwrap();
                        }
                        assert!(output == expected, "{}", backend.label(&task));
                        tally.count(backend, true);
                    }
                }
            }
            assert!(fs::read(&source).unwrap() == message(&task));
        }
    }
    tally.require(&[("rustcrypto", 320), ("aws-lc", 280), ("ring", 60), ("openssl", 360)]);
}

#[test]
fn the_input_file_is_read_in_each_call_from_read_scope_on() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let task = forward_by_id("sha256", 100);
    let digest = rustcrypto().output(&task).unwrap();
    for (scope, sees_the_change) in [(Scope::Setup, false), (Scope::Read, true)] {
        let mut backend = rustcrypto();
        fs::write(&file, [0; 100]).unwrap();
        backend
            .prepare(&Task { scope, input: Input::Path(file.path().into()), ..task.clone() })
            .unwrap();
        fs::write(&file, message(&task)).unwrap();
        backend.run(Batch::once(0)).unwrap();
        assert_eq!(backend.finish().bytes("output") == digest, sees_the_change);
    }
}

#[test]
fn an_api_that_works_in_place_copies_only_a_message_that_is_in_memory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (name, id) in [("ring", "aes-128-gcm"), ("rustcrypto", "aes-256-xts")] {
        let (mut backend, task) = (Backend::new(name, None), forward_by_id(id, 1000));
        let right = Backend::new("aws-lc", None).output(&task).unwrap();
        for (task, expected) in both_ways(task, right) {
            fs::write(&file, message(&task)).unwrap();
            for (scope, notes) in [(Scope::Setup, "copies"), (Scope::Read, "")] {
                let task = Task { scope, input: Input::Path(file.path().into()), ..task.clone() };
                assert_eq!(backend.prepare(&task).unwrap().text("notes"), notes);
                assert!(backend.gives(&task, &expected));
            }
        }
    }
}

#[test]
fn a_cold_case_leaves_its_library_alone_until_it_runs() {
    let folder = tempfile::tempdir().unwrap();
    let mut backend = Backend::new("openssl", folder.path().join("absent.so").to_str());
    let output_path = Some(folder.path().join("out"));
    backend
        .prepare(&Task { scope: Scope::Cold, output_path, ..forward_by_id("sha256", 9) })
        .unwrap();
    assert!(matches!(backend.run(Batch::once(0)), Err(Refusal::Unsupported(_))));
}

#[test]
fn a_streamed_message_with_a_bad_tag_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let sink = folder.path().join("out");
    let task = Task {
        operation: Operation::Decrypt,
        scope: Scope::File,
        output_path: Some(sink.clone()),
        chunk_bytes: NonZeroUsize::new(64),
        ..forward_by_id("aes-128-gcm", 1000)
    };
    let reply = Backend::new("aws-lc", None).attempt(&task);
    assert!(matches!(reply, Some(Err(Refusal::Rejected(_)))));
    assert!(!sink.exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_larger_than_memory_can_only_be_streamed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 43).unwrap();
    let task = Task {
        scope: Scope::File,
        input: Input::Path(file.path().into()),
        output_path: Some(file.path().with_extension("out")),
        ..forward_by_id("aes-128-ctr", 0)
    };
    rustcrypto().prepare(&Task { chunk_bytes: NonZeroUsize::new(4096), ..task.clone() }).unwrap();
    // A system that promises any amount would let the buffer be filled until the test is killed.
    if fs::read_to_string("/proc/sys/vm/overcommit_memory").is_ok_and(|mode| mode.trim() != "1") {
        let reply = rustcrypto().prepare(&task);
        assert!(matches!(reply, Err(Refusal::Error(reason)) if reason.contains("out of memory")));
    }
}
