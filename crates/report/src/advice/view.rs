//! A recommendation as a document: the choice, why, the runners-up, and the rules for its use.

use catalogue::{Algorithm, Source};
use itertools::Itertools;
use results::units::size;
use results::{Basis, Verdict};

use super::ranking::Candidate;
use super::{Rate, Recommendation};
use crate::run::row::Run;
use crate::run::{machine, marks, trust};
use crate::text::{counted, joined, listed};
use crate::{Block, Cell, Document, Section, Shown, Table, Tone, Unit};

/// How many algorithms the terminal shows. Pages and `--table recommend` have every row.
const MOST_ALGORITHMS: usize = 6;

impl Recommendation<'_> {
    pub fn document(&self) -> Document {
        let runs = Run::all(std::slice::from_ref(self.results));
        let rows = runs[0].rows.iter().collect_vec();
        let mut sections = Vec::new();
        if let Some(choice) = self.ranked.first() {
            let heading = format!("Use {} on {}", choice.algorithm.id, choice.backend);
            sections.extend([
                Section::new("", machine::in_brief(&runs[0])).shown(Shown::InTerminal),
                Section::new("", self.warnings(&runs[0]).into_iter().map(Block::Warning)),
                Section::new(heading, [Block::List(self.reasons(choice))]),
                self.table("Runners-up", &self.leaders()).shown(Shown::InTerminal),
                self.table("Every candidate", &self.ranked.iter().collect_vec())
                    .shown(Shown::OnPages)
                    .view_of("recommend"),
                self.rules(choice.algorithm),
            ]);
        }
        sections.extend([self.left_out(), trust::faults(&rows)]);
        if !rows.is_empty() {
            let proof = Section::new("", [Block::Note(trust::proof(&rows))]);
            let about = [proof].into_iter().chain(machine::in_full(&runs));
            sections.extend(about.map(|section| section.shown(Shown::OnPages)));
        }
        let title = format!("What to use for {}", self.need.purpose.id);
        Document { title, sections, data: vec![("recommend", self.data())] }
    }

    fn warnings(&self, run: &Run) -> Vec<String> {
        let purpose = self.need.purpose;
        let is_odd =
            |bytes: &u64| !purpose.usual_bytes.is_empty() && !purpose.usual_bytes.contains(bytes);
        let odd = self.evidence.mix.sizes().find(is_odd).map(|bytes| {
            let usual = purpose.usual_bytes.iter().map(|&bytes| size(bytes)).join(", ");
            format!("{} is no usual size for a {}; those are {usual}.", size(bytes), purpose.call)
        });
        trust::warnings(run).into_iter().chain(self.evidence.warnings.clone()).chain(odd).collect()
    }

    fn reasons(&self, choice: &Candidate) -> Vec<String> {
        let backend = self.results.backends.iter().find(|backend| backend.label == choice.backend);
        let library = backend.map(machine::version).filter(|version| !version.is_empty());
        let algorithm = choice.algorithm;
        let mut reasons = vec![
            self.why_first(),
            format!("{}: {}", self.work(), self.speed(choice)),
            self.load(choice).unwrap_or_default(),
            cited(&algorithm.reason, algorithm.source.as_deref()),
            self.safer_choice(algorithm).unwrap_or_default(),
            wire_sizes(algorithm),
            library.map(|version| format!("Library: {version}.")).unwrap_or_default(),
        ];
        reasons.extend(self.need.policies.iter().map(|policy| policy.note.clone()));
        reasons.retain(|reason| !reason.is_empty());
        reasons
    }

    fn why_first(&self) -> String {
        let (choice, others) = self.ranked.split_first().expect("there is a choice");
        let name = |other: &Candidate| format!("{} on {}", other.algorithm.id, other.backend);
        // A noisy candidate further down may be the real winner.
        let next = others.iter().find_or_first(|other| other.ratio.verdict != Verdict::Slower);
        let Some(next) = next else { return "It is the only candidate.".into() };
        let tied = others.iter().filter(|other| other.is_tied()).collect_vec();
        let is_sure = tied.iter().all(|other| other.ratio.verdict == Verdict::Equivalent);
        let how = if is_sure { "It is" } else { "Within the noise, it is" };
        let tie = format!("{how} a tie with {}.", listed(tied.iter().map(|other| name(other)), 3));
        let is_lesser =
            |other: &&Candidate| other.algorithm.standing() < choice.algorithm.standing();
        let lead = Unit::Ratio.show(1.0 / next.ratio.value);
        let field = counted(self.ranked.len(), "candidate");
        match (tied.iter().any(is_lesser), tied.is_empty(), next.ratio.verdict) {
            (true, ..) => {
                format!("{tie} Ties go to the more widely standardised, then to the better status.")
            }
            (_, false, _) => format!("{tie} They stand alike, so take whichever suits you."),
            (.., Verdict::Slower) => {
                format!("It is the fastest of {field}, at {lead} the speed of {}.", name(next))
            }
            _ => format!(
                "It leads {field}, at {lead} the speed of {}, but the times vary too much to be sure.",
                name(next)
            ),
        }
    }

    /// What it would cost to take an algorithm of better status.
    fn safer_choice(&self, chosen: &Algorithm) -> Option<String> {
        let other = self.ranked.iter().find(|other| other.algorithm.status < chosen.status)?;
        Some(format!(
            "Its status is only {}. The fastest that is {} is {} on {}, at {} its speed.",
            chosen.status,
            other.algorithm.status,
            other.algorithm.id,
            other.backend,
            Unit::Ratio.show(other.ratio.value)
        ))
    }

    /// What the figures are of.
    fn work(&self) -> String {
        let (purpose, operations) = (self.need.purpose, &self.evidence.operations);
        match (purpose.bytes, operations.len()) {
            (None, _) => format!("For {}", purpose.about),
            (_, 1) => format!("To {} {}", operations[0], self.evidence.mix),
            _ => format!("To {}, in equal parts, {}", listed(operations, 4), self.evidence.mix),
        }
    }

    fn speed(&self, candidate: &Candidate) -> String {
        let [bytes, calls] = self.rates(candidate).map(|cell| cell.text);
        let calls = calls.replace("/s", &format!(" {}s a second", self.need.purpose.call));
        format!("{} on one core.", joined([bytes, calls], ", or "))
    }

    fn load(&self, choice: &Candidate) -> Option<String> {
        let rate = match self.need.rate? {
            Rate::BytesPerSecond(bytes) => Unit::BytesPerSecond.show(bytes),
            Rate::CallsPerSecond(calls) => Unit::PerSecond.show(calls),
        };
        Some(format!(
            "{rate} keeps {} cores busy with this alone, by the observed figure, which includes \
             neighbours and stalls.",
            Unit::Plain.show(self.cores(choice)?)
        ))
    }

    fn rates(&self, candidate: &Candidate) -> [Cell; 2] {
        let calls = 1e9 / candidate.measurement.ns_per_call().value;
        let bytes = Some(calls * self.evidence.mix.mean_bytes()).filter(|&bytes| bytes > 0.0);
        let mut bytes = Cell::number(bytes, Unit::BytesPerSecond);
        if candidate.algorithm.kind.is_public_key() {
            bytes = bytes.worded("");
        }
        [bytes, Cell::number(calls, Unit::PerSecond)]
    }

    fn cores(&self, candidate: &Candidate) -> Option<f64> {
        let calls = match self.need.rate? {
            Rate::BytesPerSecond(bytes) => bytes / self.evidence.mix.mean_bytes(),
            Rate::CallsPerSecond(calls) => calls,
        };
        Some(calls * candidate.measurement.observed_ns_per_call().value / 1e9)
    }

    /// The chosen algorithm on every backend, and the next few on their best.
    fn leaders(&self) -> Vec<&Candidate> {
        let best = self
            .ranked
            .iter()
            .unique_by(|row| &row.algorithm.id)
            .take(MOST_ALGORITHMS)
            .collect_vec();
        let is_shown = |row: &&Candidate| {
            row.algorithm.id == best[0].algorithm.id
                || best.iter().any(|best| std::ptr::eq(*best, *row))
        };
        self.ranked.iter().filter(is_shown).collect()
    }

    fn table(&self, heading: &str, candidates: &[&Candidate]) -> Section {
        let is_observed = |row: &Candidate| row.measurement.basis() == Basis::Observed;
        let row = |&row: &&Candidate| {
            let [bytes, calls] = self.rates(row);
            let speed = if bytes.text.is_empty() { calls } else { bytes };
            let mark = if is_observed(row) { "~" } else { "" };
            let (ratio, verdict) = match row.ratio.verdict {
                Verdict::Baseline => (Cell::default(), Cell::text("choice").toned(Tone::Good)),
                _ if row.is_tied() => (marks::ratio(&row.ratio), "tie".into()),
                verdict => (marks::ratio(&row.ratio), Cell::text(verdict)),
            };
            [
                Cell::text(&row.algorithm.id),
                Cell::text(&row.backend),
                speed.clone().worded(format!("{mark}{}", speed.text)),
                ratio,
                verdict,
                Cell::number(self.cores(row), Unit::Plain),
                row.algorithm.strength_bits.into(),
            ]
        };
        let columns =
            ["algorithm", "backend", "speed", "against the choice", "", "cores", "strength"];
        let table = Table::new(columns).keyed(2).with_rows(candidates.iter().map(row));
        let observed = candidates.iter().any(|row| is_observed(row)).then_some(
            "~ is observed, with neighbours and stalls; a ratio with such a row is observed on both sides.",
        );
        let more =
            (candidates.len() < self.ranked.len()).then_some("`--table recommend` shows all.");
        let key = joined(["Strength is in bits."].into_iter().chain(observed).chain(more), " ");
        Section::keyed(heading, [Block::Table(table.without_empty_columns())], key)
    }

    fn rules(&self, algorithm: &Algorithm) -> Section {
        let rules = self
            .need
            .purpose
            .rules_for(algorithm)
            .map(|rule| cited(&rule.text, Some(&rule.source)));
        Section::new("To use it safely", [Block::List(rules.collect())])
    }

    fn left_out(&self) -> Section {
        let row = |(condition, removed): &(String, Vec<&Algorithm>)| {
            [Cell::text(condition), listed(removed.iter().map(|row| &row.id), 3).into()]
        };
        let table = Table::new(["each candidate", "which rules out"]);
        Section::new(
            "Left out",
            [Block::Table(table.with_rows(self.shortlist.removed.iter().map(row)))],
        )
    }

    fn data(&self) -> Table {
        let columns = "rank algorithm backend bytes_per_second calls_per_second verdict \
            cores_needed reason basis ratio ratio_low ratio_high";
        let row = |(at, row): (usize, &Candidate)| {
            let [bytes, calls] = self.rates(row);
            let (low, high) = row.ratio.interval.filter(|_| at > 0).unzip();
            let reason = match row.ratio.verdict {
                Verdict::Baseline => self.why_first(),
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
                Cell::number(self.cores(row), Unit::Plain),
                format!("{reason} {}", row.algorithm.reason).into(),
                Cell::text(row.measurement.basis()),
                Cell::number(row.ratio.value, Unit::Ratio),
                Cell::number(low, Unit::Ratio),
                Cell::number(high, Unit::Ratio),
            ]
        };
        Table::new(columns.split(' ')).with_rows(self.ranked.iter().enumerate().map(row))
    }
}

fn cited(text: &str, source: Option<&str>) -> String {
    match source.and_then(Source::find) {
        Some(source) => format!("{text} [{source}]"),
        None => text.into(),
    }
}

/// Speed does not show what a public-key algorithm costs to send.
fn wire_sizes(algorithm: &Algorithm) -> String {
    match (algorithm.public_key_bytes as u64, algorithm.output_bytes as u64) {
        (0, _) => String::new(),
        (key, 0) => format!("Its public key takes {}.", size(key)),
        (key, output) => {
            format!("Its public key takes {}, and its output up to {}.", size(key), size(output))
        }
    }
}
