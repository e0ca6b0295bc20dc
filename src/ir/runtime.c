#include "ir/runtime.h"

#include <string.h>

/* The result, then the parameters: void, int, siZe, pointer, pointer to const, string, comparison. */
static const struct {
    const char *name, *types;
} routines[] = {
    {"malloc", "pz"},
    {"aligned_alloc", "pzz"},
    {"free", "vp"},
    {"memset", "ppiz"},
    {"memmove", "ppcz"},
    {"adjoin_enter", "v"},
    {"adjoin_leave", "v"},
    {"adjoin_fail", "vs"},
    {"adjoin_alloc", "pz"},
    {"adjoin_alloc_zeroed", "pz"},
    {"adjoin_calloc", "pcz"},
    {"adjoin_regrow", "pcpz"},
    {"adjoin_mirror", "pcp"},
    {"adjoin_fit", "pcp"},
    {"adjoin_block_size", "zc"},
    {"adjoin_free_later", "vp"},
    {"adjoin_push_array", "pzz"},
    {"adjoin_push_zeros", "pzz"},
    {"adjoin_pop_array", "pzz"},
    {"adjoin_push_bytes", "vpz"},
    {"adjoin_pop_bytes", "vpz"},
    {"adjoin_touch", "vpz"},
    {"adjoin_mark", "vcz"},
    {"adjoin_note_start", "vci"},
    {"adjoin_is_unset", "ic"},
    {"adjoin_apart", "iczcz"},
    {"adjoin_sort", "vppzzf"},
};

static const Type *coded_type(char code)
{
    const Type *readable = type_pointer(type_qualified(&type_void, QUALIFIER_CONST));
    List *compared = list_of((void *)readable);
    list_add(compared, readable);
    switch (code) {
    case 'i':
        return &type_int;
    case 'z':
        return &type_size;
    case 'p':
        return type_pointer(&type_void);
    case 'c':
        return readable;
    case 's':
        return type_pointer(type_qualified(&type_char, QUALIFIER_CONST));
    case 'f':
        return type_pointer(type_function(&type_int, compared, false));
    default:
        return &type_void;
    }
}

static Function *library_function(const char *name, const Type *result)
{
    return NEW(Function, .name = name, .result = result, .parameters = list_new(), .is_library = true);
}

static void add_parameter(const Function *function, const Type *type)
{
    list_add(function->parameters, NEW(Var, .name = "argument", .type = type, .kind = VAR_PARAMETER));
}

Function *runtime_function(const char *name)
{
    size_t row = 0;
    while (strcmp(routines[row].name, name) != 0)
        g_assert(++row < G_N_ELEMENTS(routines));
    Function *function = library_function(name, coded_type(routines[row].types[0]));
    for (const char *code = routines[row].types + 1; *code; code++)
        add_parameter(function, coded_type(*code));
    function->is_noreturn = strcmp(name, "adjoin_fail") == 0;
    return function;
}

bool stmt_calls(const Stmt *stmt, const char *name)
{
    const Function *callee = stmt_callee(stmt);
    return callee && !callee->body && strcmp(callee->name, name) == 0;
}

static Var *emit_result(Builder *at, const char *name, const Type *type, Function *callee,
                        Expr *const arguments[3])
{
    /* A pointer to void becomes any other pointer to data without a cast. */
    if (type_is_data_pointer(type) && type_is_pointer(callee->result))
        callee->result = type_unqualified(type);
    Var *result = var_new(name, callee->result);
    emit_declare(at, result);
    emit_call(at, expr_var(result), callee, arguments[0], arguments[1], arguments[2], NULL);
    return type_same(type, result->type) ? result : emit_let(at, name, expr_convert(type, expr_var(result)));
}

Var *emit_runtime_let(Builder *at, const char *name, const Type *type, const char *function, Expr *a, Expr *b,
                      Expr *c)
{
    return emit_result(at, name, type, runtime_function(function), (Expr *[]){a, b, c});
}

void emit_failure(Builder *at, const char *message)
{
    const char *file = arena_adopt(g_path_get_basename(at->span.file ? at->span.file : "?"), g_free);
    emit_call(at, NULL, runtime_function("adjoin_fail"),
              expr_string(arena_format("%s:%d: %s", file, at->span.line, message)), NULL);
}

/* The stack's name for a type, and the type in which it travels. */
static const char *stack_kind(const Type **type)
{
    const Type *given = *type;
    if (type_is_integral(given)) {
        *type = &type_long_long;
        return "integer";
    }
    if (type_is_data_pointer(given))
        return type_is_described(given) ? "described" : "pointer";
    if (type_is_pointer(given)) {
        *type = type_pointer(type_function(&type_void, list_new(), false));
        return "function";
    }
    int bytes = given->kind == TYPE_COMPLEX ? given->element->bytes : given->bytes;
    const char *real = bytes == type_float.bytes    ? "float"
                       : bytes == type_double.bytes ? "double"
                                                    : "long_double";
    return given->kind == TYPE_COMPLEX ? arena_format("complex_%s", real) : real;
}

void emit_push(Builder *at, Expr *scalar)
{
    const Type *carried = type_unqualified(scalar->type);
    Function *push = library_function(arena_format("adjoin_push_%s", stack_kind(&carried)), &type_void);
    add_parameter(push, carried);
    emit_call(at, NULL, push, scalar, NULL);
}

Var *emit_pop(Builder *at, const char *name, const Type *type)
{
    const Type *carried = type_unqualified(type);
    const char *routine = arena_format("adjoin_pop_%s", stack_kind(&carried));
    /* An integer comes back to the type that it left in, so the conversion can stay implicit. */
    return emit_result(at, name, type,
                       library_function(routine, type_is_integral(type) ? type_unqualified(type) : carried),
                       (Expr *[]){NULL, NULL, NULL});
}
