//! The advice for passwords: the settings, what a login costs with them, and the runners-up.

use analysis::Run;
use analysis::advice::{Condition, PasswordAdvice, Setting};
use catalogue::Algorithm;
use itertools::Itertools;
use results::units::size;
use results::{Backend, Basis};

use super::choice::rate;
use super::sources::cited;
use super::{exclusions, grounds, tables, usage};
use crate::run::machine;
use crate::text::{counted, joined, listed};
use crate::{Block, Cell, Document, Section, Table, Unit};

/// Settings that take less of the target than this need a word on why.
const WELL_UNDER: f64 = 0.85;

pub fn of_password_advice(advice: &PasswordAdvice) -> Document {
    let runs = Run::all(std::slice::from_ref(advice.results));
    let mut sections = vec![grounds::warnings(&runs)];
    if let Some((choice, others)) = advice.ranked.split_first() {
        let runners_up = others.iter().map(|other| runner_up(advice, other)).collect();
        let limits = others.iter().filter_map(|other| length_limit(other.algorithm)).unique();
        sections.extend([
            the_choice(advice, choice),
            in_code(advice, choice),
            Section::keyed("Runners-up", [Block::List(runners_up)], joined(limits, " ")),
            usage::rules(advice.need, choice.algorithm),
            usage::sources_of([(advice.need, choice.algorithm)]),
        ]);
    }
    sections.extend([exclusions::no_choice(password_refusal(advice)), left_out(advice)]);
    sections.extend(grounds::sections(&runs));
    let title = "What to use for passwords".into();
    Document { title, sections, data: vec![("recommend", data(advice))] }
}

/// Why there is no choice, if there is none.
pub fn password_refusal(advice: &PasswordAdvice) -> Option<String> {
    let place = match advice.goal.concurrency {
        1 => String::new(),
        count => format!(" for {count} at once"),
    };
    let place = format!(" at its minimum or above{place}{}", exclusions::on_backends(advice.need));
    exclusions::cut_short(advice.need, &advice.cut_rivals)
        .or_else(|| exclusions::refusal(advice.need, &advice.shortlist, &place))
        .filter(|_| advice.ranked.is_empty())
}

/// By how much the choice misses the goal, if it does.
fn shortfall(advice: &PasswordAdvice) -> Option<String> {
    let choice = advice.ranked.first().filter(|choice| !choice.fits())?;
    let cures = [
        (choice.share_of_target() > 1.0).then_some("raise --target"),
        (choice.share_of_memory() > 1.0).then_some("raise --max-memory"),
        (advice.goal.concurrency > 1).then_some("run fewer at once"),
    ];
    let which = if choice.is_minimum() { "the published minimum" } else { "the weakest measured" };
    Some(format!(
        "Nothing fits. These settings are {which}, and {}. Do not go lower: {}, or try another \
         library or machine.",
        excess(advice, choice),
        cures.into_iter().flatten().join(", ")
    ))
}

fn the_choice(advice: &PasswordAdvice, choice: &Setting) -> Section {
    let algorithm = choice.algorithm;
    let library = backend(advice, choice).map(machine::version).filter(|text| !text.is_empty());
    let facts = [
        Some(login_time(advice, choice)),
        Some(capacity(choice)),
        load(advice, choice),
        (choice.fits() && choice.share_of_target() < WELL_UNDER)
            .then(|| "No stronger settings were found to fit.".into()),
        Some(cited(&algorithm.reason, algorithm.source.as_deref())),
        length_limit(algorithm),
        library.map(|version| format!("Library: {version}.")),
        Some(
            "These settings belong to this machine. Ask again on the one that serves the logins, \
             and when its hardware or library changes."
                .into(),
        ),
    ];
    let notes = advice.need.policies.iter().map(|policy| policy.note.clone());
    let facts = Block::List(facts.into_iter().flatten().chain(notes).collect());
    let warnings =
        shortfall(advice).into_iter().chain(unmeasured_rivals(advice, choice)).map(Block::Warning);
    let heading = format!("Use {}: {}", name(choice), choice.case.parameters);
    Section::new(heading, [facts].into_iter().chain(warnings))
}

