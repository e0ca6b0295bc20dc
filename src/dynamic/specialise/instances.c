/* Functions of the specialised program: the head, and callees that are recursive or past the limit of
 * inlining.
 */
#include "dynamic/specialise/specialiser.h"

/* Past these many instances of a routine, its arguments are taken more and more generally. */
enum { MOST_EXACT = 4, MOST_GENERAL = 8 };

static const Kind *result_kind(const Instance *instance, int position)
{
    return (const Kind *)((Var *)list_at(instance->routine->results, position))->type;
}

/* Gives the values of the results. */
static List *run_instance(Specialiser *s, Instance *instance, Routine *source, int results)
{
    Routine *routine = instance->routine;
    routine->body = list_new();
    routine->parameters = list_new();
    s->at.block = routine->body;
    s->ranges.code = list_new();
    s->ranges.by_bounds = map_new_by_text();
    List *arguments = list_new();
    FOR_EACH (Kind, kind, instance->given) {
        const Var *named = source ? list_at(source->parameters, kind_index) : NULL;
        bool has_name =
            named && !g_str_equal(named->name, "varargin") && !g_str_has_prefix(named->name, "adjoin_");
        Expr *parameter = new_variable(has_name ? named->name : "t", kind_named(kind, 0));
        list_add(routine->parameters, parameter->var);
        list_add(arguments, constant_of(kind) ? constant_of(kind) : unpack(s, parameter));
    }
    List *values = source ? inline_routine(s, source, NULL, arguments, results, NULL)
                          : call_value(s, list_at(arguments, 0), list_rest(arguments, 1), results);
    list_add_all(s->ranges.code, routine->body);
    list_replace(routine->body, s->ranges.code);
    return values;
}

static void set_result(Specialiser *s, Instance *instance, int position, const Kind *kind, Expr *value)
{
    const Var *named = instance->source ? list_at(instance->source->results, position) : NULL;
    Expr *result =
        new_variable(named && !g_str_equal(named->name, "varargout") ? named->name : "result", kind);
    set_item(instance->routine->results, position, result->var);
    if (value)
        emit_assign(&s->at, result, kind->is_varied ? value : passive(value))->step =
            kind->is_varied ? step_new(STEP_READ) : NULL;
}

static Expr *value_at(Specialiser *s, const List *values, int position)
{
    return position < list_length(values) ? list_at(values, position) : first_of(s, NULL);
}

void specialise_head(Specialiser *s)
{
    const Specialisation *job = s->job;
    Instance *head = NEW(Instance, routine_new("head", (Span){0}), job->head, job->arguments);
    list_add(s->program->instances, head);
    s->at.span = job->caller;
    Routine *outermost = routine_new("", (Span){0});
    frame_enter(s, outermost, 0, 0);
    int results = list_length(job->dependents);
    const List *values = unspread(s, run_instance(s, head, job->head, results), results);
    for (int i = 0; i < results; i++) {
        Expr *value = value_at(s, values, i);
        const Kind *kind = kind_outside(expr_kind(value), 0);
        set_result(s, head, i, list_at(job->dependents, i) ? kind_mapped(kind) : kind_passive(kind), value);
    }
    head->source = NULL;
}

/* A recursive call gets the results that were assumed, so those are widened until they hold. */
static void specialise_instance(Specialiser *s, Instance *instance, Routine *source, int results)
{
    Specialiser outer = *s;
    int known = list_length(s->program->instances);
    for (int i = 0; i < results; i++)
        set_result(s, instance, i, kind_mapped(kind_plain(CLASS_FLOAT, shape_fixed(1, 1))), NULL);
    instance->is_open = true;
    for (bool is_settled = false; !is_settled && !s->must_restart;) {
        list_truncate(s->program->instances, known);
        s->frame = NULL;
        s->frames = s->loops = 0;
        s->is_unreachable = s->is_attempting = false;
        frame_enter(s, routine_new("", source->span), 0, 0);
        const List *values = run_instance(s, instance, source, results);
        is_settled = true;
        for (int i = 0; i < results; i++) {
            const Kind *kind = kind_outside(expr_kind(value_at(s, values, i)), 0);
            if (instance->is_reentered) {
                kind = kind_join(result_kind(instance, i), kind);
                is_settled &= kinds_equal(kind, result_kind(instance, i));
            }
            set_result(s, instance, i, kind, value_at(s, values, i));
        }
    }
    instance->is_open = false;
    s->at = outer.at;
    s->ranges = outer.ranges;
    s->frame = outer.frame;
    s->frames = outer.frames;
    s->loops = outer.loops;
    s->is_attempting = outer.is_attempting;
    s->is_unreachable = false;
}

