/* Reads the expressions of the IR's text. Nothing is folded, and each node is checked as it is made. */
#include "ir/text_reader.h"
#include "ir/text_real.h"
#include "ir/text_syntax.h"
#include "ir/verify_expr.h"

#include <math.h>

static Expr *parse_unary(TextReader *reader);

static Expr *stand_in(void)
{
    return expr_integer(&type_int, 0);
}

static Expr *checked(TextReader *reader, Span span, Expr *expr)
{
    const char *fault = reader->tokens->has_failed ? NULL : expr_node_fault(expr);
    if (fault)
        tokens_fail(reader->tokens, span, "%s", fault);
    int height = 0;
    for (int i = 0; i < expr->count; i++) {
        int own = map_count(reader->heights, expr->operands[i], 0);
        height = MAX(height, own);
    }
    if (expr->count)
        tokens_check_depth(reader->tokens, map_count(reader->heights, expr, height + 1));
    return reader->tokens->has_failed ? stand_in() : expr;
}

static Expr *node_of(ExprKind kind, const Type *type, const List *operands)
{
    Expr *expr = expr_new(kind, type, list_length(operands));
    FOR_EACH (Expr, operand, operands)
        expr->operands[operand_index] = operand;
    return expr;
}

/* (":" type)? */
static const Type *parse_annotation(TextReader *reader, const Type *implied)
{
    return token_accept(reader->tokens, ":") ? parse_type(reader) : implied;
}

static Expr *operation(TextReader *reader, Span span, Op op, Expr *a, Expr *b)
{
    Expr *expr = expr_op(op, &type_int, a, b, NULL);
    expr->type = text_implied_type(expr);
    return checked(reader, span, expr);
}

static Expr *element(TextReader *reader, Span span, Expr *base, Expr *index)
{
    Expr *expr = expr_new(EXPR_ELEMENT, base->type->element ? base->type->element : &type_int, 2);
    expr->operands[0] = base;
    expr->operands[1] = index;
    return checked(reader, span, expr);
}

static bool is_number(const Token *token)
{
    return token->kind == TOKEN_INTEGER || token->kind == TOKEN_REAL || token_is(token, "inf") ||
           token_is(token, "nan");
}

/* number: "-"? (INTEGER | REAL | "inf" | "nan") annotation */
static Expr *parse_number(TextReader *reader)
{
    bool is_negative = token_accept(reader->tokens, "-");
    const Token *token = token_take(reader->tokens, token_peek(reader->tokens, 0)->kind, "a number");
    if (token->kind == TOKEN_INTEGER) {
        guint64 magnitude = 0;
        if (!g_ascii_string_to_unsigned(token->text, 10, 0, G_MAXUINT64, &magnitude, NULL))
            tokens_fail(reader->tokens, token->span, "this integer is too large");
        long long integer = (long long)(is_negative ? -magnitude : magnitude);
        return checked(reader, token->span, expr_integer(parse_annotation(reader, &type_int), integer));
    }
    Expr *constant = expr_new(EXPR_REAL, parse_annotation(reader, &type_double), 0);
    const Type *part = constant->type->kind == TYPE_COMPLEX ? constant->type->element : constant->type;
    expr_literal(constant)->real = token_is(token, "inf")   ? INFINITY
                                   : token_is(token, "nan") ? NAN
                                                            : real_read(token->text, part);
    expr_literal(constant)->real = is_negative ? -expr_real(constant) : expr_real(constant);
    return checked(reader, token->span, constant);
}

/* STRING+ annotation */
static Expr *parse_string(TextReader *reader)
{
    Span span = token_peek(reader->tokens, 0)->span;
    GString *spelling = text_new();
    while (token_peek(reader->tokens, 0)->kind == TOKEN_STRING)
        g_string_append_printf(spelling, "%s%s", spelling->len ? " " : "",
                               token_take(reader->tokens, TOKEN_STRING, "a string")->text);
    Expr *string = expr_new(EXPR_STRING, parse_annotation(reader, type_pointer(&type_char)), 0);
    expr_literal(string)->spelling = spelling->str;
    return checked(reader, span, string);
}

