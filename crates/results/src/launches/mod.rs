//! Calls in new processes. They are few and vary much, so a case's figure draws on its rivals too:
//! the cases in which the same code reads and writes as many bytes.

mod ratio;
mod scales;
mod stalls;

use itertools::{Itertools, izip};

pub(crate) use self::ratio::ratio;
use self::scales::scales;
use crate::{Case, Measurement, Operation, Outcome, Record, Step, Work, Workload};

/// What its rivals tell of a case's launches. It follows from the samples, so it is not stored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FromRivals {
    /// What a write takes that does not stall.
    usual_write_ns: Option<u64>,
    /// The factor that takes its median launch to one that was as disturbed as those of all rivals.
    pub(crate) scale: Option<f64>,
    /// The same for the cipher's step.
    cipher_scale: Option<f64>,
}

impl FromRivals {
    pub(crate) fn of_step(self, step: Step) -> Self {
        let scale = if step == Step::Cipher { self.cipher_scale } else { self.scale };
        Self { scale, ..Self::default() }
    }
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
            own.from_rivals = FromRivals { usual_write_ns, ..FromRivals::default() };
        }
        let calls = rivals.iter().filter_map(|own| Workload::of(own));
        let ciphers = rivals.iter().filter_map(|own| Workload::of_step(own, Step::Cipher));
        let [calls, ciphers] = [calls.collect_vec(), ciphers.collect_vec()].map(|all| scales(&all));
        for (own, scale, cipher_scale) in izip!(measurements(&mut rivals), calls, ciphers) {
            own.from_rivals = FromRivals { scale, cipher_scale, ..own.from_rivals };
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
