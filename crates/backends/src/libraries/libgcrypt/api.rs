//! Libgcrypt's functions, and its initialisation. Success is 0.

use std::ffi::{CStr, c_char, c_int, c_uint, c_ulong, c_void};
use std::mem::transmute;
use std::ptr::{null, null_mut};

use protocol::Refusal;

use crate::adapter::ffi::shared_library::{SharedLibrary, functions};
use crate::adapter::ffi::{Free, Object, Pointer, text};
use crate::adapter::refusal::{Result, failed, unsupported};

type In = *const u8;
type Out = *mut u8;
/// `gcry_error_t`
pub(super) type Status = c_uint;

/// `GCRYCTL_RESET`, for ciphers and MACs.
pub(super) const RESET: c_int = 4;
const DISABLE_SECURE_MEMORY: c_int = 37;
const INITIALISATION_FINISHED: c_int = 38;
const IS_IN_FIPS_MODE: c_int = 55;
const STRONG_RANDOM: c_int = 1;

functions! {
    Core {
        check_version(*const c_char) -> *const c_char;
        strerror(Status) -> *const c_char;
        randomize(Out, usize, c_int);

        cipher_open(*mut Pointer, c_int, c_int, c_uint) -> Status;
        cipher_close(Pointer);
        cipher_ctl(Pointer, c_int, *const c_void, usize) -> Status;
        cipher_setkey(Pointer, In, usize) -> Status;
        cipher_setiv(Pointer, In, usize) -> Status;
        cipher_setctr(Pointer, In, usize) -> Status;
        cipher_authenticate(Pointer, In, usize) -> Status;
        cipher_encrypt(Pointer, Out, usize, In, usize) -> Status;
        cipher_decrypt(Pointer, Out, usize, In, usize) -> Status;
        cipher_gettag(Pointer, Out, usize) -> Status;
        cipher_checktag(Pointer, In, usize) -> Status;

        md_open(*mut Pointer, c_int, c_uint) -> Status;
        md_close(Pointer);
        md_reset(Pointer);
        md_setkey(Pointer, In, usize) -> Status;
        md_write(Pointer, In, usize);
        md_read(Pointer, c_int) -> In;
        md_get_algo_dlen(c_int) -> c_uint;

        mac_open(*mut Pointer, c_int, c_uint, Pointer) -> Status;
        mac_close(Pointer);
        mac_ctl(Pointer, c_int, Pointer, usize) -> Status;
        mac_setkey(Pointer, In, usize) -> Status;
        mac_setiv(Pointer, In, usize) -> Status;
        mac_write(Pointer, In, usize) -> Status;
        mac_read(Pointer, Out, *mut usize) -> Status;

        kdf_derive(In, usize, c_int, c_int, In, usize, c_ulong, usize, Out) -> Status;

        sexp_build_array(*mut Pointer, *mut usize, *const c_char, *const *const c_void) -> Status;
        sexp_release(Pointer);
        sexp_find_token(Pointer, *const c_char, usize) -> Pointer;
        sexp_nth_data(Pointer, c_int, *mut usize) -> In;
        pk_genkey(*mut Pointer, Pointer) -> Status;
        pk_sign(*mut Pointer, Pointer, Pointer) -> Status;
        pk_verify(Pointer, Pointer, Pointer) -> Status;
        pk_encrypt(*mut Pointer, Pointer, Pointer) -> Status;
        pk_decrypt(*mut Pointer, Pointer, Pointer) -> Status;
        pk_map_name(*const c_char) -> c_int;
        mpi_ec_new(*mut Pointer, Pointer, *const c_char) -> Status;
        ctx_release(Pointer);
        pubkey_get_sexp(*mut Pointer, c_int, Pointer) -> Status;
    }
    /// From 1.9.
    Montgomery {
        mul_point(c_int, Out, In, In) -> Status;
    }
    /// From 1.10.
    Kdf {
        open(
            *mut Pointer, c_int, c_int, *const c_ulong, c_uint,
            In, usize, In, usize, In, usize, In, usize
        ) -> Status;
        compute(Pointer, Pointer) -> Status;
        r#final(Pointer, usize, Out) -> Status;
        close(Pointer);
    }
    /// From 1.11.
    Kem {
        keypair(c_int, Out, usize, Out, usize) -> Status;
        encap(c_int, In, usize, Out, usize, Out, usize, In, usize) -> Status;
        decap(c_int, In, usize, In, usize, Out, usize, In, usize) -> Status;
    }
}