/* "(" expr , ... ")" */
List *parse_expr_list(TextReader *reader)
{
    List *items = list_new();
    token_expect(reader->tokens, "(");
    while (token_has_item(reader->tokens, list_length(items), ")"))
        list_add(items, parse_expr(reader));
    return items;
}

/* "~"? NAME list annotation, where "~" marks an approximate operation */
static Expr *parse_operation(TextReader *reader)
{
    bool is_approximate = token_accept(reader->tokens, "~");
    const Token *name = token_take(reader->tokens, TOKEN_NAME, "an operation");
    if (!op_named(name->text))
        tokens_fail(reader->tokens, name->span, "'%s' is not an operation", name->text);
    Expr *expr = node_of(EXPR_OP, &type_int, parse_expr_list(reader));
    expr->op = op_named(name->text);
    expr->is_approximate = is_approximate;
    expr->type = parse_annotation(reader, expr->count ? text_implied_type(expr) : &type_int);
    return checked(reader, name->span, expr);
}

/* NAME | "@" NAME */
Var *parse_variable_name(TextReader *reader)
{
    Map *variables = token_accept(reader->tokens, "@") ? reader->globals : reader->locals;
    const Token *name = token_take(reader->tokens, TOKEN_NAME, "an expression");
    Var *var = map_get(variables, name->text);
    if (!var)
        tokens_fail(reader->tokens, name->span, "'%s' is not declared", name->text);
    return var ? var : var_new("", &type_int);
}

/* "<" type ">" */
static const Type *parse_bracketed(TextReader *reader)
{
    token_expect(reader->tokens, "<");
    const Type *type = parse_type(reader);
    token_expect(reader->tokens, ">");
    return type;
}

/* callee: "(" expr ")" | "@" NAME | NAME */
Expr *parse_callee(TextReader *reader)
{
    Tokens *tokens = reader->tokens;
    if (token_accept(tokens, "(")) {
        Expr *inner = parse_expr(reader);
        token_expect(tokens, ")");
        return inner;
    }
    Function *function = map_get(reader->functions, token_peek(tokens, 1)->text);
    if (!function || !token_accept(tokens, "@"))
        return expr_var(parse_variable_name(reader));
    token_take(tokens, TOKEN_NAME, "a function");
    return expr_function(function);
}

/* primary: string | "sizeof" bracketed | operation | callee */
static Expr *parse_primary(TextReader *reader)
{
    const Token *first = token_peek(reader->tokens, 0);
    if (first->kind == TOKEN_STRING)
        return parse_string(reader);
    if (token_accept(reader->tokens, "sizeof"))
        return expr_sizeof(parse_bracketed(reader));
    if (token_is(first, "~") || (first->kind == TOKEN_NAME && token_is(token_peek(reader->tokens, 1), "(")))
        return parse_operation(reader);
    return parse_callee(reader);
}

/* NAME, after a dot; NULL after an error */
static const Field *parse_field_name(TextReader *reader, const Type *type)
{
    const Token *name = token_take(reader->tokens, TOKEN_NAME, "the name of a field");
    Map *fields = map_get(reader->fields, type->record);
    const Field *field = fields ? map_get(fields, name->text) : NULL;
    if (!field)
        tokens_fail(reader->tokens, name->span, "there is no field '%s' here", name->text);
    return field;
}

/* postfix: primary ("[" expr "]" | "." NAME)* */
static Expr *parse_postfix(TextReader *reader)
{
    Expr *expr = parse_primary(reader);
    for (;;) {
        Span span = token_peek(reader->tokens, 0)->span;
        if (token_accept(reader->tokens, "[")) {
            expr = element(reader, span, expr, parse_expr(reader));
            token_expect(reader->tokens, "]");
        } else if (token_accept(reader->tokens, ".")) {
            const Field *field = parse_field_name(reader, expr->type);
            expr = field ? checked(reader, span, expr_field(expr, field)) : stand_in();
        } else {
            return expr;
        }
    }
}

