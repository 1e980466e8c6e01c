//! The look-up tables and round keys that the kernel is given (FIPS 197).

use std::array;

const S_BOX: [u8; 256] = s_box();

/// The product in AES's field.
const fn multiply(mut a: u8, mut b: u8) -> u8 {
    let mut product = 0;
    while b > 0 {
        product ^= a * (b & 1);
        a = (a << 1) ^ (0x1b * (a >> 7));
        b >>= 1;
    }
    product
}

const fn s_box() -> [u8; 256] {
    // The powers of 3 are all of the field but 0, and 0xf6 is the inverse of 3.
    let (mut table, mut value, mut inverse) = ([0x63; 256], 1, 1_u8);
    loop {
        let (once, twice) = (inverse.rotate_left(1), inverse.rotate_left(2));
        table[value as usize] ^=
            inverse ^ once ^ twice ^ once.rotate_left(2) ^ twice.rotate_left(2);
        (value, inverse) = (multiply(value, 3), multiply(inverse, 0xf6));
        if value == 1 {
            return table;
        }
    }
}

/// What MixColumns, or its inverse, makes of a column that holds only this first byte.
fn mixed(byte: u8, is_inverse: bool) -> u32 {
    let factors = if is_inverse { [14, 9, 13, 11] } else { [2, 1, 1, 3] };
    u32::from_le_bytes(factors.map(|factor| multiply(byte, factor)))
}

/// SubBytes and MixColumns in one, for the first byte of a column.
pub(super) fn round_table(is_inverse: bool) -> [u32; 256] {
    if !is_inverse {
        return S_BOX.map(|byte| mixed(byte, false));
    }
    let mut table = [0; 256];
    (0..=255).zip(S_BOX).for_each(|(byte, place)| table[usize::from(place)] = mixed(byte, true));
    table
}

/// In the order of their use. Those for decryption are the equivalent inverse cipher's.
pub(super) fn round_keys(key: &[u8], is_inverse: bool) -> Vec<[u32; 4]> {
    let substitute =
        |word: u32| u32::from_le_bytes(word.to_le_bytes().map(|byte| S_BOX[usize::from(byte)]));
    let mut words: Vec<_> = key.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (key_words, mut constant) = (words.len(), 1);
    let rounds = key_words + 6;
    for at in key_words..4 * (rounds + 1) {
        let mut word = words[at - 1];
        if at % key_words == 0 {
            word = substitute(word.rotate_right(8)) ^ u32::from(constant);
            constant = multiply(constant, 2);
        } else if (key_words, at % key_words) == (8, 4) {
            word = substitute(word);
        }
        words.push(words[at - key_words] ^ word);
    }
    let mut keys = words.as_chunks().0.to_vec();
    if is_inverse {
        keys.reverse();
        keys[1..rounds].as_flattened_mut().iter_mut().for_each(|word| *word = unmixed(*word));
    }
    keys
}

fn unmixed(column: u32) -> u32 {
    let [a, b, c, d] =
        array::from_fn(|row| mixed(column.to_le_bytes()[row], true).rotate_left(8 * row as u32));
    a ^ b ^ c ^ d
}
