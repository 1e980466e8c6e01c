//! What every test here draws on.

mod made_up;
mod program;

pub(crate) use made_up::*;
pub(crate) use program::*;
