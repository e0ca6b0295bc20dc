/* Scoping units: procedures, interface bodies, the specification of a module, and BLOCK DATA. */
#include "print/fortran/procedure/printer.h"

#include <string.h>

enum { LONGEST_DECLARATION = 66 };

/* The parts of a specification, in the order that they are printed. */
typedef struct {
    FortranPage *types, *interfaces, *early, *statics, *late, *data;
    Map *defined; /* the set of records that are in `types` */
} Specification;

static FortranPage *page_like(const FortranPage *page, int deeper)
{
    FortranPage *like = fortran_page_new(page->form);
    like->depth = page->depth + deeper;
    return like;
}

static void append_page(FortranPage *page, const FortranPage *part)
{
    g_string_append_len(page->text, part->text->str, (gssize)part->text->len);
}

static DefaultKinds kinds_of(const SourceFile *file)
{
    return file && file->kinds.integer ? file->kinds : (DefaultKinds){4, 4, 8};
}

Printer *printer_new(FortranPage *page, const SourceFile *file, Map *reserved)
{
    return NEW(Printer, .page = page, .kinds = kinds_of(file), .reserved = reserved,
               .taken = map_new_by_text(), .names = map_new(), .keyed = map_new_by_text(), .uses = list_new(),
               .imports = list_new(), .records = list_new(), .globals = list_new(), .externals = list_new(),
               .models = list_new(), .locals = list_new(), .allocated = map_new(),
               .constants = page_like(page, 0), .helpers = page_like(page, 0), .constructs = map_new(),
               .loops = list_new());
}

static Specification specification_new(const FortranPage *page)
{
    return (Specification){page_like(page, 0), page_like(page, 0), page_like(page, 0), page_like(page, 0),
                           page_like(page, 0), page_like(page, 0), map_new()};
}

/* ---- Declarations ---- */

/* Neighbours with the same type and attributes share a statement. */
static void print_variables(Printer *p, const List *variables)
{
    const char *head = NULL;
    const char *entities = NULL;
    FOR_EACH (const Var, var, variables) {
        Declaration declaration = declaration_of(p, var);
        const char *entity = scratch_format("%s%s", name_of_variable(p, var), declaration.shape);
        if (head && strcmp(head, declaration.head) == 0 &&
            strlen(head) + strlen(entities) + strlen(entity) < LONGEST_DECLARATION) {
            entities = scratch_format("%s, %s", entities, entity);
            continue;
        }
        if (head)
            put_code(p, "%s :: %s", head, entities);
        head = declaration.head;
        entities = entity;
    }
    if (head)
        put_code(p, "%s :: %s", head, entities);
}

static void print_components(Printer *p, const Record *record)
{
    if (record->is_union)
        put_code(p, "INTEGER(C_INT%d_T) :: storage(%ld)", 8 * union_word(record),
                 record->size / union_word(record));
    FOR_EACH (const Field, field, record->is_union ? NULL : record->fields) {
        if (field->is_parent)
            continue;
        Declaration declaration = declaration_of(p, NEW(Var, "", field->type, VAR_GLOBAL));
        put_code(p, "%s%s :: %s%s", declaration.head,
                 is_holder(field->type) && !type_is_data_pointer(field->type) ? ", NOPASS" : "",
                 name_of_field(field), g_str_has_suffix(declaration.shape, "*)") ? "(1)" : declaration.shape);
    }
}

static void define_record(Printer *p, const Specification *specification, const Record *record)
{
    if (!map_add(specification->defined, record))
        return;
    FOR_EACH (const Field, field, record->is_union ? NULL : record->fields) {
        const Type *type = type_innermost(field->type);
        type = field->type->kind == TYPE_ARRAY && is_holder(type) ? box_of(p, type)
               : type_is_owner(type)                              ? type->element
                                                                  : type;
        if (type->kind == TYPE_RECORD && name_of_record(p, type->record) &&
            list_has(p->records, type->record))
            define_record(p, specification, type->record);
    }
    /* In a procedure, gfortran wants a component's interface first. No source type holds a box. */
    const Field *first = list_at(record->fields, 0);
    bool boxes_procedure =
        !record->span.file && first && is_holder(first->type) && !type_is_data_pointer(first->type);
    bool comes_late = boxes_procedure && p->function && !is_from_c(p->function);
    FortranPage *outer = write_to(p, comes_late ? specification->interfaces : specification->types);
    const Record *parent = record_parent(record);
    const char *name = name_of_record(p, record);
    put_code(p, "TYPE%s%s%s :: %s", record->is_abstract ? ", ABSTRACT" : "",
             parent ? scratch_format(", EXTENDS(%s)", name_of_record(p, parent)) : "",
             is_bound_to_c(record) ? ", BIND(C)" : "", name);
    p->page->depth++;
    bool is_shared = record->is_sequence || record->is_union || (record->is_interoperable && !record->module);
    if (is_shared && !is_bound_to_c(record) && list_length(record->fields))
        put_code(p, "SEQUENCE");
    print_components(p, record);
    p->page->depth--;
    put_code(p, "END TYPE %s", name);
    write_to(p, outer);
}

