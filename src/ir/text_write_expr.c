/* Writes the names, types and expressions of the IR's text. */
#include "ir/text_real.h"
#include "ir/text_syntax.h"
#include "ir/text_writer.h"

#include <math.h>

void write_if(Writer *writer, bool condition, const char *text)
{
    if (condition)
        write_text(writer, text);
}

void write_number(Writer *writer, const char *word, long number)
{
    if (number)
        text_add(writer->out, " %s %ld", word, number);
}

void write_quoted(Writer *writer, const char *text)
{
    text_add(writer->out, "\"%s\"", (char *)arena_adopt(g_strescape(text, NULL), g_free));
}

const char *readable_name(const char *wish)
{
    char *name =
        scratch_format("%s%s", wish && *wish && !g_ascii_isdigit(*wish) ? "" : "_", wish ? wish : "");
    for (char *next = name; *next; next++)
        if (!text_is_name_byte(*next))
            *next = '_';
    return name;
}

void write_name(Writer *writer, Numbering *numbering, const void *thing, const char *wish)
{
    if (!map_has(numbering->names, thing)) {
        const char *name = readable_name(wish);
        int number = map_count(numbering->counts, name, 1) - 1 + text_is_keyword(name);
        map_put(numbering->names, thing, number ? scratch_format("%s'%d", name, number) : name);
    }
    write_text(writer, map_get(numbering->names, thing));
}

void write_symbol(Writer *writer, const void *thing, const char *name)
{
    write_text(writer, "@");
    if (writer->is_program)
        write_name(writer, &writer->symbols, thing, name);
    else
        write_text(writer, readable_name(name));
}

void write_variable_name(Writer *writer, const Var *var)
{
    if (var->kind == VAR_GLOBAL)
        write_symbol(writer, var, var->name);
    else
        write_name(writer, &writer->locals, var, var->name);
}

void write_record_name(Writer *writer, const Record *record)
{
    if (!map_has(writer->tags.names, record))
        list_add(writer->records, record);
    write_text(writer, record->is_union ? "union " : "struct ");
    write_name(writer, &writer->tags, record, record->name);
}

static void write_signature_type(Writer *writer, const Type *type)
{
    write_text(writer, "function(");
    FOR_EACH (const Type, parameter, type->parameters) {
        write_if(writer, parameter_index, ", ");
        write_type(writer, parameter);
    }
    write_if(writer, type->is_variadic, list_length(type->parameters) ? ", ..." : "...");
    write_text(writer, ") -> ");
    write_type(writer, type->element);
}

static void write_unqualified(Writer *writer, const Type *type)
{
    /* A library's record may have no other name, and its integers differ between machines. */
    if (type->alias && type->alias->is_library && (!type->spelling || type->kind == TYPE_INTEGER))
        text_add(writer->out, "library %s = ", readable_name(type->alias->name));
    if (type->kind == TYPE_RECORD) {
        write_record_name(writer, type->record);
    } else if (type->kind == TYPE_FUNCTION) {
        write_signature_type(writer, type);
    } else if (type->kind == TYPE_ARRAY) {
        write_text(writer, type->length == LENGTH_UNKNOWN ? "[]" : arena_format("[%ld]", type->length));
        write_type(writer, type->element);
    } else if (type->element) {
        write_if(writer, type->is_contiguous, "contiguous ");
        write_if(writer, type->is_single, "single ");
        write_if(writer, type->is_polymorphic, "class ");
        write_if(writer, type->rank, type->rank ? arena_format("rank %d ", type->rank) : "");
        write_text(writer, type->kind == TYPE_POINTER ? "*" : "complex ");
        write_type(writer, type->element);
    } else if (type->kind == TYPE_VOID || text_type_name(type)) {
        write_text(writer, type->kind == TYPE_VOID ? "void" : text_type_name(type));
    } else {
        write_if(writer, type->is_verbatim, "verbatim ");
        text_add(writer->out, "%s%s %d ", type->is_unsigned ? "unsigned " : "", text_kind_names[type->kind],
                 type->bytes);
        write_quoted(writer, type->spelling);
    }
}

void write_type(Writer *writer, const Type *type)
{
    unsigned qualifiers = type->kind == TYPE_ARRAY ? 0 : type->qualifiers;
    write_if(writer, qualifiers & QUALIFIER_CONST, "const ");
    write_if(writer, qualifiers & QUALIFIER_VOLATILE, "volatile ");
    write_if(writer, qualifiers & QUALIFIER_RESTRICT, "restrict ");
    write_if(writer, qualifiers & QUALIFIER_OWNER, "owner ");
    write_unqualified(writer, type);
}

static void write_bracketed(Writer *writer, const Type *type)
{
    write_text(writer, "<");
    write_type(writer, type);
    write_text(writer, ">");
}

static void write_unless_implied(Writer *writer, const Type *type, const Type *implied)
{
    if (!type_same(type, implied)) {
        write_text(writer, ":");
        write_type(writer, type);
    }
}

static void write_field(Writer *writer, const Field *field)
{
    write_text(writer, field->name ? arena_format(".%s", readable_name(field->name))
                                   : arena_format("._'%d", list_index(field->owner->fields, field)));
}

