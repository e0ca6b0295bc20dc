/* Parses expressions, by the levels of operators.h. */
#include "front/matlab/operators.h"
#include "front/matlab/scanner.h"

#include <string.h>

static Expr *parse_level(Scanner *scanner, Level level);

static bool parts_elements(Scanner *scanner)
{
    scan_spaces(scanner);
    return (scanner->bracket == '[' || scanner->bracket == '@') && follows_space(scanner);
}

/* The operator of two operands, or after one, that comes next; NULL if there is none. */
static const MatlabOperator *peek_operator(Scanner *scanner)
{
    bool is_parted = parts_elements(scanner);
    for (const MatlabOperator *entry = matlab_operators; entry->level != LEVEL_PREFIX; entry++) {
        if (*entry->symbol != *scanner->at || !g_str_has_prefix(scanner->at, entry->symbol))
            continue;
        const char *after = scanner->at + strlen(entry->symbol);
        bool is_sign = entry->level == LEVEL_SUM && !g_ascii_isspace(*after) && !is_continuation(after);
        if (is_parted && (is_sign || *scanner->at == '\''))
            return NULL;
        return entry->operands == 2 && after[0] == '=' && after[1] != '=' ? NULL : entry;
    }
    return NULL;
}

static bool next_is_one_of(const char *text, const char *characters)
{
    text += strspn(text, " \t");
    return *text && strchr(characters, *text);
}

/* subscripts = [subscript {"," subscript}] closer; subscript = ":" | assignment */
static List *parse_subscripts(Scanner *scanner, const char *closer)
{
    char outer = scanner->bracket;
    scanner->bracket = '(';
    scanner->subscripts++;
    List *subscripts = list_new();
    bool is_closed = scan_accept(scanner, closer);
    while (!is_closed && !scanner->fault) {
        list_add(subscripts,
                 scan_accept(scanner, ":") ? expr_node(OP_WHOLE, NULL) : parse_assignment(scanner));
        is_closed = !scan_accept(scanner, ",");
        if (is_closed)
            scan_require(scanner, closer);
    }
    scanner->subscripts--;
    scanner->bracket = outer;
    return subscripts;
}

/* After the opening parenthesis. */
static Expr *parse_group(Scanner *scanner)
{
    char outer = scanner->bracket;
    scanner->bracket = '(';
    Expr *inner = parse_assignment(scanner);
    scan_require(scanner, ")");
    scanner->bracket = outer;
    inner->is_parenthesised = true;
    return inner;
}

/* matrix = {element [","] | ";" | line end} closer */
static Expr *parse_matrix(Scanner *scanner, const char *closer)
{
    char outer = scanner->bracket;
    scanner->bracket = '[';
    bool is_cell = *closer == '}';
    List *rows = list_new(), *row = list_new();
    for (bool is_closed = false; !is_closed && !scanner->fault;) {
        is_closed = scan_accept(scanner, closer);
        if (is_closed || *scanner->at == ';' || *scanner->at == '\n') {
            if (list_length(row))
                list_add(rows, is_cell ? expr_node(OP_CELL, row) : expr_named(OP_APPLY, "horzcat", row));
            row = list_new();
            if (!is_closed)
                scan_advance(scanner);
        } else if (!*scanner->at) {
            scan_require(scanner, closer);
        } else if (strchr("~!", *scanner->at) && next_is_one_of(scanner->at + 1, ",]")) {
            scanner->at++;
            list_add(row, expr_node(OP_IGNORED, NULL));
        } else if (!scan_accept(scanner, ",")) {
            list_add(row, parse_operations(scanner));
        }
    }
    scanner->bracket = outer;
    if (!list_length(rows))
        return is_cell ? expr_node(OP_CELL, NULL) : expr_blank();
    return list_length(rows) == 1 ? list_at(rows, 0) : expr_named(OP_APPLY, "vertcat", rows);
}

void parse_parameters(Scanner *scanner, Routine *routine)
{
    char outer = scanner->bracket;
    scanner->bracket = '(';
    while (!scanner->fault && !scan_accept(scanner, ")")) {
        if (list_length(routine->parameters))
            scan_require(scanner, ",");
        Var *parameter = scan_accept(scanner, "~") ? routine_temporary(routine, "unused")
                                                   : routine_variable(routine, scan_name(scanner));
        list_add(routine->parameters, parameter);
        map_add(routine->assigned, parameter->name);
        if (!routine->name || !scan_accept(scanner, "="))
            continue;
        /* Octave's default value. */
        Builder at = {routine->body, scan_span(scanner)};
        Expr *is_absent = APPLY("lt", expr_var(routine_variable(routine, "nargin")),
                                expr_constant(list_length(routine->parameters)));
        at = inside(emit_if(&at, is_absent));
        emit_assign(&at, expr_var(parameter), parse_operations(scanner));
    }
    scanner->bracket = outer;
}

