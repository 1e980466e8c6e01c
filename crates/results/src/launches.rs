//! The ratio of two rivals in new processes. A neighbour slows all steps of a launch together, so
//! the steps that both rivals share tell how disturbed each launch was.

use stats::{Estimate, Risk, Series, controlled_ratio, median};

use crate::{Case, Measurement, Step, Workload};

const FILES: [Step; 2] = [Step::Read, Step::Write];
/// By how much each of two set-ups that the data cannot tell apart may still be off, as when one
/// mode loads a class more.
const SETUP_DOUBT: f64 = 0.015;
/// Set-ups that are found to differ by bad luck would also make a false lead, so that must be rare.
const SETUP_CHECKS: usize = 4;

/// The time of `over` divided by that of `under`, which took turns. `None` if they share no steps.
pub(crate) fn ratio(over: &Workload, under: &Workload, risk: Risk) -> Option<Estimate> {
    let has_steps = over.is_launched_in_steps() && under.is_launched_in_steps();
    if !has_steps || !over.matches(under, has_same_files) {
        return None;
    }
    let both =
        |series: &dyn Fn(&Measurement) -> Series| [over.sum_of(series), under.sum_of(series)];
    let files = both(&|own| own.launch_steps(&FILES));
    let setups = both(&|own| own.launch_steps(&[Step::Setup]));
    let setup_ratio =
        controlled_ratio(setups.each_ref(), files.each_ref(), risk.among(SETUP_CHECKS));
    let is_setup_shared = over.matches(under, has_same_primitive)
        && !setup_ratio.is_surely_above(1.0)
        && !setup_ratio.is_surely_below(1.0);
    if !is_setup_shared {
        let launches = both(&|own| own.launches_less(&[]));
        return Some(controlled_ratio(launches.each_ref(), files.each_ref(), risk));
    }
    // A large write often stalls for reasons of its own, so every launch is given the usual one.
    let writes = both(&|own| own.launch_steps(&[Step::Write]));
    let usual_write = median(writes.iter().flat_map(Series::values))?;
    let mut launches = both(&|own| own.launches_less(&[Step::Write]));
    launches.iter_mut().flat_map(|side| &mut side.passes).for_each(|(_, ns)| *ns += usual_write);
    Some(controlled_ratio(launches.each_ref(), both(&read_and_setup).each_ref(), risk))
}

fn read_and_setup(launches: &Measurement) -> Series {
    let both = launches.launch_steps(&[Step::Read, Step::Setup]);
    let setup_share = launches.launch_steps(&[Step::Setup]).value() / both.value();
    Series { doubt: SETUP_DOUBT * setup_share, ..both }
}

/// Whether the same code reads and writes as many bytes for both.
fn has_same_files(ours: &Case, theirs: &Case) -> bool {
    let alike = Case { operation: theirs.operation, ..ours.contest() };
    ours.backend == theirs.backend && alike == theirs.contest()
}

/// Other primitives load other code, and a few launches would not show by how much.
fn has_same_primitive(ours: &Case, theirs: &Case) -> bool {
    let primitive = |case: &Case| catalogue::find(&case.algorithm).map(|row| &row.primitive);
    primitive(ours) == primitive(theirs)
}
