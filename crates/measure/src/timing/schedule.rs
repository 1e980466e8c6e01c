//! Carries out a plan: wave after wave, pass after pass, within the time that there is.

use std::time::{Duration, Instant, SystemTime};

use host::QuietLevel;
use itertools::Itertools;
use results::{Outcome, Record, Results, Settings};

use super::case_state::{CaseState, PASSES, Tally};
use super::first_call;
use super::pass::{self, Bench};
use super::quiet_core::CoreWatch;
use super::resources::Meters;
use crate::plan::{Planned, crowding};
use crate::verify::Verifier;
use crate::{Fault, Plan, stop};

const PATIENCE: Duration = Duration::from_secs(10);
const GRACE: Duration = Duration::from_millis(300);
/// Trials count as this many passes in the progress of a wave.
const TRIAL_WEIGHT: f64 = 2.0;

/// Told the share of the run that is done, from 0 to 1, and the case at hand.
pub type Progress<'a> = &'a mut dyn FnMut(f64, &results::Case);

struct Run<'l> {
    plan: &'l Plan,
    bench: Bench,
    verifier: Verifier<'l>,
    /// One for each planned case. `Stopped` until it is reached.
    tallies: Vec<Result<Tally, Fault>>,
    /// The cases that have fewer passes than the method asks for.
    thinned: usize,
    /// When the time budget runs out.
    end: Option<Instant>,
}

impl Plan {
    /// Never fails: what goes wrong is the outcome of the cases that it touches.
    pub fn run(&self, progress: Progress) -> Results {
        let mut results = Results::new(host::describe(), self.settings());
        let machine = &mut results.machine;
        let (gauge, no_probe) = CoreWatch::for_this_machine(QuietLevel::recall(&machine.processor));
        machine.missing.probe = no_probe;
        let meters = Meters::open(&mut machine.missing);
        let shuffle = fastrand::Rng::with_seed(results.settings.seed);
        let unreached = |refusal: &Option<Fault>| Err(refusal.clone().unwrap_or(Fault::Stopped));
        let mut run = Run {
            plan: self,
            bench: Bench { gauge, meters, shuffle, passes_begun: 0 },
            verifier: Verifier::new(&self.all_backends),
            tallies: self.planned.iter().map(|plan| unreached(&plan.refusal)).collect(),
            thinned: 0,
            end: None,
        };
        run.all_waves(progress);
        run.write_up(&mut results);
        results
    }

    fn settings(&self) -> Settings {
        let millis = |time: Duration| time.as_millis() as u64;
        Settings {
            command: self.options.command.clone(),
            started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            elapsed_ms: 0,
            seed: self.options.seed.unwrap_or_else(|| fastrand::u32(..).into()),
            baseline: self.options.baseline.clone(),
            time_ms: self.options.time.map(millis),
            timeout_ms: self.options.timeout.map(millis),
            memory_bytes: self.memory_bytes,
        }
    }
}

impl<'l> Run<'l> {
    fn all_waves(&mut self, progress: Progress) {
        let Plan { waves, options, .. } = self.plan;
        self.end = options.time.map(|time| Instant::now() + time);
        // A little late, so that a pass that is nearly done is not thrown away.
        stop::stop_at(self.end.zip(options.time).map(|(end, time)| end + time / 10 + GRACE));
        let whole: Duration = waves.iter().map(|wave| wave.estimate).sum();
        let mut done = Duration::ZERO;
        for (number, wave) in waves.iter().enumerate() {
            // By its estimate, but a cheap wave is not starved for the sake of a costly one.
            let least = 0.5 / (waves.len() - number) as f64;
            let share = wave.estimate.div_duration_f64(whole - done).max(least);
            let allowance = self.time_left().map(|left| left.mul_f64(share));
            let until = allowance.map(|time| Instant::now() + time);
            let patience = options.patience.unwrap_or(PATIENCE);
            self.bench.gauge.begin_wave(allowance.map_or(patience, |time| patience.min(time / 4)));
            let mut waiting = &wave.cases[..];
            while !waiting.is_empty()
                && self.time_left() != Some(Duration::ZERO)
                && !stop::stopped()
            {
                self.wave(&mut waiting, until, &mut |share, case| {
                    progress((done + wave.estimate.mul_f64(share)).div_duration_f64(whole), case);
                });
            }
            done += wave.estimate;
        }
        stop::stop_at(None);
    }

