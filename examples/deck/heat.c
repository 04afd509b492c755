/* heat: diffuses heat along a rod. Like many codes, it reads heat.in and writes heat.out in its working
 * folder. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long read_setting(FILE *input) {
    char line[200];
    return input && fgets(line, sizeof line, input) ? strtol(line, NULL, 10) : 0;
}

static double diffuse(double *rod, long cells, long steps) {
    rod[cells / 2] = 1;
    for (long step = 0; step < steps; step++) {
        for (long i = 0; i + 1 < cells; i++) {
            double flow = 0.25 * (rod[i] - rod[i + 1]);
            rod[i] -= flow;
            rod[i + 1] += flow;
        }
    }
    double heat = 0;
    for (long i = 0; i < cells; i++) heat += rod[i];
    return heat;
}

int main(void) {
    FILE *input = fopen("heat.in", "r");
    long cells = read_setting(input);
    long steps = read_setting(input);
    if (input) fclose(input);
    double *rod = cells > 0 && steps > 0 ? calloc((size_t)cells, sizeof *rod) : NULL;
    if (!rod) {
        fputs("heat.in must give the cells and the steps\n", stderr);
        return 2;
    }
    clock_t start = clock();
    double heat = diffuse(rod, cells, steps);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    free(rod);

    FILE *output = fopen("heat.out", "w");
    if (!output) return 1;
    fprintf(output, "Solved %ld cells for %ld steps.\nTime: %.6f s\n", cells, steps, seconds);
    fprintf(output, "Heat is conserved: %s\n", heat > 0.999 && heat < 1.001 ? "PASSED" : "FAILED");
    return fclose(output) != 0;
}
