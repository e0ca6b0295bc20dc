/* Lowers initialisers. A static object's is one expression. A local aggregate's is one assignment of its
 * constants, then one of each other element:
 *
 *     double v[3] = {1, x};     v = {1.0};  v[1] = x;
 */
#include "front/c/reader.h"

#include <string.h>

Expr *lower_string(Reader *reader, const AstNode *node)
{
    Expr *string = expr_new(EXPR_STRING, type_pointer(lower_type(reader, node->type->element)), 0);
    GString *spelling = g_string_assign(text_new(), node->text);
    if (strstr(node->text, "??"))
        g_string_replace(spelling, "?", "\\?", 0); /* No trigraph can form. */
    expr_literal(string)->spelling = spelling->str;
    return string;
}

static Expr *character(const Type *type, unsigned unit)
{
    long long range = 1LL << (type->bytes * CHAR_BIT);
    Expr *constant = expr_integer(type, type->is_unsigned || unit < range / 2 ? unit : unit - range);
    if (unit <= SCHAR_MAX && g_ascii_isprint((char)unit) && unit != '\'' && unit != '\\')
        expr_literal(constant)->spelling = arena_format("'%c'", (char)unit);
    return constant;
}

static Expr *string_elements(const Type *type, const AstNode *string)
{
    /* A flexible array member takes its length from the string, with the terminator. */
    long count = type->length == LENGTH_UNKNOWN ? string->integer + 1 : MIN(type->length, string->integer);
    Expr *aggregate = expr_new(EXPR_AGGREGATE, type_unqualified(type), (int)count);
    for (int i = 0; i < aggregate->count; i++)
        aggregate->operands[i] = character(type->element, string->units[i]);
    return aggregate;
}

static bool is_padding(const Field *field)
{
    return !field->name && field->type->kind != TYPE_RECORD;
}

static bool is_variable_part(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_place(node) || node->kind == EXPR_STRING || node->kind == EXPR_FUNCTION;
}

/* Whether a local's initialiser, once its constants are set aside, has left anything unassigned. */
typedef struct {
    Reader *reader;
    bool needs_constants;
} Filling;

static Expr *fill(Filling *filling, Expr *place, const Type *type, const AstNode *node);

/* A static object has no `place`. */
static Expr *fill_leaf(Filling *filling, Expr *place, const Type *type, const AstNode *node)
{
    Reader *reader = filling->reader;
    if (!place)
        return converted(type, lower_value(reader, node));
    int mark = next_statement(reader);
    lower_initialisation(reader, place, node);
    Block *block = reader->frame.at.block;
    const Stmt *assignment = list_last(block);
    if (next_statement(reader) != mark + 1 || expr_any(assignment->value, is_variable_part, NULL))
        return NULL;
    list_truncate(block, mark);
    filling->needs_constants = true;
    return assignment->value;
}

/* An absent operand is zero, and trailing ones are left out. */
static Expr *completed(Expr *aggregate)
{
    expr_trim(aggregate);
    const Type *type = aggregate->type;
    for (int i = 0; i < aggregate->count; i++) {
        const Field *field = type->kind == TYPE_RECORD ? list_at(type->record->fields, i) : NULL;
        if (!aggregate->operands[i])
            aggregate->operands[i] = expr_zero(field ? field->type : type->element);
    }
    return aggregate->count ? aggregate : NULL;
}

static Expr *fill_array(Filling *filling, const Expr *place, const Type *type, const AstNode *list)
{
    Expr *aggregate = expr_new(EXPR_AGGREGATE, type_unqualified(type), list->count);
    for (int i = 0; i < list->count; i++) {
        Expr *element = place ? expr_element(expr_copy(place), expr_integer(&type_int, i)) : NULL;
        aggregate->operands[i] = fill(filling, element, type->element, list->children[i]);
    }
    filling->needs_constants |= list->count < type->length;
    return completed(aggregate);
}

static Expr *fill_field(Filling *filling, const Expr *place, const Field *field, const AstNode *node)
{
    return fill(filling, place ? expr_field(expr_copy(place), field) : NULL, field->type, node);
}

static Expr *fill_structure(Filling *filling, const Expr *place, const Type *type, const AstNode *list)
{
    const List *fields = type->record->fields;
    Expr *aggregate = expr_new(EXPR_AGGREGATE, type_unqualified(type), list_length(fields));
    int next = 0;
    FOR_EACH (const Field, field, fields)
        if (!is_padding(field))
            aggregate->operands[field_index] =
                fill_field(filling, place, field, next < list->count ? list->children[next++] : NULL);
    return completed(aggregate);
}

