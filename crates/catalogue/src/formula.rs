//! Sums of products of parameters, such as `128 * n * r + 128 * p * r`, `2^cost` or `log2(n)`.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Formula(pub(crate) String);

impl Formula {
    /// A name that has no value counts as 0. What is too large to count gives `u64::MAX`.
    pub(crate) fn of(&self, values: &BTreeMap<String, u64>) -> u64 {
        let atom = |text: &str| {
            let text = text.trim();
            text.parse().unwrap_or_else(|_| values.get(text).copied().unwrap_or(0))
        };
        let factor = |text: &str| match (text.split_once('^'), text.trim().strip_prefix("log2(")) {
            (Some((base, power)), _) => {
                atom(base).saturating_pow(atom(power).try_into().unwrap_or(u32::MAX))
            }
            (_, Some(rest)) => atom(rest.trim_end_matches(')')).checked_ilog2().unwrap_or(0).into(),
            _ => atom(text),
        };
        let term = |text: &str| text.split('*').map(factor).fold(1, u64::saturating_mul);
        self.0.split('+').map(term).fold(0, u64::saturating_add)
    }
}
