//! What a response file tests, which only its header's comments and its name say.

use anyhow::{Result, bail, ensure};

const FAMILIES: &str = "AES and TDES in ECB, CBC, CFB, CFB8, OFB and CTR; GCM; CCM; XTS; \
    CMAC; HMAC; SHA-1 and SHA-2";

/// NIST's words for a mode and ours. Each comes before any other that it starts with, or that its
/// files mention too.
const MODES: [(&str, Option<&str>); 23] = [
    ("cfb128", Some("cfb")),
    ("cfb64", Some("cfb")),
    ("cfb8", Some("cfb8")),
    ("cfb1", None),
    ("cfbp", None),
    ("cbci", None),
    ("ofbi", None),
    ("xpn", None),
    ("drbg", None),
    ("kdf", None),
    ("cmac", Some("cmac")),
    ("gcm", Some("gcm")),
    ("xts", Some("xts")),
    ("ecb", Some("ecb")),
    ("cbc", Some("cbc")),
    ("ofb", Some("ofb")),
    ("ctr", Some("ctr")),
    ("hmac", Some("hmac")),
    ("ccm", Some("ccm")),
    // The names of CCM's files give only the test.
    ("vadt", Some("ccm")),
    ("vnt", Some("ccm")),
    ("vpt", Some("ccm")),
    ("vtt", Some("ccm")),
];
const HASHES: [&str; 8] =
    ["sha512-224", "sha512-256", "sha3-256", "sha1", "sha224", "sha256", "sha384", "sha512"];

pub(super) struct Subject {
    /// The cipher or the hash. HMAC's files name their hash section by section.
    pub primitive: &'static str,
    /// Empty for a hash.
    pub mode: &'static str,
    /// The header and the name, in the spelling of `bare`.
    pub words: String,
}

impl Subject {
    pub(super) fn of(header: &str, name: &str) -> Result<Self> {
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
            Some((_, _, Some((_, Some(mode))))) => {
                (if is_tdes { "des-ede3" } else { "aes" }, *mode)
            }
            Some((said, Some(hash), None)) if !said.contains("mac") => (*hash, ""),
            _ => bail!(
                "neither its header nor its name gives an algorithm that is read\n  these are: {FAMILIES}"
            ),
        };
        Ok(Self { primitive, mode, words: format!("{header} {name}") })
    }

    /// Whether it gives some fields once for many cases.
    pub(super) fn shares_fields(&self) -> bool {
        matches!(self.mode, "ccm" | "hmac")
    }
}

pub(super) fn bare(text: &str) -> String {
    text.to_lowercase().replace(['-', '/', '_'], "")
}
