//! `run` and `list` on the built-in backends.

use std::process::Stdio;

use results::Results;

use crate::harness::*;

#[test]
fn the_columns_are_those_that_scripts_rely_on() {
    let ran = Sandbox::new()
        .csv("run aes-128-gcm --size 0,1KiB --aad 13 --scope call,setup --backend ring,aws-lc");
    let header = "machine,algorithm,operation,bytes,aad_bytes,chunk_bytes,input,backend,scope,threads,jobs,\
        parameters,status,reason,checked_by,basis,ns_per_call,ns_low,ns_high,bytes_per_second,calls_per_second,\
        observed_ns_per_call,baseline,ratio,ratio_low,ratio_high,verdict,speed_ratio,cycles_per_call,\
        cycles_source,cpu_ns_per_call,user_ns_per_call,system_ns_per_call,peak_memory_bytes,joules_per_call";
    assert!(ran.stdout.starts_with(header));
    let rows = ran.rows(0);
    assert_all_measured(&rows);
    assert_eq!(rows.len(), 2 * 2 * 2 * 2);
    assert_eq!(rows.iter().filter(|row| row["verdict"] == "baseline").count(), 8);
    for row in &rows {
        assert!(!["", "vectors", &row["backend"]].contains(&&*row["checked_by"]), "{row:?}");
        assert!(number(row, "ns_low") <= number(row, "ns_per_call"));
        assert!(number(row, "ns_per_call") <= number(row, "ns_high"));
        assert!(number(row, "speed_ratio") > 0.0);
        assert_eq!(row["bytes_per_second"].is_empty(), row["bytes"] == "0");
        assert_eq!(row["cycles_per_call"].is_empty(), row["cycles_source"].is_empty());
        assert!(row.values().all(|cell| !["NaN", "inf"].contains(&cell.as_str())));
    }
}

#[test]
fn every_listed_algorithm_is_measured_on_some_backend() {
    let sandbox = Sandbox::new();
    let listed = sandbox.csv("list algorithms").rows(0);
    // Only slow RSA keys are left out: the backends' own tests make them. Handshakes have their own.
    let operations = "encrypt,hash,mac,sign,derive,encapsulate";
    let cheap = "--param memory_kib=8 --param iterations=1 --param n=2 --param cost=4";
    let line = format!("run '*' --size 32 --op {operations} {cheap} --backend rustcrypto");
    let rows = sandbox.csv(&line).rows(0);
    for id in
        listed.iter().map(|row| &row["id"]).filter(|id| *id != "sm1" && !id.starts_with("tls13"))
    {
        assert!(
            rows.iter().any(|row| row["algorithm"] == *id && row["status"] == "measured"),
            "{id}"
        );
    }
    let sm1 = sandbox.csv("run sm1 --size 16 --backend ring").rows(1);
    assert!(sm1[0]["status"] == "unsupported" && sm1[0]["reason"].contains("unpublished"));
}

#[test]
fn every_public_key_operation_is_checked_by_another_backend() {
    let rows = Sandbox::new()
        .csv("run ed25519 x25519 ml-kem-512 ml-dsa-44 ecdh-secp256k1-aes-128-cbc --backend aws-lc")
        .rows(0);
    assert_all_measured(&rows);
    assert_eq!(rows.len(), 20);
    assert!(
        rows.iter().all(|row| !["aws-lc", "vectors"].contains(&&*row["checked_by"])),
        "{rows:?}"
    );
    let signing =
        rows.iter().find(|row| row["algorithm"] == "ml-dsa-44" && row["operation"] == "sign");
    // Its work is random, so its fastest batch would be luck.
    assert!(["quiet", "observed"].contains(&&*signing.unwrap()["basis"]));
}

