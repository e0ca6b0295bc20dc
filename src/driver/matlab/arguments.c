#include "driver/matlab/arguments.h"

#include "dynamic/kinds/builtins.h"
#include "front/matlab/names.h"
#include "print/matlab/print.h"

#include <string.h>

typedef struct {
    Path *path;
    const List *scopes;
    Diagnostics *diags;
} Reader;

const char *json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && *text ? text : NULL;
}

static Shape described_shape(const json_t *sizes)
{
    Shape shape = json_array_size(sizes) ? shape_fixed(1, 1) : (Shape){0};
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        double extent = json_number_value(json_array_get(sizes, i));
        shape = shape_with_extent(
            shape, (int)i,
            extent >= 0 ? amount_of(extent)
                        : amount_named((Symbol){.is_whole = true, .is_count = true, .low = amount_of(2)}));
    }
    return shape;
}

typedef struct {
    const char *text;
    Routine *found;
} Search;

static bool match_lambda(Expr **slot, Routine *scope, void *context)
{
    (void)scope;
    Search *search = context;
    if (expr_is_op(*slot, OP_LAMBDA) && !search->found && g_str_equal(matlab_expression(*slot), search->text))
        search->found = (*slot)->routine;
    return true;
}

static Routine *lambda_in(MatlabFile *file, const char *text)
{
    Search search = {text};
    FOR_EACH (Routine, routine, file->routines)
        walk_scoped(routine->body, routine, match_lambda, &search);
    if (file->script && !file->fault)
        walk_scoped(file->script->body, file->script, match_lambda, &search);
    return search.found;
}

static bool note_callee(Expr **slot, Routine *scope, void *names)
{
    (void)scope;
    if ((expr_is_op(*slot, OP_APPLY) || expr_is_op(*slot, OP_HANDLE)) && !find_builtin((*slot)->name))
        list_add(names, (*slot)->name);
    return true;
}

/* Whether the file may define one of these functions locally. Reading it is far cheaper than parsing it. */
static bool may_define(const char *file, const List *names)
{
    g_autofree char *text = NULL;
    if (!g_str_has_suffix(file, ".m") || !g_file_get_contents(file, &text, NULL, NULL) || !strchr(text, '@'))
        return false;
    FOR_EACH (const char, name, names)
        if (strstr(text, name))
            return true;
    return false;
}

/* Octave does not say where an anonymous function was made, yet its local functions are those of that file.
 * So it is looked for by its text. NULL if it is nowhere, as for one that was typed. */
static const Routine *origin_of(const Reader *reader, Expr *lambda, const char *file)
{
    List *names = list_new(), *files = file ? list_of((char *)file) : list_new();
    walk_scoped_expr(&lambda, lambda->routine->parent, note_callee, names);
    list_add_all(files, reader->scopes);
    FOR_EACH_OF (const char, folder, list_length(names) ? reader->path->folders : NULL)
        FOR_EACH_OF (const char, entry, path_listing(reader->path, folder))
            list_add(files, arena_format("%s/%s", folder, entry));
    const char *text = matlab_expression(lambda);
    FOR_EACH_OF (const char, candidate, list_length(names) ? files : NULL) {
        MatlabFile *read = may_define(candidate, names) ? path_peek(reader->path, candidate) : NULL;
        if (read && lambda_in(read, text))
            return lambda_in(path_read(reader->path, candidate, ORIGIN_USER), text);
    }
    return NULL;
}

/* `assigned` is text that makes the captured names variables. */
static Routine *read_lambda(const Reader *reader, const char *assigned, const char *source, const char *file)
{
    MatlabFile *typed =
        path_read_text(reader->path, arena_format("%s%s;", assigned, source), (Span){0}, ORIGIN_USER);
    Expr *lambda = typed->fault || !typed->script ? NULL : ((Stmt *)list_last(typed->script->body))->value;
    if (!lambda || !expr_is_op(lambda, OP_LAMBDA)) {
        diag_error(reader->diags, (Span){0}, "cannot read the anonymous function %s", source);
        diag_help(reader->diags, "put it in a function file");
        return NULL;
    }
    const Routine *origin = origin_of(reader, lambda, file);
    if (origin && origin->captured->len == lambda->routine->captured->len)
        return (Routine *)origin;
    return lambda->routine;
}

static Routine *find_named(const Reader *reader, const char *name, const char *file, bool is_nested)
{
    List *files = file ? list_of((char *)file) : list_new();
    list_add_all(files, is_nested ? reader->scopes : NULL);
    FOR_EACH (const char, candidate, files) {
        const MatlabFile *read =
            is_user_file(reader->path, candidate) ? path_read(reader->path, candidate, ORIGIN_USER) : NULL;
        FOR_EACH (Routine, routine, read ? read->routines : NULL)
            if (g_str_equal(routine->name, name) && !routine->is_method)
                return routine;
    }
    return find_function(reader->path, NULL, name).routine;
}

