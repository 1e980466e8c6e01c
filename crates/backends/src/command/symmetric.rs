//! `openssl enc` and `openssl dgst`.

use super::program::{Line, Program};
use super::script::{Script, Workspace};
use crate::openssl_names::{NamedCipher, digest_name};
use crate::refusal::{Result, unsupported};
use crate::task::{Family, ValidatedTask};

pub(super) const NAME: &str = "the openssl command";
const LEGACY: [&str; 4] = ["-provider", "legacy", "-provider", "default"];

pub(super) fn cipher(workspace: &Workspace, task: &ValidatedTask) -> Result<Script> {
    let named = NamedCipher::of(task).ok_or_else(|| task.missing_from(NAME))?;
    if task.mode == "xts" {
        return unsupported("`openssl enc` refuses XTS");
    }
    if named.key_bytes != task.key.len() {
        let (name, bits) = (&named.name, 8 * named.key_bytes);
        return unsupported(format!("`openssl enc` cuts or pads every {name} key to {bits} bits"));
    }
    task.require_iv_bytes(named.iv_bytes(task))?;
    let keyed = enc(workspace.program, &named.name, task).word("-K").word(hex::encode(&task.key));
    // Loading the legacy provider takes time, so only the ciphers that need it pay.
    let with_legacy = keyed.clone().words(LEGACY);
    let (line, flags) = match keyed.printed().map(|_| (keyed, String::new())) {
        Ok(plain) => plain,
        Err(_) => (tried(with_legacy, task)?, format!(" {}", LEGACY.join(" "))),
    };
    let line = directed(line, workspace, task);
    let api = format!("openssl enc -{}{flags}", named.name);
    Ok(Script { api, call: Box::new(move |usage| line.run(usage)), translate: None })
}

/// An `enc` line that still lacks its key, direction and files.
pub(super) fn enc(program: &Program, name: &str, task: &ValidatedTask) -> Line {
    let iv = (!task.iv.is_empty()).then(|| ["-iv".into(), hex::encode(&task.iv)]);
    let line = program.line("enc").word(format!("-{name}")).words(iv.into_iter().flatten());
    line.words(task.no_padding.then_some("-nopad"))
}

/// Gives an `enc` line its direction and its files.
pub(super) fn directed(line: Line, workspace: &Workspace, task: &ValidatedTask) -> Line {
    let line = line.words((!task.encrypts()).then_some("-d")).checking_input(!task.encrypts());
    line.file("-in", workspace.input).file("-out", workspace.output)
}

pub(super) fn digest(workspace: &Workspace, task: &ValidatedTask) -> Result<Script> {
    let name = digest_name(&task.primitive).ok_or_else(|| task.missing_from(NAME))?;
    let mut line = workspace.program.line("dgst").word(format!("-{name}")).word("-binary");
    let mut api = format!("openssl dgst -{name}");
    if task.family == Family::Mac {
        line = line
            .words(["-mac", "hmac", "-macopt"])
            .word(format!("hexkey:{}", hex::encode(&task.key)));
        api += " -mac hmac";
    }
    let line = tried(line, task)?.file("-out", workspace.output).word(workspace.input);
    Ok(Script { api, call: Box::new(move |usage| line.run(usage)), translate: None })
}

/// Runs the line once, and reports a failure as the command lacking the algorithm.
pub(super) fn tried(line: Line, task: &ValidatedTask) -> Result<Line> {
    match line.printed() {
        Ok(_) => Ok(line),
        Err(reason) => unsupported(format!("{} ({reason})", task.missing_from(NAME))),
    }
}
