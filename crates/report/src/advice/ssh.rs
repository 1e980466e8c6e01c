//! Advice on SSH: the cipher, what a transfer gains by it, and the lines to configure.

use analysis::Run;
use analysis::advice::{Candidate, PostQuantum, SshAdvice};
use catalogue::Algorithm;
use itertools::Itertools;
use results::Verdict;

use super::brief::{self, Brief};
use super::choice::{protocol_name, rate, rates};
use super::sources::{self, cited};
use super::{exclusions, grounds, tables, usage};
use crate::run::marks;
use crate::text::{capitalised, if_any, joined, listed};
use crate::{Block, Cell, Document, Section, SpeedUnit, Table, Unit};

pub fn of_ssh_advice(advice: &SshAdvice, unit: SpeedUnit) -> Document {
    let ranking = &advice.ranking;
    let runs = Run::all(std::slice::from_ref(ranking.results));
    let mut sections = vec![grounds::warnings(&runs), exclusions::no_choice(ssh_refusal(advice))];
    if let Some(choice) = ranking.ranked.first() {
        let name = match advice.chosen_for_safety() {
            Some(cipher) => ranking.need.purpose.name_of(cipher).into(),
            None => protocol_name(ranking, choice),
        };
        let cipher = advice.chosen_for_safety().unwrap_or(choice.algorithm);
        // An unranked choice leaves every ranked cipher a runner-up.
        let others = advice.in_order().skip(usize::from(advice.chosen_for_safety().is_none()));
        let brief = Brief {
            heading: format!("Use {name}"),
            reasons: reasons(advice, choice),
            rules: usage::in_brief(ranking.need, cipher),
            runners_up: others.map(|row| short_name(advice, row)).collect(),
            runners_up_are: "Next in order",
            ..Brief::default()
        };
        let whole = [
            brief::in_full(&brief.heading, brief.reasons.clone(), warnings(advice)),
            candidates(advice, unit).view_of("recommend"),
            usage::rules(ranking.need, cipher),
            exclusions::left_out(ranking),
            sources_of(advice, cipher),
        ];
        sections.extend(brief.sections().into_iter().chain(whole.map(Section::on_pages)));
    }
    sections.extend(grounds::sections(&runs));
    sections.push(configuration(advice));
    let data = vec![("recommend", data(advice))];
    Document { title: "What to use for ssh".into(), sections, data }
}

/// Why the need cannot be met, if it cannot.
pub fn ssh_refusal(advice: &SshAdvice) -> Option<String> {
    if let Some(why) = exclusions::advice_refusal(&advice.ranking) {
        let unusable = advice.program.as_ref().and_then(|program| program.why_unusable());
        return Some(joined([why.as_str(), unusable.unwrap_or_default()], "\n  "));
    }
    let PostQuantum::Lacking(wanted) = advice.post_quantum()? else { return None };
    Some(format!(
        "this OpenSSH has no key exchange that meets the policy, and no cipher makes up for that\n  \
         install OpenSSH {} or later, which has {}",
        wanted.since, wanted.name
    ))
}

fn reasons(advice: &SshAdvice, choice: &Candidate) -> Vec<String> {
    let ranking = &advice.ranking;
    let mut reasons = match advice.is_real {
        true => vec![
            gain(advice, choice),
            ties(advice),
            load(advice, choice).unwrap_or_else(|| speed(advice, choice)),
        ],
        false => by_libcrypto(advice, choice),
    };
    let is_avoided = advice.chosen_for_safety().is_some() || !ranking.is_software_aes();
    reasons.extend(exclusions::software_aes(ranking).filter(|_| is_avoided));
    reasons.extend(advice.post_quantum().and_then(key_exchange));
    reasons.extend(ranking.need.policies.iter().map(|policy| policy.note.clone()));
    reasons
}

