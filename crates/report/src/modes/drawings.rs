//! What the modes do, block by block in characters, and to a picture.

use itertools::Itertools;
use results::{Leak, ModeEffects, ModePictures};

use crate::text::{counted, if_any, listed};
use crate::{Block, Picture, Section};

/// An algorithm's id, and what it was seen to do.
pub(super) type Seen<'a> = (&'a str, &'a ModeEffects);

pub(super) fn damage(seen: &[Seen]) -> Section {
    let line = |seen: &ModeEffects| {
        let (Some(blocks), Some(bits)) = (seen.flip_blocks_changed, seen.flip_bits_changed) else {
            return ("-".repeat(seen.reuse_leaks.len()), "rejected: no plaintext".into());
        };
        let marks = seen.flip_changes.iter().map(|bits| match bits.len() {
            0 => '.',
            1 => '1',
            _ => '#',
        });
        let (bits, blocks) = (counted(bits as usize, "bit"), counted(blocks as usize, "block"));
        (marks.collect(), format!("{bits} in {blocks}"))
    };
    let flipped = seen.first().map(|(_, seen)| {
        let mark = |block| if block == seen.flip_block as usize { 'v' } else { ' ' };
        ("flipped here", (0..seen.reuse_leaks.len()).map(mark).collect())
    });
    let key = "Each mark is one block after decryption: `.` is intact, `1` has one wrong bit, `#` is garbled.";
    Section::keyed("One ciphertext bit flipped", [drawing(flipped, seen, line)], key)
}

pub(super) fn reuse(seen: &[Seen]) -> Section {
    let line = |seen: &ModeEffects| {
        let leaks = &seen.reuse_leaks;
        let marks = leaks.iter().map(|leak| match leak {
            Leak::Nothing => '.',
            Leak::Equality => '=',
            Leak::Xor => 'x',
        });
        let shows = |leak: Option<&Leak>| leak == Some(&Leak::Equality);
        let words = match leaks.iter().filter(|&&leak| leak == Leak::Xor).count() {
            0 if shows(leaks.last()) => "which blocks are equal".into(),
            0 if shows(leaks.first()) => "their common start".into(),
            0 => "only that they differ".into(),
            _ if !leaks.contains(&Leak::Nothing) => "the XOR of the whole messages".into(),
            blocks => format!("common start, XOR of {}", counted(blocks, "block")),
        };
        (marks.collect(), words)
    };
    let key = "Two messages that differ only in their middle half, under one key and one IV or \
        nonce. A block marked `=` is seen to be equal in both. `x` gives away their XOR, so whoever \
        knows one message reads the other. `.` gives no whole block away.";
    Section::keyed("A nonce used twice", [drawing(None, seen, line)], key)
}

/// A line of marks and words for each algorithm, under a line that points at a block.
fn drawing(
    pointer: Option<(&str, String)>,
    seen: &[Seen],
    line: impl Fn(&ModeEffects) -> (String, String),
) -> Block {
    let pointer = pointer.map(|(name, marks)| (name, (marks, String::new())));
    let lines =
        pointer.into_iter().chain(seen.iter().map(|&(id, seen)| (id, line(seen)))).collect_vec();
    let width = lines.iter().map(|(name, _)| name.len()).max().unwrap_or(0).min(40);
    let text = |(name, (marks, words)): &(&str, (String, String))| {
        format!("{:width$}  {marks}  {words}", crate::text::harmless(name)).trim_end().to_owned()
    };
    Block::Verbatim(lines.iter().map(text).join("\n"))
}

pub(super) fn pictures(seen: &[Seen]) -> Vec<Section> {
    let all =
        seen.iter().filter_map(|&(id, seen)| Some((id, seen.pictures.as_ref()?))).collect_vec();
    let Some((_, first)) = all.first() else { return Vec::new() };
    let gallery = |png: fn(&ModePictures) -> Option<&Vec<u8>>| {
        let each = all.iter().filter_map(|(id, pictures)| Some((*id, png(pictures)?)));
        let each = [("original", &first.original)].into_iter().chain(each);
        each.map(|(id, png)| Picture { caption: id.into(), png: png.clone() }).collect_vec()
    };
    let refused = all.iter().filter(|(_, pictures)| pictures.damaged.is_none());
    let refused = if_any(listed(refused.map(|(id, _)| id), 8), |ids| {
        format!("There is no picture for {ids}: the damaged message was rejected.")
    });
    let heading =
        format!("Decrypted after {} were flipped", counted(first.flips, "ciphertext bit"));
    let encrypted = Block::Pictures(gallery(|pictures| Some(&pictures.encrypted)));
    let damaged = Block::Pictures(gallery(|pictures| pictures.damaged.as_ref()));
    vec![
        Section::new("The picture, encrypted", [encrypted]).on_pages(),
        Section::keyed(heading, [damaged], refused).on_pages(),
    ]
}
