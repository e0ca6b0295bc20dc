#include "rules/blas.h"

#include "../../runtime/blas/routines.h"
#include "rules/formulas.h"

#include <string.h>

typedef enum {
    KIND_END,
    /* Options, each of which the derivative routine takes as 0 or 1. */
    KIND_LAYOUT,
    KIND_TRANS,
    KIND_UPLO,
    KIND_DIAG,
    KIND_SIDE,
    KIND_JOB,
    /* Other scalars. */
    KIND_INT,
    KIND_INFO,
    KIND_POSITION, /* an integer result */
    KIND_SCALAR,
    KIND_RESULT,
    /* Arrays. */
    KIND_IN,
    KIND_INOUT,
    KIND_OUT,
    KIND_WORK,
    KIND_IWORK,
    KIND_PIVOTS_IN,
    KIND_PIVOTS_OUT,
} Kind;

typedef struct {
    Kind kind;
    const char *name, *runs;
} Argument;

typedef enum { GROUP_VECTORS, GROUP_MATRICES, GROUP_LAPACK } Group;

typedef struct {
    const char *name;
    Group group;
    const char *equations;
    const Argument *arguments;
} Routine;

#define NUMBER(kind, name) {KIND_##kind, #name},
#define RUNS_TEXT(storage, rows, columns, below, above, ...) #__VA_ARGS__
#define ARRAY(kind, name, ...) {KIND_##kind, #name, RUNS_TEXT(__VA_ARGS__)},
#define ROW(group, name, LIST, equations)                                                                    \
    {#name, group, equations, (const Argument[]){LIST(NUMBER, NUMBER, ARRAY){KIND_END}}},
#define VECTOR_ROW(name, LIST, rule, equations) ROW(GROUP_VECTORS, name, LIST, equations)
#define MATRIX_ROW(name, LIST, rule, equations) ROW(GROUP_MATRICES, name, LIST, equations)
#define LAPACK_ROW(name, LIST, rule, equations) ROW(GROUP_LAPACK, name, LIST, equations)

static const Routine routines[] = {ROW(GROUP_VECTORS, amax, IAMAX, "") VECTOR_ROUTINES(VECTOR_ROW)
                                       MATRIX_ROUTINES(MATRIX_ROW) LAPACK_ROUTINES(LAPACK_ROW)};

/* One routine, in one precision and by one of the two interfaces. */
typedef struct {
    const char *stem; /* of the names of its derivative routines */
    bool is_cblas;
    const Type *real;
    const Argument **arguments; /* one for each operand */
    Function *derivatives[2];   /* the tangent and the backward one, made on first use */
} Variant;

static Variant *variant_of(const RuledCall *ruled)
{
    return (Variant *)ruled->rule->row;
}

static Expr *is_set(const Variant *variant, Kind option, Expr *code)
{
    /* What turns it on, in the two interfaces; for a transpose, what turns it off. */
    static const struct {
        char letter;
        int constant;
    } options[] = {[KIND_LAYOUT] = {0, 101}, [KIND_TRANS] = {'n', 0},  [KIND_UPLO] = {'l', 122},
                   [KIND_DIAG] = {'u', 132}, [KIND_SIDE] = {'r', 142}, [KIND_JOB] = {'v', 0}};
    const int lower_case = 'a' - 'A';
    code = expr_convert(&type_int, code);
    if (!variant->is_cblas)
        code = code->kind == EXPR_INTEGER ? expr_integer(&type_int, code->integer | lower_case)
                                          : expr_binary(OP_BIT_OR, code, expr_integer(&type_int, lower_case));
    else if (option == KIND_TRANS) /* CblasNoTrans is 111, and OpenBLAS's CblasConjNoTrans 114. */
        code = expr_binary(OP_REM, code, expr_integer(&type_int, 3));
    return expr_binary(
        option == KIND_TRANS ? OP_NE : OP_EQ, code,
        expr_integer(&type_int, variant->is_cblas ? options[option].constant : options[option].letter));
}

static Expr *scalar_value(const RuledCall *ruled, int index)
{
    Expr *value = expr_copy(ruled->uses[index].value);
    Kind kind = variant_of(ruled)->arguments[index]->kind;
    if (!value)
        return expr_zero(&type_int);
    return kind < KIND_INT ? is_set(variant_of(ruled), kind, value) : value;
}

static Expr *named_value(const RuledCall *ruled, const char *name)
{
    int index = operand_named(ruled->rule, name);
    g_assert(index >= 0 || g_str_equal(name, "by_rows"));
    return index < 0 ? expr_zero(&type_int) : expr_convert(&type_int, scalar_value(ruled, index));
}

static bool extent(const RuledCall *ruled, int index, Runs *runs)
{
    *runs = read_runs(ruled, variant_of(ruled)->arguments[index]->runs, named_value);
    return true;
}

/* The call of a derivative routine, and its parameters. */
typedef struct {
    List *parameters, *arguments;
    int plan, digits;
} Passing;

static Var *pass(const Passing *passing, const char *name, const Type *type, Expr *argument)
{
    list_add(passing->parameters, NEW(Var, name, type, VAR_PARAMETER));
    list_add(passing->arguments, argument ? expr_convert(type, argument) : expr_zero(type));
    return list_last(passing->parameters);
}

static void pass_operand(Passing *passing, const RuledCall *ruled, int index, bool is_reverse)
{
    const RuleOperand *operand = &ruled->rule->operands[index];
    const OperandUse *use = &ruled->uses[index];
    Kind kind = variant_of(ruled)->arguments[index]->kind;
    if (kind == KIND_LAYOUT || kind == KIND_WORK || kind == KIND_IWORK)
        return;
    if (kind < KIND_SCALAR) {
        pass(passing, operand->name, &type_int, scalar_value(ruled, index));
        return;
    }
    const Type *readable = type_pointer(type_qualified(operand->type, QUALIFIER_CONST));
    if (operand->is_array)
        pass(passing, operand->name, readable,
             use->is_needed_on_exit && !use->is_kept ? expr_copy(use->address) : NULL);
    else
        pass(passing, operand->name, operand->type, scalar_value(ruled, index));
    if (type_is_floating(operand->type))
        pass(passing, arena_format("%s%c", operand->name, is_reverse ? 'b' : 'd'),
             is_reverse || operand->is_written ? type_pointer(operand->type) : readable,
             expr_copy(use->shadow))
            ->is_linear = true;
    int digit = (use->is_wanted ? PLAN_WANTED : 0) | (use->is_needed_on_entry ? PLAN_OLD_IS_KEPT : 0) |
                (use->is_kept ? PLAN_VALUE_IS_KEPT : 0);
    passing->plan |= digit << PLAN_BITS * passing->digits++;
}

static Stmt *derive(Builder *at, const RuledCall *ruled, bool is_reverse)
{
    Variant *variant = variant_of(ruled);
    Passing passing = {list_new(), list_new()};
    pass(&passing, "plan", &type_int, NULL);
    if (variant->is_cblas)
        pass(&passing, "by_rows", &type_int, named_value(ruled, "by_rows"));
    for (int i = 0; i < ruled->rule->count; i++)
        pass_operand(&passing, ruled, i, is_reverse);
    passing.arguments->pdata[0] = expr_integer(&type_int, passing.plan);
    pass(&passing, "nbdirs", &type_int, expr_integer(&type_int, 1));
    pass(&passing, "nbdirsmax", &type_int, expr_integer(&type_int, 1));
    if (!variant->derivatives[is_reverse])
        variant->derivatives[is_reverse] =
            NEW(Function, arena_format("adjoin_%s_%c", variant->stem, is_reverse ? 'b' : 'd'), &type_void,
                list_lasting(passing.parameters), .is_rule_part = true);
    Stmt *call = emit_call(at, NULL, variant->derivatives[is_reverse], NULL);
    call->arguments = passing.arguments;
    return call;
}

static RuleOperand operand_for(const Argument *argument, const Type *real)
{
    Kind kind = argument->kind;
    bool is_read = kind <= KIND_INT || kind == KIND_SCALAR || kind == KIND_IN || kind == KIND_PIVOTS_IN;
    const Type *type = kind < KIND_INT ? NULL : kind >= KIND_SCALAR && kind <= KIND_WORK ? real : &type_int;
    return (RuleOperand){argument->name,  type,
                         kind >= KIND_IN, is_read || kind == KIND_INOUT,
                         !is_read,        .is_lone = !g_strcmp0(argument->runs, "1, 1, 1")};
}

static const CallRule *rule_new(const Routine *routine, char precision, bool is_cblas)
{
    static const Argument layout = {KIND_LAYOUT, "by_rows"};
    List *arguments = is_cblas && routine->group == GROUP_MATRICES ? list_of((void *)&layout) : list_new();
    for (const Argument *argument = routine->arguments; argument->kind; argument++)
        list_add(arguments, argument);
    int count = list_length(arguments);
    Kind last = ((const Argument *)list_last(arguments))->kind;
    Variant *variant =
        NEW(Variant, arena_format("%s%c%s", is_cblas ? "cblas_" : "", precision, routine->name), is_cblas,
            precision == 's' ? &type_float : &type_double, NEW_ARRAY(const Argument *, count));
    CallRule *rule = NEW(CallRule, variant->stem, count - (last == KIND_RESULT || last == KIND_POSITION),
                         count, NEW_ARRAY(RuleOperand, count), .is_pure = true, variant, extent, derive);
    FOR_EACH (const Argument, argument, arguments) {
        variant->arguments[argument_index] = argument;
        rule->operands[argument_index] = operand_for(argument, variant->real);
    }
    read_equations(rule, routine->equations);
    return rule;
}

/* What a symbol says. `routine` is NULL if the table has none of that name. */
typedef struct {
    const Routine *routine;
    const char *name; /* from the letter of its precision on */
    bool is_cblas;
} Symbol;

static Symbol symbol_of(const Function *function)
{
    const Interface *interface = function->interface;
    bool is_fortran = interface && !interface->label;
    const char *name = interface && interface->label ? interface->label : function->name;
    bool is_cblas = !is_fortran && g_str_has_prefix(name, "cblas_");
    if (function->body || function->unreadable || function->is_separate || !*name ||
        !(is_fortran || is_cblas || g_str_has_suffix(name, "_")))
        return (Symbol){NULL};
    name = is_cblas ? name + strlen("cblas_") : arena_format("%.*s", (int)strlen(name) - !is_fortran, name);
    name += *name == 'i' && g_str_has_suffix(name, "amax");
    Symbol symbol = {NULL, name, is_cblas};
    for (size_t i = 0; *name && i < G_N_ELEMENTS(routines); i++)
        if (g_str_equal(name + 1, routines[i].name) && !(is_cblas && routines[i].group == GROUP_LAPACK))
            symbol.routine = &routines[i];
    return symbol;
}

void attach_blas_rules(const Program *program)
{
    Map *rules = map_new_by_text();
    FOR_EACH (Function, function, program->functions) {
        Symbol symbol = symbol_of(function);
        if (!symbol.routine || !strchr("sd", *symbol.name))
            continue;
        const char *key = arena_format("%d%s", symbol.is_cblas, symbol.name);
        if (!map_has(rules, key))
            map_put(rules, key, rule_new(symbol.routine, *symbol.name, symbol.is_cblas));
        function->rule = map_get(rules, key);
    }
}

bool is_blas_routine(const Function *function)
{
    return symbol_of(function).routine;
}

static bool matches(const char *pattern, const char *name)
{
    return name && g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}

#define MATRIX_NAME "(g[ebgt]|h[ebp]|la|or|p[obpt]|s[bpty]|t[bprz]|un)[a-z0-9]{2,4}$"

const char *blas_obstacle(const Function *callee)
{
    Symbol symbol = symbol_of(callee);
    if (callee->rule)
        return "its rule takes a call by name, with the library's own arguments and integers of 4 bytes";
    if ((symbol.routine && strchr("cz", *symbol.name)) ||
        matches("^[cz](dot[cu]|" MATRIX_NAME ")|^(sc|dz)(nrm2|asum)$|^(cs|zd)(scal|rot)$", symbol.name))
        return "the complex routines of BLAS and LAPACK have no rules";
    return matches("^[sd]" MATRIX_NAME "|^[sd]rotmg?$|^s?dsdot$", symbol.name)
               ? "it is not among the routines of BLAS and LAPACK that have rules"
               : NULL;
}
