//! An answer fits one screen, says what was asked, and folds nothing about safety away.

use itertools::iproduct;
use results::{Case, Operation, Outcome, Parameters, Record, Results};

use crate::harness::*;

/// Stdout and stderr, as a terminal of 80 columns shows them.
fn screen(sandbox: &Sandbox, line: &str) -> String {
    let ran = sandbox.run_after("export COLUMNS=80; exec 2>&1", line);
    assert_eq!(ran.code, Some(0), "{line}: {}", ran.stdout);
    ran.stdout
}

fn height(screen: &str) -> usize {
    screen.lines().map(|line| line.chars().count().div_ceil(80).max(1)).sum()
}

fn in_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each algorithm is slower than the one before it.
fn measured_on(backend: &str) -> Results {
    use Operation::*;
    let work: [(&[&str], &[Operation], u64); 5] = [
        (&["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305"], &[Encrypt, Decrypt], 1024),
        (&["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305"], &[Encrypt, Decrypt], 65536),
        (&["sha256", "sha512", "sha3-256"], &[Hash], 16384),
        (&["hmac-sha256", "hmac-sha384", "hmac-sha512"], &[Mac], 1024),
        (&["ecdsa-p256-sha256", "ed25519", "ecdsa-p384-sha384"], &[Sign, Verify], 32),
    ];
    let mut cases = Vec::new();
    for (algorithms, operations, bytes) in work {
        for (algorithm, ns) in algorithms.iter().zip([1e3, 2e3, 3e3]) {
            let case = |&operation| timed(Case::new(algorithm, operation, bytes, backend), ns);
            cases.extend(operations.iter().map(case));
        }
    }
    let mut results = run_of(cases);
    results.backends[0].name = backend.into();
    results
}

#[test]
fn advice_with_its_code_takes_at_most_30_lines_in_every_language() {
    for backend in ["aws-lc", "python", "node", "go", "java", "dotnet"] {
        let sandbox = saved(&[&measured_on(backend)]);
        for purpose in ["messages", "files", "hash", "mac", "signature"] {
            let text =
                screen(&sandbox, &format!("recommend {purpose} --from a.json --rate 9000/s"));
            assert!(text.starts_with("Use ") && height(&text) <= 30, "{}:\n{text}", height(&text));
            assert!(!text.contains("has the code"), "{text}");
        }
    }
}

/// The short answer from these figures, in which each backend is what its label says.
#[track_caller]
fn short_answer(cases: Vec<Record>, arguments: &str) -> String {
    let mut results = run_of(cases);
    results.backends.iter_mut().for_each(|backend| backend.name = backend.label.clone());
    let text = screen(&saved(&[&results]), &format!("recommend {arguments} --from a.json"));
    assert!(height(&text) <= 30, "{arguments} takes {} lines:\n{text}", height(&text));
    text
}

#[test]
fn advice_on_passwords_takes_at_most_30_lines_with_its_code() {
    let ids = ["argon2id", "scrypt", "bcrypt", "pbkdf2-hmac-sha256"];
    for (backend, ids) in [
        ("rustcrypto", &ids[..]),
        ("openssl", &ids[..]),
        ("libgcrypt", &ids[..]),
        ("node", &ids[..]),
        ("go", &ids[..]),
        ("bouncycastle", &ids[..]),
        ("python", &ids[1..]),
        ("java", &ids[3..]),
        ("dotnet", &ids[3..]),
    ] {
        let logins = |id: &&str| {
            let parameters = catalogue::find(id).unwrap().default_parameters();
            let case = Case { parameters, ..Case::new(id, Operation::Derive, 0, backend) };
            changed(with_passes(case, [50e6; 15]), |own| own.api = format!("hashlib.{id}"))
        };
        for flags in ["", "--rate 2/s --cores 1"] {
            let text = short_answer(ids.iter().map(logins).collect(), &format!("password {flags}"));
            assert!(text.contains("valid") && text.contains("one hash at a time"), "{text}");
        }
    }
}

