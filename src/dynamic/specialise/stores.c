/* Assignments. A store changes its variable in place. One whose adjoint could not be undone in place, such as
 * a deletion, is made by a rule that gives the whole new value. */
#include "dynamic/specialise/specialiser.h"

static bool is_deletion(const Expr *target, const Expr *source)
{
    bool is_blank = (expr_applies(source, "horzcat") && !source->count) ||
                    (source->kind == EXPR_STRING && !*source->name);
    return expr_is_op(target, OP_INDEX) && is_blank && !source->is_parenthesised;
}

/* The target as a place. A variable without a value counts as []. */
static Expr *place_of(Specialiser *s, const Expr *target)
{
    Expr *place = read_variable(s, chain_root(target)->var);
    place = place ? as_variable(s, place) : first_of(s, NULL);
    FOR_EACH_OF (Expr, link, chain_links(target))
        place = link_after(s, place, link);
    return place;
}

static int first_new_link(const Expr *place)
{
    FOR_EACH_OF (Expr, link, chain_links(place))
        if (!link_exists(expr_kind(link->operands[0]), link))
            return link_index;
    return -1;
}

static void store(Specialiser *s, const Var *var, Expr *place, Expr *value);

/* The array that a place's subscripts select from, or [] if the chain to it is new. */
static Expr *array_under(Specialiser *s, Expr *place)
{
    Expr *array = place->operands[0];
    if (first_new_link(array) < 0)
        return fetch(s, array);
    Expr *lookup = expr_named(OP_APPLY, "adjoin_zeros_at", chain_path(array));
    Fork fork = fork_open(s, list_last(emit_passive(s, lookup, NULL, 2, false)));
    fork_else(s, &fork, fetch(s, array));
    return fork_close(s, &fork, first_of(s, NULL));
}

static void store_by_rule(Specialiser *s, const Var *var, Expr *place, const char *rule, const List *leading)
{
    List *arguments = list_of(array_under(s, place));
    list_add_all(arguments, leading);
    List *subscripts = link_subscripts(place);
    FOR_EACH (Expr, subscript, subscripts)
        if (subscript->kind == EXPR_STRING)
            set_item(subscripts, subscript_index, quoted(subscript->name));
    list_add(arguments, make_cell(s, subscripts));
    store(s, var, place->operands[0], first_of(s, call_builtin(s, rule, arguments, 1)));
}

/* After `old = x; x = other`, `old` is still in x's own variable, which a store into x first overwrites. */
static Expr *kept_from(Specialiser *s, Expr *atom, const Var *own)
{
    if (atom->kind != EXPR_VAR || atom->var != own)
        return atom;
    return let(s, atom, kind_outside(expr_kind(atom), 0), is_varied(atom) ? step_new(STEP_READ) : NULL);
}

/* `kind` is that of the whole variable afterwards. */
static void emit_store(Specialiser *s, const Var *var, Expr *place, Expr *value, const Kind *kind)
{
    Var *global = list_at(s->frame->globals, var->number);
    Expr *root = chain_root(place);
    if (global && !kind->is_varied) {
        emit_assign(&s->at, chain_rerooted(place, expr_var(global)), value)->is_guarded = true;
        return;
    }
    if (global || !list_at(s->frame->values, var->number))
        set_item(s->frame->values, var->number, root);
    const Var *stale = list_at(s->frame->own, var->number);
    if (stale && stale != root->var) {
        value = kept_from(s, value, stale);
        for (Expr *link = place; expr_is_link(link); link = link->operands[0])
            for (int i = 1; i < link->count; i++)
                link->operands[i] = kept_from(s, link->operands[i], stale);
    }
    Expr *own = make_own(s, var->number);
    Stmt *stmt = emit_assign(&s->at, chain_rerooted(place, own), value);
    stmt->is_guarded = s->is_attempting || kind_holds(kind, CLASS_OBJECT) ||
                       expr_kind(root)->class == CLASS_OBJECT ||
                       (expr_kind(root)->class == CLASS_ANY && !kind->is_varied);
    if (kind->is_varied) {
        stmt->step = step_new(STEP_STORE);
        stmt->step->first_new = first_new_link(place);
    }
    retype_own(s, var->number, kind_named(kind, s->loops));
    if (global) {
        write_global(s, global, list_at(s->frame->values, var->number));
        set_item(s->frame->values, var->number, NULL);
    }
}

