//! What a plot shows, apart from how it is drawn.

use results::Estimate;

use crate::Unit;

#[derive(Clone, Debug)]
pub struct Plot {
    /// Also names its file under `--plots`.
    pub title: String,
    /// How to read it, and what was left out. May be empty.
    pub caption: String,
    pub chart: Chart,
}

#[derive(Clone, Debug)]
pub enum Chart {
    /// More than [`Plot::MAX_SERIES`] lines cannot be told apart, so make several plots of them.
    Lines { x: Axis, y: Axis, lines: Vec<Line> },
    /// Level bars, a group for each category from the top down. On a log axis they are dots.
    Bars { axis: Axis, categories: Vec<String>, series: Vec<BarSeries>, stacked: bool },
    /// Ratios with their intervals, around a line at 1.
    Forest { label: String, rows: Vec<(String, Estimate)> },
}

#[derive(Clone, Debug)]
pub struct Axis {
    /// Without the unit, which the ticks carry.
    pub label: String,
    pub unit: Unit,
    /// A log axis leaves out what is not above 0.
    pub log: bool,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub label: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// The lowest and highest `y`.
    pub interval: Option<(f64, f64)>,
}

#[derive(Clone, Debug)]
pub struct BarSeries {
    /// A chart's only series needs none.
    pub label: String,
    /// One for each category.
    pub bars: Vec<Option<Estimate>>,
}

impl Axis {
    pub fn linear(label: impl Into<String>, unit: Unit) -> Self {
        Self { label: label.into(), unit, log: false }
    }

    pub fn log(label: impl Into<String>, unit: Unit) -> Self {
        Self { label: label.into(), unit, log: true }
    }

    pub(crate) fn wording(&self) -> String {
        format!("{}{}", self.label, if self.log { " (log scale)" } else { "" })
    }
}

impl Plot {
    /// As many as there are colours that the colour-blind can tell apart.
    pub const MAX_SERIES: usize = 8;

    pub fn new(title: impl Into<String>, caption: impl Into<String>, chart: Chart) -> Self {
        Self { title: title.into(), caption: caption.into(), chart }
    }

    pub(crate) fn is_empty(&self) -> bool {
        match &self.chart {
            Chart::Lines { lines, .. } => lines.iter().all(|line| line.points.is_empty()),
            Chart::Bars { series, .. } => series.iter().flat_map(|s| &s.bars).all(Option::is_none),
            Chart::Forest { rows, .. } => rows.is_empty(),
        }
    }
}
