//! Says what to time next: fit the parameters to what was measured, and confirm by measuring again.

use results::{Basis, Case, Parameters, median};

use super::fit::strongest;
use super::ranking::PasswordAdvice;
use super::setting::{CONFIRMING, Setting};

/// The share of the target that is aimed at, so that noise seldom carries the time past it.
const AIM: f64 = 0.95;
/// From this share of the target on, no stronger setting is sought.
const CLOSE_ENOUGH: f64 = 0.9;
/// Below this share, a setting would mislead, so the search gets twice the tries.
const FAR_BELOW: f64 = 0.75;
/// A runner-up that misses by this much is not timed again.
const HOPELESS: f64 = 1.25;
/// A setting is judged only after this many timings, since one may have met a stall.
const FIRST_LOOK: usize = 3;
/// How far under a setting that was too slow the next must stay.
const STEP_BACK: f64 = 0.97;

#[derive(Clone, Copy)]
struct Effort {
    timings: usize,
    /// Settings, with the minimum.
    tries: usize,
}

const FOR_THE_CHOICE: Effort = Effort { timings: CONFIRMING, tries: 5 };
const FOR_A_RUNNER_UP: Effort = Effort { timings: FIRST_LOOK, tries: 2 };
/// Another library that has been seen to be quicker by this much gets as much effort as the choice.
const CLEARLY_QUICKER: f64 = 1.1;

/// The cases to time once more, or none when the search is over. The choice takes turns with the
/// runners-up, so that its timings span more of the machine's moods. `room_bytes` is the most that
/// the hashes may hold while they are measured.
pub fn next_logins(advice: &PasswordAdvice, room_bytes: u64) -> Vec<Case> {
    let Some((choice, others)) = advice.ranked.split_first() else { return Vec::new() };
    let next = |best: &Setting, effort| {
        let parameters = Search::of(advice, *best, room_bytes).next(effort)?;
        Some(Case { parameters, ..best.case.clone() })
    };
    let mut hopeful = others.iter().filter(|other| other.load() < HOPELESS);
    let runner_up = hopeful.find_map(|other| {
        let is_quicker = other.algorithm.id == choice.algorithm.id
            && other.best_pace() > CLEARLY_QUICKER * choice.best_pace();
        next(other, if is_quicker { FOR_THE_CHOICE } else { FOR_A_RUNNER_UP })
    });
    next(choice, FOR_THE_CHOICE).into_iter().chain(runner_up).collect()
}

/// One algorithm on one backend.
struct Search<'a> {
    advice: &'a PasswordAdvice<'a>,
    best: Setting<'a>,
    tried: Vec<Setting<'a>>,
    /// Those that the library would not take.
    refused: Vec<&'a Parameters>,
    room_bytes: u64,
}

impl<'a> Search<'a> {
    fn of(advice: &'a PasswordAdvice<'a>, best: Setting<'a>, room_bytes: u64) -> Self {
        let is_own = |case: &Case| {
            (&case.algorithm, &case.backend) == (&best.case.algorithm, &best.case.backend)
        };
        let tried = advice.all.iter().copied().filter(|own| is_own(own.case)).collect();
        let refused = advice.results.cases.iter().filter(|row| row.measurement().is_none());
        let refused = refused.map(|row| &row.case).filter(|case| is_own(case));
        let refused = refused.map(|case| &case.parameters).collect();
        Self { advice, best, tried, refused, room_bytes }
    }

    fn next(&self, effort: Effort) -> Option<Parameters> {
        let again = |setting: &Setting| {
            (setting.times_measured() < effort.timings).then(|| setting.case.parameters.clone())
        };
        let latest = self.tried.last().filter(|own| !own.is_minimum() && is_promising(own));
        latest.and_then(again).or_else(|| self.stronger(effort)).or_else(|| again(&self.best))
    }

    fn stronger(&self, effort: Effort) -> Option<Parameters> {
        let share = self.best.share_of_target();
        let tries = effort.tries * if share < FAR_BELOW { 2 } else { 1 };
        let has_tries = self.tried.len() + self.refused.len() < tries;
        if !self.best.fits() || share >= CLOSE_ENOUGH || !has_tries {
            return None;
        }
        let fitted =
            strongest(self.best.algorithm, self.work_that_fits()?, self.memory_that_fits());
        let is_new = self.tried.iter().all(|own| own.case.parameters != fitted);
        (is_new && self.best.algorithm.work(&fitted) > self.best.work()).then_some(fitted)
    }

    /// Time is in proportion to work only roughly, as caches and new pages have their part. So the
    /// pace is taken from the settings that are near the latest in size.
    fn work_that_fits(&self) -> Option<u64> {
        let latest = self.tried.last()?.work();
        let near =
            self.tried.iter().filter(|own| own.work() <= 2 * latest && latest <= 2 * own.work());
        let paces = near.flat_map(|own| {
            let jobs_per_work = f64::from(own.case.jobs) / own.work() as f64;
            let passes = own.measurement.series(Basis::Observed).passes;
            passes.into_iter().map(move |(_, ns)| ns * jobs_per_work)
        });
        let work = AIM * self.advice.goal.target_ns() / median(paces)?;
        let too_slow = self.tried.iter().filter(|own| is_too_slow(own));
        let ceilings = too_slow.map(|own| STEP_BACK * own.work() as f64);
        // A library that refuses a setting may still take a round one below it.
        let algorithm = self.best.algorithm;
        let least = algorithm.work(&algorithm.default_parameters());
        let doublings = |own| (algorithm.work(own).saturating_sub(1) / least).max(1).ilog2();
        let refused = self.refused.iter().map(|own| (least << doublings(own)) as f64);
        Some(ceilings.chain(refused).fold(work, f64::min) as u64)
    }

    /// For one hash, with room for what the library was seen to hold beside it.
    fn memory_that_fits(&self) -> u64 {
        let goal = self.advice.goal;
        let beside = self.tried.iter().map(|own| own.memory_bytes() - own.own_memory_bytes());
        let allowed =
            goal.max_memory_bytes.unwrap_or(u64::MAX).saturating_sub(beside.max().unwrap_or(0));
        allowed.min(self.room_bytes) / u64::from(goal.concurrency)
    }
}

/// A few timings, of which one was well within the target, may only have met stalls.
fn is_too_slow(setting: &Setting) -> bool {
    let is_sure = setting.is_confirmed() || setting.fastest_share_of_target() > CLOSE_ENOUGH;
    setting.share_of_target() > 1.0 && is_sure
}

/// Whether more timings may yet show it to be close enough. The leeway shrinks as they add up.
fn is_promising(setting: &Setting) -> bool {
    let leeway = 0.3 / setting.times_measured() as f64;
    let is_near = (CLOSE_ENOUGH - leeway..=1.0 + leeway).contains(&setting.share_of_target());
    setting.share_of_memory() <= 1.0 && (is_near || setting.times_measured() < FIRST_LOOK)
}
