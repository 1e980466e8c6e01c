//! The right output for a symmetric algorithm or a hash, by the agreement of two libraries.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::num::NonZeroUsize;
use std::rc::Rc;

use catalogue::Algorithm;
use itertools::Itertools;
use protocol::{Operation, Scope, Task};

use crate::scratch::Blob;
use crate::worker::LAST_CALL;
use crate::{Backend, BackendSet, Fault};

/// Above this a reference is streamed where the library can, so that it needs no memory.
const STREAMED_BYTES: u64 = 16 << 20;

pub(crate) struct Reference<'l> {
    pub output: Rc<Blob>,
    /// Two that agree, or the only one that has the algorithm.
    pub witnesses: Vec<&'l Backend>,
    /// Why there is only one, where a built-in backend has the algorithm but failed.
    pub failure: Option<Fault>,
}

/// A backend's output, which is not yet known to be right.
pub(crate) type Answer<'l> = (&'l Backend, Blob);

/// Asks one backend after another until two agree, so that a third decides a dispute. One that has
/// `answered` already counts as the first.
pub(crate) fn reference<'l>(
    all_backends: &'l BackendSet,
    algorithm: &'static Algorithm,
    task: &Task,
    message: &Blob,
    fits_in_memory: bool,
    answered: Option<Answer<'l>>,
) -> Result<Reference<'l>, Fault> {
    if let Some(mode) = algorithm.mode_facts().and_then(|mode| mode.interleaves.as_deref()) {
        return interleaved(all_backends, algorithm, mode, task, message);
    }
    let task = Task { input: message.as_input(), ..task.clone() };
    let streamed = message.len()? > STREAMED_BYTES || !fits_in_memory;
    let streamed = (streamed && matches!(message, Blob::File(_))).then(|| Task {
        scope: Scope::File,
        chunk_bytes: NonZeroUsize::new(64 << 10),
        ..task.clone()
    });
    let ways = streamed.iter().chain((fits_in_memory || streamed.is_none()).then_some(&task));

    let mut answers = Vec::from_iter(answered);
    let mut refusal = Fault::Unsupported("no backend could make a reference output".into());
    let mut failure = None;
    for witness in all_backends.witnesses(algorithm) {
        if !answers.iter().all(|(asked, _)| asked.is_independent_of(witness)) {
            continue;
        }
        let call = |task| witness.with_worker(|worker| worker.call(task, LAST_CALL));
        let output = match ways.clone().map(call).find_or_last(Result::is_ok) {
            Some(Ok(output)) => output.bytes,
            Some(Err(fault)) => {
                refusal =
                    fault.during(&format!("making the reference output on {}", witness.label));
                if witness.rank_as_witness().is_some() && !matches!(refusal, Fault::Unsupported(_))
                {
                    failure = Some(refusal.clone());
                }
                continue;
            }
            None => continue,
        };
        for (earlier, answer) in &answers {
            if answer.first_difference(&output)?.is_none() {
                let witnesses = vec![*earlier, witness];
                return Ok(Reference { output: output.into(), witnesses, failure: None });
            }
        }
        answers.push((witness, output));
    }
    if answers.len() > 1 {
        let labels = answers.iter().map(|(witness, _)| &witness.label).join(" and ");
        return Err(Fault::Wrong(format!("{labels} disagree, and no other backend can decide")));
    }
    let (witness, output) = answers.pop().ok_or(refusal)?;
    Ok(Reference { output: output.into(), witnesses: vec![witness], failure })
}

/// No library has an interleaved mode, so its reference is the plain mode run on each lane.
fn interleaved<'l>(
    all_backends: &'l BackendSet,
    algorithm: &Algorithm,
    mode: &str,
    task: &Task,
    message: &Blob,
) -> Result<Reference<'l>, Fault> {
    let is_plain = |plain: &&Algorithm| {
        (&plain.primitive, plain.key_bytes, plain.mode.as_str())
            == (&algorithm.primitive, algorithm.key_bytes, mode)
    };
    let plain = catalogue::algorithms().iter().find(is_plain).expect("each lane's mode is listed");
    let block = algorithm.block_bytes;
    let padding = block as u64 - message.len()? % block as u64;
    let blocks = (message.len()? + padding) as usize / block;
    let ivs = task.iv.chunks(block).take(blocks).collect_vec();

    let paths: Vec<_> = ivs.iter().map(|_| all_backends.scratch.new_path()).try_collect()?;
    let mut lanes: Vec<_> =
        paths.iter().map(|p| File::create(p).map(BufWriter::new)).try_collect()?;
    let mut padded = message.reader()?.chain(io::repeat(padding as u8));
    let mut piece = vec![0; block];
    for index in 0..blocks {
        padded.read_exact(&mut piece)?;
        lanes[index % ivs.len()].write_all(&piece)?;
    }
    lanes.iter_mut().try_for_each(Write::flush)?;

    let encrypt = |(iv, path): (&&[u8], _)| {
        let (key, iv) = (task.key.clone(), iv.to_vec());
        let task = Task { key, iv, no_padding: true, ..plain.task(Operation::Encrypt) };
        reference(all_backends, plain, &task, &Blob::File(path), true, None)
    };
    let encrypted: Vec<_> = ivs.iter().zip(paths).map(encrypt).try_collect()?;

    let mut lanes: Vec<_> = encrypted.iter().map(|lane| lane.output.reader()).try_collect()?;
    let path = all_backends.scratch.new_path()?;
    let mut output = BufWriter::new(File::create(&path)?);
    for index in 0..blocks {
        lanes[index % ivs.len()].read_exact(&mut piece)?;
        output.write_all(&piece)?;
    }
    output.flush()?;
    Ok(Reference {
        output: Blob::File(path).into(),
        witnesses: encrypted[0].witnesses.clone(),
        failure: encrypted[0].failure.clone(),
    })
}
