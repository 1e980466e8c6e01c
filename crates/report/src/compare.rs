//! A comparison as a document.

use analysis::compare::{Comparison, Conclusion, Gate, Pair, Unmatched, is_one_on_one};
use analysis::{Row, Run, group_by};
use itertools::Itertools;
use results::{Basis, Estimate, Outcome, Verdict};

use crate::run::cases::of_cases;
use crate::run::facets::{self, Facet, Facets, in_words};
use crate::run::{findings, gallery, machine, marks, trust};
use crate::text::{counted, joined};
use crate::{Block, Cell, Chart, Document, Plot, Section, Shown, SpeedUnit, Table, Tone, Unit};

/// The data tables of a comparison's document.
pub const COMPARE_TABLES: [&str; 3] = ["compare", "unmatched", "changes"];
const MORE_TIME: &str = "Give the run more --time.";
const RACE_THEM: &str = "Race both sides in one run, or make both files with --precision 1%.";
const MOST_CAUSES: usize = 4;
const MOST_IN_FOREST: usize = 30;
/// With more cases than this, the terminal shows those that moved.
const SCREENFUL: usize = 60;

pub fn of_comparison(comparison: &Comparison, unit: SpeedUnit) -> Document {
    let changes = changes(&comparison.before, &comparison.after);
    let mut sections = vec![
        Section::new("", summary(comparison)),
        gallery::section("Ratios", vec![forest(comparison)]),
    ];
    let all = comparison.pairs.iter().collect_vec();
    let whole = ratios(comparison, &all, unit).view_of("compare");
    if all.len() > SCREENFUL {
        let has_moved = |pair: &&Pair| {
            pair.gate == Some(Gate::Fails)
                || matches!(pair.ratio.verdict, Verdict::Faster | Verdict::Slower)
        };
        let mut moved =
            ratios(comparison, &all.iter().copied().filter(has_moved).collect_vec(), unit);
        let note = "Only faster and slower cases are shown; `--table compare` shows them all.";
        moved.blocks.push(Block::Note(note.into()));
        sections.extend([moved.shown(Shown::InTerminal), whole.on_pages()]);
    } else {
        sections.push(whole);
    }
    let changed = match changes.rows.is_empty() {
        true => Block::Paragraph("Nothing in the machine or the versions.".into()),
        false => Block::Table(changes.clone()),
    };
    sections.extend([
        one_sided(comparison),
        Section::new("What changed", [changed]).view_of("changes"),
    ]);
    let data = [ratio_data(comparison), unmatched_data(comparison), changes];
    let data = COMPARE_TABLES.into_iter().zip(data).collect();
    Document { title: "cipherbench: before and after".into(), sections, data }
}

/// The conclusion, as a sentence for the log. Empty where there is no gate and nothing is amiss.
pub fn comparison_conclusion(comparison: &Comparison) -> String {
    // Single precision gives back the digits that were typed.
    let margin = comparison.margin.map(|margin| format!("{}%", (margin * 100.0) as f32));
    let margin = margin.unwrap_or_default();
    match comparison.conclusion() {
        Conclusion::Broken(count) => format!("{} turned wrong or failed.", counted(count, "case")),
        Conclusion::Slower(count) => format!(
            "The gate fails: {count} of {} surely slower, by more than {margin}.",
            counted(comparison.pairs.len(), "case"),
        ),
        Conclusion::NothingShared => {
            "No case was measured on both sides. Give both the same arguments.".into()
        }
        Conclusion::Undecided { cleared, undecided } => format!(
            "The gate cannot tell for {undecided} of {}. {}",
            counted(cleared + undecided, "case"),
            causes_of_doubt(comparison, &margin).join(" "),
        ),
        Conclusion::Passed(_) if margin.is_empty() => String::new(),
        Conclusion::Passed(count) => format!(
            "The gate passes: a slowdown of more than {margin} is ruled out for {}.",
            if count == 1 { "the one case".into() } else { format!("all {count} cases") },
        ),
    }
}

/// Why the gate cannot tell, with what to do about it: a sentence for each cause.
fn causes_of_doubt(comparison: &Comparison, margin: &str) -> Vec<String> {
    let of_noise = comparison.at_gate(Gate::Undecided).map(|pair| match pair.ratio.interval {
        Some(_) => format!(
            "a slowdown of more than {margin} is neither shown nor ruled out. {}",
            if comparison.is_race() { MORE_TIME } else { RACE_THEM }
        ),
        None => format!("there are too few timings for an interval. {MORE_TIME}"),
    });
    let causes = comparison.unjudged().map(why_unjudged).chain(of_noise);
    let causes = group_by(causes, String::clone).into_iter().take(MOST_CAUSES);
    causes.map(|alike| format!("In {}, {}", counted(alike.len(), "case"), alike[0])).collect()
}