static void print_static(Printer *p, const Specification *specification, const Var *var)
{
    Declaration declaration = declaration_of(p, var);
    const char *name = name_of_variable(p, var);
    const char *binding = var->label ? scratch_format(", BIND(C, NAME='%s')", var->label) : "";
    put_comment(p->page, var->comment);
    put_code(p, "%s%s%s :: %s%s%s", declaration.head, p->function ? ", SAVE" : "", binding, name,
             declaration.shape,
             (var->block || var->is_overlay) && !var->initial
                 ? ""
                 : initialiser_text(p, var, specification->data));
    if (var->is_thread_local && !var->block)
        put_directive(p->page, scratch_format("$omp threadprivate(%s)", name));
}

static void print_common(Printer *p, const SharedBlock *block)
{
    g_autoptr(List) names = list_on_heap();
    FOR_EACH (const Var, member, block->members)
        list_add(names, name_of_variable(p, member));
    put_code(p, "COMMON /%s/ %s", block->name, joined(names));
    if (block->label)
        put_code(p, "BIND(C, NAME='%s') :: /%s/", block->label, block->name);
    if (((const Var *)list_at(block->members, 0))->is_thread_local)
        put_directive(p->page, scratch_format("$omp threadprivate(/%s/)", block->name));
}

static void print_global(Printer *p, const Specification *specification, const Var *var)
{
    write_to(p, specification->statics);
    if (!var->block) {
        print_static(p, specification, var);
        return;
    }
    print_variables(p, var->block->members);
    print_common(p, var->block);
}

static void print_in_interface_block(Printer *p, const char *keyword, const Function *function)
{
    put_code(p, "%sINTERFACE", keyword);
    p->page->depth++;
    print_interface_body(p->page, p, function, p->module);
    p->page->depth--;
    put_code(p, "END INTERFACE");
}

static void print_external(Printer *p, const Function *function)
{
    const char *name = upper(function->name);
    if (needs_interface(function) ||
        (p->function && p->function->interface->is_pure && function->interface->is_pure))
        print_in_interface_block(p, "", function);
    else if (function->result->kind == TYPE_VOID || list_length(function->interface->alternate_returns))
        put_code(p, "EXTERNAL %s", name);
    else
        put_code(p, "%s, EXTERNAL :: %s", type_text(p, function->result), name);
}

/* Declares what has been mentioned, and then what those declarations mention. */
static void declare_mentions(Printer *p, const Specification *specification)
{
    int globals = 0;
    int externals = 0;
    int models = 0;
    int records = 0;
    for (;;) {
        write_to(p, specification->interfaces);
        if (globals < list_length(p->globals))
            print_global(p, specification, list_at(p->globals, globals++));
        else if (externals < list_length(p->externals))
            print_external(p, list_at(p->externals, externals++));
        else if (models < list_length(p->models))
            print_in_interface_block(p, "ABSTRACT ", list_at(p->models, models++));
        else if (records < list_length(p->records))
            define_record(p, specification, list_at(p->records, records++));
        else
            return;
    }
}

static void append_specification(FortranPage *page, const Printer *p, const Specification *specification)
{
    const FortranPage *parts[] = {p->constants,         specification->types,   specification->interfaces,
                                  specification->early, specification->statics, specification->late,
                                  specification->data};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        append_page(page, parts[i]);
}

/* ---- Procedures ---- */

static bool is_variable(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_VAR;
}

static bool has_variable_shape(const Var *var)
{
    FOR_EACH (const Expr, extent, var->shape)
        if (expr_any(extent, is_variable, NULL))
            return true;
    return false;
}

static bool is_function(const Function *function)
{
    return result_parameter(function) ||
           (function->result->kind != TYPE_VOID && !list_length(function->interface->alternate_returns));
}

