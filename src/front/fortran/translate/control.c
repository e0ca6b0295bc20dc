/* Statements in turn, and the constructs that choose among them or give them names. */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/text.h"
#include "front/fortran/translate/values/values.h"
#include "ir/runtime.h"

static void translate_if(Translator *t, const Statement *statement)
{
    Expr *condition = translate_scalar(t, statement->a);
    Stmt *choice = emit_if(&t->at, condition);
    translate_statements(t, statement->body, choice->body);
    translate_statements(t, statement->other, choice->other);
}

/* Either may be NULL. */
static Expr *joined(Op op, Expr *a, Expr *b)
{
    return b ? join_conditions(op, a, b) : a;
}

static Expr *compared(Translator *t, Op op, const Expr *selector, const Node *value)
{
    return value ? expr_binary(op, expr_copy(selector), translate_integer(t, value)) : NULL;
}

static Expr *case_test(Translator *t, const Expr *selector, const Statement *branch)
{
    Expr *test = NULL;
    FOR_EACH (const Node, item, branch->items) {
        Expr *match = NULL;
        if (item->kind == NODE_LOGICAL)
            match = item->integer ? expr_copy(selector) : expr_not(expr_copy(selector));
        else if (item->kind == NODE_RANGE)
            match =
                joined(OP_AND, compared(t, OP_GE, selector, item->a), compared(t, OP_LE, selector, item->b));
        else
            match = compared(t, OP_EQ, selector, item);
        test = joined(OP_OR, test, match);
    }
    return test ? test : expr_integer(&type_int, 1);
}

static void take_label(Translator *t, const Statement *statement)
{
    t->at.span = statement->span;
    if (statement->label && map_has(t->control->survey->targets, GINT_TO_POINTER(statement->label)))
        place_label(t, statement->label);
}

static void take_comment(Translator *t, const Statement *statement)
{
    const char *waiting = t->control->comment;
    if (statement->comment)
        t->control->comment =
            waiting ? arena_format("%s\n%s", waiting, statement->comment) : statement->comment;
}

static void translate_statement(Translator *t, const Statement *statement);

/* Translates a branch under its test, and moves on to where the next test goes. */
static void translate_branch(Translator *t, const Statement *branch, Expr *test)
{
    Stmt *choice = emit_if(&t->at, test);
    choice->span = branch->span;
    translate_statements(t, list_of((void *)branch), choice->body);
    t->at.block = choice->other;
}

static bool is_default(const Statement *branch)
{
    return !list_length(branch->items) && !branch->spec;
}

/* The default, and any label of the END SELECT. */
static void translate_rest(Translator *t, const Statement *select, Block *outer)
{
    FOR_EACH (const Statement, branch, select->body)
        if (branch->kind == STATEMENT_CASE && is_default(branch))
            translate_statement(t, branch);
    t->at.block = outer;
    FOR_EACH (const Statement, other, select->body)
        if (other->kind != STATEMENT_CASE)
            translate_statement(t, other);
}

static void translate_select_case(Translator *t, const Statement *select)
{
    Block *outer = t->at.block;
    bool is_text = select->a->type->class == DATA_CHARACTER;
    Expr *selector = is_text ? NULL : translate_integer(t, select->a);
    if (selector && selector->kind != EXPR_VAR)
        selector = emit_snapshot(&t->at, "selector", selector);
    FOR_EACH (const Statement, branch, select->body) {
        if (branch->kind != STATEMENT_CASE || is_default(branch))
            continue;
        Block *cleanup = open_cleanup(t);
        Expr *test = is_text ? translate_text_case(t, select->a, branch) : case_test(t, selector, branch);
        close_cleanup(t, cleanup);
        translate_branch(t, branch, test);
    }
    translate_rest(t, select, outer);
}

static Symbol *guard_name(const Statement *guard)
{
    return guard->scope ? list_at(guard->scope->symbols, 0) : NULL;
}

static const DataType *guard_type(const Statement *guard)
{
    return guard_name(guard) ? guard_name(guard)->type : NULL;
}

/* A TYPE IS comes before any CLASS IS, and an extension before its parent. */
static int guard_priority(const Statement *guard)
{
    const DataType *type = guard_type(guard);
    int depth = 0;
    for (const Symbol *derived = type->derived; derived; derived = derived->parent)
        depth++;
    return type->is_polymorphic ? depth : G_MAXINT;
}

static int compare_guards(const void *a, const void *b, void *unused)
{
    (void)unused;
    int first = guard_priority(*(const Statement *const *)a);
    int second = guard_priority(*(const Statement *const *)b);
    return (first < second) - (first > second);
}