#[test]
fn a_users_files_are_measured_at_every_scope_and_stay_private() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("my secrets")).unwrap();
    let contents = "confidential ".repeat(30_000);
    std::fs::write(sandbox.path("my secrets/é.txt"), &contents).unwrap();
    std::fs::write(sandbox.path("empty"), "").unwrap();
    let scopes = "--scope call,setup,read,file,cold,process";
    let line = format!(
        "run aes-128-cbc --op decrypt --file 'my secrets/é.txt' --file empty {scopes} --backend aws-lc -o r.json"
    );
    let rows = sandbox.csv(&line).rows(0);
    assert_all_measured(&rows);
    assert_eq!((rows.len(), &*rows[0]["input"], &*rows[0]["bytes"]), (12, "é.txt", "390000"));
    assert!(
        rows.iter().all(|row| row["verdict"] == "baseline"),
        "scopes are never ranked together"
    );
    assert_eq!(std::fs::read_to_string(sandbox.path("my secrets/é.txt")).unwrap(), contents);
    let saved = std::fs::read_to_string(sandbox.path("r.json")).unwrap();
    assert!(!saved.contains("secrets") && !saved.contains("confidential"));
    assert_eq!(sandbox.csv("report r.json").rows(0), rows);
}

#[test]
fn a_file_larger_than_the_memory_limit_streams() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("big")).unwrap().set_len(70 << 20).unwrap();
    let line = "run sha256 --file big --memory 64MiB --backend ring";
    sandbox.run(line).assert_refused("memory limit of 64 MiB");
    let rows = sandbox.csv(&format!("{line} --scope file --chunk 64KiB")).rows(0);
    assert_all_measured(&rows);
    assert!(rows[0]["peak_memory_bytes"].parse().unwrap_or(0) < 8 << 20);
}

#[test]
#[cfg(target_os = "linux")]
fn a_cold_call_holds_its_whole_message() {
    let rows = Sandbox::new().csv("run sha256 --size 20MB --scope cold --backend ring").rows(0);
    assert!((19e6..30e6).contains(&number(&rows[0], "peak_memory_bytes")), "{:?}", rows[0]);
}

#[test]
fn threads_and_jobs_are_measured_where_the_mode_allows() {
    let sandbox = Sandbox::new();
    let rows = sandbox
        .csv("run aes-128-cbc aes-128-icbc4 --size 300001 --threads 2 --backend rustcrypto")
        .rows(0);
    for row in &rows {
        match &*row["operation"] {
            "encrypt" => {
                assert!(row["status"] == "unsupported" && row["reason"].contains("before it"))
            }
            _ => assert!(row["basis"] == "fastest" && row["checked_by"] != "vectors", "{row:?}"),
        }
    }
    assert_all_measured(&sandbox.csv("run sha256 --size 1KiB --jobs 2 --backend ring").rows(0));
    assert!(sandbox.run("run sha256 --threads 1024 --dry-run").stderr.contains("more than the"));
}

#[test]
fn a_size_past_an_algorithms_limit_is_unsupported_with_the_limit() {
    let sandbox = Sandbox::new();
    for (line, limit) in [
        ("rsa-2048-oaep-sha256 --op encrypt --size 191", "190"),
        ("aes-128-ccm --size 16MiB", "16777215"),
        ("aes-128-xts --size 15", "16"),
    ] {
        let rows = sandbox.csv(&format!("run {line}")).rows(1);
        assert!(
            rows.iter().all(|row| row["status"] == "unsupported" && row["reason"].contains(limit))
        );
    }
}

