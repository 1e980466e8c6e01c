//! A `[[claim]]` of a study file.

use std::mem::discriminant;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;

use crate::words::{Algorithms, Items, Size, Typed, ids, untyped};
use results::study::{Bounds, Claim, Item, Metric, Property, Sum, Test, Trend};
use results::{Case, Operation};

/// A conclusion to judge. It has one of `order`, `spread`, `trend`, `has` and `lacks`.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schemas", schemars(rename = "Claim"))]
pub(crate) struct Keys {
    /// The claim in words.
    text: String,
    /// Algorithms, operations, backends, scopes or threads, best first. Commas join one rank.
    order: Option<Vec<Typed<Items>>>,
    /// Items whose best is set against their worst.
    spread: Option<Vec<Typed<Items>>>,
    /// What the metric does as messages grow.
    trend: Option<Typed<Trend>>,
    /// A property that each of `algorithms` has.
    has: Option<Typed<Property>>,
    /// A property that none of `algorithms` has.
    lacks: Option<Typed<Property>>,
    /// The least that the better side is ahead: 1.5 is half as fast again.
    at_least: Option<f64>,
    /// The most that the better side is ahead.
    at_most: Option<f64>,
    /// Default: speed.
    #[serde(default)]
    metric: Typed<Metric>,
    /// Add up the times over these before comparing.
    sum: Option<Typed<Sum>>,
    /// Speak of these algorithms only.
    #[serde(default)]
    algorithms: Vec<Typed<Algorithms>>,
    /// Speak of these operations only.
    #[serde(default)]
    operations: Vec<Typed<Operation>>,
    /// Speak of this size and larger ones only.
    #[serde(default)]
    min_size: Typed<Size>,
    /// Speak of this size and smaller ones only.
    max_size: Option<Typed<Size>>,
}

impl Keys {
    /// The claim, if one of the experiments has the cases to judge it.
    pub(crate) fn claim(&self, experiments: &[Vec<&Case>]) -> Result<Claim> {
        let claim = Claim {
            text: self.text.trim().into(),
            test: self.test()?,
            metric: self.metric.0,
            sum: self.sum.map(|sum| sum.0),
            bounds: Bounds { at_least: self.at_least, at_most: self.at_most },
            algorithms: ids(&self.algorithms),
            operations: untyped(&self.operations),
            min_bytes: self.min_size.0.0,
            max_bytes: self.max_size.map(|size| size.0.0),
        };
        check_keys(&claim)?;
        if claim.modes().is_empty() {
            check_measured(&claim, experiments)?;
        }
        Ok(claim)
    }

    fn test(&self) -> Result<Test> {
        let ranks = |words: &Vec<Typed<Items>>| words.iter().map(|w| w.0.0.clone()).collect_vec();
        let tests = [
            self.order.as_ref().map(|words| Test::Order(ranks(words))),
            self.spread.as_ref().map(|words| Test::Spread(ranks(words).concat())),
            self.trend.map(|trend| Test::Trend(trend.0)),
            self.has.map(|has| Test::Property { property: has.0, expected: true }),
            self.lacks.map(|lacks| Test::Property { property: lacks.0, expected: false }),
        ];
        let test = tests.into_iter().flatten().exactly_one().ok();
        test.context("a claim takes exactly one of `order`, `spread`, `trend`, `has`, `lacks`")
    }
}

fn items(claim: &Claim) -> Vec<Item> {
    match &claim.test {
        Test::Order(ranks) => ranks.concat(),
        Test::Spread(items) => items.clone(),
        _ => Vec::new(),
    }
}

/// A key that would be ignored is refused, since its writer meant something by it.
fn check_keys(claim: &Claim) -> Result<()> {
    let Bounds { at_least, at_most } = claim.bounds;
    let mut bounds = [Some(1.0), at_least, at_most, Some(f64::MAX)].into_iter().flatten();
    ensure!(
        bounds.clone().is_sorted() && bounds.all(f64::is_finite),
        "`at_least` and `at_most` are ratios from 1 upwards, in that order; 1.1 is 10% ahead"
    );
    let (is_bounded, is_speed) = (claim.bounds != Bounds::default(), claim.metric == Metric::Speed);
    match &claim.test {
        Test::Order(ranks) => ensure!(ranks.len() > 1, "`order` needs two ranks or more"),
        Test::Spread(items) => {
            ensure!(items.len() > 1, "`spread` needs two items or more");
            ensure!(is_bounded, "`spread` needs `at_least` or `at_most`");
        }
        Test::Trend(_) => ensure!(claim.sum.is_none(), "a `trend` takes no `sum`"),
        Test::Property { property, .. } => {
            ensure!(
                !is_bounded && is_speed && claim.sum.is_none(),
                "a property takes no `at_least`, `at_most`, `metric` or `sum`"
            );
            if property.is_of_mode() {
                check_modes(claim, *property)?;
            }
        }
    }
    ensure!(claim.sum.is_none() || is_speed, "`sum` adds up times, so it takes no `metric`");
    ensure!(
        claim.metric != Metric::SpeedRatio || matches!(claim.test, Test::Trend(_)),
        "`speed-ratio` is for a `trend`; to compare directions, order decrypt and encrypt"
    );
    let items = items(claim);
    if let Some(twice) = items.iter().duplicates().next() {
        bail!("the claim names `{twice}` twice");
    }
    if let Some(one) = items.first()
        && let Some(other) = items.iter().find(|&other| discriminant(other) != discriminant(one))
    {
        bail!("`{one}` and `{other}` are different kinds of thing, so cannot be compared");
    }
    Ok(())
}

fn check_modes(claim: &Claim, property: Property) -> Result<()> {
    ensure!(!claim.algorithms.is_empty(), "`{property}` needs `algorithms`");
    ensure!(
        claim.operations.is_empty() && (claim.min_bytes, claim.max_bytes) == (0, None),
        "`{property}` does not depend on `operations` or sizes"
    );
    for row in claim.algorithms.iter().filter_map(|id| catalogue::find(id)) {
        let is_cipher = matches!(row.kind, catalogue::Kind::Cipher | catalogue::Kind::Aead);
        ensure!(is_cipher, "`{property}` is a property of ciphers, and `{}` is none", row.id);
    }
    Ok(())
}

fn check_measured(claim: &Claim, experiments: &[Vec<&Case>]) -> Result<()> {
    let named = (items(claim).into_iter())
        .chain(claim.algorithms.iter().cloned().map(Item::Algorithm))
        .chain(claim.operations.iter().copied().map(Item::Operation));
    for item in named {
        let is_measured = experiments.iter().flatten().any(|case| item.is_in(case));
        ensure!(is_measured, "the claim is about `{item}`, which no experiment measures");
    }
    let needs = match claim.test {
        Test::Trend(Trend::Peaks) => "three sizes or more",
        Test::Trend(_) if claim.metric == Metric::SpeedRatio => "both directions at two sizes",
        Test::Trend(_) => "two sizes or more",
        _ => "all that it names, at the same sizes",
    };
    ensure!(
        experiments.iter().any(|cases| !claim.groups(cases).is_empty()),
        "the claim is about cases that are not measured\n  \
         one experiment must have {needs}, within any `min_size` and `max_size`"
    );
    Ok(())
}
