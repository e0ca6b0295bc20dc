/* The arrays that the harness passes. Each ends at a page that cannot be touched, so an extent that is too
 * small is reported by name. */
#define _DEFAULT_SOURCE
#include "validate.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The array, two shadows, and the vectors that the comparisons keep. */
enum { COPIES_NEEDED = 8, FENCE_BYTES = 1 << 20 };

typedef struct {
    Stretch extent;
    char *start, *saved;
    size_t bytes;
} Array;

static Array *arrays;
static int array_count;
static volatile int *overrun_number;
static struct sigaction earlier_action;

static _Noreturn void refuse_size(const char *name, double count, const char *fault)
{
    adjoin_trial_report("error '%s' would have %.15g elements, which %s", name, count, fault);
    adjoin_trial_give_up("give other sizes with -set, or correct its extent");
}

void adjoin_check_size(const char *name, double count, size_t size)
{
    static double total;
    total += count * (double)size;
    if (count < 0)
        refuse_size(name, count, "is negative");
    if (!(total < (double)PTRDIFF_MAX))
        refuse_size(name, count, "overflows the size of memory");
    if (total * COPIES_NEEDED > (double)adjoin_available_memory())
        refuse_size(name, count, "with its derivatives is more than there is memory for");
}

void *adjoin_check_array(const char *name, ptrdiff_t count, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = (size_t)count * size;
    size_t room = (bytes + page - 1) / page * page;
    char *fence = mmap(NULL, FENCE_BYTES + room + FENCE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fence == MAP_FAILED || mprotect(fence + FENCE_BYTES, room, PROT_READ | PROT_WRITE) != 0)
        refuse_size(name, (double)count, "cannot be allocated");
    arrays = adjoin_resize(arrays, sizeof *arrays * (size_t)(array_count + 1));
    arrays[array_count] = (Array){{strdup(name), 0, count}, fence + FENCE_BYTES + room - bytes, NULL, bytes};
    return arrays[array_count++].start;
}

/* The access is then made again, and ends the process as it would have. */
static void note_overrun(int number, siginfo_t *fault, void *context)
{
    (void)context;
    for (int i = 0; i < array_count; i++)
        if ((uintptr_t)fault->si_addr - (uintptr_t)(arrays[i].start + arrays[i].bytes) < FENCE_BYTES)
            *overrun_number = i + 1;
    sigaction(number, &earlier_action, NULL);
    if (fault->si_code <= 0)
        raise(number);
}

void adjoin_trial_watch_arrays(volatile int *overrun)
{
    overrun_number = overrun;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = note_overrun, .sa_flags = SA_SIGINFO},
              &earlier_action);
}

Stretch adjoin_trial_array_numbered(int number)
{
    return arrays[number - 1].extent;
}

void adjoin_trial_rewind_arrays(void)
{
    for (Array *array = arrays; array < arrays + array_count; array++)
        if (array->saved)
            memcpy(array->start, array->saved, array->bytes);
        else
            array->saved = memcpy(adjoin_resize(NULL, array->bytes + 1), array->start, array->bytes);
}
