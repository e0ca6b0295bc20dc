/* An inputParser only hands its arguments back. If it never leaves its function and the place of each varied
 * argument is plain, the real one parses the values, and the varied ones are put into its `Results` again.
 * Any other is a handle object like the rest. */
#include "dynamic/specialise/specialiser.h"

#include "base/words.h"
#include "front/matlab/names.h"

#include <string.h>

struct Parser {
    const Var *var;
    List *positional, *named; /* of strings */
    int required;
    List *fields, *kept; /* after `parse`: the varied arguments' names, and the Vars that hold them */
    bool is_unclear;
};

static bool is_parser_method(const char *name)
{
    return is_one_of(name, " addRequired addOptional addParameter addParamValue addSwitch parse ");
}

typedef struct {
    const Var *var;
    int strays; /* mentions other than as the object of a member or method */
} Census;

static bool count_strays(Expr **slot, Routine *scope, void *context)
{
    (void)scope;
    Census *census = context;
    const Expr *expr = *slot;
    bool has_object = expr_is_op(expr, OP_MEMBER) ||
                      (expr_is_op(expr, OP_APPLY) && expr->count && is_parser_method(expr->name));
    census->strays += expr->kind == EXPR_VAR && expr->var == census->var;
    census->strays -=
        has_object && expr->operands[0]->kind == EXPR_VAR && expr->operands[0]->var == census->var;
    return true;
}

void note_parser(Specialiser *s, const Expr *target, const Expr *source)
{
    Routine *routine = s->frame->routine;
    if (target->kind != EXPR_VAR || !expr_applies(source, "inputParser"))
        return;
    Census census = {target->var};
    walk_scoped(routine->body, routine, count_strays, &census);
    if (census.strays == 1 && list_index(routine->results, target->var) < 0 && !s->frame->parser &&
        s->branches == s->frame->branches && !routine->is_open)
        s->frame->parser = NEW(struct Parser, target->var, list_new(), list_new(), 0, list_new(), list_new());
}

static bool is_the_parser(const Specialiser *s, const Expr *object)
{
    const Expr *held = s->frame->parser ? list_at(s->frame->values, s->frame->parser->var->number) : NULL;
    return held && held->kind == EXPR_VAR && object->kind == EXPR_VAR && held->var == object->var;
}

static void declare(struct Parser *parser, const char *method, const List *arguments)
{
    const char *name = list_length(arguments) ? expr_kind(list_at(arguments, 0))->text : NULL;
    bool is_required = g_str_equal(method, "addRequired");
    List *names = is_required || g_str_equal(method, "addOptional") ? parser->positional : parser->named;
    parser->is_unclear |= !name || g_str_equal(method, "addSwitch");
    parser->required += is_required;
    list_add(names, name ? name : "");
}

/* False if it is not plain which field a varied argument becomes. */
static bool place_arguments(Specialiser *s, struct Parser *parser, const List *arguments)
{
    int next = 0, count = list_length(arguments);
    List *fields = list_new(), *values = list_new();
    for (; next < MIN(count, list_length(parser->positional)); next++) {
        Expr *argument = list_at(arguments, next);
        if (is_spread(argument) || (next >= parser->required && expr_kind(argument)->class != CLASS_FLOAT))
            break;
        list_add(fields, list_at(parser->positional, next));
        list_add(values, argument);
    }
    /* An abbreviation or a structure among the rest could set a field again. */
    for (bool has_varied = any_varied(list_rest(arguments, next)); has_varied && next < count; next += 2) {
        const char *name = expr_kind(list_at(arguments, next))->text;
        if (!name || !list_has_text(parser->named, name) || list_has_text(fields, name) ||
            next + 1 == count || is_spread(list_at(arguments, next + 1)))
            return false;
        list_add(fields, name);
        list_add(values, list_at(arguments, next + 1));
    }
    FOR_EACH (Expr, value, values) {
        if (!is_varied(value))
            continue;
        list_add(parser->fields, list_at(fields, value_index));
        list_add(parser->kept, routine_temporary(s->frame->routine, "parsed"));
        write_variable(s, list_last(parser->kept), value);
    }
    return true;
}

bool parser_takes(Specialiser *s, const Expr *object, const char *method, const List *arguments)
{
    if (!method || !is_parser_method(method) || !is_the_parser(s, object))
        return false;
    struct Parser *parser = s->frame->parser;
    parser->is_unclear |= s->branches > s->frame->branches || s->loops > s->frame->loops;
    if (list_length(parser->fields)) {
        note_leak(s, &s->findings->leak_to_object);
        return false;
    }
    if (g_str_equal(method, "parse"))
        return !parser->is_unclear && place_arguments(s, parser, arguments);
    declare(parser, method, arguments);
    /* What a validator captures never comes back, but a default value does. */
    return g_str_equal(method, "addRequired") || list_length(arguments) < 2 ||
           !is_varied(list_at(arguments, 1));
}

/* The order of the fields of `Results`. */
static int compare_names(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

Expr *parsed_results(Specialiser *s, Expr *object, const Expr *key)
{
    const struct Parser *parser = s->frame->parser;
    if (!is_the_parser(s, object) || !list_length(parser->fields) || s->findings->leak_to_object)
        return NULL;
    if (key->kind != EXPR_STRING)
        note_leak(s, &s->findings->leak_to_object);
    if (key->kind != EXPR_STRING || !g_str_equal(key->name, "Results"))
        return NULL;
    Expr *results = list_at(emit_passive(s, expr_dotted(object, "Results"), NULL, 1, true), 0);
    List *names = list_copy(parser->positional), *arguments = list_new();
    list_add_all(names, parser->named);
    list_sort(names, compare_names, NULL);
    FOR_EACH (const char, name, names) {
        Expr *value = NULL;
        FOR_EACH (const char, field, parser->fields)
            value = g_str_equal(field, name) ? read_variable(s, list_at(parser->kept, field_index)) : value;
        value = value ? value : read_link(s, OP_MEMBER, results, LIST(quoted(name)));
        list_add_all(arguments, LIST(quoted(name), make_cell(s, list_of(value))));
    }
    return first_of(s, call_builtin(s, "struct", arguments, 1));
}
