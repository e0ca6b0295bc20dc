/* Modules without source, the intrinsic ones among them, and the names that come from them. */
#include "front/fortran/meaning/constants.h"

/* Well-known modules, each with how its names start. Nothing else is taken to come from them. */
static const struct {
    const char *module, *prefixes;
    bool is_intrinsic;
} libraries[] = {
    {"iso_c_binding", "c_ f_c_", true},
    {"iso_fortran_env", "compiler_ atomic_ stat_ lock_type event_type team_type", true},
    {"ieee_arithmetic", "ieee_ operator(==) operator(/=)", true},
    {"ieee_exceptions", "ieee_", true},
    {"ieee_features", "ieee_", true},
    {"omp_lib", "omp_ openmp_ kmp_"},
    {"openacc", "acc_ openacc_"},
    {"mpi", "mpi_ pmpi_ mpix_"},
    {"mpi_f08", "mpi_ pmpi_ mpix_ operator(==) operator(/=)"},
    {"netcdf", "nf90_ nf_"},
    {"pnetcdf", "nf90mpi_ nfmpi_ nf90_ nf_"},
};

/* As gfortran and flang have them on 64-bit systems. */
static const struct {
    const char *module, *constants;
} intrinsic_constants[] = {
    {"iso_c_binding",
     "c_int=4 c_short=2 c_long=8 c_long_long=8 c_signed_char=1 c_size_t=8 c_int8_t=1 c_int16_t=2 c_int32_t=4 "
     "c_int64_t=8 c_int128_t=16 c_int_least8_t=1 c_int_least16_t=2 c_int_least32_t=4 c_int_least64_t=8 "
     "c_int_fast8_t=1 c_int_fast16_t=8 c_int_fast32_t=8 c_int_fast64_t=8 c_intmax_t=8 c_intptr_t=8 "
     "c_ptrdiff_t=8 c_float=4 c_double=8 c_long_double=10 c_float128=16 c_float_complex=4 c_double_complex=8 "
     "c_long_double_complex=10 c_float128_complex=16 c_bool=1 c_char=1"},
    {"iso_fortran_env",
     "int8=1 int16=2 int32=4 int64=8 real32=4 real64=8 real128=16 input_unit=5 output_unit=6 error_unit=0 "
     "iostat_end=-1 iostat_eor=-2 numeric_storage_size=32 character_storage_size=8 file_storage_size=8 "
     "atomic_int_kind=4 atomic_logical_kind=4"},
    {"iso_fortran_env",
     "integer_kinds=1,2,4,8,16, logical_kinds=1,2,4,8,16, real_kinds=4,8,10,16, character_kinds=1,4,"},
};

/* Names of intrinsic modules that stand for an intrinsic procedure. */
static const struct {
    const char *module, *name, *intrinsic;
} intrinsic_aliases[] = {
    {"iso_c_binding", "c_sizeof", "sizeof"},
    {"ieee_arithmetic", "ieee_is_nan", "isnan"},
    {"ieee_arithmetic", "ieee_is_finite", "ieee_is_finite"},
    {"ieee_arithmetic", "ieee_next_after", "ieee_next_after"},
    {"ieee_arithmetic", "ieee_rem", "ieee_rem"},
    {"ieee_arithmetic", "ieee_rint", "ieee_rint"},
    {"ieee_arithmetic", "ieee_copy_sign", "sign"},
    {"ieee_arithmetic", "ieee_scalb", "scale"},
    {"ieee_arithmetic", "ieee_selected_real_kind", "selected_real_kind"},
};

static int library_index(const char *module)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(libraries); i++)
        if (is(libraries[i].module, module))
            return i;
    return -1;
}

static bool may_provide(const Module *module, const char *name)
{
    int library = library_index(module->name);
    if (library < 0)
        return true;
    for (const char *prefix = libraries[library].prefixes; *prefix; prefix += *prefix == ' ') {
        size_t length = strcspn(prefix, " ");
        if (strncmp(name, prefix, length) == 0)
            return true;
        prefix += length;
    }
    return false;
}

Module *module_without_source(Resolver *resolver, const char *name)
{
    Module *module = map_get(resolver->missing, name);
    if (!module) {
        module = NEW(Module, .name = name, .uses = list_new(), .has_any_names = library_index(name) < 0);
        map_put(resolver->missing, name, module);
        list_add(resolver->meaning->modules, module);
    }
    return module;
}

static Symbol *foreign_symbol(Scope *scope, const char *name, const List *imports)
{
    Symbol *symbol = new_symbol(scope, SYMBOL_FOREIGN, name, (Span){0});
    symbol->type = &foreign_value;
    symbol->imports = imports;
    symbol->declaration->stage = STAGE_COMPLETE;
    return symbol;
}

Symbol *foreign_name(Scope *scope, Module *module, const char *name, const char *local)
{
    return foreign_symbol(scope, local, list_of(NEW(Import, module, name, local)));
}

/* The modules that an undeclared name may come from: a library that is known to have it, or else all others.
 */
static List *providers(const Scope *scope, const char *name)
{
    List *modules = NULL;
    for (; scope; scope = host_for(scope, name)) {
        FOR_EACH (Module, module, scope->names->open_modules) {
            if (!may_provide(module, name))
                continue;
            modules = modules ? modules : list_new();
            list_add_once(modules, module);
        }
    }
    return modules;
}

Symbol *guess_foreign(Scope *scope, const char *name)
{
    const List *modules = providers(scope, name);
    if (!modules)
        return NULL;
    List *imports = list_new();
    FOR_EACH (Module, module, modules)
        list_add(imports, NEW(Import, .module = module));
    return foreign_symbol(scope, name, imports);
}

/* ---- Foreign, or implicitly typed? ---- */

