//! What came of a claim, in plain words: whether it is true, where, and by how much.

use analysis::group_by;
use analysis::study::{Evidence, Finding, Judged, Lead, Replay, Source, Verdict};
use itertools::Itertools;
use results::study::{Claim, Metric, Test};

use super::places::{self, Place};
use super::{evidence, labels, shares};
use crate::text::{capitalised, if_any, joined, listed};

/// One source's part of the finding: `True up to 1 MB`, its figures, and what is so elsewhere.
struct Clause {
    verdict: Verdict,
    source: String,
    places: String,
    /// The sides and leads of the comparisons that give the verdict.
    leads: Vec<([String; 2], Lead)>,
    /// What was seen, for a claim that compares nothing.
    seen: String,
    elsewhere: String,
}

/// It speaks of the published figures only where nothing was measured.
pub(super) fn of(replay: &Replay, judged: &Judged) -> String {
    let measured = judged.measured.iter().map(|(at, finding)| (*at, finding));
    let published = judged.published.iter().filter(|_| judged.measured.is_empty());
    let mut findings = measured.chain(published.map(|finding| (Some(0), finding))).collect_vec();
    let hidden = hidden_by_overhead(replay, judged);
    if hidden.is_some() {
        findings.remove(0);
    }
    findings.sort_by_key(|(_, own)| !matches!(own.verdict, Verdict::Holds | Verdict::Contradicted));
    let clauses = findings.iter().map(|&(at, finding)| {
        clause(replay, judged.claim, at.map(|at| &replay.sources[at]), finding)
    });
    // Leads that fail a claim may do so in opposite directions, so no one range tells of both.
    let apart = |own: &Clause| {
        (own.verdict == Verdict::Contradicted && !own.leads.is_empty()).then(|| own.source.clone())
    };
    let alike = group_by(clauses, |own| {
        (own.verdict, apart(own), [&own.places, &own.seen, &own.elsewhere].map(String::clone))
    });
    let sentences = alike.iter().map(|clauses| sentence(judged.claim, clauses, alike.len() == 1));
    joined(sentences.chain(hidden).chain(time_to_settle(replay, judged)), " ")
}

/// Of sources whose clauses differ only in their leads.
fn sentence(claim: &Claim, clauses: &[Clause], is_only: bool) -> String {
    let Clause { verdict, places, seen, elsewhere, .. } = &clauses[0];
    let leads = clauses.iter().flat_map(|clause| &clause.leads).collect_vec();
    let figure = figure(claim, &leads).unwrap_or(seen.clone());
    let sources = listed(clauses.iter().map(|clause| &clause.source), 4);
    let opening = match verdict {
        Verdict::Holds | Verdict::Partly => "True",
        Verdict::Contradicted => "False",
        Verdict::NoDifference => "No difference of 10% or more",
        Verdict::Inconclusive => "Undecided",
        Verdict::NotTestable => {
            let sources = if is_only { "" } else { &sources };
            return format!("{}. {figure}.", joined(["Not testable", sources], " "));
        }
    };
    let opening = match places.is_empty() || sources.is_empty() {
        true => joined([opening, &sources, places], " "),
        false => format!("{}: {} {places}", capitalised(&sources), opening.to_lowercase()),
    };
    format!("{}.", joined([&format!("{opening}{figure}"), elsewhere], "; "))
}

fn clause(replay: &Replay, claim: &Claim, source: Option<&Source>, finding: &Finding) -> Clause {
    let mut clause = Clause {
        verdict: finding.verdict,
        source: source.map(|source| labels::source_phrase(replay, source)).unwrap_or_default(),
        places: String::new(),
        leads: Vec::new(),
        seen: String::new(),
        elsewhere: String::new(),
    };
    match (&finding.evidence, source) {
        (Evidence::Comparisons(all), Some(source)) => {
            let all = all.iter().map(|each| Place::of(claim, source, each)).collect_vec();
            let sure = match finding.verdict {
                Verdict::Holds | Verdict::Partly => Verdict::Holds,
                Verdict::Contradicted => Verdict::Contradicted,
                Verdict::Inconclusive => return clause,
                _ => {
                    let is_missing =
                        |place: &&Place| place.comparison.verdict == Verdict::NotTestable;
                    let missing = all.iter().filter(is_missing).collect_vec();
                    return Clause { elsewhere: elsewhere(&missing, &all), ..clause };
                }
            };
            let (some, rest): (Vec<_>, Vec<_>) =
                all.iter().partition(|place| place.comparison.verdict == sure);
            clause.places = places::describe(&some, &all);
            let lead = |place: &&Place| Some((place.sides.clone(), place.comparison.lead?));
            clause.leads = some.iter().filter_map(lead).collect();
            clause.elsewhere = elsewhere(&rest, &all);
        }
        (Evidence::Cores(cases), _) => {
            clause.seen = format!(", where {}", evidence::cores_in_brief(cases));
        }
        (Evidence::Modes(property, tried), _) if finding.verdict != Verdict::NotTestable => {
            let seen = tried.iter().map(|&(id, tried)| {
                format!("in {}, {}", catalogue::usual_name(id), evidence::mode(*property, tried))
            });
            clause.seen = format!(": {}", joined(seen, "; "));
        }
        _ => {
            clause.seen = evidence::of(replay, claim, source, finding).trim_end_matches('.').into()
        }
    }
    clause
}

