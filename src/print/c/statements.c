/* Blocks, branches, loops and jumps.
 *
 * A jump that `break` or `continue` can't express is a `goto`, always forwards and never into a scope, so a
 * label is known to be needed by the time that its place is reached.
 */
#include "ir/openmp.h"
#include "print/c/idioms.h"
#include "print/c/printer.h"

typedef struct {
    const Stmt *stmt;
    bool has_continue; /* C's `continue` does what STMT_CONTINUE should */
} Loop;

typedef struct {
    Printer *printer;
    Page *page;
    const Usage *usage;
    Loop loop; /* the innermost */
    NameSpace labels;
    Map *exits, *trip_ends; /* the labels of constructs */
} Body;

static void print_block(Body *body, const Block *block, const Stmt *end);

static int open_brace(Body *body, const char *text)
{
    put_line(body->page, text);
    body->printer->held_call = NULL;
    body->page->depth++;
    return scope_open(body->printer->names);
}

static void close_brace(Body *body, int scope)
{
    scope_close(body->printer->names, scope);
    body->page->depth--;
    put(body->page, "}");
}

/* Leaves the line open after the closing brace. */
static void print_braced(Body *body, const char *opening, const Block *block)
{
    int scope = open_brace(body, opening);
    print_block(body, block, NULL);
    close_brace(body, scope);
}

static void print_label(Body *body, const char *label, const Stmt *next)
{
    if (!label)
        return;
    bool marks_next = next && next->kind != STMT_DECLARE && next->kind != STMT_BLOCK && !next->is_simd &&
                      !next->is_threaded && !next->update &&
                      !(stmt_callee(next) && stmt_callee(next)->needs_openmp) && !is_idle(body->usage, next);
    body->page->depth--;
    put(body->page, label);
    put_line(body->page, marks_next ? ":" : ":;");
    body->page->depth++;
}

static void print_goto(Body *body, Map *labels, const Stmt *construct, const char *wish)
{
    if (!map_has(labels, construct))
        map_put(labels, construct, name_unique(body->printer->names, &body->labels, wish));
    put_line(body->page, arena_format("goto %s;", (const char *)map_get(labels, construct)));
}

/* Whether nothing comes between the end of `inner` and that of the block. */
static bool ends_with(const Block *block, const Stmt *inner)
{
    const Stmt *last = list_last(block);
    while (last && last != inner && last->kind == STMT_BLOCK)
        last = list_last(last->body);
    return last == inner;
}

static void print_break(Body *body, const Stmt *construct)
{
    const Stmt *loop = body->loop.stmt;
    bool is_block = construct->kind == STMT_BLOCK;
    if (loop && (construct == loop || (is_block && ends_with(construct->body, loop))))
        put_line(body->page, "break;");
    else if (loop && is_block && body->loop.has_continue && ends_with(loop->body, construct))
        put_line(body->page, "continue;");
    else
        print_goto(body, body->exits, construct, construct->name ? construct->name : "done");
}

static void print_continue(Body *body, const Stmt *construct)
{
    if (construct == body->loop.stmt && body->loop.has_continue) {
        put_line(body->page, "continue;");
        return;
    }
    usage_of_construct(body->usage, construct)->has_trip_label = true;
    print_goto(body, body->trip_ends, construct, "next");
}

static void print_return(Body *body, const Expr *value)
{
    const Type *result = body->printer->routine->function->result;
    put(body->page, "return");
    if (result->kind != TYPE_VOID) {
        put(body->page, " ");
        print_expr(body->printer, as_assigned(body->printer, result, value ? value : expr_zero(result)),
                   BINDS_ANY);
    }
    put_line(body->page, ";");
}

static void print_condition(Body *body, const Expr *condition, bool is_negated)
{
    if (is_negated)
        condition = expr_is_op(condition, OP_NOT) ? condition->operands[0] : expr_not((Expr *)condition);
    print_expr(body->printer, as_condition(condition), BINDS_ANY);
}

