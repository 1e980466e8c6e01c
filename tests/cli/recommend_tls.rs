//! Advice for TLS: what the user cannot change, a web server's whole cost, and the lines to paste.

use itertools::{Itertools, iproduct};
use results::Operation::{Decrypt, Encrypt, Server};
use results::{Case, Outcome, Parameters, Record, Results};

use crate::harness::*;

const HYBRID: &str = "x25519-ml-kem-768";

/// `resumed` stands in the place of a certificate.
fn handshake(backend: &str, group: &str, certificate: &str) -> Case {
    let (certificate, resumed) =
        if certificate == "resumed" { ("ecdsa-p256", "true") } else { (certificate, "false") };
    let parameters = Parameters::default().with("group", group).with("certificate", certificate);
    Case {
        parameters: parameters.with("resumed", resumed),
        ..Case::new("tls13", Server, 0, backend)
    }
}

/// Its records take 0.1 and 0.5 ns a byte.
fn library(backend: &str, groups: &[(&str, f64)]) -> Vec<Record> {
    let certificates =
        [("resumed", 0.0), ("ecdsa-p256", 20.0), ("ecdsa-p384", 200.0), ("rsa-4096", 3000.0)];
    let handshakes =
        iproduct!(groups, certificates).map(|((group, us), (certificate, more_us))| {
            timed(handshake(backend, group, certificate), (us + more_us) * 1e3)
        });
    let suites = [("aes-128-gcm", 1638.4), ("chacha20-poly1305", 8192.0)];
    let records = iproduct!(suites, [Encrypt, Decrypt])
        .map(|((id, ns), way)| timed(Case::new(id, way, 16384, backend), ns));
    handshakes.chain(records).collect()
}

fn named(cases: Vec<Record>) -> Results {
    let mut results = run_of(cases);
    for backend in &mut results.backends {
        backend.name = backend.label.clone();
        match backend.name.as_str() {
            "openssl" => backend.library = "OpenSSL".into(),
            "nginx" => backend.provider = "OpenSSL 1.0".into(),
            _ => {}
        }
    }
    results
}

fn libraries() -> Results {
    let openssl = library("openssl", &[("x25519", 180.0), ("p256", 190.0)]);
    named([library("go", &[(HYBRID, 120.0), ("x25519", 80.0)]), openssl].concat())
}

/// nginx takes 380 µs for a resumed handshake, and 0.5 and 0.8 ns a byte.
fn with_nginx() -> Results {
    let mut cases = library("nginx", &[("x25519", 380.0)]);
    cases.retain(|row| row.case.algorithm == "tls13");
    for (suite, ns_per_byte) in [("aes-128-gcm", 0.8), ("chacha20-poly1305", 0.5)] {
        let case = Case {
            chunk_bytes: Some(16384),
            parameters: Parameters::default().with("suite", suite),
            ..Case::new("tls13-download", Encrypt, 1 << 20, "nginx")
        };
        cases.push(timed(case, f64::from(1 << 20) * ns_per_byte));
    }
    named([libraries().cases, cases].concat())
}

fn advised(results: &Results, flags: &str) -> Vec<Row> {
    saved(&[results]).csv(&format!("recommend tls {flags} --from a.json")).rows(0)
}

fn answer(results: &Results, flags: &str) -> String {
    saved(&[results]).out(&format!("recommend tls {flags} --from a.json"))
}

/// The first item under the heading, as one line.
fn headline(results: &Results, flags: &str) -> String {
    answer(results, flags).split("\n- ").nth(1).unwrap().split_whitespace().join(" ")
}

#[test]
fn the_headline_prices_exactly_what_the_user_cannot_change() {
    let flags =
        "--rate 1000/s --traffic 8Gbit/s --certificate RSA-4096 --group secp256r1 --resumed 60%";
    let rows = advised(&libraries(), flags);
    // Only the suite is left to change.
    assert_eq!(rows.iter().map(|row| &row["algorithm"]).join(" "), "aes-128-gcm chacha20-poly1305");
    assert_eq!(rows[0]["parameters"], "group=p256 certificate=rsa-4096");
    // 400 × 3,190 µs, 600 × 190 µs, and 1 GB at 0.1 ns a byte.
    assert_near(&rows[0]["cores_needed"], 1.276 + 0.114 + 0.1);
    assert!(number(&rows[0], "cores_low") < 1.49 && number(&rows[0], "cores_high") > 1.49);
    let headline = headline(&libraries(), flags);
    let cores = "It keeps 1.49 cores busy (1.48 to 1.50): 1.39 for 1,000 handshakes a second with 60% resumed";
    assert!(headline.starts_with(cores), "{headline}");
}

