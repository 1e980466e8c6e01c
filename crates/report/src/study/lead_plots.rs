//! A small plot for each claim: how far its first side leads, in each source.

use analysis::group_by;
use analysis::study::{Evidence, Finding, Judged, Lead, Replay};
use itertools::Itertools;
use results::study::{Bounds, Claim, Test};

use super::places::Place;
use crate::{Chart, Line, Plot, Point};

pub(super) fn of(replay: &Replay, judged: &Judged, number: usize) -> Option<Plot> {
    let measured = judged.measured.iter().filter_map(|(at, finding)| Some(((*at)?, finding)));
    let findings = judged.published.iter().map(|finding| (0, finding)).chain(measured);
    let leads = |(at, finding): (usize, &Finding)| {
        let Evidence::Comparisons(all) = &finding.evidence else { return None };
        let source = &replay.sources[at];
        let sized = all
            .iter()
            .filter_map(|each| Some((Place::of(judged.claim, source, each).bytes, each.lead?)));
        Some((source.name.clone(), sized.collect_vec()))
    };
    let sources = findings.filter_map(leads).collect_vec();
    let sizes = sources.iter().flat_map(|(_, leads)| leads).map(|(bytes, _)| *bytes);
    let has_sizes = !sizes.clone().all_equal() && sizes.clone().all(|bytes| bytes > Some(0));
    let wanted = wanted(judged.claim);
    let chart = match has_sizes {
        true => Chart::Leads { lines: sources.into_iter().map(line).collect(), wanted },
        false => {
            let row = |(name, leads): (String, Vec<_>)| Some((name, tightest(&leads)?.ratio));
            Chart::LeadRows { rows: sources.into_iter().filter_map(row).collect(), wanted }
        }
    };
    let needs = match (wanted.at_least, wanted.at_most) {
        (Some(least), Some(most)) => format!("between {least}× and {most}×"),
        (None, Some(most)) => format!("below {most}×"),
        (least, None) => format!("above {}×", least?),
    };
    let caption = format!(
        "A lead is how many times better one side is. The claim needs it {needs}; its worst is shown."
    );
    let plot = Plot::new(format!("Claim {number}: {}", judged.claim.text), caption, chart);
    (!plot.is_empty()).then_some(plot)
}

/// An order or a trend with no lower bound still needs some lead.
fn wanted(claim: &Claim) -> Bounds {
    let is_spread = matches!(claim.test, Test::Spread(_));
    Bounds { at_least: claim.bounds.at_least.or((!is_spread).then_some(1.0)), ..claim.bounds }
}

fn tightest(leads: &[(Option<u64>, Lead)]) -> Option<Lead> {
    leads.iter().map(|&(_, lead)| lead).min_by(|a, b| a.room.total_cmp(&b.room))
}

fn line((label, mut leads): (String, Vec<(Option<u64>, Lead)>)) -> Line {
    leads.sort_by_key(|&(bytes, _)| bytes);
    let point = |leads: Vec<(Option<u64>, Lead)>| {
        Some(Point::at(leads[0].0? as f64, tightest(&leads)?.ratio))
    };
    Line { label, points: group_by(leads, |lead| lead.0).into_iter().filter_map(point).collect() }
}