/* A number that is stored in a mask or a text has a derivative only if the interpreter converts the array. */
static Expr *stored_in_class(Specialiser *s, Class class, Expr *value)
{
    Expr *sample = class == CLASS_TEXT ? quoted("a") : COMPUTE(s, "true", number(1));
    Expr *written = COMPUTE(s, "adjoin_written", sample, number(1), make_cell(s, LIST(number(1))));
    Fork fork = fork_open(s, COMPUTE(s, "isfloat", written));
    fork_else(s, &fork, value);
    return fork_close(s, &fork, passive(value));
}

static bool passes_handle_object(const Expr *place)
{
    for (; expr_is_link(place); place = place->operands[0])
        if (expr_kind(place->operands[0])->class == CLASS_OBJECT && !expr_kind(place->operands[0])->name)
            return true;
    return false;
}

static void store(Specialiser *s, const Var *var, Expr *place, Expr *value)
{
    if (!expr_is_link(place)) {
        write_variable(s, var, value);
        return;
    }
    const Kind *base = expr_kind(place->operands[0]), *root = expr_kind(chain_root(place));
    if (passes_handle_object(place)) {
        if (is_varied(value))
            note_leak(s, &s->findings->leak_to_object);
        emit_store(s, var, place, passive(value), kind_passive(root));
        if (root->is_varied)
            retype_own(s, var->number, root);
        return;
    }
    if (root->class == CLASS_ANY && is_varied(value) && !in_rule(s))
        require_value(s, chain_root(place));
    Routine *setter = place->op == OP_MEMBER ? method_of(s, base, "set.", place->operands[1]) : NULL;
    if (setter && (base->is_twin || base->is_varied || is_varied(value))) {
        store(s, var, place->operands[0],
              first_of(s, call_method(s, setter, LIST(fetch(s, place->operands[0]), value), 1)));
        return;
    }
    if (place->op == OP_INDEX && base->class == CLASS_CELL && expr_kind(value)->class != CLASS_CELL &&
        expr_kind(value)->class != CLASS_ANY)
        value = make_cell(s, list_of(value));
    if (place->op == OP_INDEX && (base->class == CLASS_LOGICAL || base->class == CLASS_TEXT) &&
        is_varied(value) && kind_is_array(expr_kind(value)) && !shape_is(&base->shape, 0, 0))
        value = stored_in_class(s, base->class, value);
    /* Octave puts anything else into the cells. */
    if (place->op == OP_INDEX && base->class == CLASS_CELL && expr_kind(value)->class == CLASS_ANY &&
        (root->is_varied || is_varied(value)) && !in_rule(s)) {
        Fork fork = fork_open(s, COMPUTE(s, "iscell", value));
        fork_else(s, &fork, value);
        value = fork_close(s, &fork, make_cell(s, list_of(value)));
    }
    bool is_numeric =
        kind_is_array(expr_kind(value)) || (kind_is_array(base) && shape_has_elements(&base->shape));
    if (place->op == OP_INDEX && !is_numeric && !link_is_scalar(place) &&
        (root->is_varied || is_varied(value))) {
        store_by_rule(s, var, place, "adjoin_assigned", list_of(value));
        return;
    }
    const Kind *kind = kind_stored(root, chain_links(place),
                                   place->op == OP_INDEX ? expr_kind(value) : kind_at_home(s, value));
    emit_store(s, var, place, value,
               holds_taint(expr_kind(value)) && !holds_taint(kind) ? kind_tainted(kind) : kind);
}

static void delete_elements(Specialiser *s, const Expr *target)
{
    const Var *var = chain_root(target)->var;
    Expr *place = place_of(s, target);
    const Kind *root = expr_kind(chain_root(place)), *array = expr_kind(place->operands[0]);
    Shape shape = {array->shape.rank};
    if (place->count == 2 && shape_is_not_scalar(&array->shape) &&
        (shape_is_row(&array->shape) || shape_is_column(&array->shape)) &&
        !expr_is_op(place->operands[1], OP_WHOLE))
        shape = shape_with_extent(array->shape, shape_is_row(&array->shape), (Amount){0});
    if (root->is_varied)
        store_by_rule(s, var, place, "adjoin_deleted", NULL);
    else
        emit_store(s, var, place, expr_blank(),
                   kind_stored(root, chain_links(place->operands[0]), kind_reshaped(array, shape)));
}

