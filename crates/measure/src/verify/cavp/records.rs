//! Cuts a response file into its cases, and reads their fields.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use protocol::Operation;

const MAX_CASES: usize = 100_000;
const MAX_FIELDS: usize = 32;

/// A name in lower case, its value and its line.
type Field<'t> = (String, &'t str, usize);

/// The fields between one `COUNT` or `Len` and the next.
pub(super) struct Record<'t> {
    pub line: usize,
    pub direction: Option<Operation>,
    fields: Vec<Field<'t>>,
    /// Those of its section and then of its file, which count where it has none of that name.
    shared: Vec<Field<'t>>,
}

/// With `shares_fields`, what comes before a section's first case holds for the whole section, and
/// what comes before the first section for the whole file.
pub(super) fn records<'t>(
    lines: impl Iterator<Item = &'t str>,
    shares_fields: bool,
) -> Result<Vec<Record<'t>>> {
    let (mut records, mut direction) = (Vec::<Record>::new(), None);
    let (mut of_file, mut of_section, mut is_in_case) = (Vec::new(), None, false);
    for (line, text) in
        (1..).zip(lines).filter(|(_, text)| !text.is_empty() && !text.starts_with('#'))
    {
        if let Some(heading) = text.strip_prefix('[') {
            let heading = heading.trim_end_matches(']').trim();
            direction = heading.parse().ok().or(direction);
            if shares_fields {
                (of_section, is_in_case) = (Some(heading_fields(heading, line)), false);
            }
            continue;
        }
        let field = field(text, line)?;
        if field.0 == "count" || field.0 == "len" {
            ensure!(records.len() < MAX_CASES, "it is past the limit of 100,000 cases");
            let shared = of_section.iter().flatten().chain(&of_file).cloned().collect();
            records.push(Record { line, direction, fields: Vec::new(), shared });
            is_in_case = true;
        }
        let fields = match records.last_mut().filter(|_| is_in_case) {
            Some(record) => &mut record.fields,
            None if shares_fields => of_section.as_mut().unwrap_or(&mut of_file),
            None => bail!("line {line}: a case must start with COUNT or Len"),
        };
        let name = &field.0;
        let is_new = fields.iter().all(|(other, ..)| other != name);
        ensure!(is_new, "line {line}: {name:?} is given twice in one case");
        ensure!(fields.len() < MAX_FIELDS, "line {line}: this case has too many fields");
        fields.push(field);
    }
    Ok(records)
}

fn field(text: &str, line: usize) -> Result<Field<'_>> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    let name = name.trim().to_lowercase();
    let shown = || text.chars().take(40).collect::<String>();
    ensure!(
        text.contains('=') || name == "fail",
        "line {line}: {:?} is not `NAME = VALUE`",
        shown()
    );
    ensure!(
        name != "seed",
        "line {line}: a seed makes it a Monte Carlo file, which is not supported"
    );
    Ok((name, value.trim(), line))
}

/// From `Alen = 0, Plen = 24` or `L=32 SHAAlg=SHA_2`.
fn heading_fields(heading: &str, line: usize) -> Vec<Field<'_>> {
    let words = heading.split(['=', ',', ' ', '\t']).filter(|word| !word.is_empty());
    words
        .tuples()
        .take(MAX_FIELDS)
        .map(|(name, value)| (name.to_lowercase(), value, line))
        .collect()
}

impl Record<'_> {
    /// Where the first of its own fields with one of these names stands.
    pub(super) fn position(&self, names: &[&str]) -> Option<usize> {
        self.fields.iter().position(|(name, ..)| names.contains(&name.as_str()))
    }

    fn find(&self, names: &[&str]) -> Option<&Field<'_>> {
        self.fields.iter().chain(&self.shared).find(|(name, ..)| names.contains(&name.as_str()))
    }

    pub(super) fn lacks(&self, name: &str) -> String {
        let (line, name) = (self.line, name.to_uppercase());
        format!("line {line}: this case has no {name}; is the file cut short?")
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.find(&[name]).map(|&(_, value, _)| value)
    }

    pub(super) fn bytes(&self, names: &[&str]) -> Result<Vec<u8>> {
        let (name, value, line) = self.find(names).with_context(|| self.lacks(names[0]))?;
        hex::decode(value)
            .with_context(|| format!("line {line}: {} is not hex", name.to_uppercase()))
    }

    pub(super) fn number(&self, names: &[&str]) -> Result<Option<u128>> {
        let parse = |(name, value, line): &Field| {
            value
                .parse()
                .with_context(|| format!("line {line}: {} is not a number", name.to_uppercase()))
        };
        self.find(names).map(parse).transpose()
    }

    /// A field that must have as many bytes as the fields `lengths` add up to. An empty one is
    /// written `00`.
    pub(super) fn sized(&self, name: &str, lengths: &[&str]) -> Result<Vec<u8>> {
        let length = |name: &&str| self.number(&[name])?.with_context(|| self.lacks(name));
        let due = lengths.iter().map(length).fold_ok(0, u128::saturating_add)?;
        let bytes = self.bytes(&[name])?;
        if due == 0 && bytes == [0] {
            return Ok(Vec::new());
        }
        ensure!(
            bytes.len() as u128 == due,
            "line {}: {} has {} bytes, but {} is {due}; is the file cut short?",
            self.find(&[name]).map_or(self.line, |&(.., line)| line),
            name.to_uppercase(),
            bytes.len(),
            lengths.iter().map(|name| name.to_uppercase()).join(" + ")
        );
        Ok(bytes)
    }

    /// Whether `Result` says that the case must pass, if it is there.
    pub(super) fn must_pass(&self) -> Result<Option<bool>> {
        let read = |(_, value, line): &Field| {
            let word = value.split([' ', '(']).next().unwrap_or_default();
            match word.to_lowercase().as_str() {
                "p" | "pass" => Ok(true),
                "f" | "fail" => Ok(false),
                _ => bail!("line {line}: RESULT is neither Pass nor Fail"),
            }
        };
        self.find(&["result"]).map(read).transpose()
    }
}
