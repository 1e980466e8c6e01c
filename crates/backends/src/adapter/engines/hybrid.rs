//! `ecdh-aes-128-cbc`, put together from any library's ECDH, SHA-256 and AES-CBC.

use protocol::{Operation, Task};

use crate::adapter::engine::{About, Built, Engine, Library};
use crate::adapter::message::pieces::Pieces;
use crate::adapter::refusal::Result;
use crate::adapter::task::ValidatedTask;

pub(crate) const KEY_BYTES: usize = 16;

/// The three steps, as tasks of their own. The cipher's key is still to be filled in. The native
/// names are OpenSSL's, the only ones that a built-in library reads.
pub(crate) fn steps(task: &ValidatedTask) -> Result<[ValidatedTask; 3]> {
    let step = |primitive: &str, mode: &str, operation| Task {
        primitive: primitive.into(),
        mode: mode.into(),
        operation,
        ..Task::default()
    };
    let (private_key, peer_key) = (task.private_key.clone(), task.peer_key.clone());
    let agree = Task { private_key, peer_key, ..step(&task.primitive, "ecdh", Operation::Derive) };
    let cipher = Task {
        native_name: "aes-128-cbc".into(),
        key: vec![0; KEY_BYTES],
        iv: task.iv.clone(),
        no_padding: task.no_padding,
        chunk_bytes: task.chunk_bytes,
        ..step("aes", "cbc", task.operation)
    };
    let hash = Task { native_name: "sha256".into(), ..step("sha256", "", Operation::Hash) };
    let (agree, hash) = (ValidatedTask::new(agree, 0)?, ValidatedTask::new(hash, 0)?);
    let cipher = ValidatedTask::new(cipher, task.bytes)?;
    cipher.require_iv_bytes(16)?;
    Ok([agree, hash, cipher])
}

pub(crate) fn engine(library: &'static dyn Library, task: &ValidatedTask) -> Built {
    let [agree, hash, cipher] = steps(task)?;
    let (agree, hash) = (library.engine(&agree)?, library.engine(&hash)?);
    Ok(Box::new(Hybrid { library, agree, hash, cipher }))
}

struct Hybrid {
    library: &'static dyn Library,
    agree: Box<dyn Engine>,
    hash: Box<dyn Engine>,
    cipher: ValidatedTask,
}

impl Hybrid {
    fn agreed_cipher(&mut self) -> Built {
        let (mut secret, mut digest) = ([0; 64], [0; 64]);
        let length = self.agree.whole(&[], &[], &mut secret)?;
        self.hash.whole(&[], &secret[..length], &mut digest)?;
        self.cipher.given.key.copy_from_slice(&digest[..KEY_BYTES]);
        self.library.engine(&self.cipher)
    }
}

impl Engine for Hybrid {
    fn about(&self) -> About {
        About::streaming("the library's ECDH, SHA-256 and AES-128-CBC").noting("rekeys")
    }

    fn whole(&mut self, iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        self.agreed_cipher()?.whole(iv, input, output)
    }

    fn pieces(&mut self, iv: &[u8], message: &mut Pieces) -> Result<()> {
        self.agreed_cipher()?.pieces(iv, message)
    }
}
