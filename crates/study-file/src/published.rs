//! A `[[published]]` table of a study file.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use crate::lines::Lines;
use crate::words::{Algorithms, Size, Typed, Unit, Word, untyped};
use results::study::Figure;
use results::{Case, Operation};

const SHORTEST_NS: f64 = 1e-3;
const LONGEST_NS: f64 = 1e18;

type Rows = BTreeMap<String, Spanned<Vec<f64>>>;

/// Figures as their authors printed them: a row for each algorithm, a number for each size.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schemas", schemars(rename = "Published"))]
pub(crate) struct Keys {
    /// One operation, or encrypt and decrypt for the time of both.
    operations: Vec<Typed<Operation>>,
    /// Left out for an operation without a message.
    #[serde(default)]
    sizes: Vec<Typed<Size>>,
    /// ns, us, ms or s, or a speed such as MB/s.
    unit: Typed<Unit>,
    /// How many calls each time covers. Default: 1.
    calls: Option<std::num::NonZeroU32>,
    #[cfg_attr(feature = "schemas", schemars(with = "BTreeMap<String, Vec<f64>>"))]
    figures: Rows,
    /// CPU time in the program.
    #[serde(default)]
    #[cfg_attr(feature = "schemas", schemars(with = "BTreeMap<String, Vec<f64>>"))]
    user: Rows,
    /// CPU time in the kernel.
    #[serde(default)]
    #[cfg_attr(feature = "schemas", schemars(with = "BTreeMap<String, Vec<f64>>"))]
    system: Rows,
}

/// The figures of all tables. Each takes its kind of input from the case that replays it, or
/// where its size is not replayed, from the first with its algorithm and operation.
pub(crate) fn figures(
    tables: &[Spanned<Keys>],
    cases: &[(usize, Case)],
    lines: Lines,
) -> Result<Vec<Figure>> {
    let work = |case: &Case| (case.algorithm.clone(), case.operation, case.bytes);
    let inputs: HashMap<_, _> = cases.iter().rev().map(|(_, c)| (work(c), &c.input)).collect();
    let of_any_size: HashMap<_, _> =
        cases.iter().rev().map(|(_, c)| ((c.algorithm.clone(), c.operation), &c.input)).collect();
    let (mut figures, mut seen) = (Vec::new(), HashSet::new());
    for table in tables {
        table.as_ref().check().with_context(|| lines.of(table))?;
        for mut figure in table.as_ref().figures(lines)? {
            let case = &mut figure.case;
            ensure!(
                seen.insert((work(case), figure.round_trip)),
                "{}: `{}` has a figure for this operation and size already",
                lines.of(table),
                case.algorithm
            );
            let at_any_size = || of_any_size.get(&(case.algorithm.clone(), case.operation));
            if let Some(&input) = inputs.get(&work(case)).or_else(at_any_size) {
                case.input = input.clone();
            }
            figures.push(figure);
        }
    }
    Ok(figures)
}

impl Keys {
    fn check(&self) -> Result<()> {
        let operation = match untyped(&self.operations).into_iter().sorted().collect_vec()[..] {
            [operation] | [operation @ Operation::Encrypt, Operation::Decrypt] => operation,
            _ => bail!("`operations` takes one operation, or encrypt and decrypt"),
        };
        match operation.takes_message() {
            true => ensure!(!self.sizes.is_empty(), "the table needs `sizes`"),
            false => ensure!(self.sizes.is_empty(), "`{operation}` has no `sizes`"),
        }
        let is_timed = self.calls.is_some() || !self.user.is_empty() || !self.system.is_empty();
        ensure!(
            !is_timed || matches!(self.unit.0, Unit::Time(_)),
            "`calls`, `user` and `system` need a `unit` of time"
        );
        Ok(())
    }

    fn figures(&self, lines: Lines) -> Result<Vec<Figure>> {
        let operation = untyped(&self.operations).into_iter().min().unwrap_or_default();
        let read = |rows: &Rows, least_ns: f64| -> Result<Vec<(String, Vec<f64>)>> {
            let row = |(name, row): (&String, &Spanned<Vec<f64>>)| {
                self.row(name, row.as_ref(), operation, least_ns).with_context(|| lines.of(row))
            };
            rows.iter().sorted_by_key(|(_, row)| row.span().start).map(row).collect()
        };
        let real = read(&self.figures, SHORTEST_NS)?;
        let (user, system) = (read(&self.user, 0.0)?, read(&self.system, 0.0)?);
        for (name, row) in self.user.iter().chain(&self.system) {
            let has_figures = self.figures.contains_key(name);
            ensure!(has_figures, "{}: {name:?} has no row in `figures`", lines.of(row));
        }
        let mut figures = Vec::new();
        for (id, times) in &real {
            for (at, (bytes, &ns)) in self.sizes().into_iter().zip(times).enumerate() {
                let beside = |rows: &[(String, Vec<f64>)]| {
                    rows.iter().find(|(own, _)| own == id).map(|(_, times)| times[at])
                };
                figures.push(Figure {
                    case: Case::new(id, operation, bytes, ""),
                    round_trip: self.operations.len() > 1,
                    ns,
                    user_ns: beside(&user),
                    system_ns: beside(&system),
                });
            }
        }
        Ok(figures)
    }

    fn sizes(&self) -> Vec<u64> {
        if self.sizes.is_empty() { vec![0] } else { self.sizes.iter().map(|s| s.0.0).collect() }
    }

    /// The algorithm's id, and its nanoseconds for one call at each size.
    fn row(
        &self,
        name: &str,
        row: &[f64],
        operation: Operation,
        least_ns: f64,
    ) -> Result<(String, Vec<f64>)> {
        let Ok([id]) = <[String; 1]>::try_from(Algorithms::read(name)?.0) else {
            bail!("{name:?} stands for several algorithms; a row is for one");
        };
        let has_operation = |row: &catalogue::Algorithm| row.kind.operations().contains(&operation);
        ensure!(catalogue::find(&id).is_some_and(has_operation), "`{id}` has no `{operation}`");
        let (given, wanted) = (row.len(), self.sizes().len());
        ensure!(given == wanted, "the table is ragged: `{id}` needs {wanted} figures, not {given}");
        let calls = self.calls.map_or(1.0, |calls| calls.get().into());
        let time = |(bytes, &figure): (u64, &f64)| match self.unit.0 {
            Unit::Time(ns) => figure * ns / calls,
            Unit::Speed(bytes_per_second) => 1e9 * bytes as f64 / (figure * bytes_per_second),
        };
        let times = self.sizes().into_iter().zip(row).map(time).collect_vec();
        let is_sound = |ns: &f64| (least_ns..LONGEST_NS).contains(ns);
        ensure!(times.iter().all(is_sound), "each figure of `{id}` must give a time above 0");
        Ok((id, times))
    }
}
