/* Gives each linkable name one Function or Var, made from the declaration that says the most about it. */
#include "front/c/eigen.h"
#include "front/c/reader.h"
#include "ir/openmp.h"

typedef struct {
    const AstDecl *decl;
    bool is_library;      /* in every file that mentions it; otherwise one of them needs a declaration */
    bool has_parameters;  /* inferred from a call */
    const AstRule *rules; /* from any file */
    bool is_marked;       /* likewise */
} Symbol;

static const char *linker_name(const AstDecl *decl)
{
    return decl->label ? decl->label : decl->name;
}

static Symbol *symbol_of(Reader *reader, const AstDecl *decl)
{
    return decl->is_private ? NULL : map_get(reader->symbols, linker_name(decl));
}

static bool says_more(const AstDecl *decl, const AstDecl *other)
{
    if (decl->definition != other->definition)
        return decl->definition > other->definition;
    return decl->type->has_prototype > other->type->has_prototype || decl->type->length > other->type->length;
}

static void report_clash(Reader *reader, const AstDecl *decl, const AstDecl *other, const char *how)
{
    diag_error(reader->diags, span_of(decl->position), "'%s' is %s at %s:%d", decl->name, how,
               other->position.file, other->position.line);
    diag_help(reader->diags, "give each file once, and rename one of the two or make it static");
}

static void link_symbol(Reader *reader, const AstDecl *decl)
{
    Symbol *symbol = symbol_of(reader, decl);
    if (!symbol) {
        map_put(reader->symbols, linker_name(decl),
                NEW(Symbol, .decl = decl, .is_library = decl->is_library));
        return;
    }
    if (decl->kind != symbol->decl->kind)
        report_clash(reader, decl, symbol->decl, "declared as another kind of thing");
    else if (decl->definition == AST_DEFINED && symbol->decl->definition == AST_DEFINED && !decl->is_library)
        report_clash(reader, decl, symbol->decl, "already defined");
    else if (says_more(decl, symbol->decl))
        symbol->decl = decl;
    symbol->is_library &= decl->is_library;
}

void link_file(Reader *reader, const AstFile *tree, SourceFile *file)
{
    for (const AstDecl **decl = tree->symbols; *decl; decl++) {
        map_put(reader->homes, *decl, file);
        if ((*decl)->kind == AST_DECL_FUNCTION && (*decl)->qualified_name &&
            g_str_has_suffix((*decl)->qualified_name, "_d"))
            list_add(map_list(reader->tangents, (*decl)->qualified_name), *decl);
        if ((*decl)->is_private)
            continue;
        link_symbol(reader, *decl);
        Symbol *symbol = symbol_of(reader, *decl);
        symbol->rules = symbol->rules ? symbol->rules : (*decl)->rules;
        symbol->is_marked |= (*decl)->is_marked;
    }
}

/* An inline definition serves only its own file, and only for want of an external one. */
const AstDecl *chosen_declaration(Reader *reader, const AstDecl *decl)
{
    const Symbol *symbol = symbol_of(reader, decl);
    return symbol && symbol->decl->definition != AST_DEFINED_INLINE ? symbol->decl : decl;
}

bool is_chosen_definition(Reader *reader, const AstDecl *decl)
{
    return decl->definition != AST_DECLARED && chosen_declaration(reader, decl) == decl;
}

bool is_defined(Reader *reader, const AstDecl *decl)
{
    return chosen_declaration(reader, decl)->definition != AST_DECLARED;
}

static bool is_library(Reader *reader, const AstDecl *decl)
{
    const Symbol *symbol = symbol_of(reader, decl);
    return symbol && decl->definition == AST_DECLARED ? symbol->is_library : decl->is_library;
}

static const AstRule *rules_of(Reader *reader, const AstDecl *decl)
{
    return symbol_of(reader, decl) ? symbol_of(reader, decl)->rules : decl->rules;
}

