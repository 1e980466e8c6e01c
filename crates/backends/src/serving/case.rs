//! One prepared case of a library: what each scope puts on the clock.

use std::hint::black_box;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Instant;

use protocol::{Batch, Fields, Input, Operation, Reply, Scope, Step, Task};

use crate::adapter::engine::{Built, Device, Engine, Library, SPARE_BYTES};
use crate::adapter::engines::hybrid;
use crate::adapter::engines::split::Pool;
use crate::adapter::message::buffer::Buffer;
use crate::adapter::message::files;
use crate::adapter::message::nonce::Nonce;
use crate::adapter::message::pieces::{Files, HELD_BACK_BYTES, Pieces};
use crate::adapter::message::step_clock::StepClock;
use crate::adapter::prepared::{NewCase, Prepared, call_numbers};
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::scheme::Scheme;
use crate::adapter::task::{Family, ValidatedTask};

pub(crate) struct Case {
    library: &'static dyn Library,
    task: ValidatedTask,
    nonce: Nonce,
    pool: Option<Pool>,
    /// At `call` scope `prepare` builds it once. At the others each call builds its own.
    engine: Option<Box<dyn Engine>>,
    input: Buffer,
    output: Buffer,
    written: usize,
    /// The files that each call reads and writes.
    source: Option<PathBuf>,
    sink: Option<PathBuf>,
    clock: StepClock,
}

impl Case {
    pub(crate) fn prepare(library: &'static dyn Library, task: Task) -> NewCase {
        if task.scope == Scope::Process {
            return unsupported("`process` scope is measured from outside, around a `cold` call");
        }
        let bytes = files::length(&task.input)?;
        let task = ValidatedTask::new(task, bytes)?;
        let mut case = Self {
            library,
            nonce: Nonce::of(&task),
            pool: Pool::for_task(&task)?,
            engine: None,
            input: Buffer::default(),
            output: Buffer::default(),
            written: 0,
            source: match &task.input {
                Input::Path(path) if task.scope >= Scope::Read => Some(path.clone()),
                _ => None,
            },
            sink: files::written_by_each_call(&task)?,
            clock: StepClock::default(),
            task,
        };
        let mut reply = Fields::default();
        if case.task.scope != Scope::Cold {
            let about = case.engine.insert(case.build()?).about();
            let spares_its_copy = about.works_in_place && case.source.is_some();
            let mut notes: Vec<_> = about.notes.split(',').collect();
            notes.retain(|&note| !(spares_its_copy && note == "copies"));
            reply = reply.with("api", about.api).with("notes", notes.join(","));
        }
        case.allocate()?;
        Ok((Box::new(case), reply))
    }

    fn build(&self) -> Built {
        let engine = match (&self.pool, self.task.family) {
            (Some(pool), _) => pool.engine(self.library, &self.task),
            (None, Family::PublicKey(Scheme::Hybrid(_))) => {
                hybrid::engine(self.library, &self.task)
            }
            (None, _) => self.library.engine(&self.task),
        }?;
        if self.task.chunk_bytes.is_some() && !engine.about().streams {
            return Err(engine.about().cannot_stream());
        }
        Ok(engine)
    }

    fn chunk_bytes(&self) -> Option<u64> {
        self.task.chunk_bytes.map(|bytes| bytes.get() as u64)
    }

    /// Whether the message passes from file to file without ever being held whole.
    fn streams(&self) -> bool {
        self.sink.is_some() && self.task.chunk_bytes.is_some()
    }

    fn buffer(&self, bytes: u64) -> Result<Buffer> {
        match self.library.device().filter(|_| self.task.scope != Scope::Cold) {
            Some(device) => device.buffer(bytes),
            None => Buffer::new(bytes),
        }
    }

    fn take_kernel_ns(&self) -> Result<Option<u128>> {
        let time = self.library.device().map(Device::take_kernel_time).transpose()?;
        Ok(time.map(|time| time.as_nanos()).filter(|&ns| ns > 0))
    }

    fn allocate(&mut self) -> Result<()> {
        let held = match self.chunk_bytes().filter(|_| self.streams()) {
            Some(chunk) => self.task.bytes.min(chunk.saturating_add(HELD_BACK_BYTES)),
            None => self.task.bytes,
        };
        self.input = self.buffer(if self.source.is_some() { held } else { self.task.bytes })?;
        match std::mem::take(&mut self.task.given.input) {
            Input::Bytes(bytes) => self.input.copy_from_slice(&bytes),
            Input::Path(path) if self.source.is_none() => files::read(&path, &mut self.input)?,
            Input::Path(_) => {}
        }
        let passes_through = matches!(self.task.operation, Operation::Encrypt | Operation::Decrypt);
        self.output = self.buffer(SPARE_BYTES + if passes_through { held } else { 0 })?;
        Ok(())
    }

    fn spoil(&mut self) -> Result<()> {
        self.output.spoil();
        if let Some(engine) = &mut self.engine {
            engine.forget();
        }
        self.sink.as_deref().map_or(Ok(()), files::remove)
    }

