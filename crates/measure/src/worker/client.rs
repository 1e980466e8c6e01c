//! The requests, as the coordinator makes them.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use catalogue::NativeNames;
use host::ProcessUsage;
use itertools::Itertools;
use protocol::{Batch, Fields, Greeting, Input, Refusal, Request, Scope, Steps, Task};
use tempfile::TempPath;

use super::process::Process;
use crate::Fault;
use crate::scratch::{Blob, INLINE_BYTES, Scratch};

/// Every process ends each case on this call, so that one reference output serves them all.
pub(crate) const LAST_CALL: u32 = u32::MAX;

pub(crate) struct Worker {
    pub process: Process,
    scratch: Arc<Scratch>,
    cases_prepared: u32,
    /// `None` unless the backend's greeting asked: a worker refuses fields that it does not know.
    /// Later workers of the backend get it without a greeting.
    pub native_names: Option<&'static NativeNames>,
}

/// A case that a worker holds.
pub(crate) struct Prepared {
    number: u32,
    output: Destination,
    pub api: String,
    pub notes: Vec<String>,
}

enum Destination {
    Reply,
    WrittenByFinish(TempPath),
    WrittenByCalls(TempPath),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    /// The timed calls, by the worker's clock.
    pub wall: Duration,
    /// The whole request, by ours, less `peer`.
    pub round_trip: Duration,
    /// In handshakes, the time of the end that is not being measured.
    pub peer: Duration,
    /// The part of `wall` for which a device ran its kernel, by the device's clock.
    pub kernel_ns: Option<u64>,
    /// The parts of `wall`, where the worker timed them.
    pub steps: Option<Steps>,
    /// What whole processes used, where the calls were that.
    pub usage: Option<ProcessUsage>,
}

/// What the last call made.
#[derive(Debug)]
pub struct Output {
    pub bytes: Blob,
    /// Generated keys and secrets.
    pub fields: Fields,
}

impl Worker {
    pub(crate) fn new(
        process: Process,
        scratch: Arc<Scratch>,
        native_names: Option<&'static NativeNames>,
    ) -> Self {
        Self { process, scratch, cases_prepared: 0, native_names }
    }

    pub(crate) fn hello(&mut self) -> Result<Greeting, Fault> {
        let greeting = Greeting::try_from(self.ask(Request::Hello)?).map_err(bad_reply)?;
        let table = Some(greeting.native_names.as_str()).filter(|table| !table.is_empty());
        self.native_names = table.map(NativeNames::find).transpose().map_err(bad_reply)?;
        Ok(greeting)
    }

    /// The task with the fields that only some workers are sent.
    pub(crate) fn as_sent(&self, task: &Task) -> Box<Task> {
        let native_name = self.native_names.map(|names| names.of(task)).unwrap_or_default();
        Box::new(Task { native_name, ..task.clone() })
    }

    pub(crate) fn prepare(&mut self, task: &Task) -> Result<Prepared, Fault> {
        let mut task = self.as_sent(task);
        let is_large = match &task.input {
            Input::Bytes(bytes) => bytes.len() as u64 > INLINE_BYTES,
            Input::Path(_) => true,
        };
        let output = if task.scope >= Scope::File {
            let path = self.scratch.new_path()?;
            task.output_path = Some(path.to_path_buf());
            Destination::WrittenByCalls(path)
        } else if is_large {
            Destination::WrittenByFinish(self.scratch.new_path()?)
        } else {
            Destination::Reply
        };
        self.cases_prepared += 1;
        let number = self.cases_prepared;
        let mut reply = self.ask(Request::Prepare { case: number, task })?;
        let notes = reply.text("notes");
        let notes = notes.split(',').map(str::trim).filter(|note| !note.is_empty());
        let notes = notes.map(Into::into).collect();
        Ok(Prepared { number, output, api: reply.text("api"), notes })
    }

    pub(crate) fn run(&mut self, case: &Prepared, batch: Batch) -> Result<Timing, Fault> {
        let started = self.begin_run(case, batch)?;
        self.end_run(started)
    }

    /// The first half of `run`, so that several workers can run at once.
    fn begin_run(&mut self, case: &Prepared, batch: Batch) -> Result<Instant, Fault> {
        let started = Instant::now();
        self.process.send(Request::Run { case: case.number, batch })?;
        Ok(started)
    }

