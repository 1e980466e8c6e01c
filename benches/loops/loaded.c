/* Prints the nanoseconds that AES-256-GCM takes for a message of the given size, in the library
 * that the build chooses with -DSODIUM, -DGCRYPT, -DBOTAN or -DMBEDTLS. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const unsigned char key[32] = {1};
static unsigned char nonce[12];

#if defined SODIUM
#include <sodium.h>
static crypto_aead_aes256gcm_state state;

static int set_up(void) {
    return sodium_init() < 0 || !crypto_aead_aes256gcm_is_available() ||
           crypto_aead_aes256gcm_beforenm(&state, key);
}

static int seal(const unsigned char *in, unsigned char *out, size_t size) {
    return crypto_aead_aes256gcm_encrypt_afternm(out, NULL, in, size, NULL, 0, NULL, nonce, &state);
}

#elif defined GCRYPT
#include <gcrypt.h>
static gcry_cipher_hd_t handle;

static int set_up(void) {
    return !gcry_check_version(NULL) || gcry_control(GCRYCTL_DISABLE_SECMEM, 0) ||
           gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0) ||
           gcry_cipher_open(&handle, GCRY_CIPHER_AES256, GCRY_CIPHER_MODE_GCM, 0) ||
           gcry_cipher_setkey(handle, key, sizeof key);
}

static int seal(const unsigned char *in, unsigned char *out, size_t size) {
    return gcry_cipher_setiv(handle, nonce, sizeof nonce) ||
           gcry_cipher_encrypt(handle, out, size, in, size) ||
           gcry_cipher_gettag(handle, out + size, 16);
}

#elif defined BOTAN
#include <botan/ffi.h>
static botan_cipher_t cipher;

static int set_up(void) {
    return botan_cipher_init(&cipher, "AES-256/GCM", BOTAN_CIPHER_INIT_FLAG_ENCRYPT) ||
           botan_cipher_set_key(cipher, key, sizeof key);
}

static int seal(const unsigned char *in, unsigned char *out, size_t size) {
    size_t written, read;
    return botan_cipher_start(cipher, nonce, sizeof nonce) ||
           botan_cipher_update(cipher, BOTAN_CIPHER_UPDATE_FLAG_FINAL, out, size + 16, &written, in,
                               size, &read);
}

#elif defined MBEDTLS
#include <mbedtls/gcm.h>
static mbedtls_gcm_context context;

static int set_up(void) {
    mbedtls_gcm_init(&context);
    return mbedtls_gcm_setkey(&context, MBEDTLS_CIPHER_ID_AES, key, 8 * sizeof key);
}

static int seal(const unsigned char *in, unsigned char *out, size_t size) {
    return mbedtls_gcm_crypt_and_tag(&context, MBEDTLS_GCM_ENCRYPT, size, nonce, sizeof nonce, NULL,
                                     0, in, out, 16, out + size);
}
#endif

static double now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

int main(int count, char **arguments) {
    size_t size = count > 1 ? atoi(arguments[1]) : 0, room = (size + 16 + 4095) / 4096 * 4096;
    unsigned char *in = aligned_alloc(4096, room), *out = aligned_alloc(4096, room);
    if (!in || !out || set_up())
        abort();
    memset(in, 7, size);
    double best = 1e9;
    for (double end = now_ns() + 5e8; now_ns() < end;) {
        int calls = 1 + 1e5 / best;
        double start = now_ns();
        for (int call = 0; call < calls; call++) {
            memcpy(nonce + 8, &call, sizeof call);
            if (seal(in, out, size))
                abort();
        }
        double each = (now_ns() - start) / calls;
        best = each < best ? each : best;
    }
    printf("%f\n", best);
}
