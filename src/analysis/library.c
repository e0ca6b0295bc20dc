#include "analysis/library.h"

#include "analysis/ruled.h"
#include "base/words.h"
#include "ir/runtime.h"

#include <string.h>

static const struct {
    CallKind kind;
    int arguments; /* the least that a call has */
    const char *names;
} known[] = {
    {CALL_ALLOCATE, 1, "malloc aligned_alloc memalign valloc"},
    {CALL_ALLOCATE_ZEROED, 2, "calloc"},
    {CALL_ALLOCATE_LOCAL, 1, "alloca __builtin_alloca adjoin_alloc adjoin_alloc_zeroed"},
    {CALL_ALLOCATE_THROUGH, 3, "posix_memalign"},
    {CALL_REALLOCATE, 2, "realloc"},
    {CALL_FREE, 1, "free"},
    {CALL_COPY, 3, "memcpy __builtin_memcpy"},
    {CALL_MOVE, 3, "memmove __builtin_memmove"},
    {CALL_FILL, 2, "memset __builtin_memset bzero"},
    {CALL_SORT, 4, "qsort"},
    {CALL_SEARCH, 5, "bsearch"},
    {CALL_SPLIT, 2,
     "frexp frexpf frexpl modf modff modfl remquo remquof remquol sincos sincosf sincosl "
     "lgamma_r lgammaf_r lgammal_r"},
    {CALL_OPEN, 0, "fopen fopen64 freopen tmpfile open creat"},
    {CALL_PRINT, 1, "printf fprintf sprintf snprintf dprintf vprintf vfprintf vsprintf vsnprintf"},
    {CALL_SCAN, 1, "scanf fscanf sscanf"},
    {CALL_READ, 4, "fread"},
    {CALL_INSPECT, 0, "memcmp assert adjoin_fail adjoin_table_if_named"},
    {CALL_VA_START, 0, "va_start"},
    {CALL_VA_ARG, 0, "va_arg"},
    {CALL_VA_COPY, 0, "va_copy"},
    {CALL_VA_END, 0, "va_end"},
};

static int search(const char *name)
{
    for (int row = 0; row < (int)G_N_ELEMENTS(known); row++)
        if (is_one_of(name, known[row].names))
            return row;
    return -1;
}

static int row_of(const Function *callee)
{
    Map *rows = map_cache(known);
    if (!map_has(rows, callee->name))
        map_put(rows, callee->name, GINT_TO_POINTER(search(callee->name)));
    return GPOINTER_TO_INT(map_get(rows, callee->name));
}

CallKind call_kind(const Function *callee)
{
    if (!callee || callee->unreadable)
        return CALL_UNKNOWN;
    static const CallKind typed[] = {[ALLOCATION_NEW] = CALL_ALLOCATE,
                                     [ALLOCATION_DELETE] = CALL_FREE,
                                     [ALLOCATION_ALLOCATE] = CALL_ALLOCATE_THROUGH,
                                     [ALLOCATION_DEALLOCATE] = CALL_FREE_THROUGH,
                                     [ALLOCATION_MOVE] = CALL_HAND_OVER};
    AllocationKind allocation = function_allocation(callee).kind;
    if (allocation)
        return typed[allocation];
    if (callee->verbatim || (callee->interface && !callee->body))
        return CALL_UNKNOWN;
    if (callee->op)
        return CALL_OPERATION;
    if (callee->body && !callee->is_library)
        return CALL_DEFINED;
    int row = row_of(callee);
    return row >= 0 ? known[row].kind : callee->body ? CALL_DEFINED : CALL_UNKNOWN;
}

CallKind stmt_call_kind(const Stmt *stmt)
{
    if (stmt->kind == STMT_CALL && call_rule(stmt))
        return CALL_RULED;
    const Function *callee = stmt_callee(stmt);
    CallKind kind = call_kind(callee);
    if (kind > CALL_OPERATION && !function_allocation(callee).kind &&
        list_length(stmt->arguments) < known[row_of(callee)].arguments)
        return CALL_UNKNOWN;
    return kind;
}

CallKind indirect_call_kind(const Function *callee)
{
    CallKind kind = call_kind(callee);
    bool is_followed =
        kind <= CALL_OPERATION || function_allocation(callee).kind ||
        (kind <= CALL_MOVE && list_length(callee->parameters) >= known[row_of(callee)].arguments);
    return is_followed ? kind : CALL_UNKNOWN;
}

bool is_free_of_effects(const Function *callee)
{
    return (callee->is_library || !callee->body) &&
           (g_str_has_prefix(callee->name, "omp_get_") ||
            (callee->is_library &&
             is_one_of(
                 callee->name,
                 "memcmp memchr strlen strnlen strcmp strncmp strcasecmp strncasecmp strchr strrchr strstr "
                 "strspn strcspn strpbrk strcpy strncpy strcat strncat strtod strtof strtol strtoll strtoul "
                 "atof atoi atol sprintf snprintf vsprintf vsnprintf sscanf isalnum isalpha isdigit islower "
                 "isspace isupper tolower toupper getenv assert adjoin_table_if_named")));
}

bool is_standard_routine(const Function *callee)
{
    return callee && !callee->body && !callee->unreadable && callee->qualified_name &&
           g_str_has_prefix(callee->qualified_name, "std::");
}

bool call_allocates(CallKind kind)
{
    return kind >= CALL_ALLOCATE && kind <= CALL_REALLOCATE;
}

bool call_frees(CallKind kind)
{
    return kind == CALL_FREE || kind == CALL_FREE_THROUGH;
}

Expr *allocated_bytes(const Stmt *call)
{
    Expr *bytes = expr_convert(&type_size, expr_copy(list_last(call->arguments)));
    if (stmt_call_kind(call) == CALL_ALLOCATE_ZEROED)
        return expr_binary(OP_MUL, expr_copy(list_at(call->arguments, 0)), bytes);
    return bytes;
}

Expr *allocated_pointer(const Stmt *call)
{
    CallKind kind = stmt_call_kind(call);
    Allocation typed = stmt_allocation(call);
    if (typed.kind == ALLOCATION_ALLOCATE)
        return expr_dereference(copy_of_argument(call, 0));
    bool is_from_heap =
        stmt_calls(call, "adjoin_calloc") || (call_allocates(kind) && kind != CALL_ALLOCATE_LOCAL &&
                                              kind != CALL_ALLOCATE_THROUGH && !typed.is_in_workspace);
    return is_from_heap && call->target ? expr_copy(call->target) : NULL;
}

static Expr *at_least_zero(Expr *count)
{
    return expr_op(OP_IMAX, &type_offset, expr_convert(&type_offset, count), expr_zero(&type_offset), NULL);
}

Expr *requested_bytes(Builder *at, const Stmt *call)
{
    AllocationKind typed = stmt_allocation(call).kind;
    if (!typed)
        return emit_snapshot(at, "bytes", allocated_bytes(call));
    int first = typed == ALLOCATION_ALLOCATE;
    Expr *count = expr_integer(&type_offset, 1);
    for (int i = first + 1; i < list_length(call->arguments); i += 2)
        count = expr_binary(
            OP_MUL, count,
            at_least_zero(
                expr_plus(expr_binary(OP_SUB, copy_of_argument(call, i + 1), copy_of_argument(call, i)), 1)));
    return expr_binary(OP_MUL, emit_snapshot(at, "count", expr_convert(&type_size, count)),
                       copy_of_argument(call, first));
}
