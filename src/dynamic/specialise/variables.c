/* A variable of the source stands for the atom that was last assigned to it, so most assignments leave no
 * statement. It gets a variable of its own only where paths meet with different atoms, or where a part of it
 * is assigned. */
#include "dynamic/specialise/specialiser.h"

Site *site_child(Site *site, const void *key)
{
    site->children = site->children ? site->children : map_new();
    if (!map_has(site->children, key))
        map_put(site->children, key, NEW(Site, NULL));
    return map_get(site->children, key);
}

void frame_enter(Specialiser *s, Routine *routine, int arguments, int results)
{
    Site *site = s->frame ? site_child(site_child(s->frame->site, s->call), routine) : NEW(Site, NULL);
    s->frame = NEW(Frame, routine, list_new(), list_new(), list_new(), arguments, results, site, s->branches,
                   .caller = s->frame, .loops = s->loops);
    s->frames++;
}

void frame_leave(Specialiser *s)
{
    s->frame = s->frame->caller;
    s->frames--;
}

void set_item(List *list, int index, const void *item)
{
    while (list_length(list) <= index)
        list_add(list, NULL);
    list->pdata[index] = (void *)item;
}

Expr *read_variable(Specialiser *s, const Var *var)
{
    Var *global = list_at(s->frame->globals, var->number);
    return global ? read_global(s, global) : list_at(s->frame->values, var->number);
}

void write_variable(Specialiser *s, const Var *var, Expr *value)
{
    Var *global = list_at(s->frame->globals, var->number);
    if (global) {
        write_global(s, global, value);
        return;
    }
    if (value->kind == EXPR_VAR && g_str_equal(value->var->name, "t") && !in_rule(s) &&
        !g_str_has_prefix(var->name, "adjoin_"))
        value->var->name = var->name;
    set_item(s->frame->values, var->number, value);
}

const Kind *kind_at_home(const Specialiser *s, const Expr *value)
{
    Kind *kind = kind_copy(expr_kind(value));
    kind->home = value->kind == EXPR_VAR ? value->var : NULL;
    kind->home_depth = s->loops;
    kind->may_be_unset = false;
    return kind;
}

static const Kind *without_home(const Kind *kind, const Var *home)
{
    Kind *changed = NULL;
    FOR_EACH (Part, part, kind->parts) {
        const Kind *inner = without_home(part->kind, home);
        if (inner != part->kind && !changed) {
            changed = kind_copy(kind);
            changed->parts = list_copy(kind->parts);
        }
        if (inner != part->kind)
            changed->parts->pdata[part_index] = NEW(Part, part->key, inner);
    }
    const Kind *element = kind->element ? without_home(kind->element, home) : NULL;
    if (kind->home != home && element == kind->element)
        return changed ? changed : kind;
    changed = changed ? changed : kind_copy(kind);
    changed->home = kind->home == home ? NULL : kind->home;
    changed->element = element;
    return changed;
}

static void emit_copy(Specialiser *s, Expr *target, Expr *value)
{
    emit_assign(&s->at, target, value)->step = is_varied(target) ? step_new(STEP_READ) : NULL;
}

/* Whatever else stands for a variable that is about to change gets a copy. */
static void release(Specialiser *s, int variable, const Var *own)
{
    List *values = s->frame->values;
    for (int i = 0; i < list_length(values); i++) {
        Expr *value = list_at(values, i);
        const Kind *kind = value ? without_home(expr_kind(value), own) : NULL;
        if (value && value->kind == EXPR_VAR && value->var == own && i != variable) {
            values->pdata[i] = new_variable(own->name, kind);
            emit_copy(s, list_at(values, i), value);
        } else if (value && kind != expr_kind(value)) {
            values->pdata[i] = with_kind(value, kind);
        }
    }
}

void retype_own(Specialiser *s, int variable, const Kind *kind)
{
    Var *own = list_at(s->frame->own, variable);
    kind = without_home(kind, own);
    own->type = own->type == &type_dynamic ? &kind->type : &kind_join((const Kind *)own->type, kind)->type;
    set_item(s->frame->values, variable, with_kind(expr_var(own), kind));
}

Expr *make_own(Specialiser *s, int variable)
{
    Var *own = list_at(s->frame->own, variable);
    if (!own) {
        const char *name = ((Var *)list_at(s->frame->routine->variables, variable))->name;
        own = var_new(g_str_has_prefix(name, "adjoin_") ? "t" : name, &type_dynamic);
        own->is_mutable = true;
        set_item(s->frame->own, variable, own);
    }
    release(s, variable, own);
    Expr *value = list_at(s->frame->values, variable);
    if (value && value->kind == EXPR_VAR && value->var == own)
        return value;
    value = value ? value : with_kind(expr_blank(), kind_empty());
    retype_own(s, variable, expr_kind(value));
    emit_copy(s, list_at(s->frame->values, variable), value);
    return list_at(s->frame->values, variable);
}

