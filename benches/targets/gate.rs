//! Whether the gate catches a library that does a little more work, and only that.

use std::io;
use std::time::Instant;

use protocol::{Fields, Frame, Input, Reply, Request, Task};

use crate::rig::{self, Rig, percentile, row};

const ALGORITHMS: [&str; 3] = ["aes-128-gcm --op encrypt", "aes-128-cbc --op encrypt", "sha256"];
const LARGE_BYTES: u64 = 16 << 10;
/// Marks the number of the case that does the extra work.
const EXTRA: u32 = 1 << 31;

/// A worker on the system's OpenSSL that follows each call on a large message with one on a
/// message of this share of its length.
pub(crate) fn serve(percent: u64) {
    let mut worker = backends::Worker::new("openssl", None).unwrap();
    let (mut requests, mut replies) = (io::stdin().lock(), io::stdout().lock());
    while let Some(frame) = Frame::read(&mut requests).unwrap() {
        let reply = Request::try_from(frame).and_then(|it| answer(&mut worker, it, percent));
        Frame::from(reply).write(&mut replies).unwrap();
    }
}

fn answer(worker: &mut backends::Worker, request: Request, percent: u64) -> Reply {
    let mut reply = worker.answer(request.clone())?;
    match request {
        Request::Prepare { case, task } if percent > 0 => {
            let bytes = match &task.input {
                Input::Path(path) => path.metadata()?.len(),
                Input::Bytes(bytes) => bytes.len() as u64,
            };
            if bytes >= LARGE_BYTES {
                let input = Input::Bytes(vec![7; (bytes * percent / 100) as usize]);
                let task = Box::new(Task { input, ..*task });
                worker.answer(Request::Prepare { case: case | EXTRA, task })?;
            }
        }
        Request::Run { case, batch } => {
            if let Ok(mut extra) = worker.answer(Request::Run { case: case | EXTRA, batch }) {
                let wall_ns =
                    reply.required::<u64>("wall_ns")? + extra.required::<u64>("wall_ns")?;
                reply = Fields::default().with("wall_ns", wall_ns);
            }
        }
        _ => {}
    }
    Ok(reply)
}

/// One way to put a slower library to the gate.
#[derive(Clone, Copy)]
struct Trial {
    /// They take turns.
    algorithms: &'static [&'static str],
    more_work_percent: u64,
    size: &'static str,
    margin: &'static str,
    is_race: bool,
}

/// How many of some trials passed and failed; the rest were undecided.
struct Tally {
    passed: usize,
    failed: usize,
    median_seconds: f64,
}

impl Trial {
    fn exit_code(self, rig: &Rig, algorithm: &str) -> i32 {
        let status = |line: String| {
            let output = rig.start(rig::program(), &line);
            let code = output.status.code().filter(|code| [0, 3, 4].contains(code));
            code.unwrap_or_else(|| panic!("{line}: {}", String::from_utf8_lossy(&output.stderr)))
        };
        let program = std::env::current_exe().unwrap();
        let [old, new] = [("old", 0), ("new", self.more_work_percent)].map(|(label, percent)| {
            format!("--backend '{label}=exec:{} worker {percent}'", program.display())
        });
        let run = format!("run {algorithm} --size {}", self.size);
        let gate = format!("--fail-if-slower {} --fail-if-undecided", self.margin);
        if self.is_race {
            return status(format!("{run} {old} {new} --baseline old {gate}"));
        }
        status(format!("{run} {old} -o old.json"));
        status(format!("{run} {new} -o new.json"));
        status(format!("compare old.json new.json {gate}"))
    }

    fn tally(self, rig: &Rig, tries: usize) -> Tally {
        let timed = |algorithm: &&str| {
            let started = Instant::now();
            (self.exit_code(rig, algorithm), started.elapsed().as_secs_f64())
        };
        let (codes, seconds): (Vec<_>, Vec<_>) =
            self.algorithms.iter().cycle().take(tries).map(timed).unzip();
        let count = |wanted| codes.iter().filter(|&&code| code == wanted).count();
        Tally { passed: count(0), failed: count(3), median_seconds: percentile(0.5, seconds) }
    }

    fn report(self, rig: &Rig, tries: usize, target: &str, is_met: fn(&Tally) -> bool) {
        let Self { more_work_percent, size, margin, is_race, .. } = self;
        let way = if is_race { "in a race" } else { "between files" };
        let tally @ Tally { passed, failed, median_seconds } = self.tally(rig, tries);
        row(
            &format!("{more_work_percent}% more work at {size}, margin {margin}, {way}"),
            target,
            format!(
                "of {tries}, {failed} fail and {passed} pass, in {median_seconds:.1} s (median)"
            ),
            is_met(&tally),
        );
    }
}

pub(crate) fn measure(rig: &Rig) {
    let race = Trial {
        algorithms: &ALGORITHMS,
        more_work_percent: 10,
        size: "1MiB",
        margin: "5%",
        is_race: true,
    };
    let files = Trial { is_race: false, ..race };
    race.report(rig, 10, "10 fail", |it| it.failed == 10);
    files.report(rig, 10, "9 fail, none passes", |it| it.failed >= 9 && it.passed == 0);
    for same in [race, files].map(|way| Trial { more_work_percent: 0, ..way }) {
        same.report(rig, 20, "19 pass, none fails", |it| it.passed >= 19 && it.failed == 0);
    }
    Trial { more_work_percent: 4, ..race }.report(rig, 20, "none fails", |it| it.failed == 0);
    // A second call of GCM would add more than 2% by its fixed cost alone.
    let small = Trial {
        algorithms: &ALGORITHMS[1..],
        more_work_percent: 2,
        size: "32KiB",
        margin: "1%",
        ..race
    };
    small.report(rig, 20, "19 fail, in 0.5 s", |it| it.failed >= 19 && it.median_seconds <= 0.5);
}
