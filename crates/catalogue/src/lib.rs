//! Algorithms, modes, advice and known answers, read from the data in `catalogue/`.

mod advice;
mod algorithm;
mod answers;
mod backend;
mod mode;
mod names;
mod source;
mod tour;

pub use advice::{Advice, Floor, Policy, Purpose, UsageRule, advice};
pub use algorithm::{Algorithm, Kind, Status, algorithms, find};
pub use answers::{Answer, Keys};
pub use backend::{BackendEntry, WorkerKind, backends};
pub use mode::Mode;
pub use names::{closest, select};
pub use source::Source;
pub use tour::{Stop, tour, tour_of_modes};

/// Reads embedded data, which the tests prove to be well formed.
fn parse<T: serde::de::DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).unwrap_or_else(|error| panic!("the catalogue is malformed: {error}"))
}
