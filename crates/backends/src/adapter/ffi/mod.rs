//! For libraries in C: their files, their functions and their objects.

#![allow(unsafe_code)]

mod object;
pub(crate) mod search;
pub(crate) mod shared_library;
pub(crate) mod storage;

pub(crate) use object::{Free, Object, Pointer, text};
