#include "print/matlab/print.h"

#include "base/format.h"
#include "front/matlab/operators.h"

#include <float.h>
#include <math.h>
#include <string.h>

static void print_expr(GString *text, const Expr *expr, Level least);

static void print_number(GString *text, double number)
{
    if (!isfinite(number)) {
        g_string_append(text, isnan(number) ? "NaN" : number < 0 ? "-Inf" : "Inf");
        return;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        g_ascii_formatd(digits, sizeof digits, arena_format("%%.%dg", precision), number);
        if (g_ascii_strtod(digits, NULL) == number)
            break;
    }
    g_string_append(text, digits);
}

static void print_string(GString *text, const char *string)
{
    bool has_break = strpbrk(string, "\n\r") != NULL;
    g_string_append(text, has_break ? "['" : "'");
    for (; *string; string++) {
        if (*string == '\n' || *string == '\r')
            text_add(text, "', char(%d), '", *string);
        else
            text_add(text, *string == '\'' ? "'%c" : "%c", *string);
    }
    g_string_append(text, has_break ? "']" : "'");
}

static void print_list(GString *text, const char *opener, const Expr *expr, int first, const char *closer)
{
    g_string_append(text, opener);
    for (int i = first; i < expr->count; i++) {
        g_string_append(text, i > first ? ", " : "");
        print_expr(text, expr->operands[i], LEVEL_LAMBDA);
    }
    g_string_append(text, closer);
}

static void print_variables(GString *text, const List *variables)
{
    FOR_EACH (Var, var, variables)
        text_add(text, "%s%s", var_index ? ", " : "", var->name);
}

static bool is_end(const Expr *expr, const void *unused)
{
    (void)unused;
    return expr_is_op(expr, OP_END);
}

/* Only Octave subscripts a result directly. */
static bool needs_subsref(const Expr *link)
{
    const Expr *base = link->operands[0];
    bool is_direct =
        chain_root(base)->kind == EXPR_VAR && (expr_is_op(link, OP_MEMBER) || !expr_is_op(base, OP_INDEX));
    return !is_direct && !expr_any(link, is_end, NULL);
}

static void print_link(GString *text, const Expr *link)
{
    if (needs_subsref(link)) {
        Expr *subscripts =
            link->op == OP_MEMBER ? link->operands[1] : expr_node(OP_CELL, expr_operands(link, 1));
        for (int i = 0; link->op != OP_MEMBER && i < subscripts->count; i++)
            if (expr_is_op(subscripts->operands[i], OP_WHOLE))
                subscripts->operands[i] = expr_text(":");
        const char *type = link->op == OP_MEMBER ? "." : link->op == OP_INDEX ? "()" : "{}";
        print_expr(text, APPLY("subsref", link->operands[0], APPLY("substruct", expr_text(type), subscripts)),
                   LEVEL_LAMBDA);
        return;
    }
    print_expr(text, link->operands[0], LEVEL_PRIMARY);
    if (link->op == OP_MEMBER && expr_is_op(link->operands[1], OP_NAME))
        text_add(text, ".%s", link->operands[1]->var->name);
    else if (link->op == OP_MEMBER && expr_is_plain_name(link->operands[1]))
        text_add(text, ".%s", link->operands[1]->name);
    else
        print_list(text,
                   link->op == OP_MEMBER  ? ".("
                   : link->op == OP_INDEX ? "("
                                          : "{",
                   link, 1, link->op == OP_CONTENT ? "}" : ")");
}

static const MatlabOperator *operator_of(const Expr *expr)
{
    if (expr_is_op(expr, OP_OR) || expr_is_op(expr, OP_AND))
        return &matlab_operators[expr->op == OP_AND];
    if (expr_is_op(expr, OP_NOT))
        return operator_for("not", 1);
    if (!expr_is_op(expr, OP_APPLY))
        return NULL;
    return operator_for(expr->name, expr_applies(expr, "colon") && expr->count == 3 ? 2 : expr->count);
}

