/* Parses statements. `switch`, and Octave's `do` and `unwind_protect`, become the other constructs. */
#include "front/matlab/operators.h"
#include "front/matlab/scanner.h"

#include <string.h>

bool scan_end(Scanner *scanner, const char *construct)
{
    return scan_word(scanner, "end") || scan_word(scanner, arena_format("end%s", construct));
}

static void require_end(Scanner *scanner, const char *construct, Span start)
{
    if (!scan_end(scanner, construct))
        scan_expected(scanner, arena_format("the 'end' of the block that starts on line %d", start.line));
}

/* if = expression block {"elseif" expression block} ["else" block] "end" */
static void parse_if(Scanner *scanner, Builder *at)
{
    Builder link = *at;
    do {
        link.span = scan_span(scanner);
        Stmt *branch = emit_if(&link, parse_assignment(scanner));
        parse_block(scanner, branch->body);
        link.block = branch->other;
    } while (scan_word(scanner, "elseif"));
    if (scan_word(scanner, "else"))
        parse_block(scanner, link.block);
    require_end(scanner, "if", at->span);
}

/* switch = expression {"case" expression block} ["otherwise" block] "end" */
static void parse_switch(Scanner *scanner, Builder *at)
{
    Var *chosen = routine_temporary(scanner->routine, "case");
    emit_assign(at, expr_var(chosen), parse_assignment(scanner));
    scan_separators(scanner);
    Builder link = *at;
    Block *otherwise = list_new();
    for (bool is_case; (is_case = scan_word(scanner, "case")) || scan_word(scanner, "otherwise");) {
        link.span = scan_span(scanner);
        Stmt *branch =
            is_case ? emit_if(&link, APPLY("adjoin_matches", expr_var(chosen), parse_operations(scanner)))
                    : NULL;
        parse_block(scanner, branch ? branch->body : otherwise);
        link.block = branch ? branch->other : link.block;
    }
    list_add_all(link.block, otherwise);
    require_end(scanner, "switch", at->span);
}

static void parse_loop_body(Scanner *scanner, Stmt *loop)
{
    Stmt *outer = scanner->loop;
    scanner->loop = loop;
    parse_block(scanner, loop->body);
    scanner->loop = outer;
}

static void parse_while(Scanner *scanner, Builder *at)
{
    Stmt *loop = emit(at, STMT_LOOP);
    loop->value = parse_assignment(scanner);
    parse_loop_body(scanner, loop);
    require_end(scanner, "while", at->span);
}

/* Octave's `for [value, key] = structure`, after the bracket. */
static void parse_fields(Scanner *scanner, Builder *at, Stmt *loop)
{
    Expr *value = expr_var(routine_variable(scanner->routine, scan_name(scanner)));
    scan_accept(scanner, ",");
    Expr *key = expr_var(routine_variable(scanner->routine, scan_name(scanner)));
    note_assigned(scanner, expr_node(OP_TARGETS, LIST(value, key)));
    scan_require(scanner, "]");
    scan_require(scanner, "=");
    Var *whole = routine_temporary(scanner->routine, "whole");
    emit_assign(at, expr_var(whole), parse_operations(scanner));
    loop->target = expr_var(routine_temporary(scanner->routine, "key"));
    loop->limit = APPLY("transpose", APPLY("fieldnames", expr_var(whole)));
    Builder trip = {loop->body, at->span};
    emit_assign(&trip, key, expr_link(OP_CONTENT, expr_copy(loop->target), LIST(expr_constant(1))));
    Stmt *branch = emit_if(&trip, APPLY("isscalar", expr_var(whole)));
    Expr *field = expr_node(OP_MEMBER, LIST(expr_var(whole), expr_copy(key)));
    emit_assign(&(Builder){branch->body, at->span}, value, field);
    emit_assign(&(Builder){branch->other, at->span}, expr_copy(value),
                APPLY("reshape", expr_node(OP_CELL, LIST(expr_copy(field))), APPLY("size", expr_var(whole))));
}

/* for = ["("] name "=" expression ["," workers] [")"] block "end" */
static void parse_for(Scanner *scanner, Builder *at)
{
    Stmt *loop = emit(&(Builder){list_new(), at->span}, STMT_LOOP);
    bool is_enclosed = scan_accept(scanner, "(");
    scanner->bracket = is_enclosed ? '(' : 0;
    if (scan_accept(scanner, "[")) {
        parse_fields(scanner, at, loop);
    } else {
        loop->target = expr_var(routine_variable(scanner->routine, scan_name(scanner)));
        note_assigned(scanner, loop->target);
        scan_require(scanner, "=");
        loop->limit = parse_operations(scanner);
    }
    list_add(at->block, loop);
    if (is_enclosed && scan_accept(scanner, ","))
        parse_operations(scanner);
    if (is_enclosed)
        scan_require(scanner, ")");
    scanner->bracket = 0;
    parse_loop_body(scanner, loop);
    if (!scan_word(scanner, "endparfor"))
        require_end(scanner, "for", at->span);
}

