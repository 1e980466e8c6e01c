//! The suite that any worker can be held to.

use catalogue::{Algorithm, Proof};
use itertools::{Itertools, iproduct};
use protocol::{Batch, Fields, Frame, Input, Operation, Request, Scope, Task};
use results::Case;

use super::expected::{CheckedTask, Verifier};
use super::identity;
use super::known_answers::{Check, known_answers};
use crate::inputs::Message;
use crate::worker::{LAST_CALL, Worker};
use crate::{Backend, BackendSet, Fault};

/// Around one and two blocks of each size, and past the fast paths of libraries.
const RAGGED_SIZES: [u64; 10] = [0, 1, 7, 15, 16, 17, 63, 129, 1000, 8193];
/// Too large to be sent inline.
const LARGE_SIZE: u64 = 300_001;

type Requirement<'a> = &'a dyn Fn(&mut Worker) -> Result<(), Fault>;

struct Suite<'l> {
    backend: &'l Backend,
    verifier: Verifier<'l>,
    checks: Vec<(&'static str, Check)>,
}

/// Each check, with the part of the suite that it belongs to.
pub fn conformance(all_backends: &BackendSet, backend: &Backend) -> Vec<(&'static str, Check)> {
    let mut suite = Suite { backend, verifier: Verifier::new(all_backends), checks: Vec::new() };
    suite.note("protocol", "hello", backend.found().map(drop));
    let measurable = catalogue::algorithms().iter().filter(|row| row.unmeasurable.is_none());
    let mut proven = Vec::new();
    for algorithm in measurable.filter(|_| backend.found().is_ok()) {
        suite.known_answers(algorithm);
        if identity::rule_out(backend, algorithm).is_err() {
            continue;
        }
        if algorithm.kind.proof() == Proof::Counterpart {
            suite.public_key(algorithm);
        } else if algorithm.kind.proof() == Proof::Peer {
            suite.handshakes(algorithm);
        } else if algorithm.kind.derives_keys() {
            suite.derivation(algorithm);
        } else if backend.prove(algorithm).is_ok() {
            suite.ragged_messages(algorithm);
            proven.push(algorithm);
        }
    }
    // One algorithm stands for each mode of a kind, since workers share this code between primitives.
    let typical: Vec<_> = proven.into_iter().unique_by(|row| (row.kind, &row.mode)).collect();
    typical.iter().for_each(|algorithm| suite.scopes(algorithm));
    suite.protocol(&typical);
    suite.checks
}

impl<'l> Suite<'l> {
    fn note(&mut self, source: &'static str, name: impl ToString, result: Result<(), Fault>) {
        self.checks.push((source, Check { name: name.to_string(), result }));
    }

    fn known_answers(&mut self, algorithm: &Algorithm) {
        for (question, forgeries) in known_answers(algorithm) {
            let result = self.backend.ask(&question);
            for forgery in forgeries.iter().filter(|_| result.is_ok()) {
                self.note("tampering", &algorithm.id, self.backend.ask(forgery));
            }
            self.note("known answers", &algorithm.id, result);
        }
    }

    fn ragged_messages(&mut self, algorithm: &'static Algorithm) {
        // A process for each message would take minutes.
        let is_slow = self.backend.found().is_ok_and(|found| found.greeting.whole_process);
        let sizes = if is_slow { &[0, 17][..] } else { &RAGGED_SIZES };
        for (&operation, &bytes) in iproduct!(algorithm.kind.operations(), sizes) {
            let aad_bytes = if algorithm.kind.takes_aad() { bytes % 23 } else { 0 };
            let case = Case { aad_bytes, ..self.case(algorithm, operation, bytes) };
            self.check_case("ragged messages", algorithm, &case);
        }
    }

    fn public_key(&mut self, algorithm: &'static Algorithm) {
        for &operation in algorithm.kind.operations() {
            // Keys that take a random time take long, and the smallest exercises the same code.
            let is_slow = algorithm.random_time.contains(&Operation::Keygen)
                && algorithm.public_key_bytes > 256;
            if operation == Operation::Verify
                && let Err(lack @ Fault::Unsupported(_)) = self.backend.prove(algorithm)
            {
                // Another backend would first sign, which can take seconds.
                self.note("public keys", &algorithm.id, Err(lack));
            } else if !(is_slow && operation == Operation::Keygen) {
                self.check_case("public keys", algorithm, &self.case(algorithm, operation, 33));
            }
        }
    }

