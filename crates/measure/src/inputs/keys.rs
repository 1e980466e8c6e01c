//! Requests with their test keys filled in.

use catalogue::{Algorithm, Keys};
use protocol::{Operation, Task};

/// A request with a test key, an IV, associated data, a salt and a low cost, but no input yet.
pub fn test_task(algorithm: &Algorithm, operation: Operation, aad_bytes: u64) -> Task {
    let mut random = fastrand::Rng::with_seed(2);
    let mut draw = |count| {
        let mut bytes = vec![0; count];
        random.fill(&mut bytes);
        bytes
    };
    Task {
        key: draw(algorithm.key_bytes),
        iv: draw(if operation.takes_message() { algorithm.iv_bytes } else { 0 }),
        aad: draw(aad_bytes as usize),
        salt: draw(algorithm.salt_bytes),
        info: draw(algorithm.info_bytes),
        output_bytes: algorithm.kind.derives_keys().then_some(algorithm.output_bytes),
        parameters: algorithm.trial_parameters().numbers(),
        ..keyed_task(algorithm, operation, &algorithm.test_keys())
    }
}

/// A request with just the keys that the operation is given.
pub(crate) fn keyed_task(algorithm: &Algorithm, operation: Operation, keys: &Keys) -> Task {
    use Operation::*;
    // Encryption that has a peer agrees a key with it, in both directions.
    let agrees = matches!(operation, Encrypt | Decrypt) && !keys.peer_key.is_empty();
    let private = agrees || matches!(operation, Export | Sign | Derive | Decapsulate | Decrypt);
    let public = !agrees && matches!(operation, Verify | Encapsulate | Encrypt);
    let peer = agrees || matches!(operation, Derive | Exchange);
    // A fresh key meets the test key, so that whoever checks it has the private half.
    let peer_key = if operation == Exchange { &keys.public_key } else { &keys.peer_key };
    let given = |needed: bool, key: &[u8]| if needed { key.to_vec() } else { Vec::new() };
    Task {
        private_key: given(private, &keys.private_key),
        seed: given(private, &keys.seed),
        public_key: given(public, &keys.public_key),
        peer_key: given(peer, peer_key),
        ..algorithm.task(operation)
    }
}
