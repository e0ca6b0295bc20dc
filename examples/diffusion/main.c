/* Writes the gradient of the energy to gradient.txt: by the two parameters, and then by the start.
 *
 *     mpirun -np 4 ./diffusion [CELLS [STEPS [REPEATS]]]
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

void energy(int cells, int steps, const double *law, const double *start, double *left_over);
void energy_b(int cells, int steps, const double *law, double *lawb, const double *start, double *startb,
              double *left_over, double *left_overb);

static int argument(int argc, char **argv, int position, int usual)
{
    return position < argc ? (int)strtol(argv[position], NULL, 10) : usual;
}

static void write_gradient(const double *gradient, int count)
{
    FILE *file = fopen("gradient.txt", "w");
    for (int i = 0; file && i < count; i++)
        fprintf(file, "%.17g\n", gradient[i]);
    if (!file || fclose(file) != 0) {
        perror("gradient.txt");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int all = argument(argc, argv, 1, 2000), steps = argument(argc, argv, 2, 200);
    int first = (int)((long long)all * rank / size),
        cells = (int)((long long)all * (rank + 1) / size) - first;
    double *start = calloc(2 * (size_t)all + 2, sizeof *start), *gradient = start + all;
    if (!start)
        return MPI_Abort(MPI_COMM_WORLD, 1);
    for (int i = 0; i < cells; i++)
        start[i] = 1 + (0.3 + 0.4 * (first + i) / all) * sin(0.05 * (first + i));

    const double h = 1e-4;
    double law[2] = {1, 0.5}, moved[2] = {0, 0}, fastest[2] = {INFINITY, INFINITY};
    for (int repeat = 0; repeat < argument(argc, argv, 3, 1); repeat++) {
        for (int side = 0; side < 2; side++) {
            double began = MPI_Wtime();
            energy(cells, steps, (double[]){law[0], law[1] + (side ? h : -h)}, start, &moved[side]);
            fastest[0] = fmin(fastest[0], MPI_Wtime() - began);
        }
        double began = MPI_Wtime(), left_over = 0, seed = rank == 0;
        energy_b(cells, steps, law, gradient, start, gradient + 2 + first, &left_over, &seed);
        MPI_Barrier(MPI_COMM_WORLD);
        fastest[1] = fmin(fastest[1], MPI_Wtime() - began);
    }
    MPI_Allreduce(MPI_IN_PLACE, gradient, all + 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) {
        write_gradient(gradient, all + 2);
        printf("differences over gradient %.8f\n", (moved[1] - moved[0]) / (2 * h * gradient[1]));
        printf("seconds for a cost %.6f, for a gradient %.6f\n", fastest[0], fastest[1]);
    }
    free(start);
    return MPI_Finalize();
}
