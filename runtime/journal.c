/* What calls with effects have delivered, in the order that a replay will ask for it.
 *
 * How much such a call writes is seldom known, so memory is journaled where it is read: each byte once, until
 * the next call that may change it. Each new run of bytes follows a 0, and any other byte says
 * that so many reads are over.
 */
#include "checkpoint.h"

#include <limits.h>
#include <string.h>

static ADJOIN_THREAD_LOCAL struct {
    bool is_on;
    Buffer memory;
    Spill file; /* used in its place under ADJOIN_SPILL */
    size_t size, position;
    unsigned char reads; /* that are over, and yet to be written; in a replay, yet to be passed */
    struct adjoin_seen read;
} journal;

typedef struct {
    size_t offset, bytes;
} Run;

static void append_bytes(const void *data, size_t bytes)
{
    if (adjoin_settings()->spill)
        adjoin_spill_write(&journal.file, journal.size, data, bytes);
    else
        memcpy(adjoin_extend(&journal.memory, bytes, NULL), data, bytes);
    journal.size += bytes;
}

static void append_reads(void)
{
    if (journal.reads && !adjoin_is_replaying()) {
        append_bytes(&journal.reads, 1);
        journal.reads = 0;
    }
}

static void append(const void *data, size_t bytes)
{
    append_reads();
    append_bytes(data, bytes);
}

static void take(void *data, size_t bytes)
{
    if (bytes > journal.size - journal.position)
        adjoin_fail_diverged();
    if (journal.file.file)
        adjoin_spill_read(&journal.file, journal.position, data, bytes);
    else
        memcpy(data, journal.memory.data + journal.position, bytes);
    journal.position += bytes;
}

void adjoin_journal(void *start, size_t bytes)
{
    if (bytes && adjoin_is_replaying())
        take(start, bytes);
    else if (bytes && journal.is_on)
        append(start, bytes);
}

static void append_run(char *start, size_t bytes, void *range)
{
    append("", 1);
    append(&(Run){(size_t)(start - (char *)range), bytes}, sizeof(Run));
    append(start, bytes);
}

void adjoin_journal_input(char *start, size_t bytes)
{
    if (!adjoin_is_replaying()) {
        if (journal.is_on) {
            adjoin_see(&journal.read, start, bytes, append_run, start);
            if (++journal.reads == UCHAR_MAX)
                append_reads();
        }
        return;
    }
    while (!journal.reads && (take(&journal.reads, 1), !journal.reads)) {
        Run run;
        take(&run, sizeof run);
        if (run.offset > bytes || run.bytes > bytes - run.offset)
            adjoin_fail_diverged();
        /* What has not changed may be a constant, which must not be written. */
        for (char part[BUFSIZ]; run.bytes > 0;) {
            size_t size = run.bytes < sizeof part ? run.bytes : sizeof part;
            take(part, size);
            if (memcmp(start + run.offset, part, size) != 0)
                memcpy(start + run.offset, part, size);
            run = (Run){run.offset + size, run.bytes - size};
        }
    }
    journal.reads--;
}

void adjoin_inputs_change(void)
{
    if (journal.read.count)
        adjoin_clear_seen(&journal.read, true);
}

JournalPlace adjoin_journal_place(void)
{
    append_reads();
    return (JournalPlace){adjoin_is_replaying() ? journal.position : journal.size, journal.reads};
}

void adjoin_end_journal_replay(void)
{
    journal.reads = 0;
}

size_t adjoin_journal_size(void)
{
    return journal.memory.size;
}

void adjoin_set_journaling(bool is_on)
{
    journal.is_on = is_on;
    adjoin_inputs_change();
}

void adjoin_replay_journal(JournalPlace from, size_t to)
{
    /* Giving back a little at a time would copy too often. */
    if (to < journal.memory.capacity / 2)
        adjoin_shorten(&journal.memory, to);
    if (to < journal.memory.size) {
        adjoin_account((ptrdiff_t)to - (ptrdiff_t)journal.memory.size);
        journal.memory.size = to;
    }
    journal.position = from.bytes;
    journal.reads = from.reads;
    journal.size = to;
}

size_t adjoin_cut_journal(size_t from, size_t to)
{
    if (from == to || journal.file.file)
        return 0;
    memmove(journal.memory.data + from, journal.memory.data + to, journal.size - to);
    adjoin_replay_journal((JournalPlace){0}, journal.size - (to - from));
    return to - from;
}

void adjoin_forget_journal(void)
{
    adjoin_shorten(&journal.memory, 0);
    adjoin_spill_close(&journal.file);
    journal.size = journal.position = journal.reads = 0;
}
