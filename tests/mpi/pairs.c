/* Point-to-point messages, for check.c. Each linkable routine is a head. */
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

enum { N = 8 };

typedef struct {
    int rank, size, left, right;
} Ring;

static Ring ring_of(MPI_Comm comm)
{
    Ring ring;
    MPI_Comm_rank(comm, &ring.rank);
    MPI_Comm_size(comm, &ring.size);
    ring.left = (ring.rank + ring.size - 1) % ring.size;
    ring.right = (ring.rank + 1) % ring.size;
    return ring;
}

/* The receive stands before the send, where nothing is varied yet. */
void pipeline(const double *x, double *y)
{
    Ring ring = ring_of(MPI_COMM_WORLD);
    double carried = 0.5;
    if (ring.rank > 0)
        MPI_Recv(&carried, 1, MPI_DOUBLE, ring.left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < N; i++)
        y[i] = carried = sin(carried) * x[i];
    if (ring.rank < ring.size - 1)
        MPI_Ssend(&carried, 1, MPI_DOUBLE, ring.right, 0, MPI_COMM_WORLD);
}

/* One end of each message is passive, and the last is shorter than its buffer. */
void unequal_ends(const double *x, double *y)
{
    static const double constants[3] = {1, 2, 3};
    Ring ring = ring_of(MPI_COMM_WORLD);
    double ignored[N];
    int count = 2, given = 0;
    for (int i = 0; i < N; i++)
        y[i] = x[i] * x[i];
    MPI_Sendrecv(constants, 3, MPI_DOUBLE, ring.right, 0, y, 3, MPI_DOUBLE, ring.left, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(x, N, MPI_DOUBLE, ring.right, 0, ignored, N, MPI_DOUBLE, ring.left, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(&count, 1, MPI_INT, ring.right, 0, &given, 1, MPI_INT, ring.left, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(x, given, MPI_DOUBLE, ring.right, 0, y + 4, 4, MPI_DOUBLE, ring.left, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(y + 1, 5, MPI_DOUBLE, ring.left, 1, ring.right, 1, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    for (int i = 0; i < N; i++)
        y[i] = y[i] * y[i] * x[i];
}

/* Messages with one tag complete in another order than they were matched in. */
void waits(const double *x, double *y)
{
    Ring ring = ring_of(MPI_COMM_WORLD);
    double got[N];
    MPI_Request receives[N], sends[N];
    MPI_Status statuses[N];
    int index, count, indices[N], flag = 0;
    for (int i = 0; i < N; i++)
        MPI_Irecv(&got[i], 1, MPI_DOUBLE, i % 3 ? ring.left : MPI_ANY_SOURCE, 7, MPI_COMM_WORLD,
                  &receives[i]);
    for (int i = 0; i < N; i++)
        MPI_Issend(&x[i], 1, MPI_DOUBLE, ring.right, 7, MPI_COMM_WORLD, &sends[i]);
    MPI_Wait(&receives[7], &statuses[0]);
    y[7] = got[7] * x[statuses[0].MPI_TAG];
    while (!flag)
        MPI_Test(&receives[6], &flag, MPI_STATUS_IGNORE);
    y[6] = got[6] * got[7];
    for (int i = 0; i < 2; i++) {
        MPI_Waitany(2, receives + 4, &index, MPI_STATUS_IGNORE);
        y[4 + index] = exp(got[4 + index]);
    }
    for (int left = 2; left > 0; left -= count) {
        MPI_Waitsome(2, receives + 2, &count, indices, statuses);
        for (int i = 0; i < count; i++)
            y[2 + indices[i]] = sin(got[2 + indices[i]]);
    }
    for (flag = 0; !flag;)
        MPI_Testall(N, receives, &flag, statuses);
    MPI_Waitall(N, sends, MPI_STATUSES_IGNORE);
    y[0] = got[0] * got[1];
    y[1] = got[1] * x[2];
}

/* The workers start their backward sweeps while the master still takes anything from anyone. */
void workers(const double *x, double *y)
{
    Ring ring = ring_of(MPI_COMM_WORLD);
    double task[N];
    MPI_Status status;
    for (int i = 0; i < N; i++)
        y[i] = task[i] = x[i];
    if (ring.rank > 0) {
        int count;
        MPI_Request request;
        MPI_Irecv(task, N, MPI_DOUBLE, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, &status);
        MPI_Get_count(&status, MPI_DOUBLE, &count);
        for (int i = 0; i < count; i++)
            task[i] *= x[i] + status.MPI_TAG;
        MPI_Send(task, count, MPI_DOUBLE, 0, 10 + ring.rank, MPI_COMM_WORLD);
        MPI_Recv(y, 2, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        return;
    }
    for (int worker = 1; worker < ring.size; worker++)
        MPI_Send(x, 2 + worker, MPI_DOUBLE, worker, worker, MPI_COMM_WORLD);
    for (int worker = 1; worker < ring.size; worker++) {
        int count;
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_DOUBLE, &count);
        double *result = malloc((size_t)count * sizeof *result);
        MPI_Recv(result, count, MPI_DOUBLE, status.MPI_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        for (int i = 0; i < count; i++)
            y[i] += result[i] * result[i] * (status.MPI_TAG - 9);
        MPI_Send(result + 1, 2, MPI_DOUBLE, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
        free(result);
    }
}

static void start_halos(double *u, int n, int left, int right, MPI_Comm comm, MPI_Request *requests)
{
    MPI_Irecv(u, 1, MPI_DOUBLE, left, 0, comm, requests);
    MPI_Irecv(u + n + 1, 1, MPI_DOUBLE, right, 1, comm, requests + 1);
    MPI_Isend(u + n, 1, MPI_DOUBLE, right, 0, comm, requests + 2);
    MPI_Isend(u + 1, 1, MPI_DOUBLE, left, 1, comm, requests + 3);
}

/* Messages are in flight from one trip to the next, on a communicator of the head's own. */
void halos_in_flight(const double *x, double *y)
{
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    Ring ring = ring_of(comm);
    double u[N + 2] = {0}, next[N + 2];
    MPI_Request requests[4];
    int left = ring.rank ? ring.left : MPI_PROC_NULL, right = ring.right ? ring.right : MPI_PROC_NULL;
    for (int i = 0; i < N; i++)
        u[i + 1] = x[i];
    start_halos(u, N, left, right, comm, requests);
    for (int step = 0; step < 12; step++) {
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        for (int i = 1; i <= N; i++)
            next[i] = u[i] + 0.1 * u[i] * (u[i - 1] - 2 * u[i] + u[i + 1]);
        for (int i = 1; i <= N; i++)
            u[i] = next[i];
        start_halos(u, N, left, right, comm, requests);
    }
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&comm);
    for (int i = 0; i < N; i++)
        y[i] = u[i] * u[i + 2];
}

static void shift(double *u)
{
    MPI_Comm comm;
    MPI_Datatype odd;
    MPI_Request requests[2];
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Type_vector(N / 2, 1, 2, MPI_DOUBLE, &odd);
    MPI_Type_commit(&odd);
    Ring ring = ring_of(comm);
    double got[N / 2];
    MPI_Irecv(got, N / 2, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &requests[0]);
    MPI_Isend(u + 1, 1, odd, ring.right, 0, comm, &requests[1]);
    MPI_Type_free(&odd);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&comm);
    for (int i = 0; i < N; i++)
        u[i] = sin(u[i]) + 0.3 * u[i] * got[i / 2];
}

/* Each trip has its own buffer, communicator and datatype. */
void made_in_each_trip(const double *x, double *y)
{
    for (int i = 0; i < N; i++)
        y[i] = x[i];
    for (int step = 0; step < 9; step++)
        shift(y);
}

/* The ranks' own adjoints converge at different times. */
void fixed_point(const double *x, double *y)
{
    Ring ring = ring_of(MPI_COMM_WORLD);
    double u[N] = {0}, got[N], change = 1;
    // $AD FP-LOOP "u"
    while (change > 1e-14) {
        MPI_Sendrecv(u, N, MPI_DOUBLE, ring.right, 0, got, N, MPI_DOUBLE, ring.left, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        change = 0;
        for (int i = 0; i < N; i++) {
            double next = x[i] + (ring.rank ? 0.001 : 0.4) * sin(got[i] + u[i]);
            change = fmax(change, fabs(next - u[i]));
            u[i] = next;
        }
        MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    for (int i = 0; i < N; i++)
        y[i] = u[i] * u[i];
}
