/* The built-ins that look at their caller's variables, which the output has renamed or done away with. */
#include "dynamic/specialise/specialiser.h"

#include "base/words.h"

#include <string.h>

static const Var *variable_named(const Specialiser *s, const char *name)
{
    return name ? map_get(s->frame->routine->by_name, name) : NULL;
}

static const char *text_of(Specialiser *s, const Expr *call, int position)
{
    return position < call->count ? expr_kind(evaluate_one(s, call->operands[position]))->text : NULL;
}

static List *count_arguments(Specialiser *s, const Expr *call, int results)
{
    (void)results;
    return call->count ? NULL
                       : list_of(number(call->name[4] == 'i' ? s->frame->arguments : s->frame->results));
}

static List *test_result(Specialiser *s, const Expr *call, int results)
{
    (void)results;
    return call->count != 1 ? NULL
                            : LIST(COMPUTE(s, "le", evaluate_one(s, call->operands[0]),
                                           number(MAX(s->frame->results, 1))));
}

static List *check_count(Specialiser *s, const Expr *call, int results)
{
    if (call->count != 2 || results)
        return NULL;
    bool is_inputs = call->name[4] == 'i';
    Expr *count = number(is_inputs ? s->frame->arguments - list_length(s->frame->routine->captured)
                                   : s->frame->results);
    Expr *is_wrong = COMPUTE(s, "or", COMPUTE(s, "lt", count, evaluate_one(s, call->operands[0])),
                             COMPUTE(s, "gt", count, evaluate_one(s, call->operands[1])));
    if (decision(is_wrong) == 1)
        refuse_results(s, NULL, 0,
                       arena_format("'%s' is called with the wrong number of %s", s->frame->routine->name,
                                    is_inputs ? "arguments" : "results"),
                       "correct the call");
    return list_new();
}

static List *test_existence(Specialiser *s, const Expr *call, int results)
{
    (void)results;
    const char *name = text_of(s, call, 0), *class = text_of(s, call, 1);
    const Var *var = variable_named(s, name);
    Expr *value = var ? read_variable(s, var) : NULL;
    if (call->count > 1 && g_strcmp0(class, "var") != 0)
        return NULL;
    if (!name && class)
        return refuse_results(s, NULL, 1, "cannot tell which variable this asks for",
                              "give its name as a constant");
    /* Where it may be unset, it is []. */
    if (value && expr_kind(value)->may_be_unset)
        return LIST(COMPUTE(s, "double",
                            COMPUTE(s, "not",
                                    COMPUTE(s, "isequal", COMPUTE(s, "size", value),
                                            COMPUTE(s, "horzcat", number(0), number(0))))));
    return value || class ? LIST(number(value != NULL)) : NULL;
}

static List *name_file(Specialiser *s, const Expr *call, int results)
{
    (void)results;
    const char *file = s->frame->routine->file->path;
    if (!file)
        return NULL;
    const char *whole = arena_adopt(g_canonicalize_filename(file, NULL), g_free);
    const char *option = text_of(s, call, 0);
    const char *name = option ? whole : strrchr(whole, '/') + 1;
    return LIST(quoted(
        g_strcmp0(option, "fullpathext") == 0 ? name : arena_format("%.*s", (int)strlen(name) - 2, name)));
}

static List *name_input(Specialiser *s, const Expr *call, int results)
{
    (void)call;
    (void)results;
    return LIST(let(s, expr_text(""), kind_text(""), NULL));
}

static List *clear_variables(Specialiser *s, const Expr *call, int results)
{
    (void)results;
    for (int i = 0; i < call->count; i++) {
        const Var *var = variable_named(s, text_of(s, call, i));
        if (var) {
            set_item(s->frame->values, var->number, NULL);
            set_item(s->frame->globals, var->number, NULL);
        }
    }
    return list_new();
}