#[test]
fn bad_usage_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let many = (0..2000).map(|size| size.to_string()).collect::<Vec<_>>().join(",");
    for (line, cause) in [
        ("aes-265-gcm", "did you mean `aes-256-gcm`"),
        ("sha256 --backend opensll", "did you mean `openssl`"),
        ("sha256 --op sign", "it has: hash"),
        ("sha256 --size 12parsecs", "not a size"),
        ("sha256 --size 16.384", "write 16384"),
        ("sha256 --size 1,000,000", "one number or two"),
        ("sha256 --jobs 1,024", "one number or two"),
        ("sha256 --size -1", "not a size"),
        ("sha256 --size 5GiB", "limit of 4 GiB"),
        ("sha256 --size 99999999999999999999", "limit"),
        ("ed25519 --size 5GiB --scope file --chunk 1K", "limit of 4 GiB"),
        ("sha256 --threads 1025", "limit of 1,024"),
        ("sha256 --jobs 0", "from 1"),
        ("sha256 --size 1GB --jobs 100 --memory 2GB", "memory limit"),
        // Before the runtime is even looked for.
        ("sha256 --size 3GB --memory 2GB --backend java:./absent", "memory limit"),
        ("sha256 --chunk 0", "--chunk"),
        ("sha256 --time soon", "not a time"),
        ("sha256 --file absent", "absent"),
        ("sha256 --file tmp", "directory"),
        ("sha256 --baseline md5", "not in this run"),
        ("sha256 --backend a=ring --backend a=aws-lc", "two backends"),
        ("sha256 -o nowhere/r.json", "cannot write"),
        (&format!("'*' --size {many}"), "100,000 cases"),
    ] {
        sandbox.run(&format!("run {line}")).assert_refused(cause);
    }
}

#[test]
fn a_dry_run_shows_the_plan_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let rows =
        sandbox.csv("run SHA-256 --size 1K,1KB,2.6MB --backend ring --dry-run -o r.json").rows(0);
    assert_eq!(
        rows.iter().map(|row| &*row["bytes"]).collect::<Vec<_>>(),
        ["1024", "1000", "2600000"]
    );
    assert!(!sandbox.path("r.json").exists());
    assert!(sandbox.run("run --dry-run").stdout.contains("Estimate"));
}

#[test]
fn a_time_budget_thins_the_run_and_says_so() {
    let (ran, results) = with_enough_time(|seconds| {
        let (sandbox, worker) = (Sandbox::new(), fake("hangs-large", "sha1"));
        let ran =
            sandbox.run(&format!("run sha1 --size 64,2MB --time {seconds}s -o r.json {worker}"));
        let results = Results::read(&sandbox.path("r.json")).ok()?;
        results.cases[0].measurement().is_some().then_some((ran, results))
    });
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    assert!(!results.complete && ran.stderr.contains("its time ran out before 1 of the 2 cases"));
    assert!(results.cases[1].outcome.reason().unwrap().contains("time budget"));
}

#[test]
fn a_case_that_cannot_fit_the_budget_is_shown_as_cut_and_costs_the_others_nothing() {
    let sandbox = Sandbox::new();
    let line = "run des-ede3-cbc aes-128-gcm --op encrypt --size 64,2GB --memory 20GB --backend ring,aws-lc";
    let rows = sandbox.csv(&format!("{line} --time 10s -o r.json")).rows(0);
    let row = |bytes| {
        let is_wanted = |row: &&Row| row["backend"] == "aws-lc" && row["bytes"] == bytes;
        rows.iter().find(is_wanted).unwrap()
    };
    assert_eq!((&*row("64")["status"], &*row("2000000000")["status"]), ("measured", "cut"));
    let report = sandbox.out("report r.json");
    let (lacking, cut) = report.split_once("Cut:").unwrap();
    assert!(!lacking.split_once("Unsupported").unwrap().1.contains("time budget"), "{report}");
    assert_line(cut, "2 GB");
}

#[test]
fn a_precision_that_cannot_be_reached_takes_more_passes_and_is_owned_up_to() {
    let sandbox = Sandbox::new();
    sandbox.out("run sha256 --size 64 --backend ring --scope cold --precision 0% -o r.json");
    let results = Results::read(&sandbox.path("r.json")).unwrap();
    let measured = results.cases[0].measurement().unwrap();
    assert!(measured.samples.len() > 10 && measured.looks > 1);
    assert!(results.warnings.concat().contains("--precision"));
}

#[test]
fn without_a_libcrypto_the_rest_still_works() {
    let rows = Sandbox::new()
        .csv("run sha256 --size 64 --backend openssl:./absent.so --backend ring")
        .rows(0);
    assert_eq!((&*rows[0]["status"], &*rows[1]["status"]), ("unsupported", "measured"));
}

