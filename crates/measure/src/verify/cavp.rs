//! NIST's CAVP response files, read as questions.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use protocol::{Input, Operation, Task};

use super::known_answers::{Check, Expected, Question};
use crate::{Backend, Fault};

const MAX_CASES: usize = 100_000;
const MAX_FILE_BYTES: u64 = 256 << 20;
const FAMILIES: &str =
    "AES and TDES in ECB, CBC, CFB, CFB8, OFB and CTR; GCM; XTS; SHA-1 and SHA-2";

/// NIST's words for a mode and ours, each before any other that it starts with.
const MODES: [(&str, Option<&str>); 16] = [
    ("cfb128", Some("cfb")),
    ("cfb64", Some("cfb")),
    ("cfb8", Some("cfb8")),
    ("cfb1", None),
    ("cfbp", None),
    ("cbci", None),
    ("ofbi", None),
    ("xpn", None),
    ("cmac", None),
    ("drbg", None),
    ("gcm", Some("gcm")),
    ("xts", Some("xts")),
    ("ecb", Some("ecb")),
    ("cbc", Some("cbc")),
    ("ofb", Some("ofb")),
    ("ctr", Some("ctr")),
];
const HASHES: [&str; 8] =
    ["sha512-224", "sha512-256", "sha3-256", "sha1", "sha224", "sha256", "sha384", "sha512"];

pub struct ResponseFile {
    pub name: String,
    /// Each record's first line, and its question unless it is not in whole bytes.
    records: Vec<(usize, Option<Question>)>,
}

/// The fields between one `COUNT` or `Len` and the next, with lower-case names.
struct Record<'t> {
    line: usize,
    direction: Option<Operation>,
    fields: Vec<(String, &'t str, usize)>,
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
        let header = lines.clone().take_while(|line| line.is_empty() || line.starts_with('#'));
        let blank = identify(&header.take(100).join("\n"), name)?;
        let question = |record: Record| Ok((record.line, record.question(&blank)?));
        let records: Vec<_> = records(lines)?.into_iter().map(question).collect::<Result<_>>()?;
        ensure!(!records.is_empty(), "it holds no test cases");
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

/// A task for the algorithm, which only the header's comments and the file's name give.
fn identify(header: &str, name: &str) -> Result<Task> {
    let bare = |text: &str| text.to_lowercase().replace(['-', '/', '_'], "");
    let (header, name) = (bare(header), bare(name));
    let known = |text: &str| {
        let hash = HASHES.iter().find(|hash| text.contains(&bare(hash)));
        let mode = MODES.iter().find(|(word, _)| text.contains(word));
        (hash.is_some() || mode.is_some()).then(|| (text.to_owned(), hash, mode))
    };
    let found = known(&header).or_else(|| known(&name));
    let said = found.as_ref().map_or(&header, |(text, ..)| text);
    ensure!(
        !said.contains("mct") && !said.contains("monte"),
        "it is a Monte Carlo (MCT) file, whose chained tests are not supported; \
         use the known-answer and multi-block files"
    );
    let is_tdes = said.contains("tdes") || (*said == name && name.starts_with('t'));
    let (primitive, mode) = match found {
        Some((_, _, Some((_, Some(mode))))) => (if is_tdes { "des-ede3" } else { "aes" }, *mode),
        Some((said, Some(hash), None)) if !said.contains("mac") => (*hash, ""),
        _ => bail!(
            "neither its header nor its name gives an algorithm that is read\n  these are: {FAMILIES}"
        ),
    };
    let no_padding = matches!(mode, "ecb" | "cbc");
    Ok(Task { primitive: primitive.into(), mode: mode.into(), no_padding, ..Task::default() })
}

fn records<'t>(lines: impl Iterator<Item = &'t str>) -> Result<Vec<Record<'t>>> {
    let (mut records, mut direction) = (Vec::<Record>::new(), None);
    for (line, text) in
        (1..).zip(lines).filter(|(_, text)| !text.is_empty() && !text.starts_with('#'))
    {
        if let Some(section) = text.strip_prefix('[') {
            direction = section.trim_end_matches(']').trim().parse().ok().or(direction);
            continue;
        }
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
        if name == "count" || name == "len" {
            ensure!(records.len() < MAX_CASES, "it is past the limit of 100,000 cases");
            records.push(Record { line, direction, fields: Vec::new() });
        }
        let record = records
            .last_mut()
            .with_context(|| format!("line {line}: a case must start with COUNT or Len"))?;
        ensure!(
            record.position(&[&name]).is_none(),
            "line {line}: {name:?} is given twice in one case"
        );
        ensure!(record.fields.len() < 32, "line {line}: this case has too many fields");
        record.fields.push((name, value.trim(), line));
    }
    Ok(records)
}

