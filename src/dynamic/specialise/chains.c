/* Reads through subscripts, braces and members. A chain stays whole for as long as it can, so that its
 * adjoint is added in place, however large the containers on the way. */
#include "dynamic/specialise/specialiser.h"

enum { MOST_UNPACKED = 256 };

Expr *linked(Op op, Expr *place, const List *operands)
{
    Expr *link = expr_link(op, place, operands);
    link->type = &kind_linked(expr_kind(place), link)->type;
    return link;
}

static Expr *as_subscript(Expr *value)
{
    return g_strcmp0(expr_kind(value)->text, ":") == 0 ? expr_node(OP_WHOLE, NULL) : value;
}

static List *evaluate_subscripts(Specialiser *s, Expr *place, const Expr *link)
{
    Subscripting outer = s->subscripting;
    List *values = list_new();
    for (int i = 1; i < link->count; i++) {
        if (link->op != OP_MEMBER && expr_kind(place)->class != CLASS_HANDLE)
            s->subscripting = (Subscripting){place, i - 1, link->count - 1};
        list_add_all(values, evaluate_all(s, link->operands[i], 1,
                                          link->op == OP_MEMBER ? WANT_ONE : WANT_LIKELY_ONE));
    }
    s->subscripting = outer;
    return values;
}

static Expr *link_with(Op op, Expr *place, const List *values)
{
    List *operands = list_new();
    FOR_EACH (Expr, value, values) {
        const char *name = op == OP_MEMBER ? expr_kind(value)->text : NULL;
        list_add(operands, name ? quoted(name) : as_subscript(passive(value)));
    }
    return linked(op, place, operands);
}

Expr *link_after(Specialiser *s, Expr *place, const Expr *link)
{
    if (link->op != OP_INDEX)
        require_container(s, place);
    return link_with(link->op, place, evaluate_subscripts(s, place, link));
}

void require_container(Specialiser *s, const Expr *value)
{
    const Var *guessed = expr_kind(value)->guessed;
    int position = guessed ? list_index(s->job->head->parameters, guessed) : -1;
    const Kind *old = list_at(s->job->arguments, position);
    if (old && old->guessed) {
        s->job->arguments->pdata[position] = kind_unknown(old->is_varied);
        s->must_restart = true;
    }
}

/* A handle or an object may do anything when it is subscripted. */
static bool may_have_effects(const Expr *place)
{
    for (; expr_is_link(place); place = place->operands[0]) {
        Class class = expr_kind(place->operands[0])->class;
        if ((class == CLASS_ANY && place->op == OP_INDEX) ||
            (class == CLASS_OBJECT && !expr_kind(place->operands[0])->name))
            return true;
    }
    return false;
}

Expr *fetch(Specialiser *s, Expr *place)
{
    if (!expr_is_link(place))
        return place;
    Kind *kind = kind_copy(expr_kind(place));
    kind->may_be_unset = false;
    if (kind->is_varied)
        return let(s, place, kind, step_new(STEP_READ));
    return list_at(emit_passive(s, place, list_of(kind), 1, may_have_effects(place)), 0);
}

/* The variable or constant that a place is known to equal, or else the place. */
static Expr *shortened(Expr *place)
{
    const Kind *kind = expr_kind(place);
    if (constant_of(kind))
        return constant_of(kind);
    if (!kind->home || place->op == OP_INDEX)
        return place;
    Kind *own = kind_copy(kind);
    own->home = NULL;
    return with_kind(expr_var(kind->home), own);
}

/* MATLAB has no subscripts after a constant, nor any link but a member after subscripts. */
static Expr *ready_for(Specialiser *s, Expr *place, Op op)
{
    bool must_end =
        expr_is_op(place, OP_INDEX) &&
        (op != OP_MEMBER || (expr_kind(place)->class != CLASS_ANY && !kind_is_scalar(expr_kind(place))));
    return expr_is_link(place) && !must_end ? place : as_variable(s, fetch(s, place));
}

Expr *read_link(Specialiser *s, Op op, Expr *value, const List *operands)
{
    return fetch(s, shortened(linked(op, ready_for(s, value, op), operands)));
}

List *unspread(Specialiser *s, const List *values, int count)
{
    Expr *first = list_at(values, 0);
    if (!first || !is_spread(first))
        return (List *)values;
    List *cells = list_new();
    for (int i = 1; i <= count; i++)
        list_add(cells, read_link(s, OP_CONTENT, first->operands[0], LIST(number(i))));
    return cells;
}

