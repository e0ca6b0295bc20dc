#include "ir/runtime.h"

#include <string.h>

/* The result, then the parameters: void, int, double, siZe, Offset, pointer, pointer to const, string,
 * comparison (f), model of error. */
static const struct {
    const char *name, *types;
} routines[] = {
    {"malloc", "pz"},
    {"aligned_alloc", "pzz"},
    {"calloc", "pzz"},
    {"realloc", "ppz"},
    {"qsort", "vpzzf"},
    {"free", "vp"},
    {"memset", "ppiz"},
    {"memmove", "ppcz"},
    {"adjoin_enter", "v"},
    {"adjoin_leave", "v"},
    {"adjoin_fail", "vs"},
    {"adjoin_table_if_named", "zzsoz"},
    {"adjoin_copy_exception", "pcz"},
    {"adjoin_alloc", "pz"},
    {"adjoin_alloc_zeroed", "pz"},
    {"adjoin_calloc", "pcz"},
    {"adjoin_zeros", "pzz"},
    {"adjoin_regrow", "pcpz"},
    {"adjoin_mirror", "pcp"},
    {"adjoin_fit", "pcp"},
    {"adjoin_mirror_rows", "pcpz"},
    {"adjoin_fit_rows", "pcpz"},
    {"adjoin_block_size", "zc"},
    {"adjoin_free_later", "vp"},
    {"adjoin_push_array", "pzz"},
    {"adjoin_push_zeros", "pzz"},
    {"adjoin_pop_array", "pzz"},
    {"adjoin_push_bytes", "vpz"},
    {"adjoin_pop_bytes", "vpz"},
    {"adjoin_push_runs", "vczooo"},
    {"adjoin_pop_runs", "vpzooo"},
    {"adjoin_push_words", "vpz"},
    {"adjoin_pop_words", "vpz"},
    {"adjoin_stow", "pizz"},
    {"adjoin_unstow", "pizz"},
    {"adjoin_touch", "vpz"},
    {"adjoin_is_new", "icz"},
    {"adjoin_mark", "vcz"},
    {"adjoin_note_start", "vci"},
    {"adjoin_is_unset", "ic"},
    {"adjoin_apart", "iczcz"},
    {"adjoin_files_begin", "v"},
    {"adjoin_files_end", "v"},
    {"adjoin_file_stream", "vcz"},
    {"adjoin_file_skip", "voo"},
    {"adjoin_file_put", "odz"},
    {"adjoin_file_find", "odz"},
    {"adjoin_file_growth", "z"},
    {"adjoin_steps", "psioo"},
    {"adjoin_is_due", "ip"},
    {"adjoin_carry", "v"},
    {"adjoin_plan", "ip"},
    {"adjoin_steps_end", "vp"},
    {"adjoin_steps_back", "p"},
    {"adjoin_rolls_back", "ip"},
    {"adjoin_steps_done", "vp"},
    {"adjoin_turn", "v"},
    {"adjoin_deliver", "v"},
    {"adjoin_is_careful", "i"},
    {"adjoin_is_replaying", "i"},
    {"adjoin_guard", "vciz"},
    {"adjoin_guard_each", "vccioz"},
    {"adjoin_guard_runs", "vcioooz"},
    {"adjoin_fresh", "vcz"},
    {"adjoin_journal", "vpz"},
    {"adjoin_inputs_change", "v"},
    {"adjoin_must_allocate", "ii"},
    {"adjoin_allocated", "vcz"},
    {"adjoin_must_release", "icz"},
    {"adjoin_disown", "vp"},
    {"adjoin_reallocate", "ppiz"},
    {"adjoin_iterate", "opdd"},
    {"adjoin_add_unknown", "vd"},
    {"adjoin_charge", "vs"},
    {"adjoin_record", "vs"},
    {"adjoin_recorded", "vi"},
    {"adjoin_sweep", "vs"},
    {"adjoin_swept", "v"},
    {"adjoin_match", "vcs"},
    {"adjoin_preserve", "vcz"},
    {"adjoin_mpi_begin", "v"},
    {"adjoin_mpi_flush", "v"},
    {"adjoin_mpi_tangent", "vcpii"},
    {"adjoin_mpi_forward", "vp"},
    {"adjoin_mpi_backward", "vppii"},
    {"adjoin_mpi_restore", "vp"},
    {"adjoin_mpi_runs", "oii"},
    {"adjoin_mpi_next_run", "o"},
    {"adjoin_mpi_run_end", "o"},
    {"adjoin_matrix", "psiooip"},
    {"adjoin_alloc_seeds", "ppz"},
    {"adjoin_remember", "vpcoz"},
    {"adjoin_is_repeating", "i"},
    {"adjoin_keep_old", "vcz"},
    {"adjoin_next_pass", "ip"},
    {"adjoin_seed", "vppioii"},
    {"adjoin_collect", "vppioii"},
    {"adjoin_hessian", "psiooipc"},
    {"adjoin_seed_vector", "vppioii"},
    {"adjoin_collect_diagonal", "vppioii"},
    {"adjoin_estimate", "vpidm"},
    {"adjoin_note_inputs", "vscio"},
    {"adjoin_add_error", "vssddi"},
    {"adjoin_collect_errors", "vppioii"},
    {"adjoin_end_estimate", "v"},
    {"adjoin_give_rows", "vpipp"},
    {"adjoin_check_size", "vsdz"},
    {"adjoin_check_array", "psoz"},
    {"adjoin_check_value", "dsii"},
    {"adjoin_check_list", "vsid"},
    {"adjoin_check_begin", "vi"},
    {"adjoin_check_next", "i"},
    {"adjoin_begin_total", "vpm"},
    {"adjoin_end_total", "v"},
    {"adjoin_watch_array", "ocsz"},
    {"adjoin_reach", "voc"},
    {"adjoin_add_errors", "voc"},
    {"adjoin_lend", "pciiooz"},
    {"adjoin_settle_loans", "v"},
    {"adjoin_rows_of", "ocs"},
    {"adjoin_give_matrix", "vpzocz"},
    {"adjoin_give_identity", "vpzoo"},
    {"adjoin_check_input", "d"},
    {"adjoin_check_seed", "d"},
    {"adjoin_check_start", "v"},
    {"adjoin_check_stop", "v"},
    {"adjoin_check_output", "vd"},
    {"adjoin_check_derivative", "vd"},
    {"adjoin_check_limit", "i"},
    {"adjoin_check_reached", "vii"},
    {"adjoin_fork", "piiiio"},
    {"adjoin_join", "vp"},
    {"adjoin_parts", "ip"},
    {"adjoin_part_start", "opi"},
    {"adjoin_turns", "ipi"},
    {"adjoin_begin_part", "ipii"},
    {"adjoin_end_part", "vpi"},
    {"adjoin_note", "ipicooz"},
    {"adjoin_note_span", "vpoo"},
    {"adjoin_colours", "ip"},
    {"adjoin_block", "ppii"},
    {"adjoin_block_start", "opi"},
    {"adjoin_merge", "vpi"},
    {"omp_get_max_threads", "i"},
    {"omp_get_num_threads", "i"},
    {"omp_get_thread_num", "i"},
    {"omp_get_num_procs", "i"},
    {"adjoin_note_extent", "vczz"},
    {"adjoin_elements_from", "oczs"},
    {"adjoin_fortran_same", "pp"},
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
    case 'd':
        return &type_double;
    case 'z':
        return &type_size;
    case 'o':
        return &type_offset;
    case 'p':
        return type_pointer(&type_void);
    case 'c':
        return readable;
    case 's':
        return type_pointer(type_qualified(&type_char, QUALIFIER_CONST));
    case 'f':
        return type_pointer(type_function(&type_int, compared, false));
    case 'm': {
        List *taken = list_of((void *)&type_double);
        list_add(taken, &type_double);
        list_add(taken, coded_type('s'));
        return type_pointer(type_function(&type_double, taken, false));
    }
    default:
        return &type_void;
    }
}

