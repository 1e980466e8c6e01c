//! What a response file tests, which only its header's comments and its name say. A wrong guess
//! would blame a sound library, so a file that leaves it in doubt is refused.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::names::{self, Name, bare};

const FAMILIES: &str = "AES, TDES and the other block ciphers of `cipherbench list algorithms` \
    in ECB, CBC, CFB, CFB8, OFB, CTR, GCM, CCM, XTS and CMAC; SHA-1, SHA-2 and SHA-3, alone and in HMAC";
const HOW_TO_SAY: &str = "start the file with one comment that says it, such as `# AES CBC`";

/// NIST gives these tests only for AES, and so need not name it.
const AES_TESTS: [&str; 16] = [
    "gfsbox",
    "keysbox",
    "varkey",
    "vartxt",
    "mmt128",
    "mmt192",
    "mmt256",
    "xtsgen",
    "cmacgen",
    "cmacver",
    "gcmencrypt",
    "gcmdecrypt",
    "vadt",
    "vnt",
    "vpt",
    "vtt",
];
const TDES_FILES: [&str; 4] = ["tcbc", "tcfb", "tecb", "tofb"];

pub(super) struct Subject {
    /// The cipher or the hash. It is empty for HMAC, whose files name a hash section by section.
    pub primitive: &'static str,
    /// Empty for a hash.
    pub mode: &'static str,
    /// The header and the name, in the spelling of `bare`.
    pub words: String,
}

impl Subject {
    pub(super) fn of(header: &str, name: &str) -> Result<Self> {
        // A web address says where a file came from, in any letters.
        let without_addresses =
            |line: &str| line.split(' ').filter(|it| !it.contains("://")).join(" ");
        let header = &header.lines().map(without_addresses).join("\n");
        let words = bare(&format!("{header} {name}"));
        ensure!(
            !words.contains("mct") && !words.contains("monte"),
            "it is a Monte Carlo (MCT) file, whose chained tests are not supported; \
             use the known-answer and multi-block files"
        );
        let (hashes_in_header, hashes_in_name) = (names::hashes(header), names::hashes(name));
        let (modes_in_header, mut modes_in_name) = (names::modes(header), names::modes(name));
        // A header that names the algorithm is not overruled by letters in the file's name.
        if !(modes_in_header.is_empty() && hashes_in_header.is_empty()) {
            modes_in_name.retain(|mode| modes_in_header.contains(mode));
        }
        let (primitive, mode) = match settle("mode", modes_in_header, modes_in_name)? {
            Some("hmac") if hashes_in_header.contains(&None) || hashes_in_name.contains(&None) => {
                bail!(not_read())
            }
            Some("hmac") => ("", "hmac"),
            Some(mode) => (cipher(header, name)?, mode),
            None => match settle("hash", hashes_in_header, hashes_in_name)? {
                Some(hash) if !words.contains("kmac") => (hash, ""),
                _ => bail!(not_read()),
            },
        };
        // Our CFB feeds back a whole block.
        let is_wide =
            |row: &catalogue::Algorithm| row.primitive == primitive && row.block_bytes > 8;
        let is_half_block = words.contains("cfb64") && catalogue::algorithms().iter().any(is_wide);
        ensure!(!is_half_block, not_read());
        Ok(Self { primitive, mode, words })
    }

    /// Whether it gives some fields once for many cases.
    pub(super) fn shares_fields(&self) -> bool {
        matches!(self.mode, "ccm" | "hmac")
    }
}

fn cipher(header: &str, name: &str) -> Result<&'static str> {
    // Other ciphers' files say in passing that they are derived from the AESVS.
    let is_aesvs = |line: &str| bare(line.trim_start_matches(['#', ' '])).starts_with("aesvs");
    let mut in_header = names::ciphers(header);
    in_header.extend(header.lines().any(is_aesvs).then_some(Some("aes")));
    if let Some(cipher) = settle("cipher", in_header, names::ciphers(name))? {
        return Ok(cipher);
    }
    if TDES_FILES.iter().any(|start| bare(name).starts_with(start)) {
        return Ok("des-ede3");
    }
    let words = bare(&format!("{header}\n{name}")).replace(' ', "");
    let is_aes = AES_TESTS.iter().any(|test| words.contains(test)) && !words.contains("derived");
    ensure!(is_aes, "neither its header nor its name says which cipher it tests\n  {HOW_TO_SAY}");
    Ok("aes")
}

/// The one that the header and the name agree on, unless both are silent.
fn settle(what: &str, in_header: Vec<Name>, in_name: Vec<Name>) -> Result<Option<&'static str>> {
    let mentioned = in_header.iter().chain(&in_name).unique().copied().collect_vec();
    let allows = |names: &[Name], name: &Name| names.is_empty() || names.contains(name);
    let agreed = mentioned.iter().filter(|name| allows(&in_header, name) && allows(&in_name, name));
    match agreed.collect_vec()[..] {
        _ if mentioned.is_empty() => Ok(None),
        [Some(name)] => Ok(Some(name)),
        _ if mentioned.contains(&None) => bail!(not_read()),
        _ => bail!(
            "its header and its name leave the {what} in doubt: they speak of {}\n  \
             leave only the right one in them",
            mentioned.iter().flatten().join(" and ")
        ),
    }
}

fn not_read() -> String {
    format!("its header and its name give no algorithm that is read\n  these are: {FAMILIES}")
}