fn why_unjudged(sides: Unmatched) -> String {
    let rows = [sides.after, sides.before].into_iter().flatten();
    let mut outcomes = rows.map(|row| (&row.case.backend, &row.record.outcome));
    match outcomes.find(|(_, outcome)| outcome.reason().is_some()) {
        Some((_, Outcome::Cut { reason })) => format!("{reason}. {MORE_TIME}"),
        Some((backend, outcome)) => {
            let reason = outcome.reason().unwrap_or_default().trim_end_matches('.');
            format!("`{backend}` has no figure: {reason}.")
        }
        None => "only one side has the case. Give both the same arguments.".into(),
    }
}

/// The gate's answer for a run with a baseline, and the cases that do not pass.
pub fn race_section(race: &Comparison) -> Section {
    let lines = race
        .at_gate(Gate::Fails)
        .chain(race.at_gate(Gate::Undecided))
        .map(|pair| (&race.after.rows[pair.after], vec![marks::ratio(&pair.ratio), verdict(pair)]));
    let table = facets::table(lines.collect(), &[], ["speed over the baseline's", "gate"]);
    Section::new("The gate", [conclusion(race), Block::Table(table)])
}

fn verdict(pair: &Pair) -> Cell {
    let word = match pair.gate {
        Some(Gate::Fails) => "fails gate",
        Some(Gate::Undecided) => "undecided",
        _ => return Cell::text(pair.ratio.verdict).toned(marks::tone(pair.ratio.verdict)),
    };
    let why = if pair.has_slow_calls { ": a few calls are far slower" } else { "" };
    Cell::text(format!("{word}{why}")).toned(Tone::Bad)
}

fn conclusion(comparison: &Comparison) -> Block {
    match comparison.conclusion() {
        Conclusion::Passed(_) => Block::Paragraph(comparison_conclusion(comparison)),
        _ => Block::Objection(comparison_conclusion(comparison)),
    }
}

/// What a reader must know before trusting the conclusion.
fn comparison_warnings(comparison: &Comparison) -> Vec<String> {
    let measured = |row: Option<&Row>| row.is_some_and(Row::is_measured);
    let unmatched = || comparison.unmatched().map(|it| (measured(it.before), measured(it.after)));
    let on_neither_side = unmatched().filter(|&sides| sides == (false, false)).count();
    let counts = [
        (unmatched().filter(|sides| sides.0).count(), "Measured only before"),
        (unmatched().filter(|sides| sides.1).count(), "Measured only after"),
        (on_neither_side, "Wrong or failed after, and not measured before"),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    let mut warnings =
        counts.map(|(count, what)| format!("{what}: {}.", counted(count, "case"))).collect_vec();
    if comparison.before.results.machine.processor != comparison.after.results.machine.processor {
        warnings.push("The processors differ, so the ratios compare machines too.".into());
    }
    warnings
}

fn summary(comparison: &Comparison) -> Vec<Block> {
    let ratios = comparison.pairs.iter().map(|pair| {
        (in_words(comparison.after.rows[pair.after].case), pair.ratio.value, pair.ratio.verdict)
    });
    let tally = findings::tally("Against the run before", &ratios.collect_vec());
    let of_runs = [&comparison.before, &comparison.after].into_iter().flat_map(|run| {
        trust::warnings(run).into_iter().map(|text| format!("{}: {text}", run.label))
    });
    let warnings = comparison_warnings(comparison).into_iter().chain(of_runs).map(Block::Warning);
    [conclusion(comparison), Block::List(tally)].into_iter().chain(warnings).collect()
}

fn ratios(comparison: &Comparison, pairs: &[&Pair], unit: SpeedUnit) -> Section {
    let lines = pairs.iter().map(|pair| {
        let (old, new) = (&comparison.before.rows[pair.before], &comparison.after.rows[pair.after]);
        let figure = |row| figure(row, pair.ratio.basis, unit);
        (new, vec![marks::ratio(&pair.ratio), verdict(pair), figure(old), figure(new)])
    });
    let table = facets::table(lines.collect(), &[], ["ratio", "verdict", "before", "after"]);
    let key = "A ratio is the speed after over the speed before, with its 99% interval. On one \
        processor, quiet figures are compared in cycles, so a change of clock rate does not count. \
        ~\u{a0}may include interference from other programs, †\u{a0}legacy, ‡\u{a0}broken.";
    Section::keyed("Cases", [Block::Table(table)], key)
}

/// On the ratio's own basis, or a quiet figure beside an observed one could seem to belie it.
fn figure(row: &Row, basis: Basis, unit: SpeedUnit) -> Cell {
    Cell { note: String::new(), ..marks::figure_in(&row.on_basis(basis), unit) }
}

fn forest(comparison: &Comparison) -> Plot {
    let change = |pair: &Pair| pair.ratio.value.ln().abs();
    let largest = comparison.pairs.iter().sorted_by(|a, b| change(b).total_cmp(&change(a)));
    let shown =
        largest.take(MOST_IN_FOREST).sorted_by(|a, b| a.ratio.value.total_cmp(&b.ratio.value));
    let (rows, bars): (Vec<&Row>, Vec<Estimate>) =
        shown.map(|pair| (&comparison.after.rows[pair.after], pair.ratio.estimate())).unzip();
    let facets = Facets::of(&rows, &[]);
    let left_out = gallery::left_out(rows.len(), comparison.pairs.len(), "most changed");
    let caption =
        joined(["Left of the line is slower. Whiskers are 99% intervals.", &left_out], " ");
    let rows = rows.iter().map(|row| facets.label(row)).zip(bars).collect();
    let chart = Chart::Forest { label: "speed after over speed before".into(), rows };
    Plot::new(facets.title("After against before"), caption, chart)
}

/// The row that names an unmatched case, with the status on each side and the reason.
fn unmatched<'a>(comparison: &'a Comparison) -> impl Iterator<Item = (&'a Row<'a>, Vec<Cell>)> {
    let status = |row: Option<&Row>| match row.map(|row| &row.record.outcome) {
        Some(outcome) if outcome.is_fault() => Cell::text(outcome.status()).toned(Tone::Bad),
        Some(outcome) => Cell::text(outcome.status()),
        None => Cell::default().worded("absent").toned(Tone::Faint),
    };
    comparison.unmatched().filter_map(move |Unmatched { before: old, after: new }| {
        let reason = [new, old].into_iter().flatten().find_map(|row| row.record.outcome.reason());
        Some((new.or(old)?, vec![status(old), status(new), reason.into()]))
    })
}

