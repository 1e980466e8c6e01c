//! Public-key operations, each proven by the known answers or by another library.

use std::collections::HashMap;
use std::{env, fs};

use catalogue::{Algorithm, Keys, Kind};
use protocol::Operation::{self, *};
use protocol::{Batch, Input, Refusal, Scope, Task};

use crate::bench::*;

fn algorithms() -> impl Iterator<Item = &'static Algorithm> {
    catalogue::algorithms().iter().filter(|algorithm| algorithm.kind.has_key_pair())
}

fn everyone() -> Vec<Backend> {
    libraries().into_iter().chain(commands()).collect()
}

fn task(algorithm: &Algorithm, operation: Operation, keys: &Keys, input: &[u8]) -> Task {
    let Keys { private_key, seed, public_key, peer_key } = keys.clone();
    let (iv, input) = (bytes(algorithm.iv_bytes, 2), Input::Bytes(input.to_vec()));
    Task { private_key, seed, public_key, peer_key, iv, input, ..algorithm.task(operation) }
}

/// Beside `rustcrypto`, that is.
fn is_on_openssl_4_alone(algorithm: &Algorithm) -> bool {
    algorithm.id.starts_with("slh-dsa")
}

/// It takes the same path as its faster sibling, and seconds for a signature.
fn signs_slowly(algorithm: &Algorithm) -> bool {
    algorithm.id == "slh-dsa-sha2-128s"
}

/// A library other than the one under test.
fn witness(backend: &Backend, algorithm: &Algorithm) -> Option<Backend> {
    match (backend.name.as_str(), algorithm.primitive.as_str()) {
        ("rustcrypto", "sm2") => Backend::found("openssl", None),
        ("rustcrypto", _) if is_on_openssl_4_alone(algorithm) => {
            Backend::found("openssl", Some(&env::var("CIPHERBENCH_TEST_LIBCRYPTO").ok()?))
        }
        ("rustcrypto", _) => Some(Backend::new("aws-lc", None)),
        _ => Some(rustcrypto()),
    }
}

/// Has `holder` use the private key and `other` the public one, and checks that they fit.
/// It is `None` where either lacks its part.
fn pair_up(
    algorithm: &Algorithm,
    keys: &Keys,
    holder: &mut Backend,
    other: &mut Backend,
) -> Option<()> {
    let (message, on) =
        (bytes(77, 5), |operation, input: &[u8]| task(algorithm, operation, keys, input));
    let (task, expected, judge) = match algorithm.kind {
        Kind::Signature => {
            let signature = holder.output(&on(Sign, &message))?;
            (Task { signature, ..on(Verify, &message) }, vec![1], other)
        }
        Kind::Kem => {
            let mut sealed = other.fields(&on(Encapsulate, &[]))?;
            (on(Decapsulate, &sealed.bytes("output")), sealed.bytes("secret"), holder)
        }
        Kind::Encryption if algorithm.iv_bytes == 0 => {
            (on(Decrypt, &other.output(&on(Encrypt, &message))?), message, holder)
        }
        _ => {
            let ecdh = |operation, peer_key| {
                let mode = if algorithm.mode.is_empty() { "" } else { "ecdh" }.into();
                Task { mode, peer_key, iv: vec![], ..on(operation, &[]) }
            };
            let mut made = other.fields(&ecdh(Exchange, keys.public_key.clone()))?;
            (ecdh(Derive, made.bytes("public_key")), made.bytes("output"), holder)
        }
    };
    assert!(!expected.is_empty());
    judge.gives(&task, &expected).then_some(())
}

#[test]
fn every_backend_gives_the_known_answers_and_rejects_changed_ones() {
    let (mut backends, mut tally) = (everyone(), Tally::default());
    for (algorithm, answer) in
        algorithms().flat_map(|row| row.answers().map(move |answer| (row, answer)))
    {
        let keys = if answer.keys == Keys::default() {
            algorithm.test_keys()
        } else {
            answer.keys.clone()
        };
        let on = |operation, input: &[u8]| Task {
            iv: answer.iv.clone(),
            ..task(algorithm, operation, &keys, input)
        };
        let mut changed = answer.output.clone();
        changed[answer.output.len() - 5] ^= 1;
        let signed =
            |signature: &[u8]| Task { signature: signature.into(), ..on(Verify, &answer.input) };
        let (task, expected, forgeries) = match algorithm.kind {
            Kind::Signature => {
                (signed(&answer.output), &vec![1], vec![signed(&changed), signed(&[0; 9])])
            }
            Kind::Agreement => (on(Derive, &[]), &answer.output, vec![]),
            Kind::Kem => {
                (on(Decapsulate, &answer.input), &answer.output, vec![on(Decapsulate, &[0; 9])])
            }
            _ => {
                let forged = algorithm.has_integrity().then(|| on(Decrypt, &changed));
                (on(Decrypt, &answer.output), &answer.input, Vec::from_iter(forged))
            }
        };
        for backend in &mut backends {
            let supported = backend.gives(&task, expected);
            tally.count(backend, supported);
            for forged in &forgeries {
                assert_eq!(backend.rejects(forged), supported, "{}", backend.label(forged));
            }
        }
    }
    tally.require(&[
        ("rustcrypto", 27),
        ("aws-lc", 25),
        ("ring", 10),
        ("openssl", 21),
        ("openssl-cli", 20),
    ]);
}