#[test]
fn the_share_of_resumed_sessions_holds_in_every_row() {
    let rows = advised(&libraries(), "--backend go --certificate ecdsa-p384 --resumed 75%");
    let times_us = [120.0 + 50.0, 80.0 + 50.0, 120.0 + 50.0];
    for (row, us) in rows.iter().zip_eq(times_us) {
        assert_near(&row["ns_per_call"], us * 1e3);
    }
}

#[test]
fn a_librarys_figure_is_called_its_share_with_or_without_a_load() {
    for flags in ["", "--rate 1000/s"] {
        let headline = headline(&libraries(), flags);
        assert!(headline.contains("library's share alone"), "{headline}");
        assert!(headline.contains("`--backend nginx`"), "{headline}");
    }
}

#[test]
fn a_stall_sets_no_price() {
    let mut results = libraries();
    let case = handshake("go", "x25519", "ecdsa-p256");
    let stalled = (0..10).map(|pass| if pass == 3 { 2.4e6 } else { 100e3 });
    results.cases.retain(|row| row.case != case);
    results.cases.push(with_passes(case, stalled));
    let rows = advised(&results, "--rate 10000/s --group x25519");
    assert_near(&rows[0]["cores_needed"], 1.0);
}

#[test]
fn neighbours_count_in_a_web_servers_price_and_not_in_a_librarys() {
    let cores = |mut results: Results| {
        let slowed = |own: &mut results::Measurement| {
            own.samples.iter_mut().flat_map(|pass| &mut pass.observed_ns).for_each(|ns| *ns *= 2);
        };
        results.cases = results.cases.into_iter().map(|row| changed(row, slowed)).collect();
        advised(&results, "--rate 10000/s --group x25519")[0]["cores_needed"].clone()
    };
    assert_near(&cores(libraries()), 1.0);
    assert_near(&cores(with_nginx()), 8.0);
}

#[test]
fn a_web_server_leads_with_its_own_records_and_its_librarys_share() {
    let flags = "--rate 1000/s --traffic 8Gbit/s --resumed 50%";
    let rows = advised(&with_nginx(), flags);
    assert_eq!([&rows[0]["backend"], &rows[0]["algorithm"]], ["nginx", "chacha20-poly1305"]);
    assert_near(&rows[0]["handshake_cores"], 0.39);
    assert_near(&rows[0]["record_cores"], 0.5);
    let flags = format!("{flags} --backend nginx");
    assert!(headline(&with_nginx(), &flags).ends_with("The library's share is 0.690 cores."));

    let mut other_release = with_nginx();
    other_release.backends.iter_mut().for_each(|backend| backend.version = "2.0".into());
    assert!(headline(&other_release, &flags).ends_with("`--backend openssl:FILE`."));
}

#[test]
fn a_job_with_a_part_that_has_no_figure_gets_no_price() {
    let mut cut = libraries();
    let resumed = handshake("go", HYBRID, "resumed");
    cut.cases.retain(|row| row.case != resumed);
    cut.cases.push(Record::new(resumed, Outcome::cut("time")));
    let mut short_records = libraries();
    let records = short_records.cases.iter_mut().filter(|row| row.case.bytes > 0);
    records.for_each(|row| row.case.bytes = 1024);
    for (results, flags, cause) in [
        (libraries(), "--certificate rsa-2048", "and rsa-2048 has a correct, measured figure"),
        (libraries(), "--group X25519MLKEM768 --backend openssl", "OpenSSL has it from 3.5"),
        (libraries(), "--backend nginx", "figure on nginx"),
        (cut, "--resumed 60%", "the run ended before tls13 on go"),
        (short_records, "", "at 16 KiB (there are figures for 1 KiB)"),
    ] {
        let ran = saved(&[&results]).csv(&format!("recommend tls {flags} --from a.json"));
        assert_eq!((ran.code, rows(&ran.stdout).len()), (Some(1), 0), "{flags}");
        assert_line(&ran.stderr, cause);
    }
}