#[test]
fn advice_on_tokens_takes_at_most_30_lines_with_the_code_for_the_key_pair() {
    for backend in ["python", "node", "go", "java", "dotnet"] {
        let as_token = |row: Record| {
            let slowness = if row.case.operation == Operation::Mac { 1.0 } else { 100.0 };
            let ns = slowness * row.measurement().unwrap().ns_per_call().value;
            timed(Case { bytes: 512, ..row.case }, ns)
        };
        let cases = measured_on(backend).cases.into_iter().filter(|row| row.case.bytes < 2000);
        let text = short_answer(cases.map(as_token).collect(), "jwt");
        assert!(text.contains("With a shared secret") && text.contains("received"), "{text}");
        assert_eq!(text.matches("Base64").count(), 1, "{text}");
    }
}

#[test]
fn advice_on_tls_takes_at_most_30_lines_with_its_reasons_and_configuration() {
    let suites = ["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305"];
    let mut cases = Vec::new();
    for (backend, group) in iproduct!(["openssl", "nginx"], ["x25519", "p256"]) {
        let kinds = [("ecdsa-p256", "true"), ("ecdsa-p256", "false"), ("rsa-2048", "false")];
        for (certificate, resumed) in kinds {
            let parameters = Parameters::default().with("group", group);
            let parameters = parameters.with("certificate", certificate).with("resumed", resumed);
            let case = Case { parameters, ..Case::new("tls13", Operation::Server, 0, backend) };
            cases.push(timed(case, 3e5));
        }
    }
    for suite in suites {
        cases.extend(both_ways(suite, 16384, "openssl", 4e3));
        let download = Case {
            chunk_bytes: Some(16384),
            parameters: Parameters::default().with("suite", suite),
            ..Case::new("tls13-download", Operation::Encrypt, 1 << 20, "nginx")
        };
        cases.push(timed(download, 8e5));
    }
    let jobs = ["", "--certificate rsa-2048 --resumed 60%"];
    for (backend, job) in iproduct!(["openssl", "nginx"], jobs) {
        let line = format!("tls --rate 8000/s --traffic 5Gbit/s --backend {backend} {job}");
        let text = short_answer(cases.clone(), &line);
        for part in ["fastest safe suite", "0-RTT", "ssl_ecdh_curve", "ssl-default-bind-curves"] {
            assert!(text.contains(part), "no {part:?} in {text}");
        }
    }
}

fn both_ways(id: &str, bytes: u64, backend: &str, ns: f64) -> [Record; 2] {
    [Operation::Encrypt, Operation::Decrypt]
        .map(|way| timed(Case::new(id, way, bytes, backend), ns))
}

#[test]
fn advice_on_ssh_and_on_disks_takes_at_most_30_lines() {
    let ciphers = ["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305"];
    let transfers = ciphers.into_iter().flat_map(|id| both_ways(id, 8 << 20, "openssh", 1e7));
    let mut results = run_of(transfers);
    let ssh = &mut results.backends[0];
    (ssh.name, ssh.default_cipher) = ("openssh".into(), "chacha20-poly1305@openssh.com".into());
    ssh.key_exchanges = vec!["sntrup761x25519-sha512@openssh.com".into()];
    for flags in ["", "--rate 1Gbit/s --policy post-quantum"] {
        let text = screen(&saved(&[&results]), &format!("recommend ssh --from a.json {flags}"));
        assert!(height(&text) <= 30 && text.contains("B/s") && text.contains("Ciphers "), "{text}");
    }
    let sectors = ["aes-256-xts", "adiantum"].map(|id| both_ways(id, 4096, "rustcrypto", 2e3));
    assert_line(&short_answer(sectors.concat(), "disk --rate 1GB/s"), "cryptsetup luksFormat");
}

