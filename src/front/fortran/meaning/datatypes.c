/* The types of data: making them from what is written, comparing them, and their sizes. */
#include "base/generated.h"
#include "front/fortran/meaning/constants.h"

const DataType no_type = {.class = DATA_NONE}, foreign_value = {.class = DATA_FOREIGN};

static const char *const class_names[] = {
    [DATA_NONE] = "no type",        [DATA_INTEGER] = "integer",     [DATA_REAL] = "real",
    [DATA_COMPLEX] = "complex",     [DATA_LOGICAL] = "logical",     [DATA_CHARACTER] = "character",
    [DATA_DERIVED] = "type",        [DATA_PROCEDURE] = "procedure", [DATA_FOREIGN] = "unknown",
    [DATA_ADDRESS] = "type(c_ptr)",
};

static const DataType *shared_type(const Scope *scope, DataClass class, int kind, bool is_default)
{
    const DataType **slot = &scope->names->resolver->types[class][kind][is_default];
    if (!*slot)
        *slot = NEW(DataType, .class = class, .kind = kind, .is_default_kind = is_default);
    return *slot;
}

const DataType *intrinsic_type(const Scope *scope, DataClass class, int kind)
{
    return shared_type(scope, class, kind, false);
}

const DataType *default_type(const Scope *scope, DataClass class)
{
    DefaultKinds kinds = scope->names->resolver->meaning->kinds;
    return shared_type(scope, class, class == DATA_REAL || class == DATA_COMPLEX ? kinds.real : kinds.integer,
                       true);
}

const DataType *double_type(const Scope *scope, DataClass class)
{
    return shared_type(scope, class, scope->names->resolver->meaning->kinds.double_precision,
                       class == DATA_REAL);
}

const DataType *type_as(const Scope *scope, const DataType *type, DataClass class)
{
    bool is_single = type->kind == scope->names->resolver->meaning->kinds.real;
    return shared_type(scope, class, type->kind, type->is_default_kind && is_single);
}

const DataType *character_type(long length)
{
    return NEW(DataType, .class = DATA_CHARACTER, .kind = 1, .is_default_kind = true, .length = length);
}

const DataType *derived_type(Symbol *type, bool is_polymorphic)
{
    return NEW(DataType, .class = DATA_DERIVED, .derived = type, .is_polymorphic = is_polymorphic);
}

const DataType *callable_type(Scope *interface, const DataType *result)
{
    return NEW(DataType, .class = DATA_PROCEDURE, .interface = interface, .result = result);
}

/* ---- From what is written ---- */

static const DataType *checked_type(Scope *scope, DataClass class, long kind, Span span)
{
    bool is_floating = class == DATA_REAL || class == DATA_COMPLEX;
    if (kind == 4 || kind == 8 || kind == 16 || (is_floating ? kind == 10 : kind == 1 || kind == 2))
        return intrinsic_type(scope, class, (int)kind);
    fault(scope, span, is_floating ? "use 4, 8, 10 or 16" : "use 1, 2, 4, 8 or 16",
          "there is no %s of kind %ld", class_names[class], kind);
    return default_type(scope, class);
}

const DataType *type_of_kind(Scope *scope, DataClass class, const Node *kind)
{
    long value = 0;
    if (evaluate_integer(scope, kind, &value))
        return checked_type(scope, class, value, kind->span);
    const List *imports = foreign_imports(kind);
    bool is_floating = class == DATA_REAL || class == DATA_COMPLEX;
    if (imports && !is_floating && kind->kind == NODE_FOREIGN && kind->symbol)
        return NEW(DataType, .class = DATA_FOREIGN, .imports = imports,
                   .spelling = arena_format("%s(%s)", class_names[class], kind->symbol->name));
    if (imports)
        fault_missing_module(scope, kind->span, imports,
                             arena_format("the kind of this %s", class_names[class]));
    else
        fault(scope, kind->span, "give the kind as a number, or as a PARAMETER that is one",
              "cannot work out the kind of this %s", class_names[class]);
    return default_type(scope, class);
}

