/* Griewank's binomial schedule, for reversing a loop by hand. Schedules nest. Each routine has a twin for
 * Fortran. */
#ifndef ADBINOMIAL_LOADED
#define ADBINOMIAL_LOADED

#ifdef __cplusplus
extern "C" {
#endif

/* What to do next. A snapshot is of the state before `step`. */
enum {
    ADBINOMIAL_PUSH = 1,   /* take one */
    ADBINOMIAL_LOOK,       /* go back to the latest, and keep it */
    ADBINOMIAL_POP,        /* go back to it, and drop it */
    ADBINOMIAL_ADVANCE,    /* run the step, with no records */
    ADBINOMIAL_FIRST_TURN, /* run the last step with records, whatever follows the loop, and their adjoints */
    ADBINOMIAL_TURN        /* run the step with records, and its adjoint */
};

/* For `length` steps that are numbered from `first`. */
void adBinomial_init(int length, int snapshots, int first);
/* 0 once every step has been reversed. */
int adBinomial_next(int *action, int *step);
/* Says that the step that was just to advance is the last, and has not been run. */
void adBinomial_resize(void);

#ifdef __cplusplus
}
#endif

#endif
