/* The passes between a front end and a printer, in order. */
#ifndef ADJOIN_DRIVER_PIPELINE_H
#define ADJOIN_DRIVER_PIPELINE_H

#include "diff/request.h"
#include "ir/unit.h"

typedef struct {
    Request request;
    const char *single_name; /* of one file for everything, whatever the number of inputs; may be NULL */
    Language language;       /* of the output */
    bool verify;             /* check the IR after every pass, not just the last */
    GString *trace;          /* if not NULL, receives the IR's text after every pass */
} PipelineOptions;

/* The Units that hold the derivatives; NULL after reporting errors. */
List *pipeline_differentiate(Program *program, const PipelineOptions *options, Diagnostics *diags);

#endif
