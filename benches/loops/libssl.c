// Prints the nanoseconds that a libssl server spends on its fastest full TLS 1.3 handshake.
// It reads leaf.der, intermediate.der and key.der from the current folder.
#include <openssl/ssl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static void require(int holds) {
    if (!holds) abort();
}

static SSL_CTX *context(void) {
    SSL_CTX *made = SSL_CTX_new(TLS_method());
    require(SSL_CTX_set_min_proto_version(made, TLS1_3_VERSION));
    require(SSL_CTX_set_ciphersuites(made, "TLS_AES_128_GCM_SHA256"));
    require(SSL_CTX_set1_groups_list(made, "X25519"));
    return made;
}

static double handshake(SSL_CTX *clients, SSL_CTX *servers) {
    BIO *near, *far;
    require(BIO_new_bio_pair(&near, 0, &far, 0));
    SSL *client = SSL_new(clients);
    SSL_set_bio(client, near, near);
    SSL_set_tlsext_host_name(client, "server.test");
    SSL_connect(client);

    double start = now();
    SSL *server = SSL_new(servers);
    SSL_set_bio(server, far, far);
    SSL_accept(server);
    double spent = now() - start;

    require(SSL_connect(client) == 1);

    start = now();
    require(SSL_accept(server) == 1);
    SSL_set_shutdown(server, SSL_SENT_SHUTDOWN | SSL_RECEIVED_SHUTDOWN);
    SSL_free(server);
    spent += now() - start;
    SSL_free(client);
    return spent;
}

int main(void) {
    SSL_CTX *clients = context(), *servers = context();
    require(SSL_CTX_use_certificate_file(servers, "leaf.der", SSL_FILETYPE_ASN1));
    require(SSL_CTX_add0_chain_cert(servers, d2i_X509_fp(fopen("intermediate.der", "rb"), NULL)));
    require(SSL_CTX_use_PrivateKey_file(servers, "key.der", SSL_FILETYPE_ASN1));
    SSL_CTX_set_num_tickets(servers, 1);
    double fastest = 1e18;
    for (int left = 300; left > 0; left--) {
        double spent = handshake(clients, servers);
        fastest = spent < fastest ? spent : fastest;
    }
    printf("%.0f\n", fastest);
}
