#include "analysis/adopted.h"
#include "base/generated.h"
#include "higher/adopter.h"
#include "ir/runtime.h"

#include <string.h>

#define PREFIX "adjoin_"

enum { TAG_LENGTH = 8 }; /* that a carried runtime's names end in */

static Op operation_named(const char *name)
{
    if (g_str_has_prefix(name, "times") || g_str_has_prefix(name, "over"))
        return *name == 't' ? OP_STRONG_MUL : OP_STRONG_DIV;
    name += g_str_has_prefix(name, "c_") ? strlen("c_") : 0;
    Op op = op_named(name);
    if (!op && (g_str_has_suffix(name, "f") || g_str_has_suffix(name, "l")))
        op = op_named(arena_format("%.*s", (int)strlen(name) - 1, name));
    return op == OP_DIGAMMA || (op && op_info(op)->form == FORM_MATH) ? op : OP_NONE;
}

static const char *runtime_name(const Function *function)
{
    /* Fortran's support module has these as C_MEMSET and so on. */
    if (function->interface && !function->body && g_str_has_prefix(function->name, "c_") &&
        (runtime_has(function->name + strlen("c_")) || operation_named(function->name)) &&
        is_generated_source(function->span.file))
        return function->name;
    if (!g_str_has_prefix(function->name, PREFIX))
        return "";
    const char *name = function->name + strlen(PREFIX), *tag = strrchr(name, '_');
    bool is_tagged =
        tag && strlen(tag + 1) == TAG_LENGTH && strspn(tag + 1, "0123456789abcdef") == TAG_LENGTH;
    return is_tagged ? arena_format("%.*s", (int)(tag - name), name) : name;
}

const char *runtime_call_name(const Stmt *stmt)
{
    const char *name = stmt_callee(stmt) ? runtime_name(stmt_callee(stmt)) : "";
    /* The Fortran front end calls the runtime for the source's own messages. */
    return g_str_has_prefix(name, "mpi_") && !is_generated_source(stmt->span.file) ? "" : name;
}

/* ---- What untyped pointers lead to ---- */

static const Type *element_of(const Type *pointer)
{
    const Type *element = type_is_data_pointer(pointer) ? type_innermost(pointer->element) : &type_void;
    return element->kind == TYPE_VOID ? NULL : type_unqualified(element);
}

/* Generated code converts an untyped pointer as soon as it has one, and makes one just before its use. */
typedef struct {
    Map *types;
    Map *calls; /* variable to the call whose result it holds */
    Map *held;  /* variable to the type that it was last made from */
} Typing;

static void note_conversion(Expr **slot, void *context)
{
    const Typing *typing = context;
    const Expr *source = expr_is_op(*slot, OP_CONVERT) ? expr_uncast(*slot) : NULL;
    const Stmt *call = source && source->kind == EXPR_VAR ? map_get(typing->calls, source->var) : NULL;
    if (call && element_of((*slot)->type) && !map_get(typing->types, call))
        map_put(typing->types, call, element_of((*slot)->type));
}

static const Type *element_behind(const Typing *typing, const Expr *pointer)
{
    pointer = expr_uncast(pointer);
    return element_of(pointer->type) || pointer->kind != EXPR_VAR ? element_of(pointer->type)
                                                                  : map_get(typing->held, pointer->var);
}

static void find_types(const Function *function, Map *types)
{
    Typing typing = {types, map_new(), map_new()};
    FOR_EACH_STMT (stmt, function->body) {
        stmt_walk(stmt, note_conversion, &typing);
        Var *var = stmt_assigned(stmt);
        const Type *element = NULL;
        FOR_EACH (Expr, argument, stmt->kind == STMT_CALL ? stmt->arguments : NULL)
            element = element ? element : element_behind(&typing, argument);
        if (stmt->kind == STMT_CALL) {
            const Type *given = stmt->target ? element_of(stmt->target->type) : NULL;
            map_put(typing.types, stmt, given ? given : element);
        }
        if (!var || !type_is_data_pointer(var->type) || expr_is_number(stmt->value, 0))
            continue;
        const Expr *source = stmt->kind == STMT_ASSIGN ? expr_uncast(stmt->value) : NULL;
        map_put(typing.calls, var,
                !source                    ? stmt
                : source->kind == EXPR_VAR ? map_get(typing.calls, source->var)
                                           : NULL);
        map_put(typing.held, var, source ? element_behind(&typing, source) : element);
    }
}