static bool fits(const Instance *instance, const List *kinds, int results)
{
    bool fits = list_length(instance->given) == list_length(kinds) &&
                list_length(instance->routine->results) == results;
    FOR_EACH (Kind, kind, fits ? kinds : NULL)
        fits = fits && kinds_equal(kind, list_at(instance->given, kind_index));
    return fits;
}

static Instance *instance_for(Specialiser *s, Routine *source, const List *arguments, int results)
{
    List *others = list_new();
    bool is_recursive = is_running(s, source);
    FOR_EACH (Instance, instance, s->program->instances)
        if (instance->source == source && instance_index)
            list_add(others, instance);
    List *kinds = list_new();
    FOR_EACH (Expr, argument, arguments) {
        const Kind *kind = kind_outside(expr_kind(argument), 0);
        list_add(kinds, list_length(others) >= MOST_GENERAL                 ? kind_unknown(kind->is_varied)
                        : is_recursive || list_length(others) >= MOST_EXACT ? kind_general(kind)
                                                                            : kind);
    }
    FOR_EACH (Instance, instance, others) {
        if (fits(instance, kinds, results)) {
            instance->is_reentered |= instance->is_open;
            return instance;
        }
    }
    Instance *instance = NEW(Instance, routine_new(source->name, source->span), source, kinds);
    list_add(s->program->instances, instance);
    specialise_instance(s, instance, source, results);
    return instance;
}

static List *emit_step_call(Specialiser *s, Expr *callee, const List *arguments, const List *kinds)
{
    List *targets = list_new();
    FOR_EACH (Kind, kind, kinds)
        list_add(targets, new_variable("t", kind_named(kind, s->loops)));
    Stmt *call = emit(&s->at, STMT_CALL);
    call->target = expr_node(OP_TARGETS, targets);
    call->value = callee;
    call->arguments = list_copy(arguments);
    call->is_guarded = true;
    call->step = step_new(STEP_CALL);
    return targets;
}

List *call_instance(Specialiser *s, Routine *routine, const List *arguments, int results)
{
    Instance *instance = instance_for(s, routine, arguments, results);
    List *kinds = list_new();
    for (int i = 0; i < results; i++)
        list_add(kinds, result_kind(instance, i));
    List *targets = emit_step_call(s, NULL, arguments, kinds);
    ((Stmt *)list_last(s->at.block))->step->callee = instance;
    return targets;
}

/* A handle and its arguments for `@(f, a1, a2) f(a1, a2{1}, a2{2})`, which is written once the cells can be
 * counted. Each argument stays apart, so that the passive ones stay passive. */
static List *spreading(Specialiser *s, Expr *handle, const List *arguments)
{
    List *all = list_of(handle), *counts = list_new();
    FOR_EACH (Expr, argument, arguments) {
        list_add(counts, is_spread(argument) ? COMPUTE(s, "numel", argument->operands[0]) : number(-1));
        list_add(all, is_spread(argument) ? argument->operands[0] : argument);
    }
    list_insert(all, 0, COMPUTE(s, "adjoin_spreader", list_at(compute_all(s, "horzcat", counts, 1), 0)));
    return all;
}

List *call_deferred(Specialiser *s, Expr *handle, const List *arguments, int results)
{
    List *all = any_spread(arguments) ? spreading(s, handle, arguments) : list_of(handle);
    list_add_all(all, any_spread(arguments) ? NULL : arguments);
    GString *pattern = text_new();
    FOR_EACH (Expr, value, all)
        g_string_append_c(pattern, is_varied(value) ? '1' : '0');
    const char *mode = s->job->mode == MODE_REVERSE ? "reverse"
                                                    : arena_format("%s%s", s->job->is_wide ? "wide_" : "",
                                                                   s->job->is_vector ? "vector" : "tangent");
    const char *where = s->at.span.file ? arena_format("%s:%d", s->at.span.file, s->at.span.line) : "";
    const List *query = LIST(quoted(mode), quoted(pattern->str), number(results), active_global_names(s),
                             quoted(where), make_cell(s, all_passive(all)));
    const List *sweeps = compute_all(s, "adjoin_variant", query, 1 + (s->job->mode == MODE_REVERSE));
    List *kinds = list_new();
    for (int i = 0; i < results; i++)
        list_add(kinds, kind_unknown(true));
    List *targets = emit_step_call(s, list_at(sweeps, 0), all, kinds);
    ((Stmt *)list_last(s->at.block))->limit = list_at(sweeps, 1);
    s->deferred_calls++;
    s->refusals += s->must_be_linear;
    return targets;
}
