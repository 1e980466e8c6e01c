//! Which cipher runs in which mode. Each pair costs compile time, so only those in use are here.

use aes::{Aes128, Aes128Dec, Aes128Enc, Aes192Dec, Aes192Enc, Aes256, Aes256Dec, Aes256Enc};
use chacha20::ChaCha20;
use cipher::consts::U16;
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, BlockSizeUser, KeyInit, KeyIvInit};
use des::{Des, TdesEde3};
use rc4::Rc4;
use sha2::digest::block_buffer::BlockSizes;
use sm4::Sm4;
use xts_mode::Xts128;

use super::icbc;
use super::modes::{self, Flow};
use super::support::NAME;
use crate::adapter::engine::{About, Built, Engine, put};
use crate::adapter::message::nonce::after_zeros;
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::{Result, failed};
use crate::adapter::task::ValidatedTask;

trait Encrypts: BlockCipherEncrypt + KeyInit + Send + 'static {}
impl<C: BlockCipherEncrypt + KeyInit + Send + 'static> Encrypts for C {}
trait Decrypts: BlockCipherDecrypt + KeyInit + Send + 'static {}
impl<C: BlockCipherDecrypt + KeyInit + Send + 'static> Decrypts for C {}

pub(super) fn engine(task: &ValidatedTask) -> Built {
    match (task.primitive.as_str(), task.mode.as_str(), task.key.len()) {
        ("aes", "xts", 32) => Xts::<Aes128>::boxed(task),
        ("aes", "xts", 64) => Xts::<Aes256>::boxed(task),
        ("aes", "icbc", 16 | 32) => icbc::engine(task),
        ("aes", _, 16) => aes::<Aes128Enc, Aes128Dec>(task),
        ("aes", _, 24) => aes::<Aes192Enc, Aes192Dec>(task),
        ("aes", _, 32) => aes::<Aes256Enc, Aes256Dec>(task),
        ("des", ..) => classic::<Des, Des>(task),
        ("des-ede3", "ctr", _) => modes::Ctr64::<TdesEde3>::boxed(task),
        ("des-ede3", "cfb8", _) => cfb8::<TdesEde3>(task),
        ("des-ede3", ..) => classic::<TdesEde3, TdesEde3>(task),
        ("bf", "ctr", _) => modes::Ctr64::<blowfish::Blowfish>::boxed(task),
        ("bf", ..) => classic::<blowfish::Blowfish, blowfish::Blowfish>(task),
        ("idea", ..) => classic::<idea::Idea, idea::Idea>(task),
        ("sm4", "ctr", _) => modes::Ctr128::<Sm4>::boxed(task),
        ("sm4", ..) => classic::<Sm4, Sm4>(task),
        ("rc2", ..) => basic::<rc2::Rc2>(task),
        ("rc6", ..) => basic::<rc6::RC6_32_20_16>(task),
        ("cast5", ..) => basic::<cast5::Cast5>(task),
        ("twofish", "xts", 32 | 64) => Xts::<twofish::Twofish>::boxed(task),
        ("serpent", "xts", 32 | 64) => Xts::<serpent::Serpent>::boxed(task),
        ("twofish", ..) => basic::<twofish::Twofish>(task),
        ("serpent", ..) => basic::<serpent::Serpent>(task),
        ("camellia", _, 16) => basic::<camellia::Camellia128>(task),
        ("camellia", _, 24) => basic::<camellia::Camellia192>(task),
        ("camellia", _, 32) => basic::<camellia::Camellia256>(task),
        ("aria", _, 16) => basic::<aria::Aria128>(task),
        ("aria", _, 24) => basic::<aria::Aria192>(task),
        ("aria", _, 32) => basic::<aria::Aria256>(task),
        ("chacha20", "", 32) => {
            Ok(Box::new(ChaChaKey { key: task.key.clone(), nonce: after_zeros(&task.iv) }))
        }
        ("rc4", "", 1..=256) => {
            task.require_iv_bytes(0).and(Ok(Box::new(Rc4Key(task.key.clone()))))
        }
        _ => Err(task.missing_from(NAME)),
    }
}

/// AES has a type for each direction, which spares the key schedule of the other.
fn aes<E: Encrypts<BlockSize = U16>, D: Decrypts>(task: &ValidatedTask) -> Built {
    match task.mode.as_str() {
        "ctr" => modes::Ctr128::<E>::boxed(task),
        "cfb8" => cfb8::<E>(task),
        _ => classic::<E, D>(task),
    }
}

