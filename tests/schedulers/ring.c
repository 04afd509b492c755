/* ring LAPS: passes a counter round all ranks, and prints how many ranks, hosts and hops there were. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 64 };

static int count_hosts(char names[][MPI_MAX_PROCESSOR_NAME], int ranks) {
    int hosts = 0;
    for (int rank = 0; rank < ranks; rank++) {
        int first = 0;
        while (strcmp(names[first], names[rank]) != 0) first++;
        hosts += first == rank;
    }
    return hosts;
}

int main(int argc, char **argv) {
    static char name[MPI_MAX_PROCESSOR_NAME];
    static char names[MOST_RANKS][MPI_MAX_PROCESSOR_NAME];
    int rank;
    int ranks;
    int length;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc != 2 || ranks < 2 || ranks > MOST_RANKS) return MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Get_processor_name(name, &length);
    MPI_Gather(name, sizeof name, MPI_CHAR, names, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD);

    int hops = 0;
    int next = (rank + 1) % ranks;
    int previous = (rank + ranks - 1) % ranks;
    for (long lap = strtol(argv[1], NULL, 10); lap > 0; lap--) {
        if (rank != 0) MPI_Recv(&hops, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        hops++;
        MPI_Send(&hops, 1, MPI_INT, next, 0, MPI_COMM_WORLD);
        if (rank == 0) MPI_Recv(&hops, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 0) printf("ranks,hosts,hops\n%d,%d,%d\n", ranks, count_hosts(names, ranks), hops);
    return MPI_Finalize();
}
