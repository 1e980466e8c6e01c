//! Ciphers, AEADs and hashes give the right bytes.

use std::num::NonZeroUsize;

use catalogue::Kind;
use protocol::{Batch, Input, Operation, Refusal, Task};

use crate::bench::*;

#[test]
fn every_backend_gives_the_known_answers() {
    let (mut backends, mut tally) = (libraries(), Tally::default());
    backends.extend(commands());
    for algorithm in symmetric_algorithms() {
        for answer in algorithm.answers() {
            let task = Task {
                key: answer.key.clone(),
                iv: answer.iv.clone(),
                aad: answer.aad.clone(),
                input: Input::Bytes(answer.input.clone()),
                no_padding: algorithm.is_padded(),
                ..forward(algorithm, 0)
            };
            for (task, expected) in both_ways(task, answer.output.clone()) {
                for backend in &mut backends {
                    let supported = backend.gives(&task, &expected);
                    assert!(supported || backend.name != "rustcrypto", "{}", algorithm.id);
                    tally.count(backend, supported);
                }
            }
        }
    }
    tally.require(&[("aws-lc", 110), ("ring", 20), ("openssl", 170), ("openssl-cli", 100)]);
}

#[test]
fn backends_agree_on_empty_and_ragged_messages_whole_and_in_chunks() {
    let (mut backends, mut reference, mut tally) = (libraries(), rustcrypto(), Tally::default());
    for algorithm in symmetric_algorithms() {
        for length in [0, 1, 15, 16, 17, 255, 256, 1031, 9001] {
            let task = forward(algorithm, length);
            let Some(output) = reference.output(&task) else {
                let is_past_a_sector = algorithm.id == "adiantum" && length > 4096;
                let is_refused = algorithm.refuses(length as u64).is_some();
                assert!(is_refused || is_past_a_sector, "{}", algorithm.id);
                continue;
            };
            for (task, expected) in both_ways(task, output) {
                for chunk in [0, 7, 1024] {
                    let task = Task { chunk_bytes: NonZeroUsize::new(chunk), ..task.clone() };
                    for backend in &mut backends {
                        let supported = backend.gives(&task, &expected);
                        tally.count(backend, supported);
                    }
                }
            }
        }
    }
    tally.require(&[("rustcrypto", 4000), ("aws-lc", 2000), ("ring", 150), ("openssl", 3500)]);
}

#[test]
fn a_changed_or_cut_aead_message_is_rejected() {
    let (mut backends, mut tally) = (libraries(), Tally::default());
    for algorithm in symmetric_algorithms().filter(|algorithm| algorithm.kind == Kind::Aead) {
        for length in [0, 40] {
            let task = forward(algorithm, length);
            let sealed = rustcrypto().output(&task).unwrap();
            let flipped = |index: usize| {
                let mut changed = sealed.clone();
                changed[index] ^= 1;
                changed
            };
            let forgeries = [
                (flipped(0), task.aad.clone()),
                (flipped(sealed.len() - 1), task.aad.clone()),
                (sealed[..15].to_vec(), task.aad.clone()),
                (sealed.clone(), b"other".to_vec()),
            ];
            for (input, aad) in forgeries {
                for chunk_bytes in [None, NonZeroUsize::new(9)] {
                    let (input, aad) = (Input::Bytes(input.clone()), aad.clone());
                    let operation = Operation::Decrypt;
                    let forged = Task { operation, input, aad, chunk_bytes, ..task.clone() };
                    for backend in &mut backends {
                        let rejected = backend.rejects(&forged);
                        tally.count(backend, rejected);
                    }
                }
            }
        }
    }
    // Eight forgeries for each AEAD that a backend has, and as many again where it takes chunks.
    tally.require(&[("rustcrypto", 104), ("aws-lc", 104), ("ring", 24), ("openssl", 136)]);
}

#[test]
fn bad_padding_is_rejected() {
    let mut tally = Tally::default();
    for id in ["aes-128-cbc", "aes-128-ecb", "aes-128-icbc4", "des-cbc"] {
        let zeros = Task { input: Input::Bytes(vec![0; 32]), ..forward_by_id(id, 0) };
        let unpadded = rustcrypto().output(&Task { no_padding: true, ..zeros.clone() }).unwrap();
        for input in [unpadded.clone(), unpadded[..31].to_vec(), vec![]] {
            let (operation, input) = (Operation::Decrypt, Input::Bytes(input));
            let task = Task { operation, input, ..zeros.clone() };
            for backend in &mut libraries() {
                let rejected = backend.rejects(&task);
                tally.count(backend, rejected);
            }
        }
    }
    tally.require(&[("rustcrypto", 12), ("aws-lc", 9), ("openssl", 9)]);
}

