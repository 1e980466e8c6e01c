//! A case's message: generated, or one of the user's files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use results::Data;

use crate::scratch::{Blob, Scratch};

const TEXT: &[u8] = b"Sample data ";
const SECRET_BYTES: u64 = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Message {
    pub bytes: u64,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Generated(Data),
    /// Letters and digits, which differ for each number.
    Numbered(u64),
    /// With the time of its last change.
    File(PathBuf, Option<SystemTime>),
}

impl Message {
    pub(crate) fn random(bytes: u64) -> Self {
        Self { bytes, source: Source::Generated(Data::Random) }
    }

    /// What keys are derived from. It is text, since some libraries take a password as a string.
    pub(crate) fn secret() -> Self {
        Self { bytes: SECRET_BYTES, source: Source::Generated(Data::Text) }
    }

    /// One that no case times. It is text, so that it can serve as a password too.
    pub(crate) fn numbered(bytes: u64, number: u64) -> Self {
        Self { bytes, source: Source::Numbered(number) }
    }

    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        let inspect = || {
            // Looked at before it is opened, since opening a pipe can wait for ever.
            let facts = path.metadata()?;
            ensure!(!facts.is_dir(), "it is a directory; name the files in it");
            ensure!(facts.is_file(), "it is not a regular file; save its contents to one");
            let has_contents = File::open(path)?.read(&mut [0])? > 0;
            ensure!(has_contents == (facts.len() > 0), "it has no fixed size; copy it first");
            Ok(facts)
        };
        let facts = inspect().with_context(|| format!("cannot read {path:?}"))?;
        Ok(Self { bytes: facts.len(), source: Source::File(path.into(), facts.modified().ok()) })
    }

    /// Whether a user's file is no longer what it was when the run was planned.
    pub(crate) fn has_changed(&self) -> bool {
        match &self.source {
            Source::File(path, _) => Self::from_file(path).ok().as_ref() != Some(self),
            Source::Generated(_) | Source::Numbered(_) => false,
        }
    }

    pub(crate) fn make(&self, scratch: &Scratch) -> io::Result<Blob> {
        match &self.source {
            Source::File(path, _) => scratch.adopt(path),
            &Source::Numbered(number) => {
                let mut random = fastrand::Rng::with_seed(number ^ self.bytes << 32);
                Ok(Blob::Bytes((0..self.bytes).map(|_| random.alphanumeric() as u8).collect()))
            }
            &Source::Generated(data) => {
                let generator = Generator { data, random: fastrand::Rng::with_seed(1), offset: 0 };
                scratch.store(self.bytes, generator)
            }
        }
    }
}

struct Generator {
    data: Data,
    random: fastrand::Rng,
    offset: usize,
}

impl Read for Generator {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.data {
            Data::Random => self.random.fill(buffer),
            Data::Zeros => buffer.fill(0),
            Data::Text => {
                let text = TEXT.iter().cycle().skip(self.offset);
                buffer.iter_mut().zip(text).for_each(|(byte, letter)| *byte = *letter);
                self.offset = (self.offset + buffer.len()) % TEXT.len();
            }
        }
        Ok(buffer.len())
    }
}