static List *refuse_access(Specialiser *s, const Expr *call, int results)
{
    if (g_strcmp0(text_of(s, call, 0), "base") == 0 && !any_varied(evaluate_operands(s, call, 1, WANT_ALL)))
        return NULL;
    return refuse_results(
        s, NULL, results,
        arena_format("cannot differentiate through '%s', which reaches into another workspace", call->name),
        "pass the value as an argument or a result");
}

static List *users_variables(Routine *routine)
{
    List *variables = list_new();
    FOR_EACH (Var, var, routine->variables)
        if (map_get(routine->by_name, var->name) == var && map_has(routine->assigned, var->name) &&
            !g_str_has_prefix(var->name, "adjoin_"))
            list_add(variables, var);
    return variables;
}

/* What earlier text has made, the names and values of the passive variables, and the names of the varied
 * ones. */
static List *workspace_of(Specialiser *s)
{
    Expr *fields = s->frame->workspace ? read_variable(s, s->frame->workspace->var) : NULL;
    List *names = list_new(), *values = list_new(), *varied = list_new();
    FOR_EACH_OF (Var, var, users_variables(s->frame->routine)) {
        Expr *value = read_variable(s, var);
        if (value)
            list_add(is_varied(value) ? varied : names, quoted(var->name));
        if (value && !is_varied(value))
            list_add(values, value);
    }
    return LIST(fields ? fields : first_of(s, compute_all(s, "struct", NULL, 1)), make_cell(s, names),
                make_cell(s, values), make_cell(s, varied));
}

/* Runs text at run time on the passive variables, and takes back what it leaves. */
static List *run_text(Specialiser *s, Expr *text, int results)
{
    List *arguments = LIST(text, quoted(arena_format("%s:%d", s->at.span.file, s->at.span.line)));
    list_add_all(arguments, workspace_of(s));
    List *values = compute_all(s, "adjoin_evaluate", arguments, 1 + results);
    Expr *fields = list_remove_at(values, 0);
    if (results || !s->frame->workspace)
        return values;
    FOR_EACH_OF (Var, var, users_variables(s->frame->routine)) {
        const Expr *old = read_variable(s, var);
        if (!old || !is_varied(old))
            write_variable(s, var, COMPUTE(s, "adjoin_lookup", fields, quoted(var->name)));
    }
    write_variable(s, s->frame->workspace->var, fields);
    return values;
}

/* A varied variable that the text mentions; NULL if there is none. adjoin_evaluate tests other text. */
static const Var *varied_in(Specialiser *s, const char *text)
{
    for (const char *at = text; *at;) {
        size_t length = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.");
        const Var *var = variable_named(s, arena_format("%.*s", (int)MIN(length, strcspn(at, ".")), at));
        const Expr *value = var ? read_variable(s, var) : NULL;
        if (value && is_varied(value))
            return var;
        at += MAX(length, 1);
    }
    return NULL;
}

static List *evaluate_text(Specialiser *s, const Expr *call, int results)
{
    if (call->count != 1)
        return refuse_results(s, NULL, results,
                              arena_format("cannot differentiate '%s' with a second text", call->name),
                              "use try and catch");
    Expr *text = evaluate_one(s, call->operands[0]);
    if (holds_taint(expr_kind(text)))
        return refuse_results(
            s, NULL, results,
            arena_format("cannot differentiate '%s' of text that holds active data", call->name),
            "write the statement itself, with a handle or a dynamic field name for what varies");
    const Var *varied = expr_kind(text)->text ? varied_in(s, expr_kind(text)->text) : NULL;
    if (varied)
        return refuse_results(
            s, NULL, results,
            arena_format("cannot differentiate evaluated text that uses '%s'", varied->name),
            "write the statement out, or use a function handle or a dynamic field name");
    return run_text(s, text, results);
}

static List *load_variables(Specialiser *s, const Expr *call, int results)
{
    if (results)
        return NULL;
    const List *arguments = evaluate_operands(s, call, 0, WANT_ALL);
    if (may_be_written(s, arguments))
        return refuse_file(s, NULL, 0);
    return run_text(s, COMPUTE(s, "adjoin_command", quoted("load"), make_cell(s, arguments)), 0);
}

