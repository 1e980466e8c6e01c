//! `x25519-ml-kem-768`, put together from a library's ML-KEM-768 and X25519, as TLS libraries do.
//!
//! Each key, ciphertext and secret is that of ML-KEM, and then 32 bytes of X25519's.

use protocol::{Fields, Operation, Task};

use crate::adapter::engine::{About, Built, Engine, Library, put};
use crate::adapter::keys::der_keys::unreadable;
use crate::adapter::refusal::{Result, bad};
use crate::adapter::task::ValidatedTask;

/// A private key, a public key or a secret of X25519.
pub(crate) type Part = [u8; 32];

/// A library's X25519 on bare keys, which spares each call the DER of the protocol's own X25519.
pub(crate) trait X25519: Send + 'static {
    /// The calls that are timed, ML-KEM's too.
    const API: &'static str;

    /// A private key and its public key.
    fn generate(&self) -> Result<(Part, Part)>;
    fn public_key(&self, private: &Part) -> Part;
    /// `None` where the peer's key is of low order.
    fn agree(&self, private: &Part, peer: &Part) -> Option<Part>;
}

pub(crate) fn engine(library: &dyn Library, curve: impl X25519, task: &ValidatedTask) -> Built {
    let ((private_key, private), (seed, seeded), (public_key, public)) =
        (split(&task.private_key), split(&task.seed), split(&task.public_key));
    let ml_kem = Task {
        primitive: "ml-kem-768".into(),
        operation: task.operation,
        private_key,
        seed,
        public_key,
        ..Task::default()
    };
    let ml_kem = library.engine(&ValidatedTask::new(ml_kem, 0)?)?;
    let given = |key: Option<Part>| key.ok_or_else(|| unreadable("it is too short"));
    let step = match task.operation {
        Operation::Keygen => Step::Generate,
        Operation::Export => Step::Export(curve.public_key(&given(private.or(seeded))?)),
        Operation::Encapsulate => Step::Encapsulate(given(public)?),
        _ => Step::Decapsulate(given(private.or(seeded))?),
    };
    Ok(Box::new(Both { ml_kem, curve, step, made: None }))
}

fn split(key: &[u8]) -> (Vec<u8>, Option<Part>) {
    key.split_last_chunk().map_or((key.to_vec(), None), |(rest, last)| (rest.to_vec(), Some(*last)))
}

/// The operation, with the X25519 key that it was given.
enum Step {
    Generate,
    Export(Part),
    Encapsulate(Part),
    Decapsulate(Part),
}

struct Both<X> {
    ml_kem: Box<dyn Engine>,
    curve: X,
    step: Step,
    /// The last call's private key or secret, and its new public key.
    made: Option<(Part, Part)>,
}

impl<X: X25519> Engine for Both<X> {
    fn about(&self) -> About {
        About::one_shot(X::API)
    }

    fn whole(&mut self, _iv: &[u8], input: &[u8], output: &mut [u8]) -> Result<usize> {
        let (input, last) = match &self.step {
            Step::Generate => {
                self.made = Some(self.curve.generate()?);
                return self.ml_kem.whole(&[], input, output);
            }
            Step::Export(public) => (input, *public),
            Step::Encapsulate(peer) => {
                let (private, public) = self.curve.generate()?;
                let secret = self.curve.agree(&private, peer).ok_or_else(|| bad("public key"))?;
                self.made = Some((secret, public));
                (input, public)
            }
            Step::Decapsulate(private) => {
                let (rest, peer) = input.split_last_chunk().ok_or_else(|| bad("ciphertext"))?;
                (rest, self.curve.agree(private, peer).ok_or_else(|| bad("ciphertext"))?)
            }
        };
        let written = self.ml_kem.whole(&[], input, output)?;
        Ok(written + put(&last, &mut output[written..]))
    }

    fn forget(&mut self) {
        self.ml_kem.forget();
        self.made = None;
    }

    fn kept(&self) -> Result<Fields> {
        let (mut first, mut joined) = (self.ml_kem.kept()?, Fields::default());
        let Some((hidden, public)) = self.made else { return Ok(joined) };
        for (name, last) in
            [("private_key", hidden), ("seed", hidden), ("secret", hidden), ("public_key", public)]
        {
            let part = first.bytes(name);
            if !part.is_empty() {
                joined = joined.with_bytes(name, [&part[..], &last].concat());
            }
        }
        Ok(joined)
    }
}
