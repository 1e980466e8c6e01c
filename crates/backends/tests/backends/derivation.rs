//! Password hashes and key derivation.

use catalogue::{Algorithm, Answer};
use protocol::{Input, Operation, Refusal, Scope, Task};

use crate::bench::*;

fn task(algorithm: &Algorithm, answer: &Answer) -> Task {
    Task {
        input: Input::Bytes(answer.input.clone()),
        salt: answer.salt.clone(),
        info: answer.info.clone(),
        output_bytes: Some(answer.output.len()),
        parameters: answer.parameters.numbers().clone(),
        ..algorithm.task(Operation::Derive)
    }
}

fn first_task(id: &str) -> Task {
    let algorithm = catalogue::find(id).unwrap();
    task(algorithm, algorithm.answers().next().unwrap())
}

#[test]
fn every_library_gives_the_known_answers_again_and_again() {
    let mut tally = Tally::default();
    for mut backend in libraries() {
        for algorithm in catalogue::algorithms().iter().filter(|row| row.kind.derives_keys()) {
            for (answer, scope) in algorithm.answers().zip([Scope::Call, Scope::Setup].repeat(9)) {
                let task = Task { scope, ..task(algorithm, answer) };
                let is_supported = backend.gives(&task, &answer.output);
                tally.count(&backend, is_supported);
            }
        }
    }
    tally.require(&[("rustcrypto", 12), ("aws-lc", 7), ("ring", 4), ("openssl", 7)]);
}

#[test]
fn a_task_that_makes_no_sense_is_refused_and_never_run() {
    let with = |id: &str, name: &str, value| {
        let mut task = first_task(id);
        task.parameters.insert(name.into(), value);
        task
    };
    for task in [
        with("scrypt", "n", 1000),
        with("scrypt", "cost", 5),
        with("bcrypt", "cost", 32),
        with("argon2id", "memory_kib", 1),
        with("pbkdf2-hmac-sha256", "iterations", 0),
        with("pbkdf2-hmac-sha256", "iterations", 1 << 32),
        Task { salt: vec![1; 15], ..first_task("bcrypt") },
        Task { output_bytes: Some(1 << 20), ..first_task("hkdf-sha256") },
        Task { info: vec![1], ..first_task("scrypt") },
        Task { salt: vec![1], ..forward_by_id("sha256", 3) },
    ] {
        let reply = rustcrypto().prepare(&task);
        assert!(matches!(reply, Err(Refusal::Unsupported(_))), "{task:?}: {reply:?}");
    }
}
