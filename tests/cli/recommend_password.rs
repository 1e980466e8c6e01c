//! `cipherbench recommend password`: its search on a simulated machine, its words on made-up
//! times, and a few real runs.

use std::time::Duration;

use analysis::advice::{Goal, Need, PasswordAdvice, next_logins};
use itertools::Itertools;
use results::{Case, Measurement, Operation, Outcome, Record, Results, Sample};

use crate::harness::*;

const MIB: u64 = 1 << 20;

/// The case at its minimum, but for these values.
fn case(id: &str, backend: &str, jobs: u32, values: &[(&str, u64)]) -> Case {
    let mut parameters = catalogue::find(id).unwrap().default_parameters();
    parameters.0.extend(values.iter().map(|&(name, value)| (name.into(), value.into())));
    Case { parameters, jobs, ..Case::new(id, Operation::Derive, 0, backend) }
}

fn logins(case: Case, times_ms: impl IntoIterator<Item = f64>) -> Record {
    numbered_logins(case, times_ms.into_iter().zip(0..))
}

fn numbered_logins(case: Case, times_ms: impl Iterator<Item = (f64, u32)>) -> Record {
    let sample = |(ms, pass): (f64, u32)| Sample {
        pass,
        calls: case.jobs.into(),
        observed_ns: vec![(ms * 1e6) as u64],
        ..Sample::default()
    };
    let samples = times_ms.map(sample).collect();
    let mut measurement = Measurement { samples, ..<_>::default() };
    let own = catalogue::find(&case.algorithm).unwrap().memory_bytes(&case.parameters);
    measurement.resources.peak_memory_bytes = Some(u64::from(case.jobs) * (own + 50_000));
    Record::new(case, Outcome::Measured(measurement.into()))
}

/// A machine of one core, on which new memory costs half a pass of Argon2.
fn true_ms(case: &Case) -> f64 {
    let value = |name| case.parameters.get(name).unwrap() as f64;
    let alone = match case.algorithm.as_str() {
        "argon2id" => value("memory_kib") / 1024.0 * (value("iterations") + 0.5),
        "scrypt" => value("n") * value("r") * value("p") / 2600.0,
        "bcrypt" => value("cost").exp2() / 15.0,
        _ => value("iterations") / 3000.0,
    };
    alone * f64::from(case.jobs) * if case.backend == "slow" { 1.3 } else { 1.0 }
}

fn search(ids: &[&str], goal: Goal, seed: u64) -> (Case, f64) {
    search_while(ids, goal, seed, |_| 1.0)
}

/// The choice, and the milliseconds that were timed. Each timing is off by up to 6%, and one in
/// ten meets a stall. `slowness` is that of the machine after so many milliseconds.
fn search_while(ids: &[&str], goal: Goal, seed: u64, slowness: impl Fn(f64) -> f64) -> (Case, f64) {
    let purpose = catalogue::advice().purposes.iter().find(|row| row.id == "password").unwrap();
    let need = Need::new(purpose);
    let minimums = ids.iter().cartesian_product(["slow", "fast"]);
    let mut due = minimums.map(|(id, label)| case(id, label, goal.concurrency, &[])).collect_vec();
    let (mut timed, mut spent_ms, mut random) = (Vec::new(), 0.0, fastrand::Rng::with_seed(seed));
    loop {
        for case in due {
            let stall = if random.u8(..10) == 0 { 1.5 } else { 1.0 };
            let ms = true_ms(&case) * slowness(spent_ms) * stall * (0.94 + 0.12 * random.f64());
            spent_ms += ms;
            timed.push((case, (ms, timed.len() as u32)));
        }
        let by_case = analysis::group_by(&timed, |(case, _)| case.clone()).into_iter();
        let results =
            run_of(by_case.map(|all| numbered_logins(all[0].0.clone(), all.iter().map(|it| it.1))));
        let advice = PasswordAdvice::new(&need, goal, &results);
        due = next_logins(&advice, &|_| 4096 * MIB);
        if due.is_empty() {
            assert!(advice.ranked[0].is_confirmed());
            return (advice.ranked[0].case.clone(), spent_ms);
        }
    }
}

