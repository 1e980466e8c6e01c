//! S-expressions, in which Libgcrypt takes and gives keys, messages and signatures. Each operation
//! reads its key's numbers out of the expression again.

use std::ffi::{CStr, c_int, c_void};
use std::ptr::{from_ref, null, null_mut};

use super::api::{Api, Status};
use crate::adapter::ffi::{Object, Pointer};
use crate::adapter::refusal::{Result, failed, unsupported};

/// The length of a list is kept in 16 bits, and a longer one is cut or ends the process. This leaves
/// room for the words around a message.
const MAX_PART_BYTES: usize = 65_000;
const PUBLIC_KEY: c_int = 1;

type Operation = unsafe extern "C" fn(*mut Pointer, Pointer, Pointer) -> Status;

pub(super) struct Expression {
    api: &'static Api,
    object: Object,
}

pub(super) fn require_room_for(bytes: u64) -> Result<()> {
    match bytes > MAX_PART_BYTES as u64 {
        true => unsupported(format!(
            "Libgcrypt takes this message in an S-expression, so at most {MAX_PART_BYTES} bytes"
        )),
        false => Ok(()),
    }
}

impl Expression {
    /// Each `%b` of the pattern takes one of the parts.
    pub(super) fn new(api: &'static Api, pattern: &CStr, parts: &[&[u8]]) -> Result<Self> {
        assert_eq!(pattern.to_bytes().iter().filter(|&&byte| byte == b'%').count(), parts.len());
        parts.iter().try_for_each(|part| require_room_for(part.len() as u64))?;
        let values: Vec<_> =
            parts.iter().map(|part| (part.len() as c_int, part.as_ptr())).collect();
        let mut arguments: Vec<*const c_void> = Vec::with_capacity(2 * parts.len());
        for (length, address) in &values {
            arguments.extend([from_ref(length).cast::<c_void>(), from_ref(address).cast()]);
        }
        // SAFETY: each `%b` finds pointers to a length and to an address, and copies those bytes.
        unsafe {
            Self::made_by(api, "gcry_sexp_build", &|new| {
                (api.c.sexp_build_array)(new, null_mut(), pattern.as_ptr(), arguments.as_ptr())
            })
        }
    }

    /// # Safety
    /// Where `make` succeeds, it leaves a new expression.
    unsafe fn made_by(
        api: &'static Api,
        function: &str,
        make: &dyn Fn(*mut Pointer) -> Status,
    ) -> Result<Self> {
        // SAFETY: that is the destructor of an expression.
        Ok(Self { api, object: unsafe { api.create(function, api.c.sexp_release, make) }? })
    }

    /// The value of the first list, at any depth, that starts with this name.
    pub(super) fn part(&self, name: &CStr) -> Result<Vec<u8>> {
        let (c, mut length) = (&self.api.c, 0);
        let absent = || failed(format!("Libgcrypt's result has no {name:?}"));
        // SAFETY: the list is a new expression, and the data lives as long as it does.
        unsafe {
            let list = (c.sexp_find_token)(self.object.get(), name.as_ptr(), 0);
            let list = Object::new(list, Some(c.sexp_release)).ok_or_else(absent)?;
            let data = (c.sexp_nth_data)(list.get(), 1, &mut length);
            if data.is_null() {
                return Err(absent());
            }
            Ok(std::slice::from_raw_parts(data, length).to_vec())
        }
    }

    /// A new key of the kind that this describes.
    pub(super) fn generate(&self) -> Result<Self> {
        let generate = self.api.c.pk_genkey;
        // SAFETY: it reads one live expression, and makes another.
        unsafe {
            Self::made_by(self.api, "gcry_pk_genkey", &|new| generate(new, self.object.get()))
        }
    }

    /// The public key of this key on a curve, with all the numbers of the curve.
    pub(super) fn public_point(&self) -> Result<Self> {
        let (api, c) = (self.api, &self.api.c);
        // SAFETY: the first makes a context, and that is its destructor. The second reads it.
        unsafe {
            let read = |new| (c.mpi_ec_new)(new, self.object.get(), null());
            let context = api.create("gcry_mpi_ec_new", c.ctx_release, &read)?;
            let write = |new| (c.pubkey_get_sexp)(new, PUBLIC_KEY, context.get());
            Self::made_by(api, "gcry_pubkey_get_sexp", &write)
        }
    }

    pub(super) fn sign(&self, data: &Self) -> Result<Self> {
        self.apply("gcry_pk_sign", self.api.c.pk_sign, data)
    }

    pub(super) fn encrypt(&self, data: &Self) -> Result<Self> {
        self.apply("gcry_pk_encrypt", self.api.c.pk_encrypt, data)
    }

    pub(super) fn decrypt(&self, data: &Self) -> Result<Self> {
        self.apply("gcry_pk_decrypt", self.api.c.pk_decrypt, data)
    }

    pub(super) fn verifies(&self, signature: &Self, data: &Self) -> bool {
        let [signature, data, key] = [signature, data, self].map(|each| each.object.get());
        // SAFETY: all three are live.
        unsafe { (self.api.c.pk_verify)(signature, data, key) == 0 }
    }

    fn apply(&self, name: &str, operation: Operation, data: &Self) -> Result<Self> {
        let (data, key) = (data.object.get(), self.object.get());
        // SAFETY: each of these operations reads two live expressions, and makes another.
        unsafe { Self::made_by(self.api, name, &|new| operation(new, data, key)) }
    }
}
