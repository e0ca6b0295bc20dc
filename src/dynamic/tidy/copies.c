/* Passes over statements whose operands are atoms. */
#include "dynamic/tidy/tidy.h"

typedef struct {
    Usage *usage;
    Map *replacements; /* of Expr, by Var */
} Propagation;

/* The variable that this statement alone assigns, if all that read it follow in the same block; else NULL. */
static Var *defined_by(const Usage *usage, const Stmt *stmt, const Block *block)
{
    Var *var = stmt->kind == STMT_ASSIGN ? stmt_assigned(stmt) : NULL;
    const Usage *own = var ? &usage[var->number] : NULL;
    return own && list_length(own->writes) == 1 && !own->is_pinned && own->first_read > stmt->number &&
                   own->last_read <= last_number(list_last(block))
               ? var
               : NULL;
}

/* Whether an atom keeps its value from one statement through another. */
static bool stands(const Usage *usage, const Expr *atom, int from, int to)
{
    FOR_EACH_REVERSED (Stmt, write, atom->kind == EXPR_VAR ? usage[atom->var->number].writes : NULL) {
        if (write->number <= from)
            break;
        if (write->number <= to)
            return false;
    }
    return atom->kind == EXPR_VAR && atom->var->kind != VAR_GLOBAL;
}

static void replace(Expr **slot, void *replacements)
{
    const Expr *value = (*slot)->kind == EXPR_VAR ? map_get(replacements, (*slot)->var) : NULL;
    if (value)
        *slot = with_kind(value, expr_kind(*slot));
}

/* `v = t`, straight after `t = v`. */
static bool is_copy_back(const Usage *usage, const Stmt *stmt)
{
    const Var *var = stmt->kind == STMT_ASSIGN && stmt->value->kind == EXPR_VAR ? stmt_assigned(stmt) : NULL;
    const List *writes = var ? usage[stmt->value->var->number].writes : NULL;
    const Stmt *copy = list_length(writes) == 1 ? list_at(writes, 0) : NULL;
    return copy && copy->kind == STMT_ASSIGN && copy->value->kind == EXPR_VAR && copy->value->var == var &&
           stmt_assigned(copy) && copy->number == stmt->number - 1;
}

static void propagate_in(Propagation *at, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        walk_reads(stmt, replace, at->replacements);
        const Var *var = defined_by(at->usage, stmt, block);
        if (var && stands(at->usage, stmt->value, stmt->number, at->usage[var->number].last_read)) {
            map_put(at->replacements, var, stmt->value);
            stmt->is_guarded = false;
        }
        if (is_copy_back(at->usage, stmt))
            stmt->value = stmt->target;
        propagate_in(at, stmt->body);
        propagate_in(at, stmt->other);
    }
}

void propagate_copies(const Routine *routine)
{
    propagate_in(&(Propagation){survey_usage(routine), map_new()}, routine->body);
}

static Expr *expansion_in(const Propagation *at, const Expr *atom)
{
    return atom->kind == EXPR_VAR ? map_get(at->replacements, atom->var) : NULL;
}

/* `expand(w) .* x` is `w .* x`, and `expand(w) * 2` is `expand(w * 2)`. */
static void delay_through(const Propagation *at, Builder *before, Stmt *stmt)
{
    Expr *value = stmt->value;
    bool is_arithmetic = expr_applies(value, "times") || expr_applies(value, "rdivide") ||
                         expr_applies(value, "plus") || expr_applies(value, "minus") ||
                         expr_applies(value, "uminus");
    if (expr_applies(value, "adjoin_mask") && expansion_in(at, value->operands[1])) {
        stmt->value = expr_shallow_copy(value);
        stmt->value->operands[1] = expansion_in(at, value->operands[1])->operands[0];
    }
    for (int i = 0; is_arithmetic && i < value->count; i++) {
        const Expr *expansion = expansion_in(at, value->operands[i]);
        const Kind *other = value->count == 2 ? expr_kind(value->operands[1 - i]) : NULL;
        if (!expansion ||
            (other && !kind_is_scalar(other) &&
             (!other->is_full || !shapes_equal(&other->shape, &expr_kind(value->operands[i])->shape))))
            continue;
        stmt->value = value = expr_shallow_copy(value);
        value->operands[i] = expansion->operands[0];
        if (!other || kind_is_scalar(other)) {
            const Kind *kind = kind_new(CLASS_FLOAT, expr_kind(expansion->operands[0])->shape);
            Var *small = var_new("t", &kind->type);
            small->number = -1;
            emit_assign(before, expr_var(small), with_kind(value, kind));
            stmt->value =
                with_kind(APPLY("adjoin_expand", expr_var(small), expansion->operands[1]), expr_kind(value));
        }
        return;
    }
}

static void delay_in(Propagation *at, Block *block)
{
    Builder rewritten = {list_new(), {0}};
    FOR_EACH (Stmt, stmt, block) {
        const Var *var = defined_by(at->usage, stmt, block);
        const Expr *copied = stmt->kind == STMT_ASSIGN ? expansion_in(at, stmt->value) : NULL;
        if (stmt->kind == STMT_ASSIGN)
            delay_through(at, &rewritten, stmt);
        const Expr *value = copied ? copied : stmt->value;
        bool is_lasting = var && expr_applies(value, "adjoin_expand");
        for (int i = 0; is_lasting && i < value->count; i++) {
            const Expr *atom = value->operands[i];
            is_lasting = (atom->kind == EXPR_VAR && atom->var->number < 0) ||
                         stands(at->usage, atom, stmt->number, at->usage[var->number].last_read);
        }
        if (is_lasting)
            map_put(at->replacements, var, value);
        if (stmt->body)
            delay_in(at, stmt->body);
        if (stmt->other)
            delay_in(at, stmt->other);
        list_add(rewritten.block, stmt);
    }
    list_replace(block, rewritten.block);
}

void delay_expansions(const Routine *routine)
{
    delay_in(&(Propagation){survey_usage(routine), map_new()}, routine->body);
}
