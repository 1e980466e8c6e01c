//! Decides which cases of a wave are timed next, and which are cut, within the time that there is.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use results::MIN_PASSES;

use super::time_shares::share_out;
use crate::plan::Cost;

/// Cases have their first pass in groups of about this much work, so an interruption loses little.
const GROUP_TIME: Duration = Duration::from_secs(4);
/// The share of a budget that is promised to the least passes. The rest allows for a wrong guess.
pub(super) const PROMISED_SHARE: f64 = 0.9;
/// The usual passes stop here where open comparisons can use the rest.
const SHARE_BEFORE_LOOKS: f64 = 0.5;
/// In the last of the time, a cheap case's passes may grow by this factor.
const MOST_GROWTH: usize = 8;

/// Each look at the samples costs some of the risk, so they are few, and the passes grow by these
/// factors between them.
const GROWTH: [usize; 5] = [2, 2, 2, 4, 4];
/// Fewer passes, once trimmed, have so few degrees of freedom that even a wide gap stays open.
const LEAST_AFTER_GROWTH: usize = 14;

/// What carries the schedule out. Cases are named by their place in the plan.
pub(super) trait Executor {
    /// The time since the run began.
    fn now(&self) -> Duration;
    fn is_stopped(&self) -> bool;
    fn cost(&self, case: usize) -> Cost;
    /// Checks the case, and makes it ready for passes if it is supported and right.
    fn admit(&mut self, case: usize);
    /// The passes that an admitted case has had; `None` once it has failed or was cut.
    fn passes(&self, case: usize) -> Option<usize>;
    /// Adds a pass to these cases. Returns the part of its time that the next will take again.
    fn pass(&mut self, cases: &[usize], is_same_as_last: bool) -> Duration;
    fn cut(&mut self, case: usize);
    /// For each undecided comparison, those of the cases that it needs. It counts as a look at them.
    fn look(&mut self, cases: &[usize]) -> Vec<Vec<usize>>;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// When the wave must end.
    pub end: Option<Duration>,
    /// `None` if nobody asks.
    pub for_open: Option<ForOpen>,
    /// Whether to try the cheapest case even if it cannot have all its passes.
    pub needs_a_figure: bool,
}

/// How long open comparisons go on.
#[derive(Clone, Copy, Debug)]
pub(super) enum ForOpen {
    Until(Duration),
    Lasting(Duration),
}

struct Wave<'e, E> {
    executor: &'e mut E,
    limits: Limits,
    admitted: Vec<usize>,
    last_pass: PassTime,
}

/// Cases that are admitted, and wait for their first pass.
#[derive(Default)]
struct Group {
    cases: Vec<usize>,
    work: Duration,
    /// What the least passes of these and of all earlier cases will still take.
    promised: Duration,
}

struct OpenComparison {
    cases: Vec<usize>,
    /// Those of the case that has fewest.
    passes: usize,
    growth: usize,
}

#[derive(Default)]
struct PassTime {
    took: Duration,
    guessed: Duration,
}

/// Measures as many of `cases` as fit, in their order, and returns those that it never tried.
pub(super) fn measure_wave(
    executor: &mut impl Executor,
    cases: &[usize],
    limits: Limits,
) -> Vec<usize> {
    let now = executor.now();
    let after = |share| limits.end.map(|end| now + end.saturating_sub(now).mul_f64(share));
    let usual_share = if limits.for_open.is_some() { SHARE_BEFORE_LOOKS } else { PROMISED_SHARE };
    let mut wave = Wave { executor, limits, admitted: Vec::new(), last_pass: PassTime::default() };
    // Time for open comparisons is a reserve too, and a case that is measured is worth more.
    let promised_share = if limits.for_open.is_some() { 1.0 } else { PROMISED_SHARE };
    let untried = wave.first_pass(cases, after(promised_share));
    wave.reach_the_minimum();
    wave.make_the_usual_passes(after(usual_share));
    match limits.for_open {
        Some(ForOpen::Until(end)) => wave.settle_open_comparisons(end),
        Some(ForOpen::Lasting(time)) => wave.settle_open_comparisons(wave.executor.now() + time),
        None => {}
    }
    untried
}