#[test]
fn the_search_ends_soon_near_the_target_on_the_faster_backend_whatever_the_noise() {
    let all = ["argon2id", "scrypt", "bcrypt", "pbkdf2-hmac-sha256"];
    let second = Goal { target: Duration::from_secs(1), ..Goal::default() };
    let crowded = Goal { concurrency: 4, max_memory_bytes: Some(160 * MIB), ..second };
    for (ids, goal, expected) in [
        (&all[..], Goal::default(), "argon2id"),
        (&all[..], crowded, "argon2id"),
        (&all[1..], second, "scrypt"),
        (&all[3..], second, "pbkdf2-hmac-sha256"),
    ] {
        for seed in 0..20 {
            let (choice, spent_ms) = search(ids, goal, seed);
            let target_ms = goal.target_ns() / 1e6;
            assert_eq!((&*choice.algorithm, &*choice.backend), (expected, "fast"), "{seed}");
            assert!((0.85..1.05).contains(&(true_ms(&choice) / target_ms)), "{seed}: {choice}");
            assert!(spent_ms < 80.0 * target_ms, "{seed}: {spent_ms} ms for {choice}");
            let each = choice.parameters.get("memory_kib").unwrap_or(0) << 10;
            assert!(goal.max_memory_bytes.is_none_or(|most| 4 * each < most), "{choice}");
        }
    }
}

#[test]
fn the_search_ends_soon_and_well_above_the_minimum_on_a_machine_that_changes_speed() {
    type SlownessAt = fn(f64) -> f64;
    let machines: [(&str, SlownessAt); 4] = [
        ("slows once", |ms| if ms < 4000.0 { 1.0 } else { 1.3 }),
        ("slows and slows", |ms| 1.0 + (ms / 25_000.0).min(0.4)),
        ("starts slowly", |ms| if ms < 1500.0 { 2.0 } else { 1.0 }),
        ("swings", |ms| 1.2 + 0.2 * (ms / 1000.0).sin()),
    ];
    for ((name, slowness), seed) in machines.into_iter().cartesian_product(0..20) {
        let (choice, spent_ms) =
            search_while(&["argon2id", "bcrypt"], Goal::default(), seed, slowness);
        assert_eq!(choice.algorithm, "argon2id", "{name}, {seed}");
        assert!((125.0..260.0).contains(&true_ms(&choice)), "{name}, {seed}: {choice}");
        assert!(spent_ms < 16_000.0, "{name}, {seed}: {spent_ms} ms");
    }
}

/// On one core that is a share b busy, a login takes 1 / (1 - b) times its hash, and finds n others
/// or more with the chance b^n.
#[test]
fn the_rate_limits_the_settings_by_the_cores_the_wait_and_the_memory() {
    for (rate, target_ms, most_mib, longest_ms) in [
        (5.0, 2000, 4096, 140.0),
        (4.0, 250, 4096, 125.0),
        (5.0, 2000, 400, 140.0),
        // Five minimums fit, and 0.398^5 is 1%.
        (2.0, 2000, 100, 199.0),
    ] {
        let goal = Goal {
            logins_per_second: Some(rate),
            target: Duration::from_millis(target_ms),
            max_memory_bytes: Some(most_mib * MIB),
            ..Goal::default()
        };
        for seed in 0..5 {
            let (choice, _) = search(&["argon2id"], goal, seed);
            let hash_ms = true_ms(&choice);
            assert!((0.75..1.03).contains(&(hash_ms / longest_ms)), "{goal:?}, {seed}: {choice}");
            let held = (most_mib << 10) / choice.parameters.get("memory_kib").unwrap();
            assert!((rate * hash_ms / 1e3).powi(held as i32) < 0.012, "{goal:?}, {seed}: {choice}");
        }
    }
}

