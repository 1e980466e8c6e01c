//! Picks each backend's best measured setting, and puts those in order.

use std::collections::HashSet;

use itertools::Itertools;
use results::{Case, Results};

use super::goal::Goal;
use super::setting::Setting;
use crate::advice::evidence::is_wanted;
use crate::advice::load::Rate;
use crate::advice::need::{Condition, Need, Shortlist};
use crate::group_by;

/// A setting that was timed a few times must beat a confirmed one by more than their noise.
const LEAD_OVER_CONFIRMED: f64 = 1.1;

pub struct PasswordAdvice<'a> {
    pub need: &'a Need,
    pub goal: Goal,
    pub results: &'a Results,
    pub shortlist: Shortlist,
    /// The choice, its algorithm on the other backends, and each other algorithm on its best.
    pub ranked: Vec<Setting<'a>>,
    /// The cut cases of candidates that could have won. While there are any, nothing is ranked.
    pub cut_rivals: Vec<Case>,
    /// In the order in which they were first measured.
    pub(super) all: Vec<Setting<'a>>,
}

impl<'a> PasswordAdvice<'a> {
    pub fn new(need: &'a Need, goal: Goal, results: &'a Results) -> Self {
        let mut shortlist = need.shortlist();
        let pair = |case: &'a Case| (&case.algorithm, &case.backend);
        let faulty = results.cases.iter().filter(|row| row.outcome.is_fault());
        let faulty: HashSet<_> = faulty.map(|row| pair(&row.case)).collect();
        let sound = results.cases.iter().filter(|row| {
            !faulty.contains(&pair(&row.case))
                && is_wanted(&need.backends, results, &row.case.backend)
        });
        let all = sound.clone().filter_map(|row| {
            Setting::of(shortlist.kept.iter().find(|own| own.id == row.case.algorithm)?, row, goal)
        });
        let all = all.collect_vec();
        // A search that is cut later on keeps the settings that it has.
        let is_untimed =
            |case: &&'a Case| all.iter().all(|setting| pair(setting.case) != pair(case));
        let cut = sound.filter(|row| row.outcome.is_cut() && row.case.jobs == goal.concurrency);
        let cut = cut.map(|row| &row.case).filter(is_untimed).collect_vec();
        let preferred = shortlist.kept.iter().map(|row| &row.id).collect_vec();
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
        let rivals =
            preferred.into_iter().take_while_inclusive(|&id| Some(id) != fitting).collect_vec();
        let cut_rivals =
            cut.into_iter().filter(|case| rivals.contains(&&case.algorithm)).cloned().collect_vec();
        if !cut_rivals.is_empty() {
            ranked.clear();
        }
        Self { need, goal, results, shortlist, ranked, cut_rivals, all }
    }

    /// The cores that the needed rate keeps busy. Hashes that run at once share the cores there are.
    pub fn cores(&self, setting: &Setting) -> Option<f64> {
        let Rate::CallsPerSecond(logins) = self.need.rate? else { return None };
        let busy = self.goal.concurrency.min(self.results.machine.cores.max(1));
        Some(logins / setting.logins_per_second() * f64::from(busy))
    }
}

/// Where none fits, the weakest.
fn strongest_that_fits(settings: Vec<Setting>) -> Option<Setting> {
    let strongest = settings.iter().filter(|own| own.fits()).max_by_key(|own| own.work());
    strongest.or_else(|| settings.iter().min_by_key(|own| own.work())).copied()
}
