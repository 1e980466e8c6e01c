//! `openssl genpkey`, `pkey` and `pkeyutl`.

use std::ffi::c_int;
use std::fs;
use std::path::{Path, PathBuf};

use protocol::{Fields, Operation};

use super::program::Line;
use super::script::{Script, Workspace};
use super::symmetric::{NAME, directed, enc, tried};
use crate::adapter::engines::calls::{field, key_pair};
use crate::adapter::engines::hybrid;
use crate::adapter::keys::der_keys::{unwrap_private, unwrap_public, wrap_private, wrap_public};
use crate::adapter::openssl_names::{key_type, options, signature_digest, size_option};
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::scheme::Scheme;
use crate::adapter::task::ValidatedTask;

pub(super) fn script(
    workspace: &Workspace,
    scheme: Scheme,
    task: &ValidatedTask,
) -> Result<Script> {
    let lines = Lines { workspace, scheme, task };
    lines.require_support()?;
    match task.operation {
        _ if matches!(scheme, Scheme::Hybrid(_)) => lines.hybrid(),
        Operation::Keygen => Ok(lines.keygen()),
        Operation::Export => lines.export(),
        Operation::Sign => Ok(lines.on_message("-sign -rawin", lines.signing(lines.private()?))),
        Operation::Verify => lines.verify(),
        Operation::Encrypt => Ok(lines.on_message("-encrypt", lines.tuned(lines.public()?))),
        Operation::Decrypt => {
            Ok(lines.on_message("-decrypt", lines.tuned(lines.private()?).checking_input(true)))
        }
        Operation::Derive => {
            let line = lines.derive(lines.private()?, workspace.output)?;
            Ok(Script::of("openssl pkeyutl -derive", vec![line]))
        }
        Operation::Exchange => lines.exchange(),
        Operation::Encapsulate => lines.encapsulate(),
        Operation::Decapsulate => {
            let line =
                lines.private()?.word("-decap").file("-in", workspace.input).checking_input(true);
            Ok(Script::of("openssl pkeyutl -decap", vec![line.file("-secret", workspace.output)]))
        }
        Operation::Hash | Operation::Mac | Operation::Server | Operation::Client => {
            Err(task.missing_from(NAME))
        }
    }
}

/// Turns a public key that the command wrote into the protocol's encoding.
fn as_sent(scheme: Scheme, spki: &[u8]) -> Result<Vec<u8>> {
    Ok(if scheme.has_raw_keys() { unwrap_public(scheme, spki)? } else { spki }.to_vec())
}

struct Lines<'a> {
    workspace: &'a Workspace<'a>,
    scheme: Scheme,
    task: &'a ValidatedTask,
}

