//! A case that has passed its first call, and is being timed.

use std::time::Duration;

use catalogue::Algorithm;
use results::{Case, Scope, Work};

use super::batch_size::BatchSize;
use super::samples::{CaseSamples, PassSamples};
use crate::backend::Found;
use crate::verify::CheckedTask;
use crate::{Backend, Fault};

pub(super) struct CaseState<'l> {
    pub case: &'l Case,
    pub algorithm: &'static Algorithm,
    pub backend: &'l Backend,
    pub found: &'l Found,
    pub checked: CheckedTask<'l>,
    /// The same work on a short message, with which a JIT is warmed.
    pub short: Option<CheckedTask<'l>>,
    /// The time of its very first call, one-off costs and all, and with its launch if each has one.
    pub first_call: Duration,
    /// The time of a call in the last batch that was long enough for our stopwatch to check.
    pub long_batch_call: Duration,
    /// Measured in its first pass, and corrected after each.
    pub size: Option<BatchSize>,
    pub samples: CaseSamples,
    pub fault: Option<Fault>,
}

impl CaseState<'_> {
    /// Whether each of its calls is the first of a new worker.
    pub(super) fn is_fresh(&self) -> bool {
        self.case.scope >= Scope::Cold && !self.found.greeting.whole_process
    }

    pub(super) fn is_steady(&self) -> bool {
        self.samples.facts.work == Work::Steady
    }

    /// Pinning would put threads, jobs and the helpers of a starting runtime on one core.
    pub(super) fn is_pinned(&self) -> bool {
        let has_own_threads = self.samples.facts.notes.iter().any(|note| note == "threads");
        let is_alone = (self.case.threads, self.case.jobs) == (1, 1) && !has_own_threads;
        self.case.scope < Scope::Cold && is_alone
    }

    /// The time of a call, once a pass has measured it. A launch's own cost is counted apart.
    pub(super) fn call_time(&self) -> Option<Duration> {
        let launch =
            if self.case.scope >= Scope::Cold { self.found.launch.start } else { Duration::ZERO };
        Some(self.size?.call.saturating_sub(launch))
    }

    /// What a pass of new processes takes, once it has had one.
    pub(super) fn launching_time(&self) -> Option<Duration> {
        let passes = &self.samples.passes;
        let all: Duration = passes.iter().map(|pass| pass.launching).sum();
        all.checked_div(passes.len() as u32).filter(|_| self.is_fresh())
    }

    pub(super) fn set_size(&mut self, call: Duration) -> BatchSize {
        let is_random = self.samples.facts.work == Work::Random;
        *self.size.insert(BatchSize::new(call, self.case, self.found.greeting.jit, is_random))
    }

    /// Also corrects the batch size. A stall in the batch that set it leaves later ones too short,
    /// and their fixed cost would count against this case alone, in every pass.
    pub(super) fn add_pass(&mut self, pass: PassSamples) {
        if let (Some(size), Some(ns), true) = (self.size, pass.fastest_ns(), self.is_steady()) {
            self.set_size(size.call.min(Duration::from_nanos(ns) / size.timed));
        }
        self.samples.passes.push(pass);
    }

    /// Its samples so far, or why they do not count.
    pub(super) fn gathered(&self) -> Result<CaseSamples, Fault> {
        match self.fault.clone() {
            None | Some(Fault::Stopped) if !self.samples.passes.is_empty() => {
                Ok(self.samples.clone())
            }
            // It was supported in its first call.
            Some(Fault::Unsupported(reason)) if !self.samples.facts.checked_by.is_empty() => {
                Err(Fault::Failed(reason))
            }
            fault => Err(fault.unwrap_or(Fault::Stopped)),
        }
    }
}
