//! The backends of a run: those that the user chose, and those that only check them.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use selection::BackendSpec;

use super::instance::Backend;
use crate::Fault;
use crate::scratch::Scratch;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

pub struct BackendSet {
    /// Dropped before `scratch`, so that no worker outlives its folder.
    pub(crate) backends: Vec<Backend>,
    pub(crate) scratch: Arc<Scratch>,
}

impl BackendSet {
    /// Starts nothing yet: each backend is looked for when it is first needed.
    pub fn new(specs: &[BackendSpec], timeout: Duration) -> Result<Self> {
        Self::within(specs, timeout, None)
    }

    /// As `new`, for a run with a time budget.
    pub fn within(
        specs: &[BackendSpec],
        timeout: Duration,
        budget: Option<Duration>,
    ) -> Result<Self> {
        let budget = budget.unwrap_or(Duration::MAX);
        host::allow_many_pipes();
        let scratch = Scratch::new().context("cannot make a temporary folder; set TMPDIR")?;
        let scratch = Arc::new(scratch);
        let mut specs = specs.iter().flat_map(expand).unique().collect_vec();
        let repeated = specs.iter().filter_map(|spec| spec.label.as_ref()).duplicates().next();
        ensure!(repeated.is_none(), "two backends have the label {:?}", repeated.unwrap());
        let asked_for = specs.len();
        let spares = catalogue::backends().iter().filter(|row| row.spare_witness);
        let spares = spares.map(|row| BackendSpec::named(&row.name));
        for default in default_specs().into_iter().chain(spares) {
            if !specs.iter().any(|spec| spec.name == default.name && spec.is_plain()) {
                specs.push(default);
            }
        }
        specs.extend(catalogue::backends().iter().filter_map(|row| {
            let what = row.second_opinion.clone()?;
            let label = Some(format!("{} with {what}", row.name));
            Some(BackendSpec { label, what: Some(what), ..BackendSpec::named(&row.name) })
        }));
        let new = |(label, spec)| Backend::new(label, spec, scratch.clone(), timeout, budget);
        let backends = labels(&specs, asked_for).into_iter().zip(specs).map(new).collect();
        Ok(Self { backends, scratch })
    }

    /// The backends that these specs, which the set was made with, stand for. One that was named
    /// stays even if it is missing, so that its rows can say why. No specs mean the default ones.
    pub fn chosen(&self, specs: &[BackendSpec]) -> Vec<&Backend> {
        let defaults = if specs.is_empty() { default_specs() } else { Vec::new() };
        let keeps = |backend: &&Backend| specs.contains(&backend.spec) || !is_missing(backend);
        self.wanted(specs).chain(self.wanted(&defaults)).filter(keeps).collect()
    }

    /// As `chosen`, with the missing ones too.
    pub fn wanted(&self, specs: &[BackendSpec]) -> impl Iterator<Item = &Backend> {
        specs.iter().flat_map(expand).unique().filter_map(|spec| self.find(&spec))
    }

    pub fn find(&self, spec: &BackendSpec) -> Option<&Backend> {
        self.backends.iter().find(|backend| backend.spec == *spec)
    }

    pub(crate) fn end_idle_workers(&self) {
        self.backends.iter().for_each(Backend::end_idle_worker);
    }
}

/// The built-in backends and the system's OpenSSL.
pub(crate) fn default_specs() -> Vec<BackendSpec> {
    let defaults = catalogue::backends().iter().filter(|row| row.witness_rank.is_some());
    defaults.map(|row| &row.name).sorted().map(|name| BackendSpec::named(name)).collect()
}

fn is_missing(backend: &Backend) -> bool {
    matches!(backend.fault(), Some(Fault::Unsupported(_)))
}

fn expand(spec: &BackendSpec) -> Vec<BackendSpec> {
    if spec.name != BackendSpec::ALL {
        return vec![spec.clone()];
    }
    let ours = catalogue::backends().iter().filter(|row| !row.is_users() && row.job.is_none());
    ours.map(|row| BackendSpec { no_aes: spec.no_aes, ..BackendSpec::named(&row.name) }).collect()
}

/// The shortest labels that tell the backends apart.
fn labels(specs: &[BackendSpec], asked_for: usize) -> Vec<String> {
    let mut taken = specs.iter().filter_map(|spec| spec.label.clone()).collect_vec();
    let label = |(index, spec): (usize, &BackendSpec)| {
        let short = spec.short_label();
        let is_shared =
            specs[..asked_for].iter().filter(|other| other.short_label() == short).count() > 1;
        let base = match &spec.what {
            _ if spec.label.is_some() => return short,
            Some(_) if is_shared => spec.long_label(),
            None if index >= asked_for && taken.contains(&short) => format!("default {short}"),
            _ => short,
        };
        let mut candidates = [base.clone()].into_iter().chain((2..).map(|n| format!("{base}#{n}")));
        let label =
            candidates.find(|label| !taken.contains(label)).expect("numbers do not run out");
        taken.push(label.clone());
        label
    };
    specs.iter().enumerate().map(label).collect()
}