static const DataType *resolve_character(Scope *scope, const TypeSpec *spec, const Node *length)
{
    long kind = 1, count = 1;
    if (spec->kind && (!evaluate_integer(scope, resolved_copy(scope, spec->kind), &kind) || kind != 1))
        fault(scope, spec->kind->span, "use the default kind", "characters of this kind are not supported");
    length = length ? length : spec->length;
    if (!length)
        return character_type(spec->bytes ? spec->bytes : 1);
    if (length->kind == NODE_STAR || length->kind == NODE_RANGE)
        return character_type(length->kind == NODE_STAR ? LENGTH_ASSUMED : LENGTH_DEFERRED);
    Node *resolved = resolved_copy(scope, length);
    if (evaluate_integer(scope, resolved, &count))
        return character_type(MAX(count, 0));
    DataType *type = (DataType *)character_type(LENGTH_COMPUTED);
    type->length_node = resolved;
    return type;
}

static const DataType *resolve_derived(Scope *scope, const TypeSpec *spec, Span span)
{
    bool is_polymorphic = is(spec->keyword, "class");
    if (is(spec->name, "*"))
        return NEW(DataType, .class = DATA_FOREIGN, .is_polymorphic = is_polymorphic,
                   .spelling = is_polymorphic ? "class(*)" : "type(*)");
    Symbol *type = NULL;
    for (Scope *around = scope; around && !type; around = host_for(around, spec->name)) {
        Symbol *named = lookup_here(around, spec->name);
        type = meaning_of_kind(named, SYMBOL_TYPE);
        type = type ? type : meaning_of_kind(named, SYMBOL_FOREIGN);
    }
    type = type ? type : guess_foreign(scope, spec->name);
    if (!type) {
        fault_undeclared(scope, span, "there is no type called", spec->name);
        return &foreign_value;
    }
    if (type->kind == SYMBOL_TYPE)
        return derived_type(type, is_polymorphic);
    if (is(type->name, "c_ptr") && is_generated_source(span.file))
        return NEW(DataType, .class = DATA_ADDRESS);
    share_fault(scope, type->declaration->fault);
    return NEW(DataType, .class = DATA_FOREIGN, .is_polymorphic = is_polymorphic, .imports = type->imports,
               .spelling = arena_format("%s(%s)", spec->keyword, type->name));
}

static const DataType *resolve_interface(Scope *scope, const TypeSpec *spec, Span span)
{
    if (!spec->name)
        return callable_type(NULL, spec->result ? resolve_spec(scope, spec->result, NULL, span) : NULL);
    Symbol *named = lookup(scope, spec->name);
    if (named && named->kind == SYMBOL_GENERIC)
        named = specific_meaning(named);
    if (!named || named->declaration->is_intrinsic)
        named = intrinsic_procedure(scope, spec->name, span);
    named = named ? named : guess_foreign(scope, spec->name);
    if (!named) {
        fault_undeclared(scope, span, "there is no interface called", spec->name);
        return callable_type(NULL, NULL);
    }
    if (named->kind == SYMBOL_FOREIGN)
        return NEW(DataType, .class = DATA_FOREIGN, .imports = named->imports,
                   .spelling = arena_format("procedure(%s)", named->name));
    if (named->kind == SYMBOL_PROCEDURE && !named->declaration->is_stub)
        return callable_type(named->definition, NULL);
    complete(scope, named);
    return named->type->class == DATA_PROCEDURE ? named->type : callable_type(NULL, NULL);
}

const DataType *resolve_spec(Scope *scope, const TypeSpec *spec, const Node *length, Span span)
{
    const char *keyword = spec->keyword;
    if (is(keyword, "doubleprecision") || is(keyword, "doublecomplex"))
        return double_type(scope, is(keyword, "doubleprecision") ? DATA_REAL : DATA_COMPLEX);
    if (is(keyword, "byte"))
        return intrinsic_type(scope, DATA_INTEGER, 1);
    if (is(keyword, "character"))
        return resolve_character(scope, spec, length);
    if (is(keyword, "procedure"))
        return resolve_interface(scope, spec, span);
    DataClass class = DATA_INTEGER;
    while (class <= DATA_LOGICAL && !is(keyword, class_names[class]))
        class ++;
    if (class > DATA_LOGICAL)
        return resolve_derived(scope, spec, span);
    /* An entity's own star, as in `real x*8`, counts bytes too. */
    long bytes = length && length->kind == NODE_INTEGER ? length->integer : spec->bytes;
    if (bytes)
        return checked_type(scope, class, class == DATA_COMPLEX ? bytes / 2 : bytes, span);
    return spec->kind ? type_of_kind(scope, class, resolved_copy(scope, spec->kind))
                      : default_type(scope, class);
}

