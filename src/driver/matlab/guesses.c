#include "driver/matlab/guesses.h"

#include "dynamic/kinds/builtins.h"

typedef struct {
    const Var *parameter;
    bool is_counted; /* it bounds a range, gives an extent or divides */
    bool is_measured;
    int subscripts; /* the most that it has */
} Evidence;

static void note_use(Expr **slot, void *context)
{
    Evidence *evidence = context;
    const Expr *user = *slot;
    for (int i = 0; i < user->count; i++) {
        if (user->operands[i]->kind != EXPR_VAR || user->operands[i]->var != evidence->parameter)
            continue;
        if (user->op == OP_INDEX && !i)
            evidence->subscripts = MAX(evidence->subscripts, user->count - 1);
        const Builtin *builtin = user->op == OP_APPLY ? find_builtin(user->name) : NULL;
        evidence->is_measured |= builtin && !i && (builtin->traits & IS_QUERY);
        evidence->is_counted |= expr_applies(user, "colon") || (i && expr_applies(user, "mrdivide")) ||
                                (builtin && builtin->shape == shape_of_filled && user->count > 1);
    }
}

Kind *guess_parameter(const Routine *routine, const Var *parameter)
{
    Evidence evidence = {parameter};
    block_walk(routine->body, note_use, &evidence);
    bool is_scalar = evidence.is_counted && !evidence.is_measured && !evidence.subscripts;
    Kind *kind =
        kind_new(CLASS_FLOAT, is_scalar ? shape_fixed(1, 1) : (Shape){evidence.subscripts > 2 ? 0 : 2});
    kind->is_full = true;
    kind->guessed = parameter;
    return kind;
}

const char *test_against_guess(const Kind *guess)
{
    const char *name = guess->guessed->name;
    const char *shape =
        !guess->shape.rank
            ? ""
            : arena_format(" || ~%s(%s)", kind_is_scalar(guess) ? "isscalar" : "ismatrix", name);
    return arena_format("~isfloat(%s) || issparse(%s)%s", name, name, shape);
}