    fn derivation(&mut self, algorithm: &'static Algorithm) {
        if self.backend.prove(algorithm).is_err() {
            return;
        }
        let parameters = algorithm.trial_parameters();
        let case = Case { parameters, ..self.case(algorithm, Operation::Derive, 0) };
        for scope in [Scope::Call, Scope::Setup, Scope::File, Scope::Cold] {
            self.check_case("key derivation", algorithm, &Case { scope, ..case.clone() });
        }
        let (backend, checked) = (self.backend, self.checked(algorithm, &case));
        let spoilt = checked.and_then(|it| backend.with_worker(|worker| spoils(worker, &it)));
        self.note("key derivation", format!("spoiling the output of {}", algorithm.id), spoilt);
    }

    /// Each end with each word of each parameter.
    fn handshakes(&mut self, algorithm: &'static Algorithm) {
        if matches!(self.backend.prove(algorithm), Err(Fault::Unsupported(_))) {
            return;
        }
        let usual = &algorithm.default_parameters();
        let words = algorithm.word_parameters.iter().flat_map(|own| iproduct!([own], &own.words));
        let all = words.map(|(own, word)| usual.with(&own.name, word.as_str()));
        for (parameters, &side) in iproduct!(all.unique(), algorithm.kind.operations()) {
            let case = Case { parameters, ..self.case(algorithm, side, 0) };
            self.check_case("handshakes", algorithm, &case);
        }
    }

    fn scopes(&mut self, algorithm: &'static Algorithm) {
        let ways = [
            (Scope::Call, None, LARGE_SIZE),
            (Scope::Call, Some(7), 100),
            (Scope::Setup, None, 100),
            (Scope::Read, None, 100),
            (Scope::Read, Some(32), 100),
            (Scope::File, None, 0),
            (Scope::File, None, LARGE_SIZE),
            (Scope::File, Some(5), 100),
            (Scope::File, Some(4096), 8192),
            (Scope::Cold, None, 100),
        ];
        for (&operation, (scope, chunk_bytes, bytes)) in
            iproduct!(algorithm.kind.operations(), ways)
        {
            let case = Case { scope, chunk_bytes, ..self.case(algorithm, operation, bytes) };
            self.check_case("scopes and chunks", algorithm, &case);
        }
    }

    fn case(&self, algorithm: &Algorithm, operation: Operation, bytes: u64) -> Case {
        Case::new(&algorithm.id, operation, bytes, &self.backend.label)
    }

    fn checked(
        &mut self,
        algorithm: &'static Algorithm,
        case: &Case,
    ) -> Result<CheckedTask<'l>, Fault> {
        let derives = algorithm.kind.derives_keys();
        let message = if derives { Message::secret() } else { Message::random(case.bytes) };
        self.verifier.task_for(self.backend, algorithm, case, &message)
    }

    /// Several calls, as in a timed batch, so that state left by one call shows in the next.
    fn check_case(&mut self, source: &'static str, algorithm: &'static Algorithm, case: &Case) {
        if case.operation.takes_message() && algorithm.refuses(case.bytes).is_some() {
            return;
        }
        let backend = self.backend;
        let result = self.checked(algorithm, case).and_then(|checked| {
            let untimed = u32::from(case.scope != Scope::Cold);
            let batch = Batch { untimed, ..Batch::once(LAST_CALL - untimed) };
            let (_, output) = backend.with_worker(|worker| worker.perform(&checked.task, batch))?;
            checked.verify(&output)?;
            backend.with_worker(|worker| checked.try_forgery(worker, &checked.task))
        });
        let pieces =
            case.chunk_bytes.map(|bytes| format!(" in pieces of {bytes}")).unwrap_or_default();
        self.note(source, format!("{case} at {} scope{pieces}", case.scope), result);
    }

    fn protocol(&mut self, algorithms: &[&'static Algorithm]) {
        let checked = |&algorithm: &&'static Algorithm| {
            let case = self.case(algorithm, algorithm.kind.operations()[0], 100);
            let checked = self.checked(algorithm, &case).ok()?;
            // A backend may have only the other direction.
            let lacks = matches!(self.backend.call(&checked.task), Err(Fault::Unsupported(_)));
            (!lacks).then_some(checked)
        };
        let tasks: Vec<CheckedTask> = algorithms.iter().filter_map(checked).collect();
        let Some(first) = tasks.first() else { return };
        let requirements: [(&str, Requirement); 5] = [
            ("several cases at once", &|worker| several_at_once(worker, &tasks)),
            ("spoiling the output", &|worker| {
                tasks.iter().try_for_each(|checked| spoils(worker, checked))
            }),
            ("unknown fields and requests", &|worker| refuses_the_unknown(worker, &first.task)),
            ("carrying on after an error", &|worker| survives_errors(worker, first)),
            ("exiting at the end of input", &|worker| worker.process.close().map(drop)),
        ];
        for (name, requirement) in requirements {
            self.note("protocol", name, self.backend.with_worker(requirement));
        }
    }
}