/* ---- Comparing ---- */

bool is_numeric(const DataType *type)
{
    return type->class == DATA_INTEGER || type->class == DATA_REAL || type->class == DATA_COMPLEX;
}

bool is_unknown(const DataType *type)
{
    return type->class == DATA_FOREIGN && !type->spelling;
}

const DataType *arithmetic_type(const Scope *scope, const DataType *a, const DataType *b)
{
    if ((a->class == DATA_INTEGER) != (b->class == DATA_INTEGER))
        return a->class == DATA_INTEGER ? b : a;
    const DataType *wider = b->kind > a->kind || (b->kind == a->kind && b->class > a->class) ? b : a;
    DataClass class = MAX(a->class, b->class);
    return wider->class == class ? wider : type_as(scope, wider, class);
}

static bool same_derived(const Symbol *a, const Symbol *b)
{
    return a == b || (is(a->name, b->name) &&
                      ((a->is_sequence && b->is_sequence) || (a->is_interoperable && b->is_interoperable)));
}

bool same_data_type(const DataType *a, const DataType *b)
{
    if (a->class != b->class || a->kind != b->kind || a->length != b->length)
        return false;
    if (a->class == DATA_FOREIGN)
        return g_strcmp0(a->spelling, b->spelling) == 0;
    return a->class != DATA_DERIVED || same_derived(a->derived, b->derived);
}

bool type_accepts(const DataType *dummy, const DataType *actual)
{
    if (is_unknown(actual) || actual->class == DATA_NONE)
        return true;
    if (dummy->class == DATA_FOREIGN && dummy->spelling && g_str_has_suffix(dummy->spelling, "(*)"))
        return actual->class != DATA_PROCEDURE;
    if (dummy->class != actual->class)
        return false;
    if (dummy->class != DATA_DERIVED)
        return dummy->class == DATA_FOREIGN ? same_data_type(dummy, actual) : dummy->kind == actual->kind;
    const Symbol *type = actual->derived;
    while (dummy->is_polymorphic && type->parent && type != dummy->derived)
        type = type->parent;
    return same_derived(dummy->derived, type);
}

/* ---- Sizes, as gfortran has them ---- */

int element_alignment(const DataType *type)
{
    if (type->class == DATA_DERIVED)
        return MAX(type->derived->declaration->alignment, 1);
    if (!type->kind)
        return sizeof(void *);
    return type->kind == 10 ? 16 : type->kind;
}

long element_bytes(const DataType *type)
{
    if (type->class == DATA_DERIVED)
        return type->derived->bytes;
    if (type->class == DATA_CHARACTER)
        return MAX(type->length, 0);
    return element_alignment(type) * (type->class == DATA_COMPLEX ? 2 : 1);
}

long declared_extent(const Symbol *symbol, int dimension)
{
    if (!symbol->dimensions || dimension < 0 || dimension >= symbol->rank)
        return -1;
    const Node *lower = symbol->dimensions[dimension].lower, *upper = symbol->dimensions[dimension].upper;
    long span = 0;
    if (!lower || !upper || lower->kind != NODE_INTEGER || upper->kind != NODE_INTEGER ||
        __builtin_sub_overflow(upper->integer, lower->integer, &span) || span == LONG_MAX)
        return -1;
    return MAX(span + 1, 0);
}

long element_count(const Symbol *symbol)
{
    long count = 1;
    for (int i = 0; i < symbol->rank; i++) {
        long extent = declared_extent(symbol, i);
        if (extent < 0 || __builtin_mul_overflow(count, extent, &count))
            return -1;
    }
    return count;
}

const char *describe_value(const Node *node)
{
    const DataType *type = node->type;
    const char *name = type->spelling  ? type->spelling
                       : type->derived ? arena_format("type(%s)", type->derived->name)
                       : type->class <= DATA_LOGICAL && type->kind
                           ? arena_format("%s(%d)", class_names[type->class], type->kind)
                           : class_names[type->class];
    return node->rank ? arena_format("%s of rank %d", name, node->rank) : name;
}