static Expr *fill_union(Filling *filling, const Expr *place, const Type *type, const AstNode *list)
{
    const Field *field = list->decl ? list_at(type->record->fields, list->decl->index) : NULL;
    filling->needs_constants |= !field || field->bits || type_bytes(field->type) < type_bytes(type);
    Expr *value = field ? fill_field(filling, place, field, list->count ? list->children[0] : NULL) : NULL;
    if (!value)
        return NULL;
    Expr *aggregate = expr_new(EXPR_AGGREGATE, type_unqualified(type), 1);
    aggregate->field = field;
    aggregate->operands[0] = value;
    return aggregate;
}

/* The constant part of an initialiser, or NULL if that is all zero. The rest is assigned to `place`. */
static Expr *fill(Filling *filling, Expr *place, const Type *type, const AstNode *node)
{
    if (!node || node->kind == AST_ZERO) {
        filling->needs_constants = true;
        return NULL;
    }
    /* A compound literal that is only copied needs no object of its own. */
    const AstNode *copied = node->kind == AST_LOAD ? node->children[0] : node;
    if (copied->kind == AST_LITERAL &&
        (type->kind == TYPE_ARRAY || type_same(type, lower_type(filling->reader, copied->type))))
        return fill(filling, place, type, copied->children[0]);
    if (node->kind == AST_STRING) {
        filling->needs_constants = true;
        return string_elements(type, node);
    }
    if (node->kind != AST_LIST)
        return fill_leaf(filling, place, type, node);
    if (type->kind == TYPE_ARRAY)
        return fill_array(filling, place, type, node);
    return type->record->is_union ? fill_union(filling, place, type, node)
                                  : fill_structure(filling, place, type, node);
}

void initialise_local(Reader *reader, Var *var, const AstNode *initialiser)
{
    const AstNode *copied = initialiser->kind == AST_LOAD ? initialiser->children[0] : initialiser;
    if (!type_is_aggregate(var->type) ||
        (copied->kind != AST_LIST && copied->kind != AST_STRING && copied->kind != AST_LITERAL)) {
        lower_initialisation(reader, expr_var(var), initialiser);
        return;
    }
    Filling filling = {reader, false};
    Block *outer = divert(reader, list_new());
    Expr *constants = fill(&filling, expr_var(var), var->type, initialiser);
    const Block *rest = divert(reader, outer);
    if (filling.needs_constants)
        emit_assign(&reader->frame.at, expr_var(var), constants ? constants : expr_zero(var->type));
    list_add_all(outer, rest);
}

static void find_varying_read(Expr **read, void *is_found)
{
    const Var *var = place_variable(*read);
    *(bool *)is_found |= !var || !type_is_const(var->type);
}

static bool is_local(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_VAR && node->var->kind != VAR_GLOBAL;
}

static void initialise_static(Reader *reader, Var *var, const AstNode *initialiser)
{
    Frame *frame = &reader->frame;
    bool was_static = frame->is_static;
    frame->is_static = true;
    Block *outer = divert(reader, list_new());
    var->initial = fill(&(Filling){reader, false}, NULL, var->type, initialiser);
    bool is_varying = list_length(divert(reader, outer)) > 0;
    expr_walk_reads(&var->initial, find_varying_read, &is_varying);
    if (is_varying || expr_any(var->initial, is_local, NULL))
        refuse_code(reader, initialiser->position,
                    arena_format("the initial value of '%s' is not constant", var->name),
                    "write the value out, or assign it when the program starts");
    frame->is_static = was_static;
    var->enclosing = frame->function;
    var->file = frame->file;
    if (!var->is_library)
        list_add(frame->file->globals, var);
}

void define_global(Reader *reader, const AstDecl *decl)
{
    Var *var = variable_of(reader, decl);
    const Diagnostic *obstacle = reader->frame.function ? NULL : survey_initialiser(reader, decl->body);
    if (!obstacle) {
        var->comment = take_comments(reader, decl->start, decl->last_line);
        initialise_static(reader, var, decl->body);
        return;
    }
    /* Whatever uses a variable of such a type is unreadable anyway. */
    if (!var->is_private || type_innermost(var->type)->kind != TYPE_OPAQUE)
        refuse_code(reader, decl->position, obstacle->cause,
                    "move this definition to a file that adjoin is not given");
}

Expr *lower_literal(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    Var *var = var_new("literal", lower_type(reader, node->type));
    var->span = span_of(node->position);
    if (frame->is_static) {
        var->kind = VAR_GLOBAL;
        var->is_private = true;
        list_add(reader->program->globals, var);
        initialise_static(reader, var, node->children[0]);
        return expr_var(var);
    }
    bind_extents(reader, node->type);
    emit_declare(&(Builder){frame->at.block == frame->scope ? frame->scope : frame->literals, var->span},
                 var);
    initialise_local(reader, var, node->children[0]);
    /* Only now may a pointer reach it. */
    map_add(reader->exposed, var);
    return expr_var(var);
}