fn gain(advice: &SshAdvice, choice: &Candidate) -> String {
    let default = advice.program.as_ref().map_or("", |program| &program.backend.default_cipher);
    if is_default(advice, choice) {
        return "It is the client's default already, so a transfer gains nothing.".into();
    }
    let Some(gain) = advice.gain(choice) else {
        return format!("The client's default, {default}, has no figure, so no gain can be told.");
    };
    let ratio = marks::ratio(&gain).wording();
    let speed = format!("{ratio} the speed of the client's default, {default}");
    match gain.verdict {
        Verdict::Faster => format!(
            "A transfer gains: it has {speed}. Where the network or a disk is the limit, it only \
             saves CPU time."
        ),
        Verdict::Slower => format!("A transfer loses: it has {speed}, which is ruled out here."),
        _ => format!("A transfer gains nothing that can be told: it has {speed}."),
    }
}

fn is_default(advice: &SshAdvice, candidate: &Candidate) -> bool {
    let name = protocol_name(&advice.ranking, candidate);
    advice.program.as_ref().is_some_and(|program| program.backend.default_cipher == name)
}

/// Names those that are not surely slower.
fn ties(advice: &SshAdvice) -> String {
    let ranked = &advice.ranking.ranked;
    let is_close =
        |row: &&Candidate| row.competes_with(&ranked[0]) && row.ratio.verdict != Verdict::Slower;
    let close = ranked[1..].iter().filter(is_close).map(|row| short_name(advice, row));
    if_any(listed(close, 3), |names| format!("It is not surely faster than {names}."))
}

fn load(advice: &SshAdvice, choice: &Candidate) -> Option<String> {
    let rate = rate(advice.ranking.need.rate?);
    let cores = Unit::Plain.show(advice.ranking.cores(choice)?);
    Some(format!("{rate} keeps {cores} cores busy in `ssh`. One connection can use only one."))
}

fn speed(advice: &SshAdvice, choice: &Candidate) -> String {
    let [bytes, _] = rates(&advice.ranking, choice);
    format!("With one core to itself and no network, `ssh` moves {}.", bytes.text)
}

fn by_libcrypto(advice: &SshAdvice, choice: &Candidate) -> Vec<String> {
    let (purpose, library) = (advice.ranking.need.purpose, &choice.backend);
    let cure = match advice.program.as_ref().and_then(|program| program.why_unusable()) {
        Some(why) => capitalised(why),
        None => "`--backend openssh` measures one, with the package openssh-server".into(),
    };
    let mut reasons = vec![
        format!("No transfer was measured, so there is no speed for one. {cure}."),
        format!("Only what OpenSSH takes from libcrypto is ranked, by its calls on {library}."),
    ];
    let unranked = advice.unranked.iter().map(|row| purpose.name_of(row));
    reasons
        .extend(unranked.map(|name| format!("{name} is OpenSSH's own code, and is not ranked.")));
    reasons
}

fn key_exchange(found: PostQuantum) -> Option<String> {
    let which = match found {
        PostQuantum::Installed(all) => format!(
            "The `KexAlgorithms` line turns away peers without one, as before OpenSSH {}",
            all.last()?.since
        ),
        PostQuantum::Unknown(one) => format!(
            "The `KexAlgorithms` line needs OpenSSH {} at both ends; `ssh -Q kex` shows yours",
            one.since
        ),
        PostQuantum::Lacking(_) => return None,
    };
    let text = format!(
        "What keeps recorded traffic from a quantum computer is a post-quantum key exchange, not \
         the cipher. {which}. Host and user keys stay as they are."
    );
    Some(cited(&text, Some(&catalogue::programs().ssh.post_quantum_source)))
}

fn warnings(advice: &SshAdvice) -> Vec<String> {
    let ranking = &advice.ranking;
    let is_size_ignored = advice.is_real && ranking.need.mix.is_some();
    let size = is_size_ignored.then(|| "--size has no effect: `ssh` cuts its own packets.".into());
    let rivals = exclusions::unmeasured_rivals(ranking);
    (ranking.evidence.caveats.iter().filter_map(exclusions::caveat))
        .chain(exclusions::admitted(&ranking.shortlist))
        .chain(rivals.filter(|_| advice.chosen_for_safety().is_none()))
        .chain(size)
        .collect()
}