static void print_if(Body *body, const Stmt *stmt)
{
    for (;;) {
        bool is_negated = !list_length(stmt->body) && list_length(stmt->other);
        put(body->page, "if (");
        print_condition(body, stmt->value, is_negated);
        print_braced(body, ") {", is_negated ? stmt->other : stmt->body);
        if (is_negated || !list_length(stmt->other))
            break;
        const Stmt *next = list_last(stmt->other);
        if (list_length(stmt->other) > 1 || next->kind != STMT_IF || next->comment) {
            print_braced(body, " else {", stmt->other);
            break;
        }
        put(body->page, " else ");
        stmt = next;
    }
    put_line(body->page, "");
}

static bool declares_variable_length(const Block *block)
{
    FOR_EACH (const Stmt, stmt, block)
        if (stmt->kind == STMT_DECLARE && stmt->value)
            return true;
    return false;
}

/* From the opening brace to the closing one. `test` is left out, since a `do` prints it afterwards. */
static void print_trip(Body *body, const char *opening, const Stmt *loop, const Stmt *test)
{
    const Block *rest = has_step(loop) ? NULL : loop->other;
    Loop outer = body->loop;
    body->loop = (Loop){loop, list_at(rest, 0) == test};
    int scope = open_brace(body, opening);
    const ConstructUsage *construct = usage_of_construct(body->usage, loop);
    /* No jump may pass such a declaration, nor in C++ any with a value. */
    if ((construct->is_continued && declares_variable_length(loop->body)) ||
        (construct->has_trip_label && body->printer->is_cxx)) {
        print_braced(body, "{", loop->body);
        put_line(body->page, "");
    } else {
        print_block(body, loop->body, test);
    }
    print_label(body, map_get(body->trip_ends, loop), list_at(rest, 0) == test ? NULL : list_at(rest, 0));
    print_block(body, rest, test);
    put_c_comment(body->page, test ? test->comment : NULL);
    close_brace(body, scope);
    body->loop = outer;
}

/* `start` is the first clause, or NULL; `declare` is NULL unless that clause declares its variable. */
static void print_stepped_loop(Body *body, const Stmt *loop, const Stmt *declare, const Stmt *start)
{
    int scope = scope_open(body->printer->names);
    put(body->page, "for (" OPEN);
    if (declare)
        print_local(body->printer, declare, start, true);
    else if (start)
        print_effect(body->printer, start);
    put(body->page, loop->value ? ";" GAP : ";");
    if (loop->value)
        print_condition(body, loop->value, false);
    FOR_EACH (const Stmt, step, loop->other) {
        put(body->page, step_index ? ", " : ";" GAP);
        print_effect(body->printer, step);
    }
    print_trip(body, CLOSE ") {", loop, NULL);
    put_line(body->page, "");
    scope_close(body->printer->names, scope);
}

static void print_loop(Body *body, const Stmt *loop)
{
    const Stmt *test = closing_test(body->usage, loop);
    if (test) {
        print_trip(body, "do {", loop, test);
        put(body->page, " while (");
        print_condition(body, test->value, list_length(test->body));
        put_line(body->page, ");");
    } else if (has_step(loop)) {
        print_stepped_loop(body, loop, NULL, NULL);
    } else {
        put(body->page, loop->value ? "while (" : "for (;;");
        if (loop->value)
            print_condition(body, loop->value, false);
        print_trip(body, ") {", loop, NULL);
        put_line(body->page, "");
    }
}

enum { SHORT_ROW = 16 }; /* as a loop over lanes has */

static void print_simd_directive(Body *body, const Stmt *loop)
{
    body->printer->needs.has_simd = true;
    body->printer->needs.has_rows |= loop->is_along_row;
    body->printer->needs.has_short_rows |= guessed_trips(loop) <= SHORT_ROW;
    put(body->page, "#pragma omp simd");
    FOR_EACH (const Var, sum, loop->reductions) {
        put(body->page, sum_index ? ", " : " reduction(+ : ");
        put(body->page, variable_name(body->printer, sum));
    }
    put_line(body->page, list_length(loop->reductions) ? ")" : "");
}

