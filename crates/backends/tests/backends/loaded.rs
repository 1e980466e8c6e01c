//! What the loaded libraries do with tasks that `cipherbench check` never sends.
//!
//! Each library has one test, since Mbed TLS's key store serves one thread.

use std::num::NonZeroUsize;

use catalogue::{Algorithm, Keys, Kind};
use protocol::{Batch, Input, Operation, Refusal, Request, Task};

use crate::bench::*;

fn holds_up(name: &str, file: Option<&str>, [ciphers, aeads, key_pairs]: [usize; 3]) {
    if let Some(backend) = &mut Backend::found(name, file) {
        assert!(takes_odd_cipher_tasks(backend) >= ciphers, "{}", backend.name);
        assert!(takes_odd_aead_tasks(backend) >= aeads, "{}", backend.name);
        assert!(holds_many_keys_and_refuses_junk(backend) >= key_pairs, "{}", backend.name);
        takes_long_associated_data_or_declines(backend);
        signs_long_messages_or_declines(backend);
        derives_as_rustcrypto_does_or_declines(backend);
    }
}

#[test]
fn libsodium_holds_up() {
    holds_up("libsodium", None, [0, 2, 2]);
}

#[test]
fn libgcrypt_holds_up() {
    holds_up("libgcrypt", None, [50, 12, 18]);
}

#[test]
fn botan_holds_up() {
    holds_up("botan", None, [50, 10, 19]);
}

#[test]
fn mbed_tls_holds_up() {
    holds_up("mbedtls", None, [20, 7, 16]);
    if cfg!(target_os = "linux") {
        holds_up("mbedtls", Some("libmbedcrypto.so.7"), [30, 7, 16]);
    }
}

/// The algorithms of this kind that the backend has.
fn supported(backend: &mut Backend, kind: Kind) -> Vec<&'static Algorithm> {
    let of_kind = symmetric_algorithms().filter(|algorithm| algorithm.kind == kind);
    of_kind.filter(|algorithm| backend.prepare(&forward(algorithm, 32)).is_ok()).collect()
}

/// Wrong lengths, bad padding, every chunk boundary and a split over threads.
fn takes_odd_cipher_tasks(backend: &mut Backend) -> usize {
    let algorithms = supported(backend, Kind::Cipher);
    for algorithm in &algorithms {
        let task = forward(algorithm, 32);
        let short_iv = Task { iv: vec![1; 3], ..task.clone() };
        assert!(backend.attempt(&short_iv).is_none(), "{}", backend.label(&short_iv));
        let no_key = Task { key: Vec::new(), ..task.clone() };
        assert!(backend.attempt(&no_key).is_none(), "{}", backend.label(&no_key));
        if algorithm.is_padded() {
            let zeros = Task { input: Input::Bytes(vec![0; 32]), ..task };
            let text = rustcrypto().output(&Task { no_padding: true, ..zeros.clone() }).unwrap();
            for text in [&text[..], &text[..31], &[]] {
                let (operation, input) = (Operation::Decrypt, Input::Bytes(text.into()));
                assert!(backend.rejects(&Task { operation, input, ..zeros.clone() }));
            }
        }
        for (length, chunk_bytes, threads) in [(1024, 7, 0), (1031, 512, 0), (1031, 0, 3)] {
            let mut task = forward(algorithm, length);
            // A counter that carries through all of its bytes.
            task.iv.fill(0xff);
            let [chunk_bytes, threads] = [chunk_bytes, threads].map(NonZeroUsize::new);
            for (task, expected) in both_ways(task.clone(), rustcrypto().output(&task).unwrap()) {
                backend.gives(&Task { chunk_bytes, threads, ..task }, &expected);
            }
        }
    }
    algorithms.len()
}

/// Wrong lengths, and forgeries that are cut short or come in pieces.
fn takes_odd_aead_tasks(backend: &mut Backend) -> usize {
    let algorithms = supported(backend, Kind::Aead);
    for algorithm in &algorithms {
        let task = forward(algorithm, 100);
        for odd in
            [Task { key: vec![1; 3], ..task.clone() }, Task { tag_bytes: Some(3), ..task.clone() }]
        {
            assert!(backend.attempt(&odd).is_none(), "{}", backend.label(&odd));
        }
        let mut sealed = rustcrypto().output(&task).unwrap();
        sealed[0] ^= 1;
        for text in [&sealed[..], &sealed[..15], &[]] {
            let (operation, input) = (Operation::Decrypt, Input::Bytes(text.into()));
            let forged = Task { operation, input, ..task.clone() };
            assert!(backend.rejects(&forged));
            backend.rejects(&Task { chunk_bytes: NonZeroUsize::new(9), ..forged });
        }
    }
    algorithms.len()
}