/* Evaluates a selector that is not a variable once, and makes the guards' names stand for the result. */
static const Node *named_selector(Translator *t, const Statement *select, const Node *selector)
{
    if (node_is_designator(selector))
        return selector;
    Symbol *value = NEW(Symbol, SYMBOL_VARIABLE, "selector", selector->span, .type = selector->type,
                        .shape = selector->rank ? SHAPE_ASSOCIATED : SHAPE_SCALAR, .rank = selector->rank,
                        .selector = (Node *)selector);
    translate_association(t, value);
    Node *name =
        NEW(Node, NODE_VARIABLE, selector->rank, selector->span, .type = selector->type, .symbol = value);
    FOR_EACH (const Statement, guard, select->body)
        if (guard_name(guard))
            guard_name(guard)->selector = name;
    return name;
}

static void translate_select_type(Translator *t, const Statement *select)
{
    const Node *selector = select->a->kind == NODE_KEYWORD ? select->a->a : select->a;
    List *guards = list_new();
    bool is_known = selector->type->class == DATA_DERIVED;
    FOR_EACH (const Statement, guard, select->body)
        if (guard->kind == STATEMENT_CASE && !is_default(guard)) {
            is_known &= guard_type(guard) && guard_type(guard)->class == DATA_DERIVED;
            list_add(guards, guard);
        }
    if (!is_known) {
        refuse(t, select->span,
               "declare the selector as the CLASS of a type whose source is given, or pass it an object of "
               "such a type",
               "SELECT TYPE is on an object of an unlimited or unknown class");
        return;
    }
    list_sort(guards, compare_guards, NULL);
    Block *outer = t->at.block;
    selector = named_selector(t, select, selector);
    const Type *type = type_described(element_type(t, selector->type), selector->rank, true);
    const Expr *object =
        selector->rank ? translate_target(t, selector, type) : translate_reference(t, selector);
    FOR_EACH (const Statement, guard, guards) {
        const DataType *tested = guard_type(guard);
        translate_branch(t, guard,
                         expr_type_test(tested->is_polymorphic ? OP_EXTENDS : OP_IS_TYPE, expr_copy(object),
                                        element_type(t, tested)));
    }
    translate_rest(t, select, outer);
}

static void translate_associations(Translator *t, const Statement *construct)
{
    FOR_EACH (const Symbol, name, construct->scope ? construct->scope->symbols : NULL)
        if (name->selector)
            translate_association(t, name);
    translate_statements(t, construct->body, t->at.block);
}

static void check_data_statement(Translator *t, const Statement *statement)
{
    const Node *target = statement->kind == STATEMENT_ASSIGN ? statement->a : NULL;
    if (target)
        check_finalisation(t, target->type);
    FOR_EACH (const Node, item, statement->kind == STATEMENT_DEALLOCATE ? statement->items : NULL)
        check_finalisation(t, item->type);
    const Storage *storage =
        target && target->kind == NODE_VARIABLE ? map_get(t->storage, target->symbol) : NULL;
    if (storage && storage->place && is_counter(t, storage->place))
        refuse(t, statement->span, "use DO WHILE for a loop whose variable changes",
               "the DO variable '%s' is assigned inside its loop", target->symbol->name);
}

/* `result = f(x); y = result` is `y = f(x)`. */
static void call_into_variable(Block *block)
{
    int length = list_length(block);
    const Stmt *declaration = list_at(block, length - 3), *copy = list_last(block);
    Stmt *call = list_at(block, length - 2);
    if (!declaration || declaration->kind != STMT_DECLARE || call->kind != STMT_CALL ||
        stmt_assigned(call) != declaration->var || copy->kind != STMT_ASSIGN || !stmt_assigned(copy) ||
        copy->value->kind != EXPR_VAR || copy->value->var != declaration->var ||
        !type_is_scalar(copy->value->type) || type_is_pointer(copy->value->type))
        return;
    call->target = copy->target;
    list_truncate(block, length - 3);
    list_add(block, call);
}

/* Repeats the statement for each FORMAT whose label the variable may hold. False if it has no such format. */
static bool translate_assigned_format(Translator *t, const Statement *statement)
{
    const Node *format = statement->kind == STATEMENT_IO ? find_specifier(statement, "fmt") : NULL;
    if (!format || format->kind != NODE_VARIABLE || format->rank || !format->type ||
        format->type->class != DATA_INTEGER)
        return false;
    const Survey *survey = t->control->survey;
    Builder outer = t->at;
    FOR_EACH (void, label, survey->assigned) {
        if (map_has(survey->holders, label))
            continue;
        Statement *copy = arena_copy(statement, sizeof *statement);
        copy->values = list_new();
        Node *named = NEW(Node, NODE_LABEL, .span = format->span, .integer = GPOINTER_TO_INT(label));
        FOR_EACH (Node, value, statement->values)
            list_add(copy->values, value->a == format
                                       ? NEW(Node, NODE_KEYWORD, 0, value->span, value->text, named)
                                       : value);
        const Stmt *choice = emit_if(
            &t->at, expr_binary(OP_EQ, translate_scalar(t, format), expr_integer(&type_int, named->integer)));
        Nest nest = enter(t, choice->body);
        translate_text_statement(t, copy);
        leave(t, nest);
        t->at.block = choice->other;
    }
    emit_failure(&t->at, "no format has been assigned");
    t->at = outer;
    return true;
}

