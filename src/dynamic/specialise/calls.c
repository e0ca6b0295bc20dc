/* Decides what a call of a name is, and puts a routine's body in the place of its call. */
#include "dynamic/specialise/specialiser.h"

#include "base/words.h"
#include "front/matlab/directives.h"

#include <string.h>

/* In statements of the source. Past the first, a large program calls its functions instead. */
enum { MOST_INLINED = 4000, ALWAYS_INLINED = 4, LONGEST_PASSIVE = 40, DEEPEST_CALLS = 200 };

bool in_rule(const Specialiser *s)
{
    const MatlabFile *file = s->frame->routine->file;
    return file && file->origin == ORIGIN_RULES;
}

bool is_running(const Specialiser *s, const Routine *routine)
{
    for (const Frame *frame = s->frame; frame; frame = frame->caller)
        if (frame->routine == routine)
            return true;
    return false;
}

/* Twice already, with as many arguments, and outside a branch that only the run decides. */
static bool is_running_on(const Specialiser *s, const Routine *rule, const List *arguments)
{
    int alike = 0;
    for (const Frame *frame = s->frame; frame; frame = frame->caller)
        alike += frame->routine == rule && frame->arguments == list_length(arguments) &&
                 frame->branches < s->branches;
    return alike >= 2;
}

static bool accepts(const Routine *routine, int arguments, int results)
{
    return (arguments <= list_length(routine->parameters) || ends_with_rest(routine->parameters)) &&
           (results <= list_length(routine->results) || ends_with_rest(routine->results) ||
            routine->expression);
}

static List *take_results(Specialiser *s, const Routine *routine, int wanted)
{
    List *values = list_new();
    int named = list_length(routine->results) - ends_with_rest(routine->results);
    for (int i = 0; i < wanted; i++) {
        Expr *value = read_variable(s, list_at(routine->results, MIN(i, named)));
        if (value && i >= named)
            value = read_link(s, OP_CONTENT, value, LIST(number(i - named + 1)));
        list_add(values, value ? value : first_of(s, NULL));
    }
    return values;
}

List *inline_routine(Specialiser *s, Routine *routine, const List *captured, const List *arguments,
                     int results, Expr *first_result)
{
    const char *name = routine->name ? arena_format("'%s'", routine->name) : "an anonymous function";
    if (s->frames > DEEPEST_CALLS)
        return refuse_results(s, NULL, results,
                              arena_format("calls are nested more than %d deep at %s", DEEPEST_CALLS, name),
                              "write the recursion with a named function");
    if (!accepts(routine, list_length(arguments), results))
        return refuse_results(s, NULL, results,
                              arena_format("%s is called with too many arguments or results", name),
                              "correct the call");
    int named = list_length(routine->parameters) - ends_with_rest(routine->parameters);
    Expr *rest = named < list_length(routine->parameters) ? make_cell(s, list_rest(arguments, named)) : NULL;

    Span span = s->at.span;
    Subscripting subscripting = s->subscripting;
    s->subscripting = (Subscripting){0};
    frame_enter(s, routine, list_length(arguments), results);
    for (int i = 0; i < list_length(captured); i++)
        set_item(s->frame->values, ((Var *)list_at(routine->captured, i))->number, list_at(captured, i));
    if (first_result)
        write_variable(s, list_at(routine->results, 0), first_result);
    FOR_EACH (Var, parameter, routine->parameters)
        if (parameter_index >= named || parameter_index < list_length(arguments))
            write_variable(s, parameter,
                           parameter_index < named ? list_at(arguments, parameter_index) : rest);
    List *values = NULL;
    if (routine->expression) {
        s->at.span = routine->file->origin == ORIGIN_USER && routine->span.file ? routine->span : span;
        values = evaluate_all(s, routine->expression, results, results > 1 ? WANT_ALL : WANT_ONE);
    } else {
        run_block(s, structured_body(routine));
        values = take_results(s, routine, results);
    }
    frame_leave(s);
    s->subscripting = subscripting;
    s->at.span = span;
    FOR_EACH (Expr, value, routine->shares_state ? values : NULL)
        if (kind_holds(expr_kind(value), CLASS_HANDLE))
            refuse_results(
                s, NULL, 0,
                arena_format("%s returns a nested function that shares a changing variable with it", name),
                "pass that variable as an argument and a result");
    return values;
}

bool may_inline(Specialiser *s, Routine *routine)
{
    if (is_running(s, routine) || s->frames > DEEPEST_CALLS / 2)
        return false;
    Site *site = site_child(site_child(s->frame->site, s->call), routine);
    if (!site->is_decided) {
        int size = block_size(routine->body);
        site->is_decided = true;
        site->is_inlined =
            s->inlined + size <= MOST_INLINED || (size <= ALWAYS_INLINED && s->inlined <= 4 * MOST_INLINED);
        s->inlined += site->is_inlined ? size + 1 : 0;
    }
    return site->is_inlined;
}