/// Without the endings, which would not leave room for a table.
fn short_name(advice: &SshAdvice, candidate: &Candidate) -> String {
    protocol_name(&advice.ranking, candidate).replace("@openssh.com", "")
}

fn candidates(advice: &SshAdvice, unit: SpeedUnit) -> Section {
    if !advice.is_real {
        let row = |row: &Candidate| [short_name(advice, row).into(), Cell::text(&row.backend)];
        let table = Table::new(["cipher", "backend"]).with_rows(advice.in_order().map(row));
        return Section::new("In order", [Block::Table(table)]);
    }
    let row = |row: &Candidate| {
        let [.., speed] = tables::named_speed(&advice.ranking, row, row.ratio.basis, unit);
        let gain = advice.gain(row).filter(|_| !is_default(advice, row));
        [short_name(advice, row).into(), speed, gain.as_ref().map(marks::ratio).into()]
    };
    let table = Table::new(["cipher", "speed", "against the default"]).keyed(1);
    let key = "Speeds are for each second of `ssh`'s CPU time, without a network. Brackets hold \
               the true ratio with 99% confidence.";
    Section::keyed("Transfers", [Block::Table(table.with_rows(advice.in_order().map(row)))], key)
}

fn sources_of(advice: &SshAdvice, cipher: &Algorithm) -> Section {
    let rules = advice.ranking.need.purpose.rules_for(cipher).map(|rule| &rule.source);
    let key_exchange =
        advice.post_quantum().map(|_| &catalogue::programs().ssh.post_quantum_source);
    sources::section(rules.chain(key_exchange).map(String::as_str))
}

fn configuration(advice: &SshAdvice) -> Section {
    if ssh_refusal(advice).is_some() {
        return Section::default();
    }
    let purpose = advice.ranking.need.purpose;
    let names =
        |all: Vec<&'static Algorithm>| all.into_iter().map(|row| purpose.name_of(row)).join(",");
    let key_exchanges = match advice.post_quantum() {
        Some(PostQuantum::Installed(all)) => all.iter().map(|row| &row.name).join(","),
        Some(PostQuantum::Unknown(one)) => one.name.clone(),
        Some(PostQuantum::Lacking(_)) | None => String::new(),
    };
    let settings = [
        ("KexAlgorithms", key_exchanges),
        ("Ciphers", names(advice.ciphers())),
        ("MACs", names(advice.macs())),
    ];
    let settings = settings.iter().filter(|(_, list)| !list.is_empty());
    let lines = settings.map(|(keyword, list)| format!("{keyword} {list}")).join("\n");
    let heading = "For ssh_config or sshd_config (the client's order decides)";
    Section::new(heading, [Block::Verbatim(lines)])
}

enum Line<'c, 'a> {
    Unranked(&'static Algorithm),
    Ranked(&'c Candidate<'a>),
}

/// A library's speed is not that of a transfer, so it is left out.
fn data(advice: &SshAdvice) -> Table {
    let ranking = &advice.ranking;
    let first = advice.chosen_for_safety().map(Line::Unranked);
    let lines = first.into_iter().chain(ranking.ranked.iter().map(Line::Ranked));
    tables::by_column(lines.enumerate(), |(at, line), column| match (line, column) {
        (_, "rank") => (at + 1).into(),
        (Line::Unranked(cipher), "algorithm") => Cell::text(&cipher.id),
        (Line::Unranked(cipher), "name") => ranking.need.purpose.name_of(cipher).into(),
        (Line::Unranked(_), "reason") => exclusions::software_aes(ranking).into(),
        (Line::Unranked(_), _) => Cell::default(),
        (_, "bytes_per_second" | "calls_per_second" | "cores_needed") if !advice.is_real => {
            Cell::default()
        }
        (Line::Ranked(row), _) => tables::cell(ranking, *at, row, column),
    })
}
