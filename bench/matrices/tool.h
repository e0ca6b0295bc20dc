/* What harness.c asks of each tool. A program links the harness with one file that defines these. */
#ifndef TOOL_H
#define TOOL_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Compressed rows. */
typedef struct {
    int *starts, *columns;
    double *values;
} Matrix;

typedef struct {
    bool is_sparse, is_hessian;
    int m, n, width;
    int rows;           /* of the matrix: n for a Hessian, and else m */
    const char *driver; /* for a tool that has several */
    double *data, *x, *y;
    Matrix expected; /* its pointers are NULL for the first tool */
} Problem;

/* Does what need not be done again at another point. */
void tool_prepare(const Problem *problem);
/* This is what is timed. It leaves the matrix in whatever form suits the tool. */
void tool_evaluate(const Problem *problem);
/* Gives each entry of that matrix to take_entry. The first tool must go by rows and rising columns. */
void tool_report(const Problem *problem);

/* The harness has these. */
void take_entry(int row, int column, double value);
void *zeros(size_t count, size_t size);

#ifdef __cplusplus
}
#endif

/* A kernel's first arguments, as in kernels/kernel.h. */
#ifdef CONSTANT_SIZES
#define SIZES_OF(problem)
#else
#define SIZES_OF(problem) (problem)->m, (problem)->n, (problem)->width,
#endif

#endif
