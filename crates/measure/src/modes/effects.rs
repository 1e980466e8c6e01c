//! The experiments. They look only at the bytes that come back, never at what the mode is.

use fastrand::Rng;
use itertools::{Itertools, izip};
use results::{Leak, ModeEffects};

use super::cipher::{Cipher, flipped};
use crate::Fault;

/// Fixed, so that every run on every backend gives the same figures.
pub(super) const SEED: u64 = 1;
/// Enough for damage in the middle to reach the next block of one lane in sixteen.
const BLOCKS: usize = 40;
const AVALANCHE_TRIALS: u32 = 128;

pub(super) fn observe(cipher: &Cipher) -> Result<ModeEffects, Fault> {
    let random = &mut Rng::with_seed(SEED);
    let block = cipher.block_bytes();
    let message = draw(random, BLOCKS * block);

    let (flip_block, flip_bit) = (BLOCKS / 2, block * 8 / 2);
    let damaged = cipher.damage(&message, &[flip_block * block * 8 + flip_bit])?;
    let changes = damaged.map(|damaged| {
        let blocks = message.chunks(block).zip(damaged.chunks(block));
        blocks.map(|(sent, got)| differing_bits(sent, got)).collect_vec()
    });
    let count = |each: fn(&Vec<u32>) -> u32| Some(changes.as_ref()?.iter().map(each).sum());

    let repeated = cipher.encrypt(&message[..block].repeat(BLOCKS))?;
    let (padding_bytes, tag_bytes) = growth(cipher, &message)?;
    let is_implied = cipher.algorithm.mode_facts().is_some_and(|mode| mode.implied_iv);
    let iv_bytes = if is_implied { 0 } else { cipher.task.iv.len() as u32 };
    let (avalanche_key, avalanche_input) = avalanche(cipher, random)?;
    Ok(ModeEffects {
        block_bytes: block as u32,
        message_blocks: BLOCKS as u32,
        flip_block: flip_block as u32,
        flip_bit: flip_bit as u32,
        flip_detected: changes.is_none(),
        flip_blocks_changed: count(|bits| u32::from(!bits.is_empty())),
        flip_bits_changed: count(|bits| bits.len() as u32),
        flip_changes: changes.unwrap_or_default(),
        repeats_visible: !repeated.chunks_exact(block).all_unique(),
        overhead_bytes: padding_bytes + iv_bytes + tag_bytes,
        padding_bytes,
        iv_bytes,
        tag_bytes,
        reuse_leaks: reuse(cipher, &message, random)?,
        avalanche_key,
        avalanche_input,
        avalanche_trials: AVALANCHE_TRIALS,
        ..ModeEffects::default()
    })
}

/// The padding and the tag of a message of whole blocks. One byte less needs the least padding,
/// which is one byte, while a tag is the same for both.
fn growth(cipher: &Cipher, message: &[u8]) -> Result<(u32, u32), Fault> {
    let added = |message: &[u8]| Ok::<_, Fault>(cipher.encrypt(message)?.len() - message.len());
    let (whole, short) = (added(message)? as u32, added(&message[1..])? as u32);
    let padding = if whole > short { whole - short + 1 } else { 0 };
    Ok((padding, whole.saturating_sub(padding)))
}

/// Encrypts, under the same key and IV, a second message that differs in its middle half.
fn reuse(cipher: &Cipher, first: &[u8], random: &mut Rng) -> Result<Vec<Leak>, Fault> {
    let (block, quarter) = (cipher.block_bytes(), first.len() / 4);
    let mut second = first.to_vec();
    random.fill(&mut second[quarter..3 * quarter]);
    let sealed = (cipher.encrypt(first)?, cipher.encrypt(&second)?);
    let [a, b, sealed_a, sealed_b] =
        [first, &second, &sealed.0, &sealed.1].map(|it| it.chunks(block));
    let leak = |(a, b, sealed_a, sealed_b)| match differing_bits(sealed_a, sealed_b) {
        seen if seen != differing_bits(a, b) => Leak::Nothing,
        seen if seen.is_empty() => Leak::Equality,
        _ => Leak::Xor,
    };
    Ok(izip!(a, b, sealed_a, sealed_b).map(leak).collect())
}

/// The mean share of one block that changes with one key bit, and with one plaintext bit.
fn avalanche(cipher: &Cipher, random: &mut Rng) -> Result<(f64, f64), Fault> {
    let block = cipher.block_bytes();
    let (mut by_key, mut by_input) = (0, 0);
    for _ in 0..AVALANCHE_TRIALS {
        let (key, input) = (draw(random, cipher.task.key.len()), draw(random, block));
        let mut nudged = |bytes: &[u8]| flipped(bytes, &[random.usize(..bytes.len() * 8)]);
        let before = cipher.encrypt_under(&key, &input)?;
        let changed = |after: Vec<u8>| differing_bits(&before[..block], &after).len();
        by_key += changed(cipher.encrypt_under(&nudged(&key), &input)?);
        by_input += changed(cipher.encrypt_under(&key, &nudged(&input))?);
    }
    let share = |bits| bits as f64 / (block * 8) as f64 / f64::from(AVALANCHE_TRIALS);
    Ok((share(by_key), share(by_input)))
}

fn draw(random: &mut Rng, count: usize) -> Vec<u8> {
    std::iter::repeat_with(|| random.u8(..)).take(count).collect()
}

/// Their places, as far as the shorter of the two goes.
fn differing_bits(ours: &[u8], theirs: &[u8]) -> Vec<u32> {
    let differs = |&bit: &usize| (ours[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8)) != 0;
    (0..ours.len().min(theirs.len()) * 8).filter(differs).map(|bit| bit as u32).collect()
}