static void print_threads_directive(Body *body, const Stmt *loop)
{
    body->printer->needs.has_threads = true;
    put_format(body->page, "#pragma omp parallel for schedule(%s) num_threads(",
               loop->directive->is_balanced ? "dynamic" : "static");
    print_expr(body->printer, list_at(loop->arguments, 0), BINDS_ANY);
    put_line(body->page, ")");
}

/* The last value of a signed counter, folded where the limit is one more than something. */
static Expr *last_value(const Stmt *loop)
{
    return expr_convert(loop->var->type, expr_plus(loop->limit, -1));
}

static void print_counted_test(Body *body, const Stmt *loop)
{
    const Expr *limit = loop->limit;
    Op op = loop->is_reversed ? OP_GE : OP_LT;
    Expr *bound = loop->is_reversed ? loop->value : loop->limit;
    if (op == OP_LT && !limit->type->is_unsigned && expr_is_op(limit, OP_ADD) &&
        expr_is_number(limit->operands[1], 1)) {
        op = OP_LE;
        bound = limit->operands[0];
    }
    print_condition(body, expr_op(op, &type_int, expr_var(loop->var), bound, NULL), false);
}

static void print_counted_loop(Body *body, const Stmt *loop)
{
    Printer *printer = body->printer;
    const Type *type = type_unqualified(loop->var->type);
    if (loop->is_threaded)
        print_threads_directive(body, loop);
    if (loop->is_simd)
        print_simd_directive(body, loop);
    int scope = scope_open(printer->names);
    const char *counter = name_declare(printer->names, loop->var, loop->var->name, rank_of(loop->var));
    put(body->page, "for (" OPEN);
    print_declarator(printer, type, counter);
    put(body->page, " = ");
    const Expr *start = !loop->is_reversed ? loop->value : type->is_unsigned ? loop->limit : last_value(loop);
    print_initialiser(printer, type, start);
    put(body->page, ";" GAP);
    if (loop->is_reversed && type->is_unsigned) {
        put_format(body->page, "%s-- > ", counter);
        print_expr(printer, loop->value->kind == EXPR_INTEGER ? as_index(loop->value) : loop->value,
                   BINDS_SUM);
        put(body->page, ";");
    } else {
        print_counted_test(body, loop);
        put_format(body->page, ";" GAP "%s%s", counter, loop->is_reversed ? "--" : "++");
    }
    print_trip(body, CLOSE ") {", loop, NULL);
    put_line(body->page, "");
    scope_close(printer->names, scope);
}

static void print_deferred_sum(Body *body, const Stmt *stmt)
{
    const Expr *amount = stmt->value->operands[1];
    put_format(body->page, "%s(" OPEN, name_library(body->printer->names, "adjoin_add"));
    print_expr(body->printer, expr_address(expr_copy(stmt->target)), BINDS_ANY);
    put(body->page, "," GAP);
    print_expr(body->printer, amount, BINDS_ANY);
    put_line(body->page, CLOSE ");");
}

static void print_action(Body *body, const Stmt *stmt)
{
    const Function *optional =
        stmt_callee(stmt) && stmt_callee(stmt)->needs_openmp ? stmt_callee(stmt) : NULL;
    if (stmt->update == UPDATE_DEFERRED) {
        print_deferred_sum(body, stmt);
        return;
    }
    if (stmt->update == UPDATE_ATOMIC) {
        body->printer->needs.has_threads = true;
        const char *pragma =
            expr_is_op(stmt->value, OP_ADD) ? "#pragma omp atomic" : "#pragma omp atomic write";
        /* Before version 13, no pragma keeps g++ from warning about one that it does not know. */
        if (body->printer->is_cxx)
            put_c_directive(body->page, arena_format("#ifdef _OPENMP\n%s\n#endif", pragma));
        else
            put_line(body->page, pragma);
    }
    if (optional)
        put_c_directive(body->page, "#ifdef _OPENMP");
    print_effect(body->printer, stmt);
    put_line(body->page, ";");
    if (optional && stmt->target) {
        put_c_directive(body->page, "#else");
        Expr *value = type_is_floating(stmt->target->type)
                          ? expr_zero(stmt->target->type)
                          : expr_number(stmt->target->type, optional->counts_threads);
        print_action(body, &(Stmt){STMT_ASSIGN, .target = stmt->target, .value = value});
    }
    if (optional)
        put_c_directive(body->page, "#endif");
}