#[test]
fn the_search_turns_to_a_lesser_algorithm_only_where_the_better_cannot_fit() {
    let small = Goal { max_memory_bytes: Some(10 * MIB), ..Goal::default() };
    let (choice, _) = search(&["argon2id", "bcrypt"], small, 1);
    assert_eq!(choice, case("bcrypt", "fast", 1, &[("cost", 11)]));
    let hasty = Goal { target: Duration::from_millis(5), ..Goal::default() };
    assert_eq!(search(&["argon2id", "bcrypt"], hasty, 1).0, case("argon2id", "fast", 1, &[]));
}

fn stored() -> Sandbox {
    let argon2 =
        |mib: u64, ms| logins(case("argon2id", "node", 1, &[("memory_kib", mib << 10)]), [ms; 15]);
    let mut results = run_of([
        argon2(8, 15.0),
        argon2(19, 40.0),
        argon2(100, 200.0),
        argon2(150, 300.0),
        logins(case("scrypt", "node", 1, &[]), [400.0]),
        logins(case("bcrypt", "node", 1, &[]), [60.0; 3]),
        logins(case("pbkdf2-hmac-sha256", "node", 1, &[]), [220.0; 3]),
        logins(case("argon2id", "node", 4, &[]), [100.0; 15]),
    ]);
    (results.backends[0].name, results.machine.cores) = ("node".into(), 2);
    saved(&[&results])
}

fn words(sandbox: &Sandbox, flags: &str) -> String {
    sandbox
        .out(&format!("recommend password --from a.json --details {flags}"))
        .split_whitespace()
        .join(" ")
}

#[test]
fn the_advice_has_the_call_the_costs_and_the_runners_up() {
    let sandbox = stored();
    let text = words(&sandbox, "");
    for expected in [
        "Use argon2id on node: memory_kib=102400 iterations=2 lanes=1",
        "80% of the target of 250 ms",
        "5.00 logins a second, with a peak of 105 MB",
        "memory: 102400, passes: 2, parallelism: 1, tagLength: 32 })",
        "`stored` is 32 raw bytes",
        "even the minimum, n=131072 r=8 p=1, would take 400 ms, which is 150 ms over",
        "bcrypt reads at most 72 bytes",
        "belong to this machine",
    ] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
    let rows = sandbox.csv("recommend password --from a.json --concurrency 4 --rate 20/s").rows(0);
    assert_eq!((rows.len(), &*rows[0]["parameters"]), (1, "memory_kib=19456 iterations=2 lanes=1"));
    assert_near(&rows[0]["ns_per_call"], 100e6);
    assert_near(&rows[0]["calls_per_second"], 40.0);
    assert_near(&rows[0]["cores_needed"], 1.0);
    // Two cores that are half busy have n or more logins with the chance (4 / 3) × 0.5^n.
    assert_near(&rows[0]["peak_memory_bytes"], 8.0 * 19.973e6);
    let rows = sandbox.csv("recommend password --from a.json --policy nist").rows(0);
    assert_eq!(rows[0]["phc_prefix"], "$pbkdf2-sha256$i=600000,l=32$");
}

fn chosen(sandbox: &Sandbox, flags: &str) -> Row {
    sandbox.csv(&format!("recommend password --from a.json {flags}")).rows(0).remove(0)
}

#[test]
fn more_cores_allow_stronger_settings_at_one_rate() {
    let sandbox = stored();
    let memory =
        |flags| chosen(&sandbox, flags)["parameters"].split(' ').next().unwrap().to_owned();
    // The settings take 40 and 200 ms, so ten a second are work for 0.4 and for 2 cores.
    assert_eq!(memory("--rate 10/s --target 2s"), "memory_kib=19456");
    assert_eq!(memory("--rate 10/s --target 2s --cores 3"), "memory_kib=102400");
    let text = words(&sandbox, "--rate 10/s --cores 1");
    for expected in ["keep 1 core 40% busy", "takes 66.7 ms on average", "at most 6 overlap"] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
}

