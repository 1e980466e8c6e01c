//! An axis: the range that holds some values, where each falls, and its ticks.

use itertools::Itertools;

use crate::{Axis, Unit};

pub(super) struct Scale {
    low: f64,
    high: f64,
    log: bool,
    unit: Unit,
    pub ticks: Vec<f64>,
}

impl Scale {
    /// A linear axis starts at 0. Intervals widen the range, but never so far as to crush the values.
    pub(super) fn new(axis: &Axis, values: &[f64], bounds: &[f64], most_ticks: usize) -> Self {
        // No real figure comes near these limits, past which the range itself could overflow.
        let usable = |value: &f64| (if axis.log { 1e-30 } else { -1e30 }..1e30).contains(value);
        let range = |values: &[f64]| values.iter().copied().filter(usable).minmax().into_option();
        let (least, most) = range(values).unwrap_or((1.0, 1.0));
        let (lowest, highest) = range(bounds).unwrap_or((least, most));
        let (low, high) = (least.min(lowest.max(least / 2.0)), most.max(highest.min(most * 1.5)));
        let (low, high, ticks) = match axis.log {
            true => {
                let air = (high / low).powf(0.04).max(1.01);
                (low / air, high * air, log_ticks(low / air, high * air, most_ticks))
            }
            false => {
                let (low, high) = (low.min(0.0), if high > 0.0 { high } else { 1.0 });
                (low, high, even_ticks(low, high, most_ticks))
            }
        };
        Self { low, high, log: axis.log, unit: axis.unit, ticks }
    }

    /// Gives up the 0 of a linear axis, which the values across a line plot do not need.
    pub(super) fn starting_near(self, least: Option<f64>) -> Self {
        match least.filter(|&least| !self.log && least < self.high) {
            Some(least) => Self { low: least - 0.04 * (self.high - least), ..self },
            None => self,
        }
    }

    pub(super) fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Where a value falls between two ends. What is out of range stops at the end.
    pub(super) fn place(&self, value: f64, (from, to): (f64, f64)) -> f64 {
        let warp = |value: f64| if self.log { value.ln() } else { value };
        let value = warp(value.max(self.low).min(self.high));
        from + (to - from) * (value - warp(self.low)) / (warp(self.high) - warp(self.low))
    }

    /// A tick's value without the zeros that say nothing: `1 GB/s`, not `1.00 GB/s`.
    pub(super) fn label(&self, tick: f64) -> String {
        let text = self.unit.show(tick);
        let end = text.find(|c: char| !c.is_ascii_digit() && !"-.,".contains(c));
        match text.split_at(end.unwrap_or(text.len())) {
            _ if tick == 0.0 => "0".into(),
            (number, unit) if number.contains('.') => {
                format!("{}{unit}", number.trim_end_matches('0').trim_end_matches('.'))
            }
            _ => text,
        }
    }
}

/// Multiples of the smallest round step that gives no more than `most`.
fn even_ticks(low: f64, high: f64, most: usize) -> Vec<f64> {
    let least_step = (high - low) / most as f64;
    let decade = 10_f64.powf(least_step.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * decade);
    let step = steps.find(|&step| step > least_step).unwrap_or(10.0 * decade);
    let multiples = (low / step).ceil() as i64..=(high / step + 1e-6).floor() as i64;
    multiples.take(most + 1).map(|multiple| multiple as f64 * step).collect()
}

fn log_ticks(low: f64, high: f64, most: usize) -> Vec<f64> {
    if high < 4.0 * low {
        return even_ticks(low, high, most);
    }
    let ticks = |factors: &[f64]| {
        let decades = low.log10().floor() as i32..=high.log10().ceil() as i32;
        let all = decades.cartesian_product(factors).map(|(power, f)| f * 10_f64.powi(power));
        all.filter(|tick| (low..=high).contains(tick)).collect_vec()
    };
    let fine = [ticks(&[1.0, 2.0, 5.0]), ticks(&[1.0, 3.0])].into_iter().find(|t| t.len() <= most);
    fine.unwrap_or_else(|| {
        let decades = ticks(&[1.0]);
        decades.iter().copied().step_by(decades.len().div_ceil(most).max(1)).collect()
    })
}
