//! Flags and kinds of value that several commands take.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};
use catalogue::{BackendEntry, WorkerKind};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use selection::{BackendSpec, parse_duration, parse_size, split_list};
use strum::VariantArray;

const MORE_ON_BACKENDS: &str = "Repeat the flag, or join plain names with commas. WHAT is the \
    file of a C library, or the command that starts a runtime, such as \
    python:.venv/bin/python. +noaes switches the AES instructions off. python+plain makes the \
    calls that most programs make, in place of the fastest.";

fn backend_help() -> String {
    let name = |row: &BackendEntry| match row.worker {
        WorkerKind::Users => format!("{}:COMMAND", row.name),
        WorkerKind::UsersLibrary => format!("{}:FILE[#PREFIX]", row.name),
        _ => row.name.clone(),
    };
    format!("A library or runtime: {} or all", catalogue::backends().iter().map(name).join(", "))
}

#[derive(clap::Args)]
pub(crate) struct Backends {
    #[arg(help = backend_help(), long_help = format!("{}\n\n{MORE_ON_BACKENDS}", backend_help()))]
    #[arg(long = "backend", value_name = "[LABEL=]NAME[+noaes][:WHAT]")]
    #[arg(value_parser = |text: &str| BackendSpec::parse_list(text).map(List))]
    lists: Vec<List<BackendSpec>>,
}

impl Backends {
    pub(crate) fn specs(&self) -> Vec<BackendSpec> {
        List::joined(&self.lists)
    }
}

#[derive(Clone, clap::Args)]
pub(crate) struct Timeout {
    /// The longest wait for one reply of a worker [default: 60s, and more for large messages and costs]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
}

/// A parser for an enum from another crate, which lists its values in help and completions.
pub(crate) fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + FromStr<Err = strum::ParseError> + ToString + Clone + Send + Sync,
{
    let names = T::VARIANTS.iter().map(|value| &*value.to_string().leak());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

/// The sign is required, since `0.05` and `5` could each be meant as five per cent.
pub(crate) fn parse_percent(text: &str) -> Result<f64> {
    let number = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let percent = number.filter(|percent| percent.is_finite() && *percent >= 0.0);
    Ok(percent.context("write a percentage of 0 or more with its sign, like 5%")? / 100.0)
}

/// One value of a flag that takes items with commas between them.
#[derive(Clone)]
pub(crate) struct List<T>(Vec<T>);

impl List<u64> {
    pub(crate) fn sizes(text: &str) -> Result<Self> {
        split_list(text)?.into_iter().map(parse_size).try_collect().map(Self)
    }
}

impl List<u32> {
    pub(crate) fn counts(text: &str) -> Result<Self> {
        Ok(Self(split_list(text)?.into_iter().map(|item| item.trim().parse()).try_collect()?))
    }
}

impl<T: Clone> List<T> {
    /// All the items of a flag that may be repeated.
    pub(crate) fn joined(values: &[Self]) -> Vec<T> {
        values.iter().flat_map(|value| value.0.clone()).collect()
    }
}
