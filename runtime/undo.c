/* Logs of what stores have overwritten, and what must be put right once the replays are over: the results
 * that rolling back has undone, and the adjoints that were set aside.
 *
 * The entries of one log never overlap, so their order does not matter.
 */
#include "checkpoint.h"

#include <string.h>

/* Any other kind is the size of a number that was set aside. */
enum { ENTRY_FRESH, ENTRY_SAVED, ENTRY_RESULT, ENTRY_OWNER };

/* The bytes follow, unless they are fresh. Nothing is aligned. */
typedef struct {
    char *start;
    uint32_t bytes, kind;
} Entry;

enum { LARGEST_ENTRY = 1 << 30 };

/* The part that the threads of a team share. */
struct adjoin_care {
    Log *log;
    struct adjoin_seen seen; /* what that holds */
    Log aside;
    atomic_flag is_locked;
    int teams;
    size_t unsettled; /* bytes that a team has added */
};

static ADJOIN_THREAD_LOCAL struct adjoin_care own = {.is_locked = ATOMIC_FLAG_INIT};
static ADJOIN_THREAD_LOCAL Endings results;
static ADJOIN_THREAD_LOCAL struct {
    Spill file;
    size_t size;
} disk;

static Entry entry_at(const Log *log, size_t at)
{
    Entry entry;
    memcpy(&entry, log->entries.data + at, sizeof entry);
    return entry;
}

static size_t data_size(Entry entry)
{
    return entry.kind == ENTRY_FRESH ? 0 : entry.bytes;
}

/* Visits `Entry entry`, whose bytes are at `data`. */
#define FOR_EACH_ENTRY(log)                                                                                  \
    for (Entry entry, *once = &entry; once; once = NULL)                                                     \
        for (const char *data = (log)->entries.data;                                                         \
             (log)->entries.size && data < (log)->entries.data + (log)->entries.size &&                      \
             (memcpy(&entry, data, sizeof entry), data += sizeof entry);                                     \
             data += data_size(entry))

/* What to add to a log, for whichever runs of a range turn out to be new to it. */
typedef struct {
    Log *log;
    uint32_t kind;
    const char *start, *data; /* the range, and what it is to be saved as */
    size_t *unsettled;
} Addition;

static void add_entry(char *start, size_t bytes, void *context)
{
    const Addition *addition = context;
    for (; bytes > LARGEST_ENTRY; bytes -= LARGEST_ENTRY, start += LARGEST_ENTRY)
        add_entry(start, LARGEST_ENTRY, context);
    Log *log = addition->log;
    Entry added = {start, (uint32_t)bytes, addition->kind};
    Entry entry = log->entries.size ? entry_at(log, log->last) : (Entry){0};
    bool joins = entry.start && entry.kind == added.kind && entry.start + entry.bytes == start &&
                 entry.bytes < LARGEST_ENTRY;
    log->last = joins ? log->last : log->entries.size;
    size_t header = joins ? 0 : sizeof entry;
    char *room = adjoin_extend(&log->entries, header + data_size(added), addition->unsettled);
    memcpy(room + header, addition->data + (start - addition->start), data_size(added));
    entry = joins ? (Entry){entry.start, entry.bytes + added.bytes, entry.kind} : added;
    memcpy(log->entries.data + log->last, &entry, sizeof entry);
    log->results += added.kind == ENTRY_RESULT ? bytes : 0;
}

/* Returns where to count what is added. */
static size_t *lock(struct adjoin_care *care)
{
    while (care->teams && atomic_flag_test_and_set(&care->is_locked))
        continue;
    return care->teams ? &care->unsettled : NULL;
}

static void unlock(struct adjoin_care *care)
{
    if (care->teams)
        atomic_flag_clear(&care->is_locked);
}

void adjoin_share_care(int teams)
{
    struct adjoin_care *care = adjoin_thread.care;
    if (!care)
        return;
    care->teams += teams;
    adjoin_account((ptrdiff_t)care->unsettled);
    care->unsettled = 0;
}

static void save(char *start, size_t bytes, uint32_t kind)
{
    struct adjoin_care *care = adjoin_thread.care;
    if (!care || !care->log)
        return;
    adjoin_see(&care->seen, start, bytes, add_entry, &(Addition){care->log, kind, start, start, lock(care)});
    unlock(care);
}

void adjoin_leave_alone(const void *start, size_t bytes)
{
    save((char *)start, bytes, ENTRY_FRESH);
}

void adjoin_fresh(const void *start, size_t bytes)
{
    adjoin_leave_alone(start, bytes);
    adjoin_preserve(start, bytes);
}

static void set_aside(void *start, int size, size_t bytes)
{
    struct adjoin_care *care = adjoin_thread.care;
    char *first = start;
    if (adjoin_is_replaying() || !bytes || (!*first && memcmp(first, first + 1, bytes - 1) == 0))
        return;
    add_entry(start, bytes, &(Addition){&care->aside, (uint32_t)size, start, start, lock(care)});
    unlock(care);
    memset(start, 0, bytes);
}

void adjoin_guard(const void *start, int how, size_t bytes)
{
    bool is_result = how & ADJOIN_IS_RESULT && !adjoin_is_replaying();
    if (how & ADJOIN_IS_SAVED)
        save((char *)start, bytes,
             how & ADJOIN_IS_OWNER ? ENTRY_OWNER
             : is_result           ? ENTRY_RESULT
                                   : ENTRY_SAVED);
    if (how & ADJOIN_IS_INPUT)
        adjoin_journal_input((char *)start, bytes);
    if (how & ADJOIN_IS_ADJOINT)
        set_aside((void *)start, how / ADJOIN_SIZE_UNIT, bytes);
    if (how & ADJOIN_IS_UNKNOWN)
        adjoin_note_unknowns(start, how / ADJOIN_SIZE_UNIT, bytes);
}

