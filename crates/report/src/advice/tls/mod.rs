//! The advice for TLS: the choice and its cores, what other choices would cost, and what to configure.

mod choice;
mod configuration;
mod costs;

use analysis::Run;
use analysis::advice::{TlsAdvice, TlsSettings};
use itertools::Itertools;

use super::{exclusions, grounds, sources, usage};
use crate::{Document, Section};

pub fn of_tls_advice(advice: &TlsAdvice) -> Document {
    let runs = Run::all(std::slice::from_ref(advice.results));
    let mut sections = vec![grounds::warnings(&runs)];
    let choice = advice.setups.first();
    if let Some(choice) = choice {
        let TlsSettings { suite, group, certificate, .. } = choice.settings;
        let algorithms = [suite, group.algorithm(), certificate.algorithm()];
        let protocol = catalogue::find(&advice.tls.choices.algorithm);
        let cited = protocol.iter().chain(&algorithms).filter_map(|row| row.source.as_deref());
        sections
            .extend(choice::in_brief(advice, choice, costs::nearest(advice, choice)).sections());
        let whole = [
            choice::section(advice, choice),
            costs::section(advice, choice).view_of("recommend"),
            usage::rules(&advice.tls.need, suite),
            sources::section(cited),
        ];
        sections.extend(whole.map(Section::on_pages));
    }
    sections.push(exclusions::no_choice(tls_refusal(advice)));
    sections.push(exclusions::left_out(advice.ciphers()));
    sections.extend(grounds::sections(&runs));
    sections.extend(choice.into_iter().flat_map(|choice| configuration::sections(advice, choice)));
    let data = vec![("recommend", costs::data(advice))];
    Document { title: "What to use for TLS".into(), sections, data }
}

/// Why there is no choice, if there is none.
pub fn tls_refusal(advice: &TlsAdvice) -> Option<String> {
    advice.setups.is_empty().then(|| {
        let cut = exclusions::cut_short(&advice.tls.need, &advice.cut_rivals);
        cut.or_else(|| exclusions::advice_refusal(advice.ciphers()))
            .unwrap_or_else(|| format!("nothing qualifies for tls: {}", lack(advice)))
    })
}

fn lack(advice: &TlsAdvice) -> String {
    let tls = advice.tls;
    let Some(commonest) = tls.groups().last() else {
        return "no group meets every --policy".into();
    };
    let groups = tls.groups().map(|group| tls.need.purpose.name_of(group.algorithm())).join(" or ");
    let certificate = tls.job.certificate.map(|given| format!(" and {}", given.word));
    let resumed = (tls.job.resumed_share > Some(0.0)).then_some(", both full and resumed,");
    let found_in = Some(&commonest.found_in).filter(|text| !text.is_empty());
    format!(
        "no handshake with {groups}{}{} has a correct, measured figure{}\n  {}",
        certificate.unwrap_or_default(),
        resumed.unwrap_or_default(),
        exclusions::on_backends(&tls.need),
        found_in.unwrap_or(&tls.choices.found_in).trim_end_matches('.')
    )
}
