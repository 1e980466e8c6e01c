//! A value, and the range in which the truth probably lies.

/// Beyond a factor of a million an interval says nothing, and it must stay finite.
const WIDEST: f64 = 13.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// Lowest and highest; one pass alone gives none.
    pub interval: Option<(f64, f64)>,
}

/// How far below and above its value an interval reaches, as logarithms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub down: f64,
    pub up: f64,
}

impl Reach {
    pub(crate) fn both_ways(reach: f64) -> Self {
        Self { down: reach, up: reach }
    }

    /// Independent errors add as squares.
    pub(crate) fn and(self, other: Self) -> Self {
        Self { down: self.down.hypot(other.down), up: self.up.hypot(other.up) }
    }

    /// That of the value's reciprocal.
    pub(crate) fn inverted(self) -> Self {
        Self { down: self.up, up: self.down }
    }
}

impl From<f64> for Estimate {
    fn from(value: f64) -> Self {
        Self { value, interval: None }
    }
}

impl Estimate {
    pub(crate) fn new(value: f64, reach: Option<Reach>) -> Self {
        let factor = |reach: f64| reach.clamp(0.0, WIDEST).exp();
        Self { value, interval: reach.map(|it| (value / factor(it.down), value * factor(it.up))) }
    }

    fn reach(self) -> Option<Reach> {
        let (low, high) = self.interval?;
        Some(Reach { down: (self.value / low).ln(), up: (high / self.value).ln() })
    }

    pub fn times(self, factor: f64) -> Self {
        let interval = self.interval.map(|(low, high)| (low * factor, high * factor));
        Self { value: self.value * factor, interval }
    }

    pub fn reciprocal(self) -> Self {
        Self::new(1.0 / self.value, self.reach().map(Reach::inverted))
    }

    /// The quotient of two independent estimates.
    pub fn over(self, other: Self) -> Self {
        let reach = self.reach().zip(other.reach()).map(|(own, other)| own.and(other.inverted()));
        Self::new(self.value / other.value, reach)
    }

    pub fn is_surely_above(self, bound: f64) -> bool {
        self.interval.is_some_and(|(low, _)| low > bound)
    }

    pub fn is_surely_below(self, bound: f64) -> bool {
        self.interval.is_some_and(|(_, high)| high < bound)
    }

    pub fn is_surely_within(self, least: f64, most: f64) -> bool {
        self.interval.is_some_and(|(low, high)| low >= least && high <= most)
    }
}
