//! Loads a libcrypto, and speaks the parts of EVP that are OpenSSL's own.

#![allow(non_snake_case)]

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_ulong};
use std::path::Path;
use std::ptr::{null, null_mut};

use super::parameter::Parameter;
use crate::adapter::evp::functions::Functions;
use crate::adapter::evp::{Dialect, FoundCipher, Half};
use crate::adapter::ffi::shared_library::{SharedLibrary, functions};
use crate::adapter::ffi::{Free, Object, Pointer, text};
use crate::adapter::openssl_names::key_type;
use crate::adapter::refusal::{Result, unsupported};
use crate::adapter::scheme::Scheme;

pub(super) const SYSTEM_FILES: &[&str] = if cfg!(target_os = "macos") {
    &[
        "libcrypto.3.dylib",
        "libcrypto.4.dylib",
        "/opt/homebrew/lib/libcrypto.3.dylib",
        "/opt/homebrew/lib/libcrypto.4.dylib",
        "/usr/local/lib/libcrypto.3.dylib",
        "/usr/local/lib/libcrypto.4.dylib",
    ]
} else if cfg!(all(windows, target_arch = "aarch64")) {
    &["libcrypto-3-arm64.dll", "libcrypto-4-arm64.dll"]
} else if cfg!(windows) {
    &["libcrypto-3-x64.dll", "libcrypto-4-x64.dll", "libcrypto-3.dll", "libcrypto-4.dll"]
} else {
    &["libcrypto.so.3", "libcrypto.so.4"]
};

/// `OPENSSL_VERSION_STRING`
const BARE_VERSION: c_int = 6;

type Fetch = unsafe extern "C" fn(Pointer, *const c_char, *const c_char) -> Pointer;

functions!(Own {
    OpenSSL_version(c_int) -> *const c_char;
    OPENSSL_version_major() -> c_uint;
    OPENSSL_version_minor() -> c_uint;
    OPENSSL_version_patch() -> c_uint;
    OSSL_PROVIDER_load(Pointer, *const c_char) -> Pointer;
    EVP_default_properties_is_fips_enabled(Pointer) -> c_int;
    ERR_get_error() -> c_ulong;
    ERR_reason_error_string(c_ulong) -> *const c_char;
    ERR_clear_error();

    EVP_CIPHER_fetch(Pointer, *const c_char, *const c_char) -> Pointer;
    EVP_CIPHER_free(Pointer);
    EVP_CIPHER_get_key_length(Pointer) -> c_int;
    EVP_CIPHER_get_iv_length(Pointer) -> c_int;
    EVP_CIPHER_get_block_size(Pointer) -> c_int;
    EVP_MD_fetch(Pointer, *const c_char, *const c_char) -> Pointer;
    EVP_MD_free(Pointer);
    EVP_MAC_fetch(Pointer, *const c_char, *const c_char) -> Pointer;
    EVP_MAC_free(Pointer);
    EVP_MAC_CTX_new(Pointer) -> Pointer;
    EVP_MAC_CTX_free(Pointer);
    EVP_MAC_init(Pointer, *const u8, usize, *const Parameter) -> c_int;
    EVP_MAC_update(Pointer, *const u8, usize) -> c_int;
    EVP_MAC_final(Pointer, *mut u8, *mut usize, usize) -> c_int;

    EVP_KDF_fetch(Pointer, *const c_char, *const c_char) -> Pointer;
    EVP_KDF_free(Pointer);
    EVP_KDF_CTX_new(Pointer) -> Pointer;
    EVP_KDF_CTX_free(Pointer);
    EVP_KDF_CTX_set_params(Pointer, *const Parameter) -> c_int;
    EVP_KDF_derive(Pointer, *mut u8, usize, *const Parameter) -> c_int;

    EVP_PKEY_CTX_new_from_name(Pointer, *const c_char, *const c_char) -> Pointer;
    EVP_PKEY_new_raw_private_key_ex(
        Pointer, *const c_char, *const c_char, *const u8, usize
    ) -> Pointer;
    EVP_PKEY_new_raw_public_key_ex(
        Pointer, *const c_char, *const c_char, *const u8, usize
    ) -> Pointer;
    EVP_PKEY_encapsulate_init(Pointer, *const Parameter) -> c_int;
    EVP_PKEY_decapsulate_init(Pointer, *const Parameter) -> c_int;
});

pub(super) struct Libcrypto {
    pub(super) library: SharedLibrary,
    shared: Functions,
    pub(super) own: Own,
    pub(super) version: String,
    pub(super) providers: Vec<&'static str>,
    /// Whether its configuration allows only the algorithms of a FIPS provider.
    pub(super) fips_mode: bool,
    name: String,
}

