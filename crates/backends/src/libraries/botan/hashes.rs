//! Botan's hashes and MACs, which are ready for the next message when one ends.

use super::api::{Api, Digests};
use super::names;
use crate::adapter::engine::{About, Built};
use crate::adapter::engines::hashing::Hasher;
use crate::adapter::ffi::Object;
use crate::adapter::refusal::Result;
use crate::adapter::task::{Family, ValidatedTask};

struct Digest {
    api: &'static Api,
    name: &'static str,
    c: &'static Digests,
    object: Object,
    digest_bytes: usize,
    /// Poly1305's, which serves one message, and SipHash's, which version 2 forgets after one.
    one_time_key: Option<Vec<u8>>,
}

pub(super) fn engine(api: &'static Api, task: &ValidatedTask) -> Built {
    let (is_mac, missing) = (task.family == Family::Mac, || task.missing_from(&api.name));
    let (name, c) =
        if is_mac { ("botan_mac_update", &api.macs) } else { ("botan_hash_update", &api.hashes) };
    let (algorithm, mut digest_bytes) =
        (names::hash_or_mac(task).ok_or_else(|| task.unknown_in(&api.name))?, 0);
    // SAFETY: it takes a C string and makes an object, and that is its destructor.
    let object = unsafe {
        let init = |new| (c.init)(new, algorithm.as_ptr(), 0);
        let object = api.create("", c.destroy, &init).map_err(|_| missing())?;
        api.check(name, (c.output_length)(object.get(), &mut digest_bytes))?;
        object
    };
    let one_time_key = (task.primitive == "poly1305" || task.primitive.starts_with("siphash"))
        .then(|| task.key.clone());
    let digest = Digest { api, name, c, object, digest_bytes, one_time_key };
    if is_mac {
        digest.set_key(&task.key)?;
    }
    digest.into_engine()
}

impl Digest {
    fn set_key(&self, key: &[u8]) -> Result<()> {
        // SAFETY: only a MAC is given a key, which comes with its length.
        let status =
            unsafe { (self.api.c.mac_set_key)(self.object.get(), key.as_ptr(), key.len()) };
        self.api.check("botan_mac_set_key", status)
    }
}

impl Hasher for Digest {
    fn about(&self) -> About {
        About::streaming(self.name).noting(if self.one_time_key.is_some() { "rekeys" } else { "" })
    }

    #[inline]
    fn start(&mut self) -> Result<()> {
        self.one_time_key.as_ref().map_or(Ok(()), |key| self.set_key(key))
    }

    #[inline]
    fn update(&mut self, piece: &[u8]) -> Result<()> {
        // SAFETY: the object is live, and the piece comes with its length.
        let status = unsafe { (self.c.update)(self.object.get(), piece.as_ptr(), piece.len()) };
        self.api.check(self.name, status)
    }

    #[inline]
    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let room = output[..self.digest_bytes].as_mut_ptr();
        // SAFETY: the object is live, and there is room for its digest.
        let status = unsafe { (self.c.r#final)(self.object.get(), room) };
        self.api.check(self.name, status).map(|()| self.digest_bytes)
    }
}