/// The four modes of FIPS 81.
fn classic<E: Encrypts<BlockSize: BlockSizes>, D: Decrypts>(task: &ValidatedTask) -> Built {
    match (task.mode.as_str(), task.encrypts()) {
        ("cfb", true) => modes::CfbEncrypt::<E>::boxed(task),
        ("cfb", false) => modes::CfbDecrypt::<E>::boxed(task),
        ("ofb", _) => modes::Ofb::<E>::boxed(task),
        _ => ecb_or_cbc::<E, D>(task),
    }
}

fn basic<C: Encrypts + Decrypts>(task: &ValidatedTask) -> Built {
    ecb_or_cbc::<C, C>(task)
}

fn ecb_or_cbc<E: Encrypts, D: Decrypts>(task: &ValidatedTask) -> Built {
    match (task.mode.as_str(), task.encrypts()) {
        ("ecb", true) => modes::EcbEncrypt::<E>::boxed(task),
        ("ecb", false) => modes::EcbDecrypt::<D>::boxed(task),
        ("cbc", true) => modes::CbcEncrypt::<E>::boxed(task),
        ("cbc", false) => modes::CbcDecrypt::<D>::boxed(task),
        _ => Err(task.missing_from(NAME)),
    }
}

fn cfb8<E: Encrypts>(task: &ValidatedTask) -> Built {
    match task.encrypts() {
        true => modes::Cfb8Encrypt::<E>::boxed(task),
        false => modes::Cfb8Decrypt::<E>::boxed(task),
    }
}

struct Xts<C> {
    keys: Xts128<C>,
    encrypts: bool,
}

impl<C: Encrypts + Decrypts + BlockSizeUser<BlockSize = U16>> Xts<C> {
    fn boxed(task: &ValidatedTask) -> Built {
        task.require_iv_bytes(16)?;
        let (for_data, for_tweak) = task.key.split_at(task.key.len() / 2);
        let keyed = |key: &[u8]| C::new_from_slice(key).map_err(failed);
        let keys = Xts128::new(keyed(for_data)?, keyed(for_tweak)?);
        Ok(Box::new(Self { keys, encrypts: task.encrypts() }))
    }
}

impl<C: Encrypts + Decrypts + BlockSizeUser<BlockSize = U16>> Engine for Xts<C> {
    fn about(&self) -> About {
        let api = if self.encrypts { "Xts128::encrypt_sector" } else { "Xts128::decrypt_sector" };
        About::in_place(api)
    }

    fn whole(&mut self, tweak: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        let length = put(input, output);
        self.in_place(tweak, output, length)
    }

    fn in_place(&mut self, tweak: &[u8], buffer: &mut [u8], length: usize) -> Result<usize> {
        let tweak = tweak.try_into().map_err(failed)?;
        match self.encrypts {
            true => self.keys.encrypt_sector(&mut buffer[..length], tweak),
            false => self.keys.decrypt_sector(&mut buffer[..length], tweak),
        }
        Ok(length)
    }
}

/// The crate takes the key and the nonce together. A cipher's nonce is the same in each call.
struct ChaChaKey {
    key: Vec<u8>,
    nonce: [u8; 12],
}

impl ChaChaKey {
    fn start(&self) -> Result<impl Flow> {
        ChaCha20::new_from_slices(&self.key, &self.nonce).map(modes::KeyStream).map_err(failed)
    }
}

impl Engine for ChaChaKey {
    fn about(&self) -> About {
        About::streaming("chacha20::ChaCha20").noting("rekeys")
    }

    fn whole(&mut self, _nonce: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.start()?.finish(input, output)
    }

    fn pieces(&mut self, _nonce: &[u8], message: &mut Pieces) -> Result<()> {
        self.start()?.drain(message)
    }
}

/// RC4 has no IV, so each message restarts the key stream by setting the key again.
struct Rc4Key(Vec<u8>);

impl Rc4Key {
    fn start(&self) -> Result<impl Flow> {
        Rc4::new_from_slice(&self.0).map(modes::KeyStream).map_err(failed)
    }
}

impl Engine for Rc4Key {
    fn about(&self) -> About {
        About::streaming("rc4::Rc4").noting("rekeys")
    }

    fn whole(&mut self, _iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.start()?.finish(input, output)
    }

    fn pieces(&mut self, _iv: &[u8], message: &mut Pieces) -> Result<()> {
        self.start()?.drain(message)
    }
}