/* do = block "until" expression */
static void parse_do(Scanner *scanner, Builder *at)
{
    Var *is_first = routine_temporary(scanner->routine, "first");
    emit_assign(at, expr_var(is_first), expr_constant(1));
    Stmt *loop = emit(at, STMT_LOOP);
    emit_assign(&(Builder){loop->body, at->span}, expr_var(is_first), expr_constant(0));
    parse_loop_body(scanner, loop);
    if (!scan_word(scanner, "until"))
        scan_expected(scanner, "'until'");
    loop->value =
        expr_node(OP_OR, LIST(expr_var(is_first), expr_node(OP_NOT, LIST(parse_assignment(scanner)))));
}

static Stmt *emit_try(Builder *at)
{
    Stmt *attempt = emit(at, STMT_BLOCK);
    attempt->other = list_new();
    return attempt;
}

/* try = block ["catch" [name] block] "end" */
static void parse_try(Scanner *scanner, Builder *at)
{
    Stmt *attempt = emit_try(at);
    parse_block(scanner, attempt->body);
    if (scan_word(scanner, "catch")) {
        const char *word = peek_word(scanner);
        Scanner ahead = *scanner;
        ahead.remarks = list_new();
        if (word && !is_keyword(word) && scan_word(&ahead, word) && at_statement_end(&ahead)) {
            attempt->target = expr_var(routine_variable(scanner->routine, scan_name(scanner)));
            note_assigned(scanner, attempt->target);
        }
        parse_block(scanner, attempt->other);
    }
    require_end(scanner, "_try_catch", at->span);
}

typedef struct {
    const Block *cleanup;
    Map *inner; /* the set of the protected statements */
} Protection;

static bool clean_before_leaving(Builder *at, Stmt *stmt, void *context)
{
    const Protection *protection = context;
    if (stmt->kind == STMT_RETURN || (stmt->construct && !map_has(protection->inner, stmt->construct)))
        list_add_all(at->block, block_copy(protection->cleanup, map_new()));
    return false;
}

/* protect = block ["unwind_protect_cleanup" block] "end_unwind_protect" */
static void parse_protect(Scanner *scanner, Builder *at)
{
    Stmt *attempt = emit_try(at);
    Block *cleanup = list_new();
    parse_block(scanner, attempt->body);
    if (scan_word(scanner, "unwind_protect_cleanup"))
        parse_block(scanner, cleanup);
    require_end(scanner, "_unwind_protect", at->span);

    Protection protection = {cleanup, map_new()};
    FOR_EACH_STMT (stmt, attempt->body)
        map_add(protection.inner, stmt);
    block_rewrite(attempt->body, clean_before_leaving, &protection);
    attempt->target = expr_var(routine_temporary(scanner->routine, "error"));
    attempt->other = block_copy(cleanup, map_new());
    emit(&(Builder){attempt->other, at->span}, STMT_ASSIGN)->value =
        APPLY("rethrow", expr_copy(attempt->target));
    list_add_all(at->block, cleanup);
}

/* declaration = {name ["=" expression]} */
static void parse_declaration(Scanner *scanner, Builder *at, const char *storage)
{
    while (!at_statement_end(scanner)) {
        Stmt *declaration = emit(at, STMT_DECLARE);
        Var *var = routine_variable(scanner->routine, scan_name(scanner));
        declaration->name = storage;
        declaration->target = expr_var(var);
        note_assigned(scanner, declaration->target);
        if (scan_accept(scanner, "=")) {
            Builder once = inside(emit_if(at, APPLY("isempty", expr_var(var))));
            emit_assign(&once, expr_var(var), parse_operations(scanner));
        }
    }
}

static void parse_global(Scanner *scanner, Builder *at)
{
    parse_declaration(scanner, at, "global");
}

static void parse_persistent(Scanner *scanner, Builder *at)
{
    parse_declaration(scanner, at, "persistent");
}

static void parse_jump(Scanner *scanner, Builder *at, StmtKind kind)
{
    /* MATLAB leaves the function on one outside any loop. */
    emit_jump(at, scanner->loop ? kind : STMT_RETURN, scanner->loop);
}

