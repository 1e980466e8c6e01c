//! Brings a file of version 1 up to today's layout.

use crate::{Outcome, Record, Work};

/// Version 1 stored a cut case as `unsupported`, with a reason that began so.
const CUT: &str = "not measured: ";

pub(crate) fn from_version_1(row: &mut Record) {
    match &mut row.outcome {
        // Its earliest files do not have the kind of work, which is then read as steady.
        Outcome::Measured(measured) if measured.work == Work::Steady => {
            measured.work = row.case.work();
        }
        Outcome::Unsupported { reason } if reason.starts_with(CUT) => {
            row.outcome = Outcome::cut(&reason[CUT.len()..]);
        }
        _ => {}
    }
}
