//! The blocks of an unauthenticated cipher: their size, and PKCS#7 for libraries that do not pad.

use crate::adapter::refusal::{Result, bad, failed};
use crate::adapter::task::ValidatedTask;

#[derive(Clone, Copy)]
pub(crate) struct Blocks {
    /// What the mode takes multiples of: 1 where it takes any length.
    pub(crate) unit: usize,
    pub(crate) pads: bool,
    pub(crate) encrypts: bool,
}

impl Blocks {
    /// Also refuses an IV or a key that the protocol does not give this cipher.
    pub(crate) fn of(task: &ValidatedTask, library: &str) -> Result<Self> {
        let block = match (task.primitive.as_str(), task.key.len()) {
            ("bf", ..4 | 57..) | ("cast5", ..16) => return Err(task.missing_from(library)),
            ("rc4", _) => 0,
            ("des" | "des-ede3" | "bf" | "idea" | "rc2" | "cast5", _) => 8,
            _ => 16,
        };
        task.require_iv_bytes(if task.mode == "ecb" { 0 } else { block })?;
        let takes_blocks = block > 0 && matches!(task.mode.as_str(), "ecb" | "cbc");
        let unit = if takes_blocks { block } else { 1 };
        Ok(Self { unit, pads: takes_blocks && !task.no_padding, encrypts: task.encrypts() })
    }

    /// How many bytes of a message in pieces must be left for its end.
    pub(crate) fn kept(self) -> usize {
        usize::from(self.pads && !self.encrypts)
    }

    /// Passes the end of a message, or all of it, through `crypt`, and adds or strips the padding.
    #[inline]
    pub(crate) fn last(
        self,
        input: &[u8],
        output: &mut [u8],
        mut crypt: impl FnMut(&[u8], &mut [u8]) -> Result<()>,
    ) -> Result<usize> {
        let (body, rest) = input.split_at(input.len() & !(self.unit - 1));
        crypt(body, output)?;
        match (self.pads, self.encrypts, rest.is_empty()) {
            (false, _, true) => Ok(body.len()),
            (false, _, false) => Err(failed("without padding, a message must be whole blocks")),
            (true, true, _) => {
                crypt(&self.padded(rest)[..self.unit], &mut output[body.len()..])?;
                Ok(body.len() + self.unit)
            }
            (true, false, true) => self.unpadded(&output[..body.len()]),
            (true, false, false) => Err(bad("padding")),
        }
    }

    /// The last block, for what follows a message's whole ones.
    #[inline]
    pub(crate) fn padded(self, rest: &[u8]) -> [u8; 16] {
        let mut block = [(self.unit - rest.len()) as u8; 16];
        block[..rest.len()].copy_from_slice(rest);
        block
    }

    fn unpadded(self, text: &[u8]) -> Result<usize> {
        let count = text.last().map_or(0, |&count| usize::from(count));
        let is_padding = |&byte: &u8| usize::from(byte) == count;
        match (1..=self.unit).contains(&count) && text[text.len() - count..].iter().all(is_padding)
        {
            true => Ok(text.len() - count),
            false => Err(bad("padding")),
        }
    }
}
