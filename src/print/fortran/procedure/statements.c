/* Executable statements. Locals are declared at the top, where those with one name and scopes that don't meet
 * share a declaration. */
#include "ir/openmp.h"
#include "print/fortran/procedure/printer.h"

#include <math.h>
#include <string.h>

/* The names that the jumps out of a loop or block need. */
typedef struct {
    const char *name;
    const char *trip; /* of a block around a loop's body, which its `other` follows */
} Construct;

/* ---- Names ---- */

static bool has_own_shape(const Printer *p, const Var *var)
{
    return map_has(p->allocated, var) || var == p->result || var->type->kind == TYPE_ARRAY || var->shape;
}

/* Returns the list that the variable goes back to when its scope ends; NULL if it shares with none. */
static List *name_local(Printer *p, Map *idle, const Var *var)
{
    List *alike = NULL;
    if (!has_own_shape(p, var) || (type_is_pointer(var->type) && list_length(var->shape) == 1)) {
        Declaration declaration = declaration_of(p, var);
        alike = map_list(idle, scratch_format("%s %s%s", declaration.head, var->name, declaration.shape));
    }
    if (list_length(alike))
        map_put(p->names, var, list_remove_at(alike, 0));
    name_of_variable(p, var);
    return alike;
}

static void name_block(Printer *p, Map *idle, const Block *block)
{
    if (!block)
        return;
    g_autoptr(List) declared = list_on_heap(); /* each variable's list, then its name */
    FOR_EACH (const Stmt, stmt, block) {
        if (stmt->kind == STMT_DECLARE && stmt->value)
            map_add(p->allocated, stmt->var);
        List *alike = stmt->var && stmt->var != p->result ? name_local(p, idle, stmt->var) : NULL;
        name_block(p, idle, stmt->body);
        name_block(p, idle, stmt->other);
        if (alike && stmt->kind == STMT_FOR) {
            list_insert(alike, 0, name_of_variable(p, stmt->var));
        } else if (alike) {
            list_add(declared, alike);
            list_add(declared, name_of_variable(p, stmt->var));
        }
    }
    for (int i = list_length(declared) - 2; i >= 0; i -= 2)
        list_insert(list_at(declared, i), 0, list_at(declared, i + 1));
}

static void name_jump(Printer *p, const Stmt *jump, const Stmt *innermost_loop)
{
    const Stmt *target = jump->construct;
    Construct *construct = map_get(p->constructs, target);
    if (!construct)
        map_put(p->constructs, target, construct = NEW(Construct, NULL));
    if (jump->kind == STMT_CONTINUE && list_length(target->other))
        construct->trip = construct->trip ? construct->trip : claim_name(p, "trip");
    else if (target != innermost_loop && !construct->name)
        construct->name =
            claim_name(p, !target->name                    ? (target->kind == STMT_BLOCK ? "part" : "loop")
                          : g_ascii_isdigit(*target->name) ? scratch_format("to_%s", target->name)
                                                           : target->name);
}

static void name_constructs(Printer *p, const Block *block, const Stmt *innermost_loop)
{
    FOR_EACH (const Stmt, stmt, block) {
        if (stmt->construct)
            name_jump(p, stmt, innermost_loop);
        name_constructs(p, stmt->body, stmt_is_loop(stmt) ? stmt : innermost_loop);
        name_constructs(p, stmt->other, stmt_is_loop(stmt) ? stmt : innermost_loop);
    }
}

void name_locals(Printer *p, const Block *body)
{
    name_block(p, map_new_by_text(), body);
    name_constructs(p, body, NULL);
}

/* ---- Simple statements ---- */

static void print_type_test(Printer *p, const char *outcome, const Expr *test)
{
    const Type *type = test->operands[1]->measured;
    bool is_record = type->kind == TYPE_RECORD;
    put_code(p, "%s = .FALSE.", outcome);
    if (is_record && type->record->is_abstract && test->op == OP_IS_TYPE)
        return;
    const Expr *object = test->operands[0];
    const char *selector = target_text(p, object);
    put_code(p, "SELECT TYPE (%s)",
             object->kind == EXPR_VAR ? selector
                                      : scratch_format("%s => %s", claim_name(p, "object"), selector));
    put_code(p, "%s IS (%s)", test->op == OP_EXTENDS && is_record ? "CLASS" : "TYPE",
             is_record ? name_of_record(p, type->record) : type_text(p, type));
    p->page->depth++;
    put_code(p, "%s = .TRUE.", outcome);
    p->page->depth--;
    put_code(p, "END SELECT");
}

static const char *assigned_text(Printer *p, const Expr *value)
{
    if (type_innermost(value->type)->kind == TYPE_BOOL && value->kind != EXPR_AGGREGATE)
        return condition_phrase(p, value).text;
    bool is_zero = expr_is_number(value, 0) && !value->is_named &&
                   !(value->kind == EXPR_REAL && signbit(expr_real(value)));
    return is_zero ? "0" : loose_text(p, value);
}

