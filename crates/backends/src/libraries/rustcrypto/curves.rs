//! ECDSA, ECDH and SM2.

use getrandom::SysRng;
use p256::ecdsa::signature::{SignatureEncoding, Signer, Verifier};
use p256::elliptic_curve::ecdh::diffie_hellman;
use p256::elliptic_curve::sec1::{FromSec1Point, ModulusSize, ToSec1Point};
use p256::elliptic_curve::{CurveArithmetic, Generate, PublicKey, SecretKey};
use pkcs8::{AssociatedOid, DecodePrivateKey, DecodePublicKey};
use protocol::Operation::{Decrypt, Derive, Encrypt, Exchange, Export, Keygen, Sign, Verify};
use sm2::pke::{DecryptingKey, EncryptingKey};

use super::keys::{export, pair, private, public, spki};
use super::support::NAME;
use crate::adapter::engine::{Built, put};
use crate::adapter::engines::calls::{allocating, field, generating, keeping, verifying, writing};
use crate::adapter::keys::der_keys::unreadable;
use crate::adapter::refusal::{Result, bad, failed};
use crate::adapter::scheme::SM2_SIGNER;
use crate::adapter::task::ValidatedTask;

pub(super) trait NamedCurve:
    AssociatedOid
    + CurveArithmetic<
        AffinePoint: FromSec1Point<Self> + ToSec1Point<Self>,
        FieldBytesSize: ModulusSize,
    >
{
}

impl NamedCurve for p256::NistP256 {}
impl NamedCurve for p384::NistP384 {}
impl NamedCurve for k256::Secp256k1 {}
impl NamedCurve for sm2::Sm2 {}

/// The public half is computed too, as the other libraries do when they make a key.
fn generate<C: NamedCurve>() -> Result<(SecretKey<C>, PublicKey<C>)> {
    let secret = SecretKey::try_generate().map_err(failed)?;
    let public = secret.public_key();
    Ok((secret, public))
}

/// The operations that every scheme on a curve has.
fn keys<C: NamedCurve>(task: &ValidatedTask) -> Built {
    match task.operation {
        Keygen => {
            generating("SecretKey::try_generate", generate::<C>, |keys| pair(&keys.0, &keys.1))
        }
        Export => export(private::<SecretKey<C>>(task)?.public_key()),
        _ => Err(task.missing_from(NAME)),
    }
}

pub(super) fn ecdh<C: NamedCurve>(task: &ValidatedTask) -> Built {
    let agree = |secret: &SecretKey<C>, peer: &PublicKey<C>, output: &mut [u8]| {
        put(diffie_hellman(secret.to_nonzero_scalar(), peer.as_affine()).raw_secret_bytes(), output)
    };
    match task.operation {
        Derive => {
            let (secret, peer) = (private(task)?, public(&task.peer_key)?);
            writing("ecdh::diffie_hellman", move |_, output| Ok(agree(&secret, &peer, output)))
        }
        Exchange => {
            let peer = public(&task.peer_key)?;
            keeping(
                "SecretKey::try_generate and ecdh::diffie_hellman",
                move |output| {
                    generate().map(|(secret, public)| (agree(&secret, &peer, output), public))
                },
                |public| Ok(field("public_key", spki(public)?)),
            )
        }
        _ => keys::<C>(task),
    }
}

pub(super) fn ecdsa<C, Private, Public, Der>(task: &ValidatedTask) -> Built
where
    C: NamedCurve,
    Private: Signer<Der> + DecodePrivateKey + Send + 'static,
    Public: Verifier<Der> + DecodePublicKey + Send + 'static,
    Der: SignatureEncoding + AsRef<[u8]>,
{
    match task.operation {
        Sign => {
            let key: Private = private(task)?;
            writing("Signer::try_sign", move |message, output| {
                Ok(put(key.try_sign(message).map_err(failed)?.as_ref(), output))
            })
        }
        Verify => {
            let (key, der): (Public, _) = (public(&task.public_key)?, task.signature.clone());
            verifying("Verifier::verify", move |message| {
                Ok(Der::try_from(&der)
                    .is_ok_and(|signature| key.verify(message, &signature).is_ok()))
            })
        }
        _ => keys::<C>(task),
    }
}

pub(super) fn sm2(task: &ValidatedTask) -> Built {
    use sm2::dsa::{Signature, SigningKey, VerifyingKey};
    match task.operation {
        Sign => {
            let key = SigningKey::new(SM2_SIGNER, &private(task)?).map_err(unreadable)?;
            writing("Signer::try_sign", move |message, output| {
                Ok(put(key.try_sign(message).map_err(failed)?.to_der().as_bytes(), output))
            })
        }
        Verify => {
            let key =
                VerifyingKey::new(SM2_SIGNER, public(&task.public_key)?).map_err(unreadable)?;
            let der = task.signature.clone();
            verifying("Verifier::verify", move |message| {
                Ok(Signature::from_der(&der)
                    .and_then(|signature| key.verify(message, &signature))
                    .is_ok())
            })
        }
        Encrypt => {
            let key = EncryptingKey::new(public(&task.public_key)?);
            allocating("EncryptingKey::encrypt_der", move |message| {
                key.encrypt_der(&mut SysRng, message).map_err(failed)
            })
        }
        Decrypt => {
            let key = DecryptingKey::new(private(task)?);
            allocating("DecryptingKey::decrypt_der", move |der| {
                key.decrypt_der(der).map_err(|_| bad("ciphertext"))
            })
        }
        _ => keys::<sm2::Sm2>(task),
    }
}
