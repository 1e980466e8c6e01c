//! The five runtime workers, for real.

use crate::harness::*;

/// What a backend lacks is skipped, so each has a floor: about three quarters of what the weakest
/// of its group passes on Debian 12. RustCrypto has every algorithm, so it is allowed no loss.
fn conforms(backend: &str) {
    let floors = match backend.split(':').next().unwrap() {
        "ring" => [29, 30, 80, 24, 33],
        "go" | "dotnet" | "java" => [78, 39, 430, 39, 90],
        "aws-lc" | "openssl" | "python" | "node" => [130, 54, 800, 48, 168],
        "rustcrypto" => [285, 106, 1984, 98, 240],
        other => panic!("{other} has no floors"),
    };
    let sources =
        ["known answers", "tampering", "ragged messages", "public keys", "scopes and chunks"];
    if have_backend(backend) {
        let rows = Sandbox::new().csv(&format!("check --backend '{backend}'")).rows(0);
        for (source, floor) in sources.into_iter().zip(floors).chain([("protocol", 6)]) {
            assert!(passed(&rows, source) >= floor, "{backend}, {source}: {rows:?}");
        }
    }
}

fn passed(rows: &[Row], source: &str) -> u32 {
    rows.iter().filter(|row| row["source"] == source).map(|row| number(row, "passed") as u32).sum()
}

#[test]
fn the_built_in_workers_conform() {
    ["aws-lc", "ring", "rustcrypto", "openssl"].into_iter().for_each(conforms);
}

#[test]
fn the_known_faults_of_old_openssl_releases_are_stepped_around() {
    for (release, cases, status) in [
        ("3.0.2", "hmac-sha256 siphash-2-4 bf-cfb bf-ofb --size 64", "measured"),
        ("3.4", "aes-128-gcm-siv aes-128-siv --size 0", "unsupported"),
    ] {
        let library = project(&format!(".tools/openssl-{release}/lib/libcrypto.so"));
        if have(library.exists(), &format!("OpenSSL {release}; scripts/setup gets it")) {
            let line = format!("run {cases} --backend 'openssl:{}'", library.display());
            let rows = Sandbox::new().csv(&format!("{line} --backend rustcrypto")).rows(0);
            let own: Vec<_> = rows.iter().filter(|row| row["backend"] == "openssl").collect();
            assert!(!own.is_empty() && own.iter().all(|row| row["status"] == status), "{own:?}");
        }
    }
}

#[test]
fn java_conforms() {
    conforms("java");
}

#[test]
fn python_conforms_before_and_after_old_ciphers_moved() {
    conforms("python");
    let old = project(".tools/python-old/bin/python");
    if have(old.exists(), "virtualenv with an old `cryptography`; scripts/setup makes it") {
        conforms(&format!("python:{}", old.display()));
    }
}

#[test]
fn dotnet_conforms() {
    conforms("dotnet");
}

#[test]
fn go_conforms() {
    conforms("go");
}

#[test]
fn node_conforms() {
    conforms("node");
}

#[test]
fn the_example_worker_conforms_and_is_measured() {
    let backend = format!(
        "--backend 'exec:python3 {}'",
        project("workers/example/sha256_worker.py").display()
    );
    let rows = Sandbox::new().csv(&format!("check {backend}")).rows(0);
    assert!(passed(&rows, "known answers") >= 2 && passed(&rows, "ragged messages") >= 10);
    assert_all_measured(&Sandbox::new().csv(&format!("run sha256 --size 64 {backend}")).rows(0));
}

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