#[test]
fn every_rule_and_every_wrong_output_is_in_the_short_answer() {
    let mut results = measured_on("go");
    let wrong = Outcome::Wrong { reason: "it took a forged tag".into() };
    results.cases.push(Record::new(gcm(1024, "other"), wrong));
    let sandbox = saved(&[&results]);
    let short = in_one_line(&sandbox.run("recommend messages --from a.json").stdout);
    let page = sandbox.run("recommend messages --from a.json --format md").stdout;
    let rules = page.split("## To use it safely").nth(1).unwrap().split("\n## ").next().unwrap();
    let rules: Vec<_> = rules.lines().filter_map(|line| line.strip_prefix("- ")).collect();
    assert!(rules.len() >= 4, "{page}");
    for rule in rules {
        let without_source = rule.split(" \\[").next().unwrap();
        assert!(short.contains(without_source), "no {without_source:?} in {short}");
    }
    assert!(short.contains("it took a forged tag"), "{short}");
}

#[test]
fn details_add_the_candidates_and_the_sources() {
    let sandbox = saved(&[&measured_on("go")]);
    let [short, long] =
        ["", "--details"].map(|flag| sandbox.out(&format!("recommend hash --from a.json {flag}")));
    for heading in ["Every candidate", "Sources"] {
        assert!(long.contains(heading) && !short.contains(heading), "{short}\n{long}");
    }
}

#[test]
fn the_tour_says_what_to_use_within_50_lines_and_measures_nothing_unfit() {
    let sandbox = Sandbox::new();
    let text = screen(&sandbox, "run --backend aws-lc -o cases.csv");
    assert!(height(&text) <= 50, "{text}");
    let answer = text.split("What to use on this machine").nth(1).unwrap();
    for job in ["encrypting messages", "hashing", "signing and verifying", "key exchange"] {
        assert!(answer.lines().take(6).any(|line| line.starts_with(job)), "{text}");
    }
    assert!(answer.contains("cipherbench recommend messages"), "{text}");
    for row in rows(&sandbox.read("cases.csv")) {
        let status = catalogue::find(&row["algorithm"]).unwrap().status;
        assert_eq!(status, catalogue::Status::Recommended, "{row:?}");
    }
}

/// `slow` has every cipher in three modes, and `fast` only AES, and 3DES in one mode.
fn three_ciphers() -> Sandbox {
    let case = |algorithm: String, backend, ns| {
        let case = Case::new(&algorithm, Operation::Encrypt, 3_000_000, backend);
        timed(Case { input: "my song.mp3".into(), ..case }, ns)
    };
    let mut cases = vec![case("des-ede3-cbc".into(), "fast", 15e6)];
    for mode in ["ecb", "cbc", "ctr"] {
        cases.push(case(format!("aes-128-{mode}"), "fast", 5e5));
        for (cipher, ns) in [("aes-128", 1e6), ("bf", 8e6), ("des-ede3", 40e6)] {
            cases.push(case(format!("{cipher}-{mode}"), "slow", ns));
        }
    }
    saved(&[&run_of(cases)])
}

#[test]
fn findings_compare_the_named_ciphers_in_one_mode_on_one_library() {
    let text = in_one_line(&three_ciphers().out("report a.json"));
    let finding = "Encrypting my song.mp3 (3 MB) on slow: AES-128-CBC does 3.00 GB/s, 8.00× as \
        fast as Blowfish-CBC and 40.0× as fast as 3DES-CBC. For AES-128-CBC, fast does 6.00 GB/s, \
        2.00× as fast as slow.";
    assert!(text.contains(finding), "{text}");
}

#[test]
fn a_ranking_keeps_to_the_library_that_has_every_algorithm_and_spans_decades_on_a_log_axis() {
    let sandbox = three_ciphers();
    sandbox.out("report a.json --plots plots");
    let plot = sandbox.read("plots/encrypting-my-song-mp3-3-mb-on-slow.svg");
    assert!(plot.contains("3DES-CTR") && plot.contains("log scale"), "{plot}");
    assert!(!plot.contains("fast<"), "{plot}");
}

