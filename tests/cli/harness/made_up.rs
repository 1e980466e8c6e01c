//! Results files with times of our choosing.

use results::{Backend, Case, Machine, Measurement, Operation, Outcome, Record, Results, Sample};

use super::program::Sandbox;

/// Markup of every format, a formula, a terminal escape and characters that LaTeX has no font for.
pub(crate) const HOSTILE: &str = "=1+1 </svg><img src=x onerror=alert(1)> [a](b) | `c` *d* \
    \\input{e} $f$ %&#_^~\" \x1b[31m\n汉🙂\u{202e}";

pub(crate) fn gcm(bytes: u64, backend: &str) -> Case {
    Case::new("aes-128-gcm", Operation::Encrypt, bytes, backend)
}

/// Ten quiet passes whose median is `ns` a call, spread evenly over ±0.09%.
pub(crate) fn timed(case: Case, ns: f64) -> Record {
    spread(case, ns, 0.0009)
}

pub(crate) fn spread(case: Case, ns: f64, share: f64) -> Record {
    with_passes(case, (0..10).map(|pass| ns * (1.0 + share * (f64::from(pass) / 4.5 - 1.0))))
}

/// A quiet pass at 3 GHz for each of these times of a call, with all that a real run records.
pub(crate) fn with_passes(case: Case, times_ns: impl IntoIterator<Item = f64>) -> Record {
    let sample = |(pass, ns): (u32, f64)| {
        let batch = (1000.0 * ns).round() as u64;
        Sample {
            pass,
            calls: 1000,
            observed_ns: vec![batch; 3],
            fastest_ns: Some(batch),
            quiet_ns: vec![batch; 3],
            quiet_cycles: vec![3 * batch; 3],
            clock_khz: Some(3_000_000),
            quiet_clock_khz: Some(3_000_000),
            slowdown_permille: Some(0),
            ..Sample::default()
        }
    };
    let samples = (0..).zip(times_ns).map(sample).collect();
    let measurement = Measurement {
        checked_by: "other".into(),
        work: case.work(),
        samples,
        ..Default::default()
    };
    Record::new(case, Outcome::Measured(Box::new(measurement)))
}

pub(crate) fn changed(mut record: Record, change: impl Fn(&mut Measurement)) -> Record {
    if let Outcome::Measured(measurement) = &mut record.outcome {
        change(measurement);
    }
    record
}

pub(crate) fn run_of(cases: impl IntoIterator<Item = Record>) -> Results {
    let machine = Machine { label: "box".into(), processor: "Z80".into(), ..Machine::default() };
    let mut results = Results::new(machine, Default::default());
    results.tool.profile = "release".into();
    results.set_cases(cases.into_iter().collect());
    for label in results.cases.iter().map(|row| row.case.backend.clone()) {
        if results.backends.iter().all(|backend| backend.label != label) {
            results.backends.push(Backend { label, version: "1.0".into(), ..Backend::default() });
        }
    }
    results
}

/// A run that has every table and plot, with `text` wherever a user or a worker can put some.
pub(crate) fn everything(text: &str) -> Results {
    let mut cases = Vec::new();
    for (backend, pace) in [(text, 1.0), ("ring", 2.0)] {
        for bytes in [0, 64, 1 << 20] {
            let (case, ns) =
                (Case { input: text.into(), ..gcm(bytes, backend) }, 90.0 + bytes as f64);
            cases.extend([
                timed(case.clone(), ns / pace),
                timed(Case { operation: Operation::Decrypt, ..case.clone() }, ns),
                timed(Case { scope: results::Scope::Setup, ..case.clone() }, ns + 500.0),
                timed(Case { threads: 2, ..case }, ns / 3.0),
            ]);
        }
        cases.push(timed(Case::new("ed25519", Operation::Sign, 32, backend), 20e3 * pace));
    }
    let mut results = run_of(cases.into_iter().map(|record| {
        changed(record, |measurement| {
            (measurement.api, measurement.notes) = (text.into(), vec![text.into()]);
            measurement.resources.peak_memory_bytes = Some(2_000_000);
        })
    }));
    results.cases.push(Record::new(gcm(5, text), Outcome::Unsupported { reason: text.into() }));
    results.machine.label = text.into();
    results.warnings.push(text.into());
    results.settings.command = vec!["run".into(), text.into()];
    results
}

/// A sandbox that holds the files as `a.json`, `b.json` and so on.
pub(crate) fn saved(files: &[&Results]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (letter, results) in ('a'..).zip(files) {
        std::fs::write(sandbox.path(&format!("{letter}.json")), results.to_json()).unwrap();
    }
    sandbox
}