const Type *element_at_call(const Adopter *adopter, const Stmt *call)
{
    return map_get(adopter->types, call);
}

Expr *count_in_elements(Expr *count, Expr *size, const Type *element)
{
    while (expr_is_op(size, OP_CONVERT))
        size = size->operands[0];
    count = expr_convert(&type_size, count);
    long long bytes = size->kind == EXPR_SIZEOF ? type_bytes(size->measured) : size->integer;
    if (size->kind == EXPR_SIZEOF && type_same(size->measured, element))
        return count;
    if ((size->kind == EXPR_SIZEOF || size->kind == EXPR_INTEGER) && type_is_floating(element))
        return expr_binary(OP_MUL, count, expr_integer(&type_size, bytes / type_bytes(element)));
    return expr_binary(OP_DIV, expr_binary(OP_MUL, count, size), expr_sizeof(element));
}

/* ---- Calls ---- */

static void call_instead(Builder *at, const Stmt *call, Function *routine)
{
    if (call->target && type_is_pointer(routine->result))
        routine->result = type_unqualified(call->target->type);
    Expr *result = call->target;
    if (result && !type_same(result->type, routine->result)) {
        result = expr_var(var_new("result", routine->result));
        emit_declare(at, result->var);
    }
    Stmt *added = emit_call(at, result, routine, NULL);
    FOR_EACH (Expr, argument, call->arguments)
        list_add(added->arguments,
                 expr_convert(((Var *)list_at(routine->parameters, argument_index))->type, argument));
    if (result != call->target)
        emit_assign(at, call->target, expr_copy(result));
}

static void emit_first_touch(const Adopter *adopter, Builder *at, const Stmt *call)
{
    const Type *element = element_at_call(adopter, call);
    Expr *start = expr_convert(type_pointer(element), expr_uncast(call_argument(call, 0)));
    Expr *count = count_in_elements(expr_integer(&type_size, 1), call_argument(call, 1), element);
    Builder body = *at;
    Expr *place = expr_dereference(start);
    if (!expr_is_number(count, 1)) {
        Var *first = emit_let(at, "first", start);
        Stmt *loop = emit_for(at, "i", expr_zero(&type_size), emit_snapshot(at, "count", count));
        body = inside(loop);
        place = expr_element(expr_var(first), expr_var(loop->var));
    }
    Var *is_new = var_new("is_new", &type_int);
    emit_declare(&body, is_new);
    emit_call(&body, expr_var(is_new), adopted_routine("adjoin_is_new", ADOPTED_NONE, NULL),
              expr_address(expr_copy(place)), expr_sizeof(element), NULL);
    body = inside(emit_if(&body, expr_var(is_new)));
    emit_assign(&body, place, expr_zero(element));
}

/* The order comes from sorting a copy, and qsort, which has a rule, does the same to the elements. */
static void emit_sort(const Adopter *adopter, Builder *at, const Stmt *call)
{
    const Type *element = element_at_call(adopter, call);
    Expr *base = call_argument(call, 1);
    element = element_of(expr_uncast(base)->type) ? element_of(expr_uncast(base)->type) : element;
    Expr *bytes =
        emit_snapshot(at, "bytes", expr_binary(OP_MUL, copy_of_argument(call, 2), copy_of_argument(call, 3)));
    Var *copy = emit_runtime_let(at, "copy", type_pointer(element), "adjoin_alloc", bytes, NULL, NULL);
    emit_call(at, NULL, runtime_function("memmove"), expr_var(copy), expr_copy(base), expr_copy(bytes), NULL);
    emit_call(at, NULL, adopted_routine("adjoin_sort", ADOPTED_NONE, NULL), call_argument(call, 0),
              expr_var(copy), copy_of_argument(call, 2), copy_of_argument(call, 3), copy_of_argument(call, 4),
              NULL);
    emit_call(at, NULL, runtime_function("qsort"), base, call_argument(call, 2), call_argument(call, 3),
              call_argument(call, 4), NULL);
}

