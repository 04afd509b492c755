/* hybrid: adds up a series on all ranks and threads, checks the sum, and prints the layout and the time. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    const long terms = 100000000;
    int rank, ranks, support, threads = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#pragma omp parallel reduction(+ : threads)
    threads++;

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime(), part = 0, sum;
#pragma omp parallel for reduction(+ : part)
    for (long i = rank + 1; i <= terms; i += ranks) part += 1 / ((double)i * (double)i);
    MPI_Allreduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;

    if (rank == 0) printf("layout,seconds\n%dx%d,%.6f\n", ranks, threads, seconds);
    MPI_Finalize();
    return sum < 1.6449 || sum > 1.645;
}
