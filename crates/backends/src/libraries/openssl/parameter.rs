//! `OSSL_PARAM`, in which OpenSSL takes an algorithm's settings.

use std::ffi::{CStr, c_char, c_uint};
use std::ptr::null;

pub(super) const UNSIGNED_INTEGER: c_uint = 2;
pub(super) const UTF8_STRING: c_uint = 4;
pub(super) const OCTET_STRING: c_uint = 5;

/// It points at its value, which must outlive it. A list of them ends with `END`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Parameter {
    key: *const c_char,
    data_type: c_uint,
    data: *const u8,
    data_size: usize,
    return_size: usize,
}

impl Parameter {
    pub(super) const END: Self =
        Self { key: null(), data_type: 0, data: null(), data_size: 0, return_size: 0 };

    pub(super) fn new(key: &'static CStr, data_type: c_uint, data: &[u8]) -> Self {
        let (data, data_size) = (data.as_ptr(), data.len());
        Self { key: key.as_ptr(), data_type, data, data_size, return_size: !0 }
    }
}
