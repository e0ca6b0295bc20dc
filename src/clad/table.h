/* The C++ around the derivatives, through which the header finds them
 * (runtime/clad/Differentiator/Answers.h).
 */
#ifndef ADJOIN_CLAD_TABLE_H
#define ADJOIN_CLAD_TABLE_H

#include "clad/request.h"
#include "ir/unit.h"

/* Holds the address of the user's getErrorVal. */
#define ERROR_MODEL_VARIABLE "clad::detail::error_model"

/* Reports the requests that the header could not tell apart. `requests` is of CladRequest. */
void refuse_lookalikes(const List *requests, Diagnostics *diags);
/* All that is to follow the source, once the requests are answered and their adapters are in the unit. */
const char *attached_text(const AstRequests *source, const List *requests, Unit *unit);

#endif