static bool looks_at_its_call(const Expr *expr, const void *unused)
{
    (void)unused;
    return expr_is_op(expr, OP_APPLY) &&
           is_one_of(expr->name, " inputname evalin assignin evalc dbstack who whos onCleanup mlock ");
}

/* Even a passive routine is worth inlining if it is short, for the kinds of its results. */
static bool is_plain(const Routine *routine)
{
    bool is_plain = !routine->is_open && block_size(routine->body) <= LONGEST_PASSIVE &&
                    routine->file->origin == ORIGIN_USER;
    FOR_EACH_STMT (stmt, is_plain ? routine->body : NULL)
        is_plain &= stmt->kind != STMT_DECLARE && stmt->kind != STMT_BLOCK &&
                    !(stmt->value && expr_any(stmt->value, looks_at_its_call, NULL));
    return is_plain;
}

static bool has_persistent(const Routine *routine)
{
    FOR_EACH_STMT (stmt, routine->body)
        if (stmt->kind == STMT_DECLARE && g_strcmp0(stmt->name, "persistent") == 0)
            return true;
    return false;
}

List *call_source(Specialiser *s, const char *name, Found found, const List *arguments, int results)
{
    Routine *routine = found.routine;
    bool is_active = any_varied(arguments) || reaches_active_global(s, routine) ||
                     any_leads_to_active_global(s, arguments) ||
                     (!any_spread(arguments) && may_touch_leak(s, routine, arguments));
    if (is_active && any_spread(arguments))
        return call_deferred(s, make_handle(s, name), arguments, results);
    /* A copy that was called would not have the persistent variables of one that is inlined. */
    bool has_state = routine->shares_state || (has_persistent(routine) && !any_spread(arguments));
    bool is_wanted = is_active || (found.is_local && has_state) ||
                     (results && !any_spread(arguments) && is_plain(routine) &&
                      accepts(routine, list_length(arguments), results));
    if (is_wanted && may_inline(s, routine))
        return inline_routine(s, routine, NULL, arguments, results, NULL);
    if (routine->shares_state && is_running(s, routine))
        return refuse_results(
            s, NULL, results,
            arena_format("'%s' calls itself, and its nested functions change its variables", name),
            "pass those variables as arguments and results");
    if (is_active)
        return call_instance(s, routine, arguments, results);
    return emit_passive(s, expr_named(OP_APPLY, output_name_of(s, name, found), arguments), NULL, results,
                        true);
}

static List *refuse_call(Specialiser *s, const char *name, const List *arguments, int results,
                         const char *reason)
{
    GString *signature = text_new();
    FOR_EACH (Expr, argument, arguments)
        g_string_append_printf(signature, "%s$%d", argument_index ? ", " : "", argument_index + 1);
    return refuse_results(s, expr_named(OP_APPLY, name, all_passive(arguments)), results,
                          arena_format("cannot differentiate '%s': %s", name, reason),
                          arena_format("put its source on the path, or give its tangent in a comment: "
                                       "%%ADiMat BMFUNC $$ = %s(%s) DIFFTO ...",
                                       name, signature->str));
}

static bool takes_object(const List *arguments)
{
    FOR_EACH (Expr, argument, arguments)
        if (expr_kind(argument)->class == CLASS_OBJECT)
            return true;
    return false;
}

static List *call_without_rule(Specialiser *s, const char *name, const List *arguments, int results)
{
    if (takes_object(arguments))
        note_leak(s, &s->findings->leak_to_object);
    if (!results)
        return compute_all(s, name, arguments, 0);
    Found found = find_in_library(s->path, name);
    if (found.routine && !found.file->class_name)
        return call_source(s, name, found, arguments, results);
    /* It may be a method of a class that only the run can tell. */
    FOR_EACH_OF (Expr, argument, has_method(s->path, name) ? arguments : NULL)
        if (expr_kind(argument)->class == CLASS_ANY)
            return call_deferred(s, make_handle(s, name), arguments, results);
    return refuse_call(s, name, arguments, results, "it has no rule, and no source was found");
}

/* A rule is linear in its tangents, so what it makes of a zero one alone is zero. */
static List *keeping_zero(Specialiser *s, const char *name, const List *arguments, List *values)
{
    int zeros = 0;
    FOR_EACH (Expr, argument, arguments)
        zeros += expr_kind(argument)->is_zero;
    bool is_sum =
        g_str_equal(name, "plus") || g_str_equal(name, "minus") || builtin_has(name, TAKES_ANY_NUMBER);
    if (!zeros || list_length(values) != 1 || builtin_has(name, IS_FLAT) ||
        (is_sum && zeros < list_length(arguments)))
        return values;
    return list_of(as_zero(s, list_at(values, 0)));
}

/* An empty array has none, though it is varied. A handle from outside is passive, though it may lead to a
 * varied global. */
