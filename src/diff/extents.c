/* A recursive-descent parser. A function that fails has reported why, and returns NULL. */
#include "diff/extents.h"

#include "ir/arrays.h"

#include <string.h>

enum { DEEPEST_EXTENT = 100 };

typedef struct {
    const Function *head;
    const Analysis *analysis;
    const char *text, *at;
    int depth;
    Diagnostics *diags;
} Parser;

static Expr *refuse(const Parser *parser, const char *cause)
{
    diag_error(parser->diags, parser->head->span, "in the extent [%s], %s", parser->text, cause);
    diag_help(parser->diags,
              "use numbers, integer arguments and globals, + - * / and brackets: x[2*p.n + 1]");
    return NULL;
}

static bool take(Parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\r\n");
    bool is_there = g_str_has_prefix(parser->at, token);
    parser->at += is_there ? strlen(token) : 0;
    return is_there;
}

/* Empty if there is none. Fortran's names are kept in lower case. */
static const char *take_word(Parser *parser)
{
    take(parser, "");
    const char *start = parser->at;
    while (g_ascii_isalnum(*parser->at) || *parser->at == '_' || *parser->at == '$' || (*parser->at & 0x80))
        parser->at++;
    gssize length = parser->at - start;
    return arena_adopt(
        parser->head->interface ? g_ascii_strdown(start, length) : g_strndup(start, (gsize)length), g_free);
}

static bool has_written_integer(const Cell *cell)
{
    FOR_EACH (Cell, child, cell->children)
        if (has_written_integer(child))
            return true;
    return cell->holds == HOLDS_INTEGER && cell->is_written;
}

static Expr *named_variable(const Parser *parser, const char *name)
{
    Var *found = NULL;
    FOR_EACH (Var, global, parser->analysis->program->globals)
        if (strcmp(global->name, name) == 0 && !global->enclosing && !global->is_library &&
            (!found || global->module == parser->head->module))
            found = global;
    FOR_EACH (Var, parameter, parser->head->parameters)
        found = parameter->name && strcmp(parameter->name, name) == 0 ? parameter : found;
    if (!found)
        return refuse(parser,
                      arena_format("'%s' is no argument of '%s', nor a global", name, parser->head->name));
    FOR_EACH (Object, object, parser->analysis->memory->objects)
        if (object->var == found && object->outlives && has_written_integer(object->whole))
            return refuse(parser, arena_format("'%s' may be changed by '%s'", name, parser->head->name));
    return expr_var(found);
}

static Expr *without_pointers(Expr *place)
{
    while (type_is_data_pointer(place->type) && !place->type->rank)
        place = expr_dereference(place);
    return place;
}

static Expr *parse_member(Parser *parser, Expr *record)
{
    const char *name = take_word(parser);
    for (const Record *owner = record->type->record; owner; owner = record_parent(owner))
        FOR_EACH (Field, field, owner->fields)
            if (field->name && strcmp(field->name, name) == 0)
                return expr_member(record, field);
    return refuse(parser, arena_format("'%s' has no component named '%s'", place_name(record), name));
}

static Expr *parse_sum(Parser *parser);

static Expr *parse_bracketed(Parser *parser, const char *closing)
{
    Expr *sum =
        ++parser->depth > DEEPEST_EXTENT ? refuse(parser, "brackets nest too deep") : parse_sum(parser);
    parser->depth--;
    return !sum || take(parser, closing) ? sum : refuse(parser, arena_format("a '%s' is missing", closing));
}

/* A subscript counts from the array's own lower bound. */
static Expr *element_at(const Parser *parser, Expr *array, Expr *subscript)
{
    if (array->type->is_single && type_is_described(array->type->element))
        array = expr_dereference(array);
    const Type *type = array->type;
    if (type->rank == 1)
        return expr_subscripted(array, list_of(subscript));
    if (type->rank || (type->kind != TYPE_ARRAY && !type_is_data_pointer(type)) ||
        (type->bounds && type->bounds->rank > 1))
        return refuse(parser, arena_format("'%s' does not take one subscript", place_name(array)));
    return expr_element(array, expr_plus(subscript, type->bounds ? -type->bounds->dimensions[0].lower : 0));
}

/* place = name { ("." | "%" | "->") name | "[" sum "]" | "(" sum ")" } */
static Expr *parse_place(Parser *parser, const char *name)
{
    Expr *place = named_variable(parser, name);
    while (place) {
        const char *closing = take(parser, "[") ? "]" : take(parser, "(") ? ")" : NULL;
        if (closing) {
            Expr *subscript = parse_bracketed(parser, closing);
            place = subscript ? element_at(parser, place, subscript) : NULL;
        } else if (take(parser, ".") || take(parser, "%") || take(parser, "->")) {
            place = parse_member(parser, without_pointers(place));
        } else {
            place = without_pointers(place);
            return type_is_integral(place->type)
                       ? expr_convert(&type_offset, place)
                       : refuse(parser, arena_format("'%s' is not an integer", name));
        }
    }
    return NULL;
}

/* factor = number | "(" sum ")" | [ "*" ] place */
static Expr *parse_factor(Parser *parser)
{
    if (take(parser, "("))
        return parse_bracketed(parser, ")");
    take(parser, "*");
    const char *word = take_word(parser);
    gint64 number = 0;
    if (g_ascii_string_to_signed(word, 10, 0, G_MAXINT32, &number, NULL))
        return expr_integer(&type_offset, number);
    return *word && !g_ascii_isdigit(*word) ? parse_place(parser, word)
                                            : refuse(parser, "a name or a number below 2^31 is missing");
}

/* product = factor { ("*" | "/") factor } */
static Expr *parse_product(Parser *parser)
{
    Expr *product = parse_factor(parser);
    while (product && (take(parser, "*") || take(parser, "/"))) {
        Op op = parser->at[-1] == '*' ? OP_MUL : OP_DIV;
        Expr *factor = parse_factor(parser);
        if (factor && op == OP_DIV && expr_is_number(factor, 0))
            return refuse(parser, "a divisor is zero");
        product = factor ? expr_binary(op, product, factor) : NULL;
    }
    return product;
}

/* sum = product { ("+" | "-") product } */
static Expr *parse_sum(Parser *parser)
{
    Expr *sum = parse_product(parser);
    while (sum && (take(parser, "+") || take(parser, "-"))) {
        Op op = parser->at[-1] == '+' ? OP_ADD : OP_SUB;
        Expr *product = parse_product(parser);
        sum = product ? expr_binary(op, sum, product) : NULL;
    }
    return sum;
}

Expr *resolve_extent(const Signature *signature, const Analysis *analysis, const char *text,
                     Diagnostics *diags)
{
    Parser parser = {signature->head, analysis, text, text, 0, diags};
    Expr *extent = parse_sum(&parser);
    take(&parser, "");
    if (extent && *parser.at)
        return refuse(&parser, arena_format("'%s' is not understood", parser.at));
    return extent && extent->kind == EXPR_INTEGER && extent->integer < 0
               ? refuse(&parser, "the count is negative")
               : extent;
}
