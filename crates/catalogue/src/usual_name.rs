//! The names that people use for algorithms, from `catalogue/usual-names.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

/// `3DES-CBC` for `des-ede3-cbc`. It also takes a run of an id's parts, such as `des-ede3`.
pub fn usual_name(id: &str) -> String {
    static NAMES: LazyLock<HashMap<String, String>> =
        LazyLock::new(|| crate::parse(include_str!("../../../catalogue/usual-names.toml")));
    let ends = id.match_indices('-').map(|(at, _)| at).chain([id.len()]);
    let named = ends.rev().find_map(|end| Some((end, NAMES.get(&id[..end])?.clone())));
    let first_part = id.split('-').next().unwrap_or(id);
    let (end, first) = named.unwrap_or((first_part.len(), first_part.to_uppercase()));
    match id.get(end + 1..) {
        Some(rest) => format!("{first}-{}", usual_name(rest)),
        None => first,
    }
}