static void emit_clearing(Builder *at, Expr *block, Expr *bytes, const Type *element)
{
    Expr *count = element ? count_in_elements(expr_integer(&type_size, 1), expr_copy(bytes), element) : NULL;
    if (count && expr_is_number(count, 1) && type_is_scalar(element) && element_of(block->type)) {
        emit_assign(at, expr_dereference(block), expr_zero(element));
        return;
    }
    emit_call(at, NULL, runtime_function("memset"),
              element ? expr_convert(type_pointer(element), block) : block, expr_zero(&type_int), bytes,
              NULL);
}

static bool adopt_allocation(const Adopter *adopter, Builder *at, Stmt *call, const char *name)
{
    bool is_zeroed = g_str_equal(name, "alloc_zeroed");
    if (g_str_equal(name, "calloc")) {
        /* Unlike calloc, this keeps the promise that there is memory, and the shadow's size. */
        list_insert(call->arguments, 1, expr_zero(type_pointer(&type_void)));
        call_instead(at, call, adopted_routine("adjoin_regrow", ADOPTED_PROVIDE, NULL));
    } else if (g_str_equal(name, "zeros")) {
        call_instead(at, call, runtime_function("calloc"));
    } else if (g_str_equal(name, "alloc") || (is_zeroed && call->target)) {
        Expr *bytes = call_argument(call, 0), *block = expr_copy(call->target);
        const Type *element = element_at_call(adopter, call);
        call->arguments = list_of(expr_copy(bytes));
        /* Clearing that stands apart may turn out needless. But Fortran's records are not mere bytes. */
        bool is_whole = is_zeroed && element && element->kind == TYPE_RECORD;
        call_instead(at, call, runtime_function(is_whole ? "adjoin_alloc_zeroed" : "adjoin_alloc"));
        if (is_zeroed && !is_whole)
            emit_clearing(at, block, bytes, element);
    } else {
        return is_zeroed;
    }
    return true;
}

/* The next derivative takes the mirror of the same pointer for its own shadow, so this one moves on to the
 * mirror of that. Each order thus has the odd numbers of reflections, and leaves the even ones to the others.
 */
static void reflect_twice(Builder *at, Stmt *call)
{
    Expr *reflection = expr_var(emit_declare(at, var_new("reflection", type_pointer(&type_void)))->var);
    emit_call(at, reflection, adopted_routine("adjoin_mirror", ADOPTED_PROVIDE, NULL), call_argument(call, 0),
              expr_zero(reflection->type), NULL);
    list_remove_at(call->arguments, 0);
    list_insert(call->arguments, 0, expr_copy(reflection));
}

static bool keep_call(Builder *at, Stmt *call, const char *name)
{
    if (g_str_has_prefix(name, "mirror"))
        reflect_twice(at, call);
    static const struct {
        const char *name;
        AdoptedKind kind;
    } kept[] = {
        {"regrow", ADOPTED_PROVIDE},      {"mirror", ADOPTED_PROVIDE},   {"fit", ADOPTED_PROVIDE},
        {"mirror_rows", ADOPTED_PROVIDE}, {"fit_rows", ADOPTED_PROVIDE}, {"free_later", ADOPTED_RELEASE},
        {"block_size", ADOPTED_MEASURE},  {"mark", ADOPTED_NONE},        {"is_new", ADOPTED_NONE},
        {"note_start", ADOPTED_NONE},     {"is_unset", ADOPTED_NONE},    {"fail", ADOPTED_NONE},
        {"keep_old", ADOPTED_NONE},       {"is_repeating", ADOPTED_NONE}};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (g_str_equal(kept[i].name, name)) {
            call_instead(at, call, adopted_routine(arena_format(PREFIX "%s", name), kept[i].kind, NULL));
            return true;
        }
    return false;
}

