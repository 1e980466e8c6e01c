//! The values that a user asks of a parameter, and the combinations that they make.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use catalogue::{Algorithm, Parameter, Parameters, Value, WordParameter};
use itertools::Itertools;

use crate::units::{parse_size, split_list};

/// More than this would be past the limit of cases anyway.
const MAX_COMBINATIONS: usize = 100_000;

/// As it was typed, since the name may be that of a number or of a size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParameterChoice {
    pub name: String,
    pub values: Vec<String>,
}

/// `iterations=2,3`
impl FromStr for ParameterChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, values) =
            text.split_once('=').context("write it like iterations=2,3 or memory=64MiB")?;
        Ok(Self::new(name, split_list(values)?))
    }
}

impl ParameterChoice {
    pub fn new(name: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let values = values.into_iter().map(|value| value.as_ref().trim().into()).collect();
        Self { name: name.trim().to_lowercase(), values }
    }

    /// Refuses a choice that none of these algorithms has a parameter for.
    pub fn require_in(&self, algorithms: &[&Algorithm]) -> Result<()> {
        if algorithms.iter().any(|row| self.applies_to(row)) {
            return Ok(());
        }
        let hint = match algorithms.iter().flat_map(|row| typed_names(row)).unique().join(", ") {
            none if none.is_empty() => {
                "only password hashes have any, such as argon2id, and tls13".into()
            }
            names => format!("they have: {names}"),
        };
        bail!("no chosen algorithm has the parameter `{}`\n  {hint}", self.name.escape_debug())
    }

    pub fn applies_to(&self, algorithm: &Algorithm) -> bool {
        typed_names(algorithm).contains(&self.name)
    }

    fn is_of(&self, parameter: &Parameter) -> bool {
        self.name == parameter.name || Some(&self.name) == parameter.size_name.as_ref()
    }

    fn words(&self, parameter: &WordParameter) -> Result<Vec<Value>> {
        let name = &self.name;
        ensure!(!self.values.is_empty(), "`{name}` has no values");
        let word = |text: &String| {
            let known = parameter.word_for(text).map(|word| word.as_str().into());
            known.with_context(|| {
                format!("`{name}` takes {}, not {text:?}", parameter.words.join(" or "))
            })
        };
        self.values.iter().map(word).collect()
    }

    fn numbers(&self, parameter: &Parameter) -> Result<Vec<Value>> {
        let name = &self.name;
        ensure!(!self.values.is_empty(), "`{name}` has no values");
        let number = |text: &String| match *name == parameter.name {
            true => (text.parse().ok())
                .with_context(|| format!("`{name}` takes whole numbers, not {text:?}")),
            false => kibibytes(text, name, &parameter.name),
        };
        self.values.iter().map(number).map_ok(Value::Number).collect()
    }
}

fn typed_names(algorithm: &Algorithm) -> impl Iterator<Item = &String> {
    let numbers =
        algorithm.parameters.iter().flat_map(|own| own.size_name.iter().chain([&own.name]));
    numbers.chain(algorithm.word_parameters.iter().map(|own| &own.name))
}

/// Libraries count Argon2's memory in KiB or in bytes, so a bare number could be either.
fn kibibytes(text: &str, size_name: &str, name: &str) -> Result<u64> {
    ensure!(
        text.parse::<u64>().is_err(),
        "`{size_name}` needs a unit\n  write {size_name}=64MiB, or {name}=65536"
    );
    let bytes = parse_size(text)?;
    ensure!(bytes.is_multiple_of(1024), "{text} is no whole number of KiB; write it like 64MiB");
    Ok(bytes / 1024)
}

/// Each combination of the chosen values, with defaults for the rest. An algorithm without
/// parameters has one, which is empty.
pub fn combinations(algorithm: &Algorithm, choices: &[ParameterChoice]) -> Result<Vec<Parameters>> {
    let mut all = vec![algorithm.default_parameters()];
    let numbers = algorithm.parameters.iter().map(|parameter| {
        let own = choices.iter().filter(|choice| choice.is_of(parameter));
        (&parameter.name, own.map(|own| own.numbers(parameter)).collect_vec())
    });
    let words = algorithm.word_parameters.iter().map(|parameter| {
        let own = choices.iter().filter(|choice| choice.name == parameter.name);
        (&parameter.name, own.map(|own| own.words(parameter)).collect_vec())
    });
    for (name, values) in numbers.chain(words) {
        let values: Vec<_> = values.into_iter().flatten_ok().try_collect()?;
        let values = values.into_iter().unique().collect_vec();
        ensure!(
            all.len().saturating_mul(values.len()) <= MAX_COMBINATIONS,
            "that is more than the limit of 100,000 cases\n  choose fewer values"
        );
        if !values.is_empty() {
            let pairs = all.iter().cartesian_product(values);
            all = pairs.map(|(others, value)| others.with(name, value)).collect();
        }
    }
    all.iter().try_for_each(|values| algorithm.check_parameters(values))?;
    Ok(all)
}
