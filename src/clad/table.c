#include "clad/table.h"

#include "print/print.h"

#include <string.h>

#define SCOPE "adjoin_answers"

/* The header knows no more than this about a request, apart from its function's address. */
static bool look_alike(const AstRequest *a, const AstRequest *b)
{
    return a->function != b->function && a->first_line <= b->last_line && b->first_line <= a->last_line &&
           g_str_equal(a->name, b->name) && a->options == b->options && a->index == b->index &&
           g_strcmp0(a->selection, b->selection) == 0;
}

static bool needs_test(const CladRequest *request, const List *requests)
{
    bool is_in_doubt = request->syntax->is_from_variable;
    FOR_EACH (const CladRequest, other, requests)
        is_in_doubt |= look_alike(request->syntax, other->syntax);
    return is_in_doubt && request->syntax->address;
}

/* Among lookalikes, one function may have no name: it is whichever is not one of the others. */
void refuse_lookalikes(const List *requests, Diagnostics *diags)
{
    FOR_EACH (const CladRequest, request, requests) {
        const AstRequest *syntax = request->syntax;
        if (!syntax->address && syntax->is_from_variable) {
            diag_error(diags, request->span,
                       "the function to differentiate is in a variable that may change");
            diag_help(diags, "declare that constexpr, or name the function in the request");
        }
        FOR_EACH (const CladRequest, other, syntax->address ? NULL : requests)
            if (!other->syntax->address && look_alike(syntax, other->syntax)) {
                diag_error(
                    diags, request->span,
                    "requests on line %d are for several lambdas, or local or private functions, which "
                    "cannot be told apart",
                    syntax->first_line);
                diag_help(diags,
                          "make each request on a line of its own, outside any template that they share, "
                          "and pass the derivative in; or use functors that have names");
            }
    }
}

static const char *code_of(const CladRequest *request)
{
    return arena_format("reinterpret_cast<void (*)()>(&::" SCOPE "::%s)", request->adapter->name);
}

/* What dump prints, in a variable that requests with one adapter share. */
static void add_listing(GString *text, const CladRequest *request, Unit listing)
{
    listing.comment = NULL;
    listing.prologue = listing.globals = list_new();
    listing.functions = (List *)request->functions;
    const char *source = print_source(&listing, NULL), *start = strstr(source, "namespace " SCOPE " {\n");
    const char *end = g_strrstr(source, "} /* namespace");
    start = strchr(start, '\n');
    start += strspn(start, "\n");
    g_string_append_printf(text, "static const char %s_text[] = R\"adjoin(%.*s)adjoin\";\n",
                           request->adapter->name, (int)(end - start), start);
}

static void add_row(GString *text, const CladRequest *request, bool is_tested)
{
    const AstRequest *syntax = request->syntax;
    g_autofree char *selection = syntax->selection ? g_strescape(syntax->selection, NULL) : NULL;
    g_string_append_printf(text, "    {%d, %d, ::clad::detail::Kind(%d), %u, %s, %ld, %s, %s, %s_text},\n",
                           syntax->first_line, syntax->last_line, request->kind, syntax->options,
                           selection ? arena_format("\"%s\"", selection) : "nullptr", syntax->index,
                           is_tested ? arena_format("::clad::detail::is_function<%s>", syntax->address)
                                     : "nullptr",
                           code_of(request), request->adapter->name);
}

/* The rows with tests come first. */
static void add_table(GString *text, const List *requests, const Unit *unit)
{
    g_string_append(text, "namespace adjoin_table {\n");
    Map *listed = map_new();
    FOR_EACH (const CladRequest, request, requests)
        if (map_add(listed, request->adapter))
            add_listing(text, request, *unit);
    g_string_append(text, "static const ::clad::detail::Answer rows[] = {\n");
    for (int is_tested = 1; is_tested >= 0; is_tested--)
        FOR_EACH (const CladRequest, request, requests)
            if (needs_test(request, requests) == is_tested)
                add_row(text, request, is_tested);
    g_string_append(text, "    {}};\n}\n\n"
                          "template <class> const clad::detail::Answer *clad::detail::answers()\n"
                          "{\n    return ::adjoin_table::rows;\n}\n");
}

/* Defines the functions that the source declares under Clad's names for their derivatives. */
static void keep_promises(GString *text, const List *requests)
{
    Map *kept = map_new_by_text();
    FOR_EACH (const CladRequest, request, requests)
        for (const AstPromise **promise = request->syntax->promises; *promise; promise++) {
            if (!g_str_equal((*promise)->ending, clad_ending(request)) || request->kind == CLAD_PARTIALS ||
                !map_add(kept, (*promise)->definition))
                continue;
            GString *definition = text_new();
            g_string_append(definition, (*promise)->definition);
            g_string_replace(definition, "@", arena_format("::clad::detail::hidden(%s)", code_of(request)),
                             1);
            g_string_append_printf(text, "\n%s", definition->str);
        }
}

const char *attached_text(const AstRequests *source, const List *requests, Unit *unit)
{
    GString *text = text_new();
    for (const char **macro = source->macros; *macro; macro++)
        g_string_append_printf(text, "#undef %s\n", *macro);
    if (source->has_error_model)
        g_string_append(text, "namespace clad { namespace detail {\n"
                              "__attribute__((unused)) static double (*const error_model)(double, double, "
                              "const char *) = &getErrorVal;\n}}\n");
    unit->scope = SCOPE;
    g_string_append(text, print_source(unit, NULL));
    g_string_append(text, "\n#pragma GCC diagnostic push\n"
                          "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n");
    add_table(text, requests, unit);
    keep_promises(text, requests);
    g_string_append(text, "#pragma GCC diagnostic pop\n");
    return text->str;
}
