/* Static variables and named constants as globals, and variables that overlap as views of one object. */
#include "front/fortran/translate/procedures.h"

static bool is_declared_alike(Translator *t, const Symbol *a, const Symbol *b)
{
    return a->offset == b->offset && type_same(stored_type(t, a), stored_type(t, b));
}

/* Whether every member is the whole area. */
static bool is_whole(Translator *t, const Area *area)
{
    const Symbol *first = list_at(area->members, 0);
    FOR_EACH (const Symbol, member, area->members)
        if (member->offset || !is_declared_alike(t, first, member))
            return false;
    return first != NULL;
}

static const Type *member_element(Translator *t, const Symbol *member)
{
    return type_innermost(stored_type(t, member));
}

static const Type *area_array(const Area *area, const Type *element)
{
    long bytes = MAX(type_bytes(element), 1);
    return type_array(element, MAX(1, area->bytes / bytes));
}

static const Field *view_of(const Record *record, const Type *element)
{
    FOR_EACH (const Field, field, record->fields)
        if (type_same(field->type->element, element))
            return field;
    return NULL;
}

static const Type *area_type(Translator *t, const Area *area)
{
    if (!list_length(area->members))
        return area_array(area, &type_byte);
    if (is_whole(t, area))
        return stored_type(t, list_at(area->members, 0));
    Record *views = NEW(Record, .name = arena_format("%s_views", area->name), .fields = list_new(),
                        .size = area->bytes, .is_union = true);
    FOR_EACH (const Symbol, member, area->members) {
        const Type *element = member_element(t, member);
        views->span = member->span;
        if (!view_of(views, element))
            list_add(views->fields, NEW(Field, member->name, area_array(area, element), views));
    }
    const Field *first = list_at(views->fields, 0);
    return list_length(views->fields) == 1 ? first->type : type_record(views);
}

static bool is_union(const Type *type)
{
    return type->kind == TYPE_RECORD && type->record->is_union;
}

static long first_element(Translator *t, const Symbol *member)
{
    long bytes = MAX(type_bytes(member_element(t, member)), 1);
    if (member->offset % bytes)
        refuse(t, member->span, "reorder the COMMON block or the EQUIVALENCE, with the largest types first",
               "'%s' starts at no multiple of its own size in the memory that it shares", member->name);
    return member->offset / bytes;
}

static Expr *area_value(Translator *t, const Area *area, const Type *type)
{
    Expr *value = NULL;
    const Field *view = NULL;
    FOR_EACH (const Symbol, member, area->members) {
        if (!list_length(member->initial))
            continue;
        const Field *own = is_union(type) ? view_of(type->record, member_element(t, member)) : NULL;
        if (view && own != view) {
            refuse(t, member->span, "give them their values by assignment",
                   "'%s' and '%s' share memory, and have initial values of different types", view->name,
                   member->name);
            break;
        }
        view = own;
        set_initial_values(t, &value, view ? view->type : type, first_element(t, member), member->initial);
    }
    value = completed_value(value);
    if (!view || !value)
        return value;
    Expr *aggregate = expr_new(EXPR_AGGREGATE, type, 1);
    aggregate->field = view;
    aggregate->operands[0] = value;
    return aggregate;
}

static Var *global_new(Translator *t, const char *name, const Type *type, const Scope *scope)
{
    Var *var = NEW(Var, name, type, VAR_GLOBAL, .file = scope ? scope->file->file : NULL);
    list_add(t->globals->program->globals, var);
    if (var->file)
        list_add(var->file->globals, var);
    return var;
}

Var *private_global(Translator *t, const char *name, const Type *type)
{
    Var *var = global_new(t, name, type, t->scope);
    var->span = t->at.span;
    var->is_private = true;
    return var;
}

static const Scope *enclosing_procedure(const Scope *scope)
{
    while (scope && !scope->procedure)
        scope = scope->host;
    return scope;
}

/* Takes what the symbol says about where a global lives. */
static void describe(Translator *t, Var *var, const Symbol *symbol)
{
    var->span = symbol->span;
    var->comment = symbol->comment;
    var->is_thread_local = symbol->is_thread_local;
    var->is_target = symbol->is_target;
    var->model = procedure_model(t, symbol->type);
    if (symbol->area && symbol->area->common)
        return;
    const Scope *owner = enclosing_procedure(symbol->scope);
    var->label = symbol->label;
    var->is_private = symbol->is_private || owner || symbol->kind == SYMBOL_CONSTANT;
    if (symbol->kind == SYMBOL_CONSTANT)
        return;
    var->module = owner || !symbol->scope ? NULL : symbol->scope->module;
    var->enclosing = owner ? signature_of(t, owner->procedure)->function : NULL;
}

static const Symbol *defining_member(const Area *area)
{
    FOR_EACH (const Symbol, member, area->members)
        if (list_length(member->initial))
            return member;
    return list_at(area->members, 0);
}

