/* Reads the statements and definitions of the IR's text.
 *
 * A function or global may be mentioned before it is declared, so whatever can mention one is skipped at
 * first and read once all are known.
 */
#include "ir/text.h"
#include "ir/text_reader.h"
#include "ir/verify.h"

#include <string.h>

typedef struct Postponed Postponed;
typedef void PartParser(TextReader *reader, const Postponed *part);

struct Postponed {
    PartParser *parse;
    int at;      /* its first token */
    void *owner; /* that it is a part of */
    Map *locals;
};

static void parse_block(TextReader *reader, Block *block);

static void define(TextReader *reader, Map *table, const Token *name, const void *thing)
{
    if (map_has(table, name->text))
        tokens_fail(reader->tokens, name->span, "'%s' is declared twice", name->text);
    map_put(table, name->text, thing);
}

/* variable: NAME ":" type ("align" BYTES)? */
static Var *parse_variable(TextReader *reader, Map *table, VarKind kind, bool is_linear)
{
    const Token *name = token_take(reader->tokens, TOKEN_NAME, "the name of a variable");
    token_expect(reader->tokens, ":");
    Var *var = NEW(Var, .name = text_wish(name), .type = parse_type(reader), .kind = kind, .span = name->span,
                   .is_linear = is_linear);
    var->alignment = (int)parse_attribute(reader, "align", INT_MAX);
    define(reader, table, name, var);
    return var;
}

/* local: ("var" | "temp")? variable, where a `temp` is not the user's own */
static Var *parse_local(TextReader *reader, bool is_linear)
{
    bool is_generated = !token_accept(reader->tokens, "var") && token_accept(reader->tokens, "temp");
    Var *var = parse_variable(reader, reader->locals, VAR_LOCAL, is_linear);
    if (is_generated)
        var->span = (Span){0};
    return var;
}

/* The expression, if any, that comes before the sign. */
static Expr *parse_optional(TextReader *reader, const char *sign)
{
    return token_is(token_peek(reader->tokens, 0), sign) ? NULL : parse_expr(reader);
}

static bool has_assignment_sign(const Tokens *tokens)
{
    int depth = 0;
    for (int ahead = 0;; ahead++) {
        const Token *token = token_peek(tokens, ahead);
        depth += token_is(token, "(") - token_is(token, ")");
        if (token->kind == TOKEN_END || token_is(token, ";") || (!depth && token_is(token, "=")))
            return token_is(token, "=");
    }
}

/* "call" (TARGET? ("," SHADOW)? "=")? callee list */
static void parse_call(TextReader *reader, Stmt *call)
{
    if (has_assignment_sign(reader->tokens)) {
        call->target = parse_optional(reader, ",");
        call->shadow = token_accept(reader->tokens, ",") ? parse_expr(reader) : NULL;
        token_expect(reader->tokens, "=");
    }
    call->value = parse_callee(reader);
    call->arguments = parse_expr_list(reader);
}

/* local "from" expr "to" expr "reversed"? "simd"? ("sums" NAME , ...)? */
static void parse_range(TextReader *reader, Stmt *loop)
{
    Tokens *tokens = reader->tokens;
    loop->var = parse_local(reader, token_accept(tokens, "linear"));
    token_expect(tokens, "from");
    loop->value = parse_expr(reader);
    token_expect(tokens, "to");
    loop->limit = parse_expr(reader);
    loop->is_reversed = token_accept(tokens, "reversed");
    loop->is_simd = token_accept(tokens, "simd");
    loop->reductions = list_new();
    while (token_accept(tokens, list_length(loop->reductions) ? "," : "sums"))
        list_add(loop->reductions, parse_variable_name(reader));
}

/* "if" expr block ("else" block)? | "loop" label? expr? block ("step" block)? | "for" label? range block |
 * "block" label? block */
static void parse_compound(TextReader *reader, Stmt *stmt)
{
    if (stmt->kind != STMT_IF && token_accept(reader->tokens, "#")) {
        const Token *label = token_take(reader->tokens, TOKEN_NAME, "a label");
        stmt->name = strcmp(text_wish(label), "L") == 0 ? NULL : text_wish(label);
        define(reader, reader->labels, label, stmt);
    }
    if (stmt->kind == STMT_FOR)
        parse_range(reader, stmt);
    else if (stmt->kind != STMT_BLOCK)
        stmt->value = parse_optional(reader, "{");
    parse_block(reader, stmt->body);
    if (stmt->other && token_accept(reader->tokens, stmt->kind == STMT_IF ? "else" : "step"))
        parse_block(reader, stmt->other);
}

/* label: "#" NAME */
static Stmt *parse_label(TextReader *reader)
{
    token_expect(reader->tokens, "#");
    const Token *label = token_take(reader->tokens, TOKEN_NAME, "a label");
    if (!map_has(reader->labels, label->text))
        tokens_fail(reader->tokens, label->span, "nothing has the label '%s'", label->text);
    return map_get(reader->labels, label->text);
}

