//! Calls in new processes. They are few and vary much, so a case's figure draws on its rivals too:
//! the cases in which the same code reads and writes as many bytes.

mod ratio;
mod stalls;

use itertools::Itertools;
use stats::{Risk, median};

pub(crate) use self::ratio::ratio;
use crate::{Basis, Case, Measurement, Operation, Outcome, Record, Work, Workload};

/// What its rivals tell of a case's launches. It follows from the samples, so it is not stored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FromRivals {
    /// What a write takes that does not stall.
    usual_write_ns: Option<u64>,
    /// The factor that takes its median launch to one that was as disturbed as those of all rivals.
    pub(crate) scale: Option<f64>,
}

impl Measurement {
    pub(crate) fn is_launched_in_steps(&self) -> bool {
        self.work == Work::NewProcess && self.has_steps()
    }
}

pub(crate) fn learn_from_rivals(records: &mut [Record]) {
    let is_launched =
        |record: &&mut Record| record.measurement().is_some_and(Measurement::is_launched_in_steps);
    let groups = records.iter_mut().filter(is_launched).into_group_map_by(|it| file_work(&it.case));
    for mut rivals in groups.into_values() {
        let usual_writes =
            stalls::usual_writes(&rivals.iter().filter_map(|own| own.measurement()).collect_vec());
        for (own, usual_write_ns) in measurements(&mut rivals).zip(usual_writes) {
            own.from_rivals = FromRivals { usual_write_ns, scale: None };
        }
        let scales = scales(&rivals.iter().filter_map(|own| Workload::of(own)).collect_vec());
        for (own, scale) in measurements(&mut rivals).zip(scales) {
            own.from_rivals.scale = scale;
        }
    }
}

/// Equal for rivals.
fn file_work(case: &Case) -> Case {
    let operation = match case.operation {
        Operation::Decrypt => Operation::Encrypt,
        other => other,
    };
    Case { operation, backend: case.backend.clone(), ..case.contest() }
}

fn measurements<'r>(records: &'r mut [&mut Record]) -> impl Iterator<Item = &'r mut Measurement> {
    records.iter_mut().filter_map(|record| match &mut record.outcome {
        Outcome::Measured(own) => Some(&mut **own),
        _ => None,
    })
}

/// Two medians of the same code can lie a fifth apart while their ratio is sure to 2%. So each
/// figure is its ratio to one rival, times the median of all launches in that rival's terms.
fn scales(rivals: &[Workload]) -> Vec<Option<f64>> {
    let times = rivals.iter().map(|own| own.series(Basis::Typical)).collect_vec();
    let most_launched = times.iter().position_max_by_key(|own| own.passes.len());
    let to_reference = |own| Some(ratio(own, &rivals[most_launched?], Risk::USUAL)?.value);
    let ratios = rivals.iter().map(to_reference).collect_vec();
    let compared = times.iter().zip(&ratios).filter_map(|(own, &ratio)| Some((own, ratio?)));
    let level = median(compared.flat_map(|(own, ratio)| own.values().map(move |ns| ns / ratio)));
    times.iter().zip(ratios).map(|(own, ratio)| Some(level? * ratio? / own.value())).collect()
}
