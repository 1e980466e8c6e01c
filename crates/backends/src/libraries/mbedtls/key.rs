//! A key in PSA's store.
//!
//! Before 3.6.1 the store has 32 slots, and a worker may hold more cases than that. So a full
//! store is emptied, and each key that is used again is imported again.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::api::{Algorithm, Api, INSUFFICIENT_MEMORY, KeyId};
use crate::adapter::engines::split::lock;
use crate::adapter::ffi::Pointer;
use crate::adapter::refusal::Result;

/// Exporting, encrypting, decrypting, signing, verifying and deriving.
const EVERY_USE: u32 = 0x0001 | 0x0100 | 0x0200 | 0x0400 | 0x0800 | 0x4000;
const NOT_STORED: KeyId = 0;

/// What a key is, and what it is for.
#[derive(Clone, Copy)]
pub(super) struct Attributes {
    /// `psa_key_type_t`
    pub(super) kind: u16,
    /// 0 where the key itself tells.
    pub(super) bits: u16,
    pub(super) algorithm: Algorithm,
}

/// `psa_key_attributes_t`, whose setters are all inline functions of the header. Zeros are the
/// defaults of its other fields, and make the key volatile.
#[repr(C, align(8))]
struct Laid {
    kind: u16,
    bits: u16,
    words: [u32; 31],
}

impl Attributes {
    fn pass(self, api: &Api, call: impl FnOnce(Pointer) -> c_int) -> c_int {
        let mut laid = Laid { kind: self.kind, bits: self.bits, words: [0; _] };
        // The lifetime comes first. Before 3.6 the key's id is next, and then its policy.
        let policy = if api.is_from_3_6 { 1 } else { 2 };
        laid.words[policy..][..2].copy_from_slice(&[EVERY_USE, self.algorithm]);
        call((&raw mut laid).cast())
    }
}

pub(super) struct Key {
    api: &'static Api,
    attributes: Attributes,
    bytes: Vec<u8>,
    id: Arc<AtomicU32>,
}

impl Key {
    pub(super) fn import(api: &'static Api, attributes: Attributes, bytes: &[u8]) -> Result<Self> {
        let key = Self { api, attributes, bytes: bytes.to_vec(), id: Arc::default() };
        key.id().map(|_| key)
    }

    /// Its id is good until another key is stored.
    pub(super) fn generate(api: &'static Api, attributes: Attributes) -> Result<Self> {
        let key = Self { api, attributes, bytes: Vec::new(), id: Arc::default() };
        // SAFETY: it reads the attributes, and writes an id.
        key.store("psa_generate_key", &|laid, id| unsafe { (api.psa.generate_key)(laid, id) })?;
        Ok(key)
    }

    #[inline]
    pub(super) fn id(&self) -> Result<KeyId> {
        match self.id.load(Relaxed) {
            // SAFETY: it reads the attributes and the bytes, which have their length.
            NOT_STORED => self.store("psa_import_key", &|laid, id| unsafe {
                (self.api.psa.import_key)(laid, self.bytes.as_ptr(), self.bytes.len(), id)
            }),
            id => Ok(id),
        }
    }

    pub(super) fn private_bytes(&self, room: usize) -> Result<Vec<u8>> {
        self.export(self.api.psa.export_key, room)
    }

    pub(super) fn public_bytes(&self, room: usize) -> Result<Vec<u8>> {
        self.export(self.api.psa.export_public_key, room)
    }

    fn export(
        &self,
        export: unsafe extern "C" fn(KeyId, *mut u8, usize, *mut usize) -> c_int,
        room: usize,
    ) -> Result<Vec<u8>> {
        let (mut bytes, mut length) = (vec![0; room], 0);
        // SAFETY: the room comes with its length.
        let status = unsafe { export(self.id()?, bytes.as_mut_ptr(), room, &mut length) };
        bytes.truncate(length);
        self.api.check("exporting a key", status).map(|()| bytes)
    }

    fn store(&self, function: &str, make: &dyn Fn(Pointer, &mut KeyId) -> c_int) -> Result<KeyId> {
        let (api, mut stored, mut id) = (self.api, lock(&self.api.stored), NOT_STORED);
        let mut status = self.attributes.pass(api, |laid| make(laid, &mut id));
        if status == INSUFFICIENT_MEMORY {
            stored.drain(..).for_each(|other| destroy(api, &other));
            status = self.attributes.pass(api, |laid| make(laid, &mut id));
        }
        api.check(function, status)?;
        self.id.store(id, Relaxed);
        stored.push(self.id.clone());
        Ok(id)
    }
}

fn destroy(api: &Api, id: &AtomicU32) {
    // SAFETY: it takes any id, and does nothing for 0.
    unsafe { (api.psa.destroy_key)(id.swap(NOT_STORED, Relaxed)) };
}

impl Drop for Key {
    fn drop(&mut self) {
        lock(&self.api.stored).retain(|other| !Arc::ptr_eq(other, &self.id));
        destroy(self.api, &self.id);
    }
}
