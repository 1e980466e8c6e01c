//! The choice and each change to it, side by side.

use analysis::advice::{TlsAdvice, TlsNeed, TlsSettings, TlsSetup};
use catalogue::Algorithm;
use itertools::Itertools;
use results::Operation;

use super::choice::{names, percent};
use crate::advice::tables;
use crate::run::marks;
use crate::text::joined;
use crate::{Block, Cell, Section, Table, Tone, Unit};

/// What sets a row apart from the choice.
fn change(tls: &TlsNeed, setup: &TlsSetup, choice: &TlsSetup) -> String {
    let (own, chosen) = (setup.settings, choice.settings);
    let if_other = |own: &'static Algorithm, chosen: &Algorithm| {
        if own.id == chosen.id { "" } else { tls.need.purpose.name_of(own) }
    };
    let alone = if choice.is_whole_server && !setup.is_whole_server { " alone" } else { "" };
    let backend = format!("{}{alone}", own.backend);
    let resumed = format!("{} of sessions resumed", percent(own.resumed_share));
    let certificate = format!("{} certificate", own.certificate.word);
    let parts = [
        if own.backend == chosen.backend { "" } else { &backend },
        if_other(own.group.algorithm(), chosen.group.algorithm()),
        if own.certificate == chosen.certificate { "" } else { &certificate },
        if_other(own.suite, chosen.suite),
        if own.resumed_share == chosen.resumed_share { "" } else { &resumed },
    ];
    joined(parts, ", ")
}

/// The changes that keep the suite, the library and the policies, with their cost over the choice's.
pub(super) fn nearest<'a>(advice: &TlsAdvice<'a>, choice: &TlsSetup<'a>) -> Vec<String> {
    let (tls, chosen) = (advice.tls, choice.settings);
    let others = advice.setups[1..].iter().filter(|setup| {
        setup.settings.backend == chosen.backend && setup.settings.suite.id == chosen.suite.id
    });
    let others = others.filter(|setup| tls.groups().contains(&setup.settings.group));
    let entry = |setup: &TlsSetup<'a>| {
        let cost = Unit::Ratio.show(tls.ratio(choice, setup).value);
        format!("{cost} with {}", change(tls, setup, choice))
    };
    others.map(entry).collect()
}

pub(super) fn section<'a>(advice: &TlsAdvice<'a>, choice: &TlsSetup<'a>) -> Section {
    let tls = advice.tls;
    // Without traffic, a suite changes no figure here.
    let shown = advice.setups.iter().filter(|setup| {
        tls.job.traffic_bytes_per_second.is_some()
            || setup.settings.suite.id == choice.settings.suite.id
            || setup.settings.backend != choice.settings.backend
    });
    let row = |setup| {
        let [handshakes, records] = tls.cores(setup);
        let label = match change(tls, setup, choice) {
            none if none.is_empty() => Cell::text("the choice").toned(Tone::Good),
            change => change.into(),
        };
        [
            label,
            marks::uncertain(setup.handshake_ns(), Unit::Nanoseconds, choice.basis),
            setup.sent.map(|sent| sent.client + sent.server).into(),
            Cell::number(handshakes, Unit::Plain),
            Cell::number(records, Unit::Plain),
            Cell::number(handshakes.zip(records).map(|(one, other)| one + other), Unit::Plain),
            match std::ptr::eq(setup, choice) {
                true => Cell::default(),
                false => marks::ratio(&tls.ratio(choice, setup)),
            },
        ]
    };
    let columns = ["with", "time", "bytes", "handshakes", "records", "sum", "cost"];
    let table = Table::new(columns).with_rows(shown.map(row)).without_empty_columns();
    let certificates = advice.setups.iter().map(|setup| setup.settings.certificate);
    let passed_over = certificates.filter(|own| !tls.may_be_chosen(own)).unique_by(|own| &own.word);
    let why = passed_over.map(|own| format!("{}: {}", own.word, own.reason));
    let has_load = tls.total_cores(choice).is_some();
    let cores = if has_load { " Then come the cores that are needed." } else { "" };
    let key = format!(
        "The time is one handshake's, and the bytes what both ends send in it.{cores} Cost is against the choice, \
         and brackets hold it with 99% confidence. {}",
        marks::interference(choice.basis)
    );
    let blocks = [Block::Table(table), Block::Note(key), Block::List(why.collect())];
    Section::new("What each other choice would cost", blocks)
}

pub(super) fn data(advice: &TlsAdvice) -> Table {
    let tls = advice.tls;
    tables::by_column(advice.setups.iter().enumerate(), |&(at, setup), column| {
        let (choice, [handshakes, records]) = (&advice.setups[0], tls.cores(setup));
        let TlsSettings { backend, group, certificate, suite, resumed_share } = setup.settings;
        let ratio = tls.ratio(setup, choice);
        let (low, high) = ratio.interval.filter(|_| at > 0).unzip();
        let cores = tls.total_cores(setup);
        let (fewest_cores, most_cores) = cores.and_then(|cores| cores.interval).unzip();
        let side = if tls.side() == Operation::Client { " as a client" } else { "" };
        match column {
            "rank" => (at + 1).into(),
            "algorithm" => Cell::text(&suite.id),
            "backend" => Cell::text(backend),
            "bytes_per_second" => {
                Cell::number(tls.record_bytes() * 1e9 / setup.record_ns(), Unit::BytesPerSecond)
            }
            "calls_per_second" => Cell::number(1e9 / setup.handshake_ns().value, Unit::PerSecond),
            "verdict" if at == 0 => "baseline".into(),
            "verdict" => Cell::text(ratio.verdict),
            "cores_needed" => Cell::number(cores.map(|cores| cores.value), Unit::Plain),
            "cores_low" => Cell::number(fewest_cores, Unit::Plain),
            "cores_high" => Cell::number(most_cores, Unit::Plain),
            "reason" if at == 0 => format!("The choice{side}.").into(),
            "reason" => format!("With {}.", change(tls, setup, choice)).into(),
            "basis" => Cell::text(choice.basis),
            "ratio" => Cell::number(ratio.value, Unit::Ratio),
            "ratio_low" => Cell::number(low, Unit::Ratio),
            "ratio_high" => Cell::number(high, Unit::Ratio),
            "parameters" => format!("group={} certificate={}", group.word, certificate.word).into(),
            "ns_per_call" => Cell::number(setup.handshake_ns().value, Unit::Nanoseconds),
            "name" => names(tls, setup.settings).into(),
            "resumed_share" => Cell::number(resumed_share, Unit::Share),
            "handshake_cores" => Cell::number(handshakes, Unit::Plain),
            "record_cores" => Cell::number(records, Unit::Plain),
            _ => Cell::default(),
        }
    })
}
