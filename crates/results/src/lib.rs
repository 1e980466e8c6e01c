//! The results file, and the figures that follow from its samples. Nothing here reads a clock or
//! starts a process: `measure` writes these types and `report` reads them.

mod backend;
mod baselines;
mod case;
mod file;
mod launches;
mod measurement;
mod migration;
mod modes;
mod privacy;
mod ratio;
mod reduce;
mod rivals;
mod scales;
mod secrets;
mod stalls;
mod steps;
pub mod study;
mod summary;
mod text;
pub mod units;
mod workload;

pub use backend::Backend;
pub use baselines::Standing;
pub use case::{Case, Data, Outcome, Record};
pub use catalogue::{Parameters, Value};
pub use file::{Cache, MAX_CASES, Machine, Missing, Results, Settings, Stop, Tool};
pub use measurement::{
    Counted, CpuTime, FromRivals, Measurement, Resources, Sample, SentBytes, Work,
};
pub use modes::{Leak, ModeEffects, ModeExperiment, ModePictures};
pub use privacy::{last_part, shareable, shareable_setting};
pub use protocol::{MAX_RECORD_BYTES, Operation, Scope, Step, Steps};
pub use ratio::{Ratio, Rule};
pub use reduce::{LONG_CALL, MIN_PASSES, MIN_QUIET_BATCHES};
pub use secrets::without_secrets;
pub use stats::{Estimate, Series, median, quantile};
pub use steps::StepTime;
pub use summary::{Basis, CyclesSource, Summary, Verdict};
pub use text::read_text;
pub use workload::Workload;

/// Changes whenever what is on the clock does. Figures from two methods are never compared.
pub const METHOD: u32 = 1;