static void print_statement(Body *body, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_CALL:
        print_action(body, stmt);
        break;
    case STMT_IF:
        print_if(body, stmt);
        break;
    case STMT_LOOP:
        print_loop(body, stmt);
        break;
    case STMT_FOR:
        print_counted_loop(body, stmt);
        break;
    case STMT_BLOCK:
        if (needs_scope(body->usage, with_late_declarations(body->usage, stmt->body))) {
            print_braced(body, "{", stmt->body);
            put_line(body->page, "");
        } else {
            print_block(body, stmt->body, NULL);
        }
        break;
    case STMT_BREAK:
        print_break(body, stmt->construct);
        break;
    case STMT_CONTINUE:
        print_continue(body, stmt->construct);
        break;
    case STMT_RETURN:
        print_return(body, stmt->value);
        break;
    default:
        g_assert_not_reached();
    }
}

static void print_comments(Body *body, const Block *block, int at, int count)
{
    for (int i = at; i < at + count; i++)
        put_c_comment(body->page, ((const Stmt *)list_at(block, i))->comment);
}

/* These two print one C statement, and return how many of the block's it stands for. */
static int print_declaration(Body *body, const Block *block, int at)
{
    const Stmt *declare = list_at(block, at), *initial = initial_of(block, at);
    int count = initial ? 2 : 1;
    print_comments(body, block, at, count);
    if (is_call_used_at_once(body->usage, block, at)) {
        body->printer->held_call = initial;
        return count;
    }
    print_local(body->printer, declare, initial, true);
    for (; !initial && continues_declaration(body->usage, block, at + count); count++)
        print_local(body->printer, list_at(block, at + count), NULL, false);
    put_line(body->page, ";");
    print_use_if_unread(body->printer, declare->var);
    return count;
}

static int print_next(Body *body, const Block *block, int at)
{
    const Stmt *stmt = list_at(block, at);
    int start = loop_start_length(body->usage, block, at);
    bool is_skipped = is_idle(body->usage, stmt);
    if (stmt->kind == STMT_DECLARE && !start && !is_skipped)
        return print_declaration(body, block, at);
    print_comments(body, block, at, start + 1);
    const Stmt *last = list_at(block, at + start);
    if (start)
        print_stepped_loop(body, last, start == 2 ? stmt : NULL, list_at(block, at + start - 1));
    else if (!is_skipped)
        print_statement(body, stmt);
    const Stmt *next = list_at(block, at + start + 1);
    /* A final branch may be printed outside the block, as the test of a `do`. */
    bool may_be_test = next && next->kind == STMT_IF && next == list_last(block) && body->loop.stmt;
    print_label(body, map_get(body->exits, last), may_be_test ? NULL : next);
    return start + 1;
}

/* Up to `end`, if that is in the block. */
static void print_block(Body *body, const Block *block, const Stmt *end)
{
    block = with_late_declarations(body->usage, block);
    for (int at = 0; at < list_length(block) && list_at(block, at) != end;)
        at += print_next(body, block, at);
}

void print_body(Printer *printer)
{
    const Function *function = printer->routine->function;
    Body body = {.printer = printer,
                 .page = printer->page,
                 .usage = printer->routine->usage,
                 .labels = name_space_new(),
                 .exits = map_new(),
                 .trip_ends = map_new()};
    print_block(&body, function->body, NULL);
    if (body.usage->can_reach_end && function->result->kind != TYPE_VOID)
        print_return(&body, NULL);
}
