//! Turns results into a [`Document`], and a document into text, pages and plots.
//!
//! A command builds one document and never learns which formats it is shown in. No statistics are
//! worked out here: they all come from `results`.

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

pub use advice::{Mix, Need, Rate, Recommendation};
pub use catalogue::of_catalogue;
pub use compare::{COMPARE_TABLES, Comparison, Conclusion, check_methods};
pub use document::{Block, Document, Picture, Section, Shown};
pub use draw::PlotFormat;
pub use plan::of_plan;
pub use plot::{Axis, Bar, BarSeries, Chart, Line, Plot, Point};
pub use render::Format;
pub use run::{RESULT_TABLES, of_results};
pub use table::{Cell, Table, Tone, Value};
pub use unit::Unit;