/* The places of `c{1:3}` or `s.f` among several targets; NULL if their number is not known. */
static List *places_in(Expr *place)
{
    Amount count = expr_is_link(place) && place->op != OP_INDEX
                       ? link_count(expr_kind(place->operands[0]), place)
                       : amount_of(1);
    Expr *base = expr_is_link(place) ? place->operands[0] : NULL;
    Class class = base ? expr_kind(base)->class : CLASS_ANY;
    bool may_be_array = class == CLASS_STRUCT ||
                        (base && class == CLASS_ANY && !(expr_is_op(base, OP_INDEX) && link_is_scalar(base)));
    bool is_single = amount_is(count, 1) ||
                     (place->op == OP_MEMBER ? !may_be_array || (class != CLASS_STRUCT && amount_is(count, 0))
                                             : link_is_scalar(place));
    if (is_single)
        return list_of(place);
    const Kind *subscript = place->count == 2 ? expr_kind(place->operands[1]) : NULL;
    if (!amount_is_constant(count) || count.offset > MOST_ENTRIES ||
        (place->op == OP_MEMBER && expr_is_op(base, OP_INDEX)) ||
        (place->op == OP_CONTENT && !is_spread(place) &&
         !(subscript && (kind_is_constant(subscript) || count.offset == 0))))
        return NULL;
    List *places = list_new();
    for (int i = 0; i < count.offset; i++) {
        const List *position = LIST(number(subscript && place->op == OP_CONTENT && !is_spread(place)
                                               ? subscript->entries[i].offset
                                               : i + 1));
        list_add(places, place->op == OP_CONTENT
                             ? linked(OP_CONTENT, base, position)
                             : linked(OP_MEMBER, linked(OP_INDEX, base, position), expr_operands(place, 1)));
    }
    return places;
}

/* The same subscripts on what the variable holds now. */
static Expr *place_again(Specialiser *s, const Var *var, const Expr *place)
{
    Expr *fresh = place_of(s, expr_var((Var *)var));
    FOR_EACH_OF (Expr, link, chain_links(place))
        fresh = linked(link->op, fresh, expr_operands(link, 1));
    return fresh;
}

/* `[c{1:n}] = ...` or `[s.f] = ...`, where only the run knows how many values that is. */
static void assign_list(Specialiser *s, const Expr *target, Expr *place, const Expr *source)
{
    const Var *var = chain_root(target)->var;
    if (place->op == OP_CONTENT && kind_is_array(expr_kind(place->operands[0]))) {
        store(s, var, place->operands[0], make_cell(s, NULL));
        place = place_again(s, var, place);
    }
    Expr *selected =
        place->op == OP_MEMBER || is_spread(place) ? fetch(s, place->operands[0]) : place->operands[1];
    Expr *count = COMPUTE(s, "numel", selected), *cells = NULL;
    /* A [] becomes one structure. */
    if (place->op == OP_MEMBER && expr_kind(selected)->class == CLASS_ANY)
        count = COMPUTE(s, "plus", count, COMPUTE(s, "isnumeric", selected));
    if (expr_is_op(source, OP_APPLY) || expr_is_op(source, OP_INDEX)) {
        bool is_named = source->op == OP_APPLY;
        Expr *handle = is_named ? make_handle(s, source->name) : evaluate_one(s, source->operands[0]);
        Expr *arguments = make_cell(s, evaluate_operands(s, source, !is_named, WANT_ALL));
        cells = expr_applies(source, "deal") ? CALL(s, "adjoin_dealt", count, arguments)
                                             : CALL(s, "adjoin_results", count, handle, arguments);
    } else {
        cells = read_link(s, OP_INDEX, make_cell(s, evaluate_all(s, source, 1, WANT_ALL)),
                          LIST(COMPUTE(s, "colon", number(1), count)));
    }
    if (place->op == OP_MEMBER)
        store(s, var, place->operands[0], CALL(s, "adjoin_with_fields", selected, place->operands[1], cells));
    else
        store(s, var, linked(OP_INDEX, place->operands[0], expr_operands(place, 1)), cells);
}

