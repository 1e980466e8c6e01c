//! Refuses times that cannot be true, even though the output was right.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use results::Case;

use crate::Fault;

/// A neighbour and a garbage collector together do not slow a long batch by this much.
const MOST_BETWEEN_BATCHES: u32 = 8;
/// The lengths of the batches that clear a worker, and how many of each are tried. On a crowded
/// machine only brief ones escape a stall, and only longer ones dwarf a high cost of asking.
const TRIES: [(Duration, usize); 2] =
    [(Duration::from_millis(1), 20), (Duration::from_millis(20), 4)];
/// Any processor's first cache is faster than this.
const SURELY_POSSIBLE_BYTES_PER_SECOND: f64 = 30e9;

/// Our stopwatch vouches only for long batches, so short ones must agree with those. `long_call`
/// makes a batch of so many calls, and gives the time of one by that stopwatch.
pub(super) fn check_short_batches(
    short_call: Duration,
    mut last_long_call: Duration,
    mut long_call: impl FnMut(u32) -> Result<Duration, Fault>,
) -> Result<(), Fault> {
    // A nanosecond is all that a `Duration` can tell.
    let short = short_call + Duration::from_nanos(1);
    let is_near = |long: Duration| long <= short * MOST_BETWEEN_BATCHES;
    for length in TRIES.into_iter().flat_map(|(length, count)| std::iter::repeat_n(length, count)) {
        if !is_near(last_long_call) {
            last_long_call = long_call(length.div_duration_f64(short).ceil() as u32)?;
        }
    }
    if is_near(last_long_call) {
        return Ok(());
    }
    Err(Fault::Failed(format!(
        "the worker's time is false: it reported {short_call:.1?} a call in short batches, \
         but {last_long_call:.1?} in long ones"
    )))
}

/// No algorithm goes through a message faster than the core can copy within its first cache.
pub(super) fn check_rate(case: &Case, call: Duration) -> Result<(), Fault> {
    static COPY_RATE: LazyLock<f64> = LazyLock::new(copy_bytes_per_second);
    let rate = case.bytes as f64 / call.as_secs_f64() / f64::from(case.threads);
    if rate > SURELY_POSSIBLE_BYTES_PER_SECOND && rate > *COPY_RATE {
        return Err(Fault::Failed(format!(
            "its {:.0} GB/s is more than this core can copy ({:.0} GB/s), so its calls cannot be \
             reading the message",
            rate / 1e9,
            *COPY_RATE / 1e9
        )));
    }
    Ok(())
}

fn copy_bytes_per_second() -> f64 {
    const BYTES: usize = 8 << 10;
    const COPIES: usize = 100;
    let (from, mut to) = (vec![1_u8; BYTES], vec![0; BYTES]);
    let mut time = |_| {
        let started = Instant::now();
        (0..COPIES).for_each(|_| black_box(&mut to[..]).copy_from_slice(black_box(&from)));
        started.elapsed()
    };
    let fastest = (0..1000).map(&mut time).min().unwrap_or_default();
    (BYTES * COPIES) as f64 / fastest.as_secs_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_long_batch_is_forgiven_and_a_lasting_gap_is_not() {
        let [short, long] = [10, 100].map(Duration::from_micros);
        assert_eq!(check_short_batches(short, long, |_| Ok(2 * short)), Ok(()));
        assert!(check_short_batches(short, long, |_| Ok(long)).is_err());
    }
}
