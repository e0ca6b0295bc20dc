/* Collectives and datatypes, for check.c on up to 4 ranks. Each routine of x and y is a head. */
#include <complex.h>
#include <math.h>
#include <mpi.h>
#include <stddef.h>

enum { N = 8, MOST = 4 };

static int rank_in(MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static int size_of(MPI_Comm comm)
{
    int size;
    MPI_Comm_size(comm, &size);
    return size;
}

void reductions(const double *x, double *y)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    int rank = rank_in(comm), root = size_of(comm) - 1;
    double a[N], b[N];
    for (int i = 0; i < N; i++)
        y[i] = b[i] = a[i] = x[i] * x[i];
    /* Where check.c takes derivatives, the first rank's factor is zero. */
    double zeros[] = {rank == 0 ? x[0] - 1 : x[0], x[1]};
    MPI_Allreduce(a, b, 2, MPI_DOUBLE, MPI_SUM, comm);
    MPI_Allreduce(a + 2, b + 2, 2, MPI_DOUBLE, MPI_PROD, comm);
    MPI_Allreduce(MPI_IN_PLACE, b + 4, 2, MPI_DOUBLE, MPI_MIN, comm);
    MPI_Allreduce(MPI_IN_PLACE, b + 6, 2, MPI_DOUBLE, MPI_MAX, comm);
    MPI_Allreduce(MPI_IN_PLACE, zeros, 2, MPI_DOUBLE, MPI_PROD, comm);
    MPI_Reduce(a, y, 2, MPI_DOUBLE, MPI_MAX, root, comm);
    MPI_Reduce(rank == root ? MPI_IN_PLACE : y + 2, y + 2, 2, MPI_DOUBLE, MPI_PROD, root, comm);
    if (rank == 0)
        MPI_Reduce(MPI_IN_PLACE, y + 4, 4, MPI_DOUBLE, MPI_SUM, 0, comm);
    else
        MPI_Reduce(a, NULL, 4, MPI_DOUBLE, MPI_SUM, 0, comm);
    for (int i = 0; i < N; i++)
        y[i] = y[i] * b[i] + zeros[i % 2];
}

/* The root leaves early, so the others' call stands in no branch. */
void broadcast(const double *x, double *y)
{
    double sent[N], got[N];
    for (int i = 0; i < N; i++)
        y[i] = sent[i] = exp(x[i]);
    if (rank_in(MPI_COMM_WORLD) == 0) {
        MPI_Bcast(sent, N, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        return;
    }
    MPI_Bcast(got, N, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int i = 0; i < N; i++)
        y[i] *= got[i];
}

/* Here neither call stands in a branch. */
void jumps(const double *x, double *y)
{
    double own[N], others[N];
    for (int i = 0; i < N; i++) {
        own[i] = x[i] * x[i];
        others[i] = 1;
    }
    if (rank_in(MPI_COMM_WORLD) > 0)
        goto listen;
    MPI_Scatter(own, 2, MPI_DOUBLE, MPI_IN_PLACE, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    goto done;
listen:
    MPI_Scatter(NULL, 2, MPI_DOUBLE, others, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
done:
    for (int i = 0; i < N; i++)
        y[i] = x[i] * others[i % 2];
}

/* A tangent that was written by hand, and serves every mode. */
void add_up(double a[N])
{
    MPI_Allreduce(MPI_IN_PLACE, a, N, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

void add_up_d(double a[N], double ad[N])
{
    add_up(a);
    add_up(ad);
}

void own_tangent(const double *x, double *y)
{
    for (int i = 0; i < N; i++)
        y[i] = x[i] * x[i];
    add_up(y);
    y[0] *= x[1];
}

static void stir(double *a, const double *x)
{
    for (int i = 0; i < N; i++)
        a[i] = sin(a[i]) * x[i] + 0.1 * a[(i + 1) % N];
}

void blocks(const double *x, double *y)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    int rank = rank_in(comm), size = size_of(comm), root = size / 2;
    int counts[MOST], offsets[MOST], own[MOST];
    double a[N];
    for (int i = 0; i < MOST; i++) {
        counts[i] = 2 - i % 3;
        offsets[i] = 6 - 2 * i;
        own[i] = 2 - rank % 3;
    }
    for (int i = 0; i < N; i++)
        y[i] = a[i] = x[i];
    for (int step = 0; step < 8; step++) {
        MPI_Gather(y, 2, MPI_DOUBLE, a, 2, MPI_DOUBLE, root, comm);
        stir(a, x);
        MPI_Scatter(a, 2, MPI_DOUBLE, y + 1, 2, MPI_DOUBLE, 0, comm);
        MPI_Gatherv(y + 2, counts[rank], MPI_DOUBLE, a, counts, offsets, MPI_DOUBLE, 0, comm);
        stir(a, x);
        MPI_Scatterv(a, counts, offsets, MPI_DOUBLE, y + 3, counts[rank], MPI_DOUBLE, root, comm);
        stir(y, x);
        MPI_Allgather(y + 5, 1, MPI_DOUBLE, a, 1, MPI_DOUBLE, comm);
        MPI_Allgatherv(a, counts[rank], MPI_DOUBLE, y, counts, offsets, MPI_DOUBLE, comm);
        stir(y, x);
        MPI_Barrier(comm);
        MPI_Alltoall(y, 2, MPI_DOUBLE, a, 2, MPI_DOUBLE, comm);
        MPI_Alltoallv(a, counts, offsets, MPI_DOUBLE, y, own, offsets, MPI_DOUBLE, comm);
    }
}

void in_place(const double *x, double *y)
{
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, rank_in(MPI_COMM_WORLD) > 0, -rank_in(MPI_COMM_WORLD), &comm);
    int rank = rank_in(comm), counts[MOST] = {2, 1, 2, 1}, offsets[MOST] = {5, 0, 2, 7};
    for (int i = 0; i < N; i++)
        y[i] = x[i];
    MPI_Gather(rank ? y : MPI_IN_PLACE, 2, MPI_DOUBLE, y, 2, MPI_DOUBLE, 0, comm);
    stir(y, x);
    MPI_Scatter(y, 2, MPI_DOUBLE, rank ? y + 3 : MPI_IN_PLACE, 2, MPI_DOUBLE, 0, comm);
    stir(y, x);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, y, 1, MPI_DOUBLE, comm);
    stir(y, x);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, y, counts, offsets, MPI_DOUBLE, comm);
    stir(y, x);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, y, 2, MPI_DOUBLE, comm);
    stir(y, x);
    MPI_Comm_free(&comm);
}