static Expr *unpack_within(Specialiser *s, Expr *value, int *budget)
{
    const Kind *kind = expr_kind(value);
    bool is_single = kind->class == CLASS_CELL || (kind_is_scalar(kind) && kind->class != CLASS_OBJECT);
    if (!list_length(kind->parts) || !is_single || kind->may_be_empty || list_length(kind->parts) > *budget)
        return value;
    *budget -= list_length(kind->parts);
    Expr *container = kind->class == CLASS_HANDLE ? captured_by(s, value) : value;
    Kind *unpacked = kind_copy(kind);
    unpacked->parts = list_new();
    FOR_EACH (Part, part, kind->parts) {
        const Kind *inner = part->kind;
        if (!inner->may_be_unset) {
            Expr *read = part->key ? read_link(s, OP_MEMBER, container, list_of(part->key))
                                   : read_link(s, OP_CONTENT, container, LIST(number(part_index + 1)));
            if (read->kind == EXPR_VAR && part->key && expr_is_plain_name(part->key))
                read->var->name = part->key->name;
            inner = kind_at_home(s, unpack_within(s, read, budget));
        }
        list_add(unpacked->parts, NEW(Part, part->key, inner));
    }
    return with_kind(value, unpacked);
}

Expr *unpack(Specialiser *s, Expr *value)
{
    return unpack_within(s, value, &(int){MOST_UNPACKED});
}

static bool is_likely_list(const Expr *link, Wanted wanted)
{
    const Kind *base = expr_kind(link->operands[0]);
    /* A structure whose extents vary has been built as an array. */
    bool is_array = shape_is_not_scalar(&base->shape) ||
                    (wanted != WANT_ONE && base->shape.rank && !base->may_be_empty && !base->may_be_unset);
    if (link->op == OP_MEMBER)
        return base->class == CLASS_STRUCT && is_array;
    for (int i = 1; i < link->count; i++) {
        const Kind *kind = expr_kind(link->operands[i]);
        if (expr_is_op(link->operands[i], OP_WHOLE) ||
            ((kind->is_distinct || kind->class == CLASS_LOGICAL) && !kind_is_scalar(kind)) ||
            shape_is_not_scalar(&kind->shape))
            return true;
    }
    return false;
}

/* The values of a last link that is braces or a member. */
static List *read_list(Specialiser *s, Expr *link, Wanted wanted)
{
    Expr *base = link->operands[0];
    Amount count = link_count(expr_kind(base), link);
    if (amount_is(count, 1) || expr_kind(base)->class == CLASS_OBJECT ||
        (wanted != WANT_ALL && !is_likely_list(link, wanted)))
        return list_of(fetch(s, shortened(link)));
    bool is_few =
        amount_is_constant(count) && count.offset <= (link->op == OP_MEMBER ? MOST_ENTRIES : MOST_PARTS);
    if (link->op == OP_MEMBER && !is_few)
        return list_of(spread_of(is_varied(link)
                                     ? CALL(s, "adjoin_field_cells", fetch(s, base), link->operands[1])
                                     : let(s, expr_node(OP_CELL, list_of(link)),
                                           kind_new(CLASS_CELL, shape_matrix(amount_of(1), count)), NULL)));
    Expr *whole = link->op == OP_MEMBER || is_spread(link)
                      ? fetch(s, base)
                      : read_link(s, OP_INDEX, base, expr_operands(link, 1));
    if (!is_few)
        return list_of(spread_of(whole));
    List *values = list_new();
    for (int i = 1; i <= count.offset; i++)
        list_add(values, link->op == OP_MEMBER
                             ? read_link(s, OP_MEMBER, linked(OP_INDEX, whole, LIST(number(i))),
                                         expr_operands(link, 1))
                             : read_link(s, OP_CONTENT, whole, LIST(number(i))));
    return values;
}

/* What may be an array or a handle. */
static List *index_or_call(Specialiser *s, Expr *place, const List *arguments, int results)
{
    if (results != 1)
        return call_value(s, fetch(s, place), arguments, results);
    /* A deferred call would ask for its derivative even where only a test uses the result. */
    if (is_varied(place) && map_has(s->refused, chain_root(place)->var))
        return list_of(fetch(s, link_with(OP_INDEX, place, arguments)));
    Fork fork = fork_open(s, COMPUTE(s, "adjoin_is_callable", place));
    fork_else(s, &fork, first_of(s, call_value(s, fetch(s, place), arguments, 1)));
    return list_of(fork_close(s, &fork, fetch(s, link_with(OP_INDEX, place, arguments))));
}

