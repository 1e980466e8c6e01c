//! The names that people use for algorithms, from `catalogue/usual-names.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

/// `3DES-CBC` for `des-ede3-cbc`. It also takes a run of an id's parts, such as `des-ede3`.
pub fn usual_name(id: &str) -> String {
    static NAMES: LazyLock<HashMap<String, String>> =
        LazyLock::new(|| crate::parse(include_str!("../../../catalogue/usual-names.toml")));
    let ends = id.match_indices('-').map(|(at, _)| at).chain([id.len()]);
    let (end, first) = match ends.rev().find_map(|end| Some((end, NAMES.get(&id[..end])?))) {
        Some((end, name)) => (end, name.clone()),
        None => {
            let end = id.find('-').unwrap_or(id.len());
            (end, id[..end].to_uppercase())
        }
    };
    match id.get(end + 1..) {
        Some(rest) => format!("{first}-{}", usual_name(rest)),
        None => first,
    }
}