    fn calls(&mut self, numbers: Range<u64>) -> Result<()> {
        if numbers.is_empty() {
            return Ok(());
        }
        let outcome = match (&mut self.engine, self.task.scope, self.task.chunk_bytes) {
            (Some(engine), Scope::Call, None) => engine
                .repeat(numbers, &mut self.nonce, &self.input, &mut self.output)
                .map(|written| self.written = written),
            _ => numbers.into_iter().try_for_each(|number| self.call(number)),
        };
        // A failed call leaves no output, least of all plaintext whose tag was bad.
        if outcome.is_err() {
            self.written = 0;
            self.spoil()?;
        }
        outcome
    }

    fn call(&mut self, number: u64) -> Result<()> {
        let (chunk, streams) = (self.chunk_bytes(), self.streams());
        let engine = match self.engine.take().filter(|_| self.task.scope == Scope::Call) {
            Some(prepared) => prepared,
            None => self.build()?,
        };
        let engine = self.engine.insert(engine);
        let iv = self.nonce.for_call(number);
        // An API that works in place has the file read straight to where it wants it.
        let in_place = self.source.is_some() && engine.about().works_in_place;
        let (length, clock) = (self.input.len(), &mut self.clock);
        clock.end(Step::Setup);
        if let (Some(path), false) = (&self.source, streams) {
            files::read(path, if in_place { &mut self.output[..length] } else { &mut self.input })?;
            clock.end(Step::Read);
        }
        let Some(chunk) = chunk else {
            self.written = match in_place {
                true => engine.in_place(iv, &mut self.output, length)?,
                false => engine.whole(iv, &self.input, &mut self.output)?,
            };
            clock.end(Step::Cipher);
            if let Some(sink) = &self.sink {
                files::write(sink, &self.output[..self.written])?;
                clock.end(Step::Write);
            }
            return Ok(());
        };
        let mut message = Pieces::new(&mut self.input, &mut self.output, self.task.bytes, chunk);
        if let Some(sink) = &self.sink {
            let reader = self.source.as_deref().map(files::open).transpose()?;
            clock.end(Step::Read);
            let writer = files::create(sink)?;
            clock.end(Step::Write);
            message = message.between(Files { reader, writer, clock });
        }
        engine.pieces(iv, &mut message)?;
        self.written = message.written();
        // This closes the files, which is all that is left of a streamed message.
        drop(message);
        self.clock.end(if streams { Step::Write } else { Step::Cipher });
        Ok(())
    }

    fn make_room_for_a_copy(&mut self) -> Result<()> {
        if self.task.scope > Scope::Setup {
            return unsupported("a plain copy is timed in memory, at `call` or `setup` scope");
        }
        if self.output.len() < self.input.len() {
            self.output = self.buffer(self.task.bytes)?;
        }
        Ok(())
    }

    fn copies(&mut self, numbers: Range<u64>) -> Result<()> {
        let (input, output) = (&*self.input, &mut self.output[..self.input.len()]);
        for _ in numbers {
            match (&self.pool, self.library.device()) {
                (Some(pool), _) => pool.copy(input, output)?,
                (_, Some(device)) => device.copy(input, output)?,
                _ => black_box(&mut *output).copy_from_slice(black_box(input)),
            }
            self.written = input.len();
        }
        Ok(())
    }
}

impl Prepared for Case {
    fn run(&mut self, batch: Batch) -> Reply {
        let (untimed, timed) = call_numbers(batch)?;
        let work = if batch.copy { Self::copies } else { Self::calls };
        if batch.copy {
            self.make_room_for_a_copy()?;
        }
        work(self, untimed)?;
        self.take_kernel_ns()?;
        self.spoil()?;
        let start = Instant::now();
        self.clock = StepClock::started(start, self.task.scope, self.input.len());
        work(self, timed)?;
        let wall = start.elapsed();
        if batch.copy && batch.timed > 0 && self.output[..self.written] != *self.input {
            return Err(failed("the copy differs from its input"));
        }
        let reply = Fields::default().with("wall_ns", wall.as_nanos());
        Ok(self.clock.steps().added_to(reply).with_some("kernel_ns", self.take_kernel_ns()?))
    }

    fn finish(self: Box<Self>, output_path: Option<PathBuf>) -> Reply {
        let kept = self.engine.map(|engine| engine.kept()).transpose()?.unwrap_or_default();
        match self.sink {
            Some(_) => Ok(kept),
            None => files::hand_over(&self.output[..self.written], output_path, kept),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    struct LookUps(AtomicU32);

    impl Library for LookUps {
        fn greeting(&self) -> Result<protocol::Greeting> {
            crate::libraries::ring::Ring.greeting()
        }

        fn engine(&self, task: &ValidatedTask) -> Built {
            self.0.fetch_add(1, Ordering::Relaxed);
            crate::libraries::ring::Ring.engine(task)
        }
    }

    #[test]
    fn look_up_is_on_the_clock_at_setup_scope_and_off_it_at_call_scope() {
        static LIBRARY: LookUps = LookUps(AtomicU32::new(0));
        for (scope, look_ups) in [(Scope::Call, 0), (Scope::Setup, 10)] {
            let task = Task {
                primitive: "sha256".into(),
                operation: Operation::Hash,
                scope,
                ..Task::default()
            };
            let (mut case, _) = Case::prepare(&LIBRARY, task).unwrap();
            LIBRARY.0.store(0, Ordering::Relaxed);
            case.run(Batch { timed: 10, ..Batch::default() }).unwrap();
            assert_eq!(LIBRARY.0.load(Ordering::Relaxed), look_ups);
        }
    }
}