static List *save_variables(Specialiser *s, const Expr *call, int results)
{
    (void)results;
    const List *arguments = evaluate_operands(s, call, 0, WANT_ALL);
    bool names_variables = false, names_varied = false, has_varied = false;
    FOR_EACH_OF (Var, var, users_variables(s->frame->routine)) {
        const Expr *value = read_variable(s, var);
        has_varied |= value && is_varied(value);
        FOR_EACH_OF (Expr, argument, list_rest(arguments, 1)) {
            const char *text = expr_kind(argument)->text;
            bool is_named = !text || g_pattern_match_simple(text, var->name);
            names_variables |= is_named;
            names_varied |= is_named && value && is_varied(value);
        }
    }
    if (names_variables ? names_varied : has_varied)
        note_written(s, arguments);
    /* With every variable taken as passive. */
    List *before = list_copy(s->frame->values);
    for (int i = 0; i < list_length(before); i++)
        s->frame->values->pdata[i] = list_at(before, i) ? passive(list_at(before, i)) : NULL;
    List *all =
        LIST(COMPUTE(s, "adjoin_command", quoted("save"), make_cell(s, all_passive(arguments))), quoted(""));
    list_add_all(all, workspace_of(s));
    s->frame->values = before;
    return compute_all(s, "adjoin_evaluate", all, 0);
}

/* A name that is no function may be a variable that `load` or `eval` has made. */
static List *look_up(Specialiser *s, const Expr *call, int results)
{
    Expr *fields = read_variable(s, s->frame->workspace->var);
    const char *root = arena_format("%.*s", (int)strcspn(call->name, "."), call->name);
    Found found = find_function(s->path, s->frame->routine, call->name);
    if (!fields || results != 1 || found.file || found.is_compiled ||
        (call->count && (find_builtin(root) || find_rule(s->path, root))))
        return NULL;
    Var *loaded = routine_temporary(s->frame->routine, "loaded");
    Expr *chain = expr_var(loaded);
    for (char **name = (char **)arena_adopt(g_strsplit(call->name, ".", -1), (GDestroyNotify)g_strfreev) + 1;
         *name; name++)
        chain = expr_dotted(chain, *name);
    Fork fork = fork_open(s, COMPUTE(s, "isfield", fields, quoted(root)));
    write_variable(s, loaded, read_link(s, OP_MEMBER, fields, LIST(quoted(root))));
    Expr *value = evaluate_one(s, call->count ? expr_link(OP_INDEX, chain, expr_operands(call, 0)) : chain);
    set_item(s->frame->values, loaded->number, NULL);
    fork_else(s, &fork, value);
    return LIST(fork_close(
        s, &fork, first_of(s, call_named(s, call->name, evaluate_operands(s, call, 0, WANT_LIKELY_ONE), 1))));
}

List *call_in_workspace(Specialiser *s, const Expr *call, int results)
{
    static const struct {
        const char *names;
        List *(*call)(Specialiser *, const Expr *, int);
    } builtins[] = {{"nargin nargout", count_arguments},
                    {"isargout", test_result},
                    {"narginchk nargoutchk", check_count},
                    {"exist", test_existence},
                    {"mfilename", name_file},
                    {"inputname", name_input},
                    {"clear clearvars", clear_variables},
                    {"evalin assignin", refuse_access},
                    {"eval evalc", evaluate_text},
                    {"load", load_variables},
                    {"save", save_variables}};
    Routine *routine = s->frame->routine;
    if (routine->is_open && !s->frame->workspace)
        s->frame->workspace = expr_var(routine_variable(routine, "adjoin_workspace"));
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
        if (is_one_of(call->name, builtins[i].names) && !find_function(s->path, routine, call->name).file)
            return builtins[i].call(s, call, results);
    return s->frame->workspace ? look_up(s, call, results) : NULL;
}