#[test]
fn what_one_backend_makes_another_can_use() {
    let mut tally = Tally::default();
    for algorithm in algorithms().filter(|row| !signs_slowly(row)) {
        let keys = algorithm.test_keys();
        for backend in &mut everyone() {
            let Some(mut witness) = witness(backend, algorithm) else { continue };
            let as_holder = pair_up(algorithm, &keys, backend, &mut witness).is_some();
            let as_other = pair_up(algorithm, &keys, &mut witness, backend).is_some();
            let exports = backend.gives(&task(algorithm, Export, &keys, &[]), &keys.public_key);
            [as_holder, as_other, exports].into_iter().for_each(|did| tally.count(backend, did));
        }
    }
    tally.require(&[
        ("rustcrypto", 72),
        ("aws-lc", 69),
        ("ring", 30),
        ("openssl", 60),
        ("openssl-cli", 60),
    ]);
}

#[test]
fn a_new_key_is_new_and_its_halves_fit() {
    let mut tally = Tally::default();
    // Larger RSA keys take the same path, and take seconds.
    let is_quick =
        |row: &&Algorithm| !row.primitive.starts_with("rsa") || row.id == "rsa-2048-pss-sha256";
    for algorithm in algorithms().filter(is_quick).filter(|row| !signs_slowly(row)) {
        for backend in &mut everyone() {
            let Some(mut witness) = witness(backend, algorithm) else { continue };
            let Some(mut made) = backend.fields(&algorithm.task(Keygen)) else { continue };
            let [private_key, seed, public_key] =
                ["private_key", "seed", "public_key"].map(|name| made.bytes(name));
            assert!(made.bytes("output").is_empty());
            let committed = algorithm.test_keys().public_key;
            assert!(public_key != committed && public_key.len() == committed.len());
            let keys = Keys { private_key, seed, public_key, peer_key: vec![] };
            assert!(pair_up(algorithm, &keys, backend, &mut witness).is_some());
            if !algorithm.primitive.contains("ml-") {
                assert!(witness.gives(&task(algorithm, Export, &keys, &[]), &keys.public_key));
            }
            tally.count(backend, true);
        }
    }
    tally.require(&[
        ("rustcrypto", 15),
        ("aws-lc", 15),
        ("ring", 3),
        ("openssl", 11),
        ("openssl-cli", 11),
    ]);
}

#[test]
fn every_operation_of_every_algorithm_is_on_two_libraries() {
    if Backend::found("openssl", None).is_none() {
        return;
    }
    let mut counts = HashMap::<_, usize>::new();
    for mut backend in libraries() {
        let has_openssl_4 = env::var_os("CIPHERBENCH_TEST_LIBCRYPTO").is_some();
        for algorithm in algorithms().filter(|row| has_openssl_4 || !is_on_openssl_4_alone(row)) {
            for &operation in algorithm.kind.operations() {
                let task = task(algorithm, operation, &algorithm.test_keys(), &[1]);
                *counts.entry((&algorithm.id, operation)).or_default() +=
                    usize::from(backend.prepare(&task).is_ok());
            }
        }
    }
    counts.retain(|_, count| *count < 2);
    assert_eq!(counts, HashMap::new());
}

#[test]
fn long_messages_pass_through_files_in_sm2_and_the_hybrid() {
    let folder = tempfile::tempdir().unwrap();
    let (source, sink, message) =
        (folder.path().join("in"), folder.path().join("out"), bytes(70_001, 6));
    fs::write(&source, &message).unwrap();
    let mut tally = Tally::default();
    for id in ["sm2-encrypt", "ecdh-secp256k1-aes-128-cbc"] {
        let algorithm = catalogue::find(id).unwrap();
        let on =
            |operation, input: &[u8]| task(algorithm, operation, &algorithm.test_keys(), input);
        for backend in &mut everyone() {
            let (input, output_path) = (Input::Path(source.clone()), Some(sink.clone()));
            let on_files = Task { scope: Scope::File, input, output_path, ..on(Encrypt, &[]) };
            let Some(mut witness) = witness(backend, algorithm) else { continue };
            if backend.fields(&on_files).is_some() {
                let back = on(Decrypt, &fs::read(&sink).unwrap());
                let agreed = witness.gives(&back, &message) && backend.gives(&back, &message);
                tally.count(backend, agreed);
            }
        }
    }
    tally.require(&[("rustcrypto", 1), ("aws-lc", 1), ("openssl", 2), ("openssl-cli", 2)]);
}

