/* Lowers OpenMP's directives to the constructs of ir/openmp.h. Within one, a name that a clause makes private
 * stands for a new variable. */
#include "ir/openmp.h"
#include "front/c/reader.h"
#include "ir/runtime.h"

#include <string.h>

typedef struct {
    Reader *reader;
    const AstNode *node;
    List *decls, *outer; /* each private name, and the variable that it stands for outside */
    Builder last, combining;
    bool is_doubted;
} Construct;

static bool has_word(const AstNode *node, const char *word)
{
    g_auto(GStrv) words = g_strsplit(node->text, " ", -1);
    return g_strv_contains((const char *const *)words, word);
}

static const AstNode *find_clause(const AstNode *directive, const char *name)
{
    for (int i = 1; i < directive->count; i++)
        if (g_str_equal(directive->children[i]->text, name))
            return directive->children[i];
    return NULL;
}

static Var *outer_variable(const Construct *construct, const AstDecl *decl)
{
    int index = list_index(construct->decls, decl);
    return index < 0 ? variable_of(construct->reader, decl) : list_at(construct->outer, index);
}

static void bind_private(Construct *construct, const AstDecl *decl, Var *own)
{
    Reader *reader = construct->reader;
    Var *outer = variable_of(reader, decl);
    own->span = outer->span;
    map_add(reader->modified, own);
    map_add(reader->modified, outer);
    if (is_exposed(reader, outer))
        map_add(reader->exposed, own);
    list_add(construct->decls, decl);
    list_add(construct->outer, outer);
    rebind_variable(reader, decl, own);
}

static Var *privatise(Construct *construct, const AstDecl *decl)
{
    Reader *reader = construct->reader;
    Var *outer = variable_of(reader, decl);
    if (list_has(construct->decls, decl))
        return outer;
    Var *own = var_new(outer->name, type_unqualified(outer->type));
    bool is_variable = own->type->kind == TYPE_ARRAY && has_variable_size(decl->type);
    Expr *length = is_variable ? cell_count(reader, decl->type) : NULL;
    emit_declare(&reader->frame.at, own)->value = length;
    bind_private(construct, decl, own);
    return own;
}

static Expr *array_bytes(Reader *reader, const AstDecl *decl, const Var *array)
{
    return has_variable_size(decl->type)
               ? expr_binary(OP_MUL, cell_count(reader, decl->type), expr_sizeof(array->type->element))
               : expr_sizeof(array->type);
}

static Expr *start_of(Var *array)
{
    return expr_address(expr_element(expr_var(array), expr_zero(&type_int)));
}

static void emit_copy(Reader *reader, Builder *at, const AstDecl *decl, Var *to, Var *from)
{
    if (to->type->kind == TYPE_ARRAY)
        emit_call(at, NULL, runtime_function("memmove"), start_of(to), start_of(from),
                  array_bytes(reader, decl, to), NULL);
    else
        emit_assign(at, expr_var(to), expr_var(from));
}

/* ---- Reductions ---- */

static Expr *combined(const char *op, Expr *whole, Expr *part)
{
    static const struct {
        const char *name;
        Op op;
    } operators[] = {{"+", OP_ADD},    {"-", OP_ADD},     {"*", OP_MUL},  {"&", OP_BIT_AND},
                     {"|", OP_BIT_OR}, {"^", OP_BIT_XOR}, {"&&", OP_AND}, {"||", OP_OR}};
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (g_str_equal(op, operators[i].name))
            return expr_binary(operators[i].op, whole, part);
    Expr *is_better = expr_binary(g_str_equal(op, "max") ? OP_GT : OP_LT, expr_copy(part), expr_copy(whole));
    return expr_select(is_better, part, whole);
}

/* Where combining a value twice changes nothing, each thread starts from the value so far. */
static Expr *starting_value(const char *op, Expr *whole)
{
    return strchr("+-*^", op[0]) ? expr_number(type_unqualified(whole->type), op[0] == '*') : whole;
}

/* For every number in two places of one type. */
static void emit_reduction(Builder start, Builder end, const char *op, Expr *whole, Expr *part, Expr *first,
                           Expr *limit)
{
    if (!limit && part->type->kind != TYPE_ARRAY) {
        emit_assign(&start, expr_copy(part), starting_value(op, expr_copy(whole)));
        emit_assign(&end, expr_copy(whole), combined(op, whole, part));
        return;
    }
    first = first ? first : expr_zero(&type_int);
    limit = limit ? limit : expr_integer(&type_offset, part->type->length);
    Stmt *starting = emit_for(&start, "i", expr_copy(first), expr_copy(limit));
    Stmt *ending = emit_for(&end, "i", first, limit);
    Expr *counter = expr_var(starting->var);
    emit_reduction(inside(starting), inside(ending), op, expr_element(whole, expr_copy(counter)),
                   expr_element(part, expr_copy(counter)), NULL, NULL);
    Map *counters = map_new();
    map_put(counters, starting->var, expr_var(ending->var));
    block_substitute(ending->body, counters);
}