#[test]
fn the_call_number_is_xored_into_the_nonce() {
    let mut tally = Tally::default();
    for id in ["aes-128-gcm", "xchacha20-poly1305", "aes-128-siv", "aegis-256"] {
        let task = forward_by_id(id, 50);
        let mut iv = task.iv.clone();
        iv.iter_mut().rev().zip([9, 3, 2, 1]).for_each(|(byte, number)| *byte ^= number);
        let expected = rustcrypto().output(&Task { iv, ..task.clone() }).unwrap();
        for mut backend in libraries() {
            if backend.prepare(&task).is_ok() {
                let batch = Batch { first_call: 0x01020304, untimed: 2, timed: 4, copy: false };
                backend.run(batch).unwrap();
                assert_eq!(backend.finish().bytes("output"), expected, "{}", backend.label(&task));
                tally.count(&backend, true);
            }
        }
    }
    tally.require(&[("rustcrypto", 4), ("aws-lc", 2), ("ring", 1), ("openssl", 2)]);
}

#[test]
fn what_nist_files_add_to_the_catalogue_agrees_between_libraries() {
    let Some(mut openssl) = Backend::found("openssl", None) else { return };
    let hash =
        |primitive: &str| Task { primitive: primitive.into(), ..forward_by_id("sha256", 200) };
    let hmac = |length| Task { key: bytes(length, 9), ..forward_by_id("hmac-sha256", 9) };
    let tdes_cfb8 = Task { mode: "cfb8".into(), ..forward_by_id("des-ede3-cfb", 21) };
    let weak_tdes = Task { key: vec![1; 24], ..forward_by_id("des-ede3-cbc", 8) };
    let hashes = ["sha224", "sha512-224", "sha512-256"].map(hash);
    let hmac_sha224 = Task { primitive: "sha224".into(), ..hmac(30) };
    let tdes_cmac = Task { primitive: "des-ede3".into(), ..forward_by_id("aes-192-cmac", 21) };
    let macs = [hmac(0), hmac(200), hmac_sha224, tdes_cmac];
    for task in hashes.into_iter().chain(macs).chain([tdes_cfb8, weak_tdes]) {
        for (task, expected) in both_ways(task.clone(), openssl.output(&task).unwrap()) {
            assert!(rustcrypto().gives(&task, &expected));
            assert!(Backend::new("aws-lc", None).gives(&task, &expected) || task.mode == "cfb8");
        }
    }
    for (iv_bytes, tag_bytes) in [(1, 4), (8, 13), (128, 8), (12, 15)] {
        let (iv, tag_bytes) = (bytes(iv_bytes, 7), Some(tag_bytes));
        let task = Task { iv, tag_bytes, ..forward_by_id("aes-128-gcm", 51) };
        let sealed = Backend::new("aws-lc", None).output(&task).unwrap();
        for (task, expected) in both_ways(task, sealed) {
            assert!(openssl.gives(&task, &expected));
        }
    }
}

#[test]
fn a_key_that_the_library_refuses_is_unsupported() {
    let twin_keys = Task { key: vec![7; 64], ..forward_by_id("aes-256-xts", 32) };
    let reply = Backend::new("aws-lc", None).prepare(&twin_keys);
    assert!(matches!(reply, Err(Refusal::Unsupported(reason)) if reason.contains("this key")));
}

#[test]
fn keys_and_ivs_of_a_wrong_length_are_unsupported() {
    for algorithm in symmetric_algorithms().filter(|algorithm| algorithm.block_bytes > 0) {
        let task = forward(algorithm, 32);
        let short_iv = Task { iv: vec![1; 3], ..task.clone() };
        let short_key = Task { key: vec![1; 3], ..task };
        for backend in &mut libraries() {
            let label = backend.label(&short_key);
            if algorithm.kind == Kind::Cipher || algorithm.mode == "gmac" {
                assert!(backend.attempt(&short_iv).is_none(), "{label}");
            }
            let takes_any_key = algorithm.kind == Kind::Hash
                || algorithm.mode == "hmac"
                || ["rc2", "kmac128", "kmac256", "blake2b-512"].contains(&&*algorithm.primitive);
            if !takes_any_key {
                assert!(backend.attempt(&short_key).is_none(), "{label}");
            }
        }
    }
}