impl Libcrypto {
    pub(super) fn load(file: Option<&str>) -> Result<&'static Self> {
        let library = open(file)?;
        let tables =
            Own::require(&library, "").and_then(|own| Ok((own, Functions::require(&library, "")?)));
        let (own, shared) = tables.or_else(|function| {
            let file = file.unwrap_or("the system's libcrypto");
            unsupported(format!("{file} is not OpenSSL 3 or 4: it has no {function}"))
        })?;
        // SAFETY: the names are C strings, as is the version. The providers stay loaded for good.
        let (version, providers) = unsafe {
            let loads =
                |name: &CStr| !(own.OSSL_PROVIDER_load)(null_mut(), name.as_ptr()).is_null();
            let providers = [("default", loads(c"default")), ("legacy", loads(c"legacy"))];
            (own.ERR_clear_error)();
            (text((own.OpenSSL_version)(BARE_VERSION)), providers)
        };
        let providers: Vec<_> = providers.iter().filter(|row| row.1).map(|row| row.0).collect();
        // SAFETY: null stands for the default library context.
        let fips_mode = unsafe { (own.EVP_default_properties_is_fips_enabled)(null_mut()) } > 0;
        let name = match (fips_mode, providers.contains(&"legacy")) {
            (true, _) => format!("OpenSSL {version} in FIPS mode"),
            (false, true) => format!("OpenSSL {version}"),
            (false, false) => format!("OpenSSL {version} without its legacy provider"),
        };
        Ok(Box::leak(Box::new(Self { library, shared, own, version, providers, fips_mode, name })))
    }

    /// The major, minor and patch numbers.
    pub(super) fn release(&self) -> [c_uint; 3] {
        let c = &self.own;
        [c.OPENSSL_version_major, c.OPENSSL_version_minor, c.OPENSSL_version_patch]
            // SAFETY: each of these returns a constant.
            .map(|number| unsafe { number() })
    }

    pub(super) fn fetch(&self, name: &str, fetch: Fetch, free: Free) -> Option<Object> {
        let name = CString::new(name).ok()?;
        // SAFETY: a fetch takes a C string, and returns null or a reference that `free` gives up.
        let found = unsafe { Object::new(fetch(null_mut(), name.as_ptr(), null()), Some(free)) };
        if found.is_none() {
            self.complaint();
        }
        found
    }
}

fn open(file: Option<&str>) -> Result<SharedLibrary> {
    if let Some(file) = file {
        return SharedLibrary::open(Path::new(file)).or_else(|cause| {
            unsupported(format!("cannot load a libcrypto from `{file}`: {cause}"))
        });
    }
    match SYSTEM_FILES.iter().find_map(|file| SharedLibrary::open(Path::new(file)).ok()) {
        Some(library) => Ok(library),
        None => unsupported(format!(
            "found no {}; install OpenSSL 3 or 4, or name its file as `openssl:PATH`",
            SYSTEM_FILES[..2].join(" or ")
        )),
    }
}

impl Dialect for Libcrypto {
    fn name(&self) -> &str {
        &self.name
    }

    fn functions(&self) -> &Functions {
        &self.shared
    }

    fn complaint(&self) -> String {
        // SAFETY: these touch only this thread's error queue, and a reason is a static C string.
        unsafe {
            let reason = text((self.own.ERR_reason_error_string)((self.own.ERR_get_error)()));
            (self.own.ERR_clear_error)();
            reason
        }
    }

    fn cipher(&self, name: &str) -> Option<FoundCipher> {
        let c = &self.own;
        let object = self.fetch(name, c.EVP_CIPHER_fetch, c.EVP_CIPHER_free)?;
        let [key_bytes, iv_bytes, block_bytes] =
            [c.EVP_CIPHER_get_key_length, c.EVP_CIPHER_get_iv_length, c.EVP_CIPHER_get_block_size]
                // SAFETY: the cipher is live.
                .map(|size| unsafe { size(object.get()) } as usize);
        Some(FoundCipher { object, key_bytes, iv_bytes, block_bytes })
    }

    fn digest(&self, name: &str) -> Option<Object> {
        self.fetch(name, self.own.EVP_MD_fetch, self.own.EVP_MD_free)
    }

    fn generator(&self, scheme: Scheme) -> Option<Object> {
        let (new, free) = (self.own.EVP_PKEY_CTX_new_from_name, self.shared.EVP_PKEY_CTX_free);
        self.fetch(&key_type(scheme), new, free)
    }

    fn raw_key(&self, scheme: Scheme, half: Half, bytes: &[u8]) -> Option<Object> {
        let name = CString::new(key_type(scheme)).ok()?;
        let read = match half {
            Half::Private => self.own.EVP_PKEY_new_raw_private_key_ex,
            Half::Public => self.own.EVP_PKEY_new_raw_public_key_ex,
        };
        // SAFETY: the bytes come with their length. The key is new, and that is its destructor.
        unsafe {
            let key = read(null_mut(), name.as_ptr(), null(), bytes.as_ptr(), bytes.len());
            Object::new(key, Some(self.shared.EVP_PKEY_free))
        }
    }

    fn start_kem(&self, context: &Object, half: Half) -> c_int {
        let init = match half {
            Half::Private => self.own.EVP_PKEY_decapsulate_init,
            Half::Public => self.own.EVP_PKEY_encapsulate_init,
        };
        // SAFETY: the context is live.
        unsafe { init(context.get(), null()) }
    }
}
