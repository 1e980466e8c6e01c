//! Sizes, as users read them.

/// A size in the unit that it was most likely typed in: `16 KiB`, `2.6 MB`.
pub fn size(bytes: u64) -> String {
    let binary = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| {
        bytes.trailing_zeros() >= *shift && (1..1000).contains(&(bytes >> shift))
    });
    if let Some((shift, unit)) = binary {
        return format!("{} {unit}", bytes >> shift);
    }
    let (scale, unit) = match bytes {
        0..10_000 => return format!("{bytes} B"),
        10_000..1_000_000 => (1e3, "KB"),
        1_000_000..1_000_000_000 => (1e6, "MB"),
        _ => (1e9, "GB"),
    };
    let number = format!("{:.3}", bytes as f64 / scale);
    format!("{} {unit}", number.trim_end_matches('0').trim_end_matches('.'))
}