fn several_at_once(worker: &mut Worker, tasks: &[CheckedTask]) -> Result<(), Fault> {
    let twice = tasks.iter().chain(tasks);
    let held: Vec<_> = twice
        .map(|checked| Ok((checked, worker.prepare(&checked.task)?)))
        .collect::<Result<_, Fault>>()?;
    for (number, (_, case)) in iproduct!([1, LAST_CALL], held.iter().rev()) {
        worker.run(case, Batch::once(number))?;
    }
    held.into_iter().try_for_each(|(checked, case)| checked.verify(&worker.finish(case)?).map(drop))
}

fn spoils(worker: &mut Worker, checked: &CheckedTask) -> Result<(), Fault> {
    let case = worker.prepare(&checked.task)?;
    worker.run(&case, Batch { first_call: LAST_CALL, untimed: 1, ..Batch::default() })?;
    match worker.finish(case).and_then(|output| checked.verify(&output)) {
        Ok(_) => Err(Fault::Wrong("the output of the untimed calls was left whole".into())),
        Err(_) if worker.process.is_alive() => Ok(()),
        Err(fault) => Err(fault),
    }
}

fn refuses_the_unknown(worker: &mut Worker, task: &Task) -> Result<(), Fault> {
    let prepare =
        |task: Task| Frame::from(Request::Prepare { case: 0, task: worker.as_sent(&task) });
    let with =
        |frame: Frame, name, value| Frame { fields: frame.fields.with(name, value), ..frame };
    let run = Frame::from(Request::Run { case: 0, batch: Batch::once(0) });
    let known = prepare(task.clone());
    let unknown = [
        ("field of `run`", with(run, "from_the_future", "1")),
        ("field of `prepare`", with(prepare(task.clone()), "from_the_future", "1")),
        ("scope", with(prepare(task.clone()), "scope", "from_the_future")),
        ("primitive", prepare(Task { primitive: "from-the-future".into(), ..task.clone() })),
        ("mode", prepare(Task { mode: "from-the-future".into(), ..task.clone() })),
        ("request", Frame::new("from_the_future", Fields::default())),
    ];
    worker.process.send(known)?;
    worker.process.receive()?;
    for (what, frame) in unknown {
        worker.process.send(frame)?;
        match worker.process.receive() {
            Err(Fault::Unsupported(_)) => {}
            Err(fault) if !worker.process.is_alive() => return Err(fault),
            _ => return Err(Fault::Wrong(format!("an unknown {what} was not `unsupported`"))),
        }
    }
    Ok(())
}

fn survives_errors(worker: &mut Worker, checked: &CheckedTask) -> Result<(), Fault> {
    let missing = Task { input: Input::Path("no such file".into()), ..checked.task.clone() };
    match worker.call(&missing, 0) {
        Ok(_) => Err(Fault::Wrong("it worked on a file that does not exist".into())),
        Err(fault) if !worker.process.is_alive() => Err(fault),
        Err(_) => checked.verify(&worker.call(&checked.task, LAST_CALL)?).map(drop),
    }
}
