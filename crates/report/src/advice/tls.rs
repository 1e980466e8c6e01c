//! The advice for TLS: what to configure, the cores that it takes, and what other choices would.

use analysis::Run;
use analysis::advice::{TLS_BASIS, TlsAdvice, TlsNeed, TlsSetup};
use catalogue::{Algorithm, Offer};
use itertools::Itertools;
use results::Operation;
use results::units::size;

use super::choice::rate;
use super::{exclusions, grounds, sources, tables, usage};
use crate::run::{machine, marks};
use crate::text::{capitalised, joined, listed};
use crate::{Block, Cell, Document, Section, Table, Tone, Unit};

pub fn of_tls_advice(advice: &TlsAdvice) -> Document {
    let runs = Run::all(std::slice::from_ref(advice.results));
    let mut sections = vec![grounds::warnings(&runs)];
    if let Some(choice) = advice.setups.first() {
        let heading = format!("Use {} on {}", names(advice.tls, choice), choice.backend);
        let warnings = warnings(advice, choice).into_iter();
        let blocks =
            [Block::List(reasons(advice, choice))].into_iter().chain(warnings.map(Block::Warning));
        let algorithms = [choice.suite, choice.group.algorithm(), choice.certificate.algorithm()];
        let protocol = catalogue::find(&advice.tls.choices.algorithm);
        let cited = protocol.iter().chain(&algorithms).filter_map(|row| row.source.as_deref());
        sections.extend([
            Section::new(heading, blocks),
            costs(advice, choice).view_of("recommend"),
            usage::rules(&advice.tls.need, choice.suite),
            sources::section(cited),
        ]);
    }
    sections
        .extend([exclusions::no_choice(tls_refusal(advice)), exclusions::left_out(&advice.suites)]);
    sections.extend(grounds::sections(&runs));
    Document {
        title: "What to use for TLS".into(),
        sections,
        data: vec![("recommend", data(advice))],
    }
}

/// Why there is no choice, if there is none.
pub fn tls_refusal(advice: &TlsAdvice) -> Option<String> {
    let place = exclusions::on_backends(&advice.tls.need);
    let lack = format!("has a correct, measured figure{place}\n  {}", advice.tls.choices.found_in);
    let groups = advice.tls.groups().map(|group| name(advice.tls, group.algorithm())).join(" or ");
    advice.setups.is_empty().then(|| {
        let cut = exclusions::cut_short(&advice.tls.need, &advice.cut_rivals);
        cut.or_else(|| exclusions::advice_refusal(&advice.suites)).unwrap_or(
            match groups.as_str() {
                "" => "nothing qualifies for tls: no group meets every --policy".into(),
                _ => format!("nothing qualifies for tls: no handshake with {groups} {lack}"),
            },
        )
    })
}

fn name(tls: &TlsNeed, algorithm: &'static Algorithm) -> &'static str {
    tls.need.purpose.name_of(algorithm)
}

fn names(tls: &TlsNeed, setup: &TlsSetup) -> String {
    let all = [setup.suite, setup.group.algorithm(), setup.certificate.algorithm()];
    listed(all.map(|algorithm| name(tls, algorithm)), 3)
}

fn reasons(advice: &TlsAdvice, choice: &TlsSetup) -> Vec<String> {
    let (tls, need) = (advice.tls, &advice.tls.need);
    let sent = choice.sent.map(|sent| {
        format!(" The client sends {}, and the server {}.", size(sent.client), size(sent.server))
    });
    let why = |role, offer: &Offer| {
        format!("The {role}, {}: {}", name(tls, offer.algorithm()), offer.reason)
    };
    let backend = advice.results.backends.iter().find(|own| own.label == choice.backend);
    let reasons = [
        load(tls, choice),
        format!(
            "A full handshake takes the {} {}, so one core makes {} a second.{}",
            tls.side(),
            Unit::Nanoseconds.show(choice.handshake_ns().value),
            Unit::Plain.show(1e9 / choice.handshake_ns().value),
            sent.unwrap_or_default()
        ),
        why("group", choice.group),
        why("certificate", choice.certificate),
        format!(
            "The suite, {}: one core encrypts or decrypts {} in records of {}.",
            name(tls, choice.suite),
            Unit::BytesPerSecond.show(tls.record_bytes() * 1e9 / choice.record_ns()),
            size(tls.record_bytes().round() as u64)
        ),
        backend.map(|own| format!("Library: {}.", machine::version(own))).unwrap_or_default(),
    ];
    let of_policies = need.policies.iter().flat_map(|it| it.notes_on(choice.group.algorithm()));
    let notes = need.purpose.notes.iter().chain(of_policies);
    reasons.into_iter().chain(notes.cloned()).filter(|reason| !reason.is_empty()).collect()
}

fn load(tls: &TlsNeed, choice: &TlsSetup) -> String {
    let Some(total) = tls.total_cores(choice) else {
        return "`--rate 20000/s --traffic 10Gbit/s` gives the cores for such a load.".into();
    };
    let loads = [
        tls.need.rate.map(|count| rate(count).replace("/s", " handshakes a second")),
        tls.traffic_bytes_per_second
            .map(|bytes| format!("{} of records", Unit::BytesPerSecond.show(bytes))),
    ];
    let parts = tls.cores(choice).into_iter().zip(loads);
    let parts = parts
        .filter_map(|(cores, load)| Some(format!("{} for {}", Unit::Plain.show(cores?), load?)));
    format!("It keeps {} cores busy: {}.", Unit::Plain.show(total), listed(parts, 2))
}

fn warnings(advice: &TlsAdvice, choice: &TlsSetup) -> Vec<String> {
    let (tls, certificate) = (advice.tls, choice.certificate.algorithm());
    let better = tls.groups().next().filter(|&group| group != choice.group);
    let is_post_quantum = tls.need.policies.iter().any(|policy| policy.quantum_resistant);
    let warnings = [
        better.map(|group| {
            let name = name(tls, group.algorithm());
            format!("{name} is the better group, but it was not measured here. {}", group.found_in)
        }),
        is_post_quantum.then(|| {
            "The certificate does not resist a quantum computer: none that was measured does."
                .into()
        }),
        tls.need
            .allows(certificate)
            .then(|| format!("{} is admitted by --allow. {}", certificate.id, certificate.reason)),
        exclusions::software_aes(&advice.suites),
    ];
    warnings.into_iter().flatten().collect()
}

/// What sets a row apart from the choice.
fn change(tls: &TlsNeed, setup: &TlsSetup, choice: &TlsSetup) -> String {
    let if_other = |own: &'static Algorithm, chosen: &Algorithm| {
        if own.id == chosen.id { "" } else { name(tls, own) }
    };
    let resumed = format!("{:.0}% of sessions resumed", 100.0 * setup.resumed_share);
    let certificate = format!("{} certificate", setup.certificate.word);
    let parts = [
        if setup.backend == choice.backend { "" } else { setup.backend },
        if_other(setup.group.algorithm(), choice.group.algorithm()),
        if setup.certificate == choice.certificate { "" } else { &certificate },
        if_other(setup.suite, choice.suite),
        if setup.resumed_share > 0.0 { &resumed } else { "" },
    ];
    joined(parts, ", ")
}

