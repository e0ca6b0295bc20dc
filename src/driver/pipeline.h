/* All that lies between a front end and a printer: the steps for the whole program, around those for each
 * head (work.h). */
#ifndef ADJOIN_DRIVER_PIPELINE_H
#define ADJOIN_DRIVER_PIPELINE_H

#include "diff/request.h"
#include "lower/link.h"
#include "matrix/matrix.h"

/* Writes a routine around the one head's derivative, which becomes the output's head. While the request
 * `is_differentiated_again`, it changes that into the request for the next derivative, and is called once
 * more. NULL after reporting errors. */
typedef struct {
    Function *(*write)(const MatrixMode *derivative, Request *request, void *context);
    void *context;
} Wrapping;

typedef struct {
    Request request;
    bool verify;         /* check the IR after every pass, not just the last */
    GString *trace;      /* if not NULL, receives the IR's text after every pass */
    struct Trial *trial; /* NULL without -check: see validate/validate.h */
    Wrapping wrapping;   /* may be zeroed */
} PipelineOptions;

/* `modes` has PipelineOptions for the tangent, the adjoint, or both in that order. `output` is given the
 * derivatives. Returns the Units that hold them; NULL after reporting errors. */
List *pipeline_differentiate(const List *modes, LinkInput *output);
/* The same without linking. False after reporting errors. With only passive heads, `output` gets none. */
bool pipeline_derive(const List *modes, LinkInput *output);

#endif
