//! Whether the gate catches a library that does a little more work on large messages.

use std::io;

use protocol::{Fields, Frame, Input, Reply, Request, Task};

use crate::rig::{self, Rig, row};

const TRIES: usize = 10;
const ALGORITHMS: [&str; 3] = ["aes-128-gcm --op encrypt", "aes-128-cbc --op encrypt", "sha256"];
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
            if let Input::Path(path) = &task.input {
                let input =
                    Input::Bytes(vec![7; (path.metadata()?.len() * percent / 100) as usize]);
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

pub(crate) fn measure(rig: &Rig) {
    for (name, percent) in [("old", 0), ("same", 0), ("slower", 10)] {
        let program = std::env::current_exe().unwrap();
        let script = format!("exec '{}' worker {percent}", program.display());
        std::fs::write(rig.path(name), script).unwrap();
    }
    let status = |line: String| {
        let output = rig.start(rig::program(), &line);
        let code = output.status.code().filter(|code| [0, 3, 4].contains(code));
        code.unwrap_or_else(|| panic!("{line}: {}", String::from_utf8_lossy(&output.stderr)))
    };
    let gate = "--fail-if-slower 5% --fail-if-undecided";
    let backend = |name: &str| format!("--backend '{name}=exec:sh {name}'");
    let race = |case: &str, side: &str| {
        status(format!(
            "run {case} --size 1MiB {} {} --baseline old {gate}",
            backend("old"),
            backend(side)
        ))
    };
    let between_files = |case: &str, side: &str| {
        for name in ["old", side] {
            status(format!("run {case} --size 1MiB {} -o {name}.json", backend(name)));
        }
        status(format!("compare old.json {side}.json {gate}"))
    };
    let count = |judge: &dyn Fn(&str, &str) -> i32, side| {
        let codes: Vec<_> =
            ALGORITHMS.iter().cycle().take(TRIES).map(|it| judge(it, side)).collect();
        [3, 0].map(|wanted| codes.iter().filter(|&&code| code == wanted).count())
    };
    for (way, judge, least) in [
        ("in a race", &race as &dyn Fn(&str, &str) -> i32, 10),
        ("between files", &between_files, 9),
    ] {
        let ([caught, _], [failed, passed]) = (count(judge, "slower"), count(judge, "same"));
        row(
            &format!("10% more work at 1 MiB fails `--fail-if-slower 5%`, {way}"),
            &format!("{least} of {TRIES}"),
            format!("{caught} of {TRIES}; the same code passed {passed} times and failed {failed}"),
            caught >= least,
        );
    }
}
