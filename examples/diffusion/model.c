/* Nonlinear diffusion on a ring, of which each rank has a stretch. */
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

/* Runs from `start` with the conductivity law[0] + law[1] * u * u, which rank 0 gives. The step is as long as
 * the largest conductivity allows. Rank 0 gets the energy that is left. */
void energy(int cells, int steps, const double law[2], const double start[cells], double *left_over)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    double shared[2] = {law[0], law[1]};
    MPI_Bcast(shared, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);

    double *u = malloc((size_t)(cells + 2) * sizeof *u), *flux = malloc((size_t)(cells + 1) * sizeof *flux);
    for (int i = 0; i < cells; i++)
        u[i + 1] = start[i];
    for (int step = 0; step < steps; step++) {
        MPI_Sendrecv(&u[cells], 1, MPI_DOUBLE, right, 0, &u[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        MPI_Sendrecv(&u[1], 1, MPI_DOUBLE, left, 1, &u[cells + 1], 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        double largest = 0;
        for (int i = 1; i <= cells; i++)
            largest = fmax(largest, u[i] * u[i]);
        MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        double dt = 0.4 / (shared[0] + shared[1] * largest);
        for (int i = 0; i <= cells; i++)
            flux[i] = (shared[0] + shared[1] * u[i] * u[i + 1]) * (u[i + 1] - u[i]);
        for (int i = 1; i <= cells; i++)
            u[i] += dt * (flux[i] - flux[i - 1]);
    }
    double own = 0;
    for (int i = 1; i <= cells; i++)
        own += u[i] * u[i];
    MPI_Reduce(&own, left_over, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    free(u);
    free(flux);
}