List *derivatives_given(Reader *reader, const AstDecl *decl)
{
    List *found = list_new();
    const AstRule *rules = rules_of(reader, decl);
    for (GivenKind kind = 0; rules && kind < GIVEN_KINDS; kind++)
        if (rules[kind].adapter)
            list_add(found, rules[kind].adapter);
    bool may_have_own = decl->kind == AST_DECL_FUNCTION && decl->qualified_name && !decl->is_from_header;
    FOR_EACH_OF (const AstDecl, tangent,
                 may_have_own ? map_get(reader->tangents, arena_format("%s_d", decl->qualified_name)) : NULL)
        list_add(found, chosen_declaration(reader, tangent));
    return found;
}

static void take_rules(Reader *reader, Function *function, const AstDecl *decl)
{
    const AstRule *rules = rules_of(reader, decl);
    Adapters *adapters = rules ? NEW(Adapters, {{{NULL}}}) : NULL;
    for (GivenKind kind = 0; rules && kind < GIVEN_KINDS; kind++) {
        adapters->of[kind].given = rules[kind].given;
        adapters->of[kind].adapter = rules[kind].adapter ? function_of(reader, rules[kind].adapter) : NULL;
        adapters->of[kind].span = span_of(rules[kind].position);
    }
    function->adapters = adapters;
    function->is_marked = symbol_of(reader, decl) ? symbol_of(reader, decl)->is_marked : decl->is_marked;
    function->stays_whole |= rules || function->is_marked || list_length(derivatives_given(reader, decl));
}

static Var *parameter_new(const char *name, const Type *type)
{
    Var *parameter = var_new(name ? name : "unnamed", type);
    parameter->kind = VAR_PARAMETER;
    return parameter;
}

/* An old-style definition receives a float as a double. Its own variable is then a local. */
static Var *parameter_of(Reader *reader, const AstDecl *function, int index)
{
    Var *var = variable_of(reader, function->members[index]);
    const Type *passed =
        function->type->has_prototype ? lower_type(reader, function->type->parameters[index]) : var->type;
    if (!type_same(passed, var->type))
        return parameter_new(arena_format("%s_passed", var->name), passed);
    var->kind = VAR_PARAMETER;
    var->is_reference = function->members[index]->is_reference;
    var->is_fresh = function->members[index]->is_fresh;
    return var;
}

static Function *function_new(Reader *reader, const AstDecl *decl)
{
    Function *function =
        NEW(Function, .name = decl->name, .result = type_unqualified(lower_type(reader, decl->type->element)),
            .parameters = list_new(), .span = span_of(decl->position), .is_variadic = decl->type->is_variadic,
            .is_private = decl->is_private || decl->is_inline || decl->definition == AST_DEFINED_INLINE,
            .is_library = is_library(reader, decl), .is_noreturn = decl->is_noreturn,
            .is_stateless = decl->is_stateless, .qualified_name = decl->qualified_name,
            .is_from_header = decl->is_from_header, .cxx_signature = decl->signature);
    function->label = function->is_private || function->is_library ? NULL : decl->label;
    for (int i = 0; i < decl->count; i++)
        list_add(function->parameters, parameter_of(reader, decl, i));
    if (decl->definition != AST_DECLARED)
        function->file = map_get(reader->homes, decl);
    else
        function->op = library_op(decl->name, decl->type);
    if (decl->definition == AST_DECLARED && function->is_library)
        note_openmp_routine(function);
    note_eigen_routine(function);
    list_add(reader->program->functions, function);
    take_rules(reader, function, decl);
    return function;
}

/* Two files may know one structure differently, so only numbers and pointers to them are compared. */
static bool may_agree(const Type *a, const Type *b)
{
    if (type_is_data_pointer(a) && type_is_data_pointer(b))
        return a->element->kind == TYPE_VOID || b->element->kind == TYPE_VOID ||
               may_agree(a->element, b->element);
    if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY)
        return a->length == b->length && may_agree(a->element, b->element);
    return a->kind == b->kind && (!type_is_scalar(a) || a->bytes == b->bytes);
}

