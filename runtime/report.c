/* What the user may ask to be told on standard error: progress, and where the memory went. */
#include "checkpoint.h"

#include <stdlib.h>
#include <string.h>

enum { KIB = 1024, LINES_SHOWN = 20, TEXT_BYTES = 32 };

/* A source line: a loop with checkpoints, or under -profile any that stores. */
typedef struct {
    const char *where;
    Tally tally;
    size_t bytes, bytes_at_peak;
} Line;

/* A stretch of what is stored now, from the bottom up. */
typedef struct {
    size_t line, bytes;
} Charge;

typedef struct {
    void *items;
    size_t count;
} Table;

static ADJOIN_THREAD_LOCAL struct {
    Table lines, charges;
    size_t charged, most_charged;
    size_t replayed;
} current;
static ADJOIN_THREAD_LOCAL struct {
    size_t peak, replayed;
} finished;

static void *add_item(Table *table, size_t size)
{
    if ((table->count & (table->count - 1)) == 0)
        table->items = adjoin_resize(table->items, (table->count ? 2 * table->count : 1) * size);
    return memset((char *)table->items + table->count++ * size, 0, size);
}

static Line *line_at(const char *where)
{
    Line *lines = current.lines.items;
    for (size_t i = 0; i < current.lines.count; i++)
        if (lines[i].where == where || strcmp(lines[i].where, where) == 0)
            return &lines[i];
    Line *line = add_item(&current.lines, sizeof *line);
    line->where = where;
    return line;
}

#define LARGER(a, b) ((a) > (b) ? (a) : (b))

void adjoin_add_tally(const char *where, const Tally *tally)
{
    current.replayed += (size_t)tally->replayed;
    if (!adjoin_settings()->reports)
        return;
    Tally *sum = &line_at(where)->tally;
    *sum = (Tally){sum->trips + tally->trips,
                   sum->replayed + tally->replayed,
                   sum->checkpoints + tally->checkpoints,
                   LARGER(sum->most_held, tally->most_held),
                   LARGER(sum->largest_trip, tally->largest_trip),
                   LARGER(sum->checkpoint, tally->checkpoint)};
}

/* Takes from the latest charges what has been given back. */
static void uncharge(size_t level)
{
    Line *lines = current.lines.items;
    for (size_t i = 0; current.charged > current.most_charged && i < current.lines.count; i++)
        lines[i].bytes_at_peak = lines[i].bytes;
    current.most_charged = LARGER(current.most_charged, current.charged);
    while (current.charged > level) {
        Charge *last = (Charge *)current.charges.items + current.charges.count - 1;
        size_t bytes = last->bytes < current.charged - level ? last->bytes : current.charged - level;
        lines[last->line].bytes -= bytes;
        current.charged -= bytes;
        last->bytes -= bytes;
        current.charges.count -= last->bytes == 0;
    }
}

void adjoin_charge(const char *where)
{
    size_t level = adjoin_used(&adjoin_thread.scalars) + adjoin_used(&adjoin_thread.arrays) +
                   adjoin_used(&adjoin_thread.workspace) + adjoin_weigh(0);
    if (level < current.charged)
        uncharge(level);
    if (level == current.charged || adjoin_is_lent(&adjoin_thread.scalars))
        return;
    Line *line = line_at(where);
    size_t index = (size_t)(line - (Line *)current.lines.items);
    Charge *last = current.charges.count ? (Charge *)current.charges.items + current.charges.count - 1 : NULL;
    last = last && last->line == index ? last : add_item(&current.charges, sizeof *last);
    *last = (Charge){index, last->bytes + level - current.charged};
    line->bytes += level - current.charged;
    current.charged = level;
}

typedef struct {
    char text[TEXT_BYTES];
} Size;

static Size size_text(size_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    double number = (double)bytes;
    for (; number >= KIB && unit + 1 < sizeof units / sizeof *units; unit++)
        number /= KIB;
    Size size;
    snprintf(size.text, sizeof size.text, "%.*f %s", unit > 0, number, units[unit]);
    return size;
}

static int by_peak(const void *a, const void *b)
{
    const Line *one = a, *other = b;
    return one->bytes_at_peak != other->bytes_at_peak ? (one->bytes_at_peak < other->bytes_at_peak ? 1 : -1)
                                                      : strcmp(one->where, other->where);
}

static void print_report(void)
{
    Line *lines = current.lines.items;
    adjoin_expect((double)SIZE_MAX);
    fprintf(stderr, "adjoin: stored %s at the peak, of a budget of %s\n", size_text(finished.peak).text,
            size_text(adjoin_settings()->budget).text);
    if (!lines)
        return;
    qsort(lines, current.lines.count, sizeof *lines, by_peak);
    for (size_t i = 0; i < current.lines.count; i++) {
        const Tally *tally = &lines[i].tally;
        if (tally->trips)
            fprintf(stderr,
                    "adjoin: %s: %td trips of up to %s; %td run again, from up to %td checkpoints of %s\n",
                    lines[i].where, tally->trips, size_text(tally->largest_trip).text, tally->replayed,
                    tally->most_held, size_text(tally->most_held ? tally->checkpoint : 0).text);
    }
    for (size_t i = 0; i < current.lines.count && i < LINES_SHOWN && lines[i].bytes_at_peak; i++)
        fprintf(stderr, "adjoin: %s: %s at the peak\n", lines[i].where,
                size_text(lines[i].bytes_at_peak).text);
}

void adjoin_report(void)
{
    uncharge(0);
    finished.peak = LARGER(adjoin_note_peak(false), current.most_charged);
    adjoin_note_peak(true);
    finished.replayed = current.replayed;
    if (adjoin_settings()->reports)
        print_report();
    free(current.lines.items);
    free(current.charges.items);
    memset(&current, 0, sizeof current);
}

size_t adjoin_peak(void)
{
    return finished.peak;
}

size_t adjoin_recomputed(void)
{
    return finished.replayed;
}

void adjoin_show_progress(const char *where, const char *sweep, ptrdiff_t done, ptrdiff_t total)
{
    static ADJOIN_THREAD_LOCAL double last_shown;
    double now = adjoin_seconds();
    last_shown = last_shown ? last_shown : now;
    if (now - last_shown < adjoin_settings()->progress)
        return;
    last_shown = now;
    char of[TEXT_BYTES] = "";
    if (total >= 0)
        snprintf(of, sizeof of, " of %td", total);
    fprintf(stderr, "adjoin: %s: %s sweep, %td%s trips done, %s stored\n", where, sweep, done, of,
            size_text(adjoin_stored()).text);
}