enum { DEFINED_AS_COUNTER = 1, DEFINED_OTHERWISE };

static void note_definition(Map *definitions, const Node *node, int how)
{
    while (node && (node->kind == NODE_KEYWORD || node->kind == NODE_APPLY || node->kind == NODE_MEMBER))
        node = node->a;
    if (node && node->kind == NODE_NAME && map_count(definitions, node->text, 0) != DEFINED_AS_COUNTER)
        map_put(definitions, node->text, GINT_TO_POINTER(how));
}

static void note_list_definitions(Map *definitions, const List *items, bool defines_items)
{
    FOR_EACH (Node, item, items) {
        if (item->kind == NODE_IMPLIED) {
            note_definition(definitions, item->a->d, DEFINED_AS_COUNTER);
            note_list_definitions(definitions, item->items, defines_items);
        } else if (defines_items) {
            note_definition(definitions, item, DEFINED_OTHERWISE);
        }
    }
}

static void note_definitions(Map *definitions, const List *statements)
{
    FOR_EACH (Statement, statement, statements) {
        if (statement->kind == STATEMENT_ASSIGN)
            note_definition(definitions, statement->a, DEFINED_OTHERWISE);
        else if (statement->kind == STATEMENT_DO && statement->a)
            note_definition(definitions, statement->a->d, DEFINED_AS_COUNTER);
        else if (statement->kind == STATEMENT_CALL)
            note_list_definitions(definitions, statement->a->items, true);
        else if (statement->kind == STATEMENT_IO || statement->kind == STATEMENT_DATA)
            note_list_definitions(definitions, statement->items, !is(statement->name, "write"));
        note_definitions(definitions, statement->body);
        note_definitions(definitions, statement->other);
    }
}

/* A name that nothing here defines has no value unless it is the module's, and a DO variable is local. */
Symbol *guess_foreign_variable(Scope *scope, const char *name, Span span)
{
    Symbol *foreign = guess_foreign(scope, name);
    if (!foreign)
        return NULL;
    FOR_EACH (Import, import, foreign->imports)
        if (library_index(import->module->name) >= 0)
            return foreign;
    Names *names = scope->names->unit->names;
    if (!names->definitions) {
        names->definitions = map_new_by_text();
        note_definitions(names->definitions, scope->unit->body);
    }
    int how = map_count(names->definitions, name, 0);
    if (how == DEFINED_OTHERWISE)
        fault_missing_module(scope, span, foreign->imports,
                             arena_format("telling whether '%s' is an implicitly typed variable", name));
    return how == DEFINED_AS_COUNTER ? NULL : foreign;
}

static void add_imports(List *imports, const Node *node)
{
    if (!node)
        return;
    if (node->symbol)
        list_add_all(imports, node->symbol->imports);
    add_imports(imports, node->a);
    add_imports(imports, node->b);
    FOR_EACH (Node, item, node->items)
        add_imports(imports, item);
}

List *foreign_imports(const Node *node)
{
    List *imports = list_new();
    add_imports(imports, node);
    return list_length(imports) ? imports : NULL;
}

/* ---- The intrinsic modules ---- */

static Symbol *add_constant(Scope *module, const char *name, Node *value)
{
    Symbol *constant = declare_name(module, name, (Span){0});
    constant->kind = SYMBOL_CONSTANT;
    constant->type = value->type;
    constant->declaration->stage = STAGE_COMPLETE;
    constant->declaration->expression = constant->declaration->value = value;
    return constant;
}

/* As in "a=1", or for an array "a=1,2,". */
static void add_integers(Scope *module, const char *definition)
{
    const DataType *integer = default_type(module, DATA_INTEGER);
    char **sides = split_text(definition, "=");
    List *elements = list_new();
    for (char **number = split_text(sides[1], ","); *number && **number; number++)
        list_add(elements, integer_value(integer, g_ascii_strtoll(*number, NULL, 10)));
    if (!strchr(sides[1], ',')) {
        add_constant(module, sides[0], list_at(elements, 0));
        return;
    }
    Symbol *array = add_constant(module, sides[0], array_value(integer, elements, 1, NULL));
    array->rank = 1;
    array->shape = SHAPE_EXPLICIT;
    array->dimensions =
        NEW(Dimension, integer_value(integer, 1), integer_value(integer, list_length(elements)));
    set_initial(array, array->declaration->value);
}

static void fill_intrinsic_module(Scope *module, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(intrinsic_constants); i++)
        if (is(intrinsic_constants[i].module, name))
            for (char **definition = split_text(intrinsic_constants[i].constants, " "); *definition;
                 definition++)
                add_integers(module, *definition);
    for (size_t i = 0; i < G_N_ELEMENTS(intrinsic_aliases); i++) {
        if (!is(intrinsic_aliases[i].module, name))
            continue;
        Symbol *alias = new_symbol(module, SYMBOL_VARIABLE, intrinsic_aliases[i].intrinsic, (Span){0});
        alias->declaration->is_intrinsic = true;
        enter_symbol(module, intrinsic_aliases[i].name, alias);
    }
}

Scope *intrinsic_module(Resolver *resolver, const char *name)
{
    int library = library_index(name);
    if (library < 0 || !libraries[library].is_intrinsic)
        return NULL;
    const char *key = arena_format(":%s", name);
    Scope *module = map_get(resolver->modules, key);
    if (module)
        return module;
    module = new_scope(resolver, NEW(ProgramUnit, .kind = UNIT_MODULE, .name = name), NULL, NULL);
    module->module = module_without_source(resolver, name);
    module->module->is_intrinsic = true;
    map_put(resolver->modules, key, module);
    fill_intrinsic_module(module, name);
    return module;
}
