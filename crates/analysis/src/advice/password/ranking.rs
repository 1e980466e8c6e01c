//! Picks each backend's best measured setting, and puts those in order.

use std::collections::HashSet;

use catalogue::{Algorithm, Kind};
use itertools::Itertools;
use results::{Case, Results};

use super::goal::Goal;
use super::limits::Limits;
use super::setting::{Setting, Yardstick};
use crate::advice::evidence::{is_wanted, sound_rows};
use crate::advice::need::{Condition, Need, Shortlist};
use crate::group_by;

/// A setting that was timed a few times must beat a confirmed one by more than their noise.
const LEAD_OVER_CONFIRMED: f64 = 1.1;

pub struct PasswordAdvice<'a> {
    pub need: &'a Need,
    pub limits: Limits,
    pub results: &'a Results,
    pub shortlist: Shortlist,
    /// The choice, its algorithm on the other backends, and each other algorithm on its best.
    pub ranked: Vec<Setting<'a>>,
    /// The cut cases of candidates that could have won. While there are any, nothing is ranked.
    pub cut_rivals: Vec<Case>,
    /// All that the rules leave, the best first.
    preferred: Vec<&'static Algorithm>,
    /// In the order in which they were first measured.
    pub(super) all: Vec<Setting<'a>>,
}

impl<'a> PasswordAdvice<'a> {
    pub fn new(need: &'a Need, goal: Goal, results: &'a Results) -> Self {
        let mut shortlist = need.shortlist();
        // Speed does not rank password hashes, so one that is allowed can win only by coming first.
        shortlist.kept.sort_by_key(|row| (!need.allows(row), row.place()));
        let yardstick = yardstick(goal, results);
        let pair = |case: &'a Case| (&case.algorithm, &case.backend);
        let sound = sound_rows(results);
        let sound = sound.filter(|row| is_wanted(&need.backends, results, &row.case.backend));
        let all = sound.clone().filter_map(|row| {
            let algorithm = shortlist.kept.iter().find(|own| own.id == row.case.algorithm)?;
            Setting::of(algorithm, row, yardstick)
        });
        let all = all.collect_vec();
        // A search that is cut later on keeps the settings that it has.
        let is_untimed =
            |case: &&'a Case| all.iter().all(|setting| pair(setting.case) != pair(case));
        let cut = sound.filter(|row| row.outcome.is_cut() && row.case.jobs == yardstick.jobs);
        let cut = cut.map(|row| &row.case).filter(is_untimed).collect_vec();
        let preferred = shortlist.kept.clone();
        let is_measured = |id: &str| all.iter().any(|setting| setting.algorithm.id == id);
        shortlist.require(Condition::Measured { sizes: Vec::new() }, |row| is_measured(&row.id));

        // Those that fit go by the catalogue's preference and then by strength, and the rest by
        // how narrowly they miss.
        let place = |setting: &Setting| {
            let lead = if setting.is_confirmed() { LEAD_OVER_CONFIRMED } else { 1.0 };
            let preference = shortlist.kept.iter().position(|row| row.id == setting.algorithm.id);
            match setting.fits() {
                true => (false, preference, -lead * setting.work() as f64, setting.time().value),
                false => (true, None, setting.load() / lead, setting.time().value),
            }
        };
        let best = group_by(all.iter().copied(), |setting| pair(setting.case)).into_iter();
        let mut ranked = best.filter_map(strongest_that_fits).collect_vec();
        ranked
            .sort_by(|a, b| place(a).partial_cmp(&place(b)).expect("times and shares are numbers"));
        let (chosen, mut seen) = (ranked.first().map(|it| &it.algorithm.id), HashSet::new());
        ranked.retain(|it| seen.insert(&it.algorithm.id) || Some(&it.algorithm.id) == chosen);

        let fitting = ranked.first().filter(|choice| choice.fits()).map(|it| &it.algorithm.id);
        let ids = preferred.iter().map(|row| &row.id);
        let rivals = ids.take_while_inclusive(|&id| Some(id) != fitting).collect_vec();
        let cut_rivals =
            cut.into_iter().filter(|case| rivals.contains(&&case.algorithm)).cloned().collect_vec();
        if !cut_rivals.is_empty() {
            ranked.clear();
        }
        let limits = yardstick.limits;
        Self { need, limits, results, shortlist, ranked, cut_rivals, preferred, all }
    }

    /// The algorithms that would win over this setting's, if they fitted.
    pub fn preferred_to(&self, setting: &Setting) -> impl Iterator<Item = &'static Algorithm> {
        let id = &setting.algorithm.id;
        self.preferred.iter().copied().take_while(move |row| row.id != *id)
    }

    /// The cores that the needed rate keeps busy.
    pub fn cores(&self, setting: &Setting) -> Option<f64> {
        let rate = Some(self.limits.logins_per_second).filter(|&rate| rate > 0.0)?;
        Some(rate * setting.hash_time().value / 1e9)
    }
}

/// A file may have been measured for another rate. Any number of jobs that each had a core then
/// serves, and the nearest is taken.
fn yardstick(goal: Goal, results: &Results) -> Yardstick {
    let (limits, cores_here) = (Limits::new(goal, results), results.machine.cores.max(1));
    let (wanted, usable) =
        (goal.jobs(cores_here), goal.concurrency..=goal.concurrency.max(cores_here));
    let is_password = |case: &&Case| {
        catalogue::find(&case.algorithm).is_some_and(|row| row.kind == Kind::Password)
    };
    let in_file =
        results.cases.iter().map(|row| &row.case).filter(is_password).map(|case| case.jobs);
    let nearest =
        in_file.filter(|jobs| usable.contains(jobs)).min_by_key(|jobs| jobs.abs_diff(wanted));
    let jobs = nearest.unwrap_or(wanted);
    let longest_hash_ns = limits.longest_hash_ns(0);
    Yardstick { limits, jobs, side_by_side: jobs.min(cores_here), longest_hash_ns }
}

/// Where none fits, the weakest.
fn strongest_that_fits(settings: Vec<Setting>) -> Option<Setting> {
    let strongest = settings.iter().filter(|own| own.fits()).max_by_key(|own| own.work());
    strongest.or_else(|| settings.iter().min_by_key(|own| own.work())).copied()
}
