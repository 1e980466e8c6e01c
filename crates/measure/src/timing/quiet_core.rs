//! Watches the core that batches run on, and waits for it to be quiet.

use std::time::{Duration, Instant};

use host::{QuietLevel, Reading};
use results::{MIN_PASSES, MIN_QUIET_BATCHES};

/// For a processor on which the probe misleads.
const PROBE_SWITCH: &str = "CIPHERBENCH_NO_PROBE";
/// Each core is looked at for this many readings before the first batch.
const FIRST_LOOK: usize = 256;
const QUIET_BATCHES: usize = 5;
/// After this much waiting, quiet is too scarce to spend on more batches than a pass needs.
const SCARCE_AFTER: Duration = Duration::from_millis(500);
/// Without a probe to go by, a pass is drawn out to this. Busy spells last up to seconds.
const BLIND_PASS: Duration = Duration::from_millis(650);
const REJECTIONS_BEFORE_MOVING: u32 = 4;
/// Two probes whose clocks differ by more had a change of speed, or an interrupt, between them.
const STEADY_CLOCK: f64 = 0.01;

/// The probe, the clock and the choice of core, so that tests can replay a trace.
pub(crate) trait Machine {
    fn read(&mut self) -> Option<Reading>;
    fn now(&self) -> Instant;
    /// Confines the caller to these cores, and says whether that worked.
    fn move_to(&mut self, cores: &[usize]) -> bool;
}

pub(crate) struct ThisMachine {
    may_probe: bool,
}

impl Machine for ThisMachine {
    fn read(&mut self) -> Option<Reading> {
        self.may_probe.then(host::probe)?
    }

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn move_to(&mut self, cores: &[usize]) -> bool {
        host::pin(0, cores).is_ok()
    }
}

/// The readings on both sides of a batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProbePair(pub [Reading; 2]);

impl ProbePair {
    /// An interrupt can only make the clock look slower, so the faster reading is the truer.
    pub(crate) fn clock_khz(self) -> u64 {
        self.0[0].clock_khz().max(self.0[1].clock_khz())
    }

    pub(crate) fn agree_on_clock(self) -> bool {
        (self.0[0].chain_ns as f64 / self.0[1].chain_ns as f64 - 1.0).abs() <= STEADY_CLOCK
    }
}

pub(crate) struct CoreWatch<I = ThisMachine> {
    machine: I,
    pub quiet_level: QuietLevel,
    pub allowed: Vec<usize>,
    /// The cores that batches may be pinned to; none if there is no pinning.
    usable: Vec<usize>,
    turn: usize,
    is_pinned: bool,
    has_probe: bool,
    /// How long it may wait for quiet at a stretch, and what is left of that.
    patience: Duration,
    patience_left: Duration,
    /// In the whole run.
    pub waited: Duration,
}

impl CoreWatch {
    /// Also says why it cannot pick out quiet batches if it cannot. Without pinning, the probe
    /// need not meet the worker's core, so it only tells how busy the machine is.
    pub(crate) fn for_this_machine(quiet_level: QuietLevel) -> (Self, Option<String>) {
        let may_probe = std::env::var_os(PROBE_SWITCH).is_none_or(|value| value.is_empty());
        let cores = host::fastest_cores().and_then(|cores| host::pin(0, &cores.0).map(|()| cores));
        let missing = match &cores {
            _ if !may_probe => Some(format!("{PROBE_SWITCH} is set")),
            _ if host::probe().is_none() => Some("there is no probe for this processor".into()),
            cores => cores.as_ref().err().map(|error| format!("threads cannot be pinned: {error}")),
        };
        (Self::new(ThisMachine { may_probe }, quiet_level, cores.unwrap_or_default()), missing)
    }
}

impl<I: Machine> CoreWatch<I> {
    fn new(
        mut machine: I,
        quiet_level: QuietLevel,
        (allowed, usable): (Vec<usize>, Vec<usize>),
    ) -> Self {
        let (patience, patience_left, waited) = Default::default();
        let mut watch = Self {
            has_probe: machine.read().is_some(),
            machine,
            quiet_level,
            allowed,
            usable,
            turn: 0,
            is_pinned: false,
            patience,
            patience_left,
            waited,
        };
        for _ in 0..watch.usable.len().clamp(1, 4) {
            watch.move_on();
            (0..FIRST_LOOK).for_each(|_| _ = watch.read());
        }
        watch.release();
        watch
    }

