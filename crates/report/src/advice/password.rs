//! The advice for passwords: the settings, what a login costs with them, and the runners-up.

use analysis::Run;
use analysis::advice::{Condition, Goal, Limits, PasswordAdvice, Remedy, Setting};
use catalogue::Algorithm;
use itertools::Itertools;
use results::units::size;

use super::brief::{self, Brief};
use super::sources::cited;
use super::{code, exclusions, grounds, tables, usage};
use crate::text::{counted, joined, listed};
use crate::{Block, Cell, Document, Section, Table, Unit};

/// Settings that take less than this of the time that is allowed need a word on why.
const WELL_UNDER: f64 = 0.65;

pub fn of_password_advice(advice: &PasswordAdvice) -> Document {
    let runs = Run::all(std::slice::from_ref(advice.results));
    let refusal = exclusions::no_choice(password_refusal(advice));
    // A short answer for settings that miss has the refusal as its heading.
    let refusal = if advice.ranked.is_empty() { refusal } else { refusal.on_pages() };
    let warnings = vec![refusal, grounds::warnings(&runs)];
    let mut sections = Vec::new();
    if let Some((choice, others)) = advice.ranked.split_first() {
        let runner_up = |other| format!("{}: {}", name(other), standing(advice, other));
        let runners_up = others.iter().map(runner_up).collect();
        let limits = others.iter().filter_map(|other| length_limit(other.algorithm)).unique();
        let whole = [
            the_choice(advice, choice),
            code::of_password(advice.results, choice),
            usage::rules(advice.need, choice.algorithm),
            Section::keyed("Runners-up", [Block::List(runners_up)], joined(limits, " ")),
            usage::sources_of([(advice.need, choice.algorithm)]),
        ];
        sections.extend(whole.map(Section::on_pages));
    }
    sections.push(left_out(advice).on_pages());
    sections.extend(grounds::sections(&runs));
    let short = advice.ranked.split_first().map(|(choice, rest)| in_brief(advice, choice, rest));
    let sections = brief::answer(warnings, short, sections);
    let title = "What to use for passwords".into();
    Document { title, sections, data: vec![("recommend", data(advice))] }
}

/// Why there is no choice that fits, if there is none.
pub fn password_refusal(advice: &PasswordAdvice) -> Option<String> {
    if let Some(nearest) = advice.ranked.first() {
        return (!nearest.fits()).then(|| shortfall(advice, nearest));
    }
    let place = match advice.limits.concurrency {
        1 => String::new(),
        count => format!(" for {count} at once"),
    };
    let place = format!(" at its minimum or above{place}{}", exclusions::on_backends(advice.need));
    exclusions::cut_short(advice.need, &advice.cut_rivals)
        .or_else(|| exclusions::refusal(advice.need, &advice.shortlist, &place))
}

fn shortfall(advice: &PasswordAdvice, nearest: &Setting) -> String {
    let which = if nearest.is_minimum() { "its published minimum" } else { "the weakest measured" };
    format!(
        "no safe settings fit; {}\n  the nearest is {} at {which}, which would {}",
        cure(&Remedy::of(nearest)),
        name(nearest),
        excess(advice, nearest)
    )
}

/// As flags, each rounded to the side on which it still works.
fn cure(remedy: &Remedy) -> String {
    let more = [
        remedy.cores.map(|cores| format!("--cores {cores}")),
        remedy.target_ns.map(|ns| format!("--target {}ms", (ns / 1e6).ceil())),
        remedy.memory_bytes.map(|bytes| format!("--max-memory {}MB", bytes.div_ceil(1_000_000))),
    ];
    let fewer = remedy.logins_per_second.map(|rate| {
        let decimals = (1.0 - rate.log10().floor()).max(0.0);
        let scale = 10_f64.powf(decimals);
        format!("--rate {:.*}/s", decimals as usize, (rate * scale).floor() / scale)
    });
    match joined([more.into_iter().flatten().join(" "), fewer.unwrap_or_default()], " or ") {
        none if none.is_empty() => "it would take several machines".into(),
        flags => format!("they would with {flags}"),
    }
}

