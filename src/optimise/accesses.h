/* The memory accesses of an innermost loop, and how those of different trips may meet. */
#ifndef ADJOIN_OPTIMISE_ACCESSES_H
#define ADJOIN_OPTIMISE_ACCESSES_H

#include "analysis/affine.h"

/* All the accesses to one address, as a function of the trip. */
typedef struct {
    const Expr *place;
    Stream stream;
    bool is_regular;       /* `stream` is valid */
    bool is_unconditional; /* some access happens on every trip */
    bool is_ever_conditional;
    bool is_read, is_set; /* other than by increments */
    List *increments;     /* of Stmt: `place = place + ...`, which may be done in any order */
} Access;

typedef enum {
    MEETING_NEVER,
    MEETING_UNKNOWN, /* a test before the loop can tell */
    MEETING_LIKELY,
} Meeting;

/* A List of Access. */
List *loop_accesses(const LoopScope *scope);
bool access_writes(const Access *access);
/* Whether `a` is always the same number of bytes past `b`, and how many. */
bool access_distance(const Access *a, const Access *b, long long *bytes);
/* Whether two different accesses may be to one element. Each trip has its own part of an array of the tape,
 * so two accesses to that count as never meeting. */
Meeting access_meeting(const LoopScope *scope, const Access *a, const Access *b);
/* Whether two accesses to an array of the tape, by its name or through a pointer into it, may still be to one
 * element on the same trip. */
bool may_meet_within_trip(const Access *a, const Access *b);

bool places_may_meet(const Expr *a, const Expr *b);
/* Says so, as the reason for not running trips together. */
const char *meeting_text(const Expr *written, const Expr *other);

/* For a regular access; NULL if it can't be said outside the loop. */
Expr *address_on_trip(const LoopScope *scope, const Access *access, const Expr *counter);
/* Whether its address can be worked out ahead of the loop, evaluating nothing unsafe that the loop might not
 * have. */
bool is_computable(const LoopScope *scope, const Access *access);

/* Of `v = v + rest` or `v = v - rest`, the slot of the v on the right; NULL for any other statement. */
Expr **incremented_operand(const Stmt *stmt);
/* Whether the terms that a statement adds may be summed in another order. */
bool may_be_approximate(const Stmt *stmt);

#endif