    /// Whether it can probe the very core that a batch runs on.
    pub(crate) fn seeks_quiet(&self) -> bool {
        self.has_probe && !self.usable.is_empty()
    }

    /// Starts from the core that the scheduler chose, which is the likeliest to be free.
    pub(crate) fn prefer(&mut self, core: Option<usize>) {
        self.turn =
            self.usable.iter().position(|&usable| Some(usable) == core).unwrap_or(self.turn);
    }

    /// Pins the caller, and returns the core that the worker is to share with it.
    pub(crate) fn pin(&mut self) -> Option<usize> {
        let core = *self.usable.get(self.turn)?;
        self.is_pinned = self.is_pinned || self.machine.move_to(&[core]);
        self.is_pinned.then_some(core)
    }

    /// Must come before starting a process, which would inherit the pinning.
    pub(crate) fn release(&mut self) {
        if std::mem::take(&mut self.is_pinned) {
            self.machine.move_to(&self.allowed);
        }
    }

    pub(crate) fn probe_around<T>(&mut self, batch: impl FnOnce() -> T) -> (T, Option<ProbePair>) {
        let before = self.read();
        let result = batch();
        (result, before.zip(self.read()).map(|(before, after)| ProbePair([before, after])))
    }

    pub(crate) fn is_quiet(&self, ProbePair([before, after]): ProbePair) -> bool {
        self.quiet_level.is_quiet(before) && self.quiet_level.is_quiet(after)
    }

    pub(crate) fn allow_waiting(&mut self, patience: Duration) {
        (self.patience, self.patience_left) = (patience, patience);
    }

    /// For passes that go on after the usual ones.
    pub(crate) fn renew_patience(&mut self) {
        self.patience_left = self.patience_left.max(self.patience / 4);
    }

    pub(crate) fn has_patience(&self) -> bool {
        !self.patience_left.is_zero()
    }

    pub(crate) fn spend_patience(&mut self, time: Duration) {
        self.waited += time;
        self.patience_left = self.patience_left.saturating_sub(time);
    }

    /// The quiet batches to gather for a case in each pass.
    pub(crate) fn batches_wanted(&self, is_long: bool) -> usize {
        let is_scarce = self.patience - self.patience_left >= SCARCE_AFTER;
        if is_long || is_scarce { MIN_QUIET_BATCHES } else { QUIET_BATCHES }
    }

    /// Whether a pass should make another round unguided, since nothing tells a quiet core. Each
    /// is on the next core, where threads can be pinned.
    pub(crate) fn tries_blind(&mut self, pass_started: Instant) -> bool {
        let length = BLIND_PASS.min(self.patience / (2 * MIN_PASSES as u32));
        let is_due = self.machine.now() < pass_started + length && self.has_patience();
        let tries = self.is_blind() && is_due && !crate::stop::stopped();
        if tries {
            self.move_on();
        }
        tries
    }

    fn is_blind(&self) -> bool {
        !self.seeks_quiet() || self.quiet_level.ratio().is_none()
    }

    /// Probes, and moves between cores, until one is quiet or patience runs out.
    pub(crate) fn wait_for_quiet(&mut self) -> bool {
        let started = self.machine.now();
        self.pin();
        for rejections in 1.. {
            let Some(reading) = self.read() else { break };
            let waited = self.machine.now() - started;
            let is_quiet = self.quiet_level.is_quiet(reading);
            if is_quiet || self.is_blind() || waited >= self.patience_left || crate::stop::stopped()
            {
                let had_to_wait = !is_quiet || rejections > 1;
                self.spend_patience(if had_to_wait { waited } else { Duration::ZERO });
                return is_quiet;
            }
            if rejections % REJECTIONS_BEFORE_MOVING == 0 {
                self.move_on();
            }
        }
        false
    }