/* What a nested function shares with its parent is in its handle, under the old names. */
static Routine *nested_as_lambda(const Reader *reader, Routine *nested)
{
    GString *assigned = text_new(), *arguments = text_new();
    FOR_EACH (Var, var, nested->captured) {
        g_string_append_printf(assigned, "%s = 0; ", var->comment);
        g_string_append_printf(arguments, "%s, ", var->comment);
    }
    FOR_EACH_STMT (stmt, nested->body) {
        if (stmt->kind == STMT_DECLARE && stmt->target->var->comment) {
            diag_error(
                reader->diags, nested->span,
                "cannot differentiate '%s' from outside: it shares '%s', which changes, with its parent",
                nested->name, stmt->target->var->comment);
            diag_help(reader->diags, "make it a local function, and pass that variable as an argument");
        }
    }
    MatlabFile *typed = path_read_text(
        reader->path,
        arena_format("%s@(varargin) %s(%svarargin{:});", assigned->str, nested->name, arguments->str),
        nested->span, ORIGIN_USER);
    Routine *lambda = ((Stmt *)list_last(typed->script->body))->value->routine;
    lambda->parent = nested;
    lambda->file = nested->file;
    return lambda;
}

static Kind *described_handle(const Reader *reader, const json_t *description, Kind *kind)
{
    const char *source = json_text(description, "source"), *name = json_text(description, "name");
    GString *assigned = text_new();
    FOR_EACH (Part, part, kind->parts)
        g_string_append_printf(assigned, "%s = 0; ", part->key->name);
    if (source && *source == '@')
        kind->routine = read_lambda(reader, assigned->str, source, json_text(description, "file"));
    else if (name)
        kind->routine = find_named(reader, kind->name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name,
                                   json_text(description, "file"),
                                   !find_builtin(name) && !find_function(reader->path, NULL, name).file);
    if (kind->name && kind->routine && kind->routine->parent) {
        kind->routine = nested_as_lambda(reader, kind->routine);
        kind->name = NULL;
    }
    List *parts = list_new();
    FOR_EACH (Var, var, kind->routine && !kind->name ? kind->routine->captured : NULL) {
        const Part *part = kind_part(kind, expr_text(var->name));
        Kind *unset = kind_empty();
        unset->may_be_unset = true;
        list_add(parts, part ? part : NEW(Part, NULL, unset));
    }
    kind->parts = kind->routine || kind->name ? parts : NULL;
    return kind;
}

static Kind *read_kind(const Reader *reader, const json_t *description)
{
    static const char *const classes[] = {
        [CLASS_FLOAT] = "float",   [CLASS_INTEGER] = "integer", [CLASS_LOGICAL] = "logical",
        [CLASS_TEXT] = "text",     [CLASS_CELL] = "cell",       [CLASS_STRUCT] = "struct",
        [CLASS_HANDLE] = "handle", [CLASS_OBJECT] = "object"};
    const char *name = json_text(description, "class");
    Class class = g_strcmp0(name, "opaque") == 0 ? CLASS_OBJECT : CLASS_ANY;
    for (Class other = CLASS_FLOAT; other <= CLASS_OBJECT; other++)
        class = g_strcmp0(name, classes[other]) == 0 ? other : class;
    Kind *kind = kind_plain(class, described_shape(json_object_get(description, "size")));
    kind->is_real = kind_is_array(kind) && !json_is_false(json_object_get(description, "real"));
    kind->is_full = kind_is_array(kind) && !json_is_false(json_object_get(description, "full"));
    kind->text = class == CLASS_TEXT ? json_text(description, "text") : NULL;
    const json_t *value = json_object_get(description, "value");
    if ((json_is_number(value) || json_is_boolean(value)) &&
        (class == CLASS_FLOAT || class == CLASS_LOGICAL)) {
        kind = kind_number(amount_of(json_is_number(value) ? json_number_value(value) : json_is_true(value)));
        kind->class = class;
    }
    const json_t *parts = json_object_get(description, "parts"),
                 *element = json_object_get(description, "element");
    kind->parts =
        class > CLASS_TEXT && (json_is_array(parts) || class == CLASS_HANDLE) && !json_is_object(element)
            ? list_new()
            : NULL;
    for (size_t i = 0; kind->parts && i < json_array_size(parts); i++) {
        const char *key = json_text(json_array_get(parts, i), "name");
        list_add(kind->parts, NEW(Part, class == CLASS_CELL ? NULL : expr_text(key ? key : ""),
                                  read_kind(reader, json_object_get(json_array_get(parts, i), "value"))));
    }
    if (class == CLASS_CELL && !amount_is(shape_count(&kind->shape, 0), list_length(kind->parts)))
        kind->parts = NULL;
    kind->element = json_is_object(element) ? read_kind(reader, element) : NULL;
    kind->name = g_strcmp0(name, "object") == 0 ? json_text(description, "name") : NULL;
    return class == CLASS_HANDLE ? described_handle(reader, description, kind) : kind;
}

const Kind *described_kind(const json_t *description, Path *path, const List *scopes, Diagnostics *diags)
{
    return read_kind(&(Reader){path, scopes, diags}, description);
}
