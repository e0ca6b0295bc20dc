/* Pushes and pops become stores and loads through blocks that adjoin_stow and adjoin_unstow give out:
 *
 *     adjoin_push_double(t);      slot = adjoin_stow(1, 1, sizeof(double));    *slot = t;
 *     t = adjoin_pop_double();    slot = adjoin_unstow(1, 1, sizeof(double));  t = *slot;
 *
 * The blocks of a push and of the pops that may meet it are one object to the analyses. A pop that comes from
 * the planner names its push. One that was read back may meet any on its shelf with its type.
 */
#include "analysis/adopted.h"
#include "higher/adopter.h"
#include "ir/runtime.h"

#include <string.h>

static const char *type_key(const Type *type)
{
    if (type_is_pointer(type))
        return arena_format("%s *", type_key(type_innermost(type->element)));
    /* Each Fortran procedure may define a type of its own for one thing. */
    const Record *record = type->record && !type->record->extensions ? type->record : NULL;
    return arena_format("%d %ld %p", (int)type->kind, type_bytes(type), (const void *)record);
}

static bool is_pointer_call(const Stmt *call)
{
    const char *name = runtime_call_name(call);
    return g_str_equal(name, "push_pointer") || g_str_equal(name, "pop_pointer");
}

/* C declares it. In Fortran only the statements around the call may show it, and else it is NULL. */
static const Type *pointee_at(const Adopter *adopter, const Stmt *call)
{
    const Expr *pointer = call->target ? call->target : call_argument(call, 0);
    const Type *type = pointer && !stmt_callee(call)->interface ? expr_uncast(pointer)->type : NULL;
    return type && type_is_pointer(type) && type->element->kind != TYPE_VOID ? type_innermost(type->element)
           : type                                                            ? &type_void
                                                                             : element_at_call(adopter, call);
}

void survey_shelves(Adopter *adopter, const List *functions)
{
    Map *pointees[2] = {map_new_by_text(), map_new_by_text()};
    List *keys = list_new();
    bool drops_pointers = false;
    FOR_EACH (Function, function, functions)
        FOR_EACH_STMT (stmt, function->body) {
            if (stmt->kind == STMT_CALL && stmt->partner)
                map_add(adopter->pushes, stmt->partner);
            bool is_dropped = !stmt->target && !list_length(stmt->arguments);
            drops_pointers |= is_dropped && is_pointer_call(stmt);
            if (!is_pointer_call(stmt) || is_dropped)
                continue;
            const Type *pointee = pointee_at(adopter, stmt);
            adopter->hides_pointers |= !pointee;
            list_add(keys, pointee ? type_key(pointee) : "");
            map_add(pointees[stmt->target != NULL], list_last(keys));
        }
    FOR_EACH (const char, key, keys)
        adopter->hides_pointers |=
            !map_has(pointees[0], key) || (!map_has(pointees[1], key) && !drops_pointers);
}

static Function *shelving_routine(const Adopter *adopter, const Stmt *call, bool is_push, int shelf,
                                  const Type *element)
{
    const Stmt *push = is_push ? call : call->partner;
    const Type *pointee =
        is_pointer_call(call) && !adopter->hides_pointers ? pointee_at(adopter, call) : NULL;
    const char *key = push && map_has(adopter->pushes, push)
                          ? arena_format("%p", (void *)push)
                          : arena_format("%d %s", shelf, type_key(pointee ? type_pointer(pointee) : element));
    if (!map_has(adopter->routines, key)) {
        List *pair = list_of(adopted_routine("adjoin_unstow", ADOPTED_UNSTOW, key));
        list_add(pair, adopted_routine("adjoin_stow", ADOPTED_STOW, key));
        map_put(adopter->routines, key, pair);
    }
    return arena_copy(list_at(map_get(adopter->routines, key), is_push), sizeof(Function));
}

/* The result goes to `target` if that is given, else to a new variable, which is returned. */
static Expr *emit_block(const Adopter *adopter, Builder *at, const Stmt *call, bool is_push, int shelf,
                        Expr *count, const Type *element, Expr *target)
{
    if (!target) {
        target = expr_var(var_new("slot", expr_is_number(count, 1) ? type_described(element, 0, false)
                                                                   : type_pointer(element)));
        emit_declare(at, target->var);
    }
    Function *routine = shelving_routine(adopter, call, is_push, shelf, element);
    routine->result = type_unqualified(target->type);
    emit_call(at, target, routine, expr_integer(&type_int, shelf + (adopter->is_for_reverse ? SHELVES : 0)),
              count, expr_sizeof(element), NULL);
    return expr_copy(target);
}

