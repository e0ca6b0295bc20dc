/* Answers what a C++ source asks for through Clad's header (runtime/clad).
 *
 * Each request goes through the ordinary pipeline, and gets an *adapter*: a routine with the original's
 * parameters and some untyped addresses, its *slots*, which turns adjoin's conventions into Clad's. A table
 * of the adapters follows them in one text, which is compiled after the source.
 */
#ifndef ADJOIN_CLAD_ANSWERS_H
#define ADJOIN_CLAD_ANSWERS_H

#include "driver/pipeline.h"
#include "front/c/read.h"

/* `modes` has PipelineOptions to start from, for the tangent and the adjoint. NULL after reporting errors,
 * and then `undefined` gains the labels of functions whose definitions may be what is lacking. */
const char *answer_requests(const FoundRequests *found, const List *modes, LinkInput *output,
                            List *undefined);

#endif