fn one_sided(comparison: &Comparison) -> Section {
    let lines = unmatched(comparison).collect();
    let table = facets::table(lines, &[Facet::Machine], ["before", "after", "reason"]);
    Section::new("Not compared", [Block::Table(table)]).view_of("unmatched")
}

fn ratio_data(comparison: &Comparison) -> Table {
    let cells = |&Pair { after, ratio, gate, .. }: &Pair| {
        let (low, high) = ratio.interval.unzip();
        let ratios = [Some(ratio.value), low, high].map(|ratio| Cell::number(ratio, Unit::Ratio));
        let gate = gate.map(|gate| gate == Gate::Fails).into();
        let verdict = [Cell::text(ratio.verdict), Cell::text(ratio.basis), gate];
        (comparison.after.rows[after].case, ratios.into_iter().chain(verdict))
    };
    let columns = "ratio ratio_low ratio_high verdict basis fails_gate";
    of_cases(columns, comparison.pairs.iter().map(cells))
}

fn unmatched_data(comparison: &Comparison) -> Table {
    of_cases("before after reason", unmatched(comparison).map(|(row, own)| (row.case, own)))
}

fn changes(before: &Run, after: &Run) -> Table {
    let is_one_on_one = is_one_on_one(before, after);
    let facts = |run: &Run| {
        let own = machine::facts(run.results).into_iter().map(|(name, text)| (name.into(), text));
        let backends = run.results.backends.iter().map(|backend| {
            let version = machine::version(backend);
            match is_one_on_one && run.results.backends.len() == 1 {
                true => ("backend".to_owned(), joined([&backend.label, &version], ": ")),
                false => (format!("backend {}", backend.label), version),
            }
        });
        own.chain(backends).collect_vec()
    };
    let (old, new) = (facts(before), facts(after));
    let find = |facts: &[(String, String)], name: &str| {
        Cell::from(facts.iter().find(|(own, _)| own == name).map(|(_, text)| text.as_str()))
    };
    let names = old.iter().chain(&new).map(|(name, _)| name).unique();
    let rows = names.map(|name| [Cell::text(name), find(&old, name), find(&new, name)]);
    Table::new(["what", "before", "after"]).with_rows(rows.filter(|[_, old, new]| old != new))
}
