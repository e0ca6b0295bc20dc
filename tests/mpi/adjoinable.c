/* The names of Adjoinable MPI, with and without the argument that says what a call is paired with. The
 * derivatives need no library for them, and with adjoin's header nor does the original. */
#ifdef BY_HEADER
#include "ampi/ampi.h"
#else
#include <mpi.h>

typedef enum { AMPI_TO_IRECV_WAIT, AMPI_FROM_SEND } Pairing;

int AMPI_Irecv(void *, int, MPI_Datatype, int, int, Pairing, MPI_Comm, MPI_Request *);
int AMPI_Send(void *, int, MPI_Datatype, int, int, Pairing, MPI_Comm);
int AMPI_Wait(MPI_Request *, MPI_Status *);
int AMPI_Allreduce(void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
#endif

void paired(const double *x, double *y)
{
    int rank;
    double got[8], sum;
    MPI_Request request;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 8; i++)
        y[i] = x[i];
    for (int step = 0; step < 8; step++) {
        AMPI_Irecv(got, 8, MPI_DOUBLE, 1 - rank, 0, AMPI_FROM_SEND, MPI_COMM_WORLD, &request);
        AMPI_Send(y, 8, MPI_DOUBLE, 1 - rank, 0, AMPI_TO_IRECV_WAIT, MPI_COMM_WORLD);
        AMPI_Wait(&request, MPI_STATUS_IGNORE);
        AMPI_Allreduce(&got[step], &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        for (int i = 0; i < 8; i++)
            y[i] += 0.1 * y[i] * got[i] / sum;
    }
}