static Function *library_function(const char *name, const Type *result)
{
    return NEW(Function, .name = name, .result = result, .parameters = list_lasting(list_new()),
               .is_library = true);
}

static void add_parameter(const Function *function, const Type *type)
{
    list_add(function->parameters, NEW(Var, .name = "argument", .type = type, .kind = VAR_PARAMETER));
}

Function *external_function(const char *name, const Type *type)
{
    Function *function = library_function(name, type->element);
    function->is_library = false;
    FOR_EACH (const Type, parameter, type->parameters)
        add_parameter(function, parameter);
    return function;
}

/* Past the last if there is none. */
static size_t row_of(const char *name)
{
    size_t row = 0;
    while (row < G_N_ELEMENTS(routines) && strcmp(routines[row].name, name) != 0)
        row++;
    return row;
}

bool runtime_has(const char *name)
{
    return row_of(name) < G_N_ELEMENTS(routines);
}

static Function *prototype_of(const char *name)
{
    static const char made;
    size_t row = row_of(name);
    g_assert(row < G_N_ELEMENTS(routines));
    Function *function = map_get(map_cache(&made), &routines[row]);
    if (function)
        return function;
    function = library_function(routines[row].name, coded_type(routines[row].types[0]));
    for (const char *code = routines[row].types + 1; *code; code++)
        add_parameter(function, coded_type(*code));
    function->is_noreturn = strcmp(name, "adjoin_fail") == 0;
    map_put(map_cache(&made), &routines[row], function);
    return function;
}