/* handle = "@" dotted name | "@" "(" parameters ")" expression */
static Expr *parse_handle(Scanner *scanner)
{
    if (!scan_accept(scanner, "("))
        return expr_named(OP_HANDLE, scan_dotted_name(scanner), NULL);
    Routine *lambda = routine_new(NULL, scan_span(scanner));
    lambda->parent = scanner->routine;
    lambda->file = scanner->routine->file;
    parse_parameters(scanner, lambda);
    scanner->routine = lambda;
    char outer = scanner->bracket;
    if (outer == '[')
        scanner->bracket = '@';
    lambda->expression = parse_operations(scanner);
    scanner->bracket = outer;
    scanner->routine = lambda->parent;
    Expr *handle = expr_node(OP_LAMBDA, NULL);
    handle->routine = lambda;
    return handle;
}

static Expr *parse_primary(Scanner *scanner)
{
    const char *word = peek_word(scanner);
    const char *at = scanner->at;
    if (word && scanner->subscripts && scan_word(scanner, "end"))
        return expr_node(OP_END, NULL);
    if (word && !is_keyword(word)) {
        scanner->at += strlen(word);
        /* A superclass's method, `name@Base`, is called by that name. */
        if (scanner->at[0] == '@' && starts_name(scanner->at[1]) && scan_accept(scanner, "@"))
            word = arena_format("%s@%s", word, scan_dotted_name(scanner));
        return expr_var(routine_variable(scanner->routine, word));
    }
    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1])))
        return scan_number(scanner);
    if (*at == '\'' || *at == '"')
        return scan_string(scanner);
    if (scan_accept(scanner, "("))
        return parse_group(scanner);
    if (scan_accept(scanner, "[") || scan_accept(scanner, "{"))
        return parse_matrix(scanner, *at == '[' ? "]" : "}");
    if (scan_accept(scanner, "@"))
        return parse_handle(scanner);
    scan_expected(scanner, "an expression");
    return expr_constant(0);
}

/* link = "(" subscripts ")" | "{" subscripts "}" | "." name | "." "(" expression ")"; NULL if none follows */
static Expr *parse_link(Scanner *scanner, Expr *base)
{
    if (parts_elements(scanner) && !(scanner->bracket == '@' && *scanner->at == '('))
        return NULL;
    if (scan_accept(scanner, "("))
        return expr_link(OP_INDEX, base, parse_subscripts(scanner, ")"));
    if (scan_accept(scanner, "{"))
        return expr_link(OP_CONTENT, base, parse_subscripts(scanner, "}"));
    if (scanner->at[0] != '.' || !next_is_one_of(scanner->at + 1, G_CSET_a_2_z G_CSET_A_2_Z "_("))
        return NULL;
    scanner->at++;
    if (scan_accept(scanner, "("))
        return expr_node(OP_MEMBER, LIST(base, parse_group(scanner)));
    return expr_dotted(base, scan_name(scanner));
}

static Expr *assignment(Scanner *scanner, Expr *target, Expr *value)
{
    if (expr_applies(target, "horzcat") && target->count)
        target = expr_node(OP_TARGETS, expr_operands(target, 0));
    FOR_EACH_OF (Expr, chain, target_chains(target))
        if (chain_root(chain)->kind != EXPR_VAR)
            scan_fail(scanner, "syntax error: what is left of '=' cannot be assigned to",
                      "use '==' to compare");
    note_assigned(scanner, target);
    return expr_node(OP_ASSIGNED, LIST(target, value));
}

static Expr *increment(Scanner *scanner, Expr *target, char sign)
{
    return assignment(scanner, target,
                      APPLY(sign == '+' ? "plus" : "minus", expr_copy(target), expr_constant(1)));
}

static bool at_increment(const Scanner *scanner)
{
    return g_str_has_prefix(scanner->at, "++") || g_str_has_prefix(scanner->at, "--");
}

