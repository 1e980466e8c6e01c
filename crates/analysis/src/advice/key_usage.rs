//! What a job asks of one key, held against each algorithm's limits.

use catalogue::{Algorithm, Bound, KeyLimit, Nonces};

use super::load::Mix;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeyUsage {
    pub nonces: Option<Nonces>,
    pub messages: Option<f64>,
}

impl KeyUsage {
    /// With the way of making nonces that advice on this algorithm takes: the user's, or else random
    /// ones, which need no state, unless the algorithm forbids them.
    pub fn settled_for(self, algorithm: &Algorithm) -> Self {
        let forbids = |limit: &KeyLimit| limit.most == Bound::None && limit.is_of(algorithm);
        let must_count = catalogue::key_limits().iter().any(forbids);
        let usual = if must_count { Nonces::Counter } else { Nonces::Random };
        Self { nonces: self.nonces.or(Some(usual)), ..self }
    }

    /// Where the user has not said how nonces are made, the limits for random ones hold.
    pub fn meets(&self, limit: &KeyLimit, mix: &Mix) -> bool {
        !(limit.random_nonces && self.nonces == Some(Nonces::Counter))
            && limit.above_bytes.is_none_or(|least| mix.sizes().any(|bytes| bytes > least))
    }

    pub(super) fn passes(&self, limit: &KeyLimit, mix: &Mix) -> bool {
        let messages = self.messages.unwrap_or(0.0);
        self.meets(limit, mix)
            && match limit.most {
                Bound::Messages(exponent) => messages > 2_f64.powi(exponent),
                Bound::Bytes(exponent) => messages * mix.mean_bytes() > 2_f64.powi(exponent),
                Bound::None => self.nonces == Some(Nonces::Random),
            }
    }
}
