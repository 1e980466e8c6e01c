//! What worked with a release still works, and so do the manual's examples.

use std::fs;

use results::Results;
use serde_json::Value;

use crate::harness::*;

fn among_frozen_files() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["results.json", "study.toml", "worker.py"] {
        fs::copy(project("tests/frozen").join(name), sandbox.path(name)).unwrap();
    }
    sandbox
}

/// Summaries are left out: they are worked out again from the samples.
fn assert_holds_all_of(now: &Value, then: &Value) {
    let cause_of_cut = then["reason"].as_str().and_then(|it| it.strip_prefix("not measured: "));
    match then {
        Value::Object(then) => {
            let mut expected = then.clone();
            expected.remove("summary");
            if let Some(cause) = cause_of_cut {
                (expected["status"], expected["reason"]) = ("cut".into(), cause.into());
            }
            expected.iter().for_each(|(key, then)| assert_holds_all_of(&now[key], then));
        }
        Value::Array(then) => {
            then.iter().enumerate().for_each(|(at, then)| assert_holds_all_of(&now[at], then))
        }
        then => assert_eq!(now, then),
    }
}

#[test]
fn each_frozen_results_file_opens_whole_and_compares_with_a_new_run() {
    let sandbox = Sandbox::new();
    let gcm = "run aes-128-gcm --op encrypt --size 64 --backend aws-lc,ring";
    sandbox.out(&format!("{gcm} -o plain.json"));
    sandbox.out(&format!("{gcm} --data text --aad 13 -o text.json"));
    for name in ["results.json", "second.json", "0.1/run.json", "0.1/study.json"] {
        let text = fs::read_to_string(project("tests/frozen").join(name)).unwrap();
        let again = Results::from_json(&text).unwrap().to_json();
        let mut then: Value = serde_json::from_str(&text).unwrap();
        then["version"] = 2.into();
        assert_holds_all_of(&serde_json::from_str(&again).unwrap(), &then);

        fs::write(sandbox.path("old.json"), text).unwrap();
        sandbox.out("report old.json -o old.html");
        let new = if name == "0.1/run.json" { "plain.json" } else { "text.json" };
        let compared = sandbox.csv(&format!("compare old.json {new}")).rows(0);
        assert!(compared[0]["ratio_low"].parse::<f64>().is_ok(), "{name}: {compared:?}");
    }
}

#[test]
fn a_file_without_the_kind_of_work_has_it_inferred() {
    let cold = results::Case { scope: results::Scope::Cold, ..gcm(64, "a") };
    let now = run_of([timed(cold, 100.0)]);
    let then = now.to_json().replace(r#""work":"new-process","#, "");
    assert_eq!(Results::from_json(&then.replace(r#""version":2"#, r#""version":1"#)).unwrap(), now);
}

#[test]
fn the_frozen_study_keeps_its_published_verdicts() {
    let rows = among_frozen_files().csv("study study.toml --published --table claims").rows(0);
    let verdicts: Vec<_> = rows.iter().map(|row| &*row["published"]).collect();
    assert_eq!(verdicts, ["holds", "contradicted", "holds", "not testable", "not testable"]);
}

#[test]
fn the_frozen_command_lines_keep_their_exit_codes_and_columns() {
    let sandbox = among_frozen_files();
    let lines = fs::read_to_string(project("tests/frozen/commands.txt")).unwrap();
    for line in lines.lines().filter(|line| !line.starts_with('#')) {
        let [code, arguments, columns] = line.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        // The changelog's step for a gate that is to pass what it cannot judge.
        let upgraded =
            arguments.replace("--fail-if-slower", "--fail-if-undecided=false --fail-if-slower");
        let ran = sandbox.csv(&upgraded);
        assert_eq!(ran.code, code.parse().ok(), "`{arguments}`: {}", ran.stderr);
        let rows = rows(&ran.stdout);
        for column in columns.split_whitespace() {
            assert!(rows[0].contains_key(column), "`{arguments}` has no `{column}`");
        }
    }
}

/// It refuses any field that it does not know, and `tee` shows all that it was sent.
#[cfg(unix)]
#[test]
fn a_native_name_is_sent_only_to_a_worker_that_asks() {
    let sandbox = among_frozen_files();
    let sent_to = |worker: &str| {
        fs::write(sandbox.path("tap"), format!("tee -a requests | {worker}")).unwrap();
        fs::write(sandbox.path("requests"), "").unwrap();
        let rows = sandbox.csv("run sha256 --size 64 --backend 'exec:sh tap'").rows(0);
        assert_eq!(rows[0]["status"], "measured", "{rows:?}");
        String::from_utf8_lossy(&fs::read(sandbox.path("requests")).unwrap()).into_owned()
    };
    let frozen = sent_to("python3 worker.py");
    assert!(frozen.contains("primitive 6\nsha256\n") && !frozen.contains("native_name"));
    let current = sent_to(&format!("'{PROGRAM}' worker aws-lc"));
    let named = current.matches("native_name 6\nsha256\n").count();
    assert_eq!(named, current.matches("primitive 6\nsha256\n").count());
}

/// Those that measure are planned, and the others, which need a user's files, are parsed.
#[test]
fn the_examples_in_the_manual_and_the_help_are_accepted() {
    let sandbox = among_frozen_files();
    for name in ["photo.jpg", "film.mp4"] {
        fs::write(sandbox.path(name), [7; 1000]).unwrap();
    }
    fs::copy(sandbox.path("study.toml"), sandbox.path("mine.toml")).unwrap();
    let pages = fs::read_dir(project("docs")).unwrap().map(|page| page.unwrap().path());
    let pages = pages.chain([project("README.md")]).map(|page| fs::read_to_string(page).unwrap());
    let code = pages.flat_map(|page| {
        page.split("```").skip(1).step_by(2).map(String::from).collect::<Vec<_>>()
    });
    let commands = ["", "run", "recommend", "study", "modes", "compare", "report", "check", "list"];
    let helps = commands.map(|command| sandbox.run(&format!("{command} --help")).stdout);
    assert!(helps.iter().all(|help| help.contains("Examples:")));
    let mut tried = 0;
    for text in code.chain(helps) {
        for example in text.lines().filter_map(|line| line.trim().strip_prefix("cipherbench ")) {
            let example = example.split(" #").next().unwrap().split(['|', '>']).next().unwrap();
            let plans = ["run ", "study "].iter().any(|command| example.starts_with(command))
                && !["--dry-run", "--published", "exec:"].iter().any(|word| example.contains(word));
            let ran =
                sandbox.run(&format!("{example} {}", if plans { "--dry-run" } else { "--help" }));
            assert_eq!(ran.code, Some(0), "{example}: {}", ran.stderr);
            tried += 1;
        }
    }
    assert!(tried > 50);
}

#[test]
fn the_manual_page_and_completions_know_the_flags() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("man run").stdout.contains("baseline"));
    assert!(sandbox.run("completions bash").stdout.contains("--fail-if-slower"));
    sandbox.run("man dance").assert_refused("unknown command");
}
