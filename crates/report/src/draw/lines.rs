//! Lines through points, each with its interval.

use itertools::Itertools;
use results::study::Bounds;

use super::canvas::{Align, Canvas, FAINT, GAIN, GRID, INK, LINE, LOSS, MARGIN, WIDTH, width_of};
use super::scale::Scale;
use super::shape::Spot;
use crate::{Axis, Line, Point, Unit};

const TALL: f64 = 210.0;
const LOW: f64 = 110.0;
/// A line with more points than this has no room for their markers.
const MOST_MARKERS: usize = 40;
/// Of the name of a run, in characters.
const LONGEST_NAME: usize = 16;

pub(super) fn draw(canvas: &mut Canvas, x: &Axis, y: &Axis, lines: &[Line]) {
    let frame = Frame::new(canvas, [x, y], lines, &[], TALL);
    frame.name_across(canvas, x, |value| frame.across.label(value));
    frame.lines(canvas, lines);
}

pub(super) fn leads(canvas: &mut Canvas, lines: &[Line], wanted: Bounds) {
    let bounds = &[wanted.at_least, wanted.at_most].into_iter().flatten().collect_vec();
    let (x, y) = (Axis::log("message size", Unit::Size), Axis::log("lead", Unit::Ratio));
    let frame = Frame::new(canvas, [&x, &y], lines, bounds, LOW);
    frame.name_across(canvas, &x, |value| frame.across.label(value));
    for height in bounds.iter().map(|&bound| frame.spot(1.0, bound).1) {
        canvas.line((frame.left, height), (frame.right, height), INK, 1.2);
    }
    frame.lines(canvas, lines);
}

pub(super) fn history(
    canvas: &mut Canvas,
    y: &Axis,
    runs: &[String],
    lines: &[Line],
    changes: &[(Point, f64)],
) {
    let x = Axis::linear("run", Unit::Plain);
    // Without some room around it, a steady line's noise would fill the plot.
    let first = lines.iter().flat_map(|line| &line.points).next();
    let room = first.map(|point| [point.y / 1.05, point.y * 1.05]);
    let frame = Frame::new(canvas, [&x, y], lines, room.as_slice().as_flattened(), LOW);
    frame
        .name_across(canvas, &x, |run| runs[run as usize - 1].chars().take(LONGEST_NAME).collect());
    for &(point, ratio) in changes {
        let (place, colour) =
            (frame.spot(point.x, point.y).0, if ratio > 1.0 { GAIN } else { LOSS });
        canvas.line((place, frame.top), (place, frame.bottom), colour, 2.0);
    }
    frame.lines(canvas, lines);
}

/// The two axes, and where they lie on the canvas.
struct Frame {
    across: Scale,
    up: Scale,
    /// The values across that have a point.
    xs: Vec<f64>,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Frame {
    /// Draws the axis up the side, which also takes in the values of `more`.
    fn new(
        canvas: &mut Canvas,
        [x, y]: [&Axis; 2],
        lines: &[Line],
        more: &[f64],
        height: f64,
    ) -> Self {
        let points = || lines.iter().flat_map(|line| &line.points);
        let xs = points().map(|point| point.x).sorted_by(f64::total_cmp).dedup().collect_vec();
        let ys = points().map(|point| point.y).chain(more.iter().copied()).collect_vec();
        let bounds = points().filter_map(|point| point.interval).flat_map(<[f64; 2]>::from);
        let across = Scale::new(x, &xs, &[], 5).starting_near(xs.first().copied());
        let up = Scale::new(y, &ys, &bounds.collect_vec(), (height / 30.0).ceil() as usize);

        canvas.paragraph(MARGIN, &y.wording(), FAINT);
        let labels = up.ticks.iter().map(|&tick| width_of(&up.label(tick))).fold(0.0, f64::max);
        let (left, right) = (MARGIN + labels + 6.0, WIDTH - MARGIN - 16.0);
        let (top, bottom) = (canvas.top + MARGIN, canvas.top + MARGIN + height);
        for &tick in &up.ticks {
            let height = up.place(tick, (bottom, top));
            canvas.line((left, height), (right, height), GRID, 1.0);
            canvas.text((left - 6.0, height), &up.label(tick), Align::Right, INK);
        }
        Self { across, up, xs, left, right, top, bottom }
    }

    fn spot(&self, x: f64, y: f64) -> Spot {
        (self.across.place(x, (self.left, self.right)), self.up.place(y, (self.bottom, self.top)))
    }

    /// The ticks across are the values that were measured, as many as there is room to name.
    fn name_across(&self, canvas: &mut Canvas, axis: &Axis, name: impl Fn(f64) -> String) {
        let Self { left, right, top, bottom, .. } = *self;
        let mut free_from = f64::MAX;
        for &tick in self.xs.iter().rev().filter(|&&tick| self.across.holds(tick)) {
            let (label, place) = (name(tick), self.across.place(tick, (left, right)));
            let half = width_of(&label) / 2.0;
            let middle = place.min(WIDTH - half).max(half);
            if middle + half < free_from {
                canvas.line((place, top), (place, bottom), GRID, 1.0);
                canvas.text((middle, bottom + 11.0), &label, Align::Centre, INK);
                free_from = middle - half - MARGIN;
            }
        }
        canvas.line((left, bottom), (right, bottom), FAINT, 1.0);
        let middle = ((left + right) / 2.0, bottom + 11.0 + LINE);
        canvas.text(middle, &axis.wording(), Align::Centre, FAINT);
    }

    /// Also draws their legend.
    fn lines(&self, canvas: &mut Canvas, lines: &[Line]) {
        for (series, line) in lines.iter().enumerate().rev() {
            let is_shown = |point: &&Point| self.across.holds(point.x) && self.up.holds(point.y);
            let (points, colour) =
                (line.points.iter().filter(is_shown).collect_vec(), canvas.colour(series));
            for (from, to) in points.iter().tuple_windows() {
                canvas.line(self.spot(from.x, from.y), self.spot(to.x, to.y), colour, 1.6);
            }
            let has_markers = points.len() <= MOST_MARKERS;
            for point in points {
                if let Some(ends) = point.interval.map(<[f64; 2]>::from) {
                    let in_sight = ends.map(|end| self.up.holds(end));
                    canvas.whisker(ends.map(|end| self.spot(point.x, end)), in_sight, colour);
                }
                if has_markers {
                    canvas.marker(self.spot(point.x, point.y), series);
                }
            }
        }
        canvas.top = self.bottom + 2.0 * LINE + MARGIN;
        canvas.legend(lines.iter().map(|line| line.label.as_str()), false);
    }
}