void shapes(const double *x, double *y)
{
    double cube[3][4][4], flat[N] = {0};
    MPI_Datatype corner, picked, column, narrow;
    MPI_Type_create_subarray(3, (int[]){3, 4, 4}, (int[]){2, 2, 2}, (int[]){1, 2, 1}, MPI_ORDER_C, MPI_DOUBLE,
                             &corner);
    MPI_Type_indexed(3, (int[]){3, 1, 4}, (int[]){5, 4, 0}, MPI_DOUBLE, &picked);
    MPI_Type_vector(2, 1, 4, MPI_DOUBLE, &column);
    MPI_Type_create_resized(column, 0, sizeof(double), &narrow);
    MPI_Type_commit(&corner);
    MPI_Type_commit(&picked);
    MPI_Type_commit(&narrow);
    for (int i = 0; i < 48; i++)
        cube[i / 16][i / 4 % 4][i % 4] = x[i % N] * (1 + 0.1 * i);
    int rank = rank_in(MPI_COMM_WORLD);
    MPI_Bcast(rank ? flat : &cube[0][0][0], 1, rank ? picked : corner, 0, MPI_COMM_WORLD);
    for (int i = 0; i < N; i++)
        y[i] = flat[i] + x[i];
    MPI_Allgather(flat + 3, 2, MPI_DOUBLE, y, 1, narrow, MPI_COMM_WORLD);
    stir(y, x);
    MPI_Type_free(&corner);
    MPI_Type_free(&picked);
    MPI_Type_free(&column);
    MPI_Type_free(&narrow);
}

typedef struct {
    int id;
    double mass, unused, place[2];
} Particle;

void structures(const double *x, double *y)
{
    Particle own[2], all[2 * MOST] = {{0}};
    struct {
        double value;
        int rank;
    } least = {x[7], rank_in(MPI_COMM_WORLD)};
    MPI_Datatype members, particle;
    MPI_Type_create_struct(
        3, (int[]){1, 1, 2},
        (MPI_Aint[]){offsetof(Particle, id), offsetof(Particle, mass), offsetof(Particle, place)},
        (MPI_Datatype[]){MPI_INT, MPI_DOUBLE, MPI_DOUBLE}, &members);
    MPI_Type_create_resized(members, 0, sizeof(Particle), &particle);
    MPI_Type_commit(&particle);
    for (int i = 0; i < 2; i++)
        own[i] = (Particle){i + 3, x[i] * x[6], 0, {x[2 + i], sin(x[4 + i])}};
    MPI_Allgather(own, 2, particle, all, 2, particle, MPI_COMM_WORLD);
    MPI_Bcast(own, sizeof own, MPI_BYTE, 0, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_DOUBLE_INT, MPI_MINLOC, MPI_COMM_WORLD);
    for (int i = 0; i < N; i++)
        y[i] = all[i].mass * all[i].place[i % 2] * all[i].id + own[i % 2].place[1] * least.value + least.rank;
    MPI_Type_free(&members);
    MPI_Type_free(&particle);
}

void complex_numbers(const double *x, double *y)
{
    double complex z[2] = {x[0] + I * x[1], x[2] + I * x[3]}, product[2];
    MPI_Allreduce(z, product, 2, MPI_C_DOUBLE_COMPLEX, MPI_PROD, MPI_COMM_WORLD);
    MPI_Bcast(z, 4, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int i = 0; i < N; i++)
        y[i] = creal(product[i % 2] * z[i / 4]) * x[i] + cimag(product[0]);
}
