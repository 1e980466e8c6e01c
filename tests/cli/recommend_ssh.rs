//! `recommend ssh`: real transfers through the installed OpenSSH, and the answer without one.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use itertools::Itertools;
use results::{Case, Operation, Parameters, Record, Results};

use crate::harness::*;

const CHACHA: &str = "chacha20-poly1305@openssh.com";
const SNTRUP: &str = "sntrup761x25519-sha512@openssh.com";
const ML_KEM: &str = "mlkem768x25519-sha256";

/// Both directions of 8 MiB at about this many milliseconds. `id` may end in `+` and a MAC.
fn transfers(id: &str, ms: f64, scatter: f64) -> [Record; 2] {
    let (cipher, mac) = id.split_once('+').unwrap_or((id, ""));
    let none = Parameters::default();
    let parameters = if mac.is_empty() { none } else { none.with("mac", mac) };
    [Operation::Encrypt, Operation::Decrypt].map(|operation| {
        let case = Case::new(cipher, operation, 8 << 20, "openssh");
        spread(Case { parameters: parameters.clone(), ..case }, ms * 1e6, scatter)
    })
}

fn on_openssh(rows: impl IntoIterator<Item = [Record; 2]>) -> Results {
    let mut results = run_of(rows.into_iter().flatten());
    let backend = &mut results.backends[0];
    (backend.name, backend.default_cipher) = ("openssh".into(), CHACHA.into());
    backend.key_exchanges = vec!["curve25519-sha256".into(), SNTRUP.into()];
    results
}

fn usual() -> Results {
    let times =
        [("aes-128-gcm", 10.0), ("aes-128-ctr+hmac-sha256", 16.0), ("chacha20-poly1305", 20.0)];
    on_openssh(times.map(|(id, ms)| transfers(id, ms, 0.001)))
}

fn in_one_line(results: &Results, flags: &str) -> String {
    let text = saved(&[results]).out(&format!("recommend ssh --from a.json {flags}"));
    text.split_whitespace().join(" ")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text}");
}

/// A run of uploads, with time for at least one of each, after this line of shell.
fn uploads(sandbox: &Sandbox, shell: &str) -> (Ran, Vec<Row>) {
    with_enough_time(|seconds| {
        let line = format!("recommend ssh --op encrypt --time {}s -o r.json", 2 * seconds);
        let ran = sandbox.run_after(shell, &line);
        let cases = rows(&sandbox.csv("report r.json").stdout);
        cases.iter().all(|row| row["status"] != "cut").then_some((ran, cases))
    })
}

/// As `uploads`, with these lines of shell in front of the real `ssh`, which is `$ssh`.
fn uploads_through(sandbox: &Sandbox, script: &str) -> (Ran, Vec<Row>) {
    sandbox.script("bin/ssh", &format!("ssh=$(PATH=${{PATH#*:}} command -v ssh)\n{script}"));
    uploads(sandbox, "export PATH=\"$PWD/bin:$PATH\"")
}

/// What `sshd -T` makes of the lines that the advice ends in, beside those lines in its spelling.
fn through_sshd(advice: &str) -> (String, Vec<String>) {
    let lines = advice.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let lines = lines.take_while(|line| !line.starts_with("For ssh_config")).collect_vec();
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("config"), lines.join("\n")).unwrap();
    sandbox.start("ssh-keygen", "-q -t ecdsa -N  -f key").unwrap();
    let mut sshd = Command::new("/usr/sbin/sshd");
    sshd.args(["-T", "-f", "config", "-h", "key"]).current_dir(sandbox.path(""));
    let user = host::OrdinaryUser::find().unwrap();
    user.give(&sandbox.path("key")).unwrap();
    user.start_as(&mut sshd);
    let ran = Ran::from(sshd.output().unwrap());
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    (ran.stdout, lines.iter().map(|line| line.to_lowercase()).collect())
}

#[test]
fn real_transfers_rank_every_cipher_from_a_folder_of_any_name() {
    if !have_backend("openssh") {
        return;
    }
    let odd_folder = r#"export TMPDIR="$PWD/it's 100% \"odd\""; mkdir -p "$TMPDIR""#;
    let (ran, cases) = uploads(&Sandbox::new(), odd_folder);
    assert_eq!(ran.code, Some(0), "{}{}", ran.stdout, ran.stderr);
    assert_all_measured(&cases);
    // Two GCMs, ChaCha20-Poly1305, and three CTRs with two MACs each.
    assert_eq!(cases.len(), 9);
    assert!(cases.iter().all(|row| row["backend"] == "openssh"));
    assert_has(&ran.stdout.split_whitespace().join(" "), "the client's default");
}

#[test]
fn a_connection_that_agrees_on_another_cipher_gets_no_number() {
    if !have_backend("openssh") {
        return;
    }
    let swap = r#"for word; do
        shift; [ "$word" = aes256-gcm@openssh.com ] && word=aes128-gcm@openssh.com
        set -- "$@" "$word"
    done; exec "$ssh" "$@""#;
    let (ran, cases) = uploads_through(&Sandbox::new(), swap);
    let wrong = cases.iter().filter(|row| row["status"] != "measured").exactly_one().unwrap();
    assert_eq!((&*wrong["algorithm"], &*wrong["status"]), ("aes-256-gcm", "wrong"));
    assert_eq!(ran.code, Some(1));
    assert!(
        !ran.stdout.lines().any(|line| line.contains("Ciphers ") && line.contains("aes256-gcm"))
    );
}