/* The rows of `p[first:length]` are in an array that starts where `p` does. */
static void reduce_section(Construct *construct, const char *op, const AstNode *section, const AstDecl *decl)
{
    Reader *reader = construct->reader;
    Builder *at = &reader->frame.at;
    Var *outer = variable_of(reader, decl);
    Expr *first =
        section->children[1] ? lower_sequenced(reader, section->children[1], NULL) : expr_zero(&type_int);
    first = emit_snapshot(at, "first", expr_convert(&type_offset, first));
    Expr *length = lower_sequenced(reader, section->children[2], NULL);
    Expr *limit = emit_snapshot(at, "limit", expr_binary(OP_ADD, expr_copy(first), length));
    Var *room =
        var_new(arena_format("%s_own", outer->name), type_array(outer->type->element, LENGTH_UNKNOWN));
    emit_declare(at, room)->value = expr_plus(expr_copy(limit), 1);
    bind_private(construct, decl, emit_let(at, outer->name, start_of(room)));
    emit_reduction(*at, construct->combining, op, expr_var(outer), expr_var(room), first, limit);
}

static void reduce(Construct *construct, const char *op, const AstNode *item)
{
    Reader *reader = construct->reader;
    const AstNode *section = NULL;
    for (; item->kind == AST_SECTION; item = item->children[0])
        section = item;
    const AstDecl *decl = item->kind == AST_NAME ? item->decl : NULL;
    const Type *type = decl ? variable_of(reader, decl)->type : NULL;
    bool has_variable_rows = decl && decl->type->element && has_variable_size(decl->type->element);
    if (!type || op[0] == '?' || has_variable_rows ||
        (type_is_pointer(type) && !(section && section->children[2]))) {
        construct->is_doubted = true;
    } else if (type_is_pointer(type)) {
        reduce_section(construct, op, section, decl);
    } else if (section && section->children[2]) {
        Expr *first = section->children[1] ? lower_value(reader, section->children[1]) : expr_zero(&type_int);
        first = emit_snapshot(&reader->frame.at, "first", first);
        Expr *limit = expr_binary(OP_ADD, expr_copy(first), lower_value(reader, section->children[2]));
        limit = emit_snapshot(&reader->frame.at, "limit", limit);
        Var *own = privatise(construct, decl);
        emit_reduction(reader->frame.at, construct->combining, op, expr_var(outer_variable(construct, decl)),
                       expr_var(own), first, limit);
    } else {
        Var *own = privatise(construct, decl);
        emit_reduction(reader->frame.at, construct->combining, op, expr_var(outer_variable(construct, decl)),
                       expr_var(own), NULL,
                       has_variable_size(decl->type) ? cell_count(reader, decl->type) : NULL);
    }
}

/* ---- Clauses ---- */

static void obey_item(Construct *construct, const char *clause, const AstNode *item)
{
    Reader *reader = construct->reader;
    if (g_str_has_prefix(clause, "reduction ")) {
        reduce(construct, clause + strlen("reduction "), item);
        return;
    }
    if (item->kind != AST_NAME || !g_str_has_suffix(clause, "private") || g_str_equal(clause, "copyprivate"))
        return;
    Var *own = privatise(construct, item->decl), *outer = outer_variable(construct, item->decl);
    if (g_str_equal(clause, "firstprivate"))
        emit_copy(reader, &reader->frame.at, item->decl, own, outer);
    else if (g_str_equal(clause, "lastprivate"))
        emit_copy(reader, &construct->last, item->decl, outer, own);
}

static void obey_clauses(Construct *construct)
{
    const AstNode *node = construct->node;
    construct->is_doubted = find_clause(node, "lastprivate ?") || find_clause(node, "filter");
    for (int i = 1; i < node->count; i++)
        for (int j = 0; j < node->children[i]->count; j++)
            obey_item(construct, node->children[i]->text, node->children[i]->children[j]);
}

static void emit_broadcast(Reader *reader, const AstNode *clause)
{
    Directive directive = {DIRECTIVE_BROADCAST};
    Builder copies = {list_new(), reader->frame.at.span};
    for (int i = 0; i < clause->count; i++) {
        Var *var = variable_of(reader, clause->children[i]->decl);
        directive.is_doubted |= !type_is_scalar(var->type);
        if (type_is_scalar(var->type))
            emit_assign(&copies, expr_var(var), expr_var(var));
    }
    emit_construct(&reader->frame.at, directive)->body = copies.block;
}

/* ---- Loops and sections ---- */

