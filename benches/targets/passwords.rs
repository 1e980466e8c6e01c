//! Whether `recommend password` is quick and repeats, and whether its settings hold in a server of
//! the user's own, to which logins come at random.

use std::collections::HashMap;
use std::time::Instant;

use itertools::Itertools;

use crate::rig::{Rig, loops, percentile, program, row};

const RUNS: usize = 10;
/// Neighbours can change between the advice and the serving, so the two take turns.
const TURNS: usize = 3;
const SERVING_SECONDS: f64 = 10.0;

/// The first row of the `recommend` table.
type Advice = HashMap<String, String>;

/// The load is such that the cores come near their limit, and not only the target.
struct Server {
    backend: &'static str,
    command: String,
    logins_per_core: f64,
    target_ms: f64,
}

pub(crate) fn measure(rig: &Rig) {
    let (allowed, _) = host::fastest_cores().expect("this part pins with taskset, as on Linux");
    for server in servers(rig) {
        for count in [1, 2] {
            judge(rig, &server, &allowed[..count]);
        }
    }
    repeats(rig, &allowed);
    let (_, seconds) = advice(rig, &allowed[..1], "--backend bouncycastle");
    let what = "`recommend password --backend bouncycastle` on one core";
    row(what, "40 s or less", format!("{seconds:.1} s"), seconds <= 40.0);
}

fn servers(rig: &Rig) -> [Server; 3] {
    let source =
        |path| shlex::try_quote(loops().join(path).to_str().unwrap()).unwrap().into_owned();
    let compiler = "-m jdk.compiler/com.sun.tools.javac.Main";
    rig.stdout("java", &format!("{compiler} -d . {}", source("java/LoginServer.java")));
    let jars = std::env::var("CLASSPATH").expect("CLASSPATH names Bouncy Castle's jar");
    let class_path = shlex::try_quote(&format!(".:{jars}")).unwrap().into_owned();
    [
        // Before 24.7 Node has no Argon2id, and the other minimums take far longer.
        Server {
            backend: "node",
            command: format!("node {}", source("node/login-server.cjs")),
            logins_per_core: 2.0,
            target_ms: 1100.0,
        },
        Server {
            backend: "python",
            command: format!("python3 {}", source("python/login_server.py")),
            logins_per_core: 8.0,
            target_ms: 250.0,
        },
        Server {
            backend: "bouncycastle",
            command: format!("java -cp {class_path} LoginServer"),
            logins_per_core: 6.0,
            target_ms: 350.0,
        },
    ]
}

fn judge(rig: &Rig, server: &Server, cores: &[usize]) {
    let Server { backend, logins_per_core, target_ms, .. } = server;
    let rate = logins_per_core * cores.len() as f64;
    let (percents, logins_ms): (Vec<_>, Vec<_>) =
        (0..TURNS).map(|_| serve(rig, server, cores, rate)).unzip();
    let each = percents.iter().map(|percent| format!("{percent:.0}")).join(", ");
    let (percent, login_ms) = (percentile(0.5, percents), percentile(0.5, logins_ms.concat()));
    let on = if cores.len() == 1 { "one core" } else { "two cores" };
    row(
        &format!(
            "A server on {backend} and {on}, {rate} logins a second: the median login; a hash"
        ),
        &format!("{target_ms} ms or less; 80 to 115% of the time given"),
        format!("{login_ms:.0} ms; {percent:.0}% (the median of {each})"),
        login_ms <= *target_ms && (80.0..=115.0).contains(&percent),
    );
}

/// The server's hash in per cent of the time that was given, and its logins in milliseconds.
fn serve(rig: &Rig, server: &Server, cores: &[usize], rate: f64) -> (f64, Vec<f64>) {
    let Server { backend, command, target_ms, .. } = server;
    let flags = format!("--backend {backend} --rate {rate}/s --target {target_ms}ms");
    let (advice, _) = advice(rig, cores, &flags);
    let (algorithm, given_ns) =
        (&advice["algorithm"], advice["ns_per_call"].parse::<f64>().unwrap());

    // Given their number, the arrivals of a Poisson process are spread evenly at random.
    let arrivals =
        (0..(rate * SERVING_SECONDS) as usize).map(|_| SERVING_SECONDS * fastrand::f64());
    let arrivals = arrivals.sorted_by(f64::total_cmp).map(|at| format!("{at:.4}")).join(",");
    let costs = costs(&advice).join(",");
    let printed = pinned(rig, cores, &format!("{command} {algorithm} {costs} {arrivals}"));
    let mut times_ms = printed.lines().map(|seconds| 1e3 * seconds.parse::<f64>().unwrap());
    (100.0 * times_ms.next().unwrap() * 1e6 / given_ns, times_ms.collect())
}

fn repeats(rig: &Rig, cores: &[usize]) {
    let (all, seconds): (Vec<_>, Vec<_>) = (0..RUNS).map(|_| advice(rig, cores, "")).unzip();
    // An attacker pays for the memory in each pass. Any other algorithm counts as nothing.
    let strength = |advice: &Advice| match advice["algorithm"].as_str() {
        "argon2id" => costs(advice).map(|value| value as f64).product(),
        _ => 0.0,
    };
    let (least, most) = all.iter().map(strength).minmax().into_option().unwrap();
    row(
        &format!("`recommend password`, {RUNS} runs: the weakest over the strongest"),
        "0.5 or more",
        format!("{:.2}", least / most),
        least / most >= 0.5,
    );
    let longest = percentile(1.0, seconds);
    row("The longest of those runs", "20 s or less", format!("{longest:.1} s"), longest <= 20.0);
}

/// With the seconds that it took.
fn advice(rig: &Rig, cores: &[usize], flags: &str) -> (Advice, f64) {
    let (program, started) = (shlex::try_quote(&program()).unwrap().into_owned(), Instant::now());
    let csv = pinned(rig, cores, &format!("{program} recommend password {flags} --format csv"));
    let choice = csv::Reader::from_reader(csv.as_bytes()).deserialize().next().unwrap().unwrap();
    (choice, started.elapsed().as_secs_f64())
}

fn costs(advice: &Advice) -> impl Iterator<Item = u64> {
    advice["parameters"].split([' ', '=']).filter_map(|word| word.parse().ok())
}

fn pinned(rig: &Rig, cores: &[usize], line: &str) -> String {
    rig.stdout("taskset", &format!("-c {} {line}", cores.iter().join(",")))
}
