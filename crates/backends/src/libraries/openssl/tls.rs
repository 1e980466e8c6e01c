//! The two ends of a handshake on libssl, with a memory BIO in each direction.

use std::ffi::{CString, c_int, c_long};
use std::ptr::{null, null_mut};

use protocol::{EXPORTED_BYTES, EXPORTER_LABEL, Handshake, Refusal, SERVER_NAME};

use super::libssl::Libssl;
use crate::adapter::evp::Dialect;
use crate::adapter::ffi::{Free, Object, Pointer};
use crate::adapter::openssl_names;
use crate::adapter::refusal::{Result, failed, unsupported};
use crate::adapter::tls_end::{End, Ends};

// What the macros of `ssl.h` and `bio.h` stand for.
const ADD_CHAIN_CERTIFICATE: c_int = 89;
const SET_GROUPS_LIST: c_int = 92;
const SET_LOWEST_VERSION: c_int = 123;
const SET_SERVER_NAME: c_int = 55;
const PENDING_BYTES: c_int = 10;
const TLS_1_3: c_long = 0x0304;
const VERIFY_PEER: c_int = 1;
const WANTS_TO_READ: c_int = 2;
const SHUT_DOWN_BOTH_WAYS: c_int = 3;

struct Side {
    ssl: &'static Libssl,
    context: Object,
    /// For a client, the name that it expects.
    peer_name: Option<CString>,
    resumes: bool,
    connection: Option<Connection>,
}

/// The two BIOs belong to the object.
struct Connection {
    object: Object,
    received: Pointer,
    to_send: Pointer,
}

pub(super) fn ends(
    ssl: &'static Libssl,
    handshake: &Handshake,
    private_key: &[u8],
) -> Result<Ends> {
    if handshake.forge.is_some() {
        return unsupported("only rustls forges");
    }
    let (c, of_crypto, name) = (&ssl.c, &ssl.of_crypto, CString::new(SERVER_NAME).map_err(failed)?);
    let (client, server) = (context(ssl, handshake)?, context(ssl, handshake)?);
    let certificate = |der| parse(ssl, der, of_crypto.d2i_X509, of_crypto.X509_free);
    let [leaf, intermediate, root] =
        [&handshake.leaf, &handshake.intermediate, &handshake.root].map(|der| certificate(der));
    let key = parse(ssl, private_key, of_crypto.d2i_AutoPrivateKey, of_crypto.EVP_PKEY_free)?;
    // SAFETY: all objects are live, and the contexts take references of their own.
    let statuses = unsafe {
        (c.SSL_CTX_set_verify)(client.get(), VERIFY_PEER, null_mut());
        [
            (of_crypto.X509_STORE_add_cert)((c.SSL_CTX_get_cert_store)(client.get()), root?.get()),
            (c.SSL_CTX_use_certificate)(server.get(), leaf?.get()),
            (c.SSL_CTX_ctrl)(server.get(), ADD_CHAIN_CERTIFICATE, 1, intermediate?.get()) as c_int,
            (c.SSL_CTX_use_PrivateKey)(server.get(), key.get()),
            (c.SSL_CTX_set_num_tickets)(server.get(), 1),
        ]
    };
    if statuses.iter().any(|&status| status != 1) {
        return Err(complaint(ssl));
    }
    let side = |context, peer_name, resumes| {
        Box::new(Side { ssl, context, peer_name, resumes, connection: None })
    };
    let (client, server) = (side(client, Some(name), handshake.resumed), side(server, None, false));
    Ok(Ends { api: "SSL_do_handshake", client, server })
}

fn complaint(ssl: &Libssl) -> Refusal {
    failed(format!("libssl: {}", ssl.crypto.complaint()))
}

fn context(ssl: &Libssl, handshake: &Handshake) -> Result<Object> {
    let (c, group) = (&ssl.c, &handshake.group);
    let missing = || unsupported(format!("{} has no group {group}", ssl.crypto.name()));
    let Some(name) = openssl_names::group(group) else { return missing() };
    // SAFETY: the context is new, and that is its destructor. The names are C strings.
    unsafe {
        let context = Object::new((c.SSL_CTX_new)((c.TLS_method)()), Some(c.SSL_CTX_free));
        let context = context.ok_or_else(|| complaint(ssl))?;
        (c.SSL_CTX_ctrl)(context.get(), SET_LOWEST_VERSION, TLS_1_3, null_mut());
        (c.SSL_CTX_set_ciphersuites)(context.get(), c"TLS_AES_128_GCM_SHA256".as_ptr());
        if (c.SSL_CTX_ctrl)(context.get(), SET_GROUPS_LIST, 0, name.as_ptr() as Pointer) != 1 {
            ssl.crypto.complaint();
            return missing();
        }
        Ok(context)
    }
}

