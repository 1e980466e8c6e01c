//! The five runtime workers, for real.

use crate::harness::*;

#[test]
fn all_runtimes_are_measured_in_one_run() {
    let found: Vec<_> = ["java", "python", "dotnet", "go", "node"]
        .into_iter()
        .filter(|name| have_backend(name))
        .collect();
    let line =
        format!("run aes-128-gcm --op encrypt --size 2KiB --backend ring,{}", found.join(","));
    assert_all_measured(&Sandbox::new().csv(line.trim_end_matches(',')).rows(0));
}

#[test]
fn a_jvms_first_call_is_a_figure_of_its_own() {
    if have_backend("java") {
        let rows =
            Sandbox::new().csv("run sha256 --size 64 --scope cold,process --backend java").rows(0);
        assert_all_measured(&rows);
        assert!(rows.iter().all(|row| row["basis"] == "typical"));
    }
}

#[test]
fn running_out_of_memory_fails_that_row_alone() {
    if have_backend("java") {
        let line = "run aes-128-gcm --op decrypt --size 64,60MB --backend 'java:java -Xmx48m'";
        let rows = Sandbox::new().csv(line).rows(1);
        assert_all_measured(&rows[..1]);
        assert!(number(&rows[0], "peak_memory_bytes") > 0.0);
        assert!(
            rows[1]["status"] == "failed" && rows[1]["reason"].to_lowercase().contains("memory")
        );
    }
}

#[test]
fn two_gibibytes_are_unsupported_where_a_runtime_counts_in_32_bits() {
    let streamed = "--scope file --chunk 64KiB";
    for (backend, case, flags, reason) in [
        ("python", "chacha20-poly1305 --op encrypt", "", "at most 2147483647 bytes"),
        ("python", "aes-128-gcm --op decrypt", "", "at most 2147483647 bytes"),
        ("python", "aes-128-gcm --op encrypt", streamed, ""),
        ("java", "aes-128-gcm --op encrypt", streamed, "2 GiB for it, even in chunks"),
        ("java", "chacha20-poly1305 --op decrypt", streamed, "2 GiB for it, even in chunks"),
        ("java", "sha256", "", "2 GiB; try chunks at `file` scope"),
        ("dotnet", "aes-128-gcm --op encrypt", "", "less than 2 GiB"),
        ("node", "aes-128-gcm --op encrypt", "", "2 GiB; try chunks at `file` scope"),
    ] {
        if have_backend(backend) {
            let line = format!(
                "run {case} --size 2GiB {flags} --memory 1TB --backend {backend} --dry-run"
            );
            let said = &Sandbox::new().csv(&line).rows(0)[0]["reason"];
            assert!(
                said.ends_with(reason) && said.is_empty() == reason.is_empty(),
                "{line}: {said}"
            );
        }
    }
}

#[test]
fn a_runtime_that_prints_does_not_break_the_protocol() {
    let sandbox = Sandbox::new();
    let path = |name| sandbox.path(name).display().to_string();
    std::fs::write(path("sitecustomize.py"), "print('ok', flush=True)").unwrap();
    std::fs::write(path("hook.cjs"), "require('fs').writeSync(1, 'no end of line')").unwrap();
    std::fs::write(path("chatty"), "echo ok; exec dotnet \"$@\"").unwrap();
    for (backend, variable, value) in [
        ("java", "_JAVA_OPTIONS", "-Xlog:gc*".into()),
        ("python", "PYTHONPATH", path("")),
        ("node", "NODE_OPTIONS", format!("--require {}", path("hook.cjs"))),
        ("dotnet:sh chatty", "DOTNET_NOLOGO", "true".into()),
    ] {
        if have_backend(backend.split(':').next().unwrap()) {
            let line = format!("run sha256 --size 64 --backend '{backend}' --dry-run --format csv");
            let ran = Ran::from(sandbox.command(&line).env(variable, value).output().unwrap());
            assert_eq!(ran.rows(0)[0]["reason"], "", "{backend}");
        }
    }
}

#[test]
#[cfg(unix)]
fn a_worker_is_built_whatever_the_current_folder_pins_and_the_cache_is_called() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("global.json"), r#"{"sdk": {"version": "6.0.100"}}"#).unwrap();
    for (backend, cache) in [("dotnet", "a;b"), ("java", "a:b")] {
        if have_backend(backend) {
            let mut command =
                sandbox.command(&format!("list backends --backend {backend} --format csv"));
            let ran =
                Ran::from(command.env("XDG_CACHE_HOME", sandbox.path(cache)).output().unwrap());
            assert_eq!(ran.rows(0)[0]["reason"], "", "{backend}");
        }
    }
}

#[test]
fn a_missing_runtime_is_one_line_and_the_others_run() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("run sha256 --size 64 --backend go,ring --format csv");
    let rows = Ran::from(command.env("PATH", "").output().unwrap()).rows(0);
    assert!(
        rows[0]["status"] == "unsupported" && rows[0]["reason"].contains("install"),
        "{rows:?}"
    );
    assert_all_measured(&rows[1..]);
}

#[test]
fn two_runs_can_build_one_worker_at_once() {
    if have_backend("java") {
        let sandbox = Sandbox::new();
        let list = || {
            let mut command = sandbox.command("list backends --backend java --format csv");
            Ran::from(command.env("XDG_CACHE_HOME", sandbox.path("cache")).output().unwrap())
                .rows(0)
        };
        std::thread::scope(|scope| {
            for run in [scope.spawn(list), scope.spawn(list)] {
                assert_eq!(run.join().unwrap()[0]["available"], "true");
            }
        });
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_provider_is_not_checked_by_the_library_that_it_wraps() {
    let jar = format!("jca:{}", project(".tools/jars/AmazonCorrettoCryptoProvider.jar").display());
    if have_backend(&jar) {
        let line =
            format!("run aes-128-gcm --op encrypt --size 64 --backend aws-lc --backend '{jar}'");
        let rows = Sandbox::new().csv(&line).rows(0);
        assert_all_measured(&rows);
        let is_third = |row: &Row| !["aws-lc", "jca", "vectors"].contains(&&*row["checked_by"]);
        assert!(rows.iter().all(is_third), "{rows:?}");
    }
}

#[test]
fn a_jar_that_is_missing_or_holds_no_provider_is_named() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("text.jar"), "not a jar").unwrap();
    for (backend, reason) in [
        ("jca", "name a provider's jar"),
        ("jca:no.jar", "the jar no.jar was not found"),
        ("jca:text.jar", "text.jar is not a jar"),
        ("bouncycastle:text.jar", "text.jar must be Bouncy Castle"),
    ] {
        if have_backend("java") {
            let rows = sandbox.csv(&format!("list backends --backend {backend}")).rows(0);
            assert!(rows[0]["reason"].contains(reason), "{rows:?}");
        }
    }
}
