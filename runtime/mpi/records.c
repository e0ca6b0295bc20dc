/* Keeps the steps of a forward call on the stack, for the backward sweep, and in the journal, for replays.
 *
 * The journal also takes what a call has received and its other outputs. It holds offsets, since a replay may
 * have its buffers elsewhere. Only a receive that was posted before a replay began is found by its address.
 */
#include "messages.h"

#include <stdlib.h>

/* A receive that a replay has posted. */
typedef struct {
    uint32_t id;
    void *buffer, *shadow;
    const char *loop;
} Posted;

static Array posted, scratch;

void adjoin_mpi_forget_records(void)
{
    free(posted.data);
    free(scratch.data);
    posted = scratch = (Array){0};
}

/* Writes it, or in a replay reads it. */
static void journal_step(Step *step)
{
    uint32_t sizes[PARTS];
    for (int part = 0; part < PARTS; part++)
        sizes[part] = (uint32_t)step->parts[part].size;
    adjoin_journal(&step->head, sizeof step->head);
    adjoin_journal(sizes, sizeof sizes);
    for (int part = 0; part < PARTS; part++) {
        step->parts[part].size = 0;
        if (sizes[part])
            adjoin_journal(adjoin_mpi_resize(&step->parts[part], sizes[part]), sizes[part]);
    }
}

static void push_part(Array *part)
{
    if (part->size)
        adjoin_push_bytes(part->data, part->size);
    adjoin_push_integer((long long)part->size);
}

static void pop_part(Array *part)
{
    part->size = (size_t)adjoin_pop_integer();
    if (part->size)
        adjoin_pop_bytes(adjoin_mpi_resize(part, part->size), part->size);
}

void adjoin_mpi_pop_step(Step *step)
{
    adjoin_pop_bytes(&step->head, sizeof step->head);
    for (int part = PARTS - 1; part >= 0; part--)
        pop_part(&step->parts[part]);
}

static int guard_of(const Call *call, ArgumentKind kind)
{
    return (call->how >> (HOW_GUARDS + kind * GUARD_BITS)) % (1 << GUARD_BITS);
}

static void guard_outputs(const Call *call)
{
    int how = guard_of(call, ARGUMENT_RECEIVED);
    FOR_EACH_PIECE (piece, how ? &call->plan->parts[RECEIVED] : &(Layout){0})
        adjoin_guard_runs((char *)call->received.buffer + piece->offset, how, (ptrdiff_t)piece->length,
                          piece->count, piece->stride, 1);
    for (ArgumentKind kind = ARGUMENT_REQUESTS; kind < OUTPUT_KINDS; kind++)
        if (adjoin_mpi_output_size(call, kind))
            adjoin_guard(call->outputs[kind], guard_of(call, kind), adjoin_mpi_output_size(call, kind));
}

void adjoin_mpi_note_plan(Call *call)
{
    Layout *layout = &call->plan->parts[RECEIVED];
    bool receives =
        call->action == ACTION_RECEIVE || call->action == ACTION_SWAP || call->action >= ACTION_BCAST;
    if (adjoin_is_careful()) {
        if (receives)
            journal_step(call->plan);
        guard_outputs(call);
    }
    if (call->how & HOW_RESTORED) {
        adjoin_mpi_move_bytes(MOVE_GET, layout, call->received.buffer,
                              adjoin_mpi_resize(&scratch, adjoin_mpi_bytes(layout)));
        push_part(&scratch);
        push_part(layout);
    }
}

void adjoin_mpi_restore(void *buffer)
{
    static Layout layout;
    pop_part(&layout);
    pop_part(&scratch);
    adjoin_mpi_move_bytes(MOVE_PUT, &layout, buffer, scratch.data);
}

/* NULL if no replay has posted it. */
static Posted *find_posted(uint32_t id)
{
    Posted *all = posted.data;
    for (size_t i = posted.size / sizeof *all; i > 0; i--)
        if (all[i - 1].id == id)
            return &all[i - 1];
    return NULL;
}

static void post_again(const Call *call)
{
    size_t count = posted.size / sizeof(Posted);
    Posted *own = find_posted(call->plan->head.id);
    own = own ? own : (Posted *)adjoin_mpi_resize(&posted, posted.size + sizeof *own) + count;
    *own =
        (Posted){call->plan->head.id, call->received.buffer, call->shadows[RECEIVED], adjoin_current_loop()};
}

static void find_addresses(Step *step)
{
    Posted *own = find_posted(step->head.id);
    if (!own)
        return;
    step->head.buffer = own->buffer;
    step->head.shadow = own->shadow;
    /* An inner loop may be replayed again by itself. */
    if (own->loop == adjoin_current_loop())
        *own = ((Posted *)posted.data)[(posted.size -= sizeof *own) / sizeof *own];
}

static void journal_received(const Call *call, const Step *step)
{
    const Layout *layout = &step->parts[RECEIVED];
    char *buffer = step->head.id ? step->head.buffer : call->received.buffer;
    char *dense = adjoin_mpi_resize(&scratch, adjoin_mpi_bytes(layout));
    if (!adjoin_is_replaying())
        adjoin_mpi_move_bytes(MOVE_GET, layout, buffer, dense);
    adjoin_journal(dense, scratch.size);
    if (adjoin_is_replaying())
        adjoin_mpi_move_bytes(MOVE_PUT, layout, buffer, dense);
}

static void keep_step(Call *call, Step *step)
{
    if (adjoin_is_careful()) {
        journal_step(step);
        if (adjoin_is_replaying() && step->head.id)
            find_addresses(step);
        journal_received(call, step);
    }
    for (int part = 0; part < PARTS; part++)
        push_part(&step->parts[part]);
    adjoin_push_bytes(&step->head, sizeof step->head);
    call->steps++;
}

/* Whether another step follows: as given, or in a replay as it was. */
static bool journal_more(bool has_more)
{
    adjoin_journal(&has_more, sizeof has_more);
    return has_more;
}

void adjoin_mpi_record(Call *call, Step *step)
{
    journal_more(true);
    keep_step(call, step);
}

void adjoin_mpi_note_end(Call *call)
{
    static Step replayed;
    if (adjoin_is_replaying() && call->plan->head.id)
        post_again(call);
    while (journal_more(false))
        keep_step(call, &replayed);
    for (ArgumentKind kind = ARGUMENT_REQUESTS; kind < OUTPUT_KINDS; kind++)
        adjoin_journal(call->outputs[kind], adjoin_mpi_output_size(call, kind));
    adjoin_push_integer(call->steps);
}
