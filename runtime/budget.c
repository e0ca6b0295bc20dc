/* What the user has set, and how much of the budget is spent. */
#include "internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNKS_IN_BUDGET = 64, SMALLEST_CHUNK = 1 << 10, SMALLEST_DEFAULT = 1 << 20, UNIT_BITS = 10 };
/* Asking the system takes longer than a small adjoint does, so this stands in until more is needed. */
enum { PROVISIONAL_BUDGET = CHUNKS_IN_BUDGET * SMALLEST_DEFAULT };

static _Atomic size_t chosen_budget;

static ADJOIN_THREAD_LOCAL struct {
    Settings settings;
    size_t choice; /* the chosen_budget that they were read under */
    bool is_provisional;
    size_t accounted, peak, most_held;
    size_t own_workspace; /* plus one; 0 for all of it */
} ledger;

static const char *variable(const char *name)
{
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

/* A positive number; 0 if the variable is not set. A size may have a unit. */
static double number_from(const char *name, bool is_size)
{
    static const char units[] = "KkMmGgTt";
    const char *text = variable(name);
    char *end = NULL;
    double number = text ? strtod(text, &end) : 0;
    if (!text)
        return 0;
    end += strspn(end, " ");
    const char *unit = is_size && *end ? strchr(units, *end) : NULL;
    if (unit) {
        number = ldexp(number, UNIT_BITS * (int)((unit - units) / 2 + 1));
        end += end[1] == 'i' ? 2 : 1;
    }
    end += is_size && (*end == 'B' || *end == 'b');
    if (*end || !(number >= (is_size ? 1 : 0) && number < (double)PTRDIFF_MAX))
        adjoin_fail_with("%s is '%s', which is not a %s", name, text,
                         is_size ? "size such as 512K, 64M or 1.5G" : "number");
    return number;
}

/* Half of what this process can have, if those that a launcher has put on the machine share alike. */
static size_t default_budget(void)
{
    static const char *const counts[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                         "SLURM_NTASKS_PER_NODE"};
    size_t processes = 1;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        size_t count = variable(counts[i]) ? strtoul(variable(counts[i]), NULL, 10) : 1;
        processes = count > processes ? count : processes;
    }
    size_t budget = adjoin_available_memory() / 2 / processes + adjoin_held() / 2;
    return budget > SMALLEST_DEFAULT ? budget : SMALLEST_DEFAULT;
}

const Settings *adjoin_settings(void)
{
    size_t choice = chosen_budget;
    if (ledger.settings.budget && ledger.choice == choice)
        return &ledger.settings;
    size_t budget = choice ? choice : (size_t)number_from("ADJOIN_MEMORY", true);
    ledger.choice = choice;
    ledger.is_provisional = !budget;
    ledger.settings = (Settings){.budget = budget ? budget : PROVISIONAL_BUDGET,
                                 .is_explicit = budget != 0,
                                 .reports = number_from("ADJOIN_REPORT", false) > 0,
                                 .progress = number_from("ADJOIN_PROGRESS", false),
                                 .checkpoints = (ptrdiff_t)number_from("ADJOIN_CHECKPOINTS", false),
                                 .spill = variable("ADJOIN_SPILL")};
    return &ledger.settings;
}

void adjoin_expect(double bytes)
{
    if (!adjoin_settings()->is_explicit && ledger.is_provisional && bytes > SMALLEST_DEFAULT) {
        ledger.settings.budget = default_budget();
        ledger.is_provisional = false;
    }
}

void adjoin_forget_settings(void)
{
    ledger.settings.budget = 0;
}

void adjoin_set_memory(size_t bytes)
{
    chosen_budget = bytes;
    adjoin_release();
}

size_t adjoin_account(ptrdiff_t bytes)
{
    return ledger.accounted += (size_t)bytes;
}

void adjoin_excuse_workspace(size_t bytes)
{
    ledger.own_workspace = bytes + 1;
}

/* The program's own arrays and their adjoints can't be done without, so they take half the budget at most. */
size_t adjoin_stored(void)
{
    size_t workspace = adjoin_used(&adjoin_thread.workspace);
    size_t own =
        ledger.own_workspace && ledger.own_workspace <= workspace ? ledger.own_workspace - 1 : workspace;
    size_t half = adjoin_settings()->budget / 2;
    return adjoin_used(&adjoin_thread.scalars) + adjoin_used(&adjoin_thread.arrays) + workspace -
           (own > half ? own - half : 0) + adjoin_weigh(0) + ledger.accounted;
}

size_t adjoin_note_peak(bool resets)
{
    size_t stored = adjoin_stored(), peak = stored > ledger.peak ? stored : ledger.peak;
    ledger.peak = resets ? 0 : peak;
    return peak;
}

size_t adjoin_largest_chunk(void)
{
    size_t share = adjoin_settings()->budget / CHUNKS_IN_BUDGET;
    share = share > adjoin_held() / CHUNKS_IN_BUDGET ? share : adjoin_held() / CHUNKS_IN_BUDGET;
    return share > SMALLEST_CHUNK ? share / SMALLEST_CHUNK * SMALLEST_CHUNK : SMALLEST_CHUNK;
}

static _Noreturn void fail_over_budget(size_t needed)
{
    const Settings *settings = adjoin_settings();
    if (adjoin_current_loop())
        adjoin_fail_with(
            "%s: the memory budget of %zu bytes is too small for one trip of this loop, a checkpoint "
            "and the input that replays need: they take %zu bytes or more; raise ADJOIN_MEMORY%s",
            adjoin_current_loop(), settings->budget, needed, settings->spill ? "" : ", or set ADJOIN_SPILL");
    adjoin_fail_with(
        "the memory budget of %zu bytes is too small: the adjoint stores %zu bytes or more outside "
        "any loop that has checkpoints; raise ADJOIN_MEMORY, or see what adjoin -explain says",
        settings->budget, needed);
}

void adjoin_grow(size_t bytes, size_t taken)
{
    const Settings *settings = adjoin_settings();
    adjoin_expect((double)adjoin_held() + (double)taken + (double)adjoin_note_peak(false));
    if (settings->is_explicit && adjoin_stored() + bytes > settings->budget)
        fail_over_budget(adjoin_stored() + bytes);
    if (taken && adjoin_held() + taken > settings->budget - settings->budget / CHUNKS_IN_BUDGET) {
        size_t held = adjoin_held();
        adjoin_trim();
        if (adjoin_held() < held || held + taken > ledger.most_held)
            adjoin_return_pages();
        ledger.most_held = adjoin_held() + taken;
    }
    adjoin_alarm();
}
