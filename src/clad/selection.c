/* Reads a request's selection, and checks that its kind of derivative can have those independents.
 *
 *     selection = item { "," item }
 *     item      = (position | name { "." name }) [ "[" number [ ":" number ] "]" ]
 */
#include "clad/request.h"

#include <string.h>

enum { MOST_INDEX = 1 << 28 };

typedef struct {
    CladRequest *request;
    Diagnostics *diags;
    const char *item; /* that is being read */
} Selector;

/* Always false. */
static bool refuse_item(const Selector *selector, const char *cause, const char *remedy)
{
    diag_error(selector->diags, selector->request->span, "'%s' %s", selector->item, cause);
    diag_help(selector->diags, "%s", remedy);
    return false;
}

static int first_own(const CladRequest *request)
{
    return request->syntax->is_method;
}

static Choice *choice_new(const CladRequest *request, int position)
{
    const Type *type = ((const Var *)list_at(request->function->parameters, position))->type;
    return NEW(Choice, position, list_new(), .count = 1,
               .type = passing_at(request, position) == AST_BY_VALUE ? type : type->element);
}

static bool refuse_name(const Selector *selector, const char *name, const List *known, const char *what)
{
    const char *nearest = nearest_name(name, known);
    return refuse_item(selector, arena_format("names no %s", what),
                       nearest ? arena_format("did you mean '%s'?", nearest) : "correct the selection");
}

/* Adds the fields that lead to a member, which may be inherited. `known` gains the names that it passes. */
static bool find_member(const Type *type, const char *name, List *fields, List *known)
{
    for (int inherits = 0; inherits < 2; inherits++)
        FOR_EACH (const Field, field, type->kind == TYPE_RECORD ? type->record->fields : NULL) {
            if (inherits ? field->name && !g_str_has_prefix(field->name, "base")
                         : !field->name || field->is_parent)
                continue;
            list_add(fields, field);
            if (inherits ? find_member(field->type, name, fields, known) : g_str_equal(field->name, name))
                return true;
            list_pop(fields);
            if (!inherits)
                list_add(known, field->name);
        }
    return false;
}

static bool enter_member(const Selector *selector, Choice *choice, const char *name)
{
    bool is_pointer = !list_length(choice->fields) && type_is_pointer(choice->type) &&
                      passing_at(selector->request, choice->position) == AST_BY_VALUE;
    List *known = list_new();
    if (!find_member(is_pointer ? choice->type->element : choice->type, name, choice->fields, known))
        return refuse_name(selector, name, known, "member");
    choice->type = ((const Field *)list_last(choice->fields))->type;
    return true;
}

/* NULL after reporting errors. A functor with no parameters offers its members instead. */
static Choice *find_start(const Selector *selector, const char *word)
{
    const CladRequest *request = selector->request;
    int count = list_length(request->function->parameters) - first_own(request);
    guint64 number = 0;
    if (g_ascii_isdigit(*word)) {
        if (count && g_ascii_string_to_unsigned(word, 10, 0, (guint64)count - 1, &number, NULL))
            return choice_new(request, (int)number + first_own(request));
        refuse_item(selector, arena_format("is no position among %d parameters", count), "count them from 0");
        return NULL;
    }
    if (!count && first_own(request)) {
        Choice *choice = choice_new(request, 0);
        return enter_member(selector, choice, word) ? choice : NULL;
    }
    List *known = list_new();
    FOR_EACH_OF (const Var, parameter, list_rest(request->function->parameters, first_own(request))) {
        if (g_str_equal(parameter->name, word))
            return choice_new(request, parameter_index + first_own(request));
        list_add(known, parameter->name);
    }
    refuse_name(selector, word, known, arena_format("parameter of '%s'", request->function->qualified_name));
    return NULL;
}

static bool read_subscript(const Selector *selector, Choice *choice, const char *first, const char *last)
{
    guint64 low = 0, high = 0;
    const Type *array = choice->type;
    bool is_behind_reference = type_is_pointer(array) && !list_length(choice->fields) &&
                               passing_at(selector->request, choice->position) != AST_BY_VALUE;
    if ((array->kind != TYPE_ARRAY && !type_is_pointer(array)) || is_behind_reference)
        return refuse_item(selector, "has a subscript, but is no array or pointer",
                           "leave it out; for the elements of a container, use clad::gradient");
    guint64 most = array->kind == TYPE_ARRAY && array->length > 0 ? (guint64)array->length - 1 : MOST_INDEX;
    if (!g_ascii_string_to_unsigned(first, 10, 0, most, &low, NULL) ||
        !g_ascii_string_to_unsigned(*last ? last : first, 10, 0, most, &high, NULL))
        return refuse_item(selector, "has a subscript that is out of range", "count the elements from 0");
    if (*last && low >= high)
        return refuse_item(selector, "has a range whose first element is not below its last",
                           "both ends count, as in a[0:2]; write one element as a[1]");
    *choice = (Choice){choice->position, choice->fields, true, (long)low, (long)(high - low) + 1, array};
    return true;
}

static const char *captured(const GMatchInfo *match, int group)
{
    char *text = g_match_info_fetch(match, group);
    return text ? arena_adopt(text, g_free) : "";
}

