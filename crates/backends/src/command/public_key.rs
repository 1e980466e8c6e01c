//! `openssl genpkey`, `pkey` and `pkeyutl`.

use std::ffi::c_int;
use std::fs;
use std::path::{Path, PathBuf};

use protocol::{Fields, Operation};

use super::program::Line;
use super::symmetric::{NAME, directed, enc, tried};
use super::{Script, Setting, Translate};
use crate::calls::{field, key_pair};
use crate::der_keys::{unwrap_private, unwrap_public, wrap_private, wrap_public};
use crate::engine::{Result, failed, unsupported};
use crate::hybrid;
use crate::job::Job;
use crate::openssl_names::{key_type, options, signature_digest, size_option};
use crate::scheme::Scheme;

pub(super) fn script(setting: &Setting, scheme: Scheme, job: &Job) -> Result<Script> {
    let lines = Lines { setting, scheme, job };
    lines.require_support()?;
    match job.operation {
        _ if matches!(scheme, Scheme::Hybrid(_)) => lines.hybrid(),
        Operation::Keygen => Ok(lines.keygen()),
        Operation::Export => lines.export(),
        Operation::Sign => Ok(lines.on_message("-sign -rawin", lines.signing(lines.private()?))),
        Operation::Verify => lines.verify(),
        Operation::Encrypt => Ok(lines.on_message("-encrypt", lines.tuned(lines.public()?))),
        Operation::Decrypt => {
            Ok(lines.on_message("-decrypt", lines.tuned(lines.private()?).judging(true)))
        }
        Operation::Derive => {
            let line = lines.derive(lines.private()?, setting.output)?;
            Ok(in_turn("openssl pkeyutl -derive", vec![line], None))
        }
        Operation::Exchange => lines.exchange(),
        Operation::Encapsulate => lines.encapsulate(),
        Operation::Decapsulate => {
            let line = lines.private()?.word("-decap").file("-in", setting.input).judging(true);
            Ok(in_turn("openssl pkeyutl -decap", vec![line.file("-secret", setting.output)], None))
        }
        Operation::Hash | Operation::Mac => Err(job.missing_from(NAME)),
    }
}

fn in_turn(api: &str, lines: Vec<Line>, translate: Option<Translate>) -> Script {
    let call = Box::new(move |usage: &mut _| lines.iter().try_for_each(|line| line.run(usage)));
    Script { api: api.into(), call, translate }
}

/// Turns a public key that the command wrote into the protocol's encoding.
fn as_sent(scheme: Scheme, spki: &[u8]) -> Result<Vec<u8>> {
    Ok(if scheme.has_raw_keys() { unwrap_public(scheme, spki)? } else { spki }.to_vec())
}

struct Lines<'a> {
    setting: &'a Setting<'a>,
    scheme: Scheme,
    job: &'a Job,
}

