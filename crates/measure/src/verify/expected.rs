//! A case's request, and the proof that its output must pass.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::rc::Rc;

use catalogue::{Algorithm, Kind, Proof};
use protocol::{Operation, Scope, Task};
use results::{Case, Parameters};

use super::known_answers::{Expected, same};
use super::public_key::Counterpart;
use super::reference::{Answer, Reference, reference};
use super::tls;
use super::witnesses::NO_WITNESS;
use crate::inputs::{Message, test_task};
use crate::scratch::Blob;
use crate::worker::{LAST_CALL, Worker};
use crate::{Backend, BackendSet, Fault, Output};

pub(crate) struct CheckedTask<'l> {
    pub task: Task,
    pub(super) counterpart: Counterpart<'l>,
    /// Keeps the file that the task names.
    input: Rc<Blob>,
    /// The right output and who vouches for it; `None` where the output is random. A handshake
    /// has no output, but it has a witness.
    right: Option<(Rc<Blob>, String)>,
}

impl CheckedTask<'_> {
    /// Checks the output of call `LAST_CALL`, and says who confirmed it.
    pub(crate) fn verify(&self, output: &Output) -> Result<String, Fault> {
        let Some((right, witness)) = &self.right else {
            return self.counterpart.confirm(self.task.operation, &self.input, output);
        };
        match self.counterpart.algorithm.kind {
            Kind::Handshake => {
                return tls::check_timed(&self.task, output).map(|()| witness.clone());
            }
            Kind::Download => tls::check_download(&self.task, output)?,
            _ => {}
        }
        let against = format!("the timed output, checked against {witness}");
        same(&output.bytes, right).map_err(|fault| fault.during(&against))?;
        Ok(witness.clone())
    }

    /// Whatever authenticates must refuse this very message with one bit changed.
    pub(crate) fn try_forgery(&self, worker: &mut Worker, task: &Task) -> Result<(), Fault> {
        let Counterpart { all_backends, algorithm, .. } = self.counterpart;
        if algorithm.kind == Kind::Handshake {
            return tls::try_forgeries(all_backends, algorithm, worker, task);
        }
        let right = || self.right.iter().flat_map(|(right, _)| right.to_vec()).flatten().collect();
        let expected = Expected::of_forgery(algorithm, task.operation, right);
        // An empty message has no bit to change; forged signatures are among the known answers.
        let (Some(expected), 1..) = (expected, self.input.len()?) else { return Ok(()) };
        let forged = all_backends.scratch.tampered(&self.input)?;
        let task = Task { input: forged.as_input(), ..task.clone() };
        expected.judge(worker.call(&task, LAST_CALL)).map_err(|f| f.during("a forged message"))
    }
}

/// An algorithm's id, its message, the size of its associated data, its parameters, and whether
/// the message fits in memory.
type ReferenceKey = (&'static str, Message, u64, Parameters, bool);

/// Works out each case's right output, and keeps the messages and reference outputs that several of them share.
pub(crate) struct Verifier<'l> {
    all_backends: &'l BackendSet,
    messages: HashMap<Message, Rc<Blob>>,
    references: HashMap<ReferenceKey, Result<Reference<'l>, Fault>>,
    /// The small cases that `check_repeats` has cleared, each of which stands for many.
    pub(super) repeats_its_work: HashSet<Case>,
}

impl<'l> Verifier<'l> {
    pub(crate) fn new(all_backends: &'l BackendSet) -> Self {
        let (messages, references, repeats_its_work) = Default::default();
        Self { all_backends, messages, references, repeats_its_work }
    }

