/* NAMELIST input and output. The data names its variables, and printing may rename any, so the statement goes
 * in an internal subroutine whose dummies have the source's names. */
#include "front/fortran/translate/text.h"

typedef struct {
    Text *call;
    GString *dummies, *declarations;
} Routine;

const Symbol *namelist_of(const Statement *statement)
{
    FOR_EACH (Node, specifier, statement->values)
        if (specifier->a->symbol && specifier->a->symbol->kind == SYMBOL_NAMELIST)
            return specifier->a->symbol;
    return NULL;
}

/* Starts an argument, whose text is said next. */
static void add_dummy(Routine *routine, const char *name, const DataType *type, const char *shape)
{
    const char *comma = routine->dummies->len ? ", " : "";
    say(routine->call, "%s", comma);
    g_string_append_printf(routine->dummies, "%s%s", comma, name);
    const char *spelling = type->class == DATA_CHARACTER ? "CHARACTER(len=*)" : number_type_spelling(type);
    if (!spelling)
        refuse(routine->call->t, routine->call->t->at.span,
               "move the statement to a routine that has nothing to differentiate",
               "a NAMELIST transfer is only supported with variables of intrinsic types");
    g_string_append_printf(routine->declarations, " %s :: %s%s\n", spelling ? spelling : "", name, shape);
}

static const char *assumed_shape(Translator *t, const Symbol *array)
{
    GString *shape = text_new();
    for (int i = 0; i < array->rank; i++) {
        const Node *lower = array->dimensions[i].lower;
        if (!lower || lower->kind != NODE_INTEGER)
            refuse(t, t->at.span, "move the statement to a routine that has nothing to differentiate",
                   "the lower bounds of '%s', in this NAMELIST group, are not constants", array->name);
        else
            g_string_append_printf(shape, "%s%lld:%s", i ? ", " : "(", lower->integer,
                                   i + 1 == array->rank ? ")" : "");
    }
    return shape->str;
}

/* Returns their names. */
static const char *add_members(Routine *routine, const Symbol *group, bool is_read)
{
    Text *call = routine->call;
    GString *names = text_new();
    FOR_EACH (Symbol, member, group->members) {
        const Node *node =
            NEW(Node, NODE_VARIABLE, member->rank, call->t->at.span, .type = member->type, .symbol = member);
        g_string_append_printf(names, "%s%s", member_index ? ", " : "", member->name);
        add_dummy(routine, member->name, member->type, assumed_shape(call->t, member));
        if (!is_read)
            say_value(call, node);
        else if (member->rank > 1)
            say_target(call, node);
        else
            say_result(call, node, true);
    }
    return names->str;
}

/* Returns the list that the subroutine's statement has. */
static const char *add_specifiers(Routine *routine, const Statement *statement, const Symbol *group,
                                  Var *status)
{
    Text *call = routine->call;
    GString *list = text_new();
    FOR_EACH (Node, specifier, statement->values) {
        const Node *value = specifier->a;
        if (value->symbol == group || is_replaced_by_status(specifier, status))
            continue;
        const char *name = value->kind == NODE_STAR ? "*" : arena_format("the_%s", specifier->text);
        g_string_append_printf(list, "%s=%s, ", specifier->text, name);
        if (value->kind == NODE_STAR)
            continue;
        add_dummy(routine, name, value->type, value->rank ? "(:)" : "");
        say_specifier(call, statement, specifier);
    }
    if (status) {
        add_dummy(routine, "the_status", NEW(DataType, DATA_INTEGER, status->type->bytes), "");
        say(call, "%s", text_output(call, expr_address(expr_var(status))));
        g_string_append(list, "iostat=the_status, ");
    }
    return arena_format("%snml=%s", list->str, group->name);
}

void say_namelist(Text *text, const Statement *statement, Var *status)
{
    const Symbol *group = namelist_of(statement);
    Routine routine = {text, text_new(), text_new()};
    const char *members = add_members(&routine, group, g_str_equal(statement->name, "read"));
    const char *specifiers = add_specifiers(&routine, statement, group, status);
    text->subroutine =
        arena_format("SUBROUTINE @(%s)\n%s NAMELIST /%s/ %s\n %s(%s)\nEND SUBROUTINE @", routine.dummies->str,
                     routine.declarations->str, group->name, members, text->name, specifiers);
}
