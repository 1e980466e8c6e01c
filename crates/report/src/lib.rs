//! Turns results into a [`Document`], and a document into text, pages and plots.
//!
//! A command builds one document and never learns which formats it is shown in. Nothing is
//! decided here: figures come from `results`, and verdicts from `analysis`.

mod advice;
mod catalogue;
mod compare;
mod document;
mod draw;
mod modes;
mod plan;
mod plot;
mod render;
mod run;
mod study;
mod table;
mod text;
mod unit;

pub use advice::{advice_refusal, of_advice};
pub use catalogue::of_catalogue;
pub use compare::{
    COMPARE_TABLES, comparison_conclusion, comparison_warnings, of_comparison, race_section,
};
pub use document::{Block, Document, Picture, Section, Shown};
pub use draw::PlotFormat;
pub use plan::of_plan;
pub use plot::{Axis, BarSeries, Chart, Line, Plot, Point};
pub use render::Format;
pub use run::{RESULT_TABLES, of_results};
pub use table::{Cell, Table, Tone, Value};
pub use unit::Unit;
