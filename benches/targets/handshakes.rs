//! Holds the TLS servers against stand-alone loops on the same libraries.

use std::sync::Arc;
use std::time::Instant;

use protocol::{Handshake, Operation};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{
    ClientConfig, ClientConnection, Connection, RootCertStore, ServerConfig, ServerConnection,
};

use crate::fairness::fastest_batch_ns;
use crate::rig::{Rig, loops, near_a_bare_loop};

const TURNS: usize = 5;
const HANDSHAKES: usize = 300;

pub(crate) fn measure(rig: &Rig) {
    let tls = catalogue::find("tls13").unwrap();
    let task = tls.handshake_task(Operation::Server, &tls.default_parameters());
    let (chain, key) = (task.handshake.unwrap(), task.private_key);
    hold(rig, "rustls", || rustls_loop(&chain, &key));

    for (name, der) in [("leaf", &chain.leaf), ("intermediate", &chain.intermediate), ("key", &key)]
    {
        std::fs::write(rig.path(&format!("{name}.der")), der).unwrap();
    }
    std::fs::copy(loops().join("libssl.c"), rig.path("libssl.c")).unwrap();
    rig.stdout("cc", "-O2 -Wall -Werror libssl.c -o libssl -lssl -lcrypto");
    hold(rig, "openssl", || rig.stdout(rig.path("libssl"), "").trim().parse().unwrap());
}

/// The two take turns, and the fastest handshake of each counts.
fn hold(rig: &Rig, backend: &str, bare_ns: impl Fn() -> f64) {
    let (mut ours, mut bare) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..TURNS {
        let run = rig.run(&format!("tls13 --op server --backend {backend}"));
        (ours, bare) = (ours.min(fastest_batch_ns(&run.cases[0])), bare.min(bare_ns()));
    }
    near_a_bare_loop(
        &format!("`{backend}` over a bare loop: a TLS server's full handshake"),
        0.9,
        &[bare / ours],
    );
}

fn rustls_loop(chain: &Handshake, key: &[u8]) -> f64 {
    let provider = Arc::new(CryptoProvider {
        cipher_suites: vec![aws_lc_rs::cipher_suite::TLS13_AES_128_GCM_SHA256],
        kx_groups: vec![aws_lc_rs::kx_group::X25519],
        ..aws_lc_rs::default_provider()
    });
    let mut roots = RootCertStore::empty();
    roots.add(chain.root.clone().into()).unwrap();
    let clients =
        ClientConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions();
    let mut clients = clients.unwrap().with_root_certificates(roots).with_no_client_auth();
    clients.resumption = rustls::client::Resumption::disabled();
    let certificates = vec![chain.leaf.clone().into(), chain.intermediate.clone().into()];
    let servers =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let key = PrivatePkcs8KeyDer::from(key.to_vec()).into();
    let mut servers =
        servers.unwrap().with_no_client_auth().with_single_cert(certificates, key).unwrap();
    (servers.ticketer, servers.send_tls13_tickets) = (aws_lc_rs::Ticketer::new().unwrap(), 1);
    let (clients, servers) = (Arc::new(clients), Arc::new(servers));

    let handshake = |_| {
        let name = "server.test".try_into().unwrap();
        let mut client = ClientConnection::new(clients.clone(), name).unwrap().into();
        let hello = answer(&mut client, &[]);
        let start = Instant::now();
        let mut server = ServerConnection::new(servers.clone()).unwrap().into();
        let flight = answer(&mut server, &hello);
        let first = start.elapsed();
        let finished = answer(&mut client, &flight);
        let start = Instant::now();
        answer(&mut server, &finished);
        assert!(!server.is_handshaking());
        drop(server);
        first + start.elapsed()
    };
    (0..HANDSHAKES).map(handshake).min().unwrap().as_nanos() as f64
}

fn answer(end: &mut Connection, mut input: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    while !input.is_empty() {
        end.read_tls(&mut input).unwrap();
        end.process_new_packets().unwrap();
    }
    while end.wants_write() {
        end.write_tls(&mut output).unwrap();
    }
    output
}
