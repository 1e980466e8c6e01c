//! The strongest parameters within an amount of work and of memory.

use catalogue::{Algorithm, Parameter, Parameters};

/// Parameters that use this share of the work leave too little to trade memory for.
const NEARLY_ALL: f64 = 0.95;

/// Raises each parameter in turn, from the published minimum, which is the answer if nothing more
/// fits. Memory comes first, since it costs an attacker the most.
pub(super) fn strongest(algorithm: &Algorithm, work: u64, memory_bytes: u64) -> Parameters {
    let fits = |values: &Parameters| {
        algorithm.work(values) <= work
            && algorithm.memory_bytes(values) <= memory_bytes
            && algorithm.check_parameters(values).is_ok()
    };
    let raisable = || algorithm.parameters.iter().filter(|own| own.step.is_some());
    let raise_all = |from| raisable().fold(from, |values, own| raised(own, &values, &fits));
    let plain = raise_all(algorithm.default_parameters());
    let Some(last) = raisable().next_back() else { return plain };
    if algorithm.work(&plain) as f64 >= NEARLY_ALL * work as f64 {
        return plain;
    }
    // The last parameter moves in large steps. One step more may fit with a little less memory.
    let more = stepped(last, plain.get(&last.name).unwrap_or(last.default), 1);
    let traded = raise_all(algorithm.default_parameters().with(&last.name, more));
    if fits(&traded) && algorithm.work(&traded) > algorithm.work(&plain) { traded } else { plain }
}

fn raised(
    parameter: &Parameter,
    from: &Parameters,
    fits: &impl Fn(&Parameters) -> bool,
) -> Parameters {
    let start = from.get(&parameter.name).unwrap_or(parameter.default);
    let after = |steps| from.with(&parameter.name, stepped(parameter, start, steps));
    // A binary search, one bit of the count at a time.
    let with_bit = |steps: u32, bit: u32| Some(steps | 1 << bit).filter(|&more| fits(&after(more)));
    after((0..u32::BITS).rev().fold(0, |steps, bit| with_bit(steps, bit).unwrap_or(steps)))
}

fn stepped(parameter: &Parameter, value: u64, steps: u32) -> u64 {
    match parameter.power_of_two {
        true => value.saturating_mul(2_u64.saturating_pow(steps)),
        false => value.saturating_add(parameter.step.unwrap_or(0) * u64::from(steps)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;

    #[test]
    fn memory_is_raised_first_and_passes_once_it_is_at_its_limit() {
        for (id, work, memory, expected) in [
            ("argon2id", 200 << 10, u64::MAX, "memory_kib=102400 iterations=2 lanes=1"),
            ("argon2id", 200 << 10, 40 * MIB, "memory_kib=40960 iterations=5 lanes=1"),
            ("argon2id", 270 << 10, 100 * MIB, "memory_kib=92160 iterations=3 lanes=1"),
            ("argon2id", 50 << 10, 19 * MIB, "memory_kib=19456 iterations=2 lanes=1"),
            ("scrypt", 5 << 19, u64::MAX, "n=262144 r=10 p=1"),
            ("scrypt", 3 << 20, 129 * MIB, "n=131072 r=8 p=3"),
            ("bcrypt", 8000, 0, "cost=12"),
            ("bcrypt", u64::MAX, 0, "cost=20"),
            ("pbkdf2-hmac-sha256", 1_002_000, 0, "iterations=1000000"),
        ] {
            let algorithm = catalogue::find(id).unwrap();
            assert_eq!(strongest(algorithm, work, memory).to_string(), expected, "{work} {memory}");
        }
    }

    #[test]
    fn nothing_is_ever_below_the_published_minimum() {
        for algorithm in catalogue::select("password").unwrap() {
            for (work, memory) in [(0, u64::MAX), (1, 1)] {
                assert_eq!(strongest(algorithm, work, memory), algorithm.default_parameters());
            }
        }
    }
}
