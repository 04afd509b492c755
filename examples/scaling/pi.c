/* pi STEPS: integrates 4 / (1 + x * x) on all ranks, checks the result, and prints the time. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long steps = argc == 2 ? strtol(argv[1], NULL, 10) : 1;

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime(), part = 0, pi;
    for (long i = rank; i < steps; i += ranks) {
        double x = ((double)i + 0.5) / (double)steps;
        part += 4 / (1 + x * x);
    }
    MPI_Allreduce(&part, &pi, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;

    pi /= (double)steps;
    if (rank == 0) printf("ranks,seconds\n%d,%.6f\n", ranks, seconds);
    MPI_Finalize();
    return pi < 3.14159 || pi > 3.1416;
}
