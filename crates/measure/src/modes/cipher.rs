//! One cipher on one backend, whose every answer a second library must give too.

use catalogue::Algorithm;
use protocol::{Input, Operation, Task};

use crate::verify::NO_WITNESS;
use crate::{Backend, BackendSet, Fault, test_task};

/// What stands for a block in a cipher that has none.
const STREAM_BLOCK_BYTES: usize = 16;

pub(super) struct Cipher<'l> {
    pub algorithm: &'static Algorithm,
    /// The test key and IV, which all messages share.
    pub task: Task,
    backend: &'l Backend,
    witness: Option<&'l Backend>,
}

impl<'l> Cipher<'l> {
    pub(super) fn proven(
        all_backends: &'l BackendSet,
        backend: &'l Backend,
        algorithm: &'static Algorithm,
    ) -> Result<Self, Fault> {
        if let Some(reason) = &algorithm.unmeasurable {
            return Err(Fault::Unsupported(reason.clone()));
        }
        backend.prove(algorithm)?;
        let witness =
            all_backends.witnesses(algorithm).find(|other| other.is_independent_of(backend));
        Ok(Self { algorithm, task: test_task(algorithm, Operation::Encrypt, 0), backend, witness })
    }

    pub(super) fn checked_by(&self) -> String {
        self.witness.map_or(NO_WITNESS, |witness| &witness.label).into()
    }

    pub(super) fn block_bytes(&self) -> usize {
        Some(self.algorithm.block_bytes).filter(|&bytes| bytes > 0).unwrap_or(STREAM_BLOCK_BYTES)
    }

    pub(super) fn encrypt(&self, plaintext: &[u8]) -> Result<Vec<u8>, Fault> {
        self.encrypt_under(&self.task.key, plaintext)
    }

    pub(super) fn encrypt_under(&self, key: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Fault> {
        let task = Task { key: key.into(), ..self.task.clone() };
        let ciphertext = self.agreed(task, plaintext)?;
        (ciphertext.filter(|ciphertext| ciphertext.len() >= plaintext.len()))
            .ok_or_else(|| Fault::Wrong("it did not encrypt the whole message".into()))
    }

    /// Encrypts, flips these bits of the ciphertext, and decrypts. `None` if that is refused.
    pub(super) fn damage(
        &self,
        plaintext: &[u8],
        bits: &[usize],
    ) -> Result<Option<Vec<u8>>, Fault> {
        let task = Task { operation: Operation::Decrypt, ..self.task.clone() };
        let ciphertext = self.encrypt(plaintext)?;
        // Otherwise a backend that refuses everything would seem to detect the damage.
        if self.agreed(task.clone(), &ciphertext)?.as_deref() != Some(plaintext) {
            return Err(Fault::Wrong("an undamaged message did not decrypt to itself".into()));
        }
        match self.agreed(task, &flipped(&ciphertext, bits))? {
            Some(damaged) if damaged.len() != plaintext.len() => {
                Err(Fault::Wrong("damage far from the padding changed the length".into()))
            }
            damaged => Ok(damaged),
        }
    }

    fn agreed(&self, task: Task, input: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
        let task = Task { input: Input::Bytes(input.into()), ..task };
        let ask = |backend: &Backend| match backend.call(&task) {
            Err(Fault::Rejected(_)) => Ok::<_, Fault>(None),
            answer => Ok(Some(answer?.bytes.to_vec()?)),
        };
        let answer = ask(self.backend)?;
        let Some(witness) = self.witness else { return Ok(answer) };
        let theirs =
            ask(witness).map_err(|f| f.during(&format!("checking on {}", witness.label)))?;
        if theirs != answer {
            let (ours, theirs) = (&self.backend.label, &witness.label);
            let reason = format!("{ours} and {theirs} {} differently", task.operation);
            return Err(Fault::Wrong(reason));
        }
        Ok(answer)
    }
}

/// Bits are counted from the first byte's highest.
pub(super) fn flipped(bytes: &[u8], bits: &[usize]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bits.iter().for_each(|bit| bytes[bit / 8] ^= 0x80 >> (bit % 8));
    bytes
}
