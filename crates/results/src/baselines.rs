//! Works out each case's summary, and sets it against its baseline.

use std::collections::HashMap;

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::{
    Basis, Case, Counted, CyclesSource, Measurement, Operation, Ratio, Record, Results, Rule,
    Summary, Verdict, Workload,
};

/// What a case is set against, and how.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// A place in `cases`: that of the baseline that the user named, or else of the fastest rival.
    /// `None` where the run lacks it.
    pub baseline: Option<usize>,
    /// That of all its rivals too, so that their figures can be ranked.
    pub basis: Basis,
    pub rule: Rule,
}

impl Summary {
    pub fn on_basis(basis: Basis, case: &Case, measurement: &Measurement) -> Self {
        let (time, resources) = (measurement.series(basis).figure(), &measurement.resources);
        let counted = resources.cycles.and_then(Counted::per_call).zip(Some(CyclesSource::Counter));
        let probed = measurement.probed_cycles(basis).map(|c| (c.value, CyclesSource::Probe));
        let (cycles_per_call, cycles_source) = counted.or(probed).unzip();
        let cpu = resources.cpu.unwrap_or_default();
        let user_ns = cpu.system_ns.map(|ns| cpu.total_ns.saturating_sub(ns));
        // The calls whose CPU time was read may have been more disturbed than the headline's.
        let per_call = |total: u64| match cpu.wall_ns {
            Some(wall_ns @ 1..) => Some(time.value * total as f64 / wall_ns as f64),
            _ => Counted { calls: cpu.calls, total }.per_call(),
        };
        Self {
            basis,
            ns_per_call: time.value,
            ns_low: time.interval.map(|(low, _)| low),
            ns_high: time.interval.map(|(_, high)| high),
            bytes_per_second: (case.bytes > 0).then(|| case.bytes as f64 * 1e9 / time.value),
            calls_per_second: 1e9 / time.value,
            observed_ns_per_call: measurement.series(Basis::Observed).value(),
            baseline: None,
            ratio: None,
            ratio_low: None,
            ratio_high: None,
            verdict: None,
            speed_ratio: None,
            cycles_per_call,
            cycles_source,
            cpu_ns_per_call: per_call(cpu.total_ns),
            user_ns_per_call: user_ns.and_then(per_call),
            system_ns_per_call: cpu.system_ns.and_then(per_call),
            peak_memory_bytes: resources.peak_memory_bytes,
            joules_per_call: resources.energy.and_then(Counted::per_call).map(|micro| micro / 1e6),
        }
    }

    /// Against the baseline of this name, or none.
    pub fn set_against(&mut self, baseline: Option<(String, Ratio)>) {
        let ratio;
        (self.baseline, ratio) = baseline.unzip();
        (self.ratio, self.verdict) = ratio.map(|ratio| (ratio.value, ratio.verdict)).unzip();
        (self.ratio_low, self.ratio_high) = ratio.and_then(|ratio| ratio.interval).unzip();
    }
}

impl Standing {
    /// The baseline's name and the row's speed over its own, if both were measured.
    fn of(self, row: &Record, cases: &[Record]) -> Option<(String, Ratio)> {
        let (basis, baseline) = (self.basis, &cases[self.baseline?]);
        let ratio = match row.case == baseline.case {
            true => Ratio { value: 1.0, interval: None, basis, verdict: Verdict::Baseline },
            false => self.rule.ratio_on(basis, &Workload::of(row)?, &Workload::of(baseline)?),
        };
        Some((format!("{}/{}", baseline.case.algorithm, baseline.case.backend), ratio))
    }
}

impl Results {
    /// One entry for each of `cases`, in order: `None` where it was not measured.
    pub fn summaries(&self) -> Vec<Option<Summary>> {
        let measured = self.cases.iter().filter(|row| row.measurement().is_some());
        let by_case: HashMap<&Case, &Record> = measured.map(|row| (&row.case, row)).collect();
        let summarise = |(row, standing): (&Record, Standing)| {
            let mut summary = Summary::on_basis(standing.basis, &row.case, row.measurement()?);
            summary.set_against(standing.of(row, &self.cases));
            summary.speed_ratio = speed_ratio(&row.case, &by_case);
            Some(summary)
        };
        self.cases.iter().zip(self.standings()).map(summarise).collect()
    }

    /// One for each of `cases`. Rivals are the cases of one named baseline, or else of one contest.
    pub fn standings(&self) -> Vec<Standing> {
        let places: HashMap<&Case, usize> = self.cases.iter().map(|r| &r.case).zip(0..).collect();
        let group = |case: &Case| self.named_baseline(case).unwrap_or_else(|| case.contest());
        let groups = (0..self.cases.len()).into_group_map_by(|&at| group(&self.cases[at].case));
        let mut standings = Vec::new();
        for (key, members) in groups {
            let measured = |&at: &usize| Some((at, Workload::of(&self.cases[at])?));
            let (measured, rivals): (Vec<_>, Vec<_>) = members.iter().filter_map(measured).unzip();
            let basis = Workload::shared_basis(&rivals);
            let mut standing = Standing { baseline: None, basis, rule: Rule::WITHIN_RUN };
            if self.settings.baseline.is_some() {
                standing.baseline = places.get(&key).copied();
            } else if !rivals.is_empty() {
                let (fastest, rule) = standing.rule.fastest(basis, &rivals.iter().collect_vec());
                standing = Standing { baseline: Some(measured[fastest]), basis, rule };
            }
            standings.extend(members.into_iter().map(|at| (at, standing)));
        }
        standings.into_iter().sorted_by_key(|&(at, _)| at).map(|(_, standing)| standing).collect()
    }

    /// The label or id that a typed `--baseline` stands for among these cases.
    pub fn resolve_baseline<'a>(
        typed: &str,
        cases: impl Iterator<Item = &'a Case> + Clone,
    ) -> Result<String> {
        let labels = cases.clone().map(|case| case.backend.as_str()).unique().collect_vec();
        let alike = || labels.iter().find(|label| label.eq_ignore_ascii_case(typed));
        if let Some(label) = labels.iter().find(|label| **label == typed).or_else(alike) {
            return Ok(label.to_string());
        }
        if let Ok([algorithm]) = catalogue::select(typed).as_deref()
            && cases.clone().any(|case| case.algorithm == algorithm.id)
        {
            return Ok(algorithm.id.clone());
        }
        bail!(
            "the baseline {typed:?} is not in this run\n  name one of its algorithms, or a backend: {}",
            labels.iter().map(|label| label.escape_debug()).join(", ")
        )
    }

    fn named_baseline(&self, case: &Case) -> Option<Case> {
        let name = self.settings.baseline.clone()?;
        Some(match self.backends.iter().any(|backend| backend.label == name) {
            true => Case { backend: name, ..case.clone() },
            false => Case { algorithm: name, ..case.clone() },
        })
    }
}

fn speed_ratio(case: &Case, by_case: &HashMap<&Case, &Record>) -> Option<f64> {
    if !matches!(case.operation, Operation::Encrypt | Operation::Decrypt) {
        return None;
    }
    let row = |operation| by_case.get(&Case { operation, ..case.clone() });
    let ratio = Rule::WITHIN_RUN.ratio(row(Operation::Encrypt)?, row(Operation::Decrypt)?)?;
    Some(ratio.value)
}