static void parse_break(Scanner *scanner, Builder *at)
{
    parse_jump(scanner, at, STMT_BREAK);
}

static void parse_continue(Scanner *scanner, Builder *at)
{
    parse_jump(scanner, at, STMT_CONTINUE);
}

static void parse_return(Scanner *scanner, Builder *at)
{
    (void)scanner;
    emit(at, STMT_RETURN);
}

/* `hold on` and `format -long` are calls, but `a - b`, `a (1)` and `a = 1` are not. */
static bool is_command(const Scanner *scanner, const char *word)
{
    const char *at = scanner->at + strlen(word);
    size_t gap = strspn(at, " \t");
    at += gap;
    if (!gap || !*at || strchr("=(,;\n%#", *at) || is_continuation(at) ||
        map_has(scanner->routine->assigned, word))
        return false;
    size_t symbol = strspn(at, "+-*/\\^.<>=~!&|:");
    return !symbol || (!g_ascii_isspace(at[symbol]) && at[symbol - 1] != '=');
}

static Expr *parse_command(Scanner *scanner)
{
    const char *name = scan_name(scanner);
    List *words = list_new();
    while (!at_statement_end(scanner)) {
        GString *word = text_new();
        while (*scanner->at && !strchr(" \t,;\n%", *scanner->at)) {
            if (*scanner->at == '\'' || *scanner->at == '"')
                g_string_append(word, scan_string(scanner)->name);
            else
                g_string_append_c(word, *scanner->at++);
        }
        list_add(words, expr_text(word->str));
    }
    return expr_named(OP_APPLY, name, words);
}

static void parse_simple(Scanner *scanner, Builder *at, const char *word)
{
    Expr *value = word && is_command(scanner, word) ? parse_command(scanner) : parse_assignment(scanner);
    if (expr_applies(value, "import")) {
        for (int i = 0; i < value->count; i++)
            list_add(scanner->routine->imports, value->operands[i]->name);
        return;
    }
    Stmt *stmt = emit(at, STMT_ASSIGN);
    /* The old value of `k++` is not wanted. */
    if ((expr_applies(value, "plus") || expr_applies(value, "minus")) &&
        expr_is_op(value->operands[0], OP_ASSIGNED))
        value = value->operands[0];
    stmt->target = expr_is_op(value, OP_ASSIGNED) ? value->operands[0] : NULL;
    stmt->value = stmt->target ? value->operands[1] : value;
    const char *next = peek_word(scanner);
    if (!at_statement_end(scanner) && !(next && is_keyword(next)))
        scan_expected(scanner, "the end of the statement");
}

/* Octave's `do` and `until` are names in MATLAB. */
static bool is_assigned_next(const Scanner *scanner, const char *word)
{
    const char *at = scanner->at + strlen(word);
    return at[strspn(at, " \t")] == '=' || map_has(scanner->routine->assigned, word);
}

/* False at a word that ends the block. */
static bool parse_statement(Scanner *scanner, Builder *at)
{
    static const struct {
        const char *keyword;
        void (*parse)(Scanner *, Builder *);
    } constructs[] = {{"if", parse_if},         {"for", parse_for},
                      {"parfor", parse_for},    {"while", parse_while},
                      {"switch", parse_switch}, {"try", parse_try},
                      {"break", parse_break},   {"continue", parse_continue},
                      {"return", parse_return}, {"unwind_protect", parse_protect},
                      {"global", parse_global}, {"persistent", parse_persistent},
                      {"do", parse_do}};
    const char *word = peek_word(scanner);
    at->span = scan_span(scanner);
    bool is_reserved =
        word && (is_keyword(word) || ((g_str_equal(word, "do") || g_str_equal(word, "until")) &&
                                      !is_assigned_next(scanner, word)));
    if (!is_reserved) {
        parse_simple(scanner, at, word);
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(constructs); i++) {
        if (scan_word(scanner, constructs[i].keyword)) {
            constructs[i].parse(scanner, at);
            return true;
        }
    }
    /* Elsewhere this more likely means that the block lacks its `end`. */
    bool is_inner = scanner->depth > 1 && at->span.column > 1 && g_str_equal(word, "function") &&
                    strstr(scanner->at, "endfunction") && scan_word(scanner, word);
    if (is_inner)
        parse_inner_function(scanner);
    return is_inner;
}

void parse_block(Scanner *scanner, Block *block)
{
    Builder at = {block, {0}};
    scan_deepen(scanner);
    do
        scan_separators(scanner);
    while (*scanner->at && parse_statement(scanner, &at));
    scanner->depth--;
}