static void check_prototype(Reader *reader, const AstDecl *decl, const AstDecl *definition)
{
    if (decl == definition || definition->definition == AST_DECLARED || decl->is_library ||
        !decl->type->has_prototype || !definition->type->has_prototype || !map_add(map_cache(reader), decl))
        return;
    const Type *declared = lower_type(reader, decl->type), *defined = lower_type(reader, definition->type);
    const char *part = !may_agree(declared->element, defined->element) ? "its result"
                       : list_length(declared->parameters) != list_length(defined->parameters)
                           ? "the number of parameters"
                           : NULL;
    FOR_EACH (const Type, parameter, part ? NULL : declared->parameters)
        if (!may_agree(parameter, list_at(defined->parameters, parameter_index)))
            part = arena_format("parameter %d", parameter_index + 1);
    if (!part)
        return;
    diag_warning(reader->diags, span_of(decl->position),
                 "this declaration of '%s' differs from the definition at %s:%d in %s", decl->name,
                 definition->position.file, definition->position.line, part);
    diag_help(reader->diags, "declare the function with its prototype in a header that both files include");
    diag_code(reader->diags, "TC30", decl->name);
}

Function *function_of(Reader *reader, const AstDecl *decl)
{
    /* Files that call a function which others define only inline share one declaration of it. */
    const Symbol *symbol = symbol_of(reader, decl);
    check_prototype(reader, decl, chosen_declaration(reader, decl));
    decl = chosen_declaration(reader, decl);
    const void *key = symbol && decl->definition == AST_DECLARED ? (const void *)symbol : decl;
    if (!map_has(reader->entities, key))
        map_put(reader->entities, key, function_new(reader, decl));
    return map_get(reader->entities, key);
}

void infer_parameters(Reader *reader, const AstDecl *decl, const AstNode *call)
{
    Symbol *symbol = symbol_of(reader, decl);
    Function *function = function_of(reader, decl);
    if (!symbol || symbol->has_parameters || is_defined(reader, decl) ||
        chosen_declaration(reader, decl)->type->has_prototype)
        return;
    symbol->has_parameters = true;
    for (int i = 1; i < call->count; i++)
        list_add(function->parameters, parameter_new(NULL, lower_type(reader, call->children[i]->type)));
}

static Var *variable_new(Reader *reader, const AstDecl *decl)
{
    Var *var = var_new(decl->name ? decl->name : "unnamed", lower_type(reader, decl->type));
    var->span = span_of(decl->position);
    var->alignment = decl->alignment;
    if (decl->kind == AST_DECL_GLOBAL) {
        var->kind = VAR_GLOBAL;
        var->is_private = decl->is_private;
        var->is_library = is_library(reader, decl);
        var->is_thread_local = decl->is_thread_local;
        var->is_weak = decl->is_weak;
        var->label = decl->label;
        var->qualified_name = decl->qualified_name;
        list_add(reader->program->globals, var);
    }
    return var;
}

Var *variable_of(Reader *reader, const AstDecl *decl)
{
    if (decl->kind == AST_DECL_GLOBAL)
        decl = chosen_declaration(reader, decl);
    if (!map_has(reader->entities, decl))
        map_put(reader->entities, decl, variable_new(reader, decl));
    return map_get(reader->entities, decl);
}

void rebind_variable(Reader *reader, const AstDecl *decl, Var *var)
{
    map_put(reader->entities, decl->kind == AST_DECL_GLOBAL ? chosen_declaration(reader, decl) : decl, var);
}

void refuse_code(Reader *reader, AstPosition position, const char *cause, const char *remedy)
{
    Function *function = reader->frame.function;
    if (!function) {
        diag_error(reader->diags, span_of(position), "%s", cause);
        diag_help(reader->diags, "%s", remedy);
    } else if (!function->unreadable) {
        function->unreadable = NEW(Diagnostic, .severity = SEVERITY_ERROR, .span = span_of(position),
                                   .cause = cause, .remedy = remedy);
    }
}