fn name(setting: &Setting) -> String {
    format!("{} on {}", setting.algorithm.id, setting.case.backend)
}

fn backend<'a>(advice: &PasswordAdvice<'a>, setting: &Setting) -> Option<&'a Backend> {
    advice.results.backends.iter().find(|backend| backend.label == setting.case.backend)
}

fn time(ns: f64) -> String {
    Unit::Nanoseconds.show(ns)
}

fn memory(setting: &Setting) -> String {
    match setting.memory_bytes() {
        ..1_000_000 => "under 1 MB".into(),
        bytes => Unit::Bytes.show(bytes as f64),
    }
}

fn login_time(advice: &PasswordAdvice, setting: &Setting) -> String {
    let (figure, count) = (setting.time(), setting.times_measured());
    let how = match setting.basis() {
        Basis::Typical if count == 1 => "It was timed only once".into(),
        Basis::Typical => format!("That is the median of {count} timings, each in a new process"),
        _ => "That is the mean of warm calls, with other programs' interference".into(),
    };
    let range = figure.interval.map(|(low, high)| format!("({} to {})", time(low), time(high)));
    format!(
        "A login takes {}, which is {} of the target of {}. {how}.",
        joined([time(figure.value), range.unwrap_or_default()], " "),
        Unit::Share.show(setting.share_of_target()),
        time(advice.goal.target_ns())
    )
}

fn capacity(setting: &Setting) -> String {
    let (logins, memory) = (Unit::Plain.show(setting.logins_per_second()), memory(setting));
    match setting.case.jobs {
        1 => format!("One at a time, that is {logins} logins a second, with a peak of {memory}."),
        jobs => format!(
            "With {jobs} at once, that is {logins} logins a second, with a peak of {memory} in all."
        ),
    }
}

fn load(advice: &PasswordAdvice, setting: &Setting) -> Option<String> {
    let (cores, here) = (advice.cores(setting)?, advice.results.machine.cores);
    let verdict = match cores {
        _ if here > 0 && cores > here.into() => {
            format!(" This machine has only {}.", counted(here as usize, "core"))
        }
        _ if cores > setting.case.jobs.into() => {
            format!(" Size them for that with --concurrency {}.", cores.ceil())
        }
        _ => String::new(),
    };
    let (rate, cores) = (rate(advice.need.rate?), Unit::Plain.show(cores));
    Some(format!("{rate} keeps {cores} cores busy with this alone.{verdict}"))
}

fn length_limit(algorithm: &Algorithm) -> Option<String> {
    Some(format!(
        "{} reads at most {} bytes of a password. Some libraries refuse a longer one, and others \
         cut it without a word.",
        algorithm.id, algorithm.max_bytes?
    ))
}

/// Those that the catalogue prefers to the choice, but that have no figure.
fn unmeasured_rivals(advice: &PasswordAdvice, choice: &Setting) -> Option<String> {
    let preferred = catalogue::algorithms().iter().take_while(|row| row.id != choice.algorithm.id);
    let removed = advice.shortlist.removed.iter();
    let unmeasured = removed.filter(|(why, _)| matches!(why, Condition::Measured { .. }));
    let unmeasured = unmeasured.flat_map(|(_, rows)| rows).map(|row| &row.id).collect_vec();
    let rivals = listed(preferred.map(|row| &row.id).filter(|id| unmeasured.contains(id)), 4);
    (!rivals.is_empty()).then(|| format!("Better, but not measured here: {rivals}."))
}

/// `take 402 ms, 1.61× the target`
fn excess(advice: &PasswordAdvice, setting: &Setting) -> String {
    let (slow, large) = (setting.share_of_target(), setting.share_of_memory());
    let slow = (slow > 1.0).then(|| {
        let (ns, target) = (setting.time().value, advice.goal.target_ns());
        format!("take {}, which is {} over the target", time(ns), time(ns - target))
    });
    let large = advice.goal.max_memory_bytes.filter(|_| large > 1.0).map(|most| {
        let [all, over] =
            [0, most].map(|less| Unit::Bytes.show((setting.memory_bytes() - less) as f64));
        format!("hold {all}, which is {over} over the {} allowed", size(most))
    });
    slow.into_iter().chain(large).join(", and ")
}