/* NULL if it takes more than one statement, or none. */
static const char *simple_text(Printer *p, const Stmt *stmt)
{
    const Construct *construct = stmt->construct ? map_get(p->constructs, stmt->construct) : NULL;
    if (construct && stmt->kind == STMT_CONTINUE && construct->trip)
        return scratch_format("EXIT %s", construct->trip);
    if (construct) {
        const char *verb = stmt->kind == STMT_BREAK ? "EXIT" : "CYCLE";
        return construct->name ? scratch_format("%s %s", verb, construct->name) : verb;
    }
    const Expr *value = stmt->value;
    if (stmt->kind == STMT_RETURN && value && list_length(p->function->interface->alternate_returns))
        return expr_is_number(value, 0) ? "RETURN" : scratch_format("RETURN %s", loose_text(p, value));
    if (stmt->kind == STMT_RETURN && (!value || (value->kind == EXPR_VAR && value->var == p->result)))
        return "RETURN";
    if (stmt->update == UPDATE_DEFERRED) {
        const char *sum = place_text(p, stmt->target);
        return scratch_format("CALL %s(%s, %s)", support_sum(p), sum, value_text(p, value->operands[1]));
    }
    if (stmt->kind != STMT_ASSIGN || type_is_pointer(value->type) || expr_is_op(value, OP_IS_TYPE) ||
        expr_is_op(value, OP_EXTENDS))
        return NULL;
    const char *target = place_text(p, stmt->target);
    return scratch_format("%s = %s", target, assigned_text(p, value));
}

static void print_result(Printer *p, const Expr *value)
{
    if (type_is_pointer(value->type))
        put_code(p, "%s %s %s", result_name(p), is_holder(p->function->result) ? "=>" : "=",
                 place_text(p, value));
    else
        put_code(p, "%s = %s", result_name(p), assigned_text(p, value));
}

static void print_local_allocation(Printer *p, const Var *var)
{
    const char *name = name_of_variable(p, var);
    Layout layout = var->type->kind == TYPE_ARRAY ? full_layout(var->type, var->shape) : (Layout){0};
    if (list_length(p->loops))
        put_code(p, "IF (ALLOCATED(%s)) DEALLOCATE (%s)", name, name);
    put_code(p, "ALLOCATE (%s%s)", name, layout.rank ? bounds_text(p, &layout) : "");
}

/* ---- Constructs ---- */

static void print_indented(Printer *p, const Block *block)
{
    p->page->depth++;
    print_block(p, block);
    p->page->depth--;
}

static bool is_silent(const Stmt *stmt)
{
    return !stmt->comment && ((stmt->kind == STMT_DECLARE && !stmt->value) ||
                              (stmt->kind == STMT_BLOCK && !list_length(stmt->body)));
}

/* The one statement of a block that prints anything; NULL if there are none or several. */
static const Stmt *only_statement(const Block *block)
{
    const Stmt *only = NULL;
    FOR_EACH (const Stmt, stmt, block) {
        if (only && !is_silent(stmt))
            return NULL;
        only = is_silent(stmt) ? only : stmt;
    }
    return only && !only->comment ? only : NULL;
}

static void print_if(Printer *p, const Stmt *stmt)
{
    if (!list_length(stmt->body) && list_length(stmt->other)) {
        print_if(p, &(Stmt){STMT_IF, .value = expr_not(stmt->value), .body = stmt->other});
        return;
    }
    const char *condition = condition_phrase(p, stmt->value).text;
    const Stmt *only = list_length(stmt->other) ? NULL : only_statement(stmt->body);
    const char *action = only && only->update != UPDATE_ATOMIC ? simple_text(p, only) : NULL;
    if (action) {
        put_code(p, "IF (%s) %s", condition, action);
        return;
    }
    put_code(p, "IF (%s) THEN", condition);
    print_indented(p, stmt->body);
    for (const Stmt *next; (next = only_statement(stmt->other)) && next->kind == STMT_IF; stmt = next) {
        put_code(p, "ELSE IF (%s) THEN", condition_phrase(p, next->value).text);
        print_indented(p, next->body);
    }
    if (list_length(stmt->other)) {
        put_code(p, "ELSE");
        print_indented(p, stmt->other);
    }
    put_code(p, "END IF");
}

static void print_named_block(Printer *p, const char *name, const Block *body)
{
    if (!name) {
        print_block(p, body);
        return;
    }
    put_code(p, "%s: BLOCK", name);
    print_indented(p, body);
    put_code(p, "END BLOCK %s", name);
}

/* False if the loop has a local that can't be private to a lane. */
static bool print_simd_directive(Printer *p, const Stmt *loop)
{
    List *privates = list_new();
    List *sums = list_new();
    FOR_EACH_STMT (stmt, loop->body) {
        if (stmt->var && (!type_is_scalar(stmt->var->type) || type_is_pointer(stmt->var->type)))
            return false;
        if (stmt->var && !list_has_text(privates, name_of_variable(p, stmt->var)))
            list_add(privates, name_of_variable(p, stmt->var));
    }
    FOR_EACH (const Var, sum, loop->reductions)
        list_add(sums, name_of_variable(p, sum));
    put_directive(
        p->page, scratch_format("$omp simd%s%s",
                                list_length(privates) ? scratch_format(" private(%s)", joined(privates)) : "",
                                list_length(sums) ? scratch_format(" reduction(+:%s)", joined(sums)) : ""));
    return true;
}

