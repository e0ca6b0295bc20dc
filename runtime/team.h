/* What the files that run a loop in parts share: team.c, tracks.c, colours.c and sums.c. */
#ifndef ADJOIN_TEAM_H
#define ADJOIN_TEAM_H

#include "internal.h"

#include <stdbool.h>

enum { ADJOIN_MOST_SPANS = 8 };

/* The areas in which a part can be given room. The first three stand in for a thread's regions. */
typedef enum { AREA_SCALARS, AREA_ARRAYS, AREA_WORKSPACE, AREA_SUMS, AREAS } Area;

/* A stretch of an area, in use from `base` to `top`. */
typedef struct Segment {
    struct Segment *below;
    char *base, *top, *limit;
    bool is_from_malloc;
} Segment;

/* What one part has recorded. Reading it back changes nothing here. */
typedef struct {
    Segment *tops[AREA_SUMS];
    void *frame; /* of its workspace */
} Track;

typedef struct {
    int parts;
    Track tracks[];
} Tape;

/* The addresses that an access runs through, in bytes: on trip 0, `start` plus any steps within the spans. */
typedef struct {
    int kind;
    uintptr_t base;
    ptrdiff_t start, step, size;
    int spans;
    ptrdiff_t slopes[ADJOIN_MOST_SPANS], counts[ADJOIN_MOST_SPANS];
    bool is_empty;
} Access;

/* What one part has added up in private. */
typedef struct {
    Segment *room;
    char **blocks; /* by access; NULL where it has asked for none */
    struct adjoin_pages pages;
    char padding[ADJOIN_CACHE_LINE]; /* keeps the next part's off this one's cache line */
} Sums;

typedef struct {
    int how, site, parts, colours;
    ptrdiff_t trips;
    bool is_serial; /* the parts run one after another, and add straight to the arrays */
    Tape *tape;
    struct adjoin_care *care; /* the forking thread's, as is the next */
    int is_replaying;
    Access *accesses;
    int count, capacity;
    Sums sums[];
} Team;

/* team.c */

/* From malloc or realloc, and never NULL. */
void *adjoin_checked(void *block);

/* tracks.c */

/* Room from the calling thread's workspace, as much as a part needed when this loop last ran; may be NULL. */
Segment *adjoin_reserve_segment(const Team *team, Area area);
/* Notes what a part has needed. Part 0 comes first. */
void adjoin_note_need(const Team *team, int part, Area area, const Segment *top);
/* A segment from malloc, with room for `bytes` at least. */
Segment *adjoin_add_segment(Segment *below, size_t bytes);
void adjoin_free_segments(Segment *top);
Tape *adjoin_new_tape(const Team *team);
/* Makes the calling thread push to a track, or pop from it, until adjoin_leave_track. */
void adjoin_record_track(Track *track);
void adjoin_read_track(const Track *track);
void adjoin_leave_track(void);
/* Pushes all of a track on the thread's own stacks. */
void adjoin_copy_track(const Track *track);

/* colours.c */

/* The addresses of all its trips, from `first` up to but excluding `limit`. */
typedef struct {
    uintptr_t first, limit;
} Extent;

Extent adjoin_extent(const Team *team, const Access *access);

/* sums.c */

void adjoin_begin_sums(Sums *sums);
void adjoin_end_sums(void);

#endif
