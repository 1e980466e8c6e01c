//! RustCrypto's X25519MLKEM768 as a group of rustls. Few systems have a second TLS library with
//! that group, so this is who checks it there.

use protocol::{Fields, Operation, Task};
use rustls::crypto::{ActiveKeyExchange, CompletedKeyExchange, SharedSecret, SupportedKxGroup};
use rustls::{Error, NamedGroup};

use crate::adapter::engine::{Library, SPARE_BYTES};
use crate::adapter::task::ValidatedTask;
use crate::libraries::rustcrypto::RustCrypto;

#[derive(Debug)]
pub(super) struct SecondHybrid;

struct KeyPair {
    seed: Vec<u8>,
    public_key: Vec<u8>,
}

/// The output of one operation, and what else it made.
fn call(task: Task, input: &[u8]) -> Result<(Vec<u8>, Fields), Error> {
    let task = ValidatedTask::new(Task { primitive: "x25519-ml-kem-768".into(), ..task }, 0);
    let made = task.and_then(|task| {
        let (mut engine, mut output) = (RustCrypto.engine(&task)?, vec![0; SPARE_BYTES as usize]);
        let written = engine.whole(&[], input, &mut output)?;
        Ok((output[..written].to_vec(), engine.kept()?))
    });
    made.map_err(|refusal| Error::General(refusal.to_string()))
}

impl SupportedKxGroup for SecondHybrid {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let (_, mut keys) = call(Task { operation: Operation::Keygen, ..Task::default() }, &[])?;
        Ok(Box::new(KeyPair { seed: keys.bytes("seed"), public_key: keys.bytes("public_key") }))
    }

    fn start_and_complete(&self, peer: &[u8]) -> Result<CompletedKeyExchange, Error> {
        let (operation, public_key) = (Operation::Encapsulate, peer.into());
        let (pub_key, mut made) = call(Task { operation, public_key, ..Task::default() }, &[])?;
        Ok(CompletedKeyExchange {
            group: self.name(),
            pub_key,
            secret: made.bytes("secret").into(),
        })
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::X25519MLKEM768
    }
}

impl ActiveKeyExchange for KeyPair {
    fn complete(self: Box<Self>, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        let task = Task { operation: Operation::Decapsulate, seed: self.seed, ..Task::default() };
        Ok(call(task, ciphertext)?.0.into())
    }

    fn pub_key(&self) -> &[u8] {
        &self.public_key
    }

    fn group(&self) -> NamedGroup {
        SecondHybrid.name()
    }
}