static StmtKind parse_statement_kind(Tokens *tokens)
{
    static const char *const keywords[] = {
        [STMT_CALL] = "call",         [STMT_IF] = "if",        [STMT_LOOP] = "loop",
        [STMT_FOR] = "for",           [STMT_BLOCK] = "block",  [STMT_BREAK] = "break",
        [STMT_CONTINUE] = "continue", [STMT_RETURN] = "return"};
    for (StmtKind kind = STMT_CALL; kind <= STMT_RETURN; kind++)
        if (token_accept(tokens, keywords[kind]))
            return kind;
    const Token *first = token_peek(tokens, 0);
    return token_is(first, "var") || token_is(first, "temp") ? STMT_DECLARE : STMT_ASSIGN;
}

/* statement: compound | "linear"? (local ("length" expr)? | expr "=" expr | call) ";" |
 *            ("break" | "continue") label ";" | "return" expr? ";" */
static void parse_statement(TextReader *reader, Block *block)
{
    Tokens *tokens = reader->tokens;
    const Token *first = token_peek(tokens, 0);
    bool is_linear = token_accept(tokens, "linear");
    Stmt *stmt = emit(&(Builder){block, first->span}, parse_statement_kind(tokens));
    stmt->comment = first->comment;
    stmt->is_linear = is_linear && stmt->kind != STMT_DECLARE;
    switch (stmt->kind) {
    case STMT_DECLARE:
        stmt->var = parse_local(reader, is_linear);
        stmt->value = token_accept(tokens, "length") ? parse_expr(reader) : NULL;
        break;
    case STMT_ASSIGN:
        stmt->target = parse_expr(reader);
        token_expect(tokens, "=");
        stmt->value = parse_expr(reader);
        break;
    case STMT_CALL:
        parse_call(reader, stmt);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        stmt->construct = parse_label(reader);
        break;
    case STMT_RETURN:
        stmt->value = parse_optional(reader, ";");
        break;
    default:
        parse_compound(reader, stmt);
        return;
    }
    token_expect(tokens, ";");
}

static void parse_statements(TextReader *reader, Block *block)
{
    Tokens *tokens = reader->tokens;
    token_expect(tokens, "{");
    tokens_descend(tokens);
    while (!tokens->has_failed && !token_is(token_peek(tokens, 0), "}"))
        parse_statement(reader, block);
    tokens->depth--;
}

/* block: "{" statement* "}" */
static void parse_block(TextReader *reader, Block *block)
{
    parse_statements(reader, block);
    token_expect(reader->tokens, "}");
}

/* body: "{" statement* "}" */
static void parse_body(TextReader *reader, const Postponed *part)
{
    Tokens *tokens = reader->tokens;
    Function *function = part->owner;
    reader->labels = map_new_by_text();
    parse_statements(reader, function->body);
    token_expect(tokens, "}");
}

static void parse_shape(TextReader *reader, const Postponed *part)
{
    ((Var *)part->owner)->shape = parse_expr_list(reader);
}

/* ("in" "@" NAME)? ("=" expr)? ";" */
static void parse_initial(TextReader *reader, const Postponed *part)
{
    Var *global = part->owner;
    if (token_accept(reader->tokens, "in")) {
        const Expr *enclosing = parse_callee(reader);
        if (enclosing->kind != EXPR_FUNCTION)
            tokens_fail(reader->tokens, global->span, "a static local is in a function");
        else
            global->enclosing = enclosing->function;
    }
    global->initial = token_accept(reader->tokens, "=") ? parse_expr(reader) : NULL;
    token_expect(reader->tokens, ";");
}

/* "{" (PROLOGUE_LINE | "@" NAME)* "}" */
static void parse_contents(TextReader *reader, const Postponed *part)
{
    Tokens *tokens = reader->tokens;
    SourceFile *file = part->owner;
    token_expect(tokens, "{");
    while (!tokens->has_failed && !token_accept(tokens, "}")) {
        Span span = token_peek(tokens, 0)->span;
        if (!token_is(token_peek(tokens, 0), "@")) {
            list_add(file->prologue, token_unquoted(tokens));
            continue;
        }
        const Expr *item = parse_callee(reader);
        bool is_function = item->kind == EXPR_FUNCTION;
        SourceFile **home = is_function ? &item->function->file : &item->var->file;
        if (is_function ? item->function->is_library : item->var->is_library)
            tokens_fail(tokens, span, "a file can't define what a library does");
        *home = *home ? *home : file;
        list_add(is_function ? file->functions : file->globals,
                 is_function ? (void *)item->function : item->var);
    }
}

/* Skips to just after the first `last` that is outside all brackets. */
static void postpone(TextReader *reader, List *postponed, PartParser *parse, void *owner, const char *last)
{
    Tokens *tokens = reader->tokens;
    list_add(postponed, NEW(Postponed, parse, tokens->at, owner, reader->locals));
    for (int depth = 0; token_peek(tokens, 0)->kind != TOKEN_END; tokens->at++) {
        const Token *token = token_peek(tokens, 0);
        depth += token_is(token, "(") + token_is(token, "{") - token_is(token, ")") - token_is(token, "}");
        if (depth <= 0 && token_is(token, last))
            break;
    }
    token_expect(tokens, last);
}

