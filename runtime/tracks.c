/* Where the parts of a loop record. A track belongs to its part, not to the thread that runs it, and its
 * memory to the workspace of the thread that forked.
 *
 * A worker can't take from that workspace, so the fork reserves what the same loop needed the last time. Only
 * what a part needs beyond that comes from malloc, and is freed when the workspace is.
 */
#include "team.h"

#include <stdlib.h>
#include <string.h>

enum {
    REMEMBERED_LOOPS = 61,
    SMALLEST_SEGMENT = 1 << 12,
    SLACK_SHARE = 16,
    MOST_GROWTH = 8,
    FRAME_ROOM = 256,
};

/* The most that a part took. */
typedef struct {
    int site;
    size_t bytes;
    ptrdiff_t trips;
} Need;

/* The thread's own regions wait here while it uses a track. */
typedef struct {
    Track *recorded;
    Segment *current[AREA_SUMS];
    struct adjoin_region own[AREA_SUMS];
    int areas; /* how many are the track's */
} Loan;

static ADJOIN_THREAD_LOCAL Need needs[REMEMBERED_LOOPS][AREAS];
static ADJOIN_THREAD_LOCAL Loan loan;

static Need *need_of(const Team *team, Area area)
{
    return &needs[(unsigned)team->site % REMEMBERED_LOOPS][area];
}

static ptrdiff_t trips_of_part(const Team *team)
{
    return (team->trips + team->parts - 1) / team->parts;
}

static Segment *segment_in(void *block, size_t bytes, Segment *below, bool is_from_malloc)
{
    char *base = (char *)block + adjoin_padded(sizeof(Segment));
    *(Segment *)block = (Segment){below, base, base, base + bytes, is_from_malloc};
    return block;
}

Segment *adjoin_reserve_segment(const Team *team, Area area)
{
    const Need *need = need_of(team, area);
    size_t bytes = 0;
    if (need->site == team->site && need->bytes) {
        double growth = (double)trips_of_part(team) / (double)need->trips;
        bytes = (size_t)((double)need->bytes * (growth < MOST_GROWTH ? growth : MOST_GROWTH));
    }
    bytes += bytes / SLACK_SHARE + (area == AREA_WORKSPACE ? FRAME_ROOM : 0);
    if (!bytes)
        return NULL;
    bytes = adjoin_padded(bytes);
    return segment_in(adjoin_alloc(adjoin_padded(sizeof(Segment)) + bytes), bytes, NULL, false);
}

void adjoin_note_need(const Team *team, int part, Area area, const Segment *top)
{
    Need *need = need_of(team, area);
    size_t bytes = 0;
    for (; top; top = top->below)
        bytes += (size_t)(top->top - top->base);
    if (part == 0 || bytes > need->bytes)
        *need = (Need){team->site, bytes, trips_of_part(team)};
}

Segment *adjoin_add_segment(Segment *below, size_t bytes)
{
    size_t wished = below ? 2 * (size_t)(below->limit - below->base) : 0;
    wished = wished < SMALLEST_SEGMENT ? SMALLEST_SEGMENT : wished;
    bytes = adjoin_padded(bytes < wished ? wished : bytes);
    return segment_in(adjoin_checked(malloc(adjoin_padded(sizeof(Segment)) + bytes)), bytes, below, true);
}

void adjoin_free_segments(Segment *top)
{
    while (top && top->is_from_malloc) {
        Segment *below = top->below;
        free(top);
        top = below;
    }
}

static void release_tape(void *block)
{
    const Tape *tape = block;
    for (int part = 0; part < tape->parts; part++) {
        if (tape->tracks[part].frame)
            adjoin_release_detached(tape->tracks[part].frame);
        for (Area area = AREA_SCALARS; area < AREA_SUMS; area++)
            adjoin_free_segments(tape->tracks[part].tops[area]);
    }
}

Tape *adjoin_new_tape(const Team *team)
{
    Tape *tape = adjoin_alloc_zeroed(sizeof *tape + (size_t)team->parts * sizeof(Track));
    tape->parts = team->parts;
    for (int part = 0; part < team->parts; part++)
        for (Area area = AREA_SCALARS; area < AREA_SUMS; area++)
            tape->tracks[part].tops[area] = adjoin_reserve_segment(team, area);
    adjoin_call_later(release_tape, tape);
    return tape;
}

static struct adjoin_region *region_for(Area area)
{
    return area == AREA_SCALARS  ? &adjoin_thread.scalars
           : area == AREA_ARRAYS ? &adjoin_thread.arrays
                                 : &adjoin_thread.workspace;
}

static Area area_of(const struct adjoin_region *region)
{
    return region == &adjoin_thread.scalars  ? AREA_SCALARS
           : region == &adjoin_thread.arrays ? AREA_ARRAYS
                                             : AREA_WORKSPACE;
}

static char *use_segment(Area area, Segment *segment)
{
    struct adjoin_region *region = region_for(area);
    loan.current[area] = segment;
    *region = (struct adjoin_region){0};
    if (segment)
        *region = (struct adjoin_region){
            .top = segment->top, .limit = segment->limit, .base = segment->below ? segment->base : NULL};
    return region->top;
}

static void borrow(const Track *track, int areas)
{
    loan.areas = areas;
    for (Area area = AREA_SCALARS; (int)area < areas; area++) {
        loan.own[area] = *region_for(area);
        use_segment(area, track->tops[area]);
    }
}

void adjoin_record_track(Track *track)
{
    loan.recorded = track;
    borrow(track, AREA_SUMS);
}

void adjoin_read_track(const Track *track)
{
    borrow(track, AREA_WORKSPACE);
}

void adjoin_leave_track(void)
{
    for (Area area = AREA_SCALARS; (int)area < loan.areas; area++) {
        if (loan.recorded && loan.current[area]) {
            loan.current[area]->top = region_for(area)->top;
            loan.recorded->tops[area] = loan.current[area];
        }
        *region_for(area) = loan.own[area];
    }
    loan = (Loan){0};
}

int adjoin_is_lent(const struct adjoin_region *region)
{
    return (int)area_of(region) < loan.areas;
}

char *adjoin_advance_lent(struct adjoin_region *region, size_t bytes)
{
    Segment *current = loan.current[area_of(region)];
    if (current)
        current->top = region->top;
    return use_segment(area_of(region), adjoin_add_segment(current, bytes));
}

char *adjoin_retreat_lent(const struct adjoin_region *region)
{
    return use_segment(area_of(region), loan.current[area_of(region)]->below);
}

static void copy_segments(struct adjoin_region *region, const Segment *top)
{
    if (!top)
        return;
    copy_segments(region, top->below);
    size_t bytes = (size_t)(top->top - top->base);
    if (bytes)
        memcpy(adjoin_take(region, bytes), top->base, bytes);
}

void adjoin_copy_track(const Track *track)
{
    copy_segments(&adjoin_thread.scalars, track->tops[AREA_SCALARS]);
    copy_segments(&adjoin_thread.arrays, track->tops[AREA_ARRAYS]);
}
