//! Says what to time next: fit the parameters to the latest timings, and confirm by timing again.

use results::{Case, Parameters};

use super::fit::strongest;
use super::ranking::PasswordAdvice;
use super::setting::{CONFIRMING, Setting};

/// A setting is timed this often in a row, since one timing may have met a stall.
const LOOK: usize = 3;
/// A minimum that misses by this much is not timed again. Where it would win, the bar is higher.
const HOPELESS: f64 = 1.25;
const HOPELESS_FOR_A_RIVAL: f64 = 2.5;
/// Another library that has been seen to be quicker by this much gets as much effort as the choice.
const CLEARLY_QUICKER: f64 = 1.1;
/// A setting that adds less work than this is not worth its timings.
const LEAST_GAIN: f64 = 1.03;

/// Shares of the longest hash that is allowed.
#[derive(Clone, Copy)]
struct Band {
    /// Under 1, so that noise seldom carries a time past the limit.
    aim: f64,
    /// From here on, no stronger setting is sought.
    enough: f64,
}

/// On a machine that changes speed, no setting stays in a narrow band for long. So the band moves
/// from the first to the second over this many timings.
const NARROW: Band = Band { aim: 0.95, enough: 0.92 };
const WIDE: Band = Band { aim: 0.8, enough: 0.65 };
const TIMINGS_TO_WIDEN: usize = 36;
/// A new setting costs some hashes more than its timings, so after this many the wide band will do.
const TRIES_TO_WIDEN: usize = 5;

#[derive(Clone, Copy)]
struct Effort {
    timings: usize,
    /// Settings, with the minimum.
    tries: usize,
    first_band: Band,
}

const FOR_THE_CHOICE: Effort = Effort { timings: CONFIRMING, tries: 12, first_band: NARROW };
const FOR_A_RUNNER_UP: Effort =
    Effort { timings: LOOK, tries: 3, first_band: Band { aim: 0.88, ..WIDE } };

/// The cases to time, in order, or none when the search is over. The choice takes turns with the
/// runners-up, so that its timings span more of the machine's changes in speed. `room_bytes` is the
/// most that the hashes of a case may hold while they are measured.
pub fn next_logins(advice: &PasswordAdvice, room_bytes: &dyn Fn(&Case) -> u64) -> Vec<Case> {
    let Some((choice, others)) = advice.ranked.split_first() else { return Vec::new() };
    let next = |best: &Setting, effort| {
        let search = Search::of(advice, *best, room_bytes(best.case), effort);
        let (parameters, timings) = search.next()?;
        Some(vec![Case { parameters, ..best.case.clone() }; timings])
    };
    let runner_up = others.iter().find_map(|other| next(other, effort_for(advice, other, choice)?));
    next(choice, FOR_THE_CHOICE).into_iter().chain(runner_up).flatten().collect()
}

fn effort_for(advice: &PasswordAdvice, other: &Setting, choice: &Setting) -> Option<Effort> {
    let pace = |setting: &Setting| setting.work() as f64 / setting.fastest_ns();
    let is_same = other.algorithm.id == choice.algorithm.id;
    let is_rival = advice.preferred_to(choice).any(|row| row.id == other.algorithm.id);
    let could_win = is_rival || (is_same && pace(other) > CLEARLY_QUICKER * pace(choice));
    match other.load() {
        ..HOPELESS if could_win => Some(FOR_THE_CHOICE),
        ..HOPELESS => Some(FOR_A_RUNNER_UP),
        ..HOPELESS_FOR_A_RIVAL if is_rival => Some(FOR_A_RUNNER_UP),
        _ => None,
    }
}

/// One algorithm on one backend.
struct Search<'a> {
    advice: &'a PasswordAdvice<'a>,
    best: Setting<'a>,
    latest: Setting<'a>,
    tried: Vec<Setting<'a>>,
    /// Those that had room, but that the library would not take.
    refused: Vec<&'a Parameters>,
    /// For one hash.
    room_bytes: u64,
    effort: Effort,
}

impl<'a> Search<'a> {
    fn of(advice: &'a PasswordAdvice<'a>, best: Setting<'a>, room: u64, effort: Effort) -> Self {
        let is_own = |case: &Case| {
            (&case.algorithm, &case.backend) == (&best.case.algorithm, &best.case.backend)
        };
        let tried: Vec<_> = advice.all.iter().copied().filter(|own| is_own(own.case)).collect();
        let latest = tried.iter().copied().max_by_key(Setting::last_timed).unwrap_or(best);
        let room_bytes = room / u64::from(best.case.jobs);
        let untimed = advice.results.cases.iter().filter(|row| row.measurement().is_none());
        let untimed = untimed.filter(|row| is_own(&row.case)).map(|row| &row.case.parameters);
        let refused =
            untimed.filter(|own| best.algorithm.memory_bytes(own) <= room_bytes).collect();
        Self { advice, best, latest, tried, refused, room_bytes, effort }
    }

