//! Launches of new processes are few and vary much, so a case's figure draws on its rivals too:
//! the cases in which the same code reads and writes as many bytes.

use itertools::{Itertools, izip};

use crate::launches::file_work;
use crate::scales::scales;
use crate::{FromRivals, Measurement, Outcome, Record, Step, Workload, stalls};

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

fn measurements<'r>(records: &'r mut [&mut Record]) -> impl Iterator<Item = &'r mut Measurement> {
    records.iter_mut().filter_map(|record| match &mut record.outcome {
        Outcome::Measured(own) => Some(&mut **own),
        _ => None,
    })
}
