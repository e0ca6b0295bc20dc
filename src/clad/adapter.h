/* What the writers of adapters share. */
#ifndef ADJOIN_CLAD_ADAPTER_H
#define ADJOIN_CLAD_ADAPTER_H

#include "clad/request.h"
#include "driver/pipeline.h"
#include "matrix/caller.h"

typedef struct {
    const CladRequest *request;
    Diagnostics *diags;
    Function *routine;
    Builder at;
    List *slots;  /* of Var */
    List *passed; /* a Var for each parameter of the function that is being differentiated */
    int borrowers;
    /* Where each choice's parameter is among those. A derivative's has more of them than the original. */
    int *positions;
} Adapter;

/* Each of these differentiates into `output`, whose head is then the adapter. False after reporting errors.
 * `modes` is as for answer_requests. */
bool answer_tangent(const CladRequest *request, const List *modes, LinkInput *output);
bool answer_gradient(const CladRequest *request, const List *modes, LinkInput *output);
bool answer_jacobian(const CladRequest *request, const List *modes, LinkInput *output);
bool answer_hessian(const CladRequest *request, const List *modes, LinkInput *output);

/* One that returns nothing, and has an empty body. */
Adapter *adapter_new(const CladRequest *request, int slots, Diagnostics *diags);
/* A slot as a pointer to this. */
Expr *slot_as(const Adapter *adapter, int slot, const Type *element);

/* One with empty lists. The function's parameters get names that tell them apart. */
Head *head_of(Function *function);
/* Adds a parameter to one of its lists, and returns the item. */
List *list_parameter(const Head *head, List *listed, int position);
void list_result(const Head *head);
/* Options for this head, in one direction. */
PipelineOptions *options_for(const List *modes, Mode mode, const Head *head);

/* Declares the shadows of a derivative's ports. They are zero, and lead nowhere yet. */
Caller adapter_caller(const Adapter *adapter, Builder *at, const MatrixMode *mode);
Port *port_at(const Caller *caller, int position);
/* NULL if it has no derivative. */
Expr *shadow_at(const Caller *caller, int position);
Expr *shadow_of_result(const Caller *caller);
/* Ends the adapter's work for a derivative that is differentiated again, and makes `request` ask for a
 * tangent of that, with empty lists. */
Head *pass_on(Adapter *adapter, const Caller *caller, Request *request);

/* loans.c: memory for the shadows that the user does not give */

typedef enum {
    SHADOW_WORKSPACE, /* may hold anything */
    SHADOW_SUMS,      /* likewise, but what the choice selects is zero */
    SHADOW_SEEDS,     /* is zero, and the adapter writes what the choice selects */
    SHADOW_OMITTED,   /* stands for an adjoint of zeros */
} ShadowUse;

/* `choice` may be NULL for the first use and the last. */
void provide_shadow(Adapter *adapter, Builder *at, const Caller *caller, const Port *port, ShadowUse use,
                    const Choice *choice);
/* For each port with a derivative that is not `provided`, a List of Port. */
void provide_workspaces(Adapter *adapter, const Caller *caller, const List *provided);
/* The address of the first real that a choice selects, in a port's shadow. */
Expr *chosen_shadow(const Caller *caller, const Port *port, const Choice *choice);
/* Brackets the finished adapter, if it has borrowed. It does so only if `condition` holds, which may be NULL.
 */
void settle_loans(const Adapter *adapter, const Expr *condition);

#endif
