/* The derivatives that are wanted of routines which heads call.
 *
 * Tapenade differentiates a routine once, for the *envelope* of its calls: whatever is varied on entry to any
 * of them, and whatever is useful after any. Drivers may call the result. Our own calls go to instances, so a
 * callee has such a derivative only as a head: either one that the user names, which then gains the envelope,
 * or one that is *implied*.
 */
#ifndef ADJOIN_DIFF_ENVELOPES_H
#define ADJOIN_DIFF_ENVELOPES_H

#include "diff/signature.h"

typedef struct Envelopes Envelopes;

/* `named` has the routine of each of the request's heads. */
Envelopes *envelopes_new(const Program *program, const List *named, const Request *request,
                         Diagnostics *diags);
/* Those routines, and the others whose calls count, with callers first. */
const List *envelope_routines(const Envelopes *envelopes);
/* Takes in the calls under a head, from the activity that its signature was fixed by. */
void envelopes_add(Envelopes *envelopes, const Signature *signature, const Activity *activity);

/* A head of the user's, as it is with the envelope so far. */
const Head *head_with_envelope(Envelopes *envelopes, const Function *routine, const Head *head);
/* The further heads of a routine: for its envelope if no head has taken it, or one for each kind of call. */
List *implied_heads(Envelopes *envelopes, const Function *routine);

#endif
