//! When a file that exists is replaced, and when it is spared.

use results::Results;

use crate::harness::*;

fn with_yesterdays_file() -> Sandbox {
    saved(&[&run_of([timed(gcm(64, "a"), 100.0)])])
}

#[test]
fn a_run_with_nothing_but_faults_is_written() {
    for (backend, status) in [
        (fake("wrong", "sha1"), "wrong"),
        (fake("crashes", "sha1"), "failed"),
        ("--backend exec:false".into(), "failed"),
    ] {
        let sandbox = with_yesterdays_file();
        std::fs::write(sandbox.path("summary.md"), "yesterday").unwrap();
        let ran = sandbox.run(&format!("run sha1 --size 64 {backend} -o a.json -o summary.md"));
        assert_eq!(ran.code, Some(1), "{}", ran.stderr);
        assert_eq!(sandbox.csv("report a.json").rows(1)[0]["status"], status);
        assert!(sandbox.read("summary.md").contains(status));
    }
}

#[test]
fn a_mistyped_worker_replaces_no_file() {
    let sandbox = with_yesterdays_file();
    let good = sandbox.read("a.json");
    let ran = sandbox.run("run sha1 --size 64 --backend exec:./typo -o a.json");
    assert!(ran.code == Some(1) && ran.stderr.contains("left as it was"), "{}", ran.stderr);
    assert_eq!(sandbox.read("a.json"), good);
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_is_saved_beside_the_files_that_exist() {
    use std::process::{Command, Stdio};
    let sandbox = with_yesterdays_file();
    let good = sandbox.read("a.json");
    std::fs::write(sandbox.path("a.interrupted.json"), "earlier").unwrap();
    let line = format!("run sha1 --size 64,300KB -o a.json -o new.md {}", fake("pauses", "sha1"));
    let mut command = sandbox.command(&line);
    let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(wait_until(|| sandbox.path("paused").exists()));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert!(ran.code == Some(130) && ran.stderr.contains("a.interrupted-2.json"), "{}", ran.stderr);
    assert_eq!((sandbox.read("a.json"), &*sandbox.read("a.interrupted.json")), (good, "earlier"));
    let partial = Results::read(&sandbox.path("a.interrupted-2.json")).unwrap();
    assert_eq!(partial.stopped_by, Some(results::Stop::Interrupt));
    assert!(partial.cases[0].measurement().is_some());
    assert!(sandbox.read("new.md").contains("it was interrupted"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_file_behind_a_link_is_replaced_whole_or_not_at_all() {
    let sandbox = saved(&[&everything("a")]);
    std::fs::create_dir(sandbox.path("runs")).unwrap();
    std::fs::write(sandbox.path("runs/1.html"), "old").unwrap();
    std::os::unix::fs::symlink("runs/1.html", sandbox.path("latest.html")).unwrap();
    let line = "report a.json -o latest.html";
    assert_eq!(sandbox.run_after("ulimit -f 10", line).code, Some(2));
    assert_eq!(sandbox.read("runs/1.html"), "old");
    sandbox.out(line);
    assert!(sandbox.read("runs/1.html").starts_with("<!DOC"));
    assert!(sandbox.path("latest.html").is_symlink());
    assert_eq!(std::fs::read_dir(sandbox.path("runs")).unwrap().count(), 1);
}
