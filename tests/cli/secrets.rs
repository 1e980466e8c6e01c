//! A password that a worker is given reaches no file and no log.
#![cfg(unix)]

use crate::harness::*;

const FILES: [&str; 5] = ["r.json", "r.md", "r.html", "r.csv", "r.tex"];

/// All that the command printed and wrote.
fn everything_from(sandbox: &Sandbox, shell: &str, line: &str) -> String {
    let ran = sandbox.run_after(shell, &format!("{line} -o {}", FILES.join(" -o ")));
    ran.stdout + &ran.stderr + &FILES.map(|name| sandbox.read(name)).concat()
}

#[test]
fn a_workers_last_words_lose_the_secrets_that_it_inherited() {
    let sandbox = Sandbox::new();
    sandbox.script("w", r#"echo "Picked up $JAVA_TOOL_OPTIONS, refused $HSM_PIN and $2" >&2"#);
    let shell =
        r#"export JAVA_TOOL_OPTIONS="-Da=hunter2 '-Db=my hunter3' -Xmx64m" HSM_PIN=hunter4"#;
    for command in ["run sha256 --size 1", "modes", "check", "list backends"] {
        let line = format!("{command} --backend 'exec:./w --token hunter5'");
        let all = everything_from(&sandbox, shell, &line);
        assert!(all.contains("-Xmx64m, refused") && !all.contains("hunter"), "{all}");
    }
}

#[test]
fn a_backends_command_loses_its_secrets_in_labels_too() {
    let sandbox = Sandbox::new();
    sandbox.script("w", &format!("exec '{PROGRAM}' worker ring"));
    let backends =
        "--backend 'exec:./w -Dx=a/hunter2' '--backend=exec:env DB=hunter3 ./w --pin=hunter4'";
    let all = everything_from(&sandbox, "true", &format!("run sha256 --size 1 {backends}"));
    assert!(!all.contains("hunter"), "{all}");
    let labels: Vec<_> =
        rows(&sandbox.read("r.csv")).iter().map(|row| row["backend"].clone()).collect();
    assert_eq!(labels, ["exec:w -Dx=…", "exec:env DB=… w --pin=…"]);
}

#[test]
fn a_jvm_that_runs_out_of_memory_does_not_give_its_options_away() {
    if have_backend("java") {
        let options =
            "-Djavax.net.ssl.keyStorePassword=hunter2 -Xmx64m -XX:+ExitOnOutOfMemoryError";
        let all = everything_from(
            &Sandbox::new(),
            &format!("export JAVA_TOOL_OPTIONS='{options}'"),
            "run sha256 --size 100MB --backend 'java:java -Dx=hunter3'",
        );
        assert!(all.contains("it last wrote") && !all.contains("hunter"), "{all}");
    }
}