static const AstNode *first_statement(const AstNode *loop)
{
    const AstNode *start = loop->children[0];
    while (start && (start->kind == AST_SEQUENCE || start->kind == AST_EVALUATE) && start->count == 1)
        start = start->children[0];
    return start;
}

/* Clang has checked that a loop has the canonical form, which in C++ may also be one over iterators. */
static bool has_plain_counter(const AstNode *loop)
{
    const AstNode *start = loop->kind == AST_FOR ? first_statement(loop) : NULL;
    return start &&
           (start->kind == AST_DECLARATION ? start->decl->body != NULL : start->kind == AST_ASSIGN) &&
           without_conversions(loop->children[1])->kind == AST_BINARY &&
           (loop->children[2]->kind == AST_INCREMENT || loop->children[2]->kind == AST_ASSIGN);
}

static const AstNode *loop_start(const AstNode *loop, const AstDecl **counter)
{
    const AstNode *start = first_statement(loop);
    *counter = start->kind == AST_DECLARATION ? start->decl : start->children[0]->decl;
    return start->kind == AST_DECLARATION ? start->decl->body : start->children[1];
}

static bool names(const AstNode *node, const AstDecl *decl)
{
    node = without_conversions(node);
    return node->kind == AST_LOAD && node->children[0]->kind == AST_NAME && node->children[0]->decl == decl;
}

/* What each trip adds to the counter. */
static Expr *lower_step(Reader *reader, const AstNode *step, const AstDecl *counter)
{
    if (step->kind == AST_INCREMENT)
        return expr_integer(&type_offset, step->op == OP_ADD ? 1 : -1);
    const AstNode *sum = step->op ? step : without_conversions(step->children[1]);
    const AstNode *amount = sum->children[step->op || names(sum->children[0], counter)];
    Expr *value = expr_convert(&type_offset, lower_sequenced(reader, amount, NULL));
    return sum->op == OP_SUB ? expr_binary(OP_SUB, expr_zero(&type_offset), value) : value;
}

static Expr *lower_parameter(Reader *reader, const char *name, Expr *value)
{
    return is_invariant(reader, value) ? value : emit_snapshot(&reader->frame.at, name, value);
}

static Expr *advanced(const Expr *first, const Expr *step, Expr *trips)
{
    Expr *distance = expr_binary(OP_MUL, trips, expr_copy(step));
    return type_is_pointer(first->type)
               ? expr_address(expr_element(expr_copy(first), distance))
               : expr_binary(OP_ADD, expr_convert(&type_offset, expr_copy(first)), distance);
}

/* Negative for some loops that make none. */
static Expr *trip_count(const Expr *first, Expr *bound, const Expr *step, bool is_inclusive)
{
    Expr *span = type_is_pointer(first->type)
                     ? expr_op(OP_DISTANCE, &type_offset, bound, expr_copy(first), NULL)
                     : expr_binary(OP_SUB, expr_convert(&type_offset, bound),
                                   expr_convert(&type_offset, expr_copy(first)));
    span = expr_binary(OP_ADD, span, expr_copy(step));
    if (!is_inclusive && step->kind == EXPR_INTEGER)
        span = expr_plus(span, step->integer > 0 ? -1 : 1);
    else if (!is_inclusive)
        span = expr_binary(OP_SUB, span,
                           expr_select(expr_binary(OP_GT, expr_copy(step), expr_zero(step->type)),
                                       expr_integer(&type_offset, 1), expr_integer(&type_offset, -1)));
    return expr_binary(OP_DIV, span, expr_copy(step));
}

/* OpenMP counts the trips before the first. */
static void lower_trips(Construct *construct, const AstNode *node, Directive directive)
{
    Reader *reader = construct->reader;
    Frame *frame = &reader->frame;
    const AstDecl *decl = NULL;
    const AstNode *start = loop_start(node, &decl), *test = without_conversions(node->children[1]);
    const Type *type = type_unqualified(variable_of(reader, decl)->type);
    Expr *first = lower_parameter(reader, "first", converted(type, lower_sequenced(reader, start, NULL)));
    Expr *bound = lower_sequenced(reader, test->children[names(test->children[0], decl)], NULL);
    bound = lower_parameter(reader, "bound", converted(type, bound));
    Expr *step = lower_parameter(reader, "step", lower_step(reader, node->children[2], decl));
    bool is_inclusive = test->op == OP_LE || test->op == OP_GE,
         is_read_later = list_has(construct->decls, decl);
    Var *variable = privatise(construct, decl);
    Expr *trips = trip_count(first, expr_copy(bound), step, is_inclusive);

    bool is_plain = expr_is_number(step, 1) && type->kind == TYPE_INTEGER && !is_exposed(reader, variable) &&
                    type->bytes >= (type->is_unsigned ? type_size.bytes : type_int.bytes);
    Stmt *loop = is_plain
                     ? emit_for(&frame->at, variable->name, expr_copy(first), expr_plus(bound, is_inclusive))
                     : emit_for(&frame->at, "trip", expr_zero(&type_int), expr_copy(trips));
    loop->directive = arena_copy(&directive, sizeof directive);
    loop->span = span_of(node->position);
    if (is_plain) {
        loop->var->span = variable->span;
        rebind_variable(reader, decl, loop->var);
    } else {
        emit_assign(&(Builder){loop->body, loop->span}, expr_var(variable),
                    advanced(first, step, expr_var(loop->var)));
    }
    lower_loop_body(reader, node->children[3], loop);
    rebind_variable(reader, decl, variable);
    if (is_read_later && list_length(construct->last.block))
        emit_assign(&frame->at, expr_var(variable), advanced(first, step, trips));
}

