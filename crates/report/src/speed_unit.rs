//! The unit in which a report gives speeds.

use results::Estimate;
use strum::{Display, EnumString, VariantArray};

use crate::{Cell, Unit};

/// Named as `--unit` names them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum SpeedUnit {
    /// Whichever suits each row.
    #[default]
    #[strum(serialize = "auto")]
    Auto,
    #[strum(serialize = "MB/s")]
    Megabytes,
    #[strum(serialize = "MiB/s")]
    Mebibytes,
    #[strum(serialize = "Gbit/s")]
    Gigabits,
    #[strum(serialize = "time")]
    Time,
    #[strum(serialize = "calls/s")]
    Calls,
    #[strum(serialize = "cycles/byte")]
    Cycles,
}

impl SpeedUnit {
    /// The speed of a part of a call, such as its copies, in this unit or else as a throughput.
    pub(crate) fn of_part(self, ns: Option<f64>, bytes: u64) -> Cell {
        match ns.and_then(|ns| self.convert(ns.into(), bytes as f64, None)) {
            Some((speed, unit)) => Cell::number(speed.value, unit),
            None => Cell::number(ns.map(|ns| bytes as f64 * 1e9 / ns), Unit::BytesPerSecond),
        }
    }

    /// A call's time in nanoseconds, in this unit. `None` for `Auto`, and where the call lacks
    /// the bytes or the cycles that the unit needs.
    pub(crate) fn convert(
        self,
        time: Estimate,
        bytes: f64,
        cycles: Option<f64>,
    ) -> Option<(Estimate, Unit)> {
        let per_second =
            |amount: f64| (amount > 0.0).then(|| time.reciprocal().times(amount * 1e9));
        Some(match self {
            Self::Auto => return None,
            Self::Megabytes => (per_second(bytes / 1e6)?, Unit::Fixed("MB/s")),
            Self::Mebibytes => (per_second(bytes / 1_048_576.0)?, Unit::Fixed("MiB/s")),
            Self::Gigabits => (per_second(bytes * 8.0 / 1e9)?, Unit::Fixed("Gbit/s")),
            Self::Time => (time, Unit::Nanoseconds),
            Self::Calls => (per_second(1.0)?, Unit::PerSecond),
            Self::Cycles => {
                let per_byte = cycles.filter(|_| bytes > 0.0)? / bytes;
                (time.times(per_byte / time.value), Unit::CyclesPerByte)
            }
        })
    }
}