static bool brings_derivative(Specialiser *s, const Kind *kind)
{
    return kind->is_varied ? !amount_is(shape_count(&kind->shape, 0), 0)
                           : kind->routine && reaches_active_global(s, kind->routine);
}

List *call_builtin(Specialiser *s, const char *name, const List *arguments, int results)
{
    arguments = with_callee_varied(s, name, arguments);
    bool is_active = false;
    FOR_EACH (Expr, argument, arguments)
        is_active |= brings_derivative(s, expr_kind(argument));
    s->refusals += s->must_be_linear && is_active && builtin_has(name, IS_FLAT) &&
                   !builtin_has(name, IS_QUERY) && !strstr(name, "zeros");
    if (g_str_equal(name, "str2func") && list_length(arguments) == 1 &&
        expr_kind(list_at(arguments, 0))->text && *expr_kind(list_at(arguments, 0))->text != '@')
        return list_of(handle_from_text(s, expr_kind(list_at(arguments, 0))->text));
    if (g_str_equal(name, "str2func") && list_length(s->findings->active_globals))
        return list_of(as_varied(s, first_of(s, compute_all(s, name, arguments, 1))));
    Expr *built = results <= 1 ? call_constructor(s, name, arguments) : NULL;
    if (built)
        return list_of(built);
    Routine *rule = find_rule(s->path, name);
    Service service = rule ? rule->file->service : SERVES_VARIED;
    bool is_ours = service == SERVES_ALL || (service == SERVES_USERS_TANGENTS && s->must_be_linear);
    if (!is_ours && (!is_active || builtin_has(name, IS_FLAT)))
        return keeping_zero(s, name, arguments, compute_all(s, name, arguments, results));
    if (any_spread(arguments))
        return is_active ? call_deferred(s, make_handle(s, name), arguments, results)
                         : compute_all(s, name, arguments, results);
    built = results <= 1 ? call_elementwise(s, name, arguments) : NULL;
    if (built)
        return list_of(built);
    /* Where its own tests can't be decided, a rule that calls itself would never end. */
    if (rule && is_running_on(s, rule, arguments))
        return call_deferred(s, make_handle(s, name), arguments, results);
    if (rule && accepts(rule, list_length(arguments), results))
        return inline_routine(s, rule, NULL, arguments, results, NULL);
    if (!is_active)
        return compute_all(s, name, arguments, results);
    if (rule)
        return refuse_call(
            s, name, arguments, results,
            arena_format("its rule is not for %d arguments and %d results", list_length(arguments), results));
    return call_without_rule(s, name, arguments, results);
}

/* Arithmetic with an integer rounds, so that has to be ruled out where only the run knows an operand's class.
 */
static List *call_unless_rounded(Specialiser *s, const char *name, const List *arguments, int results)
{
    bool is_unsure = false;
    FOR_EACH (Expr, argument, arguments)
        is_unsure |= expr_kind(argument)->class <= CLASS_ARRAY;
    if (!is_unsure || results != 1 || in_rule(s) || !any_varied(arguments) || list_length(arguments) != 2 ||
        !is_one_of(name, "plus minus times rdivide ldivide power mtimes mrdivide mpower mod rem max min"))
        return call_builtin(s, name, arguments, results);
    Expr *value = first_of(s, call_builtin(s, name, arguments, 1));
    if (!is_varied(value))
        return list_of(value);
    Fork fork = fork_open(s, COMPUTE(s, "isinteger", with_kind(value, kind_unknown(false))));
    const List *refused = refuse_results(
        s, passive(value), 1, "cannot differentiate arithmetic whose result is rounded to an integer",
        "convert the integer with double() first");
    ((Stmt *)list_last(s->at.block))->step->is_precaution = true;
    s->refusals--;
    fork_else(s, &fork, with_kind(list_at(refused, 0), expr_kind(value)));
    return list_of(fork_close(s, &fork, value));
}

List *call_named(Specialiser *s, const char *name, const List *arguments, int results)
{
    Found found = find_function(s->path, s->frame->routine, name);
    List *values = call_on_objects(s, name, found, arguments, results);
    if (!values && any_varied(arguments) && !in_rule(s))
        values = call_user_rule(s, name, found, arguments, results);
    values = values ? values : call_on_leaks(s, name, found, arguments, results);
    if (values)
        return values;
    if (found.routine)
        return call_source(s, name, found, arguments, results);
    if (!found.file && !found.is_compiled)
        return call_unless_rounded(s, name, arguments, results);
    if (!any_varied(arguments) || !results)
        return emit_passive(s, expr_named(OP_APPLY, name, all_passive(arguments)), NULL, results, true);
    if (found.is_compiled)
        return refuse_call(s, name, arguments, results, "it is compiled, and has no rule");
    if (!found.file->fault)
        return refuse_call(s, name, arguments, results, "its file holds no function");
    refuse_outright(s, found.file->fault);
    return refuse_call(s, name, arguments, results, "its file cannot be read");
}
