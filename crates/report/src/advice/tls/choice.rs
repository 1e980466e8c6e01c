//! The chosen settings, what they cost, and why they were chosen.

use analysis::advice::{TlsAdvice, TlsNeed, TlsSettings, TlsSetup};
use catalogue::Offer;
use results::units::size;
use results::{Basis, Estimate, Operation};

use crate::advice::brief::{self, Brief};
use crate::advice::choice::rate;
use crate::advice::{exclusions, usage};
use crate::run::machine;
use crate::text::{joined, listed};
use crate::{Section, Unit};

pub(super) fn section<'a>(advice: &TlsAdvice<'a>, choice: &TlsSetup<'a>) -> Section {
    let warnings = warnings(advice, choice.settings);
    brief::in_full(&heading(advice, choice), reasons(advice, choice), warnings)
}

pub(super) fn in_brief<'a>(
    advice: &TlsAdvice<'a>,
    choice: &TlsSetup<'a>,
    runners_up: Vec<String>,
) -> Brief {
    let figure = load(advice.tls, choice).unwrap_or_else(|| handshake_time(advice.tls, choice));
    let reasons =
        [format!("{figure} {}", extent(advice, choice)), why(advice.tls, choice.settings)];
    Brief {
        heading: heading(advice, choice),
        reasons: reasons.into_iter().chain(brief::policy_notes(&advice.tls.need)).collect(),
        rules: usage::in_brief(&advice.tls.need, choice.settings.suite),
        runners_up,
        runners_up_are: "Other choices cost",
        ..Brief::default()
    }
}

/// Each setting in a few words, in the order of the heading.
fn why(tls: &TlsNeed, choice: TlsSettings) -> String {
    let group = match tls.job.group {
        Some(_) => "your group",
        None if choice.group.algorithm().quantum_resistant => "a post-quantum group",
        None => "the best group measured",
    };
    let certificate = match tls.job.certificate {
        Some(_) => "your certificate",
        None if tls.need.allows(choice.certificate.algorithm()) => "a certificate by --allow",
        None => "the usual certificate",
    };
    format!("Why: the fastest safe suite, {group} and {certificate}.")
}

fn heading(advice: &TlsAdvice, choice: &TlsSetup) -> String {
    format!("Use {} on {}", names(advice.tls, choice.settings), choice.settings.backend)
}

pub(super) fn names(tls: &TlsNeed, settings: TlsSettings) -> String {
    let all = [settings.suite, settings.group.algorithm(), settings.certificate.algorithm()];
    listed(all.map(|algorithm| tls.need.purpose.name_of(algorithm)), 3)
}

fn reasons<'a>(advice: &TlsAdvice<'a>, choice: &TlsSetup<'a>) -> Vec<String> {
    let (tls, need) = (advice.tls, &advice.tls.need);
    let TlsSettings { backend, group, certificate, .. } = choice.settings;
    let why = |role, offer: &Offer, given: Option<&Offer>| {
        let name = need.purpose.name_of(offer.algorithm());
        let whose = if given.is_some() { "Your" } else { "The" };
        format!("{whose} {role}, {name}: {}", offer.reason)
    };
    let backend = advice.results.backends.iter().find(|own| own.label == backend);
    let role = if choice.is_whole_server { "Server" } else { "Library" };
    let (extent, handshake) = (extent(advice, choice), handshake(tls, choice));
    let figures = match load(tls, choice) {
        Some(load) => [format!("{load} {extent}"), handshake],
        None => [
            format!("{handshake} {extent}"),
            "`--rate 20000/s --traffic 10Gbit/s` gives the cores for such a load.".into(),
        ],
    };
    let settings = [
        why("group", group, tls.job.group),
        why("certificate", certificate, tls.job.certificate),
        suite(tls, choice),
        backend.map(|own| format!("{role}: {}.", machine::version(own))).unwrap_or_default(),
    ];
    let notes = need.policies.iter().flat_map(|it| it.notes_on(group.algorithm())).cloned();
    figures.into_iter().chain(settings).chain(notes).collect()
}

