//! Carries out a plan, wave after wave.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use itertools::Itertools;
use results::{Basis, Case, Results, Scope};

use super::case_state::CaseState;
use super::first_call;
use super::pass::{self, Instruments};
use super::patience::Patience;
use super::record::{self, Gathered};
use super::schedule::{self, Executor, ForOpen, Limits};
use crate::plan::Cost;
use crate::verify::Verifier;
use crate::{Fault, Plan, stop};

/// The least time that open comparisons get, where there is no budget.
const FOR_OPEN: Duration = Duration::from_secs(if cfg!(debug_assertions) { 2 } else { 6 });
/// From here on, a wrong guess at a call decides whether a case fits the budget.
const HUGE_BYTES: u64 = 30_000_000;
const GRACE: Duration = Duration::from_millis(300);
const LONGEST_OVERRUN: Duration = Duration::from_secs(10);

/// Told the share of the run that is done, from 0 to 1, and the case at hand.
pub type Progress<'a> = &'a mut dyn FnMut(f64, &Case);

/// Given the results so far, names the places in them of the cases that need more samples, in
/// groups whose passes are to be made together.
pub type OpenCases<'a> = &'a dyn Fn(&Results) -> Vec<Vec<usize>>;

struct Run<'l> {
    plan: &'l Plan,
    /// All but the cases.
    header: Results,
    instruments: Instruments,
    verifier: Verifier<'l>,
    /// One for each planned case. `Stopped` until its wave has ended.
    gathered: Vec<Gathered>,
    /// The admitted cases of the wave at hand.
    states: BTreeMap<usize, CaseState<'l>>,
    open_cases: Option<OpenCases<'l>>,
    progress: Progress<'l>,
    started: Instant,
    /// By the plan's guesses.
    all_work: Duration,
    work_done: Duration,
}

impl Plan {
    /// Never fails: what goes wrong is the outcome of the cases that it touches.
    pub fn run(&self, open_cases: Option<OpenCases>, progress: Progress) -> Results {
        let mut header = record::header(self);
        let unreached = |refusal: &Option<Fault>| Err(refusal.clone().unwrap_or(Fault::Stopped));
        let mut run = Run {
            plan: self,
            instruments: Instruments::open(&mut header),
            header,
            verifier: Verifier::new(&self.all_backends),
            gathered: self.planned.iter().map(|plan| unreached(&plan.refusal)).collect(),
            states: BTreeMap::new(),
            open_cases,
            progress,
            started: Instant::now(),
            all_work: self.costs.iter().map(Cost::whole).sum(),
            work_done: Duration::ZERO,
        };
        // A little late, so that a pass that is nearly done is not thrown away.
        let deadline = |time: Duration| run.started + time + LONGEST_OVERRUN.min(time / 10) + GRACE;
        stop::stop_at(self.options.time.map(deadline));
        for wave in 0..self.waves.len() {
            run.wave(wave);
        }
        stop::stop_at(None);
        let core_watch = &run.instruments.core_watch;
        let results = record::finish(self, run.header, &run.gathered, core_watch);
        let mut measured = results.cases.iter().filter_map(|row| row.measurement());
        let found_quiet = measured.any(|own| own.basis() == Basis::Quiet);
        Patience::of_this_machine().remember(core_watch.waited, found_quiet);
        results
    }
}