    fn move_on(&mut self) {
        if !self.usable.is_empty() {
            self.turn = (self.turn + 1) % self.usable.len();
            self.is_pinned = self.machine.move_to(&[self.usable[self.turn]]);
        }
    }

    fn read(&mut self) -> Option<Reading> {
        let reading = self.machine.read()?;
        self.quiet_level.learn(reading);
        Some(reading)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUIET: Reading = Reading { chain_ns: 5000, wide_ns: 4550 };

    /// Two cores, of which those in `quiet` have no neighbour. Each reading takes a millisecond.
    struct Trace {
        quiet: Vec<usize>,
        core: usize,
        readings: u64,
        start: Instant,
    }

    impl Machine for Trace {
        fn read(&mut self) -> Option<Reading> {
            self.readings += 1;
            let busy = Reading { wide_ns: 5500 + self.readings * 37 % 3000, ..QUIET };
            Some(if self.quiet.contains(&self.core) { QUIET } else { busy })
        }

        fn now(&self) -> Instant {
            self.start + Duration::from_millis(self.readings)
        }

        fn move_to(&mut self, cores: &[usize]) -> bool {
            self.core = cores[0];
            true
        }
    }

    fn watching(quiet: &[usize]) -> CoreWatch<Trace> {
        let trace = Trace { quiet: quiet.into(), core: 0, readings: 0, start: Instant::now() };
        let mut watch = CoreWatch::new(trace, QuietLevel::default(), (vec![0, 1], vec![0, 1]));
        watch.allow_waiting(Duration::from_secs(10));
        watch
    }

    #[test]
    fn it_leaves_a_busy_core_for_a_quiet_one() {
        let mut watch = watching(&[1]);
        watch.prefer(Some(0));
        assert!(watch.wait_for_quiet());
        assert_eq!(watch.pin(), Some(1));
    }

    #[test]
    fn without_pinning_it_still_probes_but_seeks_no_quiet() {
        let trace = Trace { quiet: vec![0], core: 0, readings: 0, start: Instant::now() };
        let mut watch = CoreWatch::new(trace, QuietLevel::default(), Default::default());
        let ((), probes) = watch.probe_around(|| ());
        assert!(watch.is_quiet(probes.unwrap()));
        assert_eq!((watch.seeks_quiet(), watch.pin()), (false, None));
    }

    #[test]
    fn it_waits_as_long_as_it_may_in_all_and_no_more() {
        let mut watch = watching(&[0]);
        watch.machine.quiet.clear();
        let before = watch.machine.readings;
        assert!(!watch.wait_for_quiet() && !watch.wait_for_quiet());
        assert_eq!(watch.machine.readings - before, 10_001);
    }

    #[test]
    fn without_a_quiet_level_it_does_not_wait_but_draws_each_pass_out() {
        let mut watch = watching(&[]);
        let started = watch.machine.now();
        assert!(!watch.wait_for_quiet());
        while watch.tries_blind(started) {
            watch.probe_around(|| ());
        }
        assert_eq!((watch.machine.now() - started).as_millis(), 651);
        let mut guided = watching(&[0]);
        assert!(!guided.tries_blind(guided.machine.now()));
    }

    #[test]
    fn once_it_has_had_to_wait_it_asks_for_no_more_batches_than_a_pass_needs() {
        let mut watch = watching(&[0]);
        assert_eq!(watch.batches_wanted(false), 5);
        watch.machine.quiet.clear();
        watch.wait_for_quiet();
        assert_eq!(watch.batches_wanted(false), 3);
    }

    #[test]
    fn a_batch_is_quiet_only_between_two_quiet_probes_at_one_clock_rate() {
        let watch = watching(&[0, 1]);
        assert!(watch.is_quiet(ProbePair([QUIET, QUIET])));
        assert!(!watch.is_quiet(ProbePair([QUIET, Reading { wide_ns: 7000, ..QUIET }])));
        assert!(ProbePair([QUIET, QUIET]).agree_on_clock());
        assert!(!ProbePair([QUIET, Reading { chain_ns: 5500, wide_ns: 5005 }]).agree_on_clock());
    }
}