static Var *static_area(Translator *t, const Area *area)
{
    Var *var = map_get(t->globals->areas, area);
    if (var)
        return var;
    const Symbol *member = defining_member(area);
    Translator *scratch = scratch_translator(t, member ? member->scope : NULL);
    var = global_new(t, area->name ? area->name : "padding", area_type(scratch, area), scratch->scope);
    map_put(t->globals->areas, area, var);
    if (member)
        describe(t, var, member);
    FOR_EACH (const Symbol, other, area->members) {
        var->is_target |= other->is_target;
        var->is_private &= other->is_private || var->enclosing;
    }
    var->initial = area_value(scratch, area, var->type);
    map_put(t->globals->faults, area, scratch->function->unreadable);
    return var;
}

static void move_to_area(const List *scopes, Map *starts, Area *whole)
{
    FOR_EACH (const Scope, scope, scopes) {
        FOR_EACH (Symbol, symbol, scope->symbols) {
            const long *start = symbol->area ? map_get(starts, symbol->area) : NULL;
            if (start) {
                symbol->offset += *start;
                symbol->area = whole;
            }
        }
        move_to_area(scope->children, starts, whole);
    }
}

void join_areas(const Meaning *meaning, Common *common)
{
    const Area *first = list_at(common->areas, 0);
    Area *whole = NEW(Area, first->name, 0, list_new(), common, true);
    Map *starts = map_new();
    FOR_EACH (const Area, area, common->areas) {
        FOR_EACH (const Symbol, member, area->members)
            if (member->is_pointer || member->type->class > DATA_LOGICAL)
                return;
        map_put(starts, area, NEW(long, whole->bytes));
        list_add_all(whole->members, area->members);
        whole->bytes += area->bytes;
    }
    move_to_area(meaning->scopes, starts, whole);
    common->areas = list_of(whole);
}

void define_common(Translator *t, const Common *common)
{
    SharedBlock *block = NEW(SharedBlock, common->name, common->label, list_new());
    FOR_EACH (const Area, area, common->areas) {
        Var *var = static_area(t, area);
        var->block = block;
        var->is_thread_local = common->is_thread_local;
        list_add(block->members, var);
    }
}

static Var *local_area(Translator *t, const Area *area)
{
    if (!map_has(t->storage, area))
        map_put(t->storage, area, declare_variable(t, area->name, area_type(t, area)));
    return map_get(t->storage, area);
}

static Storage *member_storage(Translator *t, const Symbol *member)
{
    const Area *area = member->area;
    Expr *place = expr_var(area->is_static || area->common ? static_area(t, area) : local_area(t, area));
    if (!member->offset && type_same(place->type, stored_type(t, member)))
        return stored_in(member, place);
    if (is_union(place->type))
        place = expr_field(place, view_of(place->type->record, member_element(t, member)));
    Expr *first = expr_integer(&type_offset, first_element(t, member));
    if (!member->rank || has_holder(member))
        return stored_in(member, expr_element(place, first));
    Storage *storage = stored_in(member, place);
    storage->first = first->integer ? first : NULL;
    return storage;
}

static Var *global_variable(Translator *t, const Symbol *variable)
{
    Var *var = map_get(t->globals->statics, variable);
    if (var)
        return var;
    Translator *scratch = scratch_translator(t, variable->scope ? variable->scope : t->scope);
    scratch->at.span = variable->span;
    const Type *type =
        type_qualified(stored_type(t, variable), variable->kind == SYMBOL_CONSTANT ? QUALIFIER_CONST : 0);
    var = global_new(t, variable->name, type, scratch->scope);
    map_put(t->globals->statics, variable, var);
    describe(t, var, variable);
    if (type->kind == TYPE_ARRAY && type->length == LENGTH_UNKNOWN && !var->module)
        refuse(scratch, variable->span, "give adjoin the module that its bounds come from",
               "the size of '%s' is not known", variable->name);
    else
        var->initial = initial_value(scratch, variable);
    map_put(t->globals->faults, variable, scratch->function->unreadable);
    return var;
}

Storage *static_storage(Translator *t, const Symbol *variable)
{
    Storage *storage = variable->area ? member_storage(t, variable)
                                      : stored_in(variable, expr_var(global_variable(t, variable)));
    if (!t->function->unreadable)
        t->function->unreadable =
            map_get(t->globals->faults, variable->area ? (const void *)variable->area : variable);
    return storage;
}

Expr *constant_global(Translator *t, const char *name, const Type *type, const List *initial)
{
    Var *var = private_global(t, name, type_qualified(type, QUALIFIER_CONST));
    set_initial_values(t, &var->initial, type, 0, initial);
    var->initial = completed_value(var->initial);
    return expr_var(var);
}