#[test]
fn a_quota_of_half_a_core_counts_as_half() {
    let mut results = run_of([logins(case("argon2id", "node", 1, &[]), [40.0; 15])]);
    (results.machine.cores, results.machine.cpu_quota_cores) = (1, Some(0.5));
    let ran = saved(&[&results]).run("recommend password --from a.json --rate 10/s");
    assert_line(&ran.stderr, "they would with --cores 1 or --rate 8.7/s");
}

#[test]
fn where_no_minimum_fits_the_first_line_names_flags_that_do_and_the_exit_code_is_1() {
    let sandbox = stored();
    for (flags, cures, why) in [
        ("--target 25ms", &["--target 40ms"][..], "15.0 ms over the target"),
        ("--rate 100/s", &["--cores 6", "--rate 35/s"], "keep 2 cores 200% busy"),
        ("--concurrency 4 --target 70ms", &["--cores 3"], "30.0 ms over the target"),
        ("--concurrency 4 --max-memory 50MB", &["--max-memory 80MB"], "29.9 MB over the 50 MB"),
    ] {
        let line = format!("recommend password --from a.json {flags}");
        let ran = sandbox.run(&line);
        let first = format!("they would with {}", cures.join(" or "));
        assert_line(ran.stdout.lines().next().unwrap(), &first);
        assert_line(&ran.stderr, why);
        let nearest = &sandbox.csv(&line).rows(1)[0];
        assert_eq!(nearest["parameters"], "memory_kib=19456 iterations=2 lanes=1");
        assert_eq!(nearest["verdict"], "misses");
        for cure in cures {
            let mut kept = flags.split(' ').tuples().filter(|(flag, _)| !cure.starts_with(flag));
            let kept = kept.by_ref().map(|(flag, value)| format!("{flag} {value}")).join(" ");
            assert_eq!(chosen(&sandbox, &format!("{kept} {cure}"))["verdict"], "fits");
        }
    }
}

#[test]
fn an_allowed_hash_wins_if_it_fits_with_a_warning_if_a_policy_leaves_it_out() {
    let sandbox = stored();
    assert_eq!(chosen(&sandbox, "--allow bcrypt")["algorithm"], "bcrypt");
    assert_eq!(chosen(&sandbox, "--allow scrypt")["algorithm"], "argon2id");
    let ran = sandbox.csv("recommend password --from a.json --policy nist --allow argon2id");
    assert_eq!(ran.rows(0)[0]["algorithm"], "argon2id");
    assert_line(&ran.stderr, "argon2id is admitted by --allow");
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    for (line, cause) in [
        ("hash --target 1s", "only for `recommend password`"),
        ("mac --concurrency 2", "only for `recommend password`"),
        ("hash --cores 2", "only for `recommend password`"),
        ("password --cores 0", "--cores must be from 1 to"),
        ("password --size 64", "leave out --size"),
        ("password --rate 1MB/s", "as a count"),
        ("password --precision 1%", "leave out --precision"),
        ("password --target 250", "is not a time"),
        ("password --target 1h", "limit of 10 s"),
        ("password --concurrency 0", "from 1 to"),
        ("password --max-memory 0", "more than 0"),
    ] {
        Sandbox::new().run(&format!("recommend {line}")).assert_refused(cause);
    }
    let ran = stored().run("recommend password --from a.json --concurrency 3");
    assert!(ran.code == Some(1) && ran.stderr.contains("for 3 at once"), "{}", ran.stderr);
}

