/* All that lies between a front end and a printer: the steps for the whole program, around those for each
 * head (work.h). */
#ifndef ADJOIN_DRIVER_PIPELINE_H
#define ADJOIN_DRIVER_PIPELINE_H

#include "diff/request.h"
#include "lower/link.h"

typedef struct {
    Request request;
    bool verify;         /* check the IR after every pass, not just the last */
    GString *trace;      /* if not NULL, receives the IR's text after every pass */
    struct Trial *trial; /* NULL without -check: see validate/validate.h */
} PipelineOptions;

/* `modes` has PipelineOptions for the tangent, the adjoint, or both in that order. `output` is given the
 * derivatives. Returns the Units that hold them; NULL after reporting errors. */
List *pipeline_differentiate(const List *modes, LinkInput *output);

#endif
