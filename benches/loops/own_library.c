/* Prints the nanoseconds that crypto_hash, of the library that it is linked to, takes for a message
 * of the given size. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length);

static double now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

int main(int count, char **arguments) {
    size_t size = count > 1 ? atoi(arguments[1]) : 0;
    unsigned char *in = aligned_alloc(4096, (size / 4096 + 1) * 4096), *out = aligned_alloc(4096, 4096);
    if (!in || !out)
        abort();
    memset(in, 7, size);
    double best = 1e9;
    for (double end = now_ns() + 5e8; now_ns() < end;) {
        int calls = 1 + 1e5 / best;
        double start = now_ns();
        for (int call = 0; call < calls; call++)
            if (crypto_hash(out, in, size))
                abort();
        double each = (now_ns() - start) / calls;
        best = each < best ? each : best;
    }
    printf("%f\n", best);
}
