//! Sets a device against the best CPU backend, and finds the size from which it wins.

use itertools::Itertools;
use results::{Case, Ratio, Rule, Verdict};

use crate::{Row, group_by};

/// One size of a case that ran on a device.
pub struct Step<'a> {
    pub row: &'a Row<'a>,
    pub kernel_ns: f64,
    /// The fastest row of the same work that is not on a device, on any number of threads, and
    /// the device's speed over its.
    pub rival: Option<(&'a Row<'a>, Ratio)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// The device is surely faster at this size and all larger ones.
    From(u64),
    /// It is surely faster at this size, but not at the largest.
    OnlyAt(u64),
    /// It is surely no faster at any size.
    Never,
    /// It is surely faster nowhere, but may be at this size.
    Undecided(u64),
}

/// The cases on devices that differ only in size, smallest first.
pub fn curves<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<Step<'a>>> {
    let on_devices =
        rows.iter().filter_map(|&row| Some((row, row.record.kernel_series()?.value())));
    let on_devices = on_devices.sorted_by_key(|(row, _)| row.case.bytes).collect_vec();
    let work = |row: &'a Row| {
        (&row.machine, Case { backend: String::new(), threads: 1, ..row.case.clone() })
    };
    let is_rival = |row: &&Row| {
        !on_devices.is_empty() && row.is_measured() && row.record.kernel_series().is_none()
    };
    let rivals = rows.iter().copied().filter(is_rival).into_group_map_by(|row| work(row));
    let step = |(row, kernel_ns): (&'a Row<'a>, f64)| {
        let best = |all: &Vec<&'a Row<'a>>| {
            let best = *all.iter().min_by(|a, b| a.ns().total_cmp(&b.ns()))?;
            Some((best, Rule::WITHIN_RUN.ratio(row.record, best.record)?))
        };
        Step { row, kernel_ns, rival: rivals.get(&work(row)).and_then(best) }
    };
    group_by(on_devices.into_iter().map(step), |step| (&step.row.machine, step.row.case.series()))
}

/// `None` where no CPU backend did the same work.
pub fn crossing(curve: &[Step]) -> Option<Crossing> {
    let verdicts =
        curve.iter().filter_map(|step| Some((step.row.case.bytes, step.rival?.1.verdict)));
    let verdicts = verdicts.collect_vec();
    let last_with = |wanted| verdicts.iter().rfind(|(_, verdict)| *verdict == wanted);
    let from = verdicts.iter().rev().take_while(|(_, verdict)| *verdict == Verdict::Faster).last();
    let crossing = match (from, last_with(Verdict::Faster), last_with(Verdict::Inconclusive)) {
        (Some(&(bytes, _)), ..) => Crossing::From(bytes),
        (_, Some(&(bytes, _)), _) => Crossing::OnlyAt(bytes),
        (.., Some(&(bytes, _))) => Crossing::Undecided(bytes),
        _ => Crossing::Never,
    };
    (!verdicts.is_empty()).then_some(crossing)
}
