//! Charts with one labelled row under another: bars, stacked bars and forest plots.

use itertools::Itertools;
use results::Estimate;
use results::study::Bounds;

use super::canvas::{Align, Canvas, FAINT, GRID, INK, LINE, MARGIN, WIDTH, width_of};
use super::scale::Scale;
use crate::{Axis, BarSeries, Cell, Unit};

/// Longer labels go above their rows.
const WIDEST_LABEL: f64 = 0.46 * WIDTH;
const GAP: f64 = 5.0;

pub(super) fn grouped(canvas: &mut Canvas, axis: &Axis, labels: &[String], series: &[BarSeries]) {
    canvas.legend(series.iter().map(|series| series.label.as_str()), !axis.log);
    let bars = series.iter().flat_map(|series| &series.bars).flatten().copied().collect_vec();
    let frame = Frame::new(axis, labels, &bars, true);
    let thickness = if series.len() == 1 { 13.0 } else { 12.0 };
    frame.rows(canvas, labels, thickness * series.len() as f64, |canvas, row, top| {
        for (number, series) in series.iter().enumerate() {
            let Some(bar) = series.bars.get(row).copied().flatten() else { continue };
            let top = top + thickness * number as f64;
            let (end, middle) = (frame.place(bar.value), top + thickness / 2.0);
            match axis.log {
                true => canvas.marker((end, middle), number),
                false => {
                    let corner = (end, top + thickness - 0.5);
                    canvas.block((frame.place(0.0), top + 0.5), corner, canvas.colour(number));
                }
            }
            frame.annotate(canvas, bar, middle);
        }
    });
}

pub(super) fn stacked(canvas: &mut Canvas, axis: &Axis, labels: &[String], series: &[BarSeries]) {
    canvas.legend(series.iter().map(|series| series.label.as_str()), true);
    let part = |series: &BarSeries, row: usize| Some((*series.bars.get(row)?)?.value);
    let total = |row| Estimate::from(series.iter().filter_map(|s| part(s, row)).sum::<f64>());
    let mut totals = (0..labels.len()).map(total).collect_vec();
    totals.extend((axis.unit == Unit::Share).then_some(Estimate::from(1.0)));
    let frame = Frame::new(axis, labels, &totals, false);
    frame.rows(canvas, labels, 13.0, |canvas, row, top| {
        let mut sum = 0.0;
        for (number, series) in series.iter().enumerate() {
            let Some(value) = part(series, row) else { continue };
            // A hair of space keeps the parts apart in black and white.
            let corner = (frame.place(sum + value) - 1.0, top + 13.0);
            canvas.block((frame.place(sum), top), corner, canvas.colour(number));
            sum += value;
        }
    });
}

/// With a rule at each end of the range in which the ratios are `wanted`.
pub(super) fn forest(
    canvas: &mut Canvas,
    label: &str,
    rows: &[(String, Estimate)],
    wanted: Bounds,
) {
    let (labels, mut bars): (Vec<_>, Vec<_>) = rows.iter().cloned().unzip();
    let rules = [wanted.at_least, wanted.at_most].into_iter().flatten();
    let room = rules.clone().flat_map(|rule| [rule * 0.97, rule * 1.03]);
    bars.extend(room.map(Estimate::from));
    let (least, most) = (wanted.at_least.unwrap_or(0.0), wanted.at_most.unwrap_or(f64::INFINITY));
    let axis = Axis::log(label, Unit::Ratio);
    let frame = Frame::new(&axis, &labels, &bars, true);
    frame.rows(canvas, &labels, 13.0, |canvas, row, top| {
        let bar = bars[row];
        for place in rules.clone().map(|rule| frame.place(rule)) {
            canvas.line((place, top - GAP / 2.0), (place, top + 13.0 + GAP / 2.0), FAINT, 1.2);
        }
        frame.annotate(canvas, bar, top + 6.5);
        // What is surely inside or outside the range has a shape and a colour of its own.
        let series = match bar.interval {
            Some((low, high)) if low > least && high < most => 2,
            Some((low, high)) if high < least || low > most => 3,
            _ => 0,
        };
        canvas.marker((frame.place(bar.value), top + 6.5), series);
    });
}