    fn time_left(&self) -> Option<Duration> {
        self.end.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// Measures the cases at the front of `waiting`: all of them, unless time is short.
    fn wave(&mut self, waiting: &mut &[usize], end: Option<Instant>, progress: Progress) {
        let share = |passes: f64| (passes / (TRIAL_WEIGHT + PASSES as f64)).min(1.0);
        let (indexes, mut entries) =
            self.trials(waiting, &mut |done, case| progress(share(done * TRIAL_WEIGHT), case));
        let lacks_passes = |entry: &CaseState| {
            entry.fault.is_none() && entry.tally.passes.len() < entry.passes_wanted()
        };
        // Passes alternate between all cases and the quick ones, so each kind foretells its next.
        let mut took = [Duration::ZERO; 2];
        for pass in 0.. {
            let started = Instant::now();
            let would_overrun = pass > 0 && end.is_some_and(|end| started + took[pass % 2] > end);
            if would_overrun || stop::stopped() || !entries.iter().any(lacks_passes) {
                break;
            }
            // A case with half the passes takes every other one, so that it spans the same time.
            let is_due = |entry: &&mut CaseState| {
                lacks_passes(entry)
                    && entry.tally.passes.len() * PASSES <= pass * entry.passes_wanted()
            };
            let due = entries.iter_mut().filter(is_due).collect_vec();
            let (count, mut joined) = (due.len() as f64, 0.0);
            self.plan.all_backends.end_idle_workers();
            pass::run(&mut self.bench, due, &mut |entry| {
                joined += 1.0;
                progress(share(TRIAL_WEIGHT + pass as f64 + joined / count), entry.case);
            });
            took[pass % 2] = started.elapsed();
        }
        for (index, entry) in indexes.into_iter().zip(entries) {
            let passes = entry.tally.passes.len();
            let is_thin = passes < entry.passes_wanted();
            self.tallies[index] = match entry.fault {
                None | Some(Fault::Stopped) if passes > 0 => {
                    self.thinned += usize::from(is_thin);
                    Ok(entry.tally)
                }
                // It was supported in its trial.
                Some(Fault::Unsupported(reason)) => Err(Fault::Failed(reason)),
                fault => Err(fault.unwrap_or(Fault::Stopped)),
            };
        }
    }

    fn trials(
        &mut self,
        waiting: &mut &[usize],
        progress: Progress,
    ) -> (Vec<usize>, Vec<CaseState<'l>>) {
        let Plan { planned, all_backends, .. } = self.plan;
        let needed = waiting.iter().map(|&index| &planned[index]);
        self.verifier.keep_only(needed.map(|plan| (plan.algorithm.id.as_str(), &plan.message)));
        // A trial gives no figure, so most of the time must be left for a first pass.
        let enough = self.time_left().map(|left| Instant::now() + left / 4);
        let (mut admitted, all) = (Vec::new(), waiting.len() as f64);
        while !stop::stopped()
            && (admitted.is_empty() || enough.is_none_or(|enough| Instant::now() < enough))
            && let Some(&index) = waiting.split_off_first()
        {
            let plan = &planned[index];
            progress(1.0 - waiting.len() as f64 / all, &plan.case);
            let backend =
                all_backends.find(&plan.backend).expect("the plan was made from this set");
            match first_call::admit(plan, backend, &mut self.verifier) {
                Ok(entry) => admitted.push((index, entry)),
                Err(fault) => self.tallies[index] = Err(fault),
            }
        }
        admitted.into_iter().unzip()
    }

    fn write_up(self, results: &mut Results) {
        let Self { plan, bench: Bench { gauge, .. }, tallies, thinned, .. } = self;
        let machine = &mut results.machine;
        machine.label = plan.options.label.clone().unwrap_or_else(|| machine.label.clone());
        gauge.spike.remember(&machine.processor);
        let readings =
            tallies.iter().flatten().flat_map(Tally::observed_brackets).flat_map(|b| b.0);
        let states = readings.counts_by(|reading| gauge.spike.is_quiet(reading));
        let (busy, all) = (states.get(&false).unwrap_or(&0), states.values().sum::<usize>());
        machine.busy_share = (all > 0).then(|| *busy as f64 / all as f64);

        let cause =
            if stop::interrupted() { "the run was interrupted" } else { "the time budget ran out" };
        let unreached = tallies.iter().filter(|tally| matches!(tally, Err(Fault::Stopped))).count();
        results.complete = unreached == 0 && !stop::interrupted();
        results.warnings.extend(crowding(&plan.planned));
        for (count, loss) in [
            (thinned, "had fewer passes than usual, which leaves wider intervals or none"),
            (unreached, "went unmeasured"),
        ] {
            let all = tallies.len();
            let warning = format!("Because {cause}, {count} of the {all} cases {loss}.");
            results.warnings.extend((count > 0).then_some(warning));
        }
        let outcome = |plan: &Planned, tally: Result<Tally, Fault>| match tally {
            Ok(_) | Err(Fault::Wrong(_) | Fault::Rejected(_) | Fault::Failed(_))
                if plan.message.has_changed() =>
            {
                Outcome::Failed { reason: "the file changed during the run; measure a copy".into() }
            }
            Ok(tally) => Outcome::Measured(tally.into_measurement(&gauge).into()),
            Err(Fault::Stopped) => {
                Outcome::Unsupported { reason: format!("not measured: {cause}") }
            }
            Err(fault) => fault.into(),
        };
        let record =
            |(plan, tally): (&Planned, _)| Record::new(plan.case.clone(), outcome(plan, tally));
        results.cases = plan.planned.iter().zip(tallies).map(record).collect();
        let specs = plan.planned.iter().map(|plan| &plan.backend).unique();
        results.backends =
            specs.filter_map(|spec| Some(plan.all_backends.find(spec)?.record())).collect();
        results.settings.elapsed_ms = plan.made.elapsed().as_millis() as u64;
    }
}
