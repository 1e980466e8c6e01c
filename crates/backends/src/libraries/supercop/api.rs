//! The functions, as SUPERCOP's `PROTOTYPES.c` declares them. Success is 0.

use std::collections::HashMap;
use std::ffi::{c_int, c_void};
use std::mem::transmute_copy;
use std::sync::Mutex;

use protocol::Refusal;

use super::file::File;
use super::randombytes;
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::task::ValidatedTask;

type In = *const u8;
type Out = *mut u8;

/// Under a prefix nothing tells a hash from a MAC, so both are passed a key. In C, a function
/// ignores an argument too many.
type HashOrAuth = unsafe extern "C" fn(Out, In, u64, In) -> c_int;
type StreamXor = unsafe extern "C" fn(Out, In, u64, In, In) -> c_int;
type Encrypt = unsafe extern "C" fn(Out, *mut u64, In, u64, In, u64, In, In, In) -> c_int;
type Decrypt = unsafe extern "C" fn(Out, *mut u64, Out, In, u64, In, u64, In, In) -> c_int;
type Multiply = unsafe extern "C" fn(Out, In, In) -> c_int;
type MultiplyBase = unsafe extern "C" fn(Out, In) -> c_int;
type SignOrOpen = unsafe extern "C" fn(Out, *mut u64, In, u64, In) -> c_int;
pub(super) type KeyPair = unsafe extern "C" fn(Out, Out) -> c_int;
type Encapsulate = unsafe extern "C" fn(Out, Out, In) -> c_int;
type Decapsulate = unsafe extern "C" fn(Out, In, In) -> c_int;

/// A function that the file may have.
pub(super) struct Symbol<F> {
    pub(super) name: &'static str,
    /// What follows the prefix in its name.
    ending: &'static str,
    call: Option<F>,
}

/// A function that the file has.
#[derive(Clone, Copy)]
pub(super) struct Function<F> {
    pub(super) name: &'static str,
    pub(super) call: F,
}

pub(super) struct Api {
    pub(super) file: File,
    pub(super) prefix: Option<String>,
    pub(super) hash: Symbol<HashOrAuth>,
    pub(super) auth: Symbol<HashOrAuth>,
    /// What the MAC's key holds, where the library says, as libsodium does.
    pub(super) auth_key_bytes: Option<usize>,
    pub(super) stream_xor: Symbol<StreamXor>,
    pub(super) encrypt: Symbol<Encrypt>,
    pub(super) decrypt: Symbol<Decrypt>,
    pub(super) multiply: Symbol<Multiply>,
    pub(super) multiply_base: Symbol<MultiplyBase>,
    pub(super) sign: Symbol<SignOrOpen>,
    pub(super) open: Symbol<SignOrOpen>,
    pub(super) sign_key_pair: Symbol<KeyPair>,
    pub(super) kem_key_pair: Symbol<KeyPair>,
    pub(super) encapsulate: Symbol<Encapsulate>,
    pub(super) decapsulate: Symbol<Decapsulate>,
    /// The names of the functions that the file has.
    found: Vec<&'static str>,
    /// Ed25519's private keys by their seeds, so that making one stays off the clock.
    pub(super) ed25519_keys: Mutex<HashMap<[u8; 32], [u8; 64]>>,
}

