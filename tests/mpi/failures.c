/* Each number that the program may be given makes the adjoint stop. */
#include <mpi.h>
#include <stdlib.h>

void head(int which, MPI_Op op, const double *x, double *y)
{
    MPI_Request request;
    if (which == 0)
        MPI_Allreduce(x, y, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
    MPI_Irecv(y, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Send(which == 2 ? MPI_BOTTOM : x, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    if (which != 1)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void head_b(int which, MPI_Op op, const double *x, double *xb, double *y, double *yb);

static void multiply(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)count, (void)type;
    *(double *)inout *= *(double *)in;
}

int main(int argc, char **argv)
{
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Op_create(multiply, 1, &op);
    head_b(atoi(argv[1]), op, &(double){1}, &(double){0}, &(double){0}, &(double){1});
    return MPI_Finalize();
}