void widen_own(Specialiser *s, int variable, const Kind *kind)
{
    Expr *old = list_at(s->frame->values, variable);
    retype_own(s, variable, kind);
    if (kind->is_varied && !is_varied(old))
        emit_copy(s, with_kind(old, kind), old);
}

const Kind *kind_of_either(const Kind *a, const Kind *b)
{
    if (a && b)
        return kind_join(a, b);
    if (!a && !b)
        return NULL;
    Kind *kind = kind_copy(kind_outside(a ? a : b, 0));
    kind->may_be_unset = true;
    return kind;
}

Fork fork_open(Specialiser *s, Expr *condition)
{
    Fork fork = {emit_if(&s->at, passive(condition)), s->at.block, list_copy(s->frame->values)};
    s->at.block = fork.branch->body;
    s->branches++;
    return fork;
}

void fork_else(Specialiser *s, Fork *fork, Expr *result)
{
    fork->first = s->frame->values;
    fork->first_result = result;
    fork->is_first_unreachable = s->is_unreachable;
    s->is_unreachable = false;
    s->frame->values = list_copy(fork->before);
    s->at.block = fork->branch->other;
}

static bool are_same(const Expr *a, const Expr *b)
{
    if (!a || !b || a == b)
        return a == b;
    if (a->kind == EXPR_VAR && b->kind == EXPR_VAR)
        return a->var == b->var && is_varied(a) == is_varied(b);
    return a->kind != EXPR_VAR && b->kind != EXPR_VAR && (expr_kind(a)->count || expr_kind(a)->text) &&
           kinds_equal(expr_kind(a), expr_kind(b));
}

static void enter_arm(Specialiser *s, const Fork *fork, List *const values[2], int arm)
{
    s->at.block = arm ? fork->branch->other : fork->branch->body;
    s->frame->values = values[arm];
}

static void merge_variables(Specialiser *s, const Fork *fork)
{
    List *const values[2] = {fork->first, s->frame->values};
    int count = MAX(list_length(values[0]), list_length(values[1]));
    bool(*was_unset)[2] = arena_alloc(sizeof *was_unset * (size_t)count);
    bool *is_moved = NEW_ARRAY(bool, count);
    /* To move one can make another differ, if that stood for it. */
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (int i = 0; i < count; i++) {
            if (is_moved[i] || are_same(list_at(values[0], i), list_at(values[1], i)))
                continue;
            has_moved = is_moved[i] = true;
            for (int arm = 0; arm < 2; arm++) {
                enter_arm(s, fork, values, arm);
                was_unset[i][arm] = !list_at(values[arm], i);
                make_own(s, i);
            }
        }
    }
    for (int i = 0; i < count; i++) {
        Expr *a = list_at(values[0], i), *b = list_at(values[1], i);
        if (a == b)
            continue;
        const Kind *kind =
            kind_of_either(was_unset[i][0] ? NULL : expr_kind(a), was_unset[i][1] ? NULL : expr_kind(b));
        kind = kind_named(kind, s->loops);
        for (int arm = 0; is_moved[i] && arm < 2; arm++) {
            enter_arm(s, fork, values, arm);
            widen_own(s, i, kind);
        }
        values[1]->pdata[i] = with_kind(b, kind);
    }
    s->frame->values = values[1];
}

/* What follows needs the variables of the arm that goes on, so that arm moves out of the branch. */
static Expr *close_after_error(Specialiser *s, Fork *fork, Expr *result)
{
    Block *onward = fork->is_first_unreachable ? fork->branch->other : fork->branch->body;
    s->frame->values = fork->is_first_unreachable ? s->frame->values : fork->first;
    s->is_unreachable &= fork->is_first_unreachable;
    s->at.block = fork->outer;
    if (!s->is_unreachable) {
        list_add_all(fork->outer, onward);
        list_truncate(onward, 0);
    }
    return fork->is_first_unreachable ? result : fork->first_result;
}

Expr *fork_close(Specialiser *s, Fork *fork, Expr *result)
{
    s->branches--;
    if (!expr_is_op(fork->branch->value, OP_ATTEMPT) && (fork->is_first_unreachable || s->is_unreachable))
        return close_after_error(s, fork, result);
    Expr *target = NULL;
    if (result) {
        target = new_variable(
            "t", kind_named(kind_join(expr_kind(fork->first_result), expr_kind(result)), s->loops));
        target->var->is_mutable = true;
        emit_copy(s, target, result);
        s->at.block = fork->branch->body;
        emit_copy(s, target, fork->first_result);
    }
    merge_variables(s, fork);
    s->at.block = fork->outer;
    return target;
}