impl<E: Executor> Wave<'_, E> {
    fn first_pass(&mut self, cases: &[usize], end: Option<Duration>) -> Vec<usize> {
        let group_time = self.left(end).map_or(GROUP_TIME, |left| GROUP_TIME.min(left / 12));
        let (mut group, mut untried) = (Group::default(), Vec::new());
        for rivals in self.by_rivals(cases) {
            for (place, &case) in rivals.iter().enumerate() {
                let cost = self.executor.cost(case);
                if !group.cases.is_empty() && group.work + cost.once() + cost.pass() > group_time {
                    group = self.start(group);
                }
                if self.executor.is_stopped() || (place == 0 && !self.admits(&rivals, &group, end))
                {
                    untried.extend(&rivals[place..]);
                    break;
                }
                self.executor.admit(case);
                if self.executor.passes(case).is_some() {
                    group.cases.push(case);
                    group.work += cost.once() + cost.pass();
                    group.promised += self.time_to_reach_minimum(&[case]);
                }
            }
        }
        self.start(group);
        untried
    }

    /// Whether there is time for their checks and their least passes, after all that is promised.
    fn admits(&self, rivals: &[usize], group: &Group, end: Option<Duration>) -> bool {
        let once: Duration = rivals.iter().map(|&case| self.executor.cost(case).once()).sum();
        let needed = group.promised + once + self.time_to_reach_minimum(rivals);
        self.left(end).is_none_or(|left| needed <= left)
            || (self.limits.needs_a_figure && group.cases.is_empty() && self.live().is_empty())
    }

    /// Gives the group its first pass, and returns the next.
    fn start(&mut self, group: Group) -> Group {
        self.last_pass.took += self.executor.pass(&group.cases, !self.admitted.is_empty());
        self.last_pass.guessed += self.guessed(&group.cases);
        self.admitted.extend(group.cases);
        Group { promised: self.time_to_reach_minimum(&self.live()), ..Group::default() }
    }

    /// An interval needs its passes, so the slowest cases go before any case falls short of them.
    fn reach_the_minimum(&mut self) {
        while !self.executor.is_stopped() {
            let mut due = self.live();
            due.retain(|&case| self.executor.passes(case) < Some(MIN_PASSES));
            let is_last_hope = self.limits.needs_a_figure && due.len() == self.live().len();
            let mut due = self.by_rivals(&due);
            due.sort_by_key(|rivals| {
                (self.executor.cost(rivals[0]).precedence, self.guessed(rivals))
            });
            let mut promised = Duration::ZERO;
            let left = self.left(self.limits.end);
            let fitting = due.iter().take_while(|rivals| {
                promised += self.time_to_reach_minimum(rivals);
                left.is_none_or(|left| promised <= left)
            });
            let kept = fitting.count().max(usize::from(is_last_hope)).min(due.len());
            due.drain(kept..).flatten().for_each(|case| self.executor.cut(case));
            if due.is_empty() {
                break;
            }
            self.pass(&due.concat());
        }
    }

    fn by_rivals(&self, cases: &[usize]) -> Vec<Vec<usize>> {
        let rivals = |&case: &usize| self.executor.cost(case).rivals;
        cases.chunk_by(|a, b| rivals(a) == rivals(b)).map(Vec::from).collect()
    }

    fn make_the_usual_passes(&mut self, end: Option<Duration>) {
        let lacking = |case| {
            let made = self.executor.passes(case).unwrap_or(0);
            (case, self.executor.cost(case).passes_wanted().saturating_sub(made))
        };
        let wanted = self.live().into_iter().map(lacking).collect();
        self.make_passes(wanted, end);
    }

    /// Comparisons may become open at any look, so each goes through the factors of growth by
    /// itself. It can use only the passes that its cases share, so they all get as many.
    fn settle_open_comparisons(&mut self, end: Duration) {
        let mut growths = HashMap::new();
        loop {
            let looked_at = self.executor.look(&self.live());
            let growing = |cases: Vec<usize>| {
                let growth = *growths.entry(cases.clone()).or_insert(GROWTH.iter()).next()?;
                let passes = cases.iter().filter_map(|&case| self.executor.passes(case)).min()?;
                Some(OpenComparison { cases, passes, growth })
            };
            let open = looked_at.into_iter().filter_map(growing).collect_vec();
            let mut wanted = further_passes(&open, |it| it.passes * it.growth);
            let time = wanted.iter().map(|&(case, more)| self.expected(&[case]) * more as u32);
            if Some(time.sum()) > self.left(Some(end)) {
                wanted = further_passes(&open, |it| it.passes * MOST_GROWTH);
            }
            if self.make_passes(wanted, Some(end)) == 0 {
                return;
            }
        }
    }

    /// Gives each case the passes that it wants, or its share of the time. Those with fewer have
    /// theirs in common with the rest, so that any two can be compared pass by pass.
    fn make_passes(&mut self, mut wanted: Vec<(usize, usize)>, end: Option<Duration>) -> usize {
        if let Some(left) = self.left(end) {
            let costs = wanted.iter().map(|&(case, count)| (self.expected(&[case]), count));
            let shares = share_out(left, &costs.collect_vec());
            wanted.iter_mut().zip(shares).for_each(|((_, count), share)| *count = share);
        }
        let mut made = 0;
        loop {
            wanted.retain(|&(case, count)| count > made && self.executor.passes(case).is_some());
            let due = wanted.iter().map(|&(case, _)| case).collect_vec();
            if due.is_empty() || !self.has_time_for(&due, end) {
                return made;
            }
            self.pass(&due);
            made += 1;
        }
    }

    fn pass(&mut self, cases: &[usize]) {
        self.last_pass =
            PassTime { took: self.executor.pass(cases, false), guessed: self.guessed(cases) };
    }

    fn live(&self) -> Vec<usize> {
        self.admitted.iter().copied().filter(|&case| self.executor.passes(case).is_some()).collect()
    }

    fn left(&self, end: Option<Duration>) -> Option<Duration> {
        end.map(|end| end.saturating_sub(self.executor.now()))
    }

    fn has_time_for(&self, cases: &[usize], end: Option<Duration>) -> bool {
        !self.executor.is_stopped()
            && self.left(end).is_none_or(|left| self.expected(cases) <= left)
    }

    fn time_to_reach_minimum(&self, cases: &[usize]) -> Duration {
        let lacking = |case| MIN_PASSES.saturating_sub(self.executor.passes(case).unwrap_or(0));
        cases.iter().map(|&case| self.expected(&[case]) * lacking(case) as u32).sum()
    }

    fn guessed(&self, cases: &[usize]) -> Duration {
        cases.iter().map(|&case| self.executor.cost(case).pass()).sum()
    }

    /// The guess for one pass, corrected by how the last guess turned out.
    fn expected(&self, cases: &[usize]) -> Duration {
        match self.last_pass {
            PassTime { guessed: Duration::ZERO, .. } => self.guessed(cases),
            PassTime { took, guessed } => {
                self.guessed(cases).mul_f64(took.div_duration_f64(guessed))
            }
        }
    }
}