static void shelve_scalar(const Adopter *adopter, Builder *at, const Stmt *call, bool is_push)
{
    const Function *callee = stmt_callee(call);
    const Type *type = type_unqualified(is_push ? call_argument(call, 0)->type : callee->result);
    const Stmt *push = is_push ? call : call->partner;
    Expr *value = is_push ? call_argument(call, 0) : NULL;
    if (type_is_integral(type)) {
        type = &type_long_long;
    } else if (type_is_data_pointer(type) && push && map_has(adopter->pushes, push)) {
        type = type_unqualified(expr_uncast(call_argument(push, 0))->type);
        value = value ? expr_uncast(value) : NULL;
    } else if (type_is_data_pointer(type) && !type_is_described(type)) {
        type = type_pointer(&type_void);
        value = value ? expr_uncast(value) : NULL;
    }
    Expr *slot =
        emit_block(adopter, at, call, is_push, type_is_integral(type) ? SHELF_INTEGERS : SHELF_SCALARS,
                   expr_integer(&type_size, 1), type, NULL);
    if (is_push)
        emit_assign(at, expr_dereference(slot), value);
    else if (call->target)
        emit_assign(at, call->target, expr_dereference(slot));
}

static void shelve_array(const Adopter *adopter, Builder *at, const Stmt *call, bool is_push, int shelf,
                         bool is_zeroed)
{
    const Type *known = element_at_call(adopter, call);
    const Type *element = known ? known : &type_byte;
    int last = list_length(call->arguments) - 1;
    Expr *count = count_in_elements(copy_of_argument(call, last - 1), copy_of_argument(call, last), element);
    Expr *block = emit_block(adopter, at, call, is_push, shelf, count, element, call->target);
    if (is_zeroed)
        emit_call(at, NULL, runtime_function("memset"), expr_convert(type_pointer(element), block),
                  expr_zero(&type_int), expr_binary(OP_MUL, expr_copy(count), expr_sizeof(element)), NULL);
}

static void shelve_copy(const Adopter *adopter, Builder *at, const Stmt *call, bool is_push, int shelf)
{
    const Type *known = element_at_call(adopter, call);
    const Type *element = known ? known : &type_byte;
    Expr *start = expr_convert(type_pointer(element), expr_uncast(copy_of_argument(call, 0)));
    Expr *count = count_in_elements(expr_integer(&type_size, 1), copy_of_argument(call, 1), element);
    /* What travels among the scalars is one value, whose size only its compiler knows. */
    count = shelf == SHELF_SCALARS && known ? expr_integer(&type_size, 1) : count;
    Expr *block = emit_block(adopter, at, call, is_push, shelf, count, element, NULL);
    Expr *to = is_push ? block : start, *from = is_push ? start : block;
    if (expr_is_number(count, 1))
        emit_assign(at, expr_dereference(to), expr_dereference(from));
    else
        emit_call(at, NULL, runtime_function("memmove"), to, from,
                  expr_binary(OP_MUL, expr_copy(count), expr_sizeof(element)), NULL);
}

bool shelve(Adopter *adopter, Builder *at, Stmt *call)
{
    const char *name = runtime_call_name(call);
    bool is_push = g_str_has_prefix(name, "push_") || g_str_equal(name, "stow");
    if (!is_push && !g_str_has_prefix(name, "pop_") && !g_str_equal(name, "unstow"))
        return false;
    const char *what = strchr(name, '_') ? strchr(name, '_') + 1 : NULL;
    if (!what) {
        Expr *shelf = call_argument(call, 0);
        shelf = expr_is_op(shelf, OP_CONVERT) ? shelf->operands[0] : shelf;
        if (shelf->kind != EXPR_INTEGER)
            return false;
        shelve_array(adopter, at, call, is_push, (int)shelf->integer, false);
    } else if (g_str_equal(what, "array") || g_str_equal(what, "zeros")) {
        shelve_array(adopter, at, call, is_push, SHELF_ARRAYS, g_str_equal(what, "zeros"));
    } else if (g_str_equal(what, "bytes") || g_str_equal(what, "words")) {
        shelve_copy(adopter, at, call, is_push, g_str_equal(what, "bytes") ? SHELF_ARRAYS : SHELF_SCALARS);
    } else if (list_length(call->arguments) == is_push) {
        shelve_scalar(adopter, at, call, is_push);
    } else {
        return false;
    }
    return true;
}
