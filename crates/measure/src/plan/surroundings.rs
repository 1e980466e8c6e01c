//! Warns of what in the user's shell will colour the figures.

use itertools::Itertools;
use results::Scope;

use super::expand::Planned;
use crate::BackendSet;

pub(super) fn warnings(planned: &[Planned], backends: &BackendSet) -> Vec<String> {
    let used = |from: Scope| {
        let tried =
            planned.iter().filter(move |plan| plan.refusal.is_none() && plan.case.scope >= from);
        tried.map(|plan| &plan.backend).unique().filter_map(|spec| backends.find(spec))
    };
    let settings = used(Scope::Call).flat_map(|backend| {
        backend.record().environment.into_iter().map(|setting| (setting, &backend.label))
    });
    let settings = settings.into_group_map().into_iter().sorted().map(|((name, value), labels)| {
        format!(
            "{name}={value} is set, which can change the speed of {}. Unset it to measure the defaults.",
            labels.iter().join(", ")
        )
    });
    let wrappers = used(Scope::Process).filter_map(|backend| {
        Some(format!(
            "`{}` is a script, and its own time counts in the `process` figures of {}. To leave it \
             out, name the real program: `--backend {}:PATH`.",
            backend.wrapper()?,
            backend.label,
            backend.spec.name
        ))
    });
    settings.chain(wrappers).collect()
}
