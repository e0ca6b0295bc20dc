/* A loop that runs in parts, from its fork to its join. The threads are those of the generated code's OpenMP
 * directives, so nothing here starts one or waits for one. A team of one part does no more than count. */
#include "team.h"

#include <stdlib.h>

enum { MOST_PARTS = 1024 };

/* What the thread has outside the part that it is running. */
static ADJOIN_THREAD_LOCAL struct adjoin_care *own_care;

void *adjoin_checked(void *block)
{
    if (!block)
        adjoin_fail("out of memory for a parallel loop");
    return block;
}

static bool records(const Team *team)
{
    return team->how & ADJOIN_RECORDS;
}

void *adjoin_fork(int site, int how, int threads, int parts_each, ptrdiff_t trips)
{
    ptrdiff_t wanted = threads > 1 && trips > 1 ? (ptrdiff_t)threads * parts_each : 1;
    wanted = wanted > 1 && wanted > trips ? trips : wanted;
    int parts = wanted < MOST_PARTS ? (int)wanted : MOST_PARTS;
    Tape *tape = how & ADJOIN_TAKES_TAPE ? adjoin_pop_pointer() : NULL;
    if (how & ADJOIN_TAKES_TAPE)
        parts = tape ? tape->parts : 1;

    Team *team = adjoin_checked(calloc(1, sizeof *team + (size_t)parts * sizeof(Sums)));
    *team = (Team){how, site, parts, 1, trips > 0 ? trips : 0, parts == 1, tape};
    if (parts == 1)
        return team;
    team->care = adjoin_thread.care;
    team->is_replaying = adjoin_thread.is_replaying;
    adjoin_share_care(1);
    if (records(team)) {
        team->tape = adjoin_new_tape(team);
        return team;
    }
    adjoin_enter();
    for (int part = 0; part < parts; part++)
        team->sums[part].room = adjoin_reserve_segment(team, AREA_SUMS);
    return team;
}

int adjoin_parts(void *handle)
{
    return ((const Team *)handle)->parts;
}

ptrdiff_t adjoin_part_start(void *handle, int part)
{
    const Team *team = handle;
    return team->trips / team->parts * part + team->trips % team->parts * part / team->parts;
}

int adjoin_turns(void *handle, int colour)
{
    const Team *team = handle;
    return (team->parts - colour + team->colours - 1) / team->colours;
}

int adjoin_begin_part(void *handle, int colour, int turn)
{
    Team *team = handle;
    if (team->parts == 1)
        return 0;
    /* Only parts that run one after another have an order to keep. */
    int part = colour + turn * team->colours;
    part = team->how & ADJOIN_IS_REVERSED && team->colours == team->parts ? team->parts - 1 - part : part;
    own_care = adjoin_thread.care;
    adjoin_thread.care = team->care;
    adjoin_thread.is_replaying = team->is_replaying;
    if (records(team))
        adjoin_record_track(&team->tape->tracks[part]);
    else if (team->tape && team->how & ADJOIN_ALSO_PUSHES)
        adjoin_copy_track(&team->tape->tracks[part]);
    else if (team->tape)
        adjoin_read_track(&team->tape->tracks[part]);
    adjoin_enter();
    if (!team->is_serial && team->how & ADJOIN_DEFERS)
        adjoin_begin_sums(&team->sums[part]);
    return part;
}

void adjoin_end_part(void *handle, int part)
{
    const Team *team = handle;
    if (team->parts == 1)
        return;
    adjoin_end_sums();
    if (records(team))
        team->tape->tracks[part].frame = adjoin_detach();
    else
        adjoin_leave();
    adjoin_leave_track();
    adjoin_thread.care = own_care;
    adjoin_thread.is_replaying &= own_care != NULL;
}

void adjoin_join(void *handle)
{
    Team *team = handle;
    for (int part = 0; team->parts > 1 && part < team->parts; part++) {
        for (Area area = AREA_SCALARS; records(team) && area < AREA_SUMS; area++) {
            const Segment *top = team->tape->tracks[part].tops[area];
            adjoin_note_need(team, part, area, top);
            for (; top && top->is_from_malloc; top = top->below)
                adjoin_preserve(top->base, (size_t)(top->top - top->base));
        }
        if (!records(team))
            adjoin_note_need(team, part, AREA_SUMS, team->sums[part].room);
        adjoin_free_segments(team->sums[part].room);
    }
    if (team->parts > 1 && !records(team))
        adjoin_leave();
    if (team->parts > 1)
        adjoin_share_care(-1);
    if (team->how & ADJOIN_GIVES_TAPE)
        adjoin_push_pointer(team->tape);
    free(team->accesses);
    free(team);
}
