//! The values of an algorithm's parameters: checking them, and what they cost.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Algorithm, Parameter, algorithms};

/// The cost of a password hash or the settings of a handshake, by name. It is empty for other
/// algorithms.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Parameters(pub BTreeMap<String, Value>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema), schemars(rename = "ParameterValue"))]
#[serde(untagged)]
pub enum Value {
    #[strum(to_string = "{0}")]
    Number(u64),
    #[strum(to_string = "{0}")]
    Word(String),
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(word: &str) -> Self {
        Self::Word(word.into())
    }
}

impl Parameters {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<u64> {
        match self.0.get(name)? {
            &Value::Number(number) => Some(number),
            Value::Word(_) => None,
        }
    }

    /// Empty where there is none.
    pub fn word(&self, name: &str) -> &str {
        match self.0.get(name) {
            Some(Value::Word(word)) => word,
            _ => "",
        }
    }

    pub fn numbers(&self) -> BTreeMap<String, u64> {
        self.0.keys().filter_map(|name| Some((name.clone(), self.get(name)?))).collect()
    }

    pub fn with(&self, name: &str, value: impl Into<Value>) -> Self {
        let mut changed = self.clone();
        changed.0.insert(name.into(), value.into());
        changed
    }

    /// In the order in which the catalogue declares them.
    pub fn in_order(&self) -> impl Iterator<Item = (&str, &Value)> {
        let declared = || algorithms().iter().flat_map(Algorithm::parameter_names);
        let values = self.0.iter().map(|(name, value)| (name.as_str(), value));
        values.sorted_by_cached_key(|(name, _)| declared().position(|own| own == name))
    }
}

/// `memory_kib=19456 iterations=2 lanes=1`
impl fmt::Display for Parameters {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.in_order().map(|(name, value)| format!("{name}={value}")).join(" "))
    }
}

impl Algorithm {
    fn parameter_names(&self) -> impl Iterator<Item = &String> {
        let words = self.word_parameters.iter().map(|own| &own.name);
        self.parameters.iter().map(|own| &own.name).chain(words)
    }

    /// For a password hash, the published minimum.
    pub fn default_parameters(&self) -> Parameters {
        self.parameters_at(|own| own.default)
    }

    /// Those that make a call take about a millisecond.
    pub fn trial_parameters(&self) -> Parameters {
        self.parameters_at(|own| own.trial)
    }

    fn parameters_at(&self, number: fn(&Parameter) -> u64) -> Parameters {
        let numbers = self.parameters.iter().map(|own| number(own).into());
        let words = self.word_parameters.iter().map(|own| own.words[0].as_str().into());
        Parameters(self.parameter_names().cloned().zip(numbers.chain(words)).collect())
    }

    /// A count to which the time of a call is roughly in proportion; 0 without parameters.
    pub fn work(&self, values: &Parameters) -> u64 {
        self.cost.as_ref().and_then(|cost| cost.work.of(&values.numbers()).ok()).unwrap_or(0)
    }

    /// How many trial calls have as much work as one with these values.
    pub fn trials_in(&self, values: &Parameters) -> f64 {
        self.work(values) as f64 / self.work(&self.trial_parameters()).max(1) as f64
    }

    /// The memory that one call holds by its design.
    pub fn memory_bytes(&self, values: &Parameters) -> u64 {
        let formula = self.cost.as_ref().and_then(|cost| cost.memory_bytes.as_ref());
        formula.and_then(|formula| formula.of(&values.numbers()).ok()).unwrap_or(0)
    }

    /// Refuses values that the algorithm forbids, or that are past a limit.
    pub fn check_parameters(&self, values: &Parameters) -> Result<()> {
        for parameter in &self.parameters {
            self.check_alone(parameter, values.get(&parameter.name).unwrap_or(0))?;
        }
        for Parameter { name, at_least, below, .. } in &self.parameters {
            let (id, value) = (&self.id, values.get(name).unwrap_or(0));
            if let Some(least) = at_least {
                let holds = value >= least.of(&values.numbers())?;
                ensure!(holds, "{id} needs `{name}` to be at least {}, but has {values}", least.0);
            }
            if let Some(bound) = below {
                let holds = value < bound.of(&values.numbers())?;
                ensure!(holds, "{id} needs `{name}` to be below {}, but has {values}", bound.0);
            }
        }
        let Some(cost) = &self.cost else { return Ok(()) };
        if let Some(memory) = &cost.memory_bytes {
            memory.of(&values.numbers())?;
        }
        ensure!(
            cost.work.of(&values.numbers())? <= cost.max_work,
            "{} with {values} is past the limit of {} for {}\n  one call would take minutes; lower \
             one of them",
            self.id,
            cost.max_work,
            cost.work.0
        );
        Ok(())
    }

    fn check_alone(&self, parameter: &Parameter, value: u64) -> Result<()> {
        let (id, Parameter { name, min, max, default, .. }) = (&self.id, parameter);
        ensure!(
            (min..=max).contains(&&value),
            "{id}'s `{name}` must be from {min} to the limit of {max}, not {value}\n  \
             its default is {default}"
        );
        ensure!(
            value.is_power_of_two() || !parameter.power_of_two,
            "{id}'s `{name}` must be a power of two, not {value}\n  try {} or {}",
            value.next_power_of_two() / 2,
            value.next_power_of_two()
        );
        Ok(())
    }
}
