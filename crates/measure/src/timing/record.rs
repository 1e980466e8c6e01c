//! Turns what a run has gathered into its results.

use std::time::{Duration, SystemTime};

use itertools::Itertools;
use results::{MIN_PASSES, Measurement, Outcome, Record, Results, Settings};

use super::quiet_core::CoreWatch;
use super::samples::CaseSamples;
use crate::plan::{Planned, crowding, quota_warning};
use crate::{Fault, Plan, stop};

/// Less than this is lost on any machine.
const NOTABLE_LOSS: f64 = 0.05;
const NO_QUIET_LEVEL: &str = "the probe never showed a steady reading for a quiet core";

/// A case's samples, which hold at least one pass, or why it has none.
pub(super) type Gathered = Result<CaseSamples, Fault>;

/// Results without cases.
pub(super) fn header(plan: &Plan) -> Results {
    let (options, millis) = (&plan.options, |time: Duration| time.as_millis() as u64);
    let settings = Settings {
        command: options.command.clone(),
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        elapsed_ms: 0,
        seed: options.seed.unwrap_or_else(|| fastrand::u32(..).into()),
        baseline: options.baseline.clone(),
        time_ms: options.time.map(millis),
        timeout_ms: options.timeout.map(millis),
        memory_bytes: plan.memory_bytes,
    };
    let mut machine = host::describe();
    machine.label = options.label.clone().unwrap_or(machine.label);
    Results::new(machine, settings)
}

pub(super) fn with_cases(
    plan: &Plan,
    mut results: Results,
    gathered: &[Gathered],
    core_watch: &CoreWatch,
) -> Results {
    let outcome = |plan: &Planned, gathered: &Gathered| match gathered {
        Ok(_) | Err(Fault::Wrong(_) | Fault::Rejected(_) | Fault::Failed(_))
            if plan.message.has_changed() =>
        {
            Outcome::Failed { reason: "the file changed during the run; measure a copy".into() }
        }
        Ok(samples) => Outcome::Measured(samples.measurement(core_watch).into()),
        Err(Fault::Stopped) => Outcome::cut(stop::cause().cause()),
        Err(fault) => fault.clone().into(),
    };
    let record = |(plan, own): (&Planned, _)| Record::new(plan.case.clone(), outcome(plan, own));
    results.set_cases(plan.planned.iter().zip(gathered).map(record).collect());
    let specs = plan.planned.iter().map(|plan| &plan.backend).unique();
    results.backends = specs.map(|spec| plan.backend(spec).record()).collect();
    results
}

pub(super) fn finish(
    plan: &Plan,
    header: Results,
    gathered: &[Gathered],
    core_watch: &CoreWatch,
) -> Results {
    let mut results = with_cases(plan, header, gathered, core_watch);
    let (machine, samples) = (&mut results.machine, || gathered.iter().flatten());
    core_watch.quiet_level.remember(&machine.processor);
    let readings = samples().flat_map(CaseSamples::observed_probes).flat_map(|pair| pair.0);
    let busy = readings.map(|reading| !core_watch.quiet_level.is_quiet(reading));
    match core_watch.quiet_level.ratio() {
        Some(_) => machine.busy_share = share(busy.map(|is_busy| (u64::from(is_busy), 1))),
        None => _ = machine.missing.probe.get_or_insert(NO_QUIET_LEVEL.into()),
    }
    machine.lost_share = share(samples().flat_map(CaseSamples::lost_and_whole_ns));

    let thin = samples().filter(|samples| samples.passes.len() < MIN_PASSES).count();
    let too_few_passes = (thin > 0).then(|| {
        let (cause, all) = (stop::cause().cause(), gathered.len());
        format!(
            "Because {cause}, {thin} of the {all} cases had too few passes, which leaves wide \
             intervals or none."
        )
    });
    let lost = machine.lost_share.filter(|&share| share > NOTABLE_LOSS).map(|share| {
        format!(
            "Other programs or a CPU quota kept the timed calls off their core for {:.0}% of their \
             time. For steadier figures, measure while nothing else runs.",
            100.0 * share
        )
    });
    let warnings =
        [crowding(&plan.planned), quota_warning(machine.cpu_quota_cores), lost, too_few_passes];
    results.warnings.extend(warnings.into_iter().flatten().chain(plan.caveats.clone()));
    let has_cut = results.cases.iter().any(|row| row.outcome.is_cut());
    results.end((has_cut || stop::interrupted()).then(stop::cause));
    results.settings.elapsed_ms = plan.made.elapsed().as_millis() as u64;
    results
}

fn share(parts_and_wholes: impl Iterator<Item = (u64, u64)>) -> Option<f64> {
    let (part, whole) = parts_and_wholes.fold((0, 0), |sum, (a, b)| (sum.0 + a, sum.1 + b));
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// Adds one more timing to a case. A fault takes the place of its figures, but a stop leaves them.
pub(super) fn add(outcome: &mut Outcome, timed: Result<Measurement, Fault>) {
    match (outcome, timed) {
        (_, Err(Fault::Stopped)) => {}
        (outcome, Err(fault)) => *outcome = fault.into(),
        (Outcome::Measured(so_far), Ok(new)) => {
            let peak = &mut so_far.resources.peak_memory_bytes;
            *peak = new.resources.peak_memory_bytes.max(*peak);
            so_far.samples.extend(new.samples);
        }
        (outcome, Ok(first)) => *outcome = Outcome::Measured(first.into()),
    }
}