static const Type *item_type(const Type *type, const Field *chosen, int position)
{
    const Field *field = chosen || !type->record ? chosen : list_at(type->record->fields, position);
    return field ? field->type : type->kind == TYPE_ARRAY ? type->element : &type_int;
}

/* items: "{" ("." NAME "=")? (items | expr) , ... "}" */
static Expr *parse_items(TextReader *reader, const Type *type)
{
    Tokens *tokens = reader->tokens;
    Span span = token_peek(tokens, 0)->span;
    tokens_descend(tokens);
    token_expect(tokens, "{");
    const Field *chosen = NULL;
    if (type->record && type->record->is_union && token_accept(tokens, ".")) {
        chosen = parse_field_name(reader, type);
        token_expect(tokens, "=");
    }
    List *items = list_new();
    while (token_has_item(tokens, list_length(items), "}"))
        list_add(items, token_is(token_peek(tokens, 0), "{")
                            ? parse_items(reader, item_type(type, chosen, list_length(items)))
                            : parse_expr(reader));
    tokens->depth--;
    Expr *aggregate = node_of(EXPR_AGGREGATE, type, items);
    aggregate->field = chosen;
    return checked(reader, span, aggregate);
}

/* unary: number | ("-" | "!" | "&" | "*") unary | bracketed (items | unary) | postfix */
static Expr *parse_nested_unary(TextReader *reader)
{
    Tokens *tokens = reader->tokens;
    const Token *first = token_peek(tokens, 0);
    if (is_number(token_peek(tokens, token_is(first, "-"))))
        return parse_number(reader);
    if (token_accept(tokens, "-") || token_accept(tokens, "!"))
        return operation(reader, first->span, token_is(first, "-") ? OP_NEG : OP_NOT, parse_unary(reader),
                         NULL);
    if (token_accept(tokens, "&")) {
        Expr *place = parse_unary(reader);
        return checked(reader, first->span, node_of(EXPR_ADDRESS, type_pointer(place->type), list_of(place)));
    }
    if (token_accept(tokens, "*")) {
        Expr *place = element(reader, first->span, parse_unary(reader), expr_integer(&type_int, 0));
        place->is_dereference = true;
        return place;
    }
    if (!token_is(first, "<"))
        return parse_postfix(reader);
    const Type *type = parse_bracketed(reader);
    if (token_is(token_peek(tokens, 0), "{"))
        return parse_items(reader, type);
    return checked(reader, first->span, expr_op(OP_CONVERT, type, parse_unary(reader), NULL, NULL));
}

static Expr *parse_unary(TextReader *reader)
{
    Expr *expr = tokens_descend(reader->tokens) ? parse_nested_unary(reader) : stand_in();
    reader->tokens->depth--;
    return expr;
}

static Op infix_named(const Token *token)
{
    for (Op op = OP_ADD; token->kind == TOKEN_SIGN && op <= OP_OR; op++)
        if (text_infix(op)->sign && token_is(token, text_infix(op)->sign))
            return op;
    return OP_NONE;
}

/* expr: unary (INFIX unary)*, grouped by level and then from the left */
static Expr *parse_infix(TextReader *reader, int level)
{
    Expr *expr = parse_unary(reader);
    for (;;) {
        const Token *sign = token_peek(reader->tokens, 0);
        Op op = infix_named(sign);
        if (text_infix(op)->level < level)
            return expr;
        token_expect(reader->tokens, sign->text);
        expr = operation(reader, sign->span, op, expr, parse_infix(reader, text_infix(op)->level + 1));
    }
}

Expr *parse_expr(TextReader *reader)
{
    return parse_infix(reader, 1);
}
