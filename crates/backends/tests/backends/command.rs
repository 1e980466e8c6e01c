//! What is particular to the `openssl` command.

use std::fs;

use protocol::{Batch, Greeting, Input, Operation, Refusal, Request, Scope, Task};

use crate::bench::*;

#[test]
fn it_works_between_files_and_reports_what_its_programs_used() {
    let folder = tempfile::tempdir().unwrap();
    let (source, sink) = (folder.path().join("-in $x"), folder.path().join("out; put"));
    for mut backend in commands() {
        assert!(Greeting::try_from(backend.ask(Request::Hello).unwrap()).unwrap().whole_process);
        for id in ["aes-256-cbc", "des-ede3-ofb", "hmac-sha256"] {
            let task = forward_by_id(id, 100_003);
            for (task, expected) in both_ways(task.clone(), rustcrypto().output(&task).unwrap()) {
                fs::write(&source, message(&task)).unwrap();
                let (input, output_path) = (Input::Path(source.clone()), Some(sink.clone()));
                backend.prepare(&Task { scope: Scope::File, input, output_path, ..task }).unwrap();
                let mut reply = backend.run(Batch::once(0)).unwrap();
                if cfg!(target_os = "linux") {
                    assert!(reply.required::<u64>("peak_memory_bytes").unwrap() > 1 << 20);
                    reply
                        .required::<u64>("user_ns")
                        .and(reply.required::<u64>("system_ns"))
                        .unwrap();
                }
                assert!(backend.finish().bytes("output").is_empty());
                assert!(fs::read(&sink).unwrap() == expected, "{id}");
            }
        }
    }
}

#[test]
fn only_old_ciphers_load_the_legacy_provider() {
    for mut backend in commands() {
        let mut api =
            |id| backend.prepare(&forward_by_id(id, 8)).map(|mut reply| reply.text("api"));
        assert!(!api("aes-128-cbc").unwrap().contains("legacy"));
        assert!(api("bf-cbc").unwrap().contains("legacy"));
    }
}

#[test]
fn what_enc_refuses_or_would_get_wrong_is_unsupported() {
    for mut backend in commands() {
        for id in ["aes-128-gcm", "chacha20-poly1305", "aes-256-xts", "bf-256-cbc", "serpent-cbc"] {
            assert!(backend.attempt(&forward_by_id(id, 32)).is_none(), "{id}");
        }
    }
}

#[test]
fn a_message_that_pkeyutl_cannot_read_whole_is_unsupported() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let ed25519 = catalogue::find("ed25519").unwrap();
    let task = Task {
        private_key: ed25519.test_keys().private_key,
        input: Input::Path(file.path().into()),
        ..ed25519.task(Operation::Sign)
    };
    for mut backend in commands() {
        file.as_file().set_len((1 << 31) - 1).unwrap();
        backend.prepare(&task).unwrap();
        file.as_file().set_len(1 << 31).unwrap();
        let reply = backend.prepare(&task);
        assert!(matches!(reply, Err(Refusal::Unsupported(reason)) if reason.contains("2 GiB")));
    }
}

#[test]
fn a_command_that_fails_is_quoted_and_gets_no_time() {
    let task = Task { operation: Operation::Decrypt, ..forward_by_id("aes-128-cbc", 33) };
    for mut backend in commands() {
        let reply = backend.attempt(&task).unwrap();
        assert!(matches!(reply, Err(Refusal::Rejected(reason)) if reason.contains("bad decrypt")));
        assert!(backend.finish().bytes("output").is_empty());
    }
}

#[test]
fn a_missing_command_is_unsupported_and_named() {
    let reply = Backend::new("openssl-cli", Some("'./no such openssl'")).ask(Request::Hello);
    assert!(
        matches!(reply, Err(Refusal::Unsupported(reason)) if reason.contains("no such openssl"))
    );
}

#[cfg(unix)]
#[test]
fn the_version_is_that_of_the_library_that_the_command_loaded() {
    for (printed, version) in [
        ("OpenSSL 3.0.19 27 Jan 2026 (Library: OpenSSL 3.4.1 11 Feb 2025)", "3.4.1"),
        ("OpenSSL 3.0.19 27 Jan 2026", "3.0.19"),
    ] {
        let command = format!(r#"sh -c 'echo "{printed}"'"#);
        let greeting = Backend::new("openssl-cli", Some(&command)).ask(Request::Hello).unwrap();
        assert_eq!(Greeting::try_from(greeting).unwrap().version, version);
    }
}
