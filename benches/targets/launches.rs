//! How well a ratio of new processes repeats, and how often it finds a difference that is not there.

use fastrand::Rng;
use itertools::Itertools;
use results::{Machine, Measurement, Outcome, Record, Results, Rule, Sample, Settings, Verdict};

use crate::rig::{Rig, measured, row, share, spread};

const REPEATS: usize = 8;
const DEALS: usize = 50;
/// A precision that is out of reach spends all of the time.
const RUN: &str = "aes-128-ecb aes-128-cbc --op encrypt --size 1MB --time 20s --precision 0.01%";

pub(crate) fn measure(rig: &Rig) {
    let mut cases = Vec::new();
    for (scope, backend) in [("cold", "java"), ("cold", "dotnet"), ("process", "openssl-cli")] {
        let line = format!("{RUN} --scope {scope} --backend {backend}");
        let runs = (0..REPEATS).map(|_| rig.run(&line).cases).collect_vec();
        let ratio = |run: &Vec<Record>| Rule::WITHIN_RUN.ratio(&run[0], &run[1]).unwrap().value;
        let spread = spread(&runs.iter().map(ratio).collect_vec());
        let what = format!(
            "CBC against ECB on 1 MB, `{scope}` scope, `{backend}`, between repeats of 20 s"
        );
        row(&what, "4%", format!("{spread:.1}%"), spread <= 4.0);
        cases.extend(runs.concat());
    }
    let mut random = Rng::with_seed(1);
    let is_alarm = |(case, _)| {
        let mut run = Results::new(Machine::default(), Settings::default());
        run.set_cases(dealt(case, &mut random).into());
        let verdict = Rule::WITHIN_RUN.ratio(&run.cases[0], &run.cases[1]).unwrap().verdict;
        matches!(verdict, Verdict::Faster | Verdict::Slower)
    };
    share(
        "The same code called different: one case of those runs, its passes dealt to two sides",
        ("0.5% at most", |percent| percent <= 0.5),
        cases.iter().cartesian_product(0..DEALS).map(is_alarm),
    );
}

/// Of each two passes in a row, each side gets one by lot. Two labels would not do, since only
/// cases of one backend share their steps.
fn dealt(case: &Record, random: &mut Rng) -> [Record; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for (pass, two) in (0..).zip(measured(case).samples.chunks_exact(2)) {
        let first = random.usize(..2);
        sides[first].push(Sample { pass, ..two[0].clone() });
        sides[1 - first].push(Sample { pass, ..two[1].clone() });
    }
    sides.map(|samples| {
        let side = Measurement { samples, looks: 0, ..measured(case).clone() };
        Record::new(case.case.clone(), Outcome::Measured(side.into()))
    })
}