fn load(tls: &TlsNeed, choice: &TlsSetup) -> Option<String> {
    let total = tls.total_cores(choice)?;
    let handshakes = |count| rate(count).replace("/s", " handshakes a second") + &resumed(choice);
    let records = |bytes| format!("{} of records", Unit::BytesPerSecond.show(bytes));
    let loads = [tls.need.rate.map(handshakes), tls.job.traffic_bytes_per_second.map(records)];
    let parts = tls.cores(choice).into_iter().zip(loads);
    let parts = parts
        .filter_map(|(cores, load)| Some(format!("{} for {}", Unit::Plain.show(cores?), load?)));
    Some(format!(
        "It keeps {} cores busy ({}): {}.",
        Unit::Plain.show(total.value),
        interval(total, Unit::Plain),
        listed(parts, 2)
    ))
}

fn handshake(tls: &TlsNeed, choice: &TlsSetup) -> String {
    let sent = choice.sent.map(|sent| {
        format!("The client sends {}, and the server {}.", size(sent.client), size(sent.server))
    });
    joined([handshake_time(tls, choice), sent.unwrap_or_default()], " ")
}

fn handshake_time(tls: &TlsNeed, choice: &TlsSetup) -> String {
    let time = choice.handshake_ns();
    let kind = match resumed(choice) {
        none if none.is_empty() => "A full handshake".into(),
        share => format!("The mean handshake{share}"),
    };
    format!(
        "{kind} takes the {} {} ({}), so one core makes {} a second.",
        tls.side(),
        Unit::Nanoseconds.show(time.value),
        interval(time, Unit::Nanoseconds),
        Unit::Plain.show(1e9 / time.value),
    )
}

/// ` with 60% resumed`
fn resumed(choice: &TlsSetup) -> String {
    match choice.settings.resumed_share {
        0.0 => String::new(),
        share => format!(" with {} resumed", percent(share)),
    }
}

/// As it was typed, so that 99.5% does not read as all.
pub(super) fn percent(share: f64) -> String {
    format!("{}%", (share * 1e6).round() / 1e4)
}

fn interval(figure: Estimate, unit: Unit) -> String {
    let bounds = |(low, high)| format!("{} to {}", unit.show(low), unit.show(high));
    figure.interval.map_or("timed only once".into(), bounds)
}

/// How much of a real server's work the first figure holds.
fn extent<'a>(advice: &TlsAdvice<'a>, choice: &TlsSetup<'a>) -> String {
    let tls = advice.tls;
    if !choice.is_whole_server {
        let whole = match tls.side() {
            Operation::Server => " `--backend nginx` measures a whole server.",
            _ => "",
        };
        let core = if choice.basis < Basis::Typical { " on an undisturbed core," } else { "" };
        return format!("That is the library's share alone,{core} without sockets or HTTP.{whole}");
    }
    let share = match advice.library_share_of(choice) {
        Some(library) => {
            let cores =
                tls.total_cores(&library).map(|it| format!("{} cores", Unit::Plain.show(it.value)));
            let time = Unit::Nanoseconds.show(library.handshake_ns().value);
            format!("The library's share is {}.", cores.unwrap_or(time))
        }
        None => "For the library's share, add its file as `--backend openssl:FILE`.".into(),
    };
    let server = choice.settings.backend;
    format!("That is {server}'s CPU time, without a network card or your application. {share}")
}

fn suite(tls: &TlsNeed, choice: &TlsSetup) -> String {
    format!(
        "The suite, {}: one core {} {} in records of {}.",
        tls.need.purpose.name_of(choice.settings.suite),
        if choice.is_whole_server { "sends" } else { "encrypts or decrypts" },
        Unit::BytesPerSecond.show(tls.record_bytes() * 1e9 / choice.record_ns()),
        size(tls.record_bytes().round() as u64)
    )
}

fn warnings(advice: &TlsAdvice, choice: TlsSettings) -> Vec<String> {
    let (tls, certificate) = (advice.tls, choice.certificate.algorithm());
    let better = tls.groups().next().filter(|&group| group != choice.group);
    let is_post_quantum = tls.need.policies.iter().any(|policy| policy.quantum_resistant);
    let warnings = [
        better.map(|group| {
            let name = tls.need.purpose.name_of(group.algorithm());
            let (backend, cure) = (choice.backend, &group.found_in);
            format!("{name} is the better group, but it has no figure on {backend}. {cure}")
        }),
        is_post_quantum.then(|| {
            "The certificate does not resist a quantum computer: none that was measured does."
                .into()
        }),
        tls.need
            .allows(certificate)
            .then(|| format!("{} is admitted by --allow. {}", certificate.id, certificate.reason)),
        exclusions::software_aes(advice.ciphers()),
    ];
    warnings.into_iter().flatten().collect()
}