/* The error is reported only if a head reaches the call. */
static void refuse_call(Stmt *call, const char *name)
{
    static const struct {
        const char *starts, *what, *remedy; /* the first is a regular expression */
    } reasons[] = {
        {"iterate|add_unknown", "the adjoint of a fixed point", "leave out the FP-LOOP directive"},
        {"mpi_", "the derivative of a message", "differentiate the routines between the calls of MPI"},
        {"file", "derivatives that pass through a file", "keep the values in an array"},
        {"record|swe|match", "a sweep of -sweeps", "make the first derivative without -sweeps"},
        {"matrix|hessian|next_pass|seed|collect|remember|give_rows|(end_)?estimate|note_inputs|add_error",
         "a whole matrix or an estimate of error",
         "make the first derivative with -tangent or -reverse; or leave out this file, if the call is "
         "passive"},
        {"", "a rule of the runtime's, as for BLAS and LAPACK,",
         "add the source of the routine that it is for"}};
    size_t row = 0;
    while (!g_regex_match_simple(reasons[row].starts, name, 0, G_REGEX_MATCH_ANCHORED))
        row++;
    Function *callee = arena_copy(stmt_callee(call), sizeof *callee);
    callee->unreadable =
        NEW(Diagnostic, SEVERITY_ERROR, call->span,
            arena_format("%s cannot be differentiated again", reasons[row].what), reasons[row].remedy);
    callee->body = NULL;
    callee->rule = NULL;
    callee->is_private = callee->is_passive = true;
    callee->is_library = false;
    call->value->function = callee;
}

/* Users' own code may call these too. */
static bool is_ordinary(const Stmt *call, const char *name)
{
    static const char *const names[] = {"release",        "held",           "set_memory",
                                        "peak",           "recomputed",     "add_atomically",
                                        "copy_exception", "table_if_named", NULL};
    return !*name || g_strv_contains(names, name) ||
           (stmt_callee(call)->body && !runtime_has(arena_format(PREFIX "%s", name)));
}

static bool adopt_call(Builder *at, Stmt *call, void *context)
{
    Adopter *adopter = context;
    const char *name = runtime_call_name(call);
    int first = list_length(at->block);
    adopter->function->has_directives |= stmt_allocation(call).is_deferred;
    Op op = *name ? operation_named(name) : OP_NONE;
    if (op && call->target) {
        const Type *type = type_unqualified(stmt_callee(call)->result);
        emit_assign(
            at, call->target,
            expr_op(op, type, call_argument(call, 0), call_argument(call, 1), call_argument(call, 2)));
    } else if (g_str_has_prefix(name, "c_")) {
        call_instead(at, call, runtime_function(name + strlen("c_")));
    } else if (g_str_has_prefix(name, "add_r")) {
        Expr *sum = expr_dereference(call_argument(call, 0));
        emit_assign(at, sum, expr_binary(OP_ADD, expr_copy(sum), call_argument(call, 1)));
    } else if (g_str_equal(name, "touch") && element_at_call(adopter, call)) {
        emit_first_touch(adopter, at, call);
    } else if (g_str_equal(name, "sort")) {
        emit_sort(adopter, at, call);
    } else if (!op && !g_str_equal(name, "enter") && !g_str_equal(name, "leave") &&
               !shelve(adopter, at, call) && !adopt_allocation(adopter, at, call, name) &&
               !keep_call(at, call, name)) {
        if (!is_ordinary(call, name))
            refuse_call(call, name);
        return false;
    }
    if (list_at(at->block, first))
        move_comment(call, list_at(at->block, first));
    if (!op && !g_str_equal(name, "fail"))
        adopter->has_state = adopter->function->has_directives = true;
    return true;
}

static bool calls_runtime(const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (*runtime_call_name(stmt) || stmt_allocation(stmt).is_deferred)
            return true;
    return false;
}

bool adopt_derivatives(const List *functions, bool is_for_reverse)
{
    Adopter adopter = {is_for_reverse, map_new_by_text(), map_new(), map_new()};
    List *callers = list_new();
    FOR_EACH (Function, function, functions) {
        if (function->body && is_generated_source(function->span.file))
            undo_shortcuts(function);
        if (!*runtime_name(function) && calls_runtime(function))
            list_add(callers, function);
    }
    FOR_EACH (Function, function, callers) {
        fold_checkpoints_and_threads(function);
        find_types(function, adopter.types);
    }
    survey_shelves(&adopter, callers);
    FOR_EACH (Function, function, callers) {
        adopter.function = function;
        block_rewrite(function->body, adopt_call, &adopter);
    }
    return adopter.has_state;
}
