//! The ratio of two rivals in new processes. A neighbour slows all steps of a launch together, so
//! the steps that both rivals share tell how disturbed each launch was.

use stats::{Estimate, Risk, Series, controlled_ratio};

use crate::stalls::STALL;
use crate::{Case, Measurement, Operation, Step, Workload};

const FILES: [Step; 2] = [Step::Read, Step::Write];
/// By how much each of two set-ups that the data cannot tell apart may still be off, as when one
/// mode loads a class more.
const SETUP_DOUBT: f64 = 0.015;
/// Set-ups that are found to differ by bad luck would also make a false lead, so that must be rare.
const SETUP_CHECKS: usize = 4;

/// The time of `over` divided by that of `under`, in the passes in which both ran. `None` if those
/// are too few, or if they share no steps.
pub(crate) fn ratio(over: &Workload, under: &Workload, risk: Risk) -> Option<Estimate> {
    let has_steps = over.is_launched_in_steps() && under.is_launched_in_steps();
    if !has_steps || !over.matches(under, |a, b| file_work(a) == file_work(b)) {
        return None;
    }
    let both =
        |series: &dyn Fn(&Measurement) -> Series| [over.sum_of(series), under.sum_of(series)];
    let writes = both(&|own| own.launch_steps(&[Step::Write]));
    if (writes[0].value() / writes[1].value()).ln().abs() > STALL.ln() {
        return None;
    }
    let files = both(&|own| own.launch_steps(&FILES));
    let setups = both(&|own| own.launch_steps(&[Step::Setup]));
    let setup_ratio =
        controlled_ratio(setups.each_ref(), files.each_ref(), risk.among(SETUP_CHECKS));
    let is_setup_shared = over.matches(under, has_same_primitive)
        && !setup_ratio.is_surely_above(1.0)
        && !setup_ratio.is_surely_below(1.0);
    let shared = if is_setup_shared { both(&files_and_setup) } else { files };
    let ratio = controlled_ratio(both(&Measurement::launches).each_ref(), shared.each_ref(), risk);
    ratio.interval.map(|_| ratio)
}

/// Equal for cases in which the same code reads and writes as many bytes.
pub(crate) fn file_work(case: &Case) -> Case {
    let operation = match case.operation {
        Operation::Decrypt => Operation::Encrypt,
        other => other,
    };
    Case { operation, backend: case.backend.clone(), ..case.contest() }
}

fn files_and_setup(launches: &Measurement) -> Series {
    let all = launches.launch_steps(&[Step::Read, Step::Setup, Step::Write]);
    let setup_share = launches.launch_steps(&[Step::Setup]).value() / all.value();
    Series { doubt: SETUP_DOUBT * setup_share, ..all }
}

/// Other primitives load other code, and a few launches would not show by how much.
fn has_same_primitive(ours: &Case, theirs: &Case) -> bool {
    let primitive = |case: &Case| catalogue::find(&case.algorithm).map(|row| &row.primitive);
    primitive(ours) == primitive(theirs)
}