fn the_choice(advice: &PasswordAdvice, choice: &Setting) -> Section {
    let algorithm = choice.algorithm;
    let is_well_under = choice.fits() && choice.share_of_time() < WELL_UNDER;
    let mut facts = vec![
        login_time(advice, choice),
        load(advice, choice),
        if is_well_under { "No stronger settings were found to fit." } else { "" }.into(),
        cited(&algorithm.reason, algorithm.source.as_deref()),
        length_limit(algorithm).unwrap_or_default(),
        grounds::library(advice.results, &choice.case.backend),
        "These settings belong to this machine. Ask again on the one that serves the logins, and \
         when its hardware or library changes."
            .into(),
    ];
    facts.extend(advice.need.policies.iter().map(|policy| policy.note.clone()));
    let warnings = exclusions::admitted(&advice.shortlist).chain(unmeasured_rivals(advice, choice));
    brief::in_full(&heading(choice), facts, warnings.collect())
}

fn heading(choice: &Setting) -> String {
    let lead = if choice.fits() { "Use" } else { "Go no lower than" };
    format!("{lead} {}: {}", name(choice), choice.case.parameters)
}

fn in_brief(advice: &PasswordAdvice, choice: &Setting, others: &[Setting]) -> Brief {
    let (limits, hash_ns, memory) = (advice.limits, choice.hash_time().value, memory(choice));
    let figure = match advice.cores(choice) {
        Some(_) if limits.is_too_busy(hash_ns) => {
            format!("A hash takes {}. {}", time(hash_ns), load(advice, choice))
        }
        Some(_) => format!(
            "A hash takes {}, so {} logins a second keep {}, and hold {memory}.",
            time(hash_ns),
            Unit::Plain.show(limits.logins_per_second),
            busy(limits, hash_ns)
        ),
        None => format!(
            "A login takes {} of the {} allowed, with a peak of {memory}.",
            time(choice.time().value),
            time(limits.target_ns)
        ),
    };
    let why = "These are the strongest settings found to fit here; ask again on the server.";
    let is_measured = |id: &&String| others.iter().any(|other| other.algorithm.id == **id);
    let better = listed(advice.preferred_to(choice).map(|row| &row.id).filter(is_measured), 4);
    let too_costly = (choice.fits() && !better.is_empty())
        .then(|| format!("Better, but too costly even at the minimum: {better}."));
    let (heading, first) = match choice.fits() {
        true => (heading(choice), why.into()),
        false => {
            (format!("No safe settings fit; {}", cure(&Remedy::of(choice))), heading(choice) + ".")
        }
    };
    let reasons = [Some(first), Some(figure), too_costly];
    let rules = usage::in_brief(advice.need, choice.algorithm).into_iter();
    let fitting = others.iter().filter(|other| other.fits());
    Brief {
        heading,
        reasons: reasons.into_iter().flatten().chain(brief::policy_notes(advice.need)).collect(),
        code: code::password_call(advice.results, choice).filter(|_| choice.fits()),
        rules: rules.chain(length_limit(choice.algorithm)).collect(),
        runners_up: fitting.map(name).collect(),
        runners_up_are: "Also fitting",
        ..Brief::default()
    }
}

fn name(setting: &Setting) -> String {
    format!("{} on {}", setting.algorithm.id, setting.case.backend)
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
    let shown = |figure: results::Estimate| {
        let range = figure.interval.map(|(low, high)| format!("({} to {})", time(low), time(high)));
        joined([time(figure.value), range.unwrap_or_default()], " ")
    };
    let how = match (setting.times_measured(), setting.case.jobs) {
        (1, _) => "It was timed only once".into(),
        (count, 1) => format!("That is the median of {count} timings"),
        (count, jobs) => format!("That is the median of {count} timings, with {jobs} at once"),
    };
    if advice.cores(setting).is_some() {
        return format!("A hash takes {}. {how}.", shown(setting.hash_time()));
    }
    format!(
        "A login takes {}, which is {} of the target of {}. {how}.",
        shown(setting.time()),
        Unit::Share.show(setting.time().value / advice.limits.target_ns),
        time(advice.limits.target_ns)
    )
}