/// The axis along the bottom, the labels down the left, and the values down the right.
struct Frame<'a> {
    axis: &'a Axis,
    scale: Scale,
    ends: (f64, f64),
    labels_above: bool,
}

impl<'a> Frame<'a> {
    fn new(axis: &'a Axis, labels: &[String], bars: &[Estimate], has_values: bool) -> Self {
        let values = bars.iter().map(|bar| bar.value).collect_vec();
        let bounds = bars.iter().filter_map(|bar| bar.interval).flat_map(<[f64; 2]>::from);
        let label = labels.iter().map(|label| width_of(label)).fold(0.0, f64::max);
        let value =
            values.iter().map(|&value| width_of(&axis.unit.show(value))).fold(0.0, f64::max);
        let labels_above = label > WIDEST_LABEL;
        let left = MARGIN + if labels_above { 0.0 } else { label + GAP };
        let right = WIDTH - MARGIN - if has_values { value + MARGIN } else { 2.0 * MARGIN };
        let ticks = (((right - left) / 56.0) as usize).clamp(1, 6);
        let scale = Scale::new(axis, &values, &bounds.collect_vec(), ticks);
        Self { axis, scale, ends: (left, right), labels_above }
    }

    fn place(&self, value: f64) -> f64 {
        self.scale.place(value, self.ends)
    }

    /// Draws the interval, and writes the value.
    fn annotate(&self, canvas: &mut Canvas, bar: Estimate, middle: f64) {
        if let Some(ends) = bar.interval.map(<[f64; 2]>::from) {
            let in_sight = ends.map(|end| self.scale.holds(end));
            canvas.whisker(ends.map(|end| (self.place(end), middle)), in_sight, INK);
        }
        let value = Cell::number(bar.value, self.axis.unit).text;
        canvas.text((WIDTH - MARGIN, middle), &value, Align::Right, INK);
    }

    /// Calls `draw` with the number and the top of each row.
    fn rows(
        &self,
        canvas: &mut Canvas,
        labels: &[String],
        height: f64,
        draw: impl Fn(&mut Canvas, usize, f64),
    ) {
        let (left, right) = self.ends;
        canvas.top += GAP;
        for (row, label) in labels.iter().enumerate() {
            match self.labels_above {
                true => canvas.paragraph(MARGIN, label, INK),
                false => {
                    canvas.text((left - GAP, canvas.top + height / 2.0), label, Align::Right, INK)
                }
            }
            let top = canvas.top;
            for place in self.scale.ticks.iter().map(|&tick| self.place(tick)) {
                canvas.line((place, top - GAP / 2.0), (place, top + height + GAP / 2.0), GRID, 1.0);
            }
            draw(canvas, row, top);
            canvas.top += height + GAP;
        }
        let bottom = canvas.top - GAP / 2.0;
        canvas.line((left, bottom), (right, bottom), FAINT, 1.0);
        let mut free_from = 0.0;
        for &tick in &self.scale.ticks {
            let label = self.scale.label(tick);
            let half = width_of(&label) / 2.0;
            let middle = self.place(tick).max(half + 1.0);
            if middle - half > free_from {
                canvas.text((middle, bottom + 11.0), &label, Align::Centre, INK);
                free_from = middle + half;
            }
        }
        let middle = ((left + right) / 2.0).min(WIDTH - width_of(&self.axis.wording()) / 2.0);
        canvas.text((middle, bottom + 11.0 + LINE), &self.axis.wording(), Align::Centre, FAINT);
        canvas.top = bottom + 2.0 * LINE + GAP;
    }
}