impl Lines<'_> {
    fn line(&self, subcommand: &str) -> Line {
        self.workspace.program.line(subcommand)
    }

    /// Finds out whether the command has the scheme by making a key. RSA is exempt: every OpenSSL
    /// has it, and its keys are slow to make.
    fn require_support(&self) -> Result<()> {
        if matches!(self.scheme, Scheme::Rsa(..)) {
            return Ok(());
        }
        if self.scheme == Scheme::X25519MlKem768 {
            return unsupported("OpenSSL keeps this key for TLS, and has no file format for it");
        }
        // For these it reads the whole message first, and holds its length in a C int.
        let reads_whole =
            matches!(self.scheme, Scheme::Ed25519 | Scheme::MlDsa(_) | Scheme::SlhDsa128(_));
        if reads_whole && self.task.bytes > c_int::MAX as u64 {
            return unsupported(format!("{NAME} takes less than 2 GiB with this kind of key"));
        }
        let key = self.workspace.folder.join("trial");
        tried(self.genpkey(&key), self.task)?;
        let is_signature = matches!(self.task.operation, Operation::Sign | Operation::Verify);
        if is_signature && self.task.bytes == 0 {
            let line = self.signing(self.line("pkeyutl").file("-inkey", &key));
            let line = line.words(["-sign", "-rawin"]).file("-in", self.workspace.input);
            if let Err(reason) = line.printed() {
                return unsupported(format!("{NAME} cannot take an empty message here ({reason})"));
            }
        }
        Ok(())
    }

    fn genpkey(&self, to: &Path) -> Line {
        let size = size_option(self.scheme)
            .map(|(name, value)| ["-pkeyopt".into(), format!("{name}:{value}")]);
        let line = self.line("genpkey").word("-algorithm").word(key_type(self.scheme));
        line.words(size.into_iter().flatten()).file("-out", to)
    }

    /// Prints the public half of the key in this file.
    fn pubout(&self, key: &Path) -> Line {
        self.line("pkey").file("-in", key).words(["-pubout", "-outform", "DER"])
    }

    fn private_file(&self) -> Result<PathBuf> {
        let key = &self.task.private_key;
        match self.scheme.has_raw_keys() {
            true if key.is_empty() => {
                unsupported("this worker reads the expanded private key, not the seed")
            }
            true => self.workspace.store("private", &wrap_private(self.scheme, key)?),
            false => self.workspace.store("private", key),
        }
    }

    fn pkeyutl(&self, key: &Path) -> Line {
        self.line("pkeyutl").file("-inkey", key).words(["-keyform", "DER"])
    }

    fn private(&self) -> Result<Line> {
        Ok(self.pkeyutl(&self.private_file()?))
    }

    fn public(&self) -> Result<Line> {
        let key = &self.task.public_key;
        let der = if self.scheme.has_raw_keys() { &wrap_public(self.scheme, key)? } else { key };
        Ok(self.pkeyutl(&self.workspace.store("public", der)?).word("-pubin"))
    }

    fn tuned(&self, line: Line) -> Line {
        let options = options(self.scheme).iter();
        options
            .fold(line, |line, (name, value)| line.word("-pkeyopt").word(format!("{name}:{value}")))
    }

    fn signing(&self, line: Line) -> Line {
        self.tuned(line)
            .words(signature_digest(self.scheme).into_iter().flat_map(|name| ["-digest", name]))
    }

    fn on_message(&self, flags: &str, line: Line) -> Script {
        let line = line.words(flags.split(' ')).file("-in", self.workspace.input);
        let api = format!("openssl pkeyutl {flags}");
        Script::of(api, vec![line.file("-out", self.workspace.output)])
    }

    fn keygen(&self) -> Script {
        let (scheme, made) = (self.scheme, self.workspace.output);
        let mut pkcs8 =
            self.line("pkcs8").file("-in", made).words(["-topk8", "-nocrypt", "-outform", "DER"]);
        if matches!(scheme, Scheme::MlKem(_) | Scheme::MlDsa(_)) {
            let family = if matches!(scheme, Scheme::MlKem(_)) { "ml-kem" } else { "ml-dsa" };
            pkcs8 = pkcs8.word("-provparam").word(format!("{family}.output_formats=priv-only"));
        }
        let pubout = self.pubout(made);
        let translate = move |_: &[u8]| {
            let der = pkcs8.printed()?;
            let private = if scheme.has_raw_keys() { unwrap_private(scheme, &der)? } else { &der };
            Ok((Vec::new(), key_pair(private, as_sent(scheme, &pubout.printed()?)?)))
        };
        Script::of("openssl genpkey", vec![self.genpkey(made)]).translated(translate)
    }

    fn export(&self) -> Result<Script> {
        let line = self.pubout(&self.private_file()?).words(["-inform", "DER"]);
        let scheme = self.scheme;
        let translate = move |spki: &[u8]| Ok((as_sent(scheme, spki)?, Fields::default()));
        let lines = vec![line.file("-out", self.workspace.output)];
        Ok(Script::of("openssl pkey -pubout", lines).translated(translate))
    }

    fn verify(&self) -> Result<Script> {
        let signature = self.workspace.store("signature", &self.task.signature)?;
        let line = self.signing(self.public()?).file("-sigfile", &signature).checking_input(true);
        let translate =
            |verdict: &[u8]| match verdict.starts_with(b"Signature Verified Successfully") {
                true => Ok((vec![1], Fields::default())),
                false => Err(failed(format!("{NAME} did not say that the signature was good"))),
            };
        Ok(self.on_message("-verify -rawin", line).translated(translate))
    }

    fn derive(&self, keyed: Line, to: &Path) -> Result<Line> {
        let peer = self.workspace.store("peer", &self.task.peer_key)?;
        Ok(keyed.words(["-derive", "-peerform", "DER"]).file("-peerkey", &peer).file("-out", to))
    }

    fn exchange(&self) -> Result<Script> {
        let made = self.workspace.folder.join("made");
        let derive =
            self.derive(self.line("pkeyutl").file("-inkey", &made), self.workspace.output)?;
        let pubout = self.pubout(&made);
        let translate =
            move |secret: &[u8]| Ok((secret.to_vec(), field("public_key", pubout.printed()?)));
        let api = "openssl genpkey, then pkeyutl -derive";
        Ok(Script::of(api, vec![self.genpkey(&made), derive]).translated(translate))
    }

    fn encapsulate(&self) -> Result<Script> {
        let secret = self.workspace.folder.join("secret");
        let line = self
            .public()?
            .word("-encap")
            .file("-secret", &secret)
            .file("-out", self.workspace.output);
        let translate =
            move |ciphertext: &[u8]| Ok((ciphertext.to_vec(), field("secret", fs::read(&secret)?)));
        Ok(Script::of("openssl pkeyutl -encap", vec![line]).translated(translate))
    }

    fn hybrid(&self) -> Result<Script> {
        let [.., cipher] = hybrid::steps(self.task)?;
        let (secret, digest) =
            (self.workspace.folder.join("secret"), self.workspace.folder.join("digest"));
        let derive = self.derive(self.private()?, &secret)?;
        let hash =
            self.line("dgst").words(["-sha256", "-binary"]).file("-out", &digest).word(&secret);
        let unkeyed =
            directed(enc(self.workspace.program, "aes-128-cbc", &cipher), self.workspace, &cipher);
        let call = move |usage: &mut _| {
            derive.run(usage)?;
            hash.run(usage)?;
            let mut key = fs::read(&digest)?;
            key.truncate(hybrid::KEY_BYTES);
            unkeyed.clone().word("-K").word(hex::encode(key)).run(usage)
        };
        let api = "openssl pkeyutl -derive, then dgst, then enc".into();
        Ok(Script { api, call: Box::new(call), translate: None })
    }
}
