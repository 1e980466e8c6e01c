//! Sizes and times, as users type them.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

/// `KB` is 1000 and `KiB` is 1024. A bare `K`, `M`, `G` or `T` is binary, as in `dd`.
pub fn parse_size(text: &str) -> Result<u64> {
    let text = text.trim();
    let config = match text.ends_with(['b', 'B']) {
        true => parse_size::Config::new(),
        false => parse_size::Config::new().with_binary(),
    };
    let number = text.trim_end_matches(['b', 'B']).trim_end();
    if let Some((whole, fraction)) = number.split_once('.')
        && !fraction.is_empty()
        && fraction.bytes().all(|digit| digit.is_ascii_digit())
    {
        ensure!(
            fraction.len() != 3 && fraction.bytes().all(|digit| digit == b'0'),
            "{text:?} is no whole number of bytes; write {whole}{fraction}, or give a unit, as in {number}KB"
        );
    }
    config.parse_size(text).map_err(|error| match error {
        parse_size::Error::PosOverflow => anyhow!("{text:?} is past the limit of any size"),
        _ => anyhow!("{text:?} is not a size; write it like 64, 16KiB or 2.6MB"),
    })
}

/// The items of a list of numbers. Refuses commas that look as if they grouped one number's digits:
/// `1,000` and `16,384`, but not `64,256`.
pub fn split_list(text: &str) -> Result<Vec<&str>> {
    let items: Vec<_> = text.split(',').collect();
    for &[before, after] in items.array_windows() {
        let digits = after.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let joined = format!("{}{after}", before.trim()).parse::<u64>();
        let is_grouping = digits.len() == 3
            && (digits.starts_with('0') || joined.is_ok_and(u64::is_power_of_two));
        ensure!(
            !is_grouping,
            "`{before},{after}` could be one number or two\n  write one number without commas; \
             for two, put a space after the comma: '{before}, {after}'"
        );
    }
    Ok(items)
}

pub fn parse_duration(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(&text.trim().to_lowercase())
        .map_err(|_| anyhow!("{text:?} is not a time; write it like 500ms, 30s or 2m"))?;
    ensure!(!time.is_zero(), "a time must be more than 0");
    ensure!(time.as_secs() <= 365 * 86_400, "{text:?} is past the limit of one year");
    Ok(time)
}