/* "(" ("linear"? variable "overlapping"? ("shape" list)? | "...") , ... ")" */
static void parse_parameters(TextReader *reader, Function *function, List *postponed)
{
    Tokens *tokens = reader->tokens;
    token_expect(tokens, "(");
    for (int i = 0; token_has_item(tokens, i, ")"); i++) {
        if (token_accept(tokens, "...")) {
            function->is_variadic = true;
            continue;
        }
        Var *parameter =
            parse_variable(reader, reader->locals, VAR_PARAMETER, token_accept(tokens, "linear"));
        list_add(function->parameters, parameter);
        parameter->may_overlap = token_accept(tokens, "overlapping");
        if (token_accept(tokens, "shape"))
            postpone(reader, postponed, parse_shape, parameter, ")");
    }
}

/* "function" "@" NAME parameters "->" type ("computes" OPERATION)? ("verbatim" TEXT)? (";" | body) */
static void parse_function(TextReader *reader, Function *function, List *postponed)
{
    Tokens *tokens = reader->tokens;
    token_expect(tokens, "@");
    const Token *name = token_take(tokens, TOKEN_NAME, "the name of a function");
    function->name = text_wish(name);
    function->span = name->span;
    define(reader, reader->functions, name, function);
    parse_parameters(reader, function, postponed);
    token_expect(tokens, "->");
    function->result = parse_type(reader);
    if (token_accept(tokens, "computes")) {
        const Token *op = token_take(tokens, TOKEN_NAME, "an operation");
        function->op = op_named(op->text);
        if (!function->op)
            tokens_fail(tokens, op->span, "'%s' is not an operation", op->text);
    }
    if (token_accept(tokens, "verbatim"))
        function->verbatim = NEW(Verbatim, token_unquoted(tokens));
    if (!token_accept(tokens, ";")) {
        function->body = list_new();
        postpone(reader, postponed, parse_body, function, "}");
    }
}

/* item: "private"? "library"? ("noreturn"? function | "thread_local"? "linear"? "global" "@" variable initial
 * | record) | "file" PATH contents */
static void parse_item(TextReader *reader, Program *program, List *postponed)
{
    Tokens *tokens = reader->tokens;
    const char *comment = token_peek(tokens, 0)->comment;
    bool is_private = token_accept(tokens, "private"), is_library = token_accept(tokens, "library");
    bool is_noreturn = token_accept(tokens, "noreturn"),
         is_thread_local = token_accept(tokens, "thread_local");
    bool is_linear = token_accept(tokens, "linear");
    reader->locals = map_new_by_text();
    if (token_accept(tokens, "function")) {
        Function *function =
            NEW(Function, .parameters = list_new(), .comment = comment, .is_private = is_private,
                .is_library = is_library, .is_noreturn = is_noreturn);
        list_add(program->functions, function);
        parse_function(reader, function, postponed);
    } else if (token_accept(tokens, "global")) {
        token_expect(tokens, "@");
        Var *global = parse_variable(reader, reader->globals, VAR_GLOBAL, is_linear);
        global->comment = comment;
        global->is_private = is_private;
        global->is_library = is_library;
        global->is_thread_local = is_thread_local;
        list_add(program->globals, global);
        postpone(reader, postponed, parse_initial, global, ";");
    } else if (token_accept(tokens, "file")) {
        SourceFile *file = NEW(SourceFile, token_unquoted(tokens), list_new(), list_new(), list_new());
        list_add(program->files, file);
        postpone(reader, postponed, parse_contents, file, "}");
    } else if (token_is(token_peek(tokens, 0), "struct") || token_is(token_peek(tokens, 0), "union")) {
        parse_record(reader, is_library);
    } else {
        tokens_fail(tokens, token_peek(tokens, 0)->span, "expected a function, global, record or file");
    }
}

static void verify_program(Tokens *tokens, const Program *program)
{
    FOR_EACH (const Var, global, program->globals) {
        const char *fault = tokens->has_failed ? NULL : ir_verify_global(global);
        if (fault)
            tokens_fail(tokens, global->span, "%s", fault);
    }
    FOR_EACH (const Function, function, program->functions) {
        Span position;
        const char *fault = tokens->has_failed ? NULL : ir_find_fault(function, &position);
        if (fault)
            tokens_fail(tokens, position, "%s", fault);
    }
}

Program *ir_read_text(const char *path, const char *text, Diagnostics *diags)
{
    Tokens tokens = tokens_split(path, text, diags);
    TextReader reader = {.tokens = &tokens,
                         .records = map_new_by_text(),
                         .aliases = map_new_by_text(),
                         .functions = map_new_by_text(),
                         .globals = map_new_by_text(),
                         .fields = map_new(),
                         .heights = map_new()};
    Program *program = NEW(Program, list_new(), list_new(), list_new());
    List *postponed = list_new();
    while (token_peek(&tokens, 0)->kind != TOKEN_END)
        parse_item(&reader, program, postponed);
    FOR_EACH (const Postponed, part, postponed) {
        tokens.at = part->at;
        reader.locals = part->locals;
        part->parse(&reader, part);
    }
    verify_program(&tokens, program);
    return tokens.has_failed ? NULL : program;
}