impl Api {
    /// `what` is `FILE[#PREFIX]`.
    pub(super) fn load(what: &str) -> Result<&'static Self> {
        let (file, prefix) = match what.rsplit_once('#') {
            Some((file, prefix)) if is_c_name(prefix) => (file, Some(prefix)),
            _ => (what, None),
        };
        let file = File::open(file)?;
        randombytes::give_way_to(&file);
        let mut names = Names { file: &file, prefix, found: Vec::new() };
        // SAFETY: the user vouches that functions of these names have SUPERCOP's prototypes.
        let mut api = unsafe {
            // Until libsodium has looked at the processor, every algorithm runs its slowest code.
            if let Some(start) = function::<unsafe extern "C" fn() -> c_int>(&file, "sodium_init") {
                start();
            }
            let key_bytes: Symbol<unsafe extern "C" fn() -> usize> =
                names.find("crypto_auth", "_keybytes");
            Self {
                hash: names.find("crypto_hash", ""),
                auth: names.find("crypto_auth", ""),
                auth_key_bytes: key_bytes.call.map(|call| call()),
                stream_xor: names.find("crypto_stream", "_xor"),
                encrypt: names.find("crypto_aead", "_encrypt"),
                decrypt: names.find("crypto_aead", "_decrypt"),
                multiply: names.find("crypto_scalarmult", ""),
                multiply_base: names.find("crypto_scalarmult", "_base"),
                sign: names.find("crypto_sign", ""),
                open: names.find("crypto_sign", "_open"),
                sign_key_pair: names.find("crypto_sign", "_keypair"),
                kem_key_pair: names.find("crypto_kem", "_keypair"),
                encapsulate: names.find("crypto_kem", "_enc"),
                decapsulate: names.find("crypto_kem", "_dec"),
                found: names.found,
                ed25519_keys: Mutex::default(),
                prefix: prefix.map(Into::into),
                file,
            }
        };
        // The bare prefix is then that of another kind, which has another prototype.
        if prefix.is_some() && api.has_function_with_ending() {
            (api.hash.call, api.auth.call) = (None, None);
        }
        if api.found.is_empty() {
            let wanted = prefix.unwrap_or("crypto_hash");
            let hint = api.file.hint(wanted, "", &[]);
            let name = &api.file.name;
            return unsupported(format!("`{name}` exports no {wanted}, nor any of its kin{hint}"));
        }
        Ok(Box::leak(Box::new(api)))
    }

    fn has_function_with_ending(&self) -> bool {
        self.stream_xor.call.is_some()
            || self.encrypt.call.is_some()
            || self.decrypt.call.is_some()
            || self.multiply_base.call.is_some()
            || self.open.call.is_some()
            || self.sign_key_pair.call.is_some()
            || self.decapsulate.call.is_some()
    }

    pub(super) fn require<F: Copy>(
        &self,
        symbol: &Symbol<F>,
        task: &ValidatedTask,
    ) -> Result<Function<F>> {
        let (file, name) = (&self.file, symbol.name);
        if let Some(function) = symbol.found() {
            return Ok(function);
        }
        if file.address(name).is_some() {
            return unsupported(format!("{name} belongs to another kind of algorithm"));
        }
        let like = format!("{name} {}{}{}", task.primitive, 8 * task.key.len(), task.mode);
        let hint = file.hint(&like, symbol.ending, &self.found);
        unsupported(format!("`{}` has no {name}{hint}", file.name))
    }
}

impl<F: Copy> Symbol<F> {
    pub(super) fn found(&self) -> Option<Function<F>> {
        Some(Function { name: self.name, call: self.call? })
    }
}

impl<F> Function<F> {
    #[inline]
    pub(super) fn check(&self, status: c_int) -> Result<()> {
        if status == 0 { Ok(()) } else { Err(failed(format!("{} returned {status}", self.name))) }
    }

    /// Holds the length that it gave for its output to the right one.
    #[inline]
    pub(super) fn check_length(&self, given: u64, right: usize) -> Result<usize> {
        match given == right as u64 {
            true => Ok(right),
            false => Err(failed(format!("{} gave a length of {given}, not {right}", self.name))),
        }
    }
}

struct Names<'a> {
    file: &'a File,
    prefix: Option<&'a str>,
    found: Vec<&'static str>,
}

impl Names<'_> {
    /// # Safety
    /// `F` is the function's type.
    unsafe fn find<F>(&mut self, usual_prefix: &str, ending: &'static str) -> Symbol<F> {
        let name = &*[self.prefix.unwrap_or(usual_prefix), ending].concat().leak();
        // SAFETY: the caller vouches for the type.
        let call = unsafe { function(self.file, name) };
        self.found.extend(call.is_some().then_some(name));
        Symbol { name, ending, call }
    }
}

/// # Safety
/// `F` is the function's type.
unsafe fn function<F>(file: &File, name: &str) -> Option<F> {
    // SAFETY: the caller vouches for the type, and the library is never unloaded.
    file.address(name).map(|address| unsafe { transmute_copy::<*const c_void, F>(&address) })
}

fn is_c_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub(super) fn beyond_the_interface() -> Refusal {
    Refusal::Unsupported("`library` has no way to call this algorithm".into())
}