/// Around the length at which CCM changes how it writes that length.
fn takes_long_associated_data_or_declines(backend: &mut Backend) {
    for algorithm in supported(backend, Kind::Aead) {
        for (aad_bytes, is_required) in [(0xfeff, true), (0xff00, false), (1 << 16, false)] {
            let task = Task { aad: bytes(aad_bytes, 3), ..forward(algorithm, 64) };
            for (task, expected) in both_ways(task.clone(), rustcrypto().output(&task).unwrap()) {
                assert!(backend.gives(&task, &expected) || !is_required, "{}", algorithm.id);
            }
        }
    }
}

fn keyed(algorithm: &Algorithm, operation: Operation, keys: Keys) -> Task {
    let Keys { private_key, seed, public_key, peer_key } = keys;
    let (iv, input) = (bytes(algorithm.iv_bytes, 2), Input::Bytes(vec![1]));
    Task { private_key, seed, public_key, peer_key, iv, input, ..algorithm.task(operation) }
}

/// Around 2^16 bytes, which Libgcrypt's S-expressions cannot hold.
fn signs_long_messages_or_declines(backend: &mut Backend) {
    for algorithm in ["ed25519", "ml-dsa-44"].map(|id| catalogue::find(id).unwrap()) {
        for length in [65_000, 65_520, 65_535, 65_536] {
            let input = Input::Bytes(bytes(length, 4));
            let task = Task { input, ..keyed(algorithm, Operation::Sign, algorithm.test_keys()) };
            if let Some(signature) = backend.output(&task) {
                let verify = Task { operation: Operation::Verify, signature, ..task };
                assert!(rustcrypto().gives(&verify, &[1]) && backend.gives(&verify, &[1]));
            }
        }
    }
}

fn holds_many_keys_and_refuses_junk(backend: &mut Backend) -> usize {
    let mut held = Vec::new();
    for algorithm in catalogue::algorithms().iter().filter(|row| row.kind.has_key_pair()) {
        for &operation in &algorithm.kind.operations()[1..] {
            let [private_key, seed, public_key, peer_key] = [(); 4].map(|()| vec![1; 9]);
            let junk =
                keyed(algorithm, operation, Keys { private_key, seed, public_key, peer_key });
            let reply = backend.prepare(&junk);
            let is_refused = matches!(reply, Err(Refusal::Error(_) | Refusal::Unsupported(_)));
            assert!(is_refused, "{}", backend.label(&junk));
        }
        if algorithm.kind == Kind::Signature {
            for signature in [vec![], vec![0; 9], vec![0xff; 64]] {
                let task = keyed(algorithm, Operation::Verify, algorithm.test_keys());
                backend.rejects(&Task { signature, ..task });
            }
        }
        let export = keyed(algorithm, Operation::Export, algorithm.test_keys());
        if backend.prepare(&export).is_ok() {
            held.push((export, algorithm.test_keys().public_key));
        }
    }
    // More than the 32 keys that some builds of Mbed TLS can store.
    let cases = || (2..42).zip(held.iter().cycle());
    for (case, (task, _)) in cases() {
        backend.ask(Request::Prepare { case, task: Box::new(task.clone()) }).unwrap();
    }
    for (case, (_, expected)) in cases() {
        backend.ask(Request::Run { case, batch: Batch::once(0) }).unwrap();
        let mut reply = backend.ask(Request::Finish { case, output_path: None }).unwrap();
        assert!(reply.bytes("output") == *expected, "{}", backend.name);
    }
    held.len()
}

/// Empty inputs, several lanes and long outputs, where libraries have gone wrong in silence.
fn derives_as_rustcrypto_does_or_declines(backend: &mut Backend) {
    let mut derived = 0;
    for (id, costs) in [
        ("argon2id", &[("memory_kib", 64), ("iterations", 2), ("lanes", 1)][..]),
        ("argon2id", &[("memory_kib", 67), ("iterations", 1), ("lanes", 3)]),
        ("scrypt", &[("n", 16), ("r", 8), ("p", 2)]),
        ("scrypt", &[("n", 16), ("r", 3), ("p", 1)]),
        ("pbkdf2-hmac-sha512", &[("iterations", 3)]),
        ("hkdf-sha256", &[]),
    ] {
        for [input, salt, output] in [[9, 16, 32], [0, 16, 32], [200, 16, 100], [9, 0, 32]] {
            let task = Task {
                input: Input::Bytes(bytes(input, 1)),
                salt: bytes(salt, 2),
                output_bytes: Some(output),
                parameters: costs.iter().map(|&(name, value)| (name.into(), value)).collect(),
                ..catalogue::find(id).unwrap().task(Operation::Derive)
            };
            if let Some(Ok(mut right)) = rustcrypto().attempt(&task) {
                derived += usize::from(backend.gives(&task, &right.bytes("output")));
            }
        }
    }
    assert!(derived >= 7, "{} derived {derived} keys", backend.name);
}
