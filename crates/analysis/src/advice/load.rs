//! The sizes of a job's messages, and how many of them come.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use itertools::Itertools;
use results::units::{parse_size, split_list};

/// Sizes, each with its share of the messages. The shares add up to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix(pub Vec<(u64, f64)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    BytesPerSecond(f64),
    CallsPerSecond(f64),
}

impl Mix {
    pub(super) fn only(bytes: u64) -> Self {
        Self(vec![(bytes, 1.0)])
    }

    pub fn sizes(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|&(bytes, _)| bytes)
    }

    pub fn mean_bytes(&self) -> f64 {
        self.0.iter().map(|&(bytes, share)| bytes as f64 * share).sum()
    }
}

/// `1400`, or `64:7,594:4,1518:1`.
impl FromStr for Mix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let part = |part: &str| {
            let (size, weight) = part.split_once(':').unwrap_or((part, "1"));
            let weight = weight.trim().parse().ok().and_then(positive).with_context(|| {
                format!("{weight:?} is not a weight above 0; write a mix like 64:7,594:4,1518:1")
            })?;
            anyhow::Ok((parse_size(size)?, weight))
        };
        let parts: Vec<_> = split_list(text)?.into_iter().map(part).try_collect()?;
        let total: f64 = parts.iter().map(|(_, weight)| weight).sum();
        let sizes = parts.into_iter().into_grouping_map().sum().into_iter();
        let shares = sizes.map(|(bytes, weight)| (bytes, weight / total));
        Ok(Self(shares.sorted_by_key(|&(bytes, _)| bytes).collect()))
    }
}

/// `10Gbit/s`, `10Gbps`, `500MB/s`, `5000/s` or `5k/s`.
impl FromStr for Rate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Prefixes are those of sizes, which are decimal before a B.
        let amount = |text: &str| {
            let whole = || Some(parse_size(&format!("{text}B")).ok()? as f64);
            text.trim().parse().ok().or_else(whole).and_then(positive)
        };
        let typed = text.trim();
        let lower = typed.to_lowercase();
        let bytes = ["B/s", "B/S", "Bps"].iter().find_map(|unit| typed.strip_suffix(unit));
        let bits = ["bit/s", "bits/s", "bps"].iter().find_map(|unit| lower.strip_suffix(unit));
        let rate = match (bytes, bits) {
            (Some(bytes), _) => amount(bytes).map(Self::BytesPerSecond),
            (_, Some(bits)) => amount(bits).map(|bits| Self::BytesPerSecond(bits / 8.0)),
            _ => {
                ensure!(!lower.ends_with("b/s"), "b could mean either; write bit/s or B/s");
                lower.strip_suffix("/s").and_then(amount).map(Self::CallsPerSecond)
            }
        };
        rate.with_context(|| {
            format!("{text:?} is not a rate above 0; write it like 10Gbit/s, 500MB/s or 5000/s")
        })
    }
}

/// Bounded, so that no sum or product of such numbers overflows.
fn positive(number: f64) -> Option<f64> {
    (1e-18..=1e18).contains(&number).then_some(number)
}