pub(super) struct Api {
    pub(super) name: String,
    pub(super) version: String,
    pub(super) fips_mode: bool,
    pub(super) c: Core,
    pub(super) montgomery: Option<Montgomery>,
    pub(super) kdf: Option<Kdf>,
    pub(super) kem: Option<Kem>,
}

impl Api {
    pub(super) fn load(library: &SharedLibrary) -> Option<&'static Self> {
        type Control = unsafe extern "C" fn(c_int, ...) -> Status;
        let (c, control) = (Core::load(library, "gcry_")?, library.address("gcry_", "control")?);
        // SAFETY: that is the signature, and these are the steps of the manual, in its order. The
        // test keys are no secrets, so they need no locked memory.
        let (version, fips_mode) = unsafe {
            let control = transmute::<*const c_void, Control>(control);
            if (c.check_version)(c"1.8.0".as_ptr()).is_null() {
                return None;
            }
            control(DISABLE_SECURE_MEMORY, 0);
            control(INITIALISATION_FINISHED, 0);
            (text((c.check_version)(null())), control(IS_IN_FIPS_MODE, 0) != 0)
        };
        Some(Box::leak(Box::new(Self {
            name: format!("Libgcrypt {version}{}", if fips_mode { " in FIPS mode" } else { "" }),
            version,
            fips_mode,
            c,
            montgomery: Montgomery::load(library, "gcry_ecc_"),
            kdf: Kdf::load(library, "gcry_kdf_"),
            kem: Kem::load(library, "gcry_kem_"),
        })))
    }

    pub(super) fn is_at_least(&self, version: &CStr) -> bool {
        // SAFETY: it takes a C string.
        !unsafe { (self.c.check_version)(version.as_ptr()) }.is_null()
    }

    pub(super) fn random(&self) -> [u8; 32] {
        let mut bytes = [0; 32];
        // SAFETY: the buffer comes with its length.
        unsafe { (self.c.randomize)(bytes.as_mut_ptr(), bytes.len(), STRONG_RANDOM) };
        bytes
    }

    #[inline]
    pub(super) fn check(&self, function: &str, status: Status) -> Result<()> {
        if status == 0 { Ok(()) } else { Err(self.failure(function, status)) }
    }

    /// As `check`, where a failure means that the library does not take `what`.
    pub(super) fn offers(&self, what: &str, status: Status) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        unsupported(format!("{} does not take {what}: {}", self.name, self.reason(status)))
    }

    /// # Safety
    /// Where `make` succeeds, it leaves a new object that `free` releases.
    pub(super) unsafe fn create(
        &self,
        function: &str,
        free: Free,
        make: &dyn Fn(*mut Pointer) -> Status,
    ) -> Result<Object> {
        let mut pointer = null_mut();
        self.check(function, make(&mut pointer))?;
        // SAFETY: the caller vouches for it.
        unsafe { Object::new(pointer, Some(free)) }.ok_or_else(|| failed("no object was made"))
    }

    #[cold]
    fn failure(&self, function: &str, status: Status) -> Refusal {
        failed(format!("{function}: {}", self.reason(status)))
    }

    fn reason(&self, status: Status) -> String {
        // SAFETY: it returns a static C string for any number.
        unsafe { text((self.c.strerror)(status)) }
    }
}