impl Run<'_> {
    fn wave(&mut self, number: usize) {
        let Plan { waves, planned, options, costs, .. } = self.plan;
        let mut waiting = waves[number].clone();
        let needed = waiting.iter().map(|&case| &planned[case]);
        self.verifier.keep_only(needed.map(|plan| (plan.algorithm.id.as_str(), &plan.message)));
        let share_of = |time| self.now() + self.allowance(number, time);
        let (end, settled_by) = (options.time.map(share_of), options.settles_until.map(share_of));
        // What was left out on a guess gets the time that the others turn out not to need.
        while !waiting.is_empty() && !stop::stopped() {
            let usual: Duration = waiting.iter().map(|&case| costs[case].whole()).sum();
            let patience = options.patience.unwrap_or(Patience::of_this_machine().for_wave(usual));
            let most = end.map_or(patience, |end| end.saturating_sub(self.now()) / 5);
            self.instruments.core_watch.allow_waiting(patience.min(most));
            let for_open = options.time_for_open.unwrap_or(FOR_OPEN.max(usual));
            let limits = Limits {
                end,
                for_open: self.open_cases.map(|_| match end.or(settled_by) {
                    Some(end) => ForOpen::Until(end),
                    None => ForOpen::Lasting(for_open),
                }),
                needs_a_figure: self.gathered.iter().all(Result::is_err),
            };
            let untried = schedule::measure_wave(self, &waiting, limits);
            for (case, state) in std::mem::take(&mut self.states) {
                self.gathered[case] = state.gathered();
            }
            let made_progress = untried.len() < waiting.len();
            waiting = if made_progress { untried } else { Vec::new() };
        }
    }

    /// This wave's share of the time that is left: as much as it has of the cheapest cases that fit.
    fn allowance(&self, wave: usize, budget: Duration) -> Duration {
        let (left, later) = (budget.saturating_sub(self.now()), &self.plan.waves[wave..]);
        let costs = later.iter().enumerate().flat_map(|(place, wave)| {
            wave.iter().map(move |&case| (self.plan.costs[case].least(), place == 0))
        });
        let room = left.mul_f64(schedule::PROMISED_SHARE);
        let (mut all, mut own) = (Duration::ZERO, Duration::ZERO);
        for (cost, is_own) in costs.sorted() {
            if !all.is_zero() && all + cost > room {
                break;
            }
            all += cost;
            own += if is_own { cost } else { Duration::ZERO };
        }
        left.mul_f64(own.div_duration_f64(all))
    }

    /// A huge message's call, from the same work on the largest message that was timed.
    fn scaled_up_call(&self, case: usize) -> Option<Duration> {
        let case = &self.plan.planned[case].case;
        if case.bytes < HUGE_BYTES || case.scope >= Scope::Cold {
            return None;
        }
        let large = self.states.values().filter(|own| own.case.bytes >= HUGE_BYTES / 32);
        let series = case.series();
        let timed = large.filter(|own| own.case.series() == series && own.size.is_some());
        let nearest = timed.max_by_key(|own| own.case.bytes)?;
        Some(nearest.call_time()?.mul_f64(case.bytes as f64 / nearest.case.bytes as f64))
    }

    fn share_done(&self) -> f64 {
        let of_budget = self.plan.options.time.map(|time| self.now().div_duration_f64(time));
        self.work_done.div_duration_f64(self.all_work).max(of_budget.unwrap_or(0.0)).min(1.0)
    }
}

impl Executor for Run<'_> {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn is_stopped(&self) -> bool {
        stop::stopped()
    }

    fn cost(&self, case: usize) -> Cost {
        let mut cost = self.plan.costs[case];
        let state = self.states.get(&case);
        // A neighbour only adds time, so the lesser of two guesses is the better.
        let guess = || self.scaled_up_call(case).map_or(cost.call, |call| call.min(cost.call));
        cost.call = state.and_then(CaseState::call_time).unwrap_or_else(guess);
        cost.timed_pass = state.and_then(CaseState::launching_time);
        cost
    }

    fn admit(&mut self, case: usize) {
        let (plan, share) = (&self.plan.planned[case], self.share_done());
        (self.progress)(share, &plan.case);
        self.work_done += self.plan.costs[case].once();
        let backend = self.plan.backend(&plan.backend);
        match first_call::admit(plan, backend, &mut self.verifier, &mut self.instruments.meters) {
            Ok(state) => _ = self.states.insert(case, state),
            Err(fault) => self.gathered[case] = Err(fault),
        }
    }

    fn passes(&self, case: usize) -> Option<usize> {
        self.states.get(&case).filter(|state| state.fault.is_none()).map(|s| s.samples.passes.len())
    }

    fn pass(&mut self, cases: &[usize], is_same_as_last: bool) -> Duration {
        self.plan.all_backends.end_idle_workers();
        self.instruments.pass_number += u32::from(!is_same_as_last);
        let share = self.share_done();
        self.work_done += cases.iter().map(|&case| self.plan.costs[case].pass()).sum();
        let cases: HashSet<_> = cases.iter().collect();
        let due = self.states.iter_mut().filter(|(case, _)| cases.contains(case));
        let due = due.map(|(_, state)| state).collect();
        pass::run(&mut self.instruments, due, &mut |state| (self.progress)(share, state.case))
    }

    fn cut(&mut self, case: usize) {
        self.states.remove(&case);
    }

    fn look(&mut self, cases: &[usize]) -> Vec<Vec<usize>> {
        let Some(open_cases) = self.open_cases else { return Vec::new() };
        self.states.values_mut().for_each(|state| state.samples.count_look());
        let samples = |(case, gathered): (usize, &'_ Gathered)| match self.states.get(&case) {
            Some(state) => state.gathered(),
            None => gathered.clone(),
        };
        let so_far = self.gathered.iter().enumerate().map(samples).collect_vec();
        let core_watch = &mut self.instruments.core_watch;
        let results = record::with_cases(self.plan, self.header.clone(), &so_far, core_watch);
        core_watch.renew_patience();
        let live: HashSet<_> = cases.iter().collect();
        let open = open_cases(&results).into_iter().unique();
        open.update(|group| group.retain(|case| live.contains(case))).collect()
    }
}