#[test]
fn no_plot_sets_one_librarys_algorithm_against_anothers() {
    let hash = |id, backend, ns| timed(Case::new(id, Operation::Hash, 64, backend), ns);
    let cases = [("one", 100.0), ("two", 150.0)]
        .map(|(backend, ns)| [hash("sha256", backend, ns), hash("sha512", backend, 2.0 * ns)]);
    let page = saved(&[&run_of(cases.concat())]).out("report a.json --format html");
    let titles = page.split("<h3>").skip(1).filter_map(|rest| rest.split('<').next());
    assert_eq!(titles.collect::<Vec<_>>(), ["Hashing 64 B on one", "Hashing 64 B with SHA-256"]);
}

#[test]
fn a_slow_cipher_is_not_crowded_out_of_the_ranking_by_the_modes_of_a_fast_one() {
    let case = |id: &str, ns| timed(Case::new(id, Operation::Encrypt, 64, "a"), ns);
    let aes = catalogue::select("aes").unwrap().into_iter().map(|own| case(&own.id, 100.0));
    let sandbox = saved(&[&run_of(aes.chain([case("des-ede3-cbc", 4000.0)]))]);
    let page = sandbox.out("report a.json --format html");
    let first_plot = page.split("<figure").nth(1).unwrap();
    assert!(first_plot.contains("3DES-CBC") && first_plot.contains("AES-128-CBC"), "{first_plot}");
    assert_eq!(page.split("<details").next().unwrap().matches("<figure").count(), 2);
}

#[test]
fn a_family_is_compared_on_the_library_of_its_fastest_and_not_on_a_slow_one_that_has_all() {
    let aeads = catalogue::select("aead").unwrap().into_iter().map(|own| own.id.as_str());
    let case = |id, backend, ns| timed(Case::new(id, Operation::Encrypt, 1000, backend), ns);
    let slow = aeads.map(|id| case(id, "slow", if id == "ascon-aead128" { 4e3 } else { 9e3 }));
    let fast = [case("aes-128-gcm", "fast", 100.0), case("aes-256-gcm", "fast", 200.0)];
    let sandbox = saved(&[&run_of(slow.chain(fast))]);
    let [text, page] =
        ["table", "html"].map(|to| sandbox.out(&format!("report a.json --format {to}")));
    assert!(page.split("<h3>").nth(1).unwrap().starts_with("Encrypting 1000 B on fast"), "{page}");
    assert_line(&text, "Encrypting 1000 B on fast: AES-128-GCM does 10.0 GB/s, 2.00× as fast as");
}

#[test]
fn findings_come_after_tables_that_would_push_them_off_the_screen() {
    let case = |number| timed(gcm(64, &format!("library-{number}")), 100.0 * f64::from(number));
    let text = saved(&[&run_of((1..=30).map(case))]).out("report a.json");
    assert!(text.find("Findings") > text.rfind("aes-128-gcm  library"), "{text}");
}

#[test]
fn the_first_plot_has_an_aead_beside_the_plain_cipher_that_it_replaces() {
    let old = Case::new("des-ede3-cbc", Operation::Encrypt, 1000, "a");
    let sandbox = saved(&[&run_of([timed(gcm(1000, "a"), 100.0), timed(old, 50_000.0)])]);
    let page = sandbox.out("report a.json --format html");
    let first_plot = page.split("<figure").nth(1).unwrap().split("</figure>").next().unwrap();
    assert!(first_plot.contains("AES-128-GCM") && first_plot.contains("3DES-CBC"), "{first_plot}");
}

#[test]
fn a_tie_goes_to_the_usual_key_size() {
    let both = |(id, ns)| {
        [Operation::Encrypt, Operation::Decrypt].map(|op| timed(Case::new(id, op, 1024, "a"), ns))
    };
    let cases = [("aes-192-gcm", 1000.0), ("aes-128-gcm", 1002.0)].map(both).concat();
    let text = saved(&[&run_of(cases)]).out("recommend messages --from a.json");
    assert!(text.starts_with("Use aes-128-gcm"), "{text}");
}