#[test]
fn results_name_the_library_provider_profile_and_aes_switch() {
    if !have_backend("openssl+noaes") {
        return;
    }
    let sandbox = Sandbox::new();
    let backends = "--backend old=openssl,openssl+noaes,ring+noaes --baseline old";
    let ran =
        sandbox.csv(&format!("run bf-cbc --op encrypt --size 64 {backends} --seed 7 -o r.json"));
    let rows = ran.rows(0);
    assert_all_measured(&rows[..2]);
    assert_eq!((&*rows[0]["verdict"], &*rows[1]["baseline"]), ("baseline", "bf-cbc/old"));
    assert!(rows[2]["reason"].contains("no switch"));
    let results = Results::read(&sandbox.path("r.json")).unwrap();
    let [plain, switched, _] = &results.backends[..] else { panic!() };
    assert!(
        plain.library == "OpenSSL"
            && !plain.version.is_empty()
            && plain.provider.contains("legacy")
    );
    assert_eq!((plain.no_aes, switched.no_aes, results.settings.seed), (false, true, 7));
    assert_eq!(results.tool.profile == "debug", cfg!(debug_assertions));
    assert_eq!(ran.stderr.contains("DEBUG BUILD"), cfg!(debug_assertions));
}

#[test]
fn the_openssl_command_is_timed_whole_and_refuses_gcm() {
    if !have_backend("openssl-cli") {
        return;
    }
    let line = "run aes-128-cbc aes-128-gcm --op encrypt --size 1KB --scope call,process --backend openssl-cli";
    let rows = Sandbox::new().csv(line).rows(0);
    let statuses: Vec<_> = rows.iter().map(|row| &*row["status"]).collect();
    assert_eq!(statuses, ["unsupported", "measured", "unsupported", "unsupported"]);
    assert_eq!(rows[1]["checked_by"], "aws-lc", "libcrypto cannot vouch for its own command");
}

#[test]
#[cfg(all(unix, target_arch = "x86_64"))]
fn the_aes_switch_reaches_the_library() {
    if have_backend("openssl-cli") {
        let sandbox = Sandbox::new();
        std::fs::write(sandbox.path("spy"), "echo $OPENSSL_ia32cap >seen; exec openssl \"$@\"")
            .unwrap();
        sandbox.csv("list backends --backend 'openssl-cli+noaes:sh spy'").rows(0);
        // By OPENSSL_ia32cap(3): AES-NI and PCLMULQDQ in the first word, VAES and VPCLMULQDQ next.
        let mask = format!("~{:#x}:~{:#x}:~0", 1_u64 << 57 | 1 << 33, 1_u64 << 41 | 1 << 42);
        assert!(std::fs::read_to_string(sandbox.path("seen")).unwrap().starts_with(&mask));
    }
}

#[test]
fn with_the_probe_switched_off_figures_are_the_fastest_and_the_report_says_why() {
    let sandbox = Sandbox::new();
    let line = "run sha256 --size 64 --backend ring -o r.json --format csv";
    let rows = sandbox.run_after("export CIPHERBENCH_NO_PROBE=1", line).rows(0);
    assert_eq!(rows[0]["basis"], "fastest");
    assert_eq!(Results::read(&sandbox.path("r.json")).unwrap().machine.busy_share, None);
    assert!(sandbox.out("report r.json").contains("CIPHERBENCH_NO_PROBE"));
}

#[test]
fn a_reader_that_leaves_early_causes_no_panic() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("list algorithms");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::from(command.stdout(writer).stderr(Stdio::piped()).output().unwrap());
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
}

#[test]
fn other_tools_names_are_run_and_a_difference_is_told() {
    let names = "kyber768 xchacha12,aes-adiantum-plain64,HS256";
    let ran = Sandbox::new().csv(&format!("run {names} --backend rustcrypto --size 64 --dry-run"));
    assert!(ran.stderr.contains("note: kyber768: ML-KEM is measured"), "{}", ran.stderr);
    let mut ids: Vec<_> = ran.rows(0).iter().map(|row| row["algorithm"].clone()).collect();
    ids.dedup();
    assert_eq!(ids, ["ml-kem-768", "adiantum", "hmac-sha256"]);
}