#[test]
fn a_file_that_arrives_changed_gets_no_number() {
    if !have_backend("openssh") {
        return;
    }
    let sandbox = Sandbox::new();
    let flip_a_bit_of_each_write = "
import sys
source, sink = sys.stdin.buffer, sys.stdout.buffer
while length := source.read(4):
    packet = bytearray(source.read(int.from_bytes(length, 'big')))
    packet[-1] ^= packet[0] == 6
    sink.write(length + packet)
    sink.flush()";
    fs::write(sandbox.path("flip.py"), flip_a_bit_of_each_write).unwrap();
    let script = format!(
        r#"exec bash -c 'exec "$@" < <(exec python3 -S "$0")' '{}' "$ssh" "$@""#,
        sandbox.path("flip.py").display()
    );
    let (ran, cases) = uploads_through(&sandbox, &script);
    for row in &cases {
        assert_eq!(row["status"], "wrong", "{row:?}");
        assert_has(&row["reason"], "the file that arrived: the output is wrong from byte 32767");
    }
    assert!(ran.code == Some(1) && !ran.stdout.contains("Ciphers "), "{}", ran.stdout);
}

#[test]
fn the_answer_says_what_a_transfer_gains_over_the_default() {
    let text = in_one_line(&usual(), "");
    assert_has(&text, "Use aes128-gcm@openssh.com");
    assert_has(&text, "A transfer gains: it has 2.00×");
    assert_has(&text, &format!("Ciphers aes128-gcm@openssh.com,aes128-ctr,{CHACHA} MACs"));
    let rows = saved(&[&usual()]).csv("recommend ssh --from a.json").rows(0);
    assert_near(&rows[0]["bytes_per_second"], 8_388_608.0 / 0.01);

    // The default is the yardstick even where it may not be used.
    let text = in_one_line(&usual(), "--policy nist");
    assert_has(&text, "A transfer gains: it has 2.00×");
    assert_has(&text, "Ciphers aes128-gcm@openssh.com,aes128-ctr MACs");
}

#[test]
fn no_gain_is_claimed_within_the_noise_or_for_the_default_itself() {
    let against_default = |ms: f64, scatter: f64| {
        let rows =
            [transfers("aes-128-gcm", ms, scatter), transfers("chacha20-poly1305", 20.0, 0.0)];
        in_one_line(&on_openssh(rows), "")
    };
    assert_has(&against_default(19.0, 0.4), "gains nothing that can be told");
    assert_has(&against_default(40.0, 0.001), "default already, so a transfer gains nothing");
}

#[test]
fn transfers_are_no_evidence_for_another_purpose() {
    assert_eq!(saved(&[&usual()]).run("recommend messages --from a.json").code, Some(1));
}

#[test]
fn post_quantum_is_a_matter_of_the_key_exchange() {
    let mut results = usual();
    assert!(!in_one_line(&results, "").contains("KexAlgorithms"));
    assert_has(
        &in_one_line(&results, "--policy post-quantum"),
        &format!("KexAlgorithms {SNTRUP} "),
    );

    let both = "--policy post-quantum,nist";
    let ran = saved(&[&results]).run(&format!("recommend ssh --from a.json {both}"));
    assert_eq!(ran.code, Some(1));
    assert_has(&ran.stderr, "OpenSSH 9.9");
    results.backends[0].key_exchanges.push(ML_KEM.into());
    assert_has(&in_one_line(&results, both), &format!("KexAlgorithms {ML_KEM} "));
}

#[test]
fn without_sshd_only_libcrypto_is_ranked_and_no_speed_is_given() {
    let sandbox = Sandbox::new();
    let line = "recommend ssh --backend openssh:missing/sshd --backend aws-lc --op encrypt";
    let text = sandbox.out(&format!("{line} -o r.json")).split_whitespace().join(" ");
    assert_has(&text, "install the package openssh-server");
    assert!(!text.contains("B/s") && !text.contains('×'), "{text}");
    for row in sandbox.csv("recommend ssh --op encrypt --from r.json").rows(0) {
        assert!(
            row["bytes_per_second"].is_empty() && row["algorithm"].starts_with("aes"),
            "{row:?}"
        );
    }
    let ran = sandbox.run("recommend ssh --backend openssh:missing/sshd");
    assert_eq!(ran.code, Some(1));
    assert_has(&ran.stderr, "openssh-server");
}

#[test]
fn without_aes_instructions_chacha_comes_first_with_or_without_transfers() {
    let packet = |operation| timed(Case::new("aes-128-gcm", operation, 32768, "openssl"), 9e3);
    for mut results in [usual(), run_of([Operation::Encrypt, Operation::Decrypt].map(packet))] {
        results.machine.architecture = "x86_64".into();
        assert_has(&in_one_line(&results, ""), &format!("Ciphers {CHACHA},aes128-gcm"));
        assert_has(&in_one_line(&results, ""), "Next in order: aes128-gcm");
        let rows = saved(&[&results]).csv("recommend ssh --from a.json").rows(0);
        assert_eq!(rows[0]["name"], CHACHA);
    }
}

#[test]
fn sshd_takes_the_printed_lines() {
    if !have_backend("openssh") {
        return;
    }
    let macs = ["hmac-sha256", "hmac-sha512"];
    let pairs = [128, 192, 256].iter().cartesian_product(macs);
    let pairs = pairs.map(|(bits, mac)| format!("aes-{bits}-ctr+{mac}"));
    let ids = pairs.chain(["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305"].map(String::from));
    let results = on_openssh(ids.map(|id| transfers(&id, 10.0, 0.001)));
    let advice = saved(&[&results]).out("recommend ssh --from a.json --policy post-quantum");
    let (settings, lines) = through_sshd(&advice);
    assert_eq!(lines.iter().map(|line| line.split(',').count()).collect_vec(), [2, 6, 1]);
    for line in lines {
        assert!(settings.lines().any(|setting| setting == line), "no {line:?} in {settings}");
    }
}
