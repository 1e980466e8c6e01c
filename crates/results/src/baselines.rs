//! Works out each case's summary, and sets it against its baseline.

use std::collections::HashMap;

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::{
    Case, Counted, CyclesSource, Measurement, Operation, Record, Results, Rule, Summary, Verdict,
};

impl Summary {
    fn alone(case: &Case, measurement: &Measurement) -> Self {
        let (time, resources) = (measurement.ns_per_call(), &measurement.resources);
        let counted = resources.cycles.and_then(Counted::per_call).zip(Some(CyclesSource::Counter));
        let probed = measurement.probed_cycles_per_call().map(|c| (c.value, CyclesSource::Probe));
        let (cycles_per_call, cycles_source) = counted.or(probed).unzip();
        let cpu = resources.cpu.unwrap_or_default();
        // The calls whose CPU time was read may have been more disturbed than the headline's.
        let per_call = |total: u64| match cpu.wall_ns {
            Some(wall_ns @ 1..) => Some(time.value * total as f64 / wall_ns as f64),
            _ => Counted { calls: cpu.calls, total }.per_call(),
        };
        Self {
            basis: measurement.basis(),
            ns_per_call: time.value,
            ns_low: time.interval.map(|(low, _)| low),
            ns_high: time.interval.map(|(_, high)| high),
            bytes_per_second: (case.bytes > 0).then(|| case.bytes as f64 * 1e9 / time.value),
            calls_per_second: 1e9 / time.value,
            observed_ns_per_call: measurement.observed_ns_per_call().value,
            baseline: None,
            ratio: None,
            ratio_low: None,
            ratio_high: None,
            verdict: None,
            speed_ratio: None,
            cycles_per_call,
            cycles_source,
            cpu_ns_per_call: per_call(cpu.total_ns),
            user_ns_per_call: cpu
                .system_ns
                .and_then(|ns| per_call(cpu.total_ns.saturating_sub(ns))),
            system_ns_per_call: cpu.system_ns.and_then(per_call),
            peak_memory_bytes: resources.peak_memory_bytes,
            joules_per_call: resources.energy.and_then(Counted::per_call).map(|micro| micro / 1e6),
        }
    }

    fn set_against(&mut self, row: &Record, baseline: &Record, rule: Rule) {
        self.baseline = Some(format!("{}/{}", baseline.case.algorithm, baseline.case.backend));
        if row.case == baseline.case {
            (self.ratio, self.verdict) = (Some(1.0), Some(Verdict::Baseline));
        } else if let Some(ratio) = rule.ratio(row, baseline) {
            (self.ratio, self.verdict) = (Some(ratio.value), Some(ratio.verdict));
            (self.ratio_low, self.ratio_high) = ratio.interval.unzip();
        }
    }
}

impl Results {
    /// One entry for each of `cases`, in order: `None` where it was not measured.
    pub fn summaries(&self) -> Vec<Option<Summary>> {
        let measured = self.cases.iter().filter(|row| row.measurement().is_some());
        let by_case: HashMap<&Case, &Record> = measured.map(|row| (&row.case, row)).collect();
        let summarise = |(row, baseline): (&Record, Option<(usize, Rule)>)| {
            let mut summary = Summary::alone(&row.case, row.measurement()?);
            let baseline = baseline.map(|(at, rule)| (&self.cases[at], rule));
            if let Some((baseline, rule)) = baseline.filter(|(it, _)| it.measurement().is_some()) {
                summary.set_against(row, baseline, rule);
            }
            summary.speed_ratio = speed_ratio(&row.case, &by_case);
            Some(summary)
        };
        self.cases.iter().zip(self.baselines()).map(summarise).collect()
    }

    /// For each of `cases`, the place of the case that it is set against, and by which rule. That
    /// is the baseline that the user named, or else the fastest row of its contest.
    pub fn baselines(&self) -> Vec<Option<(usize, Rule)>> {
        let places: HashMap<&Case, usize> = self.cases.iter().map(|r| &r.case).zip(0..).collect();
        let measured = self.cases.iter().filter(|row| row.measurement().is_some());
        let winners: HashMap<_, _> = match self.settings.baseline {
            Some(_) => HashMap::new(),
            None => (measured.into_group_map_by(|row| row.case.contest()).into_iter())
                .map(|(contest, rows)| (contest, winner(&rows)))
                .collect(),
        };
        let baseline = |row: &Record| match self.named_baseline(&row.case) {
            Some(case) => Some((*places.get(&case)?, Rule::WITHIN_RUN)),
            None => winners.get(&row.case.contest()).map(|(row, rule)| (places[&row.case], *rule)),
        };
        self.cases.iter().map(baseline).collect()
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

impl Case {
    /// Equal for cases that are ranked together: those of one kind that differ only in
    /// algorithm and backend. A password hash is slow on purpose, so only its backends compete.
    pub fn contest(&self) -> Self {
        let row = catalogue::find(&self.algorithm).filter(|row| row.cost.is_none());
        let kind = row.map(|row| row.kind.to_string());
        let algorithm = kind.unwrap_or_else(|| self.algorithm.clone());
        Self { algorithm, backend: String::new(), ..self.clone() }
    }
}

/// The fastest row, and a rule that allows for its having been picked from among its rivals.
pub fn winner<'a>(rows: &[&'a Record]) -> (&'a Record, Rule) {
    let time = |row: &Record| row.measurement().map_or(f64::MAX, |m| m.ns_per_call().value);
    let fastest = rows.iter().map(|&row| (time(row), row)).min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, fastest) = fastest.expect("a contest has rows");
    let cautious = Rule::WITHIN_RUN.among(rows.len());
    let is_rival = |row| cautious.ratio(row, fastest).is_some_and(|r| r.verdict != Verdict::Slower);
    let rivals = rows.iter().filter(|row| is_rival(row)).count();
    (fastest, Rule::WITHIN_RUN.among(rivals.max(2)))
}

fn speed_ratio(case: &Case, by_case: &HashMap<&Case, &Record>) -> Option<f64> {
    if !matches!(case.operation, Operation::Encrypt | Operation::Decrypt) {
        return None;
    }
    let row = |operation| by_case.get(&Case { operation, ..case.clone() });
    let ratio = Rule::WITHIN_RUN.ratio(row(Operation::Encrypt)?, row(Operation::Decrypt)?)?;
    Some(ratio.value)
}