static void write_items(Writer *writer, const Expr *aggregate)
{
    write_text(writer, "{");
    if (aggregate->count && aggregate->type->kind == TYPE_RECORD && aggregate->type->record->is_union) {
        write_field(writer, aggregate->field);
        write_text(writer, " = ");
    }
    for (int i = 0; i < aggregate->count; i++) {
        write_if(writer, i, ", ");
        if (aggregate->operands[i]->kind == EXPR_AGGREGATE)
            write_items(writer, aggregate->operands[i]);
        else
            write_expr(writer, aggregate->operands[i], 0);
    }
    write_text(writer, "}");
}

static void write_real(Writer *writer, const Expr *constant)
{
    const Type *type = constant->type->kind == TYPE_COMPLEX ? constant->type->element : constant->type;
    long double real = real_rounded(expr_real(constant), type);
    write_if(writer, !isfinite(real) && signbit(real), "-");
    write_text(writer, isnan(real) ? "nan" : isinf(real) ? "inf" : real_text(real, type));
    write_unless_implied(writer, constant->type, &type_double);
}

static void write_list(Writer *writer, Expr *const *items, int count)
{
    write_text(writer, "(");
    for (int i = 0; i < count; i++) {
        write_if(writer, i, ", ");
        write_expr(writer, items[i], 0);
    }
    write_text(writer, ")");
}

void write_expr_list(Writer *writer, const List *items)
{
    write_list(writer, items ? (Expr *const *)items->pdata : NULL, list_length(items));
}

static bool is_number(const Expr *expr)
{
    return expr && (expr->kind == EXPR_INTEGER || expr->kind == EXPR_REAL);
}

/* A negated number is written as a call, to tell it from a negative one. */
static bool is_prefixed(const Expr *expr)
{
    if (expr->kind == EXPR_ELEMENT)
        return expr->is_dereference && expr_is_number(expr->operands[1], 0);
    return expr->kind == EXPR_ADDRESS || expr_is_op(expr, OP_CONVERT) || expr_is_op(expr, OP_NOT) ||
           (expr_is_op(expr, OP_NEG) && !is_number(expr->operands[0]));
}

static void write_operation(Writer *writer, const Expr *expr)
{
    const Infix *infix = text_infix(expr->op);
    if (infix->sign) {
        write_expr(writer, expr->operands[0], infix->level);
        text_add(writer->out, " %s ", infix->sign);
        write_expr(writer, expr->operands[1], infix->level + 1);
        return;
    }
    write_if(writer, expr->is_approximate, "~");
    write_text(writer, op_info(expr->op)->name);
    write_list(writer, expr->operands, expr->count);
    if (expr->operands[0] && expr->operands[expr->count - 1])
        write_unless_implied(writer, expr->type, text_implied_type(expr));
}

static void write_unprefixed(Writer *writer, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
        text_add(writer->out, expr->type->is_unsigned ? "%llu" : "%lld", expr->integer);
        write_unless_implied(writer, expr->type, &type_int);
        break;
    case EXPR_REAL:
        write_real(writer, expr);
        break;
    case EXPR_STRING:
        write_text(writer, expr_spelling(expr));
        write_unless_implied(writer, expr->type, type_pointer(&type_char));
        break;
    case EXPR_SIZEOF:
        write_text(writer, "sizeof");
        write_bracketed(writer, expr->measured);
        break;
    case EXPR_AGGREGATE:
        write_bracketed(writer, expr->type);
        write_items(writer, expr);
        break;
    case EXPR_FUNCTION:
        write_symbol(writer, expr->function, expr->function->name);
        break;
    case EXPR_VAR:
        write_variable_name(writer, expr->var);
        break;
    case EXPR_ELEMENT:
        write_expr(writer, expr->operands[0], LEVEL_POSTFIX);
        write_text(writer, "[");
        write_expr(writer, expr->operands[1], 0);
        write_text(writer, "]");
        break;
    case EXPR_FIELD:
        write_expr(writer, expr->operands[0], LEVEL_POSTFIX);
        write_field(writer, expr->field);
        break;
    default:
        write_operation(writer, expr);
    }
}

static int level_of(const Expr *expr)
{
    if (expr->kind == EXPR_OP && text_infix(expr->op)->sign)
        return text_infix(expr->op)->level;
    return is_prefixed(expr) || is_number(expr) ? LEVEL_UNARY : LEVEL_POSTFIX;
}

void write_expr(Writer *writer, const Expr *expr, int level)
{
    if (!expr) {
        write_text(writer, "?");
        return;
    }
    bool is_enclosed = level_of(expr) < level;
    write_if(writer, is_enclosed, "(");
    if (expr_is_op(expr, OP_CONVERT))
        write_bracketed(writer, expr->type);
    else if (is_prefixed(expr))
        write_text(writer, expr->kind == EXPR_ADDRESS   ? "&"
                           : expr->kind == EXPR_ELEMENT ? "*"
                           : expr->op == OP_NOT         ? "!"
                                                        : "-");
    if (is_prefixed(expr))
        write_expr(writer, expr->operands[0], LEVEL_UNARY);
    else
        write_unprefixed(writer, expr);
    write_if(writer, is_enclosed, ")");
}
