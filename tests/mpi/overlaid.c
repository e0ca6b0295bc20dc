/* With -multi, seeing complex numbers as reals changes how all the program's complex rows are laid out. */
#include <complex.h>
#include <mpi.h>

enum { N = 8 };

void overlaid(const double *x, double *y)
{
    int rank;
    double complex own[N / 2], other[N / 2], product[N / 2];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < N; i++)
        ((double *)own)[i] = x[i] * x[(i + 1) % N];
    MPI_Sendrecv(own, N / 2, MPI_C_DOUBLE_COMPLEX, !rank, 0, other, N / 2, MPI_C_DOUBLE_COMPLEX, !rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < N / 2; i++)
        other[i] += own[i] * own[0];
    MPI_Allreduce(other, product, N / 2, MPI_C_DOUBLE_COMPLEX, MPI_PROD, MPI_COMM_WORLD);
    for (int i = 0; i < N; i++)
        y[i] = ((double *)product)[i] * x[i];
}
