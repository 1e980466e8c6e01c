//! The order of turns in a round: random, but with cases that are compared close together in time,
//! so that they meet the same neighbours.

use std::collections::HashMap;

use results::Case;

/// Shuffles the messages, within each the operations, and within each the algorithms and backends.
pub(super) fn shuffle<T>(items: &mut [T], case: impl Fn(&T) -> &Case, random: &mut fastrand::Rng) {
    let (mut messages, mut operations) = (HashMap::new(), HashMap::new());
    items.sort_by_cached_key(|item| {
        let Case { scope, bytes, operation, .. } = *case(item);
        let message = *messages.entry((scope, bytes)).or_insert_with(|| random.u64(..));
        let work = *operations.entry((scope, bytes, operation)).or_insert_with(|| random.u64(..));
        (message, work, random.u64(..))
    });
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use results::Operation::{Decrypt, Encrypt};

    use super::*;

    #[test]
    fn rivals_take_their_turns_in_a_row_and_any_case_may_come_first() {
        let all = iproduct!(["a", "b", "c"], [Encrypt, Decrypt], [64, 1024]);
        let mut cases = all.map(|(id, op, bytes)| Case::new(id, op, bytes, "any")).collect_vec();
        let mut random = fastrand::Rng::with_seed(1);
        let first_of_round = |_| {
            shuffle(&mut cases, |case| case, &mut random);
            assert_eq!(cases.iter().map(|case| case.bytes).dedup().count(), 2);
            assert_eq!(cases.iter().map(|case| (case.bytes, case.operation)).dedup().count(), 4);
            cases[0].clone()
        };
        assert_eq!((0..200).map(first_of_round).unique().count(), 12);
    }
}
