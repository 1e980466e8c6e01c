//! The candidates side by side. Each table has one basis, so that its figures agree.

use analysis::advice::{Candidate, Recommendation};
use itertools::Itertools;
use results::{Basis, Estimate, Verdict};

use super::choice::{counts_calls, protocol_name, rate, rates, short_name, why_first};
use crate::run::marks;
use crate::text::joined;
use crate::{Block, Cell, Section, SpeedUnit, Table, Tone, Unit};

/// Those of the `recommend` table, for every purpose.
const COLUMNS: &str = "rank algorithm backend bytes_per_second calls_per_second verdict \
    cores_needed reason basis ratio ratio_low ratio_high parameters ns_per_call peak_memory_bytes \
    phc_prefix library_call name kind resumed_share handshake_cores record_cores cores_low cores_high";

pub(super) fn every_candidate(advice: &Recommendation, unit: SpeedUnit) -> Section {
    let shown = &advice.ranked;
    let (choice, others) = shown.split_first().expect("there is a choice");
    let basis = choice.ratio.basis;
    let row = |row: &Candidate| {
        let (ratio, verdict) = match row.ratio.verdict {
            Verdict::Baseline => (Cell::default(), Cell::text("choice").toned(Tone::Good)),
            _ if row.is_tied() => (marks::ratio(&row.ratio), "tie".into()),
            verdict => (marks::ratio(&row.ratio), Cell::text(verdict)),
        };
        let rest = [ratio, verdict, row.algorithm.strength_bits.into()];
        named_speed(advice, row, basis, unit).into_iter().chain(rest)
    };
    let table = Table::new(["algorithm", "backend", "speed", "against the choice", "", "bits"]);
    let table = table.keyed(2);
    let ranking = (!others.is_empty()).then(|| table.with_rows(shown.iter().map(row)));
    let tables = [ranking, cores(advice, shown, unit)].into_iter();
    let is_any_aside = others.iter().any(|row| !row.competes_with(choice));
    let aside = "° is not advised, since a safer or more widely used one qualifies.";
    let aside = if is_any_aside { aside } else { "" };
    let brackets = "Brackets hold the true ratio with 99% confidence. Bits are the strength.";
    let key = joined([brackets, marks::interference(basis), aside], " ");
    Section::keyed("Every candidate", tables.flatten().map(Block::Table), key)
}

/// A server meets interference, so cores are counted with it.
fn cores(advice: &Recommendation, shown: &[Candidate], unit: SpeedUnit) -> Option<Table> {
    let title =
        format!("Cores for {}. {}", rate(advice.need.rate?), marks::interference(Basis::Observed));
    let rows = shown.iter().filter_map(|row| Some((row, advice.cores(row)?)));
    let rows = rows.sorted_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, cores)| {
        let [algorithm, backend, speed] = named_speed(advice, row, Basis::Observed, unit);
        [algorithm, backend, speed, Cell::number(cores, Unit::Plain)]
    });
    let table = Table::new(["algorithm", "backend", "speed", "cores"]);
    Some(table.keyed(2).titled(title).with_rows(rows))
}

pub(super) fn named_speed(
    advice: &Recommendation,
    row: &Candidate,
    basis: Basis,
    unit: SpeedUnit,
) -> [Cell; 3] {
    let (time, bytes) = (row.workload.series(basis).figure(), advice.evidence.mix.mean_bytes());
    let cycles = row.workload.probed_cycles(basis);
    let speed = match unit.convert(time, bytes, cycles) {
        Some((Estimate { value, .. }, unit)) => Cell::number(value, unit),
        None if bytes == 0.0 || counts_calls(advice) => {
            Cell::number(1e9 / time.value, Unit::PerSecond)
        }
        None => Cell::number(bytes * 1e9 / time.value, Unit::BytesPerSecond),
    };
    let name = short_name(advice, row);
    let algorithm =
        Cell::text(if row.competes_with(&advice.ranked[0]) { name } else { name + "\u{a0}°" });
    [algorithm, Cell::text(&row.backend), speed]
}

/// The `recommend` table, with a cell for each row and column.
pub(super) fn by_column<T>(
    rows: impl Iterator<Item = T>,
    cell: impl Fn(&T, &str) -> Cell,
) -> Table {
    let cells = |row| COLUMNS.split(' ').map(|column| cell(&row, column)).collect_vec();
    Table::new(COLUMNS.split(' ')).with_rows(rows.map(cells))
}

pub(super) fn data(parts: &[Recommendation]) -> Table {
    let rows =
        parts.iter().flat_map(|part| part.ranked.iter().enumerate().map(move |row| (part, row)));
    by_column(rows, |&(advice, (at, row)), column| cell(advice, at, row, column))
}

/// For the candidate in this place, counted from 0.
pub(super) fn cell(advice: &Recommendation, at: usize, row: &Candidate, column: &str) -> Cell {
    let [bytes, calls] = rates(advice, row);
    let (low, high) = row.ratio.interval.filter(|_| at > 0).unzip();
    match column {
        "rank" => (at + 1).into(),
        "algorithm" => row.id().into(),
        "backend" => Cell::text(&row.backend),
        "bytes_per_second" => bytes,
        "calls_per_second" => calls,
        "verdict" => Cell::text(row.ratio.verdict),
        "cores_needed" => Cell::number(advice.cores(row), Unit::Plain),
        "reason" => format!("{} {}", standing(advice, row), row.algorithm.reason).into(),
        "basis" => Cell::text(row.ratio.basis),
        "ratio" => Cell::number(row.ratio.value, Unit::Ratio),
        "ratio_low" => Cell::number(low, Unit::Ratio),
        "ratio_high" => Cell::number(high, Unit::Ratio),
        "ns_per_call" => Cell::number(row.time().value, Unit::Nanoseconds),
        "library_call" => advice.library_calls(row).unique().join("; ").into(),
        "name" => protocol_name(advice, row).into(),
        "kind" => Cell::text(row.algorithm.kind),
        _ => Cell::default(),
    }
}

fn standing(advice: &Recommendation, row: &Candidate) -> String {
    match row.ratio.verdict {
        Verdict::Baseline => why_first(advice),
        _ if row.is_tied() => "It is a tie with the choice.".into(),
        _ => format!("It has {} the speed of the choice.", Unit::Ratio.show(row.ratio.value)),
    }
}
