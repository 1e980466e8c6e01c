//! Turns each case of a response file into a request and its right answer.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use protocol::{Input, Operation, Task};

use super::names::bare;
use super::records::Record;
use super::subject::Subject;
use crate::verify::known_answers::{Expected, Question};

/// `None` where the case is not in whole bytes.
pub(super) fn question(subject: &Subject, record: &Record) -> Result<Option<Question>> {
    let bits = record.number(&["len", "dataunitlen"])?;
    if bits.is_some_and(|bits| bits % 8 != 0) {
        return Ok(None);
    }
    let (primitive, mode) = (subject.primitive.into(), subject.mode.into());
    let mut task = Task { primitive, mode, ..Task::default() };
    let expected = match subject.mode {
        "" => {
            let message = if bits == Some(0) { Vec::new() } else { record.bytes(&["msg"])? };
            (task.operation, task.input) = (Operation::Hash, Input::Bytes(message));
            Expected::Output(record.bytes(&["md"])?)
        }
        "ccm" => ccm(record, &mut task)?,
        "cmac" => cmac(subject, record, &mut task)?,
        "hmac" => hmac(subject, record, &mut task)?,
        _ => cipher(record, &mut task)?,
    };
    Ok(Some(Question { name: task.operation.to_string(), task, expected }))
}

fn cipher(record: &Record, task: &mut Task) -> Result<Expected> {
    let (plain, cipher) = (["plaintext", "pt"], ["ciphertext", "ct"]);
    task.no_padding = matches!(task.mode.as_str(), "ecb" | "cbc");
    task.key =
        if has_tdes_keys(record) { tdes_key(record, task)? } else { record.bytes(&["key"])? };
    task.iv = match record.number(&["dataunitseqnumber"])? {
        Some(sector) => sector.to_le_bytes().into(),
        None if task.mode == "ecb" => Vec::new(),
        None => record.bytes(&["iv", "i"])?,
    };
    let mut ciphertext = record.bytes(&cipher)?;
    if task.mode == "gcm" {
        let tag = record.bytes(&["tag"])?;
        (task.aad, task.tag_bytes) =
            (record.bytes(&["aad"])?, Some(tag.len()).filter(|&n| n != 16));
        ciphertext.extend(tag);
    }
    // GCM files have no sections for the direction, but give the input first.
    let encrypts = record.position(&plain).is_some_and(|at| Some(at) < record.position(&cipher));
    let by_order = if encrypts { Operation::Encrypt } else { Operation::Decrypt };
    let must_fail = record.position(&["fail"]).is_some();
    let (operation, input, expected) = match record.direction.unwrap_or(by_order) {
        _ if must_fail => (Operation::Decrypt, ciphertext, Expected::Rejected),
        Operation::Encrypt => {
            (Operation::Encrypt, record.bytes(&plain)?, Expected::Output(ciphertext))
        }
        _ => (Operation::Decrypt, ciphertext, Expected::Output(record.bytes(&plain)?)),
    };
    (task.operation, task.input) = (operation, Input::Bytes(input));
    Ok(expected)
}

fn has_tdes_keys(record: &Record) -> bool {
    record.position(&["key1", "keys"]).is_some()
}

/// Three keys would pass for one of AES's, so they name the cipher, whatever the header says.
fn tdes_key(record: &Record, task: &mut Task) -> Result<Vec<u8>> {
    task.primitive = "des-ede3".into();
    let keys = ["key1", "key2", "key3"].map(|key| record.bytes(&[key, "keys"]));
    keys.into_iter().flatten_ok().try_collect()
}

/// Only the cases to decrypt have a result.
fn ccm(record: &Record, task: &mut Task) -> Result<Expected> {
    task.key = record.bytes(&["key"])?;
    task.iv = record.sized("nonce", &["nlen"])?;
    task.aad = record.sized("adata", &["alen"])?;
    let sealed = record.sized("ct", &["plen", "tlen"])?;
    task.tag_bytes = record.number(&["tlen"])?.map(|bytes| bytes as usize).filter(|&n| n != 16);
    let payload = || record.sized("payload", &["plen"]);
    let (operation, input, expected) = match record.must_pass()? {
        None => (Operation::Encrypt, payload()?, Expected::Output(sealed)),
        Some(true) => (Operation::Decrypt, sealed, Expected::Output(payload()?)),
        Some(false) => (Operation::Decrypt, sealed, Expected::Rejected),
    };
    (task.operation, task.input) = (operation, Input::Bytes(input));
    Ok(expected)
}

fn cmac(subject: &Subject, record: &Record, task: &mut Task) -> Result<Expected> {
    task.key = if has_tdes_keys(record) {
        tdes_key(record, task)?
    } else {
        record.sized("key", &["klen"])?
    };
    task.input = Input::Bytes(record.sized("msg", &["mlen"])?);
    let has_result = record.text("result").is_some();
    ensure!(has_result || !subject.words.contains("cmacver"), record.lacks("result"));
    tag(record, task)
}

fn hmac(subject: &Subject, record: &Record, task: &mut Task) -> Result<Expected> {
    task.primitive = hmac_hash(subject, record)?;
    task.key = record.sized("key", &["klen"])?;
    task.input = Input::Bytes(record.bytes(&["msg"])?);
    tag(record, task)
}

/// A section gives the length of the digest. That means SHA-1 or the SHA-2 of that size, unless
/// the section, the header or the name speaks of SHA-3 or of a shortened SHA-512.
fn hmac_hash(subject: &Subject, record: &Record) -> Result<String> {
    let line = record.line;
    let bytes = record.number(&["l"])?.with_context(|| {
        format!("line {line}: no heading such as [L=32] says which hash this case is for")
    })?;
    let words = record.text("shaalg").map_or_else(|| subject.words.clone(), bare);
    let bits = bytes.saturating_mul(8);
    Ok(match bytes {
        20 => "sha1".into(),
        28 | 32 | 48 | 64 if words.replace("sha384", "").contains("sha3") => format!("sha3-{bits}"),
        28 | 32 if words.contains(&format!("sha512{bits}")) => format!("sha512-{bits}"),
        28 | 32 | 48 | 64 => format!("sha{bits}"),
        _ => bail!("line {line}: no SHA has a digest of L={bytes} bytes"),
    })
}

/// A worker gives the whole tag, and the file only its start.
fn tag(record: &Record, task: &mut Task) -> Result<Expected> {
    task.operation = Operation::Mac;
    let start = record.sized("mac", &["tlen"])?;
    ensure!(!start.is_empty(), "line {}: a tag of no bytes tests nothing", record.line);
    Ok(Expected::Tag { start, is_genuine: record.must_pass()?.unwrap_or(true) })
}