Function *runtime_function(const char *name)
{
    return arena_copy(prototype_of(name), sizeof(Function));
}

/* The one copy of a prototype that has this result. */
static Function *with_result(Function *prototype, const Type *result)
{
    Map *variants = map_cache(prototype);
    if (!map_has(variants, result)) {
        Function *variant = arena_copy(prototype, sizeof *prototype);
        variant->result = result;
        map_put(variants, result, variant);
    }
    return map_get(variants, result);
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
        callee = with_result(callee, type_unqualified(type));
    Var *result = var_new(name, callee->result);
    emit_declare(at, result);
    emit_call(at, expr_var(result), callee, arguments[0], arguments[1], arguments[2], NULL);
    return type_same(type, result->type) ? result : emit_let(at, name, expr_convert(type, expr_var(result)));
}

Var *emit_runtime_let(Builder *at, const char *name, const Type *type, const char *function, Expr *a, Expr *b,
                      Expr *c)
{
    return emit_result(at, name, type, prototype_of(function), (Expr *[]){a, b, c});
}

const char *position_in_file(Span span)
{
    const char *file = arena_adopt(g_path_get_basename(span.file ? span.file : "?"), g_free);
    return arena_format("%s:%d", file, span.line);
}

void emit_failure(Builder *at, const char *message)
{
    emit_call(at, NULL, runtime_function("adjoin_fail"),
              expr_string(arena_format("%s: %s", position_in_file(at->span), message)), NULL);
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

/* The routine that pushes values of an unqualified type, or pops them. */
static Function *stack_routine(const Type *type, bool is_push)
{
    static const char made[2];
    Function *routine = map_get(map_cache(&made[is_push]), type);
    if (routine)
        return routine;
    const Type *carried = type;
    const char *name = arena_format("adjoin_%s_%s", is_push ? "push" : "pop", stack_kind(&carried));
    /* An integer comes back to the type that it left in, so the conversion can stay implicit. */
    routine = library_function(name, is_push ? &type_void : type_is_integral(type) ? type : carried);
    if (is_push)
        add_parameter(routine, carried);
    map_put(map_cache(&made[is_push]), type, routine);
    return routine;
}

void emit_push(Builder *at, Expr *scalar)
{
    emit_call(at, NULL, stack_routine(type_unqualified(scalar->type), true), scalar, NULL);
}

Var *emit_pop(Builder *at, const char *name, const Type *type)
{
    return emit_result(at, name, type, stack_routine(type_unqualified(type), false),
                       (Expr *[]){NULL, NULL, NULL});
}

Expr *emit_pop_of(Builder *at, const char *name, Stmt *push, const Expr *pushed)
{
    int first = list_length(at->block);
    Var *popped = emit_pop(at, name, type_unqualified(pushed->type));
    popped->is_linear = pushed->kind == EXPR_VAR && pushed->var->is_linear;
    ((Stmt *)list_at(at->block, first + 1))->partner = push;
    return expr_var(popped);
}
