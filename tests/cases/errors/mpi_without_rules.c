// adjoin: -reverse -head 'f(y)/(x)'
// adjoin: -tangent -head 'f(y)/(x)'
#include <mpi.h>

void f(int rank, double *x, double *y, MPI_Request *persistent, MPI_Win window)
{
    double got, packed[4];
    int position = 0, count = 0;
    MPI_Request request;
    MPI_Scan(x, y, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); // error: 'MPI_Scan', which is not among
    if (rank == 0)
        MPI_Pack(x, 1, MPI_DOUBLE, packed, 8, &position, MPI_COMM_WORLD); // error: 'MPI_Pack'
    else
        MPI_Ibcast(&got, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD, &request); // error: 'MPI_Ibcast'
    if (rank == 0)
        MPI_Ibcast(x, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD, &request); // error: 'MPI_Ibcast'
    MPI_Recv(y + 1, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Put(x, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, window); // error: 'MPI_Put'
    MPI_Start(persistent);                                  // error: 'MPI_Start'
    MPI_Exscan(&rank, &count, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    y[2] = got * count;
}