/// For each case, the most passes that any of its comparisons lacks of its goal.
fn further_passes(
    open: &[OpenComparison],
    goal: fn(&OpenComparison) -> usize,
) -> Vec<(usize, usize)> {
    let lacking = |it: &OpenComparison| goal(it).max(LEAST_AFTER_GROWTH) - it.passes;
    let wanted = open.iter().flat_map(|it| it.cases.iter().map(move |&case| (case, lacking(it))));
    wanted.into_grouping_map().max().into_iter().sorted().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// Cases whose passes take exactly `real`, on a clock that moves only with them.
    #[derive(Default)]
    struct Simulation {
        guessed_ms: Vec<u64>,
        real_ms: Vec<u64>,
        /// The cases that give way to the others.
        lesser: Vec<usize>,
        /// For each case, the number that its rivals share; none if each stands alone.
        rivals: Vec<usize>,
        passes: Vec<Option<usize>>,
        now: Duration,
        stop_at: Option<Duration>,
        /// The cases that are open until they have this many passes.
        open: (Vec<usize>, usize),
        /// Whether those are one comparison.
        are_compared: bool,
        looked_at: Vec<usize>,
    }

    impl Executor for Simulation {
        fn now(&self) -> Duration {
            self.now
        }

        fn is_stopped(&self) -> bool {
            self.stop_at.is_some_and(|at| self.now >= at)
        }

        fn cost(&self, case: usize) -> Cost {
            let is_known = self.passes[case].is_some_and(|passes| passes > 0);
            let costs = if is_known { &self.real_ms } else { &self.guessed_ms };
            let mut cost = Cost::of_passes(Duration::from_millis(costs[case]));
            cost.precedence = self.lesser.contains(&case).into();
            cost.rivals = self.rivals.get(case).copied().unwrap_or(case);
            cost
        }

        fn admit(&mut self, case: usize) {
            self.passes[case] = Some(0);
        }

        fn passes(&self, case: usize) -> Option<usize> {
            self.passes[case]
        }

        fn pass(&mut self, cases: &[usize], _: bool) -> Duration {
            let took = Duration::from_millis(cases.iter().map(|&case| self.real_ms[case]).sum());
            self.now += took;
            for &case in cases.iter().filter(|_| self.stop_at.is_none_or(|at| self.now <= at)) {
                *self.passes[case].as_mut().unwrap() += 1;
            }
            took
        }

        fn cut(&mut self, case: usize) {
            self.passes[case] = None;
        }

        fn look(&mut self, _: &[usize]) -> Vec<Vec<usize>> {
            let (cases, enough) = &self.open;
            self.looked_at.push(self.passes[cases[0]].unwrap());
            let comparisons = cases.chunks(if self.are_compared { cases.len() } else { 1 });
            let lacks = |&case: &usize| self.passes[case] < Some(*enough);
            comparisons.filter(|cases| cases.iter().any(lacks)).map(Vec::from).collect()
        }
    }

    impl Simulation {
        fn new(guessed_ms: &[u64], real_ms: &[u64]) -> Self {
            let (guessed_ms, passes) = (guessed_ms.into(), vec![None; real_ms.len()]);
            Self { guessed_ms, real_ms: real_ms.into(), passes, ..Self::default() }
        }

        fn run(mut self, end: Option<Duration>, for_open: Option<Duration>) -> Self {
            let cases = (0..self.passes.len()).collect_vec();
            let for_open = for_open.map(|time| end.map_or(ForOpen::Lasting(time), ForOpen::Until));
            measure_wave(&mut self, &cases, Limits { end, for_open, needs_a_figure: true });
            self
        }
    }

    #[test]
    fn without_a_budget_quick_cases_get_ten_passes_and_slow_ones_five() {
        let run = Simulation::new(&[10, 3000], &[10, 3000]).run(None, None);
        assert_eq!(run.passes, [Some(10), Some(5)]);
    }

    #[test]
    fn the_slowest_cases_are_cut_before_any_falls_below_five_passes() {
        let costs = [100, 200, 400, 3000];
        let run = Simulation::new(&costs, &costs).run(Some(4 * SECOND), None);
        assert_eq!(run.passes, [Some(6), Some(5), Some(5), None]);
    }

    #[test]
    fn rivals_are_left_out_together_whether_the_guess_or_the_first_pass_shows_them_too_slow() {
        let real = [10, 20, 50, 1000];
        for guessed in [real, [10; 4]] {
            let run = Simulation { rivals: vec![0, 0, 2, 2], ..Simulation::new(&guessed, &real) };
            assert_eq!(run.run(Some(4 * SECOND), None).passes, [Some(10), Some(10), None, None]);
        }
    }

    #[test]
    fn a_case_that_is_far_slower_than_guessed_is_cut_and_spares_the_others() {
        let run = Simulation::new(&[10, 10, 10], &[10, 1000, 10]).run(Some(2 * SECOND), None);
        assert_eq!(run.passes, [Some(10), None, Some(10)]);
        assert!(run.now <= 2 * SECOND);
    }

    #[test]
    fn a_case_that_takes_precedence_is_cut_after_a_quicker_one() {
        let run = Simulation { lesser: vec![1], ..Simulation::new(&[10, 10], &[300, 200]) };
        assert_eq!(run.run(Some(2 * SECOND), None).passes, [Some(5), None]);
    }

    #[test]
    fn a_budget_too_small_for_any_interval_still_gives_the_cheapest_case_a_figure() {
        let run = Simulation { stop_at: Some(SECOND), ..Simulation::new(&[400, 900], &[400, 900]) };
        assert_eq!(run.run(Some(SECOND), None).passes, [Some(2), None]);
    }

    #[test]
    fn an_interruption_in_the_first_pass_keeps_the_cases_that_came_before() {
        let costs = [10, 10, 60_000];
        let run = Simulation { stop_at: Some(SECOND), ..Simulation::new(&costs, &costs) };
        assert_eq!(run.run(None, None).passes, [Some(1), Some(1), Some(0)]);
    }

    #[test]
    fn only_open_cases_go_on_and_they_are_looked_at_when_their_passes_have_doubled() {
        let run = Simulation { open: (vec![0, 2], 25), ..Simulation::new(&[10; 3], &[10; 3]) };
        let run = run.run(None, Some(60 * SECOND));
        assert_eq!(
            (run.passes, run.looked_at),
            (vec![Some(40), Some(10), Some(40)], vec![10, 20, 40])
        );
    }

    #[test]
    fn a_slow_open_case_goes_from_five_passes_to_fourteen() {
        let run = Simulation { open: (vec![0], 15), ..Simulation::new(&[1000], &[1000]) };
        assert_eq!(run.run(None, Some(60 * SECOND)).looked_at, [5, 14, 28]);
    }

    #[test]
    fn no_case_of_a_comparison_gets_further_passes_that_its_rival_lacks() {
        let run = Simulation::new(&[10, 1000], &[10, 1000]);
        let run = Simulation { open: (vec![0, 1], 20), are_compared: true, ..run };
        assert_eq!(run.run(None, Some(60 * SECOND)).passes, [Some(10 + 23), Some(5 + 23)]);
    }

    #[test]
    fn a_slow_open_case_does_not_starve_a_quick_one() {
        let run = Simulation::new(&[10, 1000], &[10, 1000]);
        let run = Simulation { open: (vec![0, 1], usize::MAX), ..run };
        let passes = run.run(Some(9 * SECOND), Some(SECOND)).passes;
        assert!(passes[0] >= Some(40) && passes[1] == Some(8), "{passes:?}");
    }

    #[test]
    fn a_comparison_that_never_settles_ends_with_its_time_or_its_looks() {
        let run = |end| {
            let run = Simulation::new(&[10; 2], &[10; 2]);
            Simulation { open: (vec![0, 1], usize::MAX), ..run }.run(Some(end), Some(SECOND))
        };
        assert_eq!(run(SECOND).passes, [Some(50); 2]);
        assert_eq!(run(60 * SECOND).looked_at, [10, 20, 40, 80, 320, 1280]);
    }
}