/// What the server can take or, given a rate, what that does to it.
fn load(advice: &PasswordAdvice, setting: &Setting) -> String {
    let (limits, hash_ns, memory) = (advice.limits, setting.hash_time().value, memory(setting));
    let logins = Unit::Plain.show(setting.logins_per_second());
    let rate = Unit::Plain.show(limits.logins_per_second);
    match (advice.cores(setting), limits.concurrency) {
        (None, 1) => {
            format!("One at a time, that is {logins} logins a second, with a peak of {memory}.")
        }
        (None, count) => format!(
            "With {count} at once, that is {logins} logins a second, with a peak of {memory} in all."
        ),
        (Some(cores), _) if limits.is_too_busy(hash_ns) => format!(
            "{rate} logins a second are work for {} cores, with none to spare.",
            Unit::Plain.show(cores)
        ),
        (Some(_), _) => format!(
            "{rate} logins a second keep {}. By a model of random arrivals, a login then takes {} \
             on average with its wait (the target is {}), and {} of the time at most {} overlap, \
             holding {memory}.",
            busy(limits, hash_ns),
            time(limits.login_ns(hash_ns)),
            time(limits.target_ns),
            Unit::Share.show(Limits::COVERED),
            limits.overlap(hash_ns)
        ),
    }
}

/// `2 cores 64% busy`
fn busy(limits: Limits, hash_ns: f64) -> String {
    let cores = match limits.share_of_a_core {
        ..1.0 => format!("{} of a core", limits.share_of_a_core),
        _ => counted(limits.cores as usize, "core"),
    };
    format!("{cores} {} busy", Unit::Share.show(limits.busy(hash_ns)))
}

fn length_limit(algorithm: &Algorithm) -> Option<String> {
    Some(format!(
        "{} reads at most {} bytes of a password. Some libraries refuse a longer one, and others \
         cut it without a word.",
        algorithm.id, algorithm.max_bytes?
    ))
}

/// Those that are preferred to the choice, but that have no figure.
fn unmeasured_rivals(advice: &PasswordAdvice, choice: &Setting) -> Option<String> {
    let is_unmeasured = |id: &&String| advice.shortlist.unmeasured().any(|row| row.id == **id);
    let rivals = listed(advice.preferred_to(choice).map(|row| &row.id).filter(is_unmeasured), 4);
    (!rivals.is_empty()).then(|| format!("Better, but not measured here: {rivals}."))
}

/// `take 402 ms, which is 152 ms over the target`
fn excess(advice: &PasswordAdvice, setting: &Setting) -> String {
    let (limits, hash_ns) = (advice.limits, setting.hash_time().value);
    let slow = (setting.share_of_time() > 1.0).then(|| {
        if limits.is_too_busy(hash_ns) {
            let most = Unit::Share.show(Goal::MOST_BUSY);
            return format!("keep {}, where {most} is the limit", busy(limits, hash_ns));
        }
        let ns = limits.login_ns(hash_ns);
        let wait = if ns > setting.time().value { " with its wait" } else { "" };
        format!("take {}{wait}, which is {} over the target", time(ns), time(ns - limits.target_ns))
    });
    let large = limits.memory_bytes.filter(|_| setting.share_of_memory() > 1.0).map(|most| {
        let [all, over] =
            [0, most].map(|less| Unit::Bytes.show((setting.memory_bytes() - less) as f64));
        format!("hold {all}, which is {over} over the {} allowed", size(most))
    });
    slow.into_iter().chain(large).join(", and ")
}

fn standing(advice: &PasswordAdvice, setting: &Setting) -> String {
    let (parameters, time) = (&setting.case.parameters, time(setting.time().value));
    match (setting.fits(), setting.is_minimum()) {
        (true, _) => format!("{parameters} takes {time}, and holds {}.", memory(setting)),
        (_, true) => format!("even the minimum, {parameters}, would {}.", excess(advice, setting)),
        _ => format!("{parameters} would {}.", excess(advice, setting)),
    }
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
        "basis" => Cell::text(Setting::BASIS),
        "parameters" => Cell::text(&setting.case.parameters),
        "ns_per_call" => Cell::number(setting.time().value, Unit::Nanoseconds),
        "peak_memory_bytes" => setting.memory_bytes().into(),
        "phc_prefix" => code::prefix_cell(advice.results, setting),
        "library_call" => code::password_cell(advice.results, setting),
        "kind" => Cell::text(setting.algorithm.kind),
        _ => Cell::default(),
    })
}
