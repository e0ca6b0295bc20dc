/* One run is a process that goes back into the harness, and leaves what it finds in shared memory. */
#define _DEFAULT_SOURCE
#include "validate.h"

#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_REPEATS = 1000, PAUSE_HARD = 2 };
static const double timing_seconds = 0.05;

/* A team of threads does not survive a fork, so one that a set-up routine has started must go first. */
int omp_pause_resource_all(int kind) __attribute__((weak));

int adjoin_trial_call_limit = INT_MAX;
static jmp_buf harness;
static Result *result;

/* Of a run's own process. */
static Run current;
static struct {
    ptrdiff_t inputs, seeds, values, derivatives;
} taken;
static int repeats;
static double first_start, start, resident;

/* Finer than adjoin_seconds, which counts from 1970 in a double. */
static double now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void adjoin_check_begin(int how)
{
    bool is_single = how & ADJOIN_CHECK_SINGLE;
    adjoin_trial_options.how = how;
    adjoin_trial_options.epsilon = is_single ? FLT_EPSILON : DBL_EPSILON;
    if (adjoin_trial_options.tolerance <= 0)
        adjoin_trial_options.tolerance = is_single ? 1e-3 : 1e-8;
    size_t reals = (size_t)(2 * adjoin_trial_outputs.count + adjoin_trial_inputs.count);
    result = mmap(NULL, sizeof *result + reals * sizeof(double), PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (result == MAP_FAILED)
        adjoin_fail("there is no memory for the results of the check");
    adjoin_trial_watch_arrays(&result->overrun);
    if (omp_pause_resource_all)
        omp_pause_resource_all(PAUSE_HARD);
    if (!setjmp(harness))
        adjoin_trial_conclude();
}

static _Noreturn void enter_harness(Run run)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    int nowhere = run.patience > 0 ? open("/dev/null", O_WRONLY) : -1;
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    alarm((unsigned)ceil(run.patience));
    current = run;
    longjmp(harness, 1);
}

static void describe_failure(int status)
{
    if (result->overrun) {
        Stretch array = adjoin_trial_array_numbered(result->overrun);
        snprintf(result->failure, sizeof result->failure,
                 "runs past the end of '%s', which has %td element%s", array.name, array.count,
                 array.count == 1 ? "" : "s");
    } else if (WIFSIGNALED(status)) {
        snprintf(result->failure, sizeof result->failure, "crashes (%s)", strsignal(WTERMSIG(status)));
    } else {
        snprintf(result->failure, sizeof result->failure, "ends the program, with status %d",
                 WEXITSTATUS(status));
    }
}

const Result *adjoin_trial_run(Run run)
{
    double *values = (double *)(result + 1);
    *result = (Result){values, values + adjoin_trial_outputs.count, INFINITY};
    fflush(NULL);
    pid_t process = fork();
    if (!process)
        enter_harness(run);
    if (process < 0)
        adjoin_fail_with("cannot start a process for the check: %s", strerror(errno));
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!result->is_done)
        describe_failure(status);
    return result;
}

/* ---- What the harness calls in a run ---- */

int adjoin_check_next(void)
{
    if (!repeats)
        first_start = now();
    bool is_timed_enough = repeats >= MOST_REPEATS || (repeats > 1 && now() - first_start > timing_seconds);
    if (repeats++ && (!current.is_timed || is_timed_enough)) {
        result->is_done = true;
        _exit(0);
    }
    if (current.is_timed)
        adjoin_trial_rewind_arrays();
    memset(&taken, 0, sizeof taken);
    return current.task;
}

static ptrdiff_t next_of(ptrdiff_t *position, const Side *side)
{
    if (*position >= side->count)
        adjoin_fail("an array that the head lists has changed its size");
    return (*position)++;
}

double adjoin_check_input(void)
{
    return current.inputs[next_of(&taken.inputs, &adjoin_trial_inputs)];
}

double adjoin_check_seed(void)
{
    bool is_tangent = current.task == ADJOIN_CHECK_TANGENT;
    return current.seeds[next_of(&taken.seeds, is_tangent ? &adjoin_trial_inputs : &adjoin_trial_outputs)];
}

void adjoin_check_output(double value)
{
    result->values[next_of(&taken.values, &adjoin_trial_outputs)] = value;
}

void adjoin_check_derivative(double value)
{
    bool is_tangent = current.task == ADJOIN_CHECK_TANGENT;
    result->derivatives[next_of(&taken.derivatives,
                                is_tangent ? &adjoin_trial_outputs : &adjoin_trial_inputs)] = value;
}

static double peak_resident_bytes(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

void adjoin_check_start(void)
{
    if (repeats == 1)
        resident = peak_resident_bytes();
    start = now();
}

void adjoin_check_stop(void)
{
    result->seconds = fmin(now() - start, result->seconds);
    if (repeats == 1)
        result->bytes = peak_resident_bytes() - resident;
}

int adjoin_check_limit(void)
{
    return adjoin_trial_call_limit;
}

void adjoin_check_reached(int calls, int site)
{
    result->calls = calls;
    result->site = site;
}
