/* matmul N BLOCK: multiplies two N by N matrices in blocks, checks the product, and prints the rate. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void multiply(long n, long block, const double *a, const double *b, double *restrict c) {
    for (long first = 0; first < n; first += block)
        for (long i = 0; i < n; i++)
            for (long k = first; k < first + block && k < n; k++)
                for (long j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(int argc, char **argv) {
    long n = argc == 3 ? strtol(argv[1], NULL, 10) : 0, block = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    double *a = n > 0 && block > 0 ? calloc((size_t)(3 * n * n), sizeof *a) : NULL;
    if (!a) {
        fputs("usage: matmul N BLOCK\n", stderr);
        return 2;
    }
    double *b = a + n * n, *c = b + n * n;
    for (long i = 0; i < n * n; i++) {
        a[i] = 1;
        b[i] = 2;
    }

    double start = now();
    multiply(n, block, a, b, c);
    double seconds = now() - start;

    long wrong = 0;
    for (long i = 0; i < n * n; i++) wrong += c[i] != 2.0 * (double)n;
    free(a);
    if (wrong) {
        fputs("the product is wrong\n", stderr);
        return 1;
    }
    printf("seconds,gflops\n%.6f,%.3f\n", seconds, 2e-9 * (double)(n * n * n) / seconds);
    return 0;
}
