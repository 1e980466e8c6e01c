//! Requests whose right answer is known: published vectors, and forgeries of them.

use catalogue::{Algorithm, Answer, Keys, Kind};
use protocol::{Input, Operation, Task};

use crate::inputs::keyed_task;
use crate::scratch::Blob;
use crate::{Fault, Output};

/// One requirement, tried once. `Unsupported` means that it was skipped.
pub struct Check {
    pub name: String,
    pub result: Result<(), Fault>,
}

#[derive(Clone, Debug)]
pub(crate) struct Question {
    /// What a failure is reported as.
    pub name: String,
    pub task: Task,
    pub expected: Expected,
}

#[derive(Clone, Debug)]
pub(crate) enum Expected {
    Output(Vec<u8>),
    Rejected,
    /// A KEM answers a forgery with another secret, and does not say so.
    OtherThan(Vec<u8>),
    /// The start of a MAC's tag, or a forgery that the tag must not start with.
    Tag {
        start: Vec<u8>,
        is_genuine: bool,
    },
}

impl Question {
    pub(crate) fn judge(&self, answer: Result<Output, Fault>) -> Result<(), Fault> {
        self.expected.judge(answer).map_err(|fault| fault.during(&self.name))
    }
}

impl Expected {
    pub(crate) fn judge(&self, answer: Result<Output, Fault>) -> Result<(), Fault> {
        let accepted = || Err(Fault::Wrong("it accepted input that was tampered with".into()));
        match (self, answer) {
            (Self::Rejected | Self::OtherThan(_), Err(Fault::Rejected(_))) => Ok(()),
            (_, Err(fault)) => Err(fault),
            (Self::Rejected, Ok(_)) => accepted(),
            (Self::OtherThan(right), Ok(output)) if output.bytes.to_vec()? == *right => accepted(),
            (Self::OtherThan(_), Ok(_)) => Ok(()),
            (Self::Tag { start, is_genuine }, Ok(output)) => {
                let mut tag = output.bytes.to_vec()?;
                tag.truncate(start.len());
                match *is_genuine || tag.len() < start.len() {
                    true => same(&Blob::Bytes(tag), &Blob::Bytes(start.clone())),
                    false if tag == *start => accepted(),
                    false => Ok(()),
                }
            }
            (Self::Output(right), Ok(output)) => same(&output.bytes, &Blob::Bytes(right.clone())),
        }
    }

    /// What must happen to tampered input, where the operation authenticates it.
    pub(crate) fn of_forgery(
        algorithm: &Algorithm,
        operation: Operation,
        right_output: impl FnOnce() -> Vec<u8>,
    ) -> Option<Self> {
        match operation {
            Operation::Decrypt if algorithm.has_integrity() => Some(Self::Rejected),
            Operation::Verify => Some(Self::Rejected),
            Operation::Decapsulate => Some(Self::OtherThan(right_output())),
            _ => None,
        }
    }
}

pub(crate) fn same(output: &Blob, right: &Blob) -> Result<(), Fault> {
    let Some(offset) = output.first_difference(right)? else { return Ok(()) };
    Err(Fault::Wrong(match (output.len()?, right.len()?) {
        (length, right) if length != right => format!("the output has {length} bytes, not {right}"),
        _ => format!("the output is wrong from byte {offset} on"),
    }))
}

/// Each of the algorithm's known answers in each direction, with its forgeries.
pub(crate) fn known_answers(algorithm: &Algorithm) -> Vec<(Question, Vec<Question>)> {
    let mut questions: Vec<_> =
        algorithm.answers().flat_map(|answer| questions_from(algorithm, answer)).collect();
    if algorithm.kind.has_key_pair() {
        let keys = algorithm.test_keys();
        questions.push(Question {
            name: "exporting the test key".into(),
            task: keyed_task(algorithm, Operation::Export, &keys),
            expected: Expected::Output(keys.public_key),
        });
    }
    questions.iter().map(|question| (question.clone(), forgeries(algorithm, question))).collect()
}

fn questions_from(algorithm: &Algorithm, answer: &Answer) -> Vec<Question> {
    let keys = match answer.keys == Keys::default() {
        true => algorithm.test_keys(),
        false => answer.keys.clone(),
    };
    let ask = |operation, input: &[u8], output: &[u8]| Question {
        name: format!("the known answer for {operation} ({})", answer.source),
        task: Task {
            key: answer.key.clone(),
            iv: answer.iv.clone(),
            aad: answer.aad.clone(),
            salt: answer.salt.clone(),
            info: answer.info.clone(),
            output_bytes: algorithm.kind.derives_keys().then_some(output.len()),
            parameters: answer.parameters.numbers(),
            input: Input::Bytes(input.into()),
            no_padding: algorithm.kind == Kind::Cipher && algorithm.is_padded(),
            ..keyed_task(algorithm, operation, &keys)
        },
        expected: Expected::Output(output.into()),
    };
    let Answer { input, output, .. } = answer;
    let forwards = |operation| ask(operation, input, output);
    let backwards = ask(Operation::Decrypt, output, input);
    match algorithm.kind {
        Kind::Cipher | Kind::Aead => vec![forwards(Operation::Encrypt), backwards],
        Kind::Hash => vec![forwards(Operation::Hash)],
        Kind::Mac => vec![forwards(Operation::Mac)],
        Kind::Agreement | Kind::Password | Kind::Kdf => vec![forwards(Operation::Derive)],
        Kind::Kem => vec![forwards(Operation::Decapsulate)],
        Kind::Encryption => vec![backwards],
        Kind::Handshake | Kind::Download => Vec::new(),
        Kind::Signature => {
            let mut question = ask(Operation::Verify, input, &[1]);
            question.task.signature = output.clone();
            vec![question]
        }
    }
}

/// The question again with one bit changed, in turn, in each part that is authenticated.
fn forgeries(algorithm: &Algorithm, question: &Question) -> Vec<Question> {
    let Expected::Output(right) = &question.expected else { return Vec::new() };
    let Some(expected) = Expected::of_forgery(algorithm, question.task.operation, || right.clone())
    else {
        return Vec::new();
    };
    let forge = |part: &str, pick: fn(&mut Task) -> Option<&mut u8>| {
        let mut task = question.task.clone();
        *pick(&mut task)? ^= 1;
        Some(Question { name: format!("a forged {part}"), task, expected: expected.clone() })
    };
    fn input(task: &mut Task) -> &mut [u8] {
        match &mut task.input {
            Input::Bytes(bytes) => bytes,
            Input::Path(_) => &mut [],
        }
    }
    let last = if algorithm.tag_bytes > 0 { "tag" } else { "message" };
    let forged = [
        forge(last, |task| input(task).last_mut()),
        forge("message", |task| {
            let middle = input(task).len() / 2;
            input(task).get_mut(middle)
        }),
        forge("piece of associated data", |task| task.aad.first_mut()),
        forge("signature", |task| task.signature.iter_mut().nth_back(8)),
    ];
    forged.into_iter().flatten().collect()
}