static Expr *parse_chain(Scanner *scanner)
{
    Expr *chain = parse_primary(scanner);
    for (Expr *longer; (longer = parse_link(scanner, chain));)
        chain = longer;
    /* Octave's `k++` gives the old value. */
    const char *at = scanner->at;
    if (!at_increment(scanner) || (at[2] && !next_is_one_of(at + 2, ",;)]}\n%#<>=*/&|")))
        return chain;
    scanner->at += 2;
    return APPLY(*at == '+' ? "minus" : "plus", increment(scanner, chain, *at), expr_constant(1));
}

/* prefixed = {"+" | "-" | "~"} operand. That is a power, but after `^` only a chain. */
static Expr *parse_prefixed(Scanner *scanner, Level operand)
{
    scan_spaces(scanner);
    for (const MatlabOperator *entry = matlab_operators; entry->symbol; entry++) {
        if (entry->level != LEVEL_PREFIX || *scanner->at != *entry->symbol)
            continue;
        scanner->at++;
        scan_deepen(scanner);
        Expr *inner = parse_prefixed(scanner, operand);
        scanner->depth--;
        return APPLY(entry->function, inner);
    }
    return parse_level(scanner, operand);
}

static Expr *operation(const MatlabOperator *entry, Expr *left, Expr *right)
{
    if (!entry->function)
        return expr_node(entry->level == LEVEL_LAZY_OR ? OP_OR : OP_AND, LIST(left, right));
    return APPLY(entry->function, left, right);
}

static Expr *parse_level(Scanner *scanner, Level level)
{
    if (level == LEVEL_PRIMARY) {
        scan_deepen(scanner);
        Expr *chain = parse_chain(scanner);
        scanner->depth--;
        return chain;
    }
    Expr *left =
        level == LEVEL_POWER ? parse_level(scanner, LEVEL_PRIMARY) : parse_prefixed(scanner, LEVEL_POWER);
    const Expr *range = NULL;
    for (const MatlabOperator *entry; (entry = peek_operator(scanner)) && entry->level >= level;) {
        scanner->at += strlen(entry->symbol);
        if (entry->operands == 1) {
            left = APPLY(entry->function, left);
            for (Expr *longer; (longer = parse_link(scanner, left));)
                left = longer;
            continue;
        }
        Expr *right = entry->level == LEVEL_POWER ? parse_prefixed(scanner, LEVEL_PRIMARY)
                                                  : parse_level(scanner, entry->level + 1);
        if (entry->level == LEVEL_RANGE && range && left == range) {
            left = APPLY("colon", left->operands[0], left->operands[1], right);
        } else {
            left = operation(entry, left, right);
            range = entry->level == LEVEL_RANGE ? left : NULL;
        }
    }
    return left;
}

Expr *parse_operations(Scanner *scanner)
{
    return parse_level(scanner, LEVEL_LAZY_OR);
}

/* assignment = expression [[operator] "=" assignment] | ("++" | "--") name */
Expr *parse_assignment(Scanner *scanner)
{
    scan_spaces(scanner);
    if (at_increment(scanner) && starts_name(scanner->at[2])) {
        char sign = *scanner->at;
        scanner->at += 2;
        Expr *target = parse_chain(scanner);
        Expr *stepped = increment(scanner, target, sign);
        const MatlabOperator *next = peek_operator(scanner);
        if (!next || next->operands != 2)
            return stepped;
        scanner->at += strlen(next->symbol);
        return operation(next, stepped, parse_level(scanner, next->level + 1));
    }
    Expr *left = parse_operations(scanner);
    const MatlabOperator *update = NULL;
    for (const MatlabOperator *entry = matlab_operators; entry->symbol && !update; entry++)
        if (entry->operands == 2 && *entry->symbol == *scanner->at &&
            scan_accept(scanner, arena_format("%s=", entry->symbol)))
            update = entry;
    if (!update && !scan_accept(scanner, "="))
        return left;
    scan_deepen(scanner);
    Expr *right = parse_assignment(scanner);
    scanner->depth--;
    return assignment(scanner, left, update ? operation(update, expr_copy(left), right) : right);
}

void note_assigned(Scanner *scanner, const Expr *target)
{
    FOR_EACH_OF (Expr, chain, target_chains(target))
        if (chain_root(chain)->kind == EXPR_VAR)
            map_add(scanner->routine->assigned, chain_root(chain)->var->name);
}