static Choice *read_item(const Selector *selector)
{
    g_autoptr(GRegex) form =
        g_regex_new("^([^][.:]+(?:\\.[^][.:]+)*)(?:\\[([0-9]+)(?::([0-9]+))?\\])?$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, selector->item, 0, &match)) {
        refuse_item(selector, "cannot be read as a selection",
                    "write names or positions with commas between, as in \"x, a[3], b[0:2], p.mass\"");
        return NULL;
    }
    g_auto(GStrv) words = g_strsplit(captured(match, 1), ".", -1);
    Choice *choice = find_start(selector, words[0]);
    for (int i = 1; choice && words[i]; i++)
        choice = enter_member(selector, choice, words[i]) ? choice : NULL;
    bool is_indexed = choice && *captured(match, 2);
    return !is_indexed || read_subscript(selector, choice, captured(match, 2), captured(match, 3)) ? choice
                                                                                                   : NULL;
}

/* ---- What each kind of derivative allows ---- */

static bool check_scalars(const Selector *selector, const Choice *choice)
{
    bool is_hessian = selector->request->kind == CLAD_HESSIAN;
    const Type *type = choice->is_indexed ? choice->type->element : choice->type;
    if (type->kind == TYPE_REAL || (is_hessian && type_is_integral(type)))
        return true;
    if (type_is_integral(type))
        return refuse_item(selector, "is an integer, which has no derivative", "make it a double");
    if (!choice->is_indexed && (type_is_pointer(type) || type->kind == TYPE_ARRAY))
        return refuse_item(selector, "is an array, so it needs a subscript",
                           arena_format(is_hessian ? "select a range, such as \"%s[0:2]\""
                                                   : "select \"%s[0]\", or use clad::gradient",
                                        selector->item));
    return refuse_item(selector, "is not a real number",
                       is_hessian ? "select only reals, and ranges of arrays of them"
                                  : "select a real member, as in \"p.mass\", or use clad::gradient");
}

static bool check_choice(const Selector *selector, const Choice *choice)
{
    const CladRequest *request = selector->request;
    bool is_of_functor = choice->position < first_own(request);
    if (choice_at(request, choice->position) && !is_of_functor)
        return refuse_item(selector, "selects a parameter a second time", "list each once");
    if (choice->count > 1 && request->kind != CLAD_HESSIAN)
        return refuse_item(selector, "is a range, which only a Hessian takes",
                           "select the whole array, or for clad::differentiate one element");
    if (list_length(choice->fields) && request->kind != CLAD_TANGENT &&
        !(is_of_functor && (request->kind == CLAD_GRADIENT || request->kind == CLAD_ESTIMATE)))
        return refuse_item(selector, "is a member, which only clad::differentiate can select",
                           "use clad::gradient on the whole object");
    if (request->kind == CLAD_TANGENT || request->kind == CLAD_HESSIAN)
        return check_scalars(selector, choice);
    bool is_number = choice->type->kind == TYPE_REAL || type_is_integral(choice->type);
    bool is_array = is_array_at(request, choice->position) && choice->type->element->kind == TYPE_REAL;
    if (request->kind == CLAD_JACOBIAN && (choice->is_indexed || !(is_number || is_array)))
        return refuse_item(selector, "is neither a number nor a whole array of reals",
                           "select only those for a Jacobian");
    return true;
}

static bool add_choice(const Selector *selector, Choice *choice)
{
    List *choices = selector->request->choices;
    if (!choice || !check_choice(selector, choice))
        return false;
    int index = 0;
    FOR_EACH (const Choice, other, choices)
        index += other->position <= choice->position;
    list_insert(choices, index, choice);
    return true;
}

static bool select_all(Selector *selector)
{
    const CladRequest *request = selector->request;
    FOR_EACH (const Var, parameter, request->function->parameters) {
        bool is_output = request->kind == CLAD_JACOBIAN && g_str_has_prefix(parameter->name, "_clad_out_");
        selector->item = parameter->name;
        if (parameter_index >= first_own(request) && !is_output &&
            !add_choice(selector, choice_new(request, parameter_index)))
            return false;
    }
    return true;
}

static bool select_listed(Selector *selector, const char *text)
{
    GString *bare = text_new();
    for (; *text; text++)
        if (!g_ascii_isspace(*text))
            g_string_append_c(bare, *text);
    g_auto(GStrv) items = g_strsplit(bare->str, ",", -1);
    for (char **item = items; *item; item++) {
        selector->item = *item;
        if (!add_choice(selector, read_item(selector)))
            return false;
    }
    return true;
}

/* A gradient has the adjoint of the whole object first, whatever is selected. */
static void select_object(const CladRequest *request)
{
    while (choice_at(request, 0))
        list_remove_at(request->choices, 0);
    list_insert(request->choices, 0, choice_new(request, 0));
}

static bool check_count(const CladRequest *request, Diagnostics *diags)
{
    bool has_real = false;
    FOR_EACH (const Choice, choice, request->choices)
        has_real |=
            holds_reals(choice->type) && !(choice->position == 0 && request->syntax->borrows_variables);
    if (!has_real) {
        diag_error(diags, request->span, "this request selects no real number");
        diag_help(diags, "select a floating-point parameter, by its name or its position");
    } else if (request->kind == CLAD_TANGENT && list_length(request->choices) > 1) {
        diag_error(diags, request->span, "clad::differentiate takes exactly one independent");
        diag_help(diags, "select one; for several, use clad::gradient or opts::vector_mode");
        return false;
    }
    return has_real;
}

bool resolve_selection(CladRequest *request, Diagnostics *diags)
{
    const AstRequest *syntax = request->syntax;
    Selector selector = {request, diags};
    const char *text = syntax->index < 0 ? syntax->selection : arena_format("%ld", syntax->index);
    if (!(text ? select_listed(&selector, text) : select_all(&selector)))
        return false;
    if (syntax->is_method && (request->kind == CLAD_GRADIENT || request->kind == CLAD_ESTIMATE) &&
        (!text || list_length(request->choices)))
        select_object(request);
    return check_count(request, diags);
}