/* The local that every RETURN gives, if there is one. */
static const Var *returned_variable(const Function *function)
{
    const Var *only = NULL;
    FOR_EACH_STMT (stmt, type_is_aggregate(function->result) ? NULL : function->body) {
        if (stmt->kind != STMT_RETURN || !stmt->value)
            continue;
        const Var *var = stmt->value->kind == EXPR_VAR ? stmt->value->var : NULL;
        if (!var || var->kind != VAR_LOCAL || (only && var != only))
            return NULL;
        only = var;
    }
    return only;
}

static void name_result(Printer *p)
{
    const Function *function = p->function;
    p->result = result_parameter(function) ? result_parameter(function)
                : p->is_interface          ? NULL
                                           : returned_variable(function);
    if (!p->result)
        p->result = var_new(function->name, is_holder(function->result) || !type_is_pointer(function->result)
                                                ? function->result
                                                : type_pointer(&type_void));
    if (g_ascii_strcasecmp(p->result->name, function->name) != 0)
        name_of_variable(p, p->result);
    else if (function->interface->is_recursive)
        map_put(p->names, p->result, claim_name(p, "outcome"));
    else
        map_put(p->names, p->result, arena_adopt(g_ascii_strdown(function->name, -1), g_free));
}

const char *result_name(Printer *p)
{
    return name_of_variable(p, p->result);
}

static void print_heading(Printer *p)
{
    const Function *function = p->function;
    const Interface *interface = function->interface;
    g_autoptr(List) dummies = list_on_heap();
    FOR_EACH (const Var, parameter, function->parameters)
        if (parameter != p->result)
            list_add(dummies, name_of_variable(p, parameter));
    FOR_EACH (const void, position, interface->alternate_returns)
        list_insert(dummies, MIN(GPOINTER_TO_INT(position) - 1, list_length(dummies)), "*");
    const char *purity = interface->is_elemental ? (interface->is_pure ? "ELEMENTAL " : "IMPURE ELEMENTAL ")
                         : interface->is_pure    ? "PURE "
                                                 : "";
    const char *result = p->result && g_ascii_strcasecmp(result_name(p), function->name) != 0
                             ? scratch_format(" RESULT(%s)", result_name(p))
                             : "";
    const char *binding = !interface->label ? ""
                          : *interface->label || !p->host
                              ? scratch_format(" BIND(C, NAME='%s')", interface->label)
                              : " BIND(C)";
    put_statement(p->page, "%s%s%s%s %s(%s)%s%s", function->is_separate ? "MODULE " : "",
                  interface->is_recursive ? "RECURSIVE " : "", purity, p->result ? "FUNCTION" : "SUBROUTINE",
                  upper(function->name), joined(dummies), result, binding);
}

static gint compare_heads(gconstpointer a, gconstpointer b, gpointer ranks)
{
    return map_count(ranks, *(Var *const *)a, 0) - map_count(ranks, *(Var *const *)b, 0);
}

/* Those with the same type and attributes come together. */
static void print_locals(Printer *p)
{
    Map *heads = map_new_by_text();
    Map *ranks = map_new();
    FOR_EACH (const Var, var, p->locals) {
        const char *head = declaration_of(p, var).head;
        map_count(ranks, var,
                  map_has(heads, head) ? map_count(heads, head, 0) : map_count(heads, head, var_index + 1));
    }
    list_sort(p->locals, compare_heads, ranks);
    print_variables(p, p->locals);
}

static void declare_variables(Printer *p, const Specification *specification)
{
    g_autoptr(List) early = list_on_heap();
    g_autoptr(List) late = list_on_heap();
    FOR_EACH (const Var, parameter, p->function->parameters)
        if (parameter != p->result)
            list_add(has_variable_shape(parameter) ? late : early, parameter);
    if (p->result)
        list_add(late, p->result);
    write_to(p, specification->early);
    print_variables(p, early);
    write_to(p, specification->late);
    print_variables(p, late);
    print_locals(p);
}

static void print_unit(FortranPage *page, Printer *p)
{
    const Function *function = p->function;
    FortranPage *body = p->page;
    Specification specification = specification_new(body);
    map_put(p->names, function, claim_exactly(p, upper(function->name)));
    FOR_EACH (const Var, parameter, function->parameters)
        if (parameter != result_parameter(function))
            name_of_variable(p, parameter);
    if (is_function(function))
        name_result(p);
    if (!p->is_interface) {
        name_locals(p, function->body);
        print_block(p, function->body);
    }
    declare_variables(p, &specification);
    declare_mentions(p, &specification);
    if (p->must_retry)
        return;
    write_to(p, page);
    print_heading(p);
    page->depth++;
    print_uses(p);
    if (!p->is_interface)
        put_statement(page, "IMPLICIT NONE");
    append_specification(page, p, &specification);
    if (body->text->len)
        put_blank_line(page);
    append_page(page, body);
    page->depth--;
    if (p->helpers->text->len)
        put_statement(page, "CONTAINS");
    append_page(page, p->helpers);
    put_statement(page, "END %s %s", p->result ? "FUNCTION" : "SUBROUTINE", upper(function->name));
}