static void translate_action(Translator *t, const Statement *statement)
{
    int start = list_length(t->at.block);
    check_data_statement(t, statement);
    if (translate_assigned_format(t, statement))
        return;
    if (translate_text_statement(t, statement) || translate_data_statement(t, statement)) {
        if (statement->kind == STATEMENT_ASSIGN && list_length(t->at.block) >= start + 3)
            call_into_variable(t->at.block);
    } else if (statement->kind == STATEMENT_CALL && statement->a->kind == NODE_CALL) {
        translate_call(t, statement->a);
    } else {
        const char *name = statement->kind == STATEMENT_SELECT_RANK ? "SELECT RANK"
                           : statement->kind == STATEMENT_CALL      ? statement->a->text
                                                                    : statement->name;
        refuse(t, statement->span, "move it to a routine that needs no derivative", "%s is not supported",
               name ? name : "this statement");
    }
}

static void translate_by_kind(Translator *t, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_IF:
        translate_if(t, statement);
        break;
    case STATEMENT_DO:
        translate_do(t, statement);
        break;
    case STATEMENT_CONCURRENT:
        translate_concurrent(t, statement);
        break;
    case STATEMENT_SELECT_CASE:
        translate_select_case(t, statement);
        break;
    case STATEMENT_SELECT_TYPE:
        translate_select_type(t, statement);
        break;
    case STATEMENT_BLOCK:
        if (statement->scope)
            enter_scope(t, statement->scope);
        translate_statements(t, statement->body, t->at.block);
        break;
    case STATEMENT_CASE:
    case STATEMENT_ASSOCIATE:
        translate_associations(t, statement);
        break;
    case STATEMENT_OPENMP:
        translate_openmp(t, statement);
        break;
    case STATEMENT_CONTINUE:
        break;
    default:
        if (statement->kind >= STATEMENT_EXIT && statement->kind <= STATEMENT_RETURN)
            translate_jump(t, statement);
        else
            translate_action(t, statement);
    }
}

/* No jump may pass the declaration of an array of unknown length, which also ends its life in the block. */
static void enclose_variable_arrays(Translator *t, int start)
{
    Block *block = t->at.block;
    bool has_array = false;
    for (int i = start; i < list_length(block); i++) {
        const Stmt *stmt = list_at(block, i);
        has_array |= stmt->kind == STMT_DECLARE && stmt->value;
    }
    if (!has_array)
        return;
    Block *inner = list_new();
    for (int i = start; i < list_length(block); i++)
        list_add(inner, list_at(block, i));
    list_truncate(block, start);
    emit(&t->at, STMT_BLOCK)->body = inner;
}

/* Returns whether a statement from `start` on could take it. */
static bool attach_comment(const Block *block, int start, const char *comment)
{
    for (int i = start; i < list_length(block); i++) {
        Stmt *stmt = list_at(block, i);
        if (stmt->kind != STMT_DECLARE && stmt->kind != STMT_LABEL) {
            move_comment(&(Stmt){.comment = comment}, stmt);
            return true;
        }
    }
    return false;
}

static void translate_statement(Translator *t, const Statement *statement)
{
    Control *control = t->control;
    if (statement->kind == STATEMENT_ENTRY && statement == control->signature->procedure->entry)
        list_add(t->at.block, control->entry);
    if (statement->kind < STATEMENT_ASSIGN || t->function->unreadable)
        return;
    take_label(t, statement);
    take_comment(t, statement);
    const char *comment = g_steal_pointer(&control->comment);
    int start = list_length(t->at.block);
    Block *unconditional = statement->is_conditional ? enter_conditional(t) : NULL;
    Block *outer = open_cleanup(t);
    Frame frame = {statement, t->cleanup, .outer = control->frame};
    control->frame = &frame;
    translate_by_kind(t, statement);
    control->frame = frame.outer;
    t->at.span = statement->span;
    if (frame.end)
        list_add(t->at.block, frame.end);
    close_cleanup(t, outer);
    if (unconditional)
        leave_conditional(t, unconditional);
    if (comment && !attach_comment(t->at.block, start, comment))
        control->comment = comment;
    enclose_variable_arrays(t, start);
}

void translate_statements(Translator *t, const List *statements, Block *into)
{
    Builder outer = t->at;
    t->at.block = into;
    FOR_EACH (const Statement, statement, statements)
        translate_statement(t, statement);
    t->at = outer;
}
