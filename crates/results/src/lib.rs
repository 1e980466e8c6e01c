//! What to measure, what was measured, and what follows from it. Nothing here reads a clock or
//! starts a process: `measure` writes these types and `report` reads them.

mod backend;
mod baselines;
mod blend;
mod case;
mod estimate;
mod file;
mod measurement;
mod modes;
mod pair;
mod parameter_choice;
mod privacy;
mod ratio;
mod secrets;
mod selection;
mod statistics;
pub mod study;
mod summary;
mod text;
mod totals;
pub mod units;

pub use backend::{Backend, BackendSpec};
pub use baselines::winner;
pub use case::{Case, Outcome, Record};
pub use catalogue::{Parameters, Value};
pub use estimate::{Estimate, LONG_CALL, MIN_PASSES, MIN_QUIET_BATCHES};
pub use file::{Cache, MAX_CASES, Machine, Missing, Results, Settings, Stop, Tool};
pub use measurement::{Counted, CpuTime, Measurement, Resources, Sample, SentBytes, Work};
pub use modes::{Leak, ModeEffects, ModeExperiment, ModePictures};
pub use parameter_choice::{ParameterChoice, combinations};
pub use privacy::{last_part, shareable, shareable_setting};
pub use protocol::{Operation, Scope};
pub use ratio::{MAX_LOOKS, Ratio, Rule};
pub use secrets::without_secrets;
pub use selection::{Data, Selection};
pub use statistics::median;
pub use summary::{Basis, CyclesSource, Summary, Verdict};
pub use text::read_text;
pub use totals::Totals;

/// Changes whenever what is on the clock does. Figures from two methods are never compared.
pub const METHOD: u32 = 1;