static const char *loop_control(Printer *p, const Stmt *loop)
{
    if (loop->kind == STMT_LOOP)
        return loop->value && !expr_is_number(loop->value, 1)
                   ? scratch_format(" WHILE (%s)", condition_phrase(p, loop->value).text)
                   : "";
    const char *first = loose_text(p, loop->value);
    const char *last = loose_text(p, simplified_sum(loop->limit, 0, NULL, -1));
    return scratch_format(" %s = %s, %s%s", name_of_variable(p, loop->var), loop->is_reversed ? last : first,
                          loop->is_reversed ? first : last, loop->is_reversed ? ", -1" : "");
}

static void print_loop(Printer *p, const Stmt *loop, Construct construct)
{
    const char *control = loop_control(p, loop);
    p->is_in_simd = loop->is_simd && print_simd_directive(p, loop);
    put_code(p, "%s%sDO%s", construct.name ? construct.name : "", construct.name ? ": " : "", control);
    list_add(p->loops, loop);
    p->page->depth++;
    print_named_block(p, construct.trip, loop->body);
    print_block(p, loop->other);
    p->page->depth--;
    list_truncate(p->loops, list_length(p->loops) - 1);
    p->is_in_simd = false;
    put_code(p, "END DO%s%s", construct.name ? " " : "", construct.name ? construct.name : "");
}

/* The directive comes first, but printing the body may add to what is private. */
static void print_threaded_loop(Printer *p, const Stmt *loop)
{
    FortranPage *body = fortran_page_new(p->page->form);
    body->depth = p->page->depth;
    FortranPage *page = write_to(p, body);
    p->privates = list_new();
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt->var && !list_has_text(p->privates, name_of_variable(p, stmt->var)))
            list_add(p->privates, name_of_variable(p, stmt->var));
    print_loop(p, loop, (Construct){NULL});
    write_to(p, page);
    const char *privates =
        list_length(p->privates) ? scratch_format(" private(%s)", joined(p->privates)) : "";
    put_directive(page, scratch_format("$omp parallel do schedule(%s) num_threads(%s)%s",
                                       loop->directive->is_balanced ? "dynamic" : "static",
                                       loose_text(p, list_at(loop->arguments, 0)), privates));
    g_string_append(page->text, body->text->str);
    p->privates = NULL;
}

static void print_openmp_call(Printer *p, const Stmt *call)
{
    if (call->target)
        put_code(p, "%s = %s", place_text(p, call->target),
                 assigned_text(p, expr_number(call->target->type, stmt_callee(call)->counts_threads)));
    p->page->is_conditional = true;
    print_call_statement(p, call);
    p->page->is_conditional = false;
}

static void print_statement(Printer *p, const Stmt *stmt)
{
    const Construct *construct = map_get(p->constructs, stmt);
    put_comment(p->page, stmt->comment);
    const char *simple = simple_text(p, stmt);
    if (stmt->update == UPDATE_ATOMIC)
        put_directive(p->page, expr_is_op(stmt->value, OP_ADD) ? "$omp atomic" : "$omp atomic write");
    if (stmt->kind == STMT_RETURN) {
        if (!simple)
            print_result(p, stmt->value);
        simple = simple ? simple : "RETURN";
        if (stmt != list_last(p->function->body) || strcmp(simple, "RETURN") != 0)
            put_code(p, "%s", simple);
    } else if (simple) {
        put_code(p, "%s", simple);
    } else if (stmt->kind == STMT_ASSIGN && type_is_pointer(stmt->value->type)) {
        print_pointer_assignment(p, stmt->target, stmt->value);
    } else if (stmt->kind == STMT_ASSIGN) {
        print_type_test(p, place_text(p, stmt->target), stmt->value);
    } else if (stmt->kind == STMT_DECLARE && stmt->value) {
        print_local_allocation(p, stmt->var);
    } else if (stmt_callee(stmt) && stmt_callee(stmt)->needs_openmp) {
        print_openmp_call(p, stmt);
    } else if (stmt->is_threaded) {
        print_threaded_loop(p, stmt);
    } else if (stmt->kind == STMT_CALL) {
        print_call_statement(p, stmt);
    } else if (stmt->kind == STMT_IF) {
        print_if(p, stmt);
    } else if (stmt_is_loop(stmt)) {
        print_loop(p, stmt, construct ? *construct : (Construct){NULL});
    } else if (stmt->kind == STMT_BLOCK) {
        print_named_block(p, construct ? construct->name : NULL, stmt->body);
    }
}

void print_block(Printer *p, const Block *block)
{
    FOR_EACH (const Stmt, stmt, block)
        print_statement(p, stmt);
}