    /// Frees the disk of all but what these algorithms and messages need.
    pub(crate) fn keep_only<'a>(
        &mut self,
        needed: impl Iterator<Item = (&'a str, &'a Message)> + Clone,
    ) {
        self.messages.retain(|kept, _| needed.clone().any(|(_, message)| message == kept));
        self.references.retain(|(id, kept, ..), _| needed.clone().any(|need| need == (id, kept)));
    }

    pub(crate) fn task_for(
        &mut self,
        backend: &'l Backend,
        algorithm: &'static Algorithm,
        case: &Case,
        message: &Message,
    ) -> Result<CheckedTask<'l>, Fault> {
        let counterpart = Counterpart { all_backends: self.all_backends, backend, algorithm };
        let mut checked = CheckedTask {
            task: Task {
                scope: case.scope.min(Scope::Cold),
                chunk_bytes: case.chunk_bytes.and_then(|bytes| NonZeroUsize::new(bytes as usize)),
                threads: NonZeroUsize::new(case.threads as usize).filter(|count| count.get() > 1),
                parameters: case.parameters.numbers(),
                ..test_task(algorithm, case.operation, case.aad_bytes)
            },
            counterpart,
            input: self.message(message)?,
            right: None,
        };
        match algorithm.kind.proof() {
            Proof::Counterpart => expect_public_key(&mut checked)?,
            Proof::SameOutput => self.expect_symmetric(&mut checked, case, message)?,
            Proof::Peer => {
                let task = algorithm.handshake_task(case.operation, &case.parameters);
                checked.task = Task { chunk_bytes: checked.task.chunk_bytes, ..task };
                let witness =
                    tls::shake_with_another(self.all_backends, backend, algorithm, &checked.task)?;
                checked.right = Some((checked.input.clone(), witness));
            }
        }
        let has_secret = case.operation == Operation::Decapsulate || algorithm.kind.derives_keys();
        if case.operation.takes_message() || has_secret {
            if case.scope >= Scope::Read && matches!(*checked.input, Blob::Bytes(_)) {
                let on_disk = self.all_backends.scratch.store_on_disk(checked.input.reader()?)?;
                checked.input = on_disk.into();
            }
            checked.task.input = checked.input.as_input();
        }
        Ok(checked)
    }

    /// Checks password hashes that are already made, and says who confirmed them. The first
    /// counts as one of the two that must agree, which spares a slow hash.
    pub(crate) fn confirm_hashes(
        &mut self,
        backend: &'l Backend,
        algorithm: &'static Algorithm,
        case: &Case,
        hashes: &[Output],
    ) -> Result<String, Fault> {
        let (password, first) = (Message::secret(), Blob::Bytes(hashes[0].bytes.to_vec()?));
        self.reference(algorithm, case, &password, Some((backend, first)))?;
        let checked = self.task_for(backend, algorithm, case, &password)?;
        hashes.iter().try_fold(String::new(), |_, hash| checked.verify(hash))
    }

    fn expect_symmetric(
        &mut self,
        checked: &mut CheckedTask,
        case: &Case,
        message: &Message,
    ) -> Result<(), Fault> {
        let Counterpart { backend, algorithm, .. } = checked.counterpart;
        let Reference { output, witnesses, failure } =
            self.reference(algorithm, case, message, None)?;
        let witness = witnesses.iter().find(|witness| witness.is_independent_of(backend));
        if let (None, Some(failure)) = (witness, failure) {
            return Err(failure.clone());
        }
        let witness = witness.map_or(NO_WITNESS, |witness| &witness.label);
        let mut right = output.clone();
        if case.operation == Operation::Decrypt {
            std::mem::swap(&mut checked.input, &mut right);
            if algorithm.tag_bytes > 0 {
                number_nonce(&mut checked.task.iv, LAST_CALL);
            }
        }
        checked.right = Some((right, witness.into()));
        Ok(())
    }

    fn reference(
        &mut self,
        algorithm: &'static Algorithm,
        case: &Case,
        message: &Message,
        answered: Option<Answer<'l>>,
    ) -> Result<&Reference<'l>, Fault> {
        let (input, fits_in_memory) = (self.message(message)?, !case.is_streamed());
        let (id, parameters) = (algorithm.id.as_str(), &case.parameters);
        let key = (id, message.clone(), case.aad_bytes, parameters.clone(), fits_in_memory);
        let reference = self.references.entry(key).or_insert_with(|| {
            let task = test_task(algorithm, algorithm.kind.operations()[0], case.aad_bytes);
            let task = Task { parameters: parameters.numbers(), ..task };
            reference(self.all_backends, algorithm, &task, &input, fits_in_memory, answered)
        });
        reference.as_ref().map_err(Fault::clone)
    }

    pub(super) fn message(&mut self, message: &Message) -> Result<Rc<Blob>, Fault> {
        if !self.messages.contains_key(message) {
            self.messages.insert(message.clone(), message.make(&self.all_backends.scratch)?.into());
        }
        Ok(self.messages[message].clone())
    }
}

/// Where an operation undoes another, a different backend does the first.
fn expect_public_key(checked: &mut CheckedTask) -> Result<(), Fault> {
    let (counterpart, message) = (checked.counterpart, checked.input.clone());
    let perform = |operation| counterpart.perform(operation, message.as_input());
    checked.right = match checked.task.operation {
        operation @ (Operation::Export | Operation::Derive) => {
            perform(operation).map(|(output, witness)| Some((output.bytes.into(), witness)))?
        }
        Operation::Verify => {
            let (signed, witness) = perform(Operation::Sign)?;
            checked.task.signature = signed.bytes.to_vec()?;
            Some((Blob::Bytes(vec![1]).into(), witness))
        }
        Operation::Decrypt => {
            let (sealed, witness) = perform(Operation::Encrypt)?;
            checked.input = sealed.bytes.into();
            Some((message, witness))
        }
        Operation::Decapsulate => {
            let (mut sealed, witness) = perform(Operation::Encapsulate)?;
            checked.input = sealed.bytes.into();
            Some((Blob::Bytes(sealed.fields.bytes("secret")).into(), witness))
        }
        _ => None,
    };
    Ok(())
}

/// The nonce that an AEAD's encryption uses in the call with this number.
pub(crate) fn number_nonce(nonce: &mut [u8], call: u32) {
    let pairs = nonce.iter_mut().rev().zip(call.to_le_bytes());
    pairs.for_each(|(byte, mask)| *byte ^= mask);
}
