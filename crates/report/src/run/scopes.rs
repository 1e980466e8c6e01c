//! Where the time goes: what each wider scope adds to the one before it.

use analysis::{Row, group_by};
use itertools::Itertools;
use results::{Basis, Case, Measurement, Rule, Scope, Verdict};
use strum::VariantArray;

use super::cases::by_case;
use super::facets::{self, Facet, Facets};
use super::gallery::left_out;
use super::panel::like_with_like;
use crate::{BarSeries, Block, Cell, Chart, Plot, Section, Table, Tone, Unit};

const MOST_BARS: usize = 16;

struct Step<'a> {
    row: &'a Row<'a>,
    part: String,
    basis: Basis,
    ns: f64,
    /// `None` where the wider scope took no longer.
    added_ns: Option<f64>,
    is_sure: bool,
}

/// The steps of each case that was measured at several scopes, narrowest first.
fn ladders<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<Step<'a>>> {
    let measured = rows.iter().copied().filter(|row| row.is_measured());
    let key = |row: &&'a Row| (&row.machine, Case { scope: Scope::Call, ..row.case.clone() });
    group_by(measured, key).into_iter().filter(|rows| rows.len() > 1).map(ladder).collect()
}

fn ladder<'a>(mut rows: Vec<&'a Row<'a>>) -> Vec<Step<'a>> {
    rows.sort_by_key(|row| row.case.scope);
    let measured = rows.iter().filter_map(|row| row.record.measurement());
    // Times can only be taken from each other on a basis that all have.
    let basis = Measurement::shared_basis(measured.clone());
    let times = measured.map(|own| own.series(basis).value()).collect_vec();
    let step = |(at, &row): (usize, &&'a Row<'a>)| {
        let narrower = at.checked_sub(1).map(|at| rows[at]);
        let added = times[at] - times[..at].iter().copied().fold(0.0, f64::max);
        let is_sure = narrower.is_none_or(|narrower| {
            let ratio = Rule::WITHIN_RUN.ratio(row.record, narrower.record);
            ratio.is_some_and(|ratio| ratio.verdict == Verdict::Slower)
        });
        let part = part(narrower.map(|row| row.case.scope), row.case.scope);
        let added_ns = (added > 0.0).then_some(added);
        Step { row, part, basis, ns: times[at], added_ns, is_sure: is_sure && added > 0.0 }
    };
    rows.iter().enumerate().map(step).collect()
}

/// Names all that `wider` has on the clock and `narrower` has not.
fn part(narrower: Option<Scope>, wider: Scope) -> String {
    let spanned = |scope: &Scope| Some(*scope) > narrower && *scope <= wider;
    let name = |scope: &Scope| match scope {
        Scope::Call => "cipher",
        Scope::Setup => "key setup",
        Scope::Read | Scope::File if spanned(&Scope::Read) && spanned(&Scope::File) => "I/O",
        Scope::Read => "reading",
        Scope::File => "writing",
        Scope::Cold => "warm-up",
        Scope::Process => "start-up",
    };
    Scope::VARIANTS.iter().filter(|scope| spanned(scope)).map(name).dedup().join(" + ")
}

/// Ladders with the same steps share a table and a plot.
fn alike<'a>(rows: &[&'a Row<'a>]) -> Vec<Vec<Vec<Step<'a>>>> {
    group_by(ladders(rows), |steps| steps.iter().map(|step| step.row.case.scope).collect_vec())
}

pub(super) fn data(rows: &[&Row]) -> Table {
    let time = |ns: Option<f64>| Cell::number(ns, Unit::Nanoseconds);
    let lines = ladders(rows).into_iter().flatten().map(|step| {
        let times = [time(Some(step.ns)), time(step.added_ns), step.is_sure.into()];
        (step.row, [&[step.part.into(), Cell::text(step.basis)], &times[..]].concat())
    });
    by_case("part basis ns_per_call added_ns beyond_noise", lines)
}

pub(super) fn section(rows: &[&Row]) -> Section {
    let table = |ladders: Vec<Vec<Step>>| {
        let columns = ladders[0].iter().map(|step| step.part.as_str()).chain(["in all"]);
        let lines = ladders.iter().map(|steps| (steps[0].row, cells(steps))).collect();
        Block::Table(facets::table(lines, &[Facet::Scope], columns))
    };
    let key = "Each part is what a scope adds to the one before it; ? is within the noise. \
        Where one scope includes interference from other programs (~), all do.";
    Section::keyed("Where the time goes", alike(rows).into_iter().map(table), key).view_of("scopes")
}

fn cells(steps: &[Step]) -> Vec<Cell> {
    let part = |step: &Step| match Cell::number(step.added_ns, Unit::Nanoseconds) {
        cell if step.is_sure => cell,
        cell if step.added_ns.is_some() => cell.noted("?").toned(Tone::Faint),
        cell => cell.worded("none").toned(Tone::Faint),
    };
    let widest = &steps[steps.len() - 1];
    let mut total = Cell::number(widest.ns, Unit::Nanoseconds);
    if widest.basis != Basis::Quiet {
        total.text.insert(0, '~');
    }
    steps.iter().map(part).chain([total]).collect()
}

/// The case in which the cipher is least of the whole.
pub(super) fn finding(rows: &[&Row]) -> Option<String> {
    let share = |steps: &[Step]| steps[0].ns / steps[steps.len() - 1].ns;
    let sure = ladders(rows).into_iter().filter(|steps| steps[1..].iter().any(|step| step.is_sure));
    let steps = sure.min_by(|a, b| share(a).total_cmp(&share(b)))?;
    let (first, last) = (steps.first()?, steps.last()?);
    let [part, whole] = [first, last].map(|step| Unit::Nanoseconds.show(step.ns));
    let case = facets::in_words(last.row.case);
    Some(format!(
        "Overhead weighs most on {case}: of {whole} in all, {part} is the {}.",
        first.part
    ))
}

pub(super) fn plots(rows: &[&Row]) -> Vec<Plot> {
    let plot = |ladders: Vec<Vec<Step>>| {
        let shown = &ladders[..ladders.len().min(MOST_BARS)];
        let facets = Facets::of(&shown.iter().map(|s| s[0].row).collect_vec(), &[Facet::Scope]);
        let total = |steps: &[Step]| steps.iter().map(|step| step.ns).fold(0.0, f64::max);
        let label = |steps: &Vec<Step>| {
            format!("{}: {}", facets.label(steps[0].row), Unit::Nanoseconds.show(total(steps)))
        };
        let series = |(at, step): (usize, &Step)| {
            let share = |steps: &Vec<Step>| Some((steps[at].added_ns? / total(steps)).into());
            BarSeries { label: step.part.clone(), bars: shown.iter().map(share).collect() }
        };
        let series = shown[0].iter().enumerate().map(series).collect();
        let chart = Chart::shares(shown.iter().map(label).collect(), series);
        let left_out = left_out(shown.len(), ladders.len(), "first");
        let caption = format!("Each label ends with the whole time. {left_out}");
        Plot::new(facets.title("Where the time goes"), caption, chart)
    };
    let panels = alike(rows).into_iter().flat_map(|own| like_with_like(own, |own| own[0].row.case));
    panels.map(plot).collect()
}