fn runner_up(advice: &PasswordAdvice, setting: &Setting) -> String {
    format!("{}: {}", name(setting), standing(advice, setting))
}

fn standing(advice: &PasswordAdvice, setting: &Setting) -> String {
    let parameters = &setting.case.parameters;
    match (setting.fits(), setting.is_minimum()) {
        (true, _) => {
            format!(
                "{parameters} takes {}, and holds {}.",
                time(setting.time().value),
                memory(setting)
            )
        }
        (_, true) => format!("even the minimum, {parameters}, would {}.", excess(advice, setting)),
        _ => format!("{parameters} would {}.", excess(advice, setting)),
    }
}

fn prefix(setting: &Setting) -> Option<String> {
    Some(setting.case.parameters.put_in(&setting.algorithm.cost.as_ref()?.prefix))
}

fn library_call(advice: &PasswordAdvice, setting: &Setting) -> Option<String> {
    let (name, api) = (&backend(advice, setting)?.name, &setting.measurement.api);
    setting.algorithm.library_call(name, api, &setting.case.parameters)
}

fn in_code(advice: &PasswordAdvice, choice: &Setting) -> Section {
    let call = match library_call(advice, choice) {
        Some(call) => Block::Verbatim(call),
        None if choice.measurement.api.is_empty() => Block::Verbatim(String::new()),
        None => Block::Paragraph(format!("The call that was timed is {}.", choice.measurement.api)),
    };
    let begins = Block::Paragraph("A stored hash in the usual (PHC) form then begins:".into());
    Section::new(
        "In your code",
        [call, begins, Block::Verbatim(prefix(choice).unwrap_or_default())],
    )
}

/// With the backends' own reasons, which say what to install.
fn left_out(advice: &PasswordAdvice) -> Section {
    let row = |unmet: &Condition, algorithm: &Algorithm| {
        let own = advice.results.cases.iter().filter(|row| row.case.algorithm == algorithm.id);
        let reasons = own.filter_map(|row| row.outcome.reason()).unique().join("; ");
        match unmet {
            Condition::Measured { .. } if !reasons.is_empty() => (algorithm.id.clone(), reasons),
            _ => (algorithm.id.clone(), exclusions::reason(unmet, "")),
        }
    };
    let removed = advice.shortlist.removed.iter();
    let rows = removed.flat_map(|(unmet, all)| all.iter().map(move |own| row(unmet, own)));
    let rows = analysis::group_by(rows, |(_, reason)| reason.clone()).into_iter();
    let rows = rows
        .map(|same| [listed(same.iter().map(|own| &own.0), 4), same[0].1.clone()].map(Cell::text));
    Section::new("Left out", [Block::Table(Table::new(["algorithms", "reason"]).with_rows(rows))])
}

fn data(advice: &PasswordAdvice) -> Table {
    tables::by_column(advice.ranked.iter().enumerate(), |&(at, setting), column| match column {
        "rank" => (at + 1).into(),
        "algorithm" => Cell::text(&setting.algorithm.id),
        "backend" => Cell::text(&setting.case.backend),
        "calls_per_second" => Cell::number(setting.logins_per_second(), Unit::PerSecond),
        "verdict" => if setting.fits() { "fits" } else { "misses" }.into(),
        "cores_needed" => Cell::number(advice.cores(setting), Unit::Plain),
        "reason" => format!("{} {}", standing(advice, setting), setting.algorithm.reason).into(),
        "basis" => Cell::text(setting.basis()),
        "parameters" => Cell::text(&setting.case.parameters),
        "ns_per_call" => Cell::number(setting.time().value, Unit::Nanoseconds),
        "peak_memory_bytes" => setting.memory_bytes().into(),
        "phc_prefix" => prefix(setting).into(),
        "library_call" => {
            library_call(advice, setting).map(|call| call.split_whitespace().join(" ")).into()
        }
        "kind" => Cell::text(setting.algorithm.kind),
        _ => Cell::default(),
    })
}
