//! The witnesses: backends that can check another's output.

use catalogue::Algorithm;
use itertools::Itertools;

use crate::{Backend, BackendSet};

/// What `checked_by` says where no other backend has the algorithm.
pub(crate) const NO_WITNESS: &str = "vectors";

impl BackendSet {
    /// The backends that have passed the algorithm's known answers, the default ones first.
    /// Each is tried only when the iterator reaches it.
    pub fn witnesses(&self, algorithm: &'static Algorithm) -> impl Iterator<Item = &Backend> {
        self.in_order_of_trust().filter(move |backend| backend.prove(algorithm).is_ok())
    }

    pub(super) fn in_order_of_trust(&self) -> impl Iterator<Item = &Backend> {
        self.backends.iter().sorted_by_key(|it| it.rank_as_witness().unwrap_or(usize::MAX))
    }
}
