//! NIST's CAVP response files, read as questions.

mod names;
mod questions;
mod records;
mod subject;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::known_answers::{Check, Question};
use crate::{Backend, Fault};
use questions::question;
use records::{Record, records};
use subject::Subject;

const MAX_FILE_BYTES: u64 = 256 << 20;
const NO_CASES: &str = "it holds no test cases";

pub struct ResponseFile {
    pub name: String,
    /// Each record's first line, and its question unless it is not in whole bytes.
    records: Vec<(usize, Option<Question>)>,
}

impl ResponseFile {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        results::read_text(path, MAX_FILE_BYTES)
            .and_then(|text| Self::parse(&name, &text))
            .with_context(|| format!("cannot read the response file {path:?}"))
    }

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let lines = text.split(['\n', '\r']).map(str::trim);
        let is_comment = |line: &&str| line.is_empty() || line.starts_with('#');
        ensure!(lines.clone().any(|line| !is_comment(&line)), NO_CASES);
        let header = lines.clone().take_while(is_comment);
        let subject = Subject::of(&header.take(100).join("\n"), name)?;
        let asked = |record: Record| Ok((record.line, question(&subject, &record)?));
        let records = records(lines, subject.shares_fields())?;
        let records: Vec<_> = records.into_iter().map(asked).collect::<Result<_>>()?;
        ensure!(!records.is_empty(), NO_CASES);
        Ok(Self { name: name.into(), records })
    }

    pub fn run_on(&self, backend: &Backend) -> Vec<Check> {
        let partial =
            || Err(Fault::Unsupported("the length is not a whole number of bytes".into()));
        let check = |(line, question): &(usize, Option<Question>)| Check {
            name: format!("line {line}"),
            result: question.as_ref().map_or_else(partial, |question| backend.ask(question)),
        };
        self.records.iter().map(check).collect()
    }
}
