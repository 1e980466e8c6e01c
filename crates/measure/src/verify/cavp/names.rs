//! Finds the names of ciphers, modes and hashes in a file's header or name. `None` stands for one
//! that is known but not read, so that it is never taken for another that is mentioned beside it.

use itertools::Itertools;

pub(super) type Name = Option<&'static str>;

/// In each table, a word comes before any other that is a part of it.
const MODES: [(&str, Name); 30] = [
    ("cfb128", Some("cfb")),
    ("cfb64", Some("cfb")),
    ("cfb8", Some("cfb8")),
    ("cfb1", None),
    ("cfb32", None),
    ("cfbp", None),
    ("cfb", Some("cfb")),
    ("cbci", None),
    ("cbccs", None),
    ("cbccts", None),
    ("pcbc", None),
    ("ofbi", None),
    ("xpn", None),
    ("drbg", None),
    ("kdf", None),
    ("gcmsiv", None),
    ("cbcmac", None),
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

const HASHES: [(&str, Name); 18] = [
    ("sha512224", Some("sha512-224")),
    ("sha512256", Some("sha512-256")),
    ("sha3224", Some("sha3-224")),
    ("sha3256", Some("sha3-256")),
    ("sha3384", Some("sha3-384")),
    ("sha3512", Some("sha3-512")),
    ("sha1", Some("sha1")),
    ("sha224", Some("sha224")),
    ("sha256", Some("sha256")),
    ("sha384", Some("sha384")),
    ("sha512", Some("sha512")),
    ("shake", None),
    ("keccak", None),
    ("blake", None),
    ("md5", None),
    ("ripemd", None),
    ("sm3", None),
    ("streebog", None),
];

const CIPHERS: [(&str, Name); 30] = [
    ("aes", Some("aes")),
    ("desede3", Some("des-ede3")),
    ("desede", Some("des-ede3")),
    ("tripledes", Some("des-ede3")),
    ("triple des", Some("des-ede3")),
    ("tdes", Some("des-ede3")),
    ("tdea", Some("des-ede3")),
    ("3des", Some("des-ede3")),
    ("des3", Some("des-ede3")),
    ("des", Some("des")),
    ("aria", Some("aria")),
    ("blowfish", Some("bf")),
    ("bf", Some("bf")),
    ("camellia", Some("camellia")),
    ("cast5", Some("cast5")),
    ("cast128", Some("cast5")),
    ("idea", Some("idea")),
    ("rc2", Some("rc2")),
    ("rc6", Some("rc6")),
    ("serpent", Some("serpent")),
    ("sm4", Some("sm4")),
    ("sms4", Some("sm4")),
    ("twofish", Some("twofish")),
    ("cast6", None),
    ("gost", None),
    ("kuznyechik", None),
    ("lea", None),
    ("magma", None),
    ("rc5", None),
    ("seed", None),
];

pub(super) fn modes(text: &str) -> Vec<Name> {
    find(&MODES, bare(text), |_, _| true)
}

pub(super) fn hashes(text: &str) -> Vec<Name> {
    find(&HASHES, bare(text), |_, _| true)
}

/// These names are short, and "variable" holds no ARIA: no letters may touch one, but a mode's.
pub(super) fn ciphers(text: &str) -> Vec<Name> {
    let is_letter = |letter: char| letter.is_ascii_alphabetic();
    let stands_alone = |before: &str, after: &str| {
        let mut modes = MODES.iter().map(|(word, _)| word);
        (!before.ends_with(is_letter) || modes.clone().any(|mode| before.ends_with(mode)))
            && (!after.starts_with(is_letter) || modes.any(|mode| after.starts_with(mode)))
    };
    // A hyphen parts words, except in two names.
    let text = text.to_lowercase().replace(['_', '-'], " ").replace("des ede", "desede");
    find(&CIPHERS, text.replace("cast 128", "cast128"), stands_alone)
}

/// `counts` is given the text before and after a word.
fn find(
    table: &[(&str, Name)],
    mut text: String,
    counts: impl Fn(&str, &str) -> bool,
) -> Vec<Name> {
    let mut found = Vec::new();
    for &(word, name) in table {
        let mut places = text.match_indices(word).map(|(at, _)| at);
        if places.any(|at| counts(&text[..at], &text[at + word.len()..])) {
            found.push(name);
            text = text.replace(word, " ");
        }
    }
    found.into_iter().unique().collect()
}

pub(super) fn bare(text: &str) -> String {
    text.to_lowercase().replace(['-', '/', '_'], "")
}
