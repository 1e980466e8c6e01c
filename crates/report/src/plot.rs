//! What a plot shows, apart from how it is drawn.

use results::Estimate;
use results::study::Bounds;

use crate::Unit;

#[derive(Clone, Debug)]
pub struct Plot {
    /// Also names its file under `--plots`.
    pub title: String,
    /// How to read it, and what was left out. May be empty.
    pub caption: String,
    pub chart: Chart,
    /// The number of each series' colour and marker. Where it has none, they go in order.
    pub styles: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Chart {
    /// More than [`Plot::MAX_SERIES`] lines cannot be told apart, so make several plots of them.
    Lines { x: Axis, y: Axis, lines: Vec<Line> },
    /// Ratios against the size of the message, in a low plot, with rules where they should lie.
    Leads { lines: Vec<Line>, wanted: Bounds },
    /// The same, for ratios that have no size.
    LeadRows { rows: Vec<(String, Estimate)>, wanted: Bounds },
    /// A figure through named runs, the first at 1. Each change has its point and its ratio.
    History { y: Axis, runs: Vec<String>, lines: Vec<Line>, changes: Vec<(Point, f64)> },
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

impl Point {
    pub(crate) fn at(x: f64, y: Estimate) -> Self {
        Self { x, y: y.value, interval: y.interval }
    }
}

impl Chart {
    pub(crate) fn against_size(y: Axis, lines: Vec<Line>) -> Self {
        Self::Lines { x: Axis::log("message size", Unit::Size), y, lines }
    }

    /// A stacked bar for each category, of its shares of the time.
    pub(crate) fn shares(categories: Vec<String>, series: Vec<BarSeries>) -> Self {
        let axis = Axis::linear("share of the time", Unit::Share);
        Self::Bars { axis, categories, series, stacked: true }
    }

    /// Those of its series.
    pub(crate) fn labels(&self) -> Vec<String> {
        match self {
            Self::Lines { lines, .. } | Self::Leads { lines, .. } | Self::History { lines, .. } => {
                lines.iter().map(|line| line.label.clone()).collect()
            }
            Self::Bars { series, .. } => series.iter().map(|series| series.label.clone()).collect(),
            Self::Forest { .. } | Self::LeadRows { .. } => Vec::new(),
        }
    }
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
        Self { title: title.into(), caption: caption.into(), chart, styles: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        match &self.chart {
            Chart::Lines { lines, .. }
            | Chart::Leads { lines, .. }
            | Chart::History { lines, .. } => lines.iter().all(|line| line.points.is_empty()),
            Chart::Bars { series, .. } => series.iter().flat_map(|s| &s.bars).all(Option::is_none),
            Chart::Forest { rows, .. } | Chart::LeadRows { rows, .. } => rows.is_empty(),
        }
    }
}