static void print_operation(GString *text, const Expr *expr, const MatlabOperator *entry)
{
    if (entry->level == LEVEL_PREFIX)
        g_string_append(text, entry->symbol);
    for (int i = 0; i < expr->count; i++) {
        if (i)
            text_add(text, entry->level == LEVEL_RANGE ? "%s" : " %s ", entry->symbol);
        /* Octave would read `--x` as a decrement. */
        bool chains = !i && entry->level != LEVEL_RANGE && entry->level != LEVEL_PREFIX;
        print_expr(text, expr->operands[i], entry->level + !chains);
    }
    if (entry->level == LEVEL_POWER && expr->count == 1)
        g_string_append(text, entry->symbol);
}

/* Between brackets, a list would make one row. */
static bool may_hold_list(const Expr *call)
{
    for (int i = 0; i < call->count; i++)
        if (expr_is_op(call->operands[i], OP_CONTENT) || expr_is_op(call->operands[i], OP_MEMBER))
            return true;
    return false;
}

static void print_call(GString *text, const Expr *call)
{
    if (expr_applies(call, "horzcat")) {
        print_list(text, "[", call, 0, "]");
    } else if (expr_applies(call, "vertcat") && !may_hold_list(call)) {
        g_string_append_c(text, '[');
        for (int i = 0; i < call->count; i++) {
            const Expr *row = call->operands[i];
            g_string_append(text, i ? "; " : "");
            if (expr_applies(row, "horzcat") && row->count)
                print_list(text, "", row, 0, "");
            else
                print_expr(text, row, LEVEL_LAMBDA);
        }
        g_string_append_c(text, ']');
    } else {
        g_string_append(text, call->name);
        if (call->count)
            print_list(text, "(", call, 0, ")");
    }
}

static void print_node(GString *text, const Expr *expr)
{
    switch (expr->op) {
    case OP_APPLY:
        print_call(text, expr);
        break;
    case OP_COMPLEX:
        print_number(text, (double)expr_real(expr->operands[1]));
        g_string_append_c(text, 'i');
        break;
    case OP_WHOLE:
    case OP_END:
    case OP_IGNORED:
        g_string_append(text, expr->op == OP_WHOLE ? ":" : expr->op == OP_END ? "end" : "~");
        break;
    case OP_CELL:
        print_list(text, "{", expr, 0, "}");
        break;
    case OP_TARGETS:
        print_list(text, "[", expr, 0, "]");
        break;
    case OP_HANDLE:
        text_add(text, "@%s", expr->name);
        break;
    case OP_NAME:
        print_string(text, expr->var->name);
        break;
    case OP_LAMBDA:
        g_string_append(text, "@(");
        print_variables(text, expr->routine->parameters);
        g_string_append(text, ") ");
        print_expr(text, expr->routine->expression, LEVEL_LAMBDA);
        break;
    case OP_ASSIGNED:
        text_add(text, "(%s = %s)", matlab_expression(expr->operands[0]),
                 matlab_expression(expr->operands[1]));
        break;
    default:
        print_link(text, expr);
    }
}

static void print_expr(GString *text, const Expr *expr, Level least)
{
    const MatlabOperator *entry = operator_of(expr);
    bool is_negative = expr->kind == EXPR_REAL && signbit(expr_real(expr));
    Level level = entry                         ? entry->level
                  : is_negative                 ? LEVEL_PREFIX
                  : expr_is_op(expr, OP_LAMBDA) ? LEVEL_LAMBDA
                                                : LEVEL_PRIMARY;
    g_string_append(text, level < least ? "(" : "");
    if (entry)
        print_operation(text, expr, entry);
    else if (expr->kind == EXPR_VAR)
        g_string_append(text, expr->var->name);
    else if (expr->kind == EXPR_INTEGER)
        g_string_append(text, expr->integer ? "true" : "false");
    else if (expr->kind == EXPR_REAL)
        print_number(text, (double)expr_real(expr));
    else if (expr->kind == EXPR_STRING && expr_spelling(expr))
        g_string_append(text, expr_spelling(expr));
    else if (expr->kind == EXPR_STRING)
        print_string(text, expr->name);
    else
        print_node(text, expr);
    g_string_append(text, level < least ? ")" : "");
}

