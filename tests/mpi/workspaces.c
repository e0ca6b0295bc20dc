/* A head whose caller gives it arrays of unknown extent, with rubbish in their derivatives, must agree with
 * one that has them as locals. Its independent is overwritten by a message, and it computes in single
 * precision. */
#include <math.h>
#include <mpi.h>

enum { N = 6 };

static void mix(int n, int peer, MPI_Datatype alternate, float *x, float *work, float *y)
{
    for (int step = 0; step < 8; step++) {
        MPI_Request request;
        MPI_Irecv(work, 1, alternate, peer, 0, MPI_COMM_WORLD, &request);
        MPI_Send(x, n / 2, MPI_FLOAT, peer, 0, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Sendrecv(work, n, MPI_FLOAT, peer, 1, y, n, MPI_FLOAT, peer, 1, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        for (int i = 0; i < n; i++)
            y[i] = sinf(y[i]) * x[i] + work[i];
        MPI_Allgather(y + 1, 2, MPI_FLOAT, x + 1, 2, MPI_FLOAT, MPI_COMM_WORLD);
    }
}

void given(int n, int peer, MPI_Datatype alternate, float *x, float *work, float *y)
{
    mix(n, peer, alternate, x, work, y);
}

void local(int peer, MPI_Datatype alternate, const float x[N], float y[N])
{
    float copy[N], work[N];
    for (int i = 0; i < N; i++) {
        copy[i] = x[i];
        work[i] = 0.5F;
    }
    mix(N, peer, alternate, copy, work, y);
}

#ifdef MAIN
#include <stdio.h>

typedef void Given(int, int, MPI_Datatype, float *, float *, float *, float *, float *, float *);
typedef void Local(int, MPI_Datatype, const float *, float *, float *, float *);
Given given_d, given_b;
Local local_d, local_b;

int main(int argc, char **argv)
{
    int rank, failures = 0;
    MPI_Datatype alternate;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(N / 2, 1, 2, MPI_FLOAT, &alternate);
    MPI_Type_commit(&alternate);
    for (int is_adjoint = 0; is_adjoint < 2; is_adjoint++) {
        float x[N], y[N], work[N], rubbish[N], xd[2][N], yd[2][N];
        for (int i = 0; i < N; i++) {
            x[i] = 0.3F + 0.1F * (float)(i + 3 * rank);
            work[i] = 0.5F;
            rubbish[i] = NAN;
            xd[0][i] = xd[1][i] = yd[0][i] = yd[1][i] = 1 + x[i];
        }
        (is_adjoint ? local_b : local_d)(1 - rank, alternate, x, xd[0], y, yd[0]);
        float start[N];
        for (int i = 0; i < N; i++)
            start[i] = xd[1][i];
        (is_adjoint ? given_b : given_d)(N, 1 - rank, alternate, x, xd[1], work, rubbish, y, yd[1]);
        for (int i = 0; i < N; i++) {
            float wanted = is_adjoint ? start[i] + xd[0][i] : yd[0][i], found = (is_adjoint ? xd : yd)[1][i];
            if (!(fabsf(found - wanted) <= 1e-4F * (1 + fabsf(wanted))))
                failures +=
                    printf("%s %d is %g, not %g\n", is_adjoint ? "adjoint" : "tangent", i, found, wanted);
        }
    }
    MPI_Finalize();
    return failures > 0;
}
#endif
