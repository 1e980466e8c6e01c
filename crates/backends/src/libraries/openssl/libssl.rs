//! Loads the libssl that belongs to a libcrypto.

#![allow(non_snake_case)]

use std::ffi::{c_char, c_int, c_long};
use std::path::{Path, PathBuf};

use libloading::Library;

use super::libcrypto::{Libcrypto, SYSTEM_FILES};
use crate::adapter::evp::functions::table;
use crate::adapter::ffi::Pointer;
use crate::adapter::refusal::{Result as Outcome, unsupported};

// Some of these are libcrypto's, which a search of libssl finds in the one that it is bound to.
table!(Functions {
    OpenSSL_version(c_int) -> *const c_char;
    d2i_X509(Pointer, *mut *const u8, c_long) -> Pointer;
    d2i_AutoPrivateKey(Pointer, *mut *const u8, c_long) -> Pointer;
    X509_free(Pointer);
    X509_STORE_add_cert(Pointer, Pointer) -> c_int;
    EVP_PKEY_free(Pointer);
    BIO_s_mem() -> Pointer;
    BIO_new(Pointer) -> Pointer;
    BIO_ctrl(Pointer, c_int, c_long, Pointer) -> c_long;
    BIO_read(Pointer, *mut u8, c_int) -> c_int;
    BIO_write(Pointer, *const u8, c_int) -> c_int;

    TLS_method() -> Pointer;
    SSL_CTX_new(Pointer) -> Pointer;
    SSL_CTX_free(Pointer);
    SSL_CTX_ctrl(Pointer, c_int, c_long, Pointer) -> c_long;
    SSL_CTX_set_ciphersuites(Pointer, *const c_char) -> c_int;
    SSL_CTX_set_num_tickets(Pointer, usize) -> c_int;
    SSL_CTX_set_verify(Pointer, c_int, Pointer);
    SSL_CTX_get_cert_store(Pointer) -> Pointer;
    SSL_CTX_use_certificate(Pointer, Pointer) -> c_int;
    SSL_CTX_use_PrivateKey(Pointer, Pointer) -> c_int;

    SSL_new(Pointer) -> Pointer;
    SSL_free(Pointer);
    SSL_ctrl(Pointer, c_int, c_long, Pointer) -> c_long;
    SSL_set_bio(Pointer, Pointer, Pointer);
    SSL_set_connect_state(Pointer);
    SSL_set_accept_state(Pointer);
    SSL_set1_host(Pointer, *const c_char) -> c_int;
    SSL_set_shutdown(Pointer, c_int);
    SSL_get_session(Pointer) -> Pointer;
    SSL_set_session(Pointer, Pointer) -> c_int;
    SSL_do_handshake(Pointer) -> c_int;
    SSL_read(Pointer, *mut u8, c_int) -> c_int;
    SSL_get_error(Pointer, c_int) -> c_int;
    SSL_get_verify_result(Pointer) -> c_long;
    SSL_is_init_finished(Pointer) -> c_int;
    SSL_session_reused(Pointer) -> c_int;
    SSL_export_keying_material(
        Pointer, *mut u8, usize, *const u8, usize, *const u8, usize, c_int
    ) -> c_int;
});

pub(super) struct Libssl {
    pub(super) c: Functions,
    pub(super) crypto: &'static Libcrypto,
}

impl Libssl {
    /// `file` is the libcrypto's, if the user named one.
    pub(super) fn load(crypto: &'static Libcrypto, file: Option<&str>) -> Outcome<&'static Self> {
        let load = |file: &&str| {
            // SAFETY: it is loaded as its libcrypto was, and leaked. Each function is OpenSSL's.
            let c =
                unsafe { Functions::load(Box::leak(Box::new(Library::new(beside(file)?).ok()?))) };
            c.ok().filter(|c| std::ptr::fn_addr_eq(c.OpenSSL_version, crypto.own.OpenSSL_version))
        };
        match file.as_ref().map_or(SYSTEM_FILES, std::slice::from_ref).iter().find_map(load) {
            Some(c) => Ok(Box::leak(Box::new(Self { c, crypto }))),
            None => unsupported("found no libssl of the same release beside this libcrypto"),
        }
    }
}

fn beside(libcrypto: &str) -> Option<PathBuf> {
    let path = Path::new(libcrypto);
    Some(path.with_file_name(path.file_name()?.to_str()?.replace("crypto", "ssl")))
}