static void lower_sections(Reader *reader, const AstNode *compound, bool is_doubted)
{
    Stmt *loop = NULL;
    for (int i = 0; i < compound->count; i++) {
        const AstNode *section = compound->children[i];
        bool is_marked = section->kind == AST_OPENMP && g_str_equal(section->text, "section");
        lower_body(reader, is_marked ? section->children[0] : section,
                   emit_section(&reader->frame.at, &loop));
        ((Directive *)loop->directive)->is_doubted = is_doubted;
    }
}

/* ---- Constructs ---- */

static bool shares_loop(const AstNode *node)
{
    return has_word(node, "for") || has_word(node, "loop");
}

static const AstNode *statement_of(const AstNode *node)
{
    const AstNode *statement = node->children[0];
    while (shares_loop(node) && statement->kind == AST_COMPOUND && statement->count == 1)
        statement = statement->children[0];
    return statement;
}

static void emit_epilogue(Reader *reader, DirectiveKind kind, const Builder *statements)
{
    if (list_length(statements->block))
        emit_construct(&reader->frame.at, (Directive){kind})->body = statements->block;
}

/* The private variables and the statement, at the current place. Returns whether a clause is not obeyed. */
static bool lower_contents(Reader *reader, const AstNode *node)
{
    Span span = reader->frame.at.span;
    Construct construct = {reader, node, list_new(), list_new(), {list_new(), span}, {list_new(), span}};
    obey_clauses(&construct);
    const AstNode *statement = statement_of(node);
    if (shares_loop(node) && has_plain_counter(statement))
        lower_trips(&construct, statement,
                    (Directive){DIRECTIVE_TRIPS, .is_balanced = find_clause(node, "schedule uneven"),
                                .is_doubted = construct.is_doubted});
    else if (has_word(node, "sections"))
        lower_sections(reader, statement, construct.is_doubted);
    else
        lower_body(reader, statement, reader->frame.at.block);
    emit_epilogue(reader, DIRECTIVE_LAST, &construct.last);
    emit_epilogue(reader, DIRECTIVE_CRITICAL, &construct.combining);
    FOR_EACH (const AstDecl, decl, construct.decls)
        rebind_variable(reader, decl, list_at(construct.outer, decl_index));
    return construct.is_doubted;
}

static Expr *lower_clause(Reader *reader, const AstNode *node, const char *name)
{
    const AstNode *clause = find_clause(node, name);
    return clause ? lower_sequenced(reader, clause->children[0], NULL) : NULL;
}

void lower_directive(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    Block *outer = frame->at.block;
    Stmt *construct = NULL;
    bool is_region = has_word(node, "parallel");
    if (is_region) {
        Expr *condition = lower_clause(reader, node, "if");
        List *request = emit_team_request(&frame->at, condition, lower_clause(reader, node, "num_threads"));
        construct = emit_construct(&frame->at, (Directive){DIRECTIVE_REGION});
        construct->arguments = request;
        divert(reader, construct->body);
    }
    Directive inner = {.is_nowait = is_region || find_clause(node, "nowait")};
    bool is_construct = directive_kind_among(
        arena_adopt(g_strsplit(node->text, " ", -1), (GDestroyNotify)g_strfreev), &inner.kind);
    /* One thread makes all the trips of a loop that can't be counted here. */
    if (shares_loop(node) && !has_plain_counter(statement_of(node)))
        inner.kind = DIRECTIVE_SINGLE;
    if (is_construct)
        construct = emit_construct(&frame->at, inner);
    else if (!is_region)
        construct = emit(&frame->at, STMT_BLOCK);
    divert(reader, construct->body);
    bool is_doubted = lower_contents(reader, node);
    if (construct->directive)
        ((Directive *)construct->directive)->is_doubted = is_doubted;
    frame->function->has_directives |= construct->directive != NULL;
    divert(reader, outer);
    if (find_clause(node, "copyprivate"))
        emit_broadcast(reader, find_clause(node, "copyprivate"));
}