/* A handle object has no derivative to put anything in. */
static List *read_opaque(Specialiser *s, Expr *place, const List *links, int first, int results)
{
    bool takes_varied = false;
    FOR_EACH_OF (Expr, link, list_rest(links, first)) {
        const List *values = evaluate_subscripts(s, place, link);
        bool is_parsed = link->op == OP_INDEX && expr_is_op(place, OP_MEMBER) &&
                         parser_takes(s, place->operands[0], expr_kind(place->operands[1])->text, values);
        takes_varied |= !is_parsed && (any_varied(values) || any_tainted(values));
        place = link_with(link->op, place, values);
    }
    if (takes_varied)
        note_leak(s, &s->findings->leak_to_object);
    if (!s->findings->leak_to_object || !results)
        return emit_passive(s, place, NULL, results, true);
    return refuse_object(s, place, results);
}

typedef struct {
    const List *links;
    int next; /* the position of the link to take */
    int results;
} Walk;

static int results_before(const Walk *walk)
{
    return walk->next < list_length(walk->links) ? 1 : walk->results;
}

/* The arguments in parentheses, if those come next. */
static List *take_arguments(Specialiser *s, Walk *walk)
{
    const Expr *link = list_at(walk->links, walk->next);
    if (!link || link->op != OP_INDEX)
        return list_new();
    walk->next++;
    List *arguments = evaluate_operands(s, link, 1, WANT_LIKELY_ONE);
    s->call = link;
    return arguments;
}

/* Takes the next links if they make a call. Otherwise gives NULL, and puts one more link on the place. */
static List *follow_link(Specialiser *s, Walk *walk, Expr **place)
{
    const Expr *link = list_at(walk->links, walk->next++);
    const Kind *kind = expr_kind(*place);
    if (kind->class == CLASS_OBJECT && !kind->name) {
        Expr *parsed = link->op == OP_MEMBER ? parsed_results(s, *place, link->operands[1]) : NULL;
        if (parsed)
            return list_of(parsed);
        int first = walk->next - 1;
        walk->next = list_length(walk->links);
        return read_opaque(s, passive(ready_for(s, *place, link->op)), walk->links, first, walk->results);
    }
    Routine *getter = link->op == OP_MEMBER ? method_of(s, kind, "get.", link->operands[1]) : NULL;
    Routine *method = link->op == OP_MEMBER && !getter ? method_of(s, kind, "", link->operands[1]) : NULL;
    if (getter || method) {
        List *arguments = method ? take_arguments(s, walk) : list_new();
        if (getter || !method->is_static)
            list_insert(arguments, 0, fetch(s, *place));
        return call_method(s, getter ? getter : method, arguments, getter ? 1 : results_before(walk));
    }
    *place = ready_for(s, *place, link->op);
    if (link->op != OP_INDEX) {
        *place = link_after(s, *place, link);
        return NULL;
    }
    const List *values = evaluate_subscripts(s, *place, link);
    s->call = link;
    if (kind->guessed && (any_varied(values) || results_before(walk) != 1))
        require_container(s, *place);
    if (kind->class == CLASS_HANDLE)
        return call_value(s, fetch(s, *place), values, results_before(walk));
    bool may_carry = kind->is_varied || any_varied(values) || list_length(s->findings->active_globals);
    const Expr *next = list_at(walk->links, walk->next);
    if (kind->class == CLASS_ANY && !(next && next->op == OP_MEMBER && !any_varied(values)) &&
        (may_carry || results_before(walk) != 1))
        return index_or_call(s, *place, values, results_before(walk));
    *place = link_with(OP_INDEX, *place, values);
    return NULL;
}

List *evaluate_chain(Specialiser *s, const Expr *chain, int results, Wanted wanted)
{
    Walk walk = {chain_links(chain), 0, results};
    const Expr *root = chain_root(chain);
    Expr *place = root->kind == EXPR_VAR ? read_variable(s, root->var) : evaluate_one(s, root);
    List *values = NULL;
    if (!place) {
        const Expr *first = list_at(walk.links, 0);
        walk.next = first && first->op == OP_INDEX;
        values =
            evaluate_all(s, expr_named(OP_APPLY, root->var->name, walk.next ? expr_operands(first, 1) : NULL),
                         results_before(&walk), wanted);
    }
    while (walk.next < list_length(walk.links)) {
        place = values ? first_of(s, values) : expr_is_link(place) ? shortened(place) : place;
        values = follow_link(s, &walk, &place);
    }
    if (values || !place)
        return values;
    if (!expr_is_link(place))
        return list_of(place);
    return place->op == OP_INDEX ? list_of(fetch(s, place))
                                 : read_list(s, place, results > 1 ? WANT_ALL : wanted);
}
