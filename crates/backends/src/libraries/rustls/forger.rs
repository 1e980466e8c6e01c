//! Ends that get one message wrong on purpose, to learn whether their peer verifies it.

use std::sync::{Arc, LazyLock};

use protocol::Forgery;
use rustls::crypto::aws_lc_rs::{self, cipher_suite};
use rustls::crypto::cipher::{
    AeadKey, Iv, MessageDecrypter, MessageEncrypter, OutboundOpaqueMessage, OutboundPlainMessage,
    Tls13AeadAlgorithm, UnsupportedOperationError,
};
use rustls::crypto::{CipherSuiteCommon, CryptoProvider, KeyProvider};
use rustls::pki_types::PrivateKeyDer;
use rustls::sign::{Signer, SigningKey};
use rustls::{
    ConnectionTrafficSecrets, Error, SignatureAlgorithm, SignatureScheme, SupportedCipherSuite,
    Tls13CipherSuite,
};

/// The type and the length that start a Finished with SHA-256.
const FINISHED_HEADER: [u8; 4] = [20, 0, 0, 32];
const FINISHED_BYTES: usize = 36;

pub(super) fn forging(forgery: Forgery, honest: CryptoProvider) -> CryptoProvider {
    static SUITE: LazyLock<Tls13CipherSuite> = LazyLock::new(|| Tls13CipherSuite {
        common: CipherSuiteCommon { ..honest_suite().common },
        aead_alg: &BadFinished(()),
        ..*honest_suite()
    });
    match forgery {
        Forgery::CertificateVerify => CryptoProvider { key_provider: &BadSignature(()), ..honest },
        Forgery::Finished => {
            CryptoProvider { cipher_suites: vec![SupportedCipherSuite::Tls13(&SUITE)], ..honest }
        }
    }
}

fn honest_suite() -> &'static Tls13CipherSuite {
    cipher_suite::TLS13_AES_128_GCM_SHA256.tls13().expect("it is a suite of TLS 1.3")
}

/// Signs with the right key, but not the transcript. The Finished that follows is still right.
#[derive(Debug)]
struct BadSignature<T>(T);

impl KeyProvider for BadSignature<()> {
    fn load_private_key(&self, der: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, Error> {
        Ok(Arc::new(BadSignature(aws_lc_rs::sign::any_supported_type(&der)?)))
    }
}

impl SigningKey for BadSignature<Arc<dyn SigningKey>> {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        Some(Box::new(BadSignature(self.0.choose_scheme(offered)?)))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        self.0.algorithm()
    }
}

impl Signer for BadSignature<Box<dyn Signer>> {
    fn sign(&self, _transcript: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.sign(b"another handshake")
    }

    fn scheme(&self) -> SignatureScheme {
        self.0.scheme()
    }
}

/// Changes a bit of Finished before it is encrypted, so that its record's tag is still right.
struct BadFinished<T>(T);

impl Tls13AeadAlgorithm for BadFinished<()> {
    fn encrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn MessageEncrypter> {
        Box::new(BadFinished(honest_suite().aead_alg.encrypter(key, iv)))
    }

    fn decrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn MessageDecrypter> {
        honest_suite().aead_alg.decrypter(key, iv)
    }

    fn key_len(&self) -> usize {
        honest_suite().aead_alg.key_len()
    }

    fn extract_keys(
        &self,
        _: AeadKey,
        _: Iv,
    ) -> Result<ConnectionTrafficSecrets, UnsupportedOperationError> {
        Err(UnsupportedOperationError)
    }
}

impl MessageEncrypter for BadFinished<Box<dyn MessageEncrypter>> {
    fn encrypt(
        &mut self,
        message: OutboundPlainMessage<'_>,
        sequence: u64,
    ) -> Result<OutboundOpaqueMessage, Error> {
        let mut payload = message.payload.to_vec();
        if let Some(last) = payload.last_chunk_mut::<FINISHED_BYTES>()
            && last.starts_with(&FINISHED_HEADER)
        {
            last[FINISHED_BYTES - 1] ^= 1;
        }
        let payload = payload.as_slice().into();
        self.0.encrypt(OutboundPlainMessage { payload, ..message }, sequence)
    }

    fn encrypted_payload_len(&self, payload_len: usize) -> usize {
        self.0.encrypted_payload_len(payload_len)
    }
}
