//! The names that users type. Those of other tools are as their own manuals spell them.

use catalogue::{algorithms, find, names_in, note_on, search, select, vocabularies};
use itertools::Itertools;

fn ids(pattern: &str) -> String {
    select(pattern).unwrap().iter().map(|row| &row.id).join(" ")
}

fn error(typed: &str) -> String {
    select(typed).unwrap_err().to_string()
}

#[test]
fn every_id_and_alias_selects_its_own_algorithm_alone() {
    for row in algorithms() {
        for name in row.aliases.iter().chain([&row.id]) {
            assert_eq!(ids(name), row.id);
        }
    }
}

#[test]
fn common_spellings_work() {
    assert_eq!(ids("AES-128-CBC"), "aes-128-cbc");
    assert_eq!(ids("aes256_gcm"), "aes-256-gcm");
    assert_eq!(ids("SHA-256"), "sha256");
    assert_eq!(ids("3des-cbc"), "des-ede3-cbc");
    assert_eq!(ids("blowfish-ecb"), "bf-ecb");
    assert_eq!(ids("camellia-cbc"), "camellia-128-cbc");
    assert_eq!(ids("AES-*-gcm"), "aes-128-gcm aes-192-gcm aes-256-gcm");
    assert_eq!(ids("kem"), "ml-kem-512 ml-kem-768 ml-kem-1024 x25519-ml-kem-768");
}

#[test]
fn other_tools_names_select_what_they_mean_there() {
    for (name, meant) in [
        ("aes-128-cfb128", "aes-128-cfb"),
        ("ecdhx25519", "x25519"),
        ("aes256", "aes-256-cbc"),
        ("hmac(sha256)", "hmac-sha256"),
        ("ECDHE-RSA-AES256-GCM-SHA384", "aes-256-gcm"),
        ("AES_192/GCM/NoPadding", "aes-192-gcm"),
        ("DESede/CBC/PKCS5Padding", "des-ede3-cbc"),
        ("SHA384withECDSA", "ecdsa-p384-sha384"),
        ("TLS_AES_128_GCM_SHA256", "aes-128-gcm"),
        ("TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA", "aes-256-cbc hmac-sha1"),
        ("X25519MLKEM768", "x25519-ml-kem-768"),
        ("aes256-gcm@openssh.com", "aes-256-gcm"),
        ("hmac-sha2-256-etm@openssh.com", "hmac-sha256"),
        ("ES256", "ecdsa-p256-sha256"),
        ("hs512", "hmac-sha512"),
        ("EdDSA", "ed25519"),
        ("A128GCM", "aes-128-gcm"),
        ("serpent-xts-plain64", "serpent-xts"),
        ("xchacha12,aes-adiantum-plain64", "adiantum"),
        ("kyber768", "ml-kem-768"),
    ] {
        assert_eq!(ids(name), meant, "{name}");
    }
}

#[test]
fn a_name_that_leaves_the_size_or_the_mode_open_selects_them_all() {
    assert_eq!(ids("AES/GCM/NoPadding"), "aes-128-gcm aes-192-gcm aes-256-gcm");
    assert_eq!(ids("aes-xts-plain64"), "aes-128-xts aes-256-xts");
    assert_eq!(ids("aes-siv"), "aes-128-siv aes-256-siv");
    assert_eq!(ids("RS256"), "rsa-2048-pkcs1-sha256 rsa-3072-pkcs1-sha256 rsa-4096-pkcs1-sha256");
    assert_eq!(ids("rsa3072"), "rsa-3072-pkcs1-sha256 rsa-3072-pss-sha256 rsa-3072-oaep-sha256");
    assert_eq!(ids("DESede"), ids("des-ede3-*"));
    assert_eq!(ids("DES"), "des-ecb des-cbc des-cfb des-ofb");
    assert!(ids("aes-256").contains("aes-256-gcm"));
}

/// Our own names come first, so one of them could hide another tool's meaning.
#[test]
fn every_other_name_selects_all_that_the_data_says() {
    for other in vocabularies().iter().flat_map(|vocabulary| &vocabulary.names) {
        let selected = select(&other.name).unwrap_or_default();
        let is_selected = |id: &String| selected.iter().any(|row| row.id == *id);
        assert!(other.algorithms.iter().all(|row| is_selected(&row.id)), "{}", other.name);
        assert_eq!(selected.is_empty(), other.algorithms.is_empty(), "{}", other.name);
        assert!(other.note.iter().all(|note| note.ends_with('.')), "{:?}", other.note);
    }
}

#[test]
fn each_vocabulary_gives_its_usual_name_for_an_algorithm() {
    for (vocabulary, id, name) in [
        ("tls", "aes-256-gcm", Some("TLS_AES_256_GCM_SHA384")),
        ("tls", "ecdh-p256", Some("secp256r1")),
        ("openssh", "hmac-sha512", Some("hmac-sha2-512-etm@openssh.com")),
        ("openssh", "aes-192-gcm", None),
        ("jose", "rsa-3072-pss-sha256", Some("PS256")),
        ("cryptsetup", "aes-256-xts", Some("aes-xts-plain64")),
        ("java", "aes-128-icbc4", None),
        ("java", "aes-128-gcm", Some("AES/GCM/NoPadding")),
    ] {
        let vocabulary = vocabularies().iter().find(|own| own.id == vocabulary).unwrap();
        let usual = vocabulary.names_of(find(id).unwrap()).next();
        assert_eq!(usual.map(|other| other.name.as_str()), name, "{id}");
    }
}

#[test]
fn a_name_for_something_else_than_is_measured_has_a_note() {
    assert!(note_on("Kyber-768").unwrap().contains("do not work with each other"));
    assert!(note_on("chacha20-poly1305@openssh.com").is_some());
    assert_eq!([note_on("ml-kem-768"), note_on("chacha20-poly1305"), note_on("HS256")], [None; 3]);
}

