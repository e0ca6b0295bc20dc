/* Arrays of variable length, and pointers to them. */
#include <stdio.h>
#include <stdlib.h>

static double trace(int n, int m, double a[n][m])
{
    double sum = 0;
    m = 0; /* The rows keep their length. */
    for (int i = 0; i < n; i++)
        sum += a[i][i + m];
    return sum;
}

static double corner(size_t n, unsigned m, double a[][n][m][2])
{
    double(*last)[m][2] = &a[1][n - 1];
    return last[-1][m - 1][1] + (**a)[0][1] + (double)(last - a[0]);
}

int main(void)
{
    int n = 3, m = 4;
    double grid[n][m], fixed_first[2][m];
    typedef double Row[m++];
    Row *rows = malloc(n * sizeof(Row));
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 4; j++)
            fixed_first[i % 2][j] = rows[i][j] = grid[i][j] = 10 * i + j;
    printf("%g %g %g\n", trace(n, 4, grid), trace(n, 4, rows), fixed_first[1][3]);
    printf("%zu %zu %zu %zu\n", sizeof grid, sizeof grid[0], sizeof *rows, sizeof(int[m][2]));

    Row *walker = rows;
    walker++;
    walker += 1;
    printf("%g %g %td\n", (*walker)[1], (*(walker - 2))[2], walker - rows);
    printf("%g\n", ((double(*)[n])rows)[2][1]);

    double blocks[2][n][m][2];
    for (int i = 0; i < 2 * n * m; i++)
        blocks[i / (n * m)][i / m % n][i % m][1] = i;
    printf("%g\n", corner(n, m, blocks));
    free(rows);
    return 0;
}
