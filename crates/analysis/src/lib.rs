//! Decides what results mean. It gives verdicts and the figures behind them; `report` puts them
//! into words, and a run in progress can ask which of them are still open.

pub mod advice;
pub mod compare;
pub mod devices;
mod group;
pub mod history;
mod lineup;
mod no_aes;
pub mod open;
mod row;
pub mod study;
mod totals;

pub use group::group_by;
pub use lineup::{Lineup, by_library, representatives};
pub use no_aes::unslowed_without_aes;
pub use row::{Row, Run, contests_by_job, fastest_first};
pub use totals::{SharedTotals, Totals, shared_totals};
