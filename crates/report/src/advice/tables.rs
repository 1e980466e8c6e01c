//! The candidates side by side. Each table has one basis, so that its figures agree.

use analysis::advice::{Candidate, Recommendation};
use analysis::group_by;
use catalogue::Headline;
use itertools::Itertools;
use results::{Basis, Estimate, Verdict};

use super::choice::{rate, rates, why_first};
use crate::run::marks;
use crate::text::joined;
use crate::{Block, Cell, Section, SpeedUnit, Table, Tone, Unit};

/// How many candidates the terminal shows. Pages and `--table recommend` have all.
const SCREENFUL: usize = 10;
/// Those of the `recommend` table, for every purpose.
pub(super) const COLUMNS: &str = "rank algorithm backend bytes_per_second calls_per_second verdict \
    cores_needed reason basis ratio ratio_low ratio_high parameters ns_per_call peak_memory_bytes \
    phc_prefix library_call";

pub(super) fn runners_up(advice: &Recommendation, unit: SpeedUnit) -> Section {
    let shown = &advice.ranked[..advice.ranked.len().min(SCREENFUL)];
    section(advice, "Runners-up", shown, unit)
}

pub(super) fn every_candidate(advice: &Recommendation, unit: SpeedUnit) -> Section {
    section(advice, "Every candidate", &advice.ranked, unit)
}

/// The choice heads each table, on the basis of the ratios under it.
fn section(
    advice: &Recommendation,
    heading: &str,
    shown: &[Candidate],
    unit: SpeedUnit,
) -> Section {
    let (choice, others) = shown.split_first().expect("there is a choice");
    let by_basis = group_by(others, |row| row.ratio.basis as u8);
    let ranking = |others: Vec<&Candidate>| {
        let basis = others.first()?.ratio.basis;
        let row = |row: &Candidate| {
            let (ratio, verdict) = match row.ratio.verdict {
                Verdict::Baseline => (Cell::default(), Cell::text("choice").toned(Tone::Good)),
                _ if row.is_tied() => (marks::ratio(&row.ratio), "tie".into()),
                verdict => (marks::ratio(&row.ratio), Cell::text(verdict)),
            };
            named_speed(advice, row, basis, unit).into_iter().chain([
                ratio,
                verdict,
                row.algorithm.strength_bits.into(),
            ])
        };
        let table = Table::new(["algorithm", "backend", "speed", "against the choice", "", "bits"]);
        let table = table.keyed(2).titled(format!("Speeds {}", marks::basis_words(basis)));
        Some(table.with_rows([choice].into_iter().chain(others).map(row)))
    };
    let tables = by_basis.into_iter().map(ranking).chain([cores(advice, shown, unit)]);
    let more =
        if shown.len() < advice.ranked.len() { "`--table recommend` shows all." } else { "" };
    let key = joined(
        ["Brackets hold the true ratio with 99% confidence. Bits are the strength.", more],
        " ",
    );
    Section::keyed(heading, tables.flatten().map(Block::Table), key)
}

/// A server meets interference, so cores are counted with it.
fn cores(advice: &Recommendation, shown: &[Candidate], unit: SpeedUnit) -> Option<Table> {
    let title =
        format!("Cores for {}, {}", rate(advice.need.rate?), marks::basis_words(Basis::Observed));
    let rows = shown.iter().filter_map(|row| Some((row, advice.cores(row)?)));
    let rows = rows.sorted_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, cores)| {
        named_speed(advice, row, Basis::Observed, unit)
            .into_iter()
            .chain([Cell::number(cores, Unit::Plain)])
    });
    Some(
        Table::new(["algorithm", "backend", "speed", "cores"])
            .keyed(2)
            .titled(title)
            .with_rows(rows),
    )
}

fn named_speed(
    advice: &Recommendation,
    row: &Candidate,
    basis: Basis,
    unit: SpeedUnit,
) -> [Cell; 3] {
    let (measurement, bytes) = (&row.measurement, advice.evidence.mix.mean_bytes());
    let time = measurement.ns_per_call_on(basis);
    let cycles = measurement.probed_cycles_per_call();
    let cycles = cycles.map(|cycles| cycles.value * time.value / measurement.ns_per_call().value);
    let speed = match unit.convert(time, bytes, cycles) {
        Some((Estimate { value, .. }, unit)) => Cell::number(value, unit),
        None if bytes == 0.0 || row.algorithm.kind.headline() == Headline::Time => {
            Cell::number(1e9 / time.value, Unit::PerSecond)
        }
        None => Cell::number(bytes * 1e9 / time.value, Unit::BytesPerSecond),
    };
    [Cell::text(&row.algorithm.id), Cell::text(&row.backend), speed]
}

pub(super) fn data(advice: &Recommendation) -> Table {
    let row = |(at, row): (usize, &Candidate)| {
        let [bytes, calls] = rates(advice, row);
        let (low, high) = row.ratio.interval.filter(|_| at > 0).unzip();
        let reason = match row.ratio.verdict {
            Verdict::Baseline => why_first(advice),
            _ if row.is_tied() => "It is a tie with the choice.".into(),
            _ => {
                format!("It has {} the speed of the choice.", Unit::Ratio.show(row.ratio.value))
            }
        };
        [
            (at + 1).into(),
            Cell::text(&row.algorithm.id),
            Cell::text(&row.backend),
            bytes,
            calls,
            Cell::text(row.ratio.verdict),
            Cell::number(advice.cores(row), Unit::Plain),
            format!("{reason} {}", row.algorithm.reason).into(),
            Cell::text(row.measurement.basis()),
            Cell::number(row.ratio.value, Unit::Ratio),
            Cell::number(low, Unit::Ratio),
            Cell::number(high, Unit::Ratio),
            Cell::default(),
            Cell::number(row.measurement.ns_per_call().value, Unit::Nanoseconds),
            row.measurement.resources.peak_memory_bytes.into(),
            Cell::default(),
            Cell::default(),
        ]
    };
    Table::new(COLUMNS.split(' ')).with_rows(advice.ranked.iter().enumerate().map(row))
}
