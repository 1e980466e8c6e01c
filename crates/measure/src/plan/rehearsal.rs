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

/// For each case in turn, why it will get no number, if it will not.
pub(super) fn faults<'l>(
    planned: &'l [Planned],
    backends: &'l BackendSet,
) -> impl Iterator<Item = Option<Fault>> {
    let (mut verifier, mut answers) = (Verifier::new(backends), HashMap::new());
    planned.iter().map(move |plan| {
        let backend = backends.find(&plan.backend)?;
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
        let answer = answers.entry(small.clone());
        answer.or_insert_with(|| prepare(&mut verifier, backend, plan, &small).err()).clone()
    })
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
    let task = Task { parameters: case.parameters.numbers(), ..checked.task.clone() };
    backend.rehearse(&task).map(drop)
}
