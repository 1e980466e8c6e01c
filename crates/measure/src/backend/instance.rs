//! One backend: finding out what it is, starting its workers, and putting questions to it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use catalogue::{Algorithm, Kind, NativeNames};
use protocol::{Greeting, Task};
use selection::BackendSpec;

use super::inherited;
use super::launching::launch;
use super::runtimes::Search;
use crate::scratch::Scratch;
use crate::worker::{Launch, Output, Process, Worker};
use crate::{Fault, stop};

/// A compiler needs far longer than a reply does.
const TIMEOUTS_PER_BUILD: u32 = 10;

pub struct Backend {
    pub label: String,
    pub(crate) spec: BackendSpec,
    scratch: Arc<Scratch>,
    pub(crate) timeout: Duration,
    /// The whole run's, which no step of finding a backend may exceed.
    budget: Duration,
    found: OnceCell<Result<Found, Fault>>,
    /// The worker that answers questions. Nothing is ever timed in it.
    answerer: RefCell<Option<Worker>>,
    /// What `prove` said of each algorithm, which is asked only once.
    pub(crate) known_answers: RefCell<HashMap<&'static str, Result<(), Fault>>>,
    /// Which algorithm its function of each kind was found to be, likewise.
    pub(crate) identities: RefCell<HashMap<Kind, Option<&'static Algorithm>>>,
}

pub(crate) struct Found {
    pub launch: Launch,
    pub greeting: Greeting,
    /// What its first worker held after the greeting, where the system tells.
    pub idle_bytes: u64,
    native_names: Option<&'static NativeNames>,
}

impl Backend {
    pub(crate) fn new(
        label: String,
        spec: BackendSpec,
        scratch: Arc<Scratch>,
        timeout: Duration,
        budget: Duration,
    ) -> Self {
        let (found, answerer, known_answers, identities) = Default::default();
        Self { label, spec, scratch, timeout, budget, found, answerer, known_answers, identities }
    }

    /// Why it cannot be used, if it cannot. The first look may compile its worker.
    pub fn fault(&self) -> Option<Fault> {
        self.found().err()
    }

    pub fn record(&self) -> results::Backend {
        let greeting = self.found().map(|found| found.greeting.clone()).unwrap_or_default();
        let variables = self.found().map(|found| inherited::variables(&self.spec, &found.launch));
        results::Backend {
            label: self.label.clone(),
            name: self.spec.name.clone(),
            no_aes: self.spec.no_aes,
            what: self.spec.shareable_what(),
            library: greeting.library,
            version: greeting.version,
            provider: greeting.provider,
            runtime: greeting.runtime,
            default_cipher: greeting.default_cipher,
            key_exchanges: greeting.key_exchanges,
            environment: variables.unwrap_or_default(),
        }
    }

    /// The script that starts its program, and so is on the clock at `process` scope.
    pub(crate) fn wrapper(&self) -> Option<String> {
        inherited::wrapper(&self.spec, &self.found().ok()?.launch)
    }

    /// One untimed call, with the nonce as it is given.
    pub fn call(&self, task: &Task) -> Result<Output, Fault> {
        self.with_worker(|worker| worker.call(task, 0))
    }

    /// The library call that its worker would time for this task.
    pub fn api(&self, task: &Task) -> Result<String, Fault> {
        self.with_worker(|worker| Ok(worker.prepare(task)?.api))
    }

    /// Has the task prepared and dropped again, and gives the worker's `api` and `notes` for it.
    pub(crate) fn rehearse(&self, task: &Task) -> Result<(String, Vec<String>), Fault> {
        self.with_worker(|worker| {
            let prepared = worker.prepare(task)?;
            let said = (prepared.api.clone(), prepared.notes.clone());
            let _there_was_no_call_to_give_an_output = worker.finish(prepared);
            Ok(said)
        })
    }

    /// Two labels for one library prove nothing about each other, and nor do two wrappers of it.
    pub(crate) fn is_independent_of(&self, other: &Self) -> bool {
        let identity = |backend: &Self| {
            let results::Backend { name, library, version, provider, .. } = backend.record();
            let is_named = |wrapped: &&str| library.contains(wrapped) || provider.contains(wrapped);
            let mut wrapped =
                catalogue::backends().iter().filter_map(|row| row.wrapped_as.as_deref());
            match wrapped.find(is_named) {
                Some(wrapped) => [wrapped.into(), String::new(), String::new()],
                None => [name, library, version],
            }
        };
        identity(self) != identity(other)
    }

    /// Where it stands among those asked to check others, if it is a default one, unchanged.
    pub(crate) fn rank_as_witness(&self) -> Option<usize> {
        self.spec.entry().filter(|_| self.spec.is_plain())?.witness_rank
    }

    pub(crate) fn found(&self) -> Result<&Found, Fault> {
        let find = || {
            let words = self.spec.words();
            let search = Search {
                command: words.as_deref(),
                answer_time: self.timeout.min(self.budget),
                build_time: (TIMEOUTS_PER_BUILD * self.timeout).min(self.budget),
                scratch: &self.scratch,
            };
            let missing =
                |why| if stop::stopped() { Fault::Stopped } else { Fault::Unsupported(why) };
            let launch = launch(&self.spec, &search).map_err(missing)?;
            let mut worker = self.spawn_from(&launch, None)?;
            worker.process.timeout = search.answer_time;
            let greeting = worker.hello()?;
            worker.process.timeout = self.timeout;
            let native_names = worker.native_names;
            let idle_bytes = host::memory(worker.process.id).map_or(0, |idle| idle.now_bytes);
            self.answerer.replace(Some(worker));
            Ok(Found { launch, greeting, idle_bytes, native_names })
        };
        self.found.get_or_init(find).as_ref().map_err(Fault::clone)
    }

    /// A new worker, not yet greeted.
    pub(crate) fn spawn(&self) -> Result<Worker, Fault> {
        let found = self.found()?;
        self.spawn_from(&found.launch, found.native_names)
    }

    /// The same, where so many processes stand for the threads of one, and so divide its heap.
    pub(crate) fn spawn_one_of(&self, processes: u32) -> Result<Worker, Fault> {
        let Found { launch, native_names, .. } = self.found()?;
        match launch.divided_heap.filter(|_| processes > 1) {
            Some(variable) => {
                self.spawn_from(&launch.clone().with_env(variable(processes)), *native_names)
            }
            None => self.spawn(),
        }
    }

    pub(crate) fn with_worker<T>(
        &self,
        work: impl FnOnce(&mut Worker) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.found()?;
        let mut worker = match self.answerer.take().filter(|worker| worker.process.is_alive()) {
            Some(worker) => worker,
            None => self.spawn().and_then(|mut worker| worker.hello().map(|_| worker))?,
        };
        let result = work(&mut worker);
        self.answerer.replace(Some(worker));
        result
    }

    /// Ends the worker that answers questions, so that it holds no memory and compiles nothing
    /// while others are timed.
    pub(crate) fn end_idle_worker(&self) {
        self.answerer.take();
    }

    fn spawn_from(
        &self,
        launch: &Launch,
        native_names: Option<&'static NativeNames>,
    ) -> Result<Worker, Fault> {
        let process = Process::spawn(launch, self.scratch.path(), self.timeout)?;
        Ok(Worker::new(process, self.scratch.clone(), native_names))
    }
}
