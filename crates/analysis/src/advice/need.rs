//! What the user asks advice for, and which algorithms could serve before any is timed.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use catalogue::{Algorithm, Kind, Policy, Purpose};
use itertools::Itertools;
use results::units::{parse_size, split_list};
use results::{BackendSpec, Operation, Selection};

pub struct Need {
    pub purpose: &'static Purpose,
    pub policies: Vec<&'static Policy>,
    /// `None` for the purpose's own size.
    pub mix: Option<Mix>,
    /// The one operation that counts, in place of the purpose's own blend.
    pub operation: Option<Operation>,
    pub rate: Option<Rate>,
    pub backends: Vec<BackendSpec>,
}

/// Sizes, each with its share of the messages. The shares add up to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix(pub Vec<(u64, f64)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    BytesPerSecond(f64),
    CallsPerSecond(f64),
}

/// The algorithms that are still in the running, and what each condition took out.
pub struct Shortlist {
    pub kept: Vec<&'static Algorithm>,
    pub removed: Vec<(Condition, Vec<&'static Algorithm>)>,
}

/// What a candidate must meet.
pub enum Condition {
    /// It is neither legacy nor broken.
    Status,
    Integrity,
    StrengthBits(u32),
    /// One that the catalogue states for some algorithms by name.
    Stated(&'static str),
    Policy(&'static Policy),
    /// It takes a message of this size.
    Bytes(u64),
    /// It has a correct figure for all of the work. These are the sizes that anything has.
    Measured {
        sizes: Vec<u64>,
    },
}

impl Need {
    /// Refuses flags that mean nothing for the purpose.
    pub fn check(&self) -> Result<()> {
        let Purpose { id, work, bytes, .. } = self.purpose;
        ensure!(bytes.is_some() || self.mix.is_none(), "{id} has no message; leave out --size");
        ensure!(
            !matches!(self.rate, Some(Rate::BytesPerSecond(_))) || self.mix().mean_bytes() > 0.0,
            "there are no bytes to count here; give --rate as a count, such as 5000/s"
        );
        let shared = work.values().flat_map(|work| work.keys()).counts();
        let shared = shared.into_iter().filter(|(_, kinds)| *kinds == work.len());
        let shared = shared.map(|(&operation, _)| operation).sorted().collect_vec();
        ensure!(
            self.operation.is_none_or(|operation| shared.contains(&operation)),
            "that --op is not common to all candidates for {id}\n  {}",
            match shared.is_empty() {
                true => "leave it out".into(),
                false => format!("choose {}", shared.iter().join(" or ")),
            }
        );
        Ok(())
    }

    /// Whether the answer is a password hash's settings, and not the fastest algorithm.
    pub fn is_for_passwords(&self) -> bool {
        self.purpose.work.contains_key(&Kind::Password)
    }

    /// What must be measured; nothing if no algorithm qualifies.
    pub fn selections(&self) -> Vec<Selection> {
        let select = |algorithm: &Algorithm, operation| Selection {
            algorithms: vec![algorithm.id.clone()],
            operations: vec![operation],
            scopes: vec![self.purpose.scope_of(operation)],
            sizes: self.mix().sizes().collect(),
            backends: self.backends.clone(),
            ..Selection::default()
        };
        let steps = |algorithm| {
            self.work(algorithm).into_iter().map(move |(operation, _)| select(algorithm, operation))
        };
        self.shortlist().kept.into_iter().flat_map(steps).collect()
    }

    pub(super) fn mix(&self) -> Mix {
        self.mix.clone().unwrap_or_else(|| Mix::only(self.purpose.bytes.unwrap_or(0)))
    }

    pub(super) fn work(&self, algorithm: &Algorithm) -> Vec<(Operation, f64)> {
        match self.operation {
            Some(operation) => vec![(operation, 1.0)],
            None => self.purpose.work[&algorithm.kind].clone().into_iter().collect(),
        }
    }

    pub(super) fn shortlist(&self) -> Shortlist {
        let floor = &catalogue::advice().floor;
        let able = catalogue::algorithms().iter().filter(|row| self.purpose.is_served_by(row));
        let mut list = Shortlist { kept: able.collect(), removed: Vec::new() };
        list.require(Condition::Status, |row| row.status <= floor.status);
        list.require(Condition::Integrity, |row| row.has_integrity() || !self.purpose.integrity);
        for (pattern, condition) in &floor.lacking {
            list.require(Condition::Stated(condition), |row| !row.is_selected_by(pattern));
        }
        list.require(Condition::StrengthBits(floor.strength_bits), |row| {
            // A password hash is only as strong as the password, so it has no figure.
            row.strength_bits >= Some(floor.strength_bits) || row.kind == Kind::Password
        });
        for policy in &self.policies {
            list.require(Condition::Policy(policy), |row| policy.allows(row));
        }
        for bytes in self.mix().sizes() {
            list.require(Condition::Bytes(bytes), |row| row.refuses(bytes).is_none());
        }
        list
    }
}

impl Shortlist {
    pub(super) fn require(&mut self, condition: Condition, holds: impl Fn(&Algorithm) -> bool) {
        let removed = self.kept.extract_if(.., |row| !holds(row)).collect_vec();
        if !removed.is_empty() {
            self.removed.push((condition, removed));
        }
    }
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
