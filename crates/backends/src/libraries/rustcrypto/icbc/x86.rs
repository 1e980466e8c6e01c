//! ICBC on the AES instructions, with all the lanes of a row in flight at once.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array;

use super::kernel::Kernel;

/// AES-256 has 15 round keys, and AES-128 uses the first 11 places.
type RoundKeys = [__m128i; 15];
type Rows = unsafe fn(&RoundKeys, &mut [u8], &[u8], &mut [u8]);

struct X86 {
    api: &'static str,
    keys: RoundKeys,
    /// Set only after checking that this processor has the function's instructions.
    rows: Rows,
}

impl Kernel for X86 {
    fn api(&self) -> &'static str {
        self.api
    }

    fn rows(&self, chain: &mut [u8], input: &[u8], output: &mut [u8]) {
        // SAFETY: the processor was asked for this function's features before it was chosen.
        unsafe { (self.rows)(&self.keys, chain, input, output) }
    }
}

/// FIPS 197, section 5.2. For decryption, the equivalent inverse cipher of section 5.3.5.
#[target_feature(enable = "aes")]
fn expand(key: &[u8], encrypts: bool) -> RoundKeys {
    let substitute = |word: u32| {
        _mm_cvtsi128_si32(_mm_aeskeygenassist_si128::<0>(_mm_set1_epi32(word as i32))) as u32
    };
    let (given, rounds) = (key.len() / 4, key.len() / 4 + 6);
    let mut words = [0; 60];
    for (word, bytes) in words.iter_mut().zip(key.as_chunks().0) {
        *word = u32::from_le_bytes(*bytes);
    }
    let constants = [0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36];
    for (start, constant) in (given..4 * (rounds + 1)).step_by(given).zip(constants) {
        for index in start..words.len().min(start + given) {
            words[index] = words[index - given]
                ^ match index - start {
                    0 => substitute(words[index - 1]).rotate_right(8) ^ constant,
                    4 => substitute(words[index - 1]),
                    _ => words[index - 1],
                };
        }
    }
    let mut keys: RoundKeys = array::from_fn(|round| {
        let word = |index: usize| words[4 * round + index] as i32;
        _mm_setr_epi32(word(0), word(1), word(2), word(3))
    });
    if !encrypts {
        keys[..=rounds].reverse();
        keys[1..rounds].iter_mut().for_each(|key| *key = _mm_aesimc_si128(*key));
    }
    keys
}

/// Writes the kernel for one width of register. `$make` returns it if the processor has it.
macro_rules! kernel {
    (
        $make:ident, $api:literal, [$($feature:tt),+], $register:ty, $widen:expr,
        $xor:ident, $encrypt:ident, $encrypt_last:ident, $decrypt:ident, $decrypt_last:ident
    ) => {
        pub(super) fn $make(key: &[u8], lanes: usize, encrypts: bool) -> Option<Box<dyn Kernel>> {
            const BYTES: usize = size_of::<$register>();
            const BLOCKS: usize = BYTES / 16;

            #[inline(always)]
            fn load(row: &[u8], index: usize) -> $register {
                let bytes = &row[index * BYTES..][..BYTES];
                // SAFETY: the slice is as long as the register, and any bits are valid in one.
                unsafe { bytes.as_ptr().cast::<$register>().read_unaligned() }
            }

            #[inline(always)]
            fn store(row: &mut [u8], index: usize, value: $register) {
                let bytes = &mut row[index * BYTES..][..BYTES];
                // SAFETY: the slice is as long as the register.
                unsafe { bytes.as_mut_ptr().cast::<$register>().write_unaligned(value) }
            }

            /// A row fills `N` registers.
            $(#[target_feature(enable = $feature)])+
            fn encrypt<const N: usize, const ROUNDS: usize>(
                keys: &RoundKeys, chain: &mut [u8], input: &[u8], output: &mut [u8],
            ) {
                let keys = keys.map($widen);
                let mut state: [$register; N] = array::from_fn(|index| load(chain, index));
                let rooms = output.chunks_exact_mut(N * BYTES);
                for (from, to) in input.chunks_exact(N * BYTES).zip(rooms) {
                    for (index, lane) in state.iter_mut().enumerate() {
                        *lane = $xor(*lane, $xor(load(from, index), keys[0]));
                    }
                    for key in &keys[1..ROUNDS] {
                        for lane in &mut state {
                            *lane = $encrypt(*lane, *key);
                        }
                    }
                    for (index, lane) in state.iter_mut().enumerate() {
                        *lane = $encrypt_last(*lane, keys[ROUNDS]);
                        store(to, index, *lane);
                    }
                }
                for (index, lane) in state.into_iter().enumerate() {
                    store(chain, index, lane);
                }
            }

            $(#[target_feature(enable = $feature)])+
            fn decrypt<const N: usize, const ROUNDS: usize>(
                keys: &RoundKeys, chain: &mut [u8], input: &[u8], output: &mut [u8],
            ) {
                let keys = keys.map($widen);
                let mut before = &chain[..N * BYTES];
                let rooms = output.chunks_exact_mut(N * BYTES);
                for (from, to) in input.chunks_exact(N * BYTES).zip(rooms) {
                    let mut state = [keys[0]; N];
                    for (index, lane) in state.iter_mut().enumerate() {
                        *lane = $xor(*lane, load(from, index));
                    }
                    for key in &keys[1..ROUNDS] {
                        for lane in &mut state {
                            *lane = $decrypt(*lane, *key);
                        }
                    }
                    for (index, lane) in state.iter().enumerate() {
                        let last_key = $xor(keys[ROUNDS], load(before, index));
                        store(to, index, $decrypt_last(*lane, last_key));
                    }
                    before = from;
                }
                if let Some(last) = input.rchunks_exact(N * BYTES).next() {
                    chain.copy_from_slice(last);
                }
            }

            fn choose<const N: usize>(key_bytes: usize, encrypts: bool) -> Option<Rows> {
                match (key_bytes, encrypts) {
                    (16, true) => Some(encrypt::<N, 10>),
                    (16, false) => Some(decrypt::<N, 10>),
                    (32, true) => Some(encrypt::<N, 14>),
                    (32, false) => Some(decrypt::<N, 14>),
                    _ => None,
                }
            }

            if !($(is_x86_feature_detected!($feature))&&+) {
                return None;
            }
            let rows = match lanes {
                4 => choose::<{ 4 / BLOCKS }>(key.len(), encrypts),
                8 => choose::<{ 8 / BLOCKS }>(key.len(), encrypts),
                16 => choose::<{ 16 / BLOCKS }>(key.len(), encrypts),
                _ => None,
            }?;
            // SAFETY: `aes` is among the features that were just found.
            Some(Box::new(X86 { api: $api, keys: unsafe { expand(key, encrypts) }, rows }))
        }
    };
}

kernel! {
    vaes, "cipherbench's ICBC on VAES", ["aes", "avx2", "vaes"],
    __m256i, |key| _mm256_broadcastsi128_si256(key), _mm256_xor_si256,
    _mm256_aesenc_epi128, _mm256_aesenclast_epi128, _mm256_aesdec_epi128, _mm256_aesdeclast_epi128
}

kernel! {
    aes_ni, "cipherbench's ICBC on AES-NI", ["aes"],
    __m128i, |key| key, _mm_xor_si128,
    _mm_aesenc_si128, _mm_aesenclast_si128, _mm_aesdec_si128, _mm_aesdeclast_si128
}