impl Lines<'_> {
    fn line(&self, subcommand: &str) -> Line {
        self.setting.program.line(subcommand)
    }

    /// Makes a key to find out, except for RSA, which is slow at that and is always there.
    fn require_support(&self) -> Result<()> {
        if matches!(self.scheme, Scheme::Rsa(..)) {
            return Ok(());
        }
        // For these it reads the whole message first, and holds its length in a C int.
        let reads_whole = matches!(self.scheme, Scheme::Ed25519 | Scheme::MlDsa(_));
        if reads_whole && self.job.bytes > c_int::MAX as u64 {
            return unsupported(format!("{NAME} takes less than 2 GiB with this kind of key"));
        }
        let key = self.setting.folder.join("trial");
        tried(self.genpkey(&key), self.job)?;
        if self.job.bytes == 0 && matches!(self.job.operation, Operation::Sign | Operation::Verify)
        {
            let line = self.signing(self.line("pkeyutl").file("-inkey", &key));
            if let Err(reason) =
                line.words(["-sign", "-rawin"]).file("-in", self.setting.input).printed()
            {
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
        let key = &self.job.private_key;
        match self.scheme.has_raw_keys() {
            true if key.is_empty() => {
                unsupported("this worker reads the expanded private key, not the seed")
            }
            true => self.setting.store("private", &wrap_private(self.scheme, key)?),
            false => self.setting.store("private", key),
        }
    }

    fn pkeyutl(&self, key: &Path) -> Line {
        self.line("pkeyutl").file("-inkey", key).words(["-keyform", "DER"])
    }

    fn private(&self) -> Result<Line> {
        Ok(self.pkeyutl(&self.private_file()?))
    }

    fn public(&self) -> Result<Line> {
        let file = match self.scheme.has_raw_keys() {
            true => {
                self.setting.store("public", &wrap_public(self.scheme, &self.job.public_key)?)?
            }
            false => self.setting.store("public", &self.job.public_key)?,
        };
        Ok(self.pkeyutl(&file).word("-pubin"))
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
        let line = line.words(flags.split(' ')).file("-in", self.setting.input);
        in_turn(
            &format!("openssl pkeyutl {flags}"),
            vec![line.file("-out", self.setting.output)],
            None,
        )
    }

    fn keygen(&self) -> Script {
        let (scheme, made) = (self.scheme, self.setting.output);
        let mut pkcs8 =
            self.line("pkcs8").file("-in", made).words(["-topk8", "-nocrypt", "-outform", "DER"]);
        if scheme.has_raw_keys() {
            let family = if matches!(scheme, Scheme::MlKem(_)) { "ml-kem" } else { "ml-dsa" };
            pkcs8 = pkcs8.word("-provparam").word(format!("{family}.output_formats=priv-only"));
        }
        let pubout = self.pubout(made);
        let translate = move |_: &[u8]| {
            let der = pkcs8.printed()?;
            let private = if scheme.has_raw_keys() { unwrap_private(scheme, &der)? } else { &der };
            Ok((Vec::new(), key_pair(private, as_sent(scheme, &pubout.printed()?)?)))
        };
        in_turn("openssl genpkey", vec![self.genpkey(made)], Some(Box::new(translate)))
    }

    fn export(&self) -> Result<Script> {
        let line = self.pubout(&self.private_file()?).words(["-inform", "DER"]);
        let scheme = self.scheme;
        let translate = move |spki: &[u8]| Ok((as_sent(scheme, spki)?, Fields::default()));
        let lines = vec![line.file("-out", self.setting.output)];
        Ok(in_turn("openssl pkey -pubout", lines, Some(Box::new(translate))))
    }

    fn verify(&self) -> Result<Script> {
        let signature = self.setting.store("signature", &self.job.signature)?;
        let line = self.signing(self.public()?).file("-sigfile", &signature).judging(true);
        let translate =
            |verdict: &[u8]| match verdict.starts_with(b"Signature Verified Successfully") {
                true => Ok((vec![1], Fields::default())),
                false => Err(failed(format!("{NAME} did not say that the signature was good"))),
            };
        Ok(Script {
            translate: Some(Box::new(translate)),
            ..self.on_message("-verify -rawin", line)
        })
    }

    fn derive(&self, keyed: Line, to: &Path) -> Result<Line> {
        let peer = self.setting.store("peer", &self.job.peer_key)?;
        Ok(keyed.words(["-derive", "-peerform", "DER"]).file("-peerkey", &peer).file("-out", to))
    }

    fn exchange(&self) -> Result<Script> {
        let made = self.setting.folder.join("made");
        let derive =
            self.derive(self.line("pkeyutl").file("-inkey", &made), self.setting.output)?;
        let pubout = self.pubout(&made);
        let translate =
            move |secret: &[u8]| Ok((secret.to_vec(), field("public_key", pubout.printed()?)));
        let api = "openssl genpkey, then pkeyutl -derive";
        Ok(in_turn(api, vec![self.genpkey(&made), derive], Some(Box::new(translate))))
    }

    fn encapsulate(&self) -> Result<Script> {
        let secret = self.setting.folder.join("secret");
        let line = self
            .public()?
            .word("-encap")
            .file("-secret", &secret)
            .file("-out", self.setting.output);
        let translate =
            move |ciphertext: &[u8]| Ok((ciphertext.to_vec(), field("secret", fs::read(&secret)?)));
        Ok(in_turn("openssl pkeyutl -encap", vec![line], Some(Box::new(translate))))
    }

    fn hybrid(&self) -> Result<Script> {
        let [.., cipher] = hybrid::steps(self.job)?;
        cipher.require_iv_bytes(16)?;
        let (secret, digest) =
            (self.setting.folder.join("secret"), self.setting.folder.join("digest"));
        let derive = self.derive(self.private()?, &secret)?;
        let hash =
            self.line("dgst").words(["-sha256", "-binary"]).file("-out", &digest).word(&secret);
        let unkeyed =
            directed(enc(self.setting.program, "aes-128-cbc", &cipher), self.setting, &cipher);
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