#[test]
fn a_known_name_that_we_lack_is_said_to_be_so() {
    for name in ["RS384", "ES512", "aes-128-cfb1", "ssh-rsa", "xchacha20,aes-adiantum-plain64"] {
        assert!(error(name).contains("not among the algorithms"), "{name}");
    }
}

#[test]
fn a_slip_gets_a_hint() {
    for (typed, hint) in [
        ("aes-265-gcm", "aes-256-gcm"),
        ("aes-128-cbd", "aes-128-cbc"),
        ("sha3", "sha3-*"),
        ("serpant-xts", "serpent-xts"),
        ("aes-xts-plain46", "aes-xts-plain64"),
        ("RS265", "RS256"),
        ("signatures", "signature"),
    ] {
        assert!(error(typed).contains(&format!("did you mean `{hint}`?")), "{}", error(typed));
    }
}

#[test]
fn a_hint_never_changes_the_mode_or_the_kind() {
    for typed in
        ["serpent-ctr", "sm4-ccm", "sm4-xts", "aes-128-eax", "des-cfb8", "hmac-sm3", "zzzzzzzz"]
    {
        assert!(!error(typed).contains("did you mean"), "{}", error(typed));
    }
    // Every cipher in every mode that it lacks.
    let ciphers = select("cipher").unwrap().into_iter().chain(select("aead").unwrap());
    let ciphers = ciphers.filter_map(|row| Some((row.id.strip_suffix(&row.mode)?, &row.mode)));
    let (stems, modes): (Vec<_>, Vec<_>) = ciphers.filter(|(stem, _)| stem.ends_with('-')).unzip();
    let modes = modes.into_iter().unique().collect_vec();
    for (stem, mode) in stems.into_iter().unique().cartesian_product(modes) {
        let Err(error) = select(&format!("{stem}{mode}")) else { continue };
        let error = error.to_string();
        let Some((_, hints)) = error.split_once("did you mean ") else { continue };
        for hint in hints.split_once('?').unwrap().0.split(" or ") {
            let offered = select(hint.trim_matches('`')).unwrap();
            assert!(offered.iter().all(|row| row.mode == *mode), "{error}");
        }
    }
}

#[test]
fn a_comma_ends_a_name_unless_it_is_part_of_one() {
    let words = ["sha256", "xchacha12", "aes-adiantum-plain64", "aes-xts"].map(String::from);
    assert_eq!(names_in(&words), ["sha256", "xchacha12,aes-adiantum-plain64", "aes-xts"]);
}

#[test]
fn a_search_also_takes_part_of_a_name_or_a_vocabulary() {
    let found = |pattern| search(pattern).unwrap().iter().map(|row| &row.id).join(" ");
    assert_eq!(found("icbc4"), "aes-128-icbc4 aes-256-icbc4");
    assert_eq!(found("*-etm@*"), "hmac-sha1 hmac-sha256 hmac-sha512");
    assert!(found("cryptsetup").contains("adiantum") && !found("cryptsetup").contains("sha256"));
    assert!(search("zzzzzzzz").is_err());
}

#[test]
fn a_colon_ends_a_name_unless_it_is_part_of_one() {
    let list = "ECDHE-RSA-AES128-GCM-SHA256:aes-cbc-essiv:sha256:X25519:".to_owned();
    assert_eq!(
        names_in(&[list]),
        ["ECDHE-RSA-AES128-GCM-SHA256", "aes-cbc-essiv:sha256", "X25519"]
    );
    for rule in ["HIGH", "!aNULL", "ECDHE+AESGCM", "@SECLEVEL=2"] {
        assert!(error(rule).contains("openssl ciphers"), "{rule}");
    }
}

#[test]
fn two_key_3des_is_not_taken_for_javas_three_key_one() {
    for name in ["des-ede", "DES_EDE", "des-ede-cbc"] {
        assert!(error(name).contains("two keys"), "{name}");
    }
    assert!(ids("desede").contains("des-ede3-cbc"));
}

#[test]
fn only_a_name_that_selects_cbc_alone_is_said_to_mean_it() {
    for cipher in ["aes", "aria", "camellia"] {
        let (joined, apart) = (format!("{cipher}256"), format!("{cipher}-256"));
        assert_eq!(ids(&joined), format!("{apart}-cbc"));
        assert!(note_on(&joined).unwrap().contains("means CBC"));
        assert_eq!((ids(&apart), note_on(&apart)), (ids(&format!("{apart}-*")), None));
    }
}

#[test]
fn a_name_whose_output_is_not_ours_says_so_and_is_not_listed_as_ours() {
    for (name, difference) in
        [("SIPHASH", "128 bits"), ("RSA/ECB/OAEPWithSHA-256AndMGF1Padding", "SHA-1")]
    {
        assert!(note_on(name).unwrap().contains(difference));
        let row = select(name).unwrap()[0];
        let mut listed = vocabularies().iter().flat_map(|vocabulary| vocabulary.names_of(row));
        assert!(listed.all(|other| other.name != name), "{name}");
    }
}

/// An id or alias of ours that is spelt the same would hide it.
#[test]
fn every_note_is_given_for_its_name() {
    for other in vocabularies().iter().flat_map(|vocabulary| &vocabulary.names) {
        assert!(other.note.is_none() || note_on(&other.name).is_some(), "{}", other.name);
    }
}

#[test]
fn blowfish_has_a_counter_mode_at_each_key_size() {
    assert_eq!(ids("Blowfish/CTR/NoPadding"), "bf-ctr bf-192-ctr bf-256-ctr");
    assert_eq!(ids("blowfish-ctr"), "bf-ctr");
}