/// `, where AES-256 takes 1.36 to 1.39 times as long as AES-128`: of the pair with the least room.
fn figure(claim: &Claim, leads: &[&([String; 2], Lead)]) -> Option<String> {
    let (tightest, lead) = leads.iter().min_by(|a, b| a.1.room.total_cmp(&b.1.room))?;
    let is_ahead = lead.ratio.value >= 1.0;
    let alike = leads
        .iter()
        .filter(|(sides, own)| sides == tightest && (own.ratio.value >= 1.0) == is_ahead);
    let factors = alike.map(|(_, own)| own.ratio.value.max(1.0 / own.ratio.value)).collect_vec();
    let times = labels::range(factors.iter().copied(), labels::factor)?;
    let [ours, theirs] = tightest;
    let (better, worse) = if is_ahead { (ours, theirs) } else { (theirs, ours) };
    let measure = labels::metric_noun(claim.metric);
    let words = match (&claim.test, claim.metric) {
        (Test::Trend(_), Metric::Speed | Metric::SpeedRatio) => {
            format!("the {measure} at {better} is {times} times that at {worse}")
        }
        (Test::Trend(_), _) => {
            format!("the {measure} at {worse} is {times} times that at {better}")
        }
        (_, Metric::Speed) => format!("{worse} takes {times} times as long as {better}"),
        _ => format!("{worse} takes {times} times the {measure} of {better}"),
    };
    Some(match factors.len() < leads.len() {
        true => format!(" (for example, {words})"),
        false => format!(", where {words}"),
    })
}

/// What the remaining comparisons came to.
fn elsewhere(rest: &[&Place], all: &[Place]) -> String {
    let (missing, tested): (Vec<_>, Vec<_>) =
        rest.iter().copied().partition(|place| place.comparison.verdict == Verdict::NotTestable);
    let words = tested.iter().map(|place| place.comparison.verdict).sorted().rev().map(|verdict| {
        match verdict {
            Verdict::Holds => "true",
            Verdict::NoDifference => "within 10%",
            _ => "undecided",
        }
    });
    let tested = if_any(listed(words, 3).replace(" and ", " or "), |it| format!("elsewhere {it}"));
    let missing = match missing.first() {
        None => String::new(),
        Some(place) => {
            let why =
                place.comparison.unmeasured().map(|why| format!("({why})")).unwrap_or_default();
            joined(["not measured", &places::describe(&missing, all), &why], " ")
        }
    };
    joined([tested, missing], "; ")
}

/// Where the first experiment shows no lead, a later one does, and most of the first's time is
/// not the cipher's.
fn hidden_by_overhead(replay: &Replay, judged: &Judged) -> Option<String> {
    let ((at, first), others) = judged.measured.split_first()?;
    let Evidence::Comparisons(comparisons) = &first.evidence else { return None };
    let shows_lead = |own: &Finding| {
        matches!(own.verdict, Verdict::Holds | Verdict::Partly | Verdict::Contradicted)
    };
    let is_hidden = !shows_lead(first) && others.iter().any(|(_, own)| shows_lead(own));
    if !is_hidden || judged.claim.metric != Metric::Speed {
        return None;
    }
    let entries = comparisons.iter().flat_map(|each| each.ours.iter().chain(&each.theirs));
    let shares = entries.filter_map(|whole| replay.cipher_share(whole)).collect_vec();
    shares.iter().copied().reduce(f64::max).filter(|&most| most < 0.5)?;
    Some(format!(
        "{} that does not show, since the cipher takes {} of the time.",
        capitalised(&labels::source_phrase(replay, &replay.sources[(*at)?])),
        labels::range(shares, shares::percent)?,
    ))
}

fn time_to_settle(replay: &Replay, judged: &Judged) -> Option<String> {
    let open = judged.measured.iter().filter(|(_, own)| own.verdict == Verdict::Inconclusive);
    let factors = open.map(|(_, finding)| finding.time_to_settle()).collect_vec();
    factors.first()?;
    if !judged.is_timed() {
        return Some("This cost is read only once, so more time would not settle it.".into());
    }
    let Some(factor) = factors.into_iter().try_fold(1.0, |most: f64, own| Some(most.max(own?)))
    else {
        return Some("Its cases were timed too seldom; give it a longer `--time`.".into());
    };
    let seconds = factor * replay.run.results.settings.elapsed_ms as f64 / 1e3;
    let time = match seconds {
        ..100.0 => format!("{}s", (seconds / 10.0).ceil().max(1.0) * 10.0),
        ..6000.0 => format!("{}m", (seconds / 60.0).ceil()),
        ..86_400.0 => format!("{}h", (seconds / 3600.0).ceil()),
        _ => return Some("At this noise, even a day of measuring might not settle it.".into()),
    };
    Some(format!("At this noise, roughly `--time {time}` would settle it."))
}