#[test]
fn rsa_takes_the_catalogues_longest_message_and_names_the_limit_for_a_longer() {
    for algorithm in algorithms().filter(|row| row.primitive.starts_with("rsa")) {
        let Some(most) = algorithm.max_bytes else { continue };
        let of_length =
            |length| task(algorithm, Encrypt, &algorithm.test_keys(), &bytes(length, 1));
        let mut backend = Backend::new("aws-lc", None);
        assert!(backend.output(&of_length(most as usize)).is_some());
        let reply = backend.prepare(&of_length(most as usize + 1));
        assert!(
            matches!(reply, Err(Refusal::Unsupported(reason)) if reason.contains(&most.to_string()))
        );
    }
}

#[test]
fn ml_dsa_and_slh_dsa_sign_with_fresh_randomness() {
    let mut tally = Tally::default();
    for algorithm in ["ml-dsa-44", "slh-dsa-sha2-128f"].map(|id| catalogue::find(id).unwrap()) {
        let task = task(algorithm, Sign, &algorithm.test_keys(), b"twice");
        for backend in &mut everyone() {
            let first = backend.output(&task);
            assert!(first.is_none() || first != backend.output(&task), "{}", backend.name);
            tally.count(backend, first.is_some());
        }
    }
    tally.require(&[("rustcrypto", 2), ("aws-lc", 1)]);
}

/// Its test keys are those of its two parts.
#[test]
fn the_hybrid_secret_is_that_of_ml_kem_and_then_that_of_x25519() {
    let [hybrid, ml_kem, x25519] =
        ["x25519-ml-kem-768", "ml-kem-768", "x25519"].map(|id| catalogue::find(id).unwrap());
    let mut tally = Tally::default();
    for backend in &mut libraries() {
        let sending = task(hybrid, Encapsulate, &hybrid.test_keys(), &[]);
        let Some(mut sent) = backend.fields(&sending) else { continue };
        let ciphertext = sent.bytes("output");
        let (sealed, share) = ciphertext.split_at(1088);
        let mut keys = x25519.test_keys();
        keys.peer_key.last_chunk_mut::<32>().unwrap().copy_from_slice(share);
        let parts = [
            task(ml_kem, Decapsulate, &ml_kem.test_keys(), sealed),
            task(x25519, Derive, &keys, &[]),
        ];
        assert_eq!(
            sent.bytes("secret"),
            parts.map(|part| rustcrypto().output(&part).unwrap()).concat()
        );

        let low_order =
            task(hybrid, Decapsulate, &hybrid.test_keys(), &[sealed, &[0; 32]].concat());
        let rejected = backend.rejects(&low_order);
        tally.count(backend, rejected);
    }
    tally.require(&[("rustcrypto", 1), ("aws-lc", 1)]);
}

#[test]
fn a_key_from_an_untimed_call_is_not_handed_over() {
    for backend in &mut everyone() {
        backend.prepare(&catalogue::find("ed25519").unwrap().task(Keygen)).unwrap();
        backend.run(Batch { untimed: 1, ..Batch::default() }).unwrap();
        assert!(backend.finish().bytes("public_key").is_empty(), "{}", backend.name);
    }
}

#[test]
fn a_key_that_is_not_one_is_an_error() {
    let keys = Keys {
        private_key: vec![1; 9],
        seed: vec![1; 9],
        public_key: vec![1; 9],
        peer_key: vec![1; 9],
    };
    let mut tally = Tally::default();
    for algorithm in algorithms() {
        for &operation in &algorithm.kind.operations()[1..] {
            for backend in &mut libraries() {
                let task = task(algorithm, operation, &keys, &[1]);
                let reply = backend.prepare(&task);
                let refused = matches!(reply, Err(Refusal::Error(_) | Refusal::Unsupported(_)));
                assert!(refused, "{}", backend.label(&task));
                tally.count(backend, matches!(reply, Err(Refusal::Error(_))));
            }
        }
    }
    tally.require(&[("rustcrypto", 70), ("aws-lc", 70), ("ring", 30), ("openssl", 60)]);
}