fn costs<'a>(advice: &TlsAdvice<'a>, choice: &TlsSetup<'a>) -> Section {
    let tls = advice.tls;
    // Without traffic, a suite changes no figure here.
    let shown = advice.setups.iter().filter(|setup| {
        tls.traffic_bytes_per_second.is_some()
            || setup.suite.id == choice.suite.id
            || setup.backend != choice.backend
    });
    let row = |setup| {
        let [handshakes, records] = tls.cores(setup);
        let label = match change(tls, setup, choice) {
            none if none.is_empty() => Cell::text("the choice").toned(Tone::Good),
            change => change.into(),
        };
        [
            label,
            marks::uncertain(setup.handshake_ns(), Unit::Nanoseconds, TLS_BASIS),
            setup.sent.map(|sent| sent.client + sent.server).into(),
            Cell::number(handshakes, Unit::Plain),
            Cell::number(records, Unit::Plain),
            Cell::number(
                tls.total_cores(setup).filter(|_| handshakes.and(records).is_some()),
                Unit::Plain,
            ),
            match std::ptr::eq(setup, choice) {
                true => Cell::default(),
                false => marks::ratio(&tls.ratio(choice, setup)),
            },
        ]
    };
    let columns = ["with", "time", "bytes", "handshakes", "records", "sum", "cost"];
    let table = Table::new(columns).with_rows(shown.map(row)).without_empty_columns();
    let table = table.titled(format!("Times {}", marks::basis_words(TLS_BASIS)));
    let passed_over =
        advice.setups.iter().map(|setup| setup.certificate).filter(|own| !tls.may_be_chosen(own));
    let passed_over = passed_over.unique_by(|own| &own.word);
    let why = passed_over.map(|own| format!("{}: {}", own.word, own.reason));
    let cores = if tls.total_cores(choice).is_some() {
        " Then come the cores that are needed."
    } else {
        ""
    };
    let key = format!(
        "The time is one handshake's, and the bytes what both ends send in it.{cores} Cost is against the choice, \
         and brackets hold it with 99% confidence."
    );
    let blocks = [Block::Table(table), Block::Note(key), Block::List(why.collect())];
    Section::new("What each other choice would cost", blocks)
}

fn data(advice: &TlsAdvice) -> Table {
    let tls = advice.tls;
    tables::by_column(advice.setups.iter().enumerate(), |&(at, setup), column| {
        let (choice, [handshakes, records]) = (&advice.setups[0], tls.cores(setup));
        let ratio = tls.ratio(setup, choice);
        let (low, high) = ratio.interval.filter(|_| at > 0).unzip();
        let side = if tls.side() == Operation::Client { " as a client" } else { "" };
        match column {
            "rank" => (at + 1).into(),
            "algorithm" => Cell::text(&setup.suite.id),
            "backend" => Cell::text(setup.backend),
            "bytes_per_second" => {
                Cell::number(tls.record_bytes() * 1e9 / setup.record_ns(), Unit::BytesPerSecond)
            }
            "calls_per_second" => Cell::number(1e9 / setup.handshake_ns().value, Unit::PerSecond),
            "verdict" if at == 0 => "baseline".into(),
            "verdict" => Cell::text(ratio.verdict),
            "cores_needed" => Cell::number(tls.total_cores(setup), Unit::Plain),
            "reason" if at == 0 => format!("The choice{side}.").into(),
            "reason" => {
                format!("{}.", capitalised(&format!("with {}", change(tls, setup, choice)))).into()
            }
            "basis" => Cell::text(TLS_BASIS),
            "ratio" => Cell::number(ratio.value, Unit::Ratio),
            "ratio_low" => Cell::number(low, Unit::Ratio),
            "ratio_high" => Cell::number(high, Unit::Ratio),
            "parameters" => {
                format!("group={} certificate={}", setup.group.word, setup.certificate.word).into()
            }
            "ns_per_call" => Cell::number(setup.handshake_ns().value, Unit::Nanoseconds),
            "name" => names(tls, setup).into(),
            "resumed_share" => Cell::number(setup.resumed_share, Unit::Share),
            "handshake_cores" => Cell::number(handshakes, Unit::Plain),
            "record_cores" => Cell::number(records, Unit::Plain),
            _ => Cell::default(),
        }
    })
}
