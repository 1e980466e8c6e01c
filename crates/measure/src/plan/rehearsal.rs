//! Finds out for a dry run which cases their workers would refuse. It times nothing.

use std::collections::HashMap;

use protocol::{Scope, Task};
use results::Case;

use super::expand::Planned;
use crate::inputs::Message;
use crate::verify::Verifier;
use crate::{Backend, BackendSet, Fault};

/// A longer message is tried at this length, which is past every limit but the 2 GiB of `huge`.
const LONGEST_TRIED_BYTES: u64 = 16 << 10;

pub(super) struct Rehearsal<'l> {
    backends: &'l BackendSet,
    verifier: Verifier<'l>,
    answers: HashMap<Case, Option<Fault>>,
}

impl<'l> Rehearsal<'l> {
    pub(super) fn new(backends: &'l BackendSet) -> Self {
        Self { backends, verifier: Verifier::new(backends), answers: HashMap::new() }
    }

    /// Why the case will get no number, if it will not.
    pub(super) fn fault(&mut self, plan: &Planned) -> Option<Fault> {
        let backend = self.backends.find(&plan.backend)?;
        if let Some(fault) = plan.refusal.clone().or_else(|| backend.prove(plan.algorithm).err()) {
            return Some(fault);
        }
        let small = Case {
            bytes: plan.case.bytes.min(LONGEST_TRIED_BYTES),
            // A cold `prepare` does nothing, so it cannot tell what is supported.
            scope: plan.case.scope.min(Scope::File),
            jobs: 1,
            ..plan.case.clone()
        };
        let answer = self.answers.entry(small.clone());
        answer.or_insert_with(|| prepare(&mut self.verifier, backend, plan, &small).err()).clone()
    }
}

fn prepare<'l>(
    verifier: &mut Verifier<'l>,
    backend: &'l Backend,
    plan: &Planned,
    case: &Case,
) -> Result<(), Fault> {
    // The verifier works out the right output, which is quick only at a password hash's least cost.
    let (parameters, message) = match plan.algorithm.kind.derives_keys() {
        true => (plan.algorithm.trial_parameters(), Message::secret()),
        false => (case.parameters.clone(), Message::random(case.bytes)),
    };
    let cheap = Case { parameters, ..case.clone() };
    let checked = verifier.task_for(backend, plan.algorithm, &cheap, &message)?;
    let task = match plan.algorithm.kind.derives_keys() {
        true => Task { parameters: case.parameters.numbers(), ..checked.task.clone() },
        false => checked.task.clone(),
    };
    backend.with_worker(|worker| {
        let prepared = worker.prepare(&task)?;
        let _there_was_no_call_to_give_an_output = worker.finish(prepared);
        Ok(())
    })
}