typedef struct {
    const Var *var; /* NULL for `~` */
    Expr *place;    /* NULL for the whole variable */
} Target;

static void assign_several(Specialiser *s, const Expr *targets, const Expr *source)
{
    List *all = list_new();
    bool has_store = false;
    for (int i = 0; i < targets->count; i++) {
        const Expr *target = targets->operands[i];
        if (!expr_is_link(target)) {
            list_add(all, NEW(Target, target->kind == EXPR_VAR ? target->var : NULL));
            continue;
        }
        Expr *whole = place_of(s, target);
        const List *places = places_in(whole);
        if (!places && targets->count == 1 && whole->count == 2) {
            assign_list(s, target, whole, source);
            return;
        }
        FOR_EACH_OF (Expr, place, places ? places : list_of(whole))
            list_add(all, NEW(Target, chain_root(target)->var, place));
        has_store = true;
    }
    List *values =
        list_copy(unspread(s, evaluate_all(s, source, list_length(all), WANT_ALL), list_length(all)));
    /* A store must not change what the later targets get. */
    FOR_EACH (Expr, value, has_store ? values : NULL)
        if (value->kind == EXPR_VAR && (value->var->is_mutable || expr_kind(value)->parts))
            values->pdata[value_index] = let(s, value, kind_outside(expr_kind(value), 0),
                                             is_varied(value) ? step_new(STEP_READ) : NULL);
    if (list_length(values) < list_length(all) && !s->is_unreachable)
        refuse_results(s, NULL, 0, "there are more targets here than values", "ask for fewer results");
    FOR_EACH (Target, target, all) {
        Expr *value = list_at(values, target_index);
        if (target->var && value && target->place)
            store(s, target->var, place_again(s, target->var, target->place), value);
        else if (target->var && value)
            write_variable(s, target->var, value);
    }
}

/* A variable that is first set through subscripts takes the class of the value, which [] would not. */
static void start_like(Specialiser *s, const Expr *target, Expr *value)
{
    Class class = expr_kind(value)->class;
    if (!expr_is_op(target, OP_INDEX) || target->operands[0]->kind != EXPR_VAR || class == CLASS_FLOAT ||
        class == CLASS_HANDLE || class == CLASS_OBJECT)
        return;
    const Var *var = target->operands[0]->var;
    Expr *old = list_at(s->frame->values, var->number);
    if (list_at(s->frame->globals, var->number) || (old && !expr_kind(old)->may_be_unset))
        return;
    Fork fork = old ? fork_open(s, let(s, APPLY("isempty", passive(old)),
                                       kind_plain(CLASS_LOGICAL, shape_fixed(1, 1)), NULL))
                    : (Fork){0};
    write_variable(s, var, COMPUTE(s, "repmat", value, number(0), number(0)));
    if (old) {
        fork_else(s, &fork, NULL);
        fork_close(s, &fork, NULL);
    }
}

Expr *implied_target(Specialiser *s, const Expr *source)
{
    Var *answer = map_get(s->frame->routine->by_name, "ans");
    if (!answer || source->kind == EXPR_VAR || expr_is_op(source, OP_MEMBER))
        return NULL;
    if (!expr_is_op(source, OP_APPLY))
        return expr_var(answer);
    const Routine *callee = find_function(s->path, s->frame->routine, source->name).routine;
    bool has_result = callee ? list_length(callee->results) > ends_with_rest(callee->results)
                             : find_builtin(source->name) && !builtin_has(source->name, HAS_EFFECTS);
    return has_result ? expr_var(answer) : NULL;
}

void assign(Specialiser *s, const Expr *target, const Expr *source)
{
    target = target ? target : implied_target(s, source);
    if (!target) {
        evaluate_all(s, source, 0, WANT_ALL);
    } else if (expr_is_op(target, OP_TARGETS)) {
        assign_several(s, target, source);
    } else if (is_deletion(target, source)) {
        delete_elements(s, target);
    } else {
        Expr *value = evaluate_one(s, source);
        start_like(s, target, value);
        note_parser(s, target, source);
        store(s, chain_root(target)->var, expr_is_link(target) ? place_of(s, target) : (Expr *)target, value);
    }
}
