/* State goes to a file and comes back: in another order, overwritten in part, and in structures.
 * also in many directions */
#include <math.h>
#include <stdio.h>

typedef struct {
    int step;
    double u[2];
    float unused;
} State;

static void save(FILE *file, const double *u, int n)
{
    fwrite(&n, sizeof n, 1, file);
    fwrite(u, sizeof *u, (size_t)n, file);
}

void top(const double *x, double *y)
{
    enum { STEPS = 40, BYTES = sizeof(int) + 8 * sizeof(double) };
    FILE *file = tmpfile();
    double u[8], old[8], one = 1;
    for (int i = 0; i < 8; i++)
        u[i] = x[i];
    for (int step = 0; step < STEPS; step++) {
        save(file, u, 8);
        for (int i = 0; i < 8; i++)
            u[i] += 0.02 * sin(u[(i + 1) % 8]);
    }
    State state = {3, {u[0] * u[1], u[2]}, 0}, back = {0, {0, 0}, 0};
    fwrite(&state, sizeof state, 1, file);
    fseek(file, 2 * BYTES + sizeof(int), SEEK_SET);
    fwrite(&one, sizeof one, 1, file);
    y[0] = y[1] = 0;
    for (int step = STEPS - 1; step >= 0; step--) {
        fseek(file, step * BYTES + (long)sizeof(int), SEEK_SET);
        if (fread(old, sizeof old, 1, file) != 1) // explains: copy in memory
            break;
        y[step % 2] += old[0] * old[step % 8];
    }
    fseek(file, STEPS * BYTES, SEEK_SET);
    y[2] = fread(&back, sizeof back, 1, file) ? back.u[0] * back.step : 0;
    y[3] = back.u[1] * x[7];
    fclose(file);

    char header[8];
    file = fopen("partial", "wb");
    fprintf(file, "%d\n", 8);
    fwrite(u, sizeof u, 1, file);
    fclose(file);
    rename("partial", "whole");
    file = fopen("whole", "rb");
    if (fgets(header, sizeof header, file) && fread(old, sizeof old, 1, file) == 1)
        y[3] *= old[4];
    fclose(file);
}