    fn end_run(&mut self, started: Instant) -> Result<Timing, Fault> {
        let reply = self.process.receive()?;
        let timing = read_timing(reply, started.elapsed()).map_err(bad_reply)?;
        let Timing { wall, round_trip, .. } = timing;
        // The slack is for a worker whose clock is slewed differently from ours.
        if wall > round_trip.mul_f64(1.01) {
            return Err(Fault::Failed(format!(
                "the worker's time is false: it reported {wall:.1?} for a request that took {round_trip:.1?}"
            )));
        }
        Ok(timing)
    }

    pub(crate) fn step(
        &mut self,
        case: &Prepared,
        is_new: bool,
        input: Vec<u8>,
    ) -> Result<Fields, Fault> {
        self.ask(Request::Step { case: case.number, is_new, input })
    }

    pub(crate) fn finish(&mut self, case: Prepared) -> Result<Output, Fault> {
        let output_path = match &case.output {
            Destination::WrittenByFinish(path) => Some(path.to_path_buf()),
            _ => None,
        };
        let mut fields = self.ask(Request::Finish { case: case.number, output_path })?;
        let bytes = match case.output {
            Destination::WrittenByFinish(path) | Destination::WrittenByCalls(path)
                if path.is_file() =>
            {
                Blob::File(path)
            }
            Destination::WrittenByCalls(_) => Blob::Bytes(Vec::new()),
            _ => Blob::Bytes(fields.bytes("output")),
        };
        Ok(Output { bytes, fields })
    }

    pub(crate) fn call(&mut self, task: &Task, number: u32) -> Result<Output, Fault> {
        Ok(self.perform(task, Batch::once(number))?.1)
    }

    /// Prepares, runs one batch and finishes: the path that timed calls take.
    pub(crate) fn perform(&mut self, task: &Task, batch: Batch) -> Result<(Timing, Output), Fault> {
        let case = self.prepare(task)?;
        let timing = self.run(&case, batch);
        // Also after a refusal, to free its buffers.
        let output = self.finish(case);
        Ok((timing?, output?))
    }

    fn ask(&mut self, request: Request) -> Result<Fields, Fault> {
        self.process.send(request)?;
        self.process.receive()
    }
}

/// Runs a batch in each worker at once. They share one wall time: from the first one's start to the
/// last one's end.
pub(crate) fn run_together(
    jobs: Vec<(&mut Worker, &Prepared)>,
    batch: Batch,
) -> Result<Timing, Fault> {
    let started = Instant::now();
    let begun = jobs.into_iter().map(|(it, case)| (it.begin_run(case, batch), it)).collect_vec();
    // Every reply is read, even after a failure, or it would answer the next request.
    let timings = begun.into_iter().map(|(at, worker)| worker.end_run(at?)).collect_vec();
    let timings: Vec<_> = timings.into_iter().try_collect()?;
    let (wall, usage) = (started.elapsed(), timings.iter().map(|timing| timing.usage).sum());
    Ok(match timings[..] {
        [alone] => alone,
        _ => Timing { wall, round_trip: wall, usage, ..Timing::default() },
    })
}

fn read_timing(mut reply: Fields, round_trip: Duration) -> Result<Timing, Refusal> {
    let usage = match reply.optional("user_ns")? {
        Some(user_ns) => Some(ProcessUsage {
            user_ns,
            system_ns: reply.required("system_ns")?,
            peak_memory_bytes: reply.required("peak_memory_bytes")?,
        }),
        None => None,
    };
    let wall = Duration::from_nanos(reply.required("wall_ns")?);
    let peer = Duration::from_nanos(reply.optional("peer_ns")?.unwrap_or(0));
    let kernel_ns = reply.optional("kernel_ns")?.filter(|&ns| ns > 0);
    let steps = Steps::taken_from(&mut reply)?;
    if steps.is_some_and(|steps| u128::from(steps.total_ns()) > wall.as_nanos()) {
        return Err(Refusal::Error("its steps add up to more than `wall_ns`".into()));
    }
    Ok(Timing { wall, round_trip: round_trip.saturating_sub(peer), peer, kernel_ns, steps, usage })
}

fn bad_reply(cause: impl Display) -> Fault {
    Fault::Failed(format!("the worker broke the protocol: {cause}"))
}