/// Nothing meets this target on any machine, so the search is short.
#[test]
fn a_real_search_is_saved_and_gives_the_same_advice_again() {
    let (sandbox, goal) = (Sandbox::new(), "--target 1us --concurrency 2");
    let line = format!("recommend password {goal} --backend rustcrypto --memory 200MB -o a.json");
    let rows = sandbox.csv(&line).rows(1);
    assert_eq!(sandbox.csv(&format!("recommend password {goal} --from a.json")).rows(1), rows);
    let results = Results::from_json(&sandbox.read("a.json")).unwrap();
    let of = |id: &str| results.cases.iter().find(|row| row.case.algorithm == id).unwrap();
    assert!(of("scrypt").outcome.reason().unwrap().contains("past the memory limit of 200 MB"));
    assert_eq!(of(&rows[0]["algorithm"]).measurement().unwrap().samples.len(), 15);
    let peak = of("argon2id").measurement().unwrap().resources.peak_memory_bytes;
    assert!(!cfg!(target_os = "linux") || peak > Some(35 * MIB), "{peak:?}");
}

#[test]
fn a_library_whose_timed_hash_is_wrong_is_never_advised() {
    let flags = format!("--target 1us --policy nist {}", fake("wrong-costly", "sha256"));
    let rows = Sandbox::new().csv(&format!("recommend password {flags}")).rows(1);
    assert_eq!(rows.iter().map(|row| &row["algorithm"]).collect_vec(), ["pbkdf2-hmac-sha512"]);
}

#[test]
fn a_library_that_remembers_its_hashes_is_never_advised() {
    let flags = format!("--target 1us --policy nist {}", fake("remembers", "sha256"));
    let sandbox = Sandbox::new();
    let rows = sandbox.csv(&format!("recommend password {flags} -o a.json")).rows(1);
    assert_eq!(rows.iter().map(|row| &row["algorithm"]).collect_vec(), ["pbkdf2-hmac-sha512"]);
    assert!(sandbox.read("a.json").contains("it remembers results"));
}

#[cfg(target_os = "linux")]
#[test]
fn hashes_count_only_once_the_heap_has_stopped_growing() {
    let flags = format!("--target 1us --policy nist {}", fake("grows", "sha256"));
    let sandbox = Sandbox::new();
    sandbox.csv(&format!("recommend password {flags} -o a.json")).rows(1);
    let results = Results::from_json(&sandbox.read("a.json")).unwrap();
    let row = results.cases.iter().find(|row| row.case.algorithm == "pbkdf2-hmac-sha256").unwrap();
    let log = sandbox.read("fake.log");
    assert_eq!(log.matches("grows").count(), 5);
    assert_eq!(log.matches("is grown").count(), row.measurement().unwrap().samples.len());
}

/// Whether the search gets past the minimum depends on the machine, so the target is raised until
/// it does. With no limit it would go on to hundreds of MiB.
#[cfg(target_os = "linux")]
#[test]
fn a_trial_that_runs_out_of_memory_steps_back_to_what_worked() {
    let sandbox = Sandbox::new();
    let limited = format!("ulimit -v 150000; exec '{PROGRAM}' worker rustcrypto");
    sandbox.script("limited", &limited);
    let line = "recommend password --backend small=exec:./limited --memory 1GB --allow argon2id";
    let (ran, results) = with_enough_time(|seconds| {
        let flags = format!("--target {}ms --time {}s -o a.json", 250 * seconds, 10 * seconds);
        let ran = sandbox.csv(&format!("{line} {flags}"));
        let results = Results::from_json(&sandbox.read("a.json")).ok()?;
        let argon2 = results.cases.iter().filter(|row| row.case.algorithm == "argon2id");
        let after_failure = argon2.skip_while(|row| row.measurement().is_some());
        let has_recovered = after_failure.into_iter().any(|row| row.measurement().is_some());
        has_recovered.then_some((ran, results))
    });
    assert!(!results.has_faults(), "{}", sandbox.run("report a.json").stdout);
    let choice = &ran.rows(0)[0];
    assert_eq!((&*choice["algorithm"], &*choice["verdict"]), ("argon2id", "fits"));
}
