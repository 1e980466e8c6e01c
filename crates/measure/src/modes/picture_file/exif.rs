//! Finds which way up a camera was held.

const ORIENTATION_TAG: u32 = 0x112;
const ENTRY_BYTES: usize = 12;

/// `tiff` is the Exif data, from its mark of byte order on.
pub(super) fn orientation(tiff: &[u8]) -> Option<u32> {
    let number = |at: usize, bytes: usize| {
        let digits = tiff.get(at..)?.get(..bytes)?.iter();
        let append = |number, &digit: &u8| number << 8 | u32::from(digit);
        Some(if tiff.starts_with(b"II") { digits.rfold(0, append) } else { digits.fold(0, append) })
    };
    let directory = number(4, 4)? as usize;
    let mut entries = (0..number(directory, 2)? as usize).map(|n| directory + 2 + n * ENTRY_BYTES);
    number(entries.find(|&entry| number(entry, 2) == Some(ORIENTATION_TAG))? + 8, 2)
}
