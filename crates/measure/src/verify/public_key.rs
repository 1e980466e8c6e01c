//! Proof for public-key operations, whose output is mostly random: another backend must be able
//! to verify it, decrypt it or use it.

use catalogue::{Algorithm, Keys, Kind};
use protocol::{Input, Operation, Task};

use super::known_answers::same;
use super::witnesses::NO_WITNESS;
use crate::inputs::{keyed_task, test_task};
use crate::scratch::Blob;
use crate::{Backend, BackendSet, Fault, Output};

/// The other side of one backend's public-key operations.
#[derive(Clone, Copy)]
pub(crate) struct Counterpart<'l> {
    pub all_backends: &'l BackendSet,
    pub backend: &'l Backend,
    pub algorithm: &'static Algorithm,
}

impl Counterpart<'_> {
    /// Has another backend do an operation with the test keys, and says which.
    pub(crate) fn perform(
        self,
        operation: Operation,
        input: Input,
    ) -> Result<(Output, String), Fault> {
        let task = Task { input, ..test_task(self.algorithm, operation, 0) };
        self.consult(|witness| witness.call(&task))
    }

    /// Checks a random output, and says who confirmed it.
    pub(crate) fn confirm(
        self,
        operation: Operation,
        message: &Blob,
        output: &Output,
    ) -> Result<String, Fault> {
        let (keys, mut fields) = (self.algorithm.test_keys(), output.fields.clone());
        let made = Keys {
            private_key: fields.bytes("private_key"),
            seed: fields.bytes("seed"),
            public_key: fields.bytes("public_key"),
            peer_key: Vec::new(),
        };
        if matches!(operation, Operation::Keygen | Operation::Exchange) {
            is_new_key(&made.public_key, &keys)?;
        }
        let secret = Blob::Bytes(fields.bytes("secret"));
        let check = |witness: &Backend| match operation {
            Operation::Sign => self.verify(witness, &keys, message, &output.bytes),
            Operation::Exchange => {
                let keys = Keys { peer_key: made.public_key.clone(), ..keys.clone() };
                same(&output.bytes, &self.call(witness, Operation::Derive, &keys, None)?.bytes)
            }
            Operation::Encapsulate => self.open(witness, &keys, &output.bytes, &secret),
            Operation::Encrypt => self.open(witness, &keys, &output.bytes, message),
            _ => self.use_key_pair(witness, &made, &keys),
        };
        Ok(self.consult(check)?.1)
    }

    /// The maker of a key pair uses its private half, and the witness its public half.
    fn use_key_pair(self, witness: &Backend, made: &Keys, test: &Keys) -> Result<(), Fault> {
        let peer = |key: &Vec<u8>| if test.peer_key.is_empty() { Vec::new() } else { key.clone() };
        let ours = Keys { peer_key: peer(&test.public_key), ..made.clone() };
        let theirs = Keys {
            public_key: made.public_key.clone(),
            peer_key: peer(&made.public_key),
            ..test.clone()
        };
        let message = Blob::Bytes(b"A message for a new key.".into());
        match self.algorithm.kind {
            Kind::Signature => {
                let signed = self.call(self.backend, Operation::Sign, &ours, Some(&message))?;
                self.verify(witness, &theirs, &message, &signed.bytes)
            }
            Kind::Agreement => same(
                &self.call(self.backend, Operation::Derive, &ours, None)?.bytes,
                &self.call(witness, Operation::Derive, &theirs, None)?.bytes,
            ),
            Kind::Kem => {
                let mut sent = self.call(witness, Operation::Encapsulate, &theirs, None)?;
                let secret = Blob::Bytes(sent.fields.bytes("secret"));
                self.open(self.backend, &ours, &sent.bytes, &secret)
            }
            _ => {
                let sent = self.call(witness, Operation::Encrypt, &theirs, Some(&message))?;
                self.open(self.backend, &ours, &sent.bytes, &message)
            }
        }
    }

    fn verify(
        self,
        by: &Backend,
        keys: &Keys,
        message: &Blob,
        signature: &Blob,
    ) -> Result<(), Fault> {
        let task = keyed_task(self.algorithm, Operation::Verify, keys);
        let task = Task { input: message.as_input(), signature: signature.to_vec()?, ..task };
        same(&by.call(&task)?.bytes, &Blob::Bytes(vec![1]))
    }

    fn open(self, by: &Backend, keys: &Keys, sealed: &Blob, contents: &Blob) -> Result<(), Fault> {
        let operation = match self.algorithm.kind {
            Kind::Kem => Operation::Decapsulate,
            _ => Operation::Decrypt,
        };
        same(&self.call(by, operation, keys, Some(sealed))?.bytes, contents)
    }

    fn call(
        self,
        by: &Backend,
        operation: Operation,
        keys: &Keys,
        input: Option<&Blob>,
    ) -> Result<Output, Fault> {
        by.call(&Task {
            iv: test_task(self.algorithm, operation, 0).iv,
            input: input.map(Blob::as_input).unwrap_or_default(),
            ..keyed_task(self.algorithm, operation, keys)
        })
    }

    /// Tries the other backends until one succeeds or two object. Only where none of them has the
    /// operation does the backend stand in for itself, on the strength of its known answers.
    fn consult<T>(self, ask: impl Fn(&Backend) -> Result<T, Fault>) -> Result<(T, String), Fault> {
        let mut objection = None;
        let witnesses = self.all_backends.witnesses(self.algorithm);
        for witness in witnesses.filter(|witness| witness.is_independent_of(self.backend)) {
            match ask(witness) {
                Ok(answer) => return Ok((answer, witness.label.clone())),
                Err(Fault::Unsupported(_)) => {}
                Err(Fault::Stopped) => return Err(Fault::Stopped),
                Err(_) if objection.is_some() => break,
                Err(fault) => objection = Some(objected(witness, fault)),
            }
        }
        objection.map_or_else(|| Ok((ask(self.backend)?, NO_WITNESS.into())), Err)
    }
}

fn objected(witness: &Backend, fault: Fault) -> Fault {
    let label = &witness.label;
    match fault {
        Fault::Rejected(reason) => Fault::Wrong(format!("{label} rejects its output: {reason}")),
        other => other.during(&format!("checking it on {label}")),
    }
}

fn is_new_key(public_key: &[u8], test: &Keys) -> Result<(), Fault> {
    let (length, right) = (public_key.len(), test.public_key.len());
    if length != right {
        return Err(Fault::Wrong(format!("the new public key has {length} bytes, not {right}")));
    }
    match public_key == test.public_key || public_key == test.peer_key {
        true => Err(Fault::Wrong("it returned a test key in place of a new one".into())),
        false => Ok(()),
    }
}
