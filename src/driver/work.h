/* The passes that one head goes through, in one mode. */
#ifndef ADJOIN_DRIVER_WORK_H
#define ADJOIN_DRIVER_WORK_H

#include "checkpoint/checkpoint.h"
#include "diff/envelopes.h"
#include "driver/pipeline.h"

typedef struct {
    const PipelineOptions *options;
    Diagnostics *diags;
    const char *tag;
    Signature *signature;
    Activity *activity;
    Block *backward_sweep;        /* the head's */
    List *functions;              /* what is generated for it */
    List *derivatives;            /* those of them that are not passive copies */
    Checkpointing *checkpointing; /* NULL for a tangent */
    const List *carried;          /* for a matrix in forward mode: see copied_cells */
    Function *wrapper;            /* the matrix's routine, which goes with the first mode; may be NULL */
    Map *lone;                    /* for its harness, if it is to have one */
} Work;

static inline bool is_multi(const Work *work)
{
    return work->options->request.directions.stride > 0;
}

/* The routines that the user calls. */
List *work_heads(const Work *work);

/* The three stages, in order. Each is false after reporting errors. */
bool work_prepare(Work *work, Program *program, Function *routine, const Head *head, Envelopes *envelopes);
bool work_differentiate(Work *work, Shadows *shadows);
bool work_lower(const Work *work);

/* Reports a fault in the IR that a pass has left. */
void verify_all(const List *functions, const char *pass, Diagnostics *diags);

#endif
