//! A study: what its authors published and claimed, and which cases of a run replay it.

mod claim;
mod groups;
mod stored;

pub use claim::{Bounds, Claim, Item, Metric, Property, Sum, Test, Trend};
pub use groups::{Group, Side, Variants};
pub use stored::{Experiment, Figure, Layout, Study};