type Parser = unsafe extern "C" fn(Pointer, *mut *const u8, c_long) -> Pointer;

fn parse(ssl: &Libssl, der: &[u8], parser: Parser, free: Free) -> Result<Object> {
    // SAFETY: a `d2i` function reads at most that length, and makes an object that `free` releases.
    unsafe { Object::new(parser(null_mut(), &mut der.as_ptr(), der.len() as c_long), Some(free)) }
        .ok_or_else(|| complaint(ssl))
}

impl Side {
    fn open(&self) -> Result<&Connection> {
        self.connection.as_ref().ok_or_else(|| failed("no connection is open"))
    }
}

impl End for Side {
    fn connect(&mut self) -> Result<()> {
        let (c, last) = (&self.ssl.c, self.connection.take());
        // SAFETY: the new object owns its BIOs, and takes its own reference to the last one's session.
        unsafe {
            let object = Object::new((c.SSL_new)(self.context.get()), Some(c.SSL_free));
            let object = object.ok_or_else(|| complaint(self.ssl))?;
            let [received, to_send] =
                [(); 2].map(|()| (self.ssl.of_crypto.BIO_new)((self.ssl.of_crypto.BIO_s_mem)()));
            (c.SSL_set_bio)(object.get(), received, to_send);
            if received.is_null() || to_send.is_null() {
                return Err(complaint(self.ssl));
            }
            match &self.peer_name {
                Some(name) => {
                    (c.SSL_set_connect_state)(object.get());
                    (c.SSL_ctrl)(object.get(), SET_SERVER_NAME, 0, name.as_ptr() as Pointer);
                    (c.SSL_set1_host)(object.get(), name.as_ptr());
                }
                None => (c.SSL_set_accept_state)(object.get()),
            }
            if let Some(last) = last {
                // The session of a connection that is freed while open cannot be resumed.
                (c.SSL_set_shutdown)(last.object.get(), SHUT_DOWN_BOTH_WAYS);
                if self.resumes {
                    (c.SSL_set_session)(object.get(), (c.SSL_get_session)(last.object.get()));
                }
            }
            self.connection = Some(Connection { object, received, to_send });
        }
        Ok(())
    }

    fn step(&mut self, input: &[u8], output: &mut Vec<u8>) -> Result<()> {
        let (c, Connection { object, received, to_send }) = (&self.ssl.c, self.open()?);
        // SAFETY: the connection is live, and each buffer comes with its length.
        unsafe {
            (self.ssl.of_crypto.BIO_write)(*received, input.as_ptr(), input.len() as c_int);
            // After the handshake, a ticket is taken in by a read that finds no data.
            let status = match self.outcome() {
                Some(_) => (c.SSL_read)(object.get(), &mut 0, 1),
                None => (c.SSL_do_handshake)(object.get()),
            };
            if status <= 0 && (c.SSL_get_error)(object.get(), status) != WANTS_TO_READ {
                return Err(match (c.SSL_get_verify_result)(object.get()) {
                    0 => complaint(self.ssl),
                    _ => Refusal::Rejected(self.ssl.crypto.complaint()),
                });
            }
            let pending =
                (self.ssl.of_crypto.BIO_ctrl)(*to_send, PENDING_BYTES, 0, null_mut()) as usize;
            let start = output.len();
            output.resize(start + pending, 0);
            (self.ssl.of_crypto.BIO_read)(*to_send, output[start..].as_mut_ptr(), pending as c_int);
        }
        Ok(())
    }

    fn outcome(&self) -> Option<bool> {
        let (c, object) = (&self.ssl.c, self.connection.as_ref()?.object.get());
        // SAFETY: the connection is live.
        unsafe {
            ((c.SSL_is_init_finished)(object) == 1).then(|| (c.SSL_session_reused)(object) == 1)
        }
    }

    fn exported_key(&self) -> Result<Vec<u8>> {
        let (object, mut key) = (self.open()?.object.get(), vec![0; EXPORTED_BYTES]);
        let (label, export) = (EXPORTER_LABEL, self.ssl.c.SSL_export_keying_material);
        // SAFETY: the connection is live, and the key and the label come with their lengths.
        let status = unsafe {
            export(object, key.as_mut_ptr(), key.len(), label.as_ptr(), label.len(), null(), 0, 0)
        };
        if status == 1 { Ok(key) } else { Err(complaint(self.ssl)) }
    }
}