    /// The parameters, and how often to time them.
    fn next(&self) -> Option<(Parameters, usize)> {
        let again = |setting: &Setting| {
            let left = self.effort.timings.saturating_sub(setting.times_measured());
            (left > 0).then(|| (setting.case.parameters.clone(), left.min(LOOK)))
        };
        let second_look = Some(&self.latest).filter(|latest| self.may_have_met_stalls(latest));
        (second_look.and_then(again))
            .or_else(|| Some((self.stronger()?, LOOK)))
            .or_else(|| again(&self.best))
    }

    /// It missed at its first look, though one timing was within the limit, and clearly quicker.
    fn may_have_met_stalls(&self, setting: &Setting) -> bool {
        let clearly_quicker_ns = setting.hash_time().value / CLEARLY_QUICKER;
        let longest_ns = self.longest_hash_ns();
        setting.times_measured() <= LOOK
            && setting.share_of_time() > 1.0
            && setting.fastest_ns() < clearly_quicker_ns.clamp(NARROW.aim * longest_ns, longest_ns)
    }

    fn stronger(&self) -> Option<Parameters> {
        let (band, longest_ns) = (self.band(), self.longest_hash_ns());
        let has_tries = self.tried.len() + self.refused.len() < self.effort.tries;
        let is_enough = self.best.hash_time().value >= band.enough * longest_ns;
        if !self.best.fits() || is_enough || !has_tries {
            return None;
        }
        // Where a parameter moves in large steps, the next may lie just past the band.
        let aims = [band.aim, self.effort.first_band.aim];
        aims.into_iter().find_map(|aim| self.untried_within(aim * longest_ns, longest_ns))
    }

    /// The strongest that should take no more than `hash_ns`, if it is worth its timings.
    fn untried_within(&self, hash_ns: f64, longest_ns: f64) -> Option<Parameters> {
        let (algorithm, memory) = (self.best.algorithm, self.memory_that_fits(longest_ns));
        let mut work = self.work_that_takes(hash_ns);
        loop {
            let fitted = strongest(algorithm, work, memory);
            if (algorithm.work(&fitted) as f64) < LEAST_GAIN * self.best.work() as f64 {
                return None;
            }
            if self.tried.iter().all(|own| own.case.parameters != fitted) {
                return Some(fitted);
            }
            // That one has missed, which says nothing against those below it.
            work = algorithm.work(&fitted) - 1;
        }
    }

    fn band(&self) -> Band {
        let above_minimum = self.tried.iter().filter(|own| !own.is_minimum());
        let spent = above_minimum.map(Setting::times_measured).sum::<usize>();
        let share = (spent as f64 / TIMINGS_TO_WIDEN as f64).min(1.0);
        let first = self.effort.first_band;
        let enough = first.enough + share * (WIDE.enough - first.enough);
        Band {
            aim: first.aim + share * (WIDE.aim - first.aim),
            enough: if self.tried.len() < TRIES_TO_WIDEN { enough } else { WIDE.enough },
        }
    }

    /// No longer than lets the hashes that overlap have the least memory.
    fn longest_hash_ns(&self) -> f64 {
        let least = self.tried.iter().map(Setting::hash_bytes).min().unwrap_or(0);
        self.advice.limits.longest_hash_ns(least)
    }

    /// Time is in proportion to work only roughly, and the machine's speed changes. So the pace is
    /// that of the latest setting, and of its last timings if those were slower.
    fn work_that_takes(&self, hash_ns: f64) -> u64 {
        let latest_ns = self.latest.hash_time().value.max(self.latest.lately_ns(2 * LOOK));
        let work = (self.latest.work() as f64 * hash_ns / latest_ns) as u64;
        // A library that refuses a setting may still take a round one below it.
        let algorithm = self.best.algorithm;
        let least = algorithm.work(&algorithm.default_parameters());
        let doublings = |own| (algorithm.work(own).saturating_sub(1) / least).max(1).ilog2();
        self.refused.iter().map(|own| least << doublings(own)).fold(work, u64::min)
    }

    /// For one hash of this length, less the share that the library was seen to hold beside it.
    fn memory_that_fits(&self, hash_ns: f64) -> u64 {
        let (limits, algorithm) = (self.advice.limits, self.best.algorithm);
        let each = limits.memory_bytes.unwrap_or(u64::MAX) / u64::from(limits.overlap(hash_ns));
        let own_share = |it: &Setting| it.own_bytes() as f64 / it.hash_bytes().max(1) as f64;
        let own = each as f64 * self.tried.iter().map(own_share).fold(1.0, f64::min);
        let least = algorithm.memory_bytes(&algorithm.default_parameters());
        (own as u64).max(least).min(self.room_bytes)
    }
}