#[test]
fn what_no_server_could_run_is_refused() {
    for (line, cause) in [
        ("tls --size 16385", "from 1 byte to 16 KiB"),
        ("tls --size 0", "from 1 byte to 16 KiB"),
        ("tls --size 1400:9,1MiB:1", "not 1 MiB"),
        ("tls --resumed 101%", "from 0% to 100%"),
        ("tls --resumed -1%", "from 0% to 100%"),
        ("tls --resumed 0.6", "like 60%"),
        ("tls --certificate site.pem", "ecdsa-p384, ed25519, rsa-2048, rsa-3072, rsa-4096"),
        ("tls --group x448", "choose one of x25519-ml-kem-768, x25519, p256"),
        ("tls --group x25519 --policy nist", "--group x25519 is outside --policy nist"),
        ("tls --backend nginx --op client", "only as a server"),
        ("hash --resumed 5%", "only for `recommend tls`"),
    ] {
        Sandbox::new().run(&format!("recommend {line}")).assert_refused(cause);
    }
}

/// Those for nginx and those for HAProxy, with which the answer must end.
fn lines_to_paste(results: &Results, flags: &str) -> [String; 2] {
    let answer = answer(results, flags);
    let (nginx, haproxy) =
        answer.split_once("For nginx").unwrap().1.split_once("For HAProxy").unwrap();
    [nginx, haproxy].map(|part| part.lines().skip(1).map(str::trim).join("\n"))
}

#[test]
fn the_hybrid_is_in_the_lines_only_where_openssl_has_it_or_nothing_else_will_do() {
    let newer = named(library("openssl", &[(HYBRID, 120.0)]));
    for (results, flags, groups) in [
        (libraries(), "", "X25519:prime256v1"),
        (libraries(), "--policy nist", "prime256v1"),
        (libraries(), "--group x25519", "X25519"),
        (libraries(), "--policy post-quantum", "X25519MLKEM768"),
        (newer, "", "X25519MLKEM768:X25519:prime256v1"),
    ] {
        let [nginx, haproxy] = lines_to_paste(&results, flags);
        assert_line(&nginx, &format!("ssl_ecdh_curve {groups};"));
        assert!(haproxy.contains(&format!("-curves {groups}\n")), "{haproxy}");
        assert_eq!(nginx.contains("OpenSSL 3.5"), !flags.contains("--group"), "{nginx}");
    }
}

#[test]
#[cfg(unix)]
fn nginx_and_haproxy_take_the_printed_lines() {
    let sandbox = Sandbox::new();
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a \
        -keyout site.pem.key -out site.pem";
    let checks = "nginx -e stderr -p . -c nginx.conf -t && haproxy -c -f haproxy.cfg";
    let in_path = |line: &str| format!("PATH=$PATH:/usr/sbin:/usr/local/sbin\n{line}");
    sandbox.script("find", &in_path("command -v nginx && command -v haproxy"));
    sandbox.script("check", &in_path(checks));
    let shell = |script| sandbox.start("sh", script).unwrap();
    if sandbox.start("openssl", request).is_none()
        || !have(shell("find").code == Some(0), "nginx with haproxy")
    {
        return;
    }
    let check = |[nginx, haproxy]: &[String; 2]| {
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let folders = folders.map(|name| format!("{name}_temp_path {name};")).concat();
        let site =
            "listen unix:site ssl; ssl_certificate site.pem; ssl_certificate_key site.pem.key;";
        let nginx = format!(
            "pid pid; events {{}} http {{ access_log off; {folders}\n{nginx}\nserver {{ {site} }} }}"
        );
        let haproxy = format!(
            "global\n{haproxy}\nfrontend site\ntimeout client 1s\nbind unix@site ssl crt site.pem\n"
        );
        std::fs::write(sandbox.path("nginx.conf"), nginx).unwrap();
        std::fs::write(sandbox.path("haproxy.cfg"), haproxy).unwrap();
        shell("check")
    };
    for flags in ["", "--policy nist", "--group x25519 --certificate rsa-4096", "--backend nginx"] {
        let lines = lines_to_paste(
            &if flags.contains("nginx") { with_nginx() } else { libraries() },
            flags,
        );
        let ran = check(&lines);
        assert_eq!(ran.code, Some(0), "{lines:?}: {}", ran.stderr);
    }
    // Each program does read the lines.
    for place in 0..2 {
        let mut lines = lines_to_paste(&libraries(), "");
        lines[place] = lines[place].replace("prime256v1", "no-such-curve");
        assert_ne!(check(&lines).code, Some(0), "{lines:?}");
    }
}
