//! The run's private temporary folder, and the messages that live in it or in memory.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use protocol::Input;
use tempfile::{TempDir, TempPath};

use crate::stop;

/// Larger messages go to workers by path.
pub(crate) const INLINE_BYTES: u64 = 256 << 10;
const PREFIX: &str = "cipherbench-run-";
const LOCK: &str = "in-use";

pub(crate) struct Scratch {
    /// Dropped first, since Windows may refuse to remove a folder with an open file.
    _in_use: File,
    folder: TempDir,
    names_given: AtomicU64,
}

impl Scratch {
    pub(crate) fn new() -> io::Result<Self> {
        sweep_abandoned();
        let folder = host::private_folder(PREFIX)?;
        // Locked before it has its name, or another run's sweep could take it for abandoned.
        let in_use = tempfile::NamedTempFile::new_in(&folder)?;
        in_use.as_file().lock()?;
        let _in_use = in_use.persist(folder.path().join(LOCK))?;
        Ok(Self { folder, names_given: AtomicU64::new(0), _in_use })
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A name that no file has had, so no old output can be taken for a new one.
    pub(crate) fn new_path(&self) -> io::Result<TempPath> {
        let number = self.names_given.fetch_add(1, Ordering::Relaxed);
        TempPath::try_from_path(self.path().join(number.to_string()))
    }

    /// Keeps `bytes` bytes from a reader: in memory if they are few.
    pub(crate) fn store(&self, bytes: u64, from: impl Read) -> io::Result<Blob> {
        if bytes > INLINE_BYTES {
            return self.store_on_disk(from.take(bytes));
        }
        let mut kept = Vec::new();
        from.take(bytes).read_to_end(&mut kept)?;
        Ok(Blob::Bytes(kept))
    }

    pub(crate) fn store_on_disk(&self, from: impl Read) -> io::Result<Blob> {
        let path = self.new_path()?;
        let mut file = io::BufWriter::with_capacity(1 << 20, File::create(&path)?);
        io::copy(&mut Stoppable(from), &mut file)?;
        file.flush()?;
        Ok(Blob::File(path))
    }

    /// A file of zeros, which on most systems takes neither room nor time.
    pub(crate) fn sparse(&self, bytes: u64) -> io::Result<Blob> {
        let path = self.new_path()?;
        File::create(&path)?.set_len(bytes)?;
        Ok(Blob::File(path))
    }

    /// A user's file under a plain name of ours, which every runtime can open in any locale.
    pub(crate) fn adopt(&self, file: &Path) -> io::Result<Blob> {
        let path = self.new_path()?;
        host::link(file, &path)?;
        Ok(Blob::File(path))
    }

    /// A copy with one bit changed in its middle.
    pub(crate) fn tampered(&self, blob: &Blob) -> io::Result<Blob> {
        let (middle, mut byte) = (SeekFrom::Start(blob.len()? / 2), [0]);
        let copy = self.store_on_disk(blob.reader()?)?;
        if let Blob::File(path) = &copy {
            let mut file = File::options().read(true).write(true).open(path)?;
            file.seek(middle).and_then(|_| file.read_exact(&mut byte))?;
            file.seek(middle).and_then(|_| file.write_all(&[byte[0] ^ 1]))?;
        }
        Ok(copy)
    }
}

/// Removes what runs that were killed outright left behind.
fn sweep_abandoned() {
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX);
        let lock = entry.path().join(LOCK);
        if is_ours && lock.is_file() && File::open(lock).is_ok_and(|file| file.try_lock().is_ok()) {
            let _perhaps_anothers = fs::remove_dir_all(entry.path());
        }
    }
}

/// Fails once the run is stopped, since gigabytes take longer than a user waits after Ctrl-C.
struct Stoppable<R>(R);

impl<R: Read> Read for Stoppable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if stop::stopped() { Err(io::Error::other("stopped")) } else { self.0.read(buffer) }
    }
}

/// A message or an output of any size.
#[derive(Debug)]
pub enum Blob {
    Bytes(Vec<u8>),
    File(TempPath),
}

impl Blob {
    pub(crate) fn as_input(&self) -> Input {
        match self {
            Self::Bytes(bytes) => Input::Bytes(bytes.clone()),
            Self::File(path) => Input::Path(path.to_path_buf()),
        }
    }

    pub(crate) fn len(&self) -> io::Result<u64> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.len() as u64),
            Self::File(path) => Ok(fs::metadata(path)?.len()),
        }
    }

    pub(crate) fn reader(&self) -> io::Result<Box<dyn BufRead + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Self::File(path) => {
                Box::new(BufReader::with_capacity(256 << 10, Stoppable(File::open(path)?)))
            }
        })
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader()?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The offset of the first byte that differs, or at which one of the two ends early.
    pub(crate) fn first_difference(&self, other: &Self) -> io::Result<Option<u64>> {
        let (mut ours, mut theirs, mut offset) = (self.reader()?, other.reader()?, 0);
        loop {
            let (left, right) = (ours.fill_buf()?, theirs.fill_buf()?);
            let length = left.len().min(right.len());
            if length == 0 {
                return Ok((left.len() != right.len()).then_some(offset));
            }
            if left[..length] != right[..length] {
                let same = left.iter().zip(right).take_while(|(a, b)| a == b).count();
                return Ok(Some(offset + same as u64));
            }
            ours.consume(length);
            theirs.consume(length);
            offset += length as u64;
        }
    }
}