static void guard_spaced(const char *start, int how, ptrdiff_t count, ptrdiff_t stride, size_t bytes)
{
    if (count > 0 && (size_t)(stride < 0 ? -stride : stride) == bytes)
        adjoin_guard(start + (stride < 0 ? (count - 1) * stride : 0), how, (size_t)count * bytes);
    else
        for (ptrdiff_t i = 0; i < count; i++)
            adjoin_guard(start + i * stride, how, bytes);
}

void adjoin_guard_each(const void *first, const void *last, int how, ptrdiff_t count, size_t bytes)
{
    guard_spaced(first, how, count, count > 1 ? ((const char *)last - (const char *)first) / (count - 1) : 0,
                 bytes);
}

void adjoin_guard_runs(const void *start, int how, ptrdiff_t length, ptrdiff_t count, ptrdiff_t stride,
                       size_t size)
{
    if (adjoin_is_careful() && length > 0)
        guard_spaced(start, how, count, stride * (ptrdiff_t)size, (size_t)length * size);
}

void adjoin_spill_log(Log *log)
{
    if (!log->entries.size)
        return;
    adjoin_spill_write(&disk.file, disk.size, log->entries.data, log->entries.size);
    log->spilled_at = disk.size;
    log->spilled = log->entries.size;
    disk.size += log->spilled;
    adjoin_shorten(&log->entries, 0);
}

static void load(Log *log)
{
    if (!log->spilled)
        return;
    adjoin_spill_read(&disk.file, log->spilled_at, adjoin_extend(&log->entries, log->spilled, NULL),
                      log->spilled);
    if (log->spilled_at + log->spilled == disk.size)
        disk.size = log->spilled_at;
    log->spilled = 0;
}

void adjoin_watch(Log *log, bool is_replaying)
{
    adjoin_thread.care = log || is_replaying ? &own : NULL;
    adjoin_thread.is_replaying = is_replaying;
    if (own.log == log)
        return;
    if (own.log)
        adjoin_shorten(&own.log->entries, own.log->entries.size);
    own.log = log;
    adjoin_clear_seen(&own.seen, true);
    if (!log)
        return;
    load(log);
    FOR_EACH_ENTRY(log)
    adjoin_see(&own.seen, entry.start, entry.bytes, NULL, NULL);
}

void adjoin_forget_log(Log *log)
{
    adjoin_shorten(&log->entries, 0);
    *log = (Log){0};
}

void adjoin_merge_logs(Log *older, Log *newer)
{
    adjoin_watch(older, adjoin_is_replaying());
    load(newer);
    FOR_EACH_ENTRY(newer)
    adjoin_see(&own.seen, entry.start, entry.bytes, add_entry,
               &(Addition){older, entry.kind, entry.start, data, NULL});
    adjoin_forget_log(newer);
}

void adjoin_keep_ending(Endings *endings, const void *start, size_t bytes, bool is_wanted)
{
    adjoin_see(&endings->seen, (char *)start, bytes, is_wanted ? add_entry : NULL,
               &(Addition){&endings->log, ENTRY_SAVED, start, start, NULL});
}

void adjoin_keep_result(const void *start, size_t bytes, bool is_wanted)
{
    adjoin_keep_ending(&results, start, bytes, is_wanted);
}

void adjoin_write_back(const Endings *endings)
{
    FOR_EACH_ENTRY(&endings->log)
    {
        save(entry.start, entry.bytes, ENTRY_OWNER);
        memcpy(entry.start, data, entry.bytes);
    }
}

void adjoin_forget_endings(Endings *endings)
{
    adjoin_forget_log(&endings->log);
    adjoin_clear_seen(&endings->seen, true);
}

void adjoin_put_back(Endings *endings)
{
    adjoin_write_back(endings);
    adjoin_forget_endings(endings);
}

void adjoin_undo(Log *log, Endings *owners)
{
    load(log);
    FOR_EACH_ENTRY(log)
    {
        if (entry.kind >= ENTRY_RESULT)
            adjoin_keep_ending(entry.kind == ENTRY_OWNER ? owners : &results, entry.start, entry.bytes, true);
        memcpy(entry.start, data, data_size(entry));
    }
    adjoin_forget_log(log);
}

#define ADD_BACK(Type)                                                                                       \
    for (size_t at = 0; entry.kind == sizeof(Type) && at < entry.bytes; at += sizeof(Type)) {                \
        Type sum, amount;                                                                                    \
        memcpy(&sum, entry.start + at, sizeof sum);                                                          \
        memcpy(&amount, data + at, sizeof amount);                                                           \
        sum += amount;                                                                                       \
        memcpy(entry.start + at, &sum, sizeof sum);                                                          \
    }

void adjoin_put_results_back(void)
{
    adjoin_write_back(&results);
    FOR_EACH_ENTRY(&own.aside)
    {
        ADD_BACK(float)
        ADD_BACK(double)
        if (entry.kind > sizeof(double))
            ADD_BACK(long double)
    }
    adjoin_forget_results();
}

void adjoin_forget_results(void)
{
    adjoin_forget_endings(&results);
    adjoin_forget_log(&own.aside);
    adjoin_spill_close(&disk.file);
    disk.size = 0;
}
