//! Line numbers for the mistakes in a study file.

use toml::Spanned;

/// Turns a place in the file into words.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'t>(pub &'t str);

impl Lines<'_> {
    pub(crate) fn at(self, offset: usize) -> String {
        format!("line {}", self.0.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1)
    }

    pub(crate) fn of<T>(self, value: &Spanned<T>) -> String {
        self.at(value.span().start)
    }
}