const char *matlab_expression(const Expr *expr)
{
    GString *text = text_new();
    print_expr(text, expr, LEVEL_LAMBDA);
    return text->str;
}

static void print_block(GString *text, const Block *block, int depth);

/* `words`, then an expression if there is one. */
static void print_line(GString *text, int depth, const char *words, const Expr *expr, const char *ending)
{
    for (int i = 0; i < depth; i++)
        g_string_append(text, "  ");
    g_string_append(text, words);
    if (expr)
        print_expr(text, expr, LEVEL_LAMBDA);
    text_add(text, "%s\n", ending);
}

static void print_try(GString *text, const Stmt *stmt, const Expr *error, int depth)
{
    print_line(text, depth, "try", NULL, "");
    print_block(text, stmt->body, depth + 1);
    print_line(text, depth, error ? "catch " : "catch", error, "");
    print_block(text, stmt->other, depth + 1);
}

static bool is_attempt(const Stmt *stmt)
{
    return stmt->kind == STMT_IF && expr_is_op(stmt->value, OP_ATTEMPT);
}

static void print_if(GString *text, const Stmt *stmt, int depth)
{
    for (const char *word = "if "; stmt; word = "elseif ") {
        print_line(text, depth, word, stmt->value, "");
        print_block(text, stmt->body, depth + 1);
        const Stmt *next = list_length(stmt->other) == 1 ? list_at(stmt->other, 0) : NULL;
        if (next && next->kind == STMT_IF && !is_attempt(next)) {
            stmt = next;
            continue;
        }
        if (list_length(stmt->other))
            print_line(text, depth, "else", NULL, "");
        print_block(text, stmt->other, depth + 1);
        stmt = NULL;
    }
}

static void print_statement(GString *text, const Stmt *stmt, int depth)
{
    const char *assigned = stmt->target ? arena_format("%s = ", matlab_expression(stmt->target)) : "";
    if (stmt->kind == STMT_ASSIGN) {
        print_line(text, depth, assigned, stmt->value, ";");
    } else if (stmt->kind == STMT_DECLARE) {
        print_line(text, depth, arena_format("%s ", stmt->name), stmt->target, "");
    } else if (is_attempt(stmt) || stmt->kind == STMT_BLOCK) {
        print_try(text, stmt, stmt->kind == STMT_BLOCK ? stmt->target : stmt->value->operands[0], depth);
    } else if (stmt->kind == STMT_IF) {
        print_if(text, stmt, depth);
    } else if (stmt->kind == STMT_LOOP) {
        print_line(text, depth, stmt->limit ? arena_format("for %s", assigned) : "while ",
                   stmt->limit   ? stmt->limit
                   : stmt->value ? stmt->value
                                 : expr_constant(1),
                   "");
        print_block(text, stmt->body, depth + 1);
    } else {
        print_line(text, depth,
                   stmt->kind == STMT_BREAK    ? "break"
                   : stmt->kind == STMT_RETURN ? "return"
                                               : "continue",
                   NULL, "");
    }
    if (stmt->body)
        print_line(text, depth, "end", NULL, "");
}

static void print_block(GString *text, const Block *block, int depth)
{
    FOR_EACH (Stmt, stmt, block)
        print_statement(text, stmt, depth);
}

void print_routine(GString *text, const Routine *routine)
{
    int results = list_length(routine->results);
    g_string_append(text, results > 1 ? "function [" : "function ");
    print_variables(text, routine->results);
    text_add(text, "%s%s(", results > 1 ? "] = " : results ? " = " : "", routine->name);
    print_variables(text, routine->parameters);
    g_string_append(text, ")\n");
    g_auto(GStrv) lines = g_strsplit_set(routine->comment ? routine->comment : "", "\r\n", -1);
    for (char **line = lines; *line; line++)
        text_add(text, "%% %s\n", *line);
    print_block(text, routine->body, 1);
    g_string_append(text, "end\n");
}
