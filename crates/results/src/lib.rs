//! What to measure, what was measured, and what follows from it. Nothing here reads a clock or
//! starts a process: `measure` writes these types and `report` reads them.

mod backend;
mod blend;
mod case;
mod estimate;
mod file;
mod modes;
mod ratio;
mod selection;
mod statistics;
pub mod study;
mod summary;
mod totals;
pub mod units;

pub use backend::{Backend, BackendSpec, without_folders};
pub use case::{Case, Counted, CpuTime, Measurement, Outcome, Record, Resources, Sample};
pub use estimate::{Basis, Estimate, MIN_QUIET_BATCHES};
pub use file::{Cache, Machine, Missing, Results, Settings, Tool, read_text};
pub use modes::{Leak, ModeEffects, ModeExperiment, ModePictures};
pub use protocol::{Operation, Scope};
pub use ratio::{Ratio, Rule, Verdict};
pub use selection::{Data, Selection};
pub use summary::{CyclesSource, Summary, winner};
pub use totals::Totals;

/// Changes whenever what is on the clock does. Figures from two methods are never compared.
pub const METHOD: u32 = 1;
