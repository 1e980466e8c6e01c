//! Whether `recommend password` is quick, and whether its settings take the target in a program of
//! the user's own.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::Instant;

use argon2::{Algorithm, Argon2, Params, Version};

use crate::rig::{Rig, loops, median_of, program, row};

const TARGET_MS: f64 = 250.0;
const LOGINS: usize = 21;

type Advice = HashMap<String, String>;

pub(crate) fn measure(rig: &Rig) {
    let started = Instant::now();
    let usual = advice(rig, "");
    let seconds = started.elapsed().as_secs_f64();
    let what = "`recommend password --target 250ms` on the default backends";
    row(what, "30 s or less", format!("{seconds:.1} s"), seconds <= 30.0);

    let is_ours = |row: &&Advice| row["algorithm"] == "argon2id" && row["backend"] == "rustcrypto";
    let ours = usual.iter().find(is_ours).expect("rustcrypto has Argon2id");
    let this_program = std::env::current_exe().unwrap().display().to_string();
    on_its_own(rig, ours, &this_program, &["login", &ours["parameters"]]);
    for (backend, runtime, script) in
        [("python", "python3", "python/login.py"), ("node", "node", "node/login.cjs")]
    {
        let choice = &advice(rig, &format!("--backend {backend}"))[0];
        let script = loops().join(script).display().to_string();
        on_its_own(rig, choice, runtime, &[&script, &choice["library_call"]]);
    }
}

fn advice(rig: &Rig, flags: &str) -> Vec<Advice> {
    let line = format!("recommend password --target {TARGET_MS}ms {flags} --format csv");
    let csv = rig.stdout(program(), &line);
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The program makes one hash, and prints its nanoseconds.
fn on_its_own(rig: &Rig, advice: &Advice, program: &str, arguments: &[&str]) {
    let line = shlex::try_join(arguments.iter().copied()).unwrap();
    let ns = median_of(LOGINS, || rig.stdout(program, &line).trim().parse().unwrap());
    let percent = 100.0 * ns / 1e6 / TARGET_MS;
    row(
        &format!(
            "the advised {} in a program of its own, on {}",
            advice["algorithm"], advice["backend"]
        ),
        "85 to 110% of 250 ms",
        format!("{percent:.0}% (`{}`)", advice["parameters"]),
        (85.0..=110.0).contains(&percent),
    );
}

/// The stand-alone program for `rustcrypto`, given `memory_kib=19456 iterations=2 lanes=1`.
pub(crate) fn log_in(parameters: &str) {
    let values = parameters.split([' ', '=']).filter_map(|word| word.parse().ok());
    let [memory_kib, iterations, lanes] = values.collect::<Vec<_>>().try_into().unwrap();
    let (started, mut key) = (Instant::now(), [0; 32]);
    let costs = Params::new(memory_kib, iterations, lanes, None).unwrap();
    let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, costs);
    argon2.hash_password_into(b"hunter2", &[7; 16], black_box(&mut key)).unwrap();
    println!("{}", started.elapsed().as_nanos());
}