/* `model` says what is to be printed, and where. */
static void print_with_retries(FortranPage *page, const Printer *model)
{
    const Function *function = model->function;
    for (bool must_retry = true; must_retry;) {
        Printer *p = printer_new(page_like(page, 1), function_origin(function)->file, model->reserved);
        p->kinds = model->host ? model->host->kinds : p->kinds;
        p->support = model->support;
        p->function = function;
        p->module = model->module;
        p->host = model->host;
        p->is_interface = model->is_interface;
        p->sees_unknown_names = model->sees_unknown_names;
        print_unit(page, p);
        must_retry = p->must_retry;
    }
}

void print_procedure(FortranPage *page, Support *support, const Function *function)
{
    Printer model = {
        .support = support, .function = function, .module = function->module, .reserved = map_new_by_text()};
    FOR_EACH_STMT (stmt, function->body) {
        const Verbatim *verbatim = stmt_callee(stmt) ? stmt_callee(stmt)->verbatim : NULL;
        if (!verbatim)
            continue;
        reserve_words(&model, verbatim->text);
        FOR_EACH (const Import, import, verbatim->imports)
            model.sees_unknown_names |= !import->name && import->module->has_any_names;
    }
    put_comment(page, function->comment);
    print_with_retries(page, &model);
}

void print_interface_body(FortranPage *page, Printer *host, const Function *function, const Module *within)
{
    print_with_retries(page, &(Printer){.function = function,
                                        .module = within,
                                        .host = host,
                                        .is_interface = true,
                                        .reserved = map_new_by_text()});
}

void print_interface(FortranPage *page, const Function *function, const Module *within)
{
    print_interface_body(page, NULL, function, within);
}

const Function *c_model(const Function *function, const char *name, const char *label)
{
    const Type *address = type_pointer(&type_void);
    Function *model =
        NEW(Function, name, type_is_pointer(function->result) ? address : function->result, list_new(),
            .interface = NEW(Interface, label, .is_pure = function->is_stateless && function->is_library));
    FOR_EACH (const Var, parameter, function->parameters)
        list_add(model->parameters, NEW(Var, parameter->name ? parameter->name : "argument",
                                        type_is_pointer(parameter->type) ? address : parameter->type,
                                        VAR_PARAMETER, .is_value = true));
    return model;
}

/* ---- Modules and BLOCK DATA ---- */

static Printer *specify_module(const FortranPage *page, const Module *module, const List *records,
                               const List *globals, Specification *specification)
{
    const Var *first = list_at(globals, 0);
    Printer *p = printer_new(page_like(page, 0), module->file || !first ? module->file : first->file,
                             map_new_by_text());
    p->module = module;
    *specification = specification_new(page);
    FOR_EACH (const Record, record, records)
        name_of_record(p, record);
    FOR_EACH (const Var, var, globals)
        name_of_variable(p, var);
    list_add_all(p->records, records);
    list_replace(p->globals, globals);
    declare_mentions(p, specification);
    return p;
}

void print_module_uses(FortranPage *page, const Module *module, const List *records, const List *globals)
{
    Specification specification;
    Printer *p = specify_module(page, module, records, globals, &specification);
    write_to(p, page);
    print_uses(p);
}

void print_module_definitions(FortranPage *page, const Module *module, const List *records,
                              const List *globals)
{
    Specification specification;
    const Printer *p = specify_module(page, module, records, globals, &specification);
    append_specification(page, p, &specification);
}

void print_block_data(FortranPage *page, const char *name, const SharedBlock *block)
{
    Printer *p =
        printer_new(page_like(page, 1), ((const Var *)list_at(block->members, 0))->file, map_new_by_text());
    Specification specification = specification_new(p->page);
    claim_exactly(p, upper(name));
    claim_exactly(p, "RESHAPE");
    write_to(p, specification.statics);
    FOR_EACH (const Var, member, block->members)
        print_static(p, &specification, member);
    print_common(p, block);
    list_truncate(p->globals, 0);
    declare_mentions(p, &specification);
    write_to(p, page);
    put_statement(page, "BLOCK DATA %s", upper(name));
    page->depth++;
    print_uses(p);
    append_specification(page, p, &specification);
    page->depth--;
    put_statement(page, "END BLOCK DATA %s", upper(name));
}
