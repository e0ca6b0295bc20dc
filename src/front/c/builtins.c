/* The calls that are not ordinary ones: mathematics, which becomes operations; the macros of stdarg.h and
 * assert.h, which become calls under their standard names; and the compiler's hints, which vanish. */
#include "front/c/reader.h"

#include <string.h>

static const char *without_prefix(const char *name, const char *prefix)
{
    return g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
}

bool is_tgmath_helper(const AstDecl *function)
{
    return function->is_library && g_str_has_prefix(function->name, "__tg_");
}

/* The operation of a function for double. */
static Op double_op(const char *name)
{
    static const struct {
        const char *name;
        Op op;
    } others[] = {{"scalbn", OP_LDEXP},
                  {"drem", OP_REMAINDER},
                  {"finite", OP_ISFINITE},
                  {"isinf_sign", OP_ISINF},
                  {"gamma", OP_LGAMMA}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (strcmp(name, others[i].name) == 0)
            return others[i].op;
    Op op = op_named(name);
    return op_info(op)->form >= FORM_MATH && op_info(op)->form <= FORM_CLASSIFY ? op : OP_NONE;
}

static Op complex_op(const char *name)
{
    Op op = name[0] == 'c' ? double_op(name + 1) : OP_NONE;
    bool exists = op == OP_SQRT || op == OP_POW || op == OP_EXP || op == OP_LOG ||
                  (op >= OP_SIN && op <= OP_ATANH && op != OP_ATAN2);
    return exists ? op : OP_NONE;
}

static bool takes_complex(Op op)
{
    return op_info(op)->form == FORM_PART || op == OP_CONJ || op == OP_CPROJ;
}

/* Whether a function that has an operation's name also has its type, in the given precision. */
static bool has_op_type(const AstType *type, Op op, bool is_complex, const Type *precision)
{
    if (type->count != op_info(op)->operands)
        return false;
    const AstType *operand = type->parameters[op == OP_JN || op == OP_YN];
    const AstType *part = is_complex ? operand->element : operand;
    bool gives_integer = op_info(op)->form == FORM_TO_INTEGER || op_info(op)->form == FORM_CLASSIFY;
    return operand->kind == (is_complex ? AST_TYPE_COMPLEX : AST_TYPE_REAL) &&
           part->bytes == precision->bytes && (type->element->kind == AST_TYPE_INTEGER) == gives_integer &&
           type->element->kind != AST_TYPE_VOID;
}

static Op op_in_precision(const char *name, const AstType *type, const Type *precision)
{
    Op op = double_op(name);
    if (op)
        return has_op_type(type, op, takes_complex(op), precision) ? op : OP_NONE;
    op = complex_op(name);
    return op && has_op_type(type, op, true, precision) ? op : OP_NONE;
}

Op library_op(const char *name, const AstType *type)
{
    static const char *const absolutes[] = {"abs", "labs", "llabs", "imaxabs", NULL};
    name = without_prefix(name, "__builtin_");
    if (g_strv_contains(absolutes, name))
        return type->count == 1 && type->parameters[0]->kind == AST_TYPE_INTEGER ? OP_IABS : OP_NONE;
    Op op = op_in_precision(name, type, &type_double);
    size_t last = strlen(name) - 1;
    if (op || (name[last] != 'f' && name[last] != 'l'))
        return op;
    return op_in_precision(arena_format("%.*s", (int)last, name), type,
                           name[last] == 'f' ? &type_float : &type_long_double);
}

const AstDecl *behind_helper(const AstDecl *function)
{
    if (!is_tgmath_helper(function) || !function->body || double_op(without_prefix(function->name, "__tg_")))
        return function;
    const AstNode *call = without_conversions(function->body->children[0]->children[0]);
    return call->kind == AST_CALL && named_callee(call) ? named_callee(call) : function;
}

/* The type that a call without a prototype implies. */
static const AstType *called_type(const AstDecl *callee, const AstNode *call)
{
    if (callee->type->has_prototype)
        return callee->type;
    AstType *type = NEW(AstType, .element = call->type, .count = call->count - 1,
                        .parameters = NEW_ARRAY(const AstType *, call->count));
    for (int i = 1; i < call->count; i++)
        type->parameters[i - 1] = call->children[i]->type;
    return type;
}

static Op called_op(Reader *reader, const AstNode *call)
{
    const AstDecl *callee = named_callee(call);
    const char *name = callee->name;
    if (is_tgmath_helper(callee))
        return double_op(without_prefix(name, "__tg_"));
    if (is_defined(reader, callee))
        return OP_NONE;
    if (strcmp(name, "__builtin_complex") == 0)
        return OP_COMPLEX;
    Op generic =
        g_str_has_prefix(name, "__builtin_") ? double_op(without_prefix(name, "__builtin_")) : OP_NONE;
    Op op = op_info(generic)->form == FORM_CLASSIFY ? generic : library_op(name, called_type(callee, call));
    /* Only the call leaves the sign in signgam. */
    return op == OP_LGAMMA && map_has(reader->symbols, "signgam") ? OP_NONE : op;
}

static Expr *lower_op(Reader *reader, const AstNode *call, Op op)
{
    const Type *type = lower_type(reader, call->type);
    List *operands = lower_arguments(reader, call);
    /* fpclassify's builtin takes the five answers first. */
    Expr *first = list_at(operands, list_length(operands) - op_info(op)->operands);
    if (op == OP_FABS && first->type->kind == TYPE_COMPLEX)
        op = OP_CABS;
    if (takes_complex(op) && first->type->kind != TYPE_COMPLEX)
        first = expr_convert(type_complex(first->type), first);
    return expr_op(op, type, first, list_at(operands, 1), list_at(operands, 2));
}

/* Those that give their first operand, if anything. */
static bool is_hint(const char *name)
{
    static const char *const hints[] = {"__builtin_expect", "__builtin_expect_with_probability",
                                        "__builtin_assume_aligned", "__builtin_prefetch", NULL};
    return g_strv_contains(hints, name);
}

/* The standard's macro that a function stands for, or NULL. */
static const char *macro_name(const char *name)
{
    static const char *const macros[] = {"va_start", "va_end", "va_copy", NULL};
    if (strcmp(name, "__adjoin_assert") == 0)
        return "assert";
    const char *plain = without_prefix(name, "__builtin_");
    return plain != name && g_strv_contains(macros, plain) ? plain : NULL;
}

/* Macros take any types, so these are variadic, and va_arg is one function for each type that it gives. */
static Function *macro_function(Reader *reader, const char *name, const Type *result)
{
    List *known = map_list(reader->standard, name);
    FOR_EACH (Function, function, known)
        if (type_same(function->result, result))
            return function;
    list_add(known, NEW(Function, .name = name, .result = result, .parameters = list_new(),
                        .is_variadic = true, .is_library = true));
    list_add(reader->program->functions, list_last(known));
    return list_last(known);
}

static void lower_macro(Reader *reader, const AstNode *call, const char *name)
{
    List *arguments = list_new();
    for (int i = 1; i < call->count; i++)
        list_add(arguments, lower_value(reader, without_conversions(call->children[i])));
    emit_call(&reader->frame.at, NULL, macro_function(reader, name, &type_void), NULL)->arguments = arguments;
}

Expr *lower_va_arg(Reader *reader, const AstNode *node, Var *hint)
{
    Expr *list = lower_value(reader, node->children[0]);
    Var *result = result_variable(reader, hint, "argument", lower_type(reader, node->type));
    emit_call(&reader->frame.at, expr_var(result),
              macro_function(reader, "va_arg", type_unqualified(result->type)), list, NULL);
    return expr_var(result);
}

bool is_pure_builtin(Reader *reader, const AstNode *call)
{
    const char *name = named_callee(call)->name;
    return called_op(reader, call) || is_hint(name) || macro_name(name);
}

const char *unsupported_builtin(const char *name)
{
    static const char *const jumps[] = {"setjmp",     "sigsetjmp",   "longjmp", "siglongjmp", "getcontext",
                                        "setcontext", "swapcontext", "vfork",   NULL};
    if (g_str_has_prefix(name, "__sync_") || g_str_has_prefix(name, "__atomic_") ||
        g_str_has_prefix(name, "__c11_atomic_"))
        return "an atomic operation";
    name = without_prefix(name, "__builtin_");
    name += strspn(name, "_");
    return g_strv_contains(jumps, name) ? arena_format("a jump between functions, by '%s'", name) : NULL;
}

bool lower_builtin(Reader *reader, const AstNode *call, Expr **value)
{
    const char *name = named_callee(call)->name;
    Op op = called_op(reader, call);
    if (op) {
        *value = lower_op(reader, call, op);
    } else if (macro_name(name)) {
        lower_macro(reader, call, macro_name(name));
    } else if (is_hint(name)) {
        *value = converted(lower_type(reader, call->type), list_at(lower_arguments(reader, call), 0));
    } else if (strcmp(name, "__builtin_constant_p") == 0) {
        *value = expr_zero(&type_int); /* The shim has folded those that are. */
    } else {
        return false;
    }
    return true;
}