impl Record<'_> {
    fn question(&self, blank: &Task) -> Result<Option<Question>> {
        let bits = self.number(&["len", "dataunitlen"])?;
        if bits.is_some_and(|bits| bits % 8 != 0) {
            return Ok(None);
        }
        let mut task = blank.clone();
        let expected = match blank.mode.as_str() {
            "" => {
                let message = if bits == Some(0) { Vec::new() } else { self.bytes(&["msg"])? };
                (task.operation, task.input) = (Operation::Hash, Input::Bytes(message));
                Expected::Output(self.bytes(&["md"])?)
            }
            _ => self.fill_cipher(&mut task)?,
        };
        Ok(Some(Question { name: task.operation.to_string(), task, expected }))
    }

    fn fill_cipher(&self, task: &mut Task) -> Result<Expected> {
        let (plain, cipher) = (["plaintext", "pt"], ["ciphertext", "ct"]);
        task.key = match task.primitive.as_str() {
            "aes" => self.bytes(&["key"])?,
            _ => ["key1", "key2", "key3"]
                .map(|key| self.bytes(&[key, "keys"]))
                .into_iter()
                .flatten_ok()
                .try_collect()?,
        };
        task.iv = match self.number(&["dataunitseqnumber"])? {
            Some(sector) => sector.to_le_bytes().into(),
            None if task.mode == "ecb" => Vec::new(),
            None => self.bytes(&["iv", "i"])?,
        };
        let mut ciphertext = self.bytes(&cipher)?;
        if task.mode == "gcm" {
            let tag = self.bytes(&["tag"])?;
            (task.aad, task.tag_bytes) =
                (self.bytes(&["aad"])?, Some(tag.len()).filter(|&n| n != 16));
            ciphertext.extend(tag);
        }
        // GCM files have no sections for the direction, but give the input first.
        let encrypts = self.position(&plain).is_some_and(|at| Some(at) < self.position(&cipher));
        let by_order = if encrypts { Operation::Encrypt } else { Operation::Decrypt };
        let must_fail = self.position(&["fail"]).is_some();
        let (operation, input, expected) = match self.direction.unwrap_or(by_order) {
            _ if must_fail => (Operation::Decrypt, ciphertext, Expected::Rejected),
            Operation::Encrypt => {
                (Operation::Encrypt, self.bytes(&plain)?, Expected::Output(ciphertext))
            }
            _ => (Operation::Decrypt, ciphertext, Expected::Output(self.bytes(&plain)?)),
        };
        (task.operation, task.input) = (operation, Input::Bytes(input));
        Ok(expected)
    }

    fn position(&self, names: &[&str]) -> Option<usize> {
        self.fields.iter().position(|(name, ..)| names.contains(&name.as_str()))
    }

    fn bytes(&self, names: &[&str]) -> Result<Vec<u8>> {
        let missing = || {
            format!(
                "line {}: this case has no {}; is the file cut short?",
                self.line,
                names[0].to_uppercase()
            )
        };
        let (name, value, line) = &self.fields[self.position(names).with_context(missing)?];
        hex::decode(value)
            .with_context(|| format!("line {line}: {} is not hex", name.to_uppercase()))
    }

    fn number(&self, names: &[&str]) -> Result<Option<u128>> {
        let parse = |(name, value, line): &(String, &str, usize)| {
            value
                .parse()
                .with_context(|| format!("line {line}: {} is not a number", name.to_uppercase()))
        };
        self.position(names).map(|at| parse(&self.fields[at])).transpose()
    }
}
