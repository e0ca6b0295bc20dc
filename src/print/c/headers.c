/* The top of a unit: the source's own prologue, and whatever else the printed text needs.
 *
 * A standard header is added when the text uses one of its names, unless it also claims one of the user's
 * linkable names, such as a variable `y1`. The few functions needed from it are then declared by hand.
 */
#include "print/c/printer.h"

#include <string.h>

static void note_header(Printer *printer, Header header)
{
    printer->is_in_prologue[header] = printer->names->has_header[header] = true;
}

static List *prologue_of(const Printer *printer)
{
    List *lines = list_new();
    FOR_EACH (const char, line, printer->unit->prologue)
        if (!printer->is_cxx || suits_cxx(printer, line))
            list_add(lines, line);
    return lines;
}

void read_prologue(Printer *printer)
{
    FOR_EACH_OF (const char, line, prologue_of(printer)) {
        for (Header header = HEADER_NONE + 1; header < HEADER_COUNT; header++)
            if (strstr(line, arena_format("<%s>", header_file(header))))
                note_header(printer, header);
        if (strstr(line, "<tgmath.h>")) {
            note_header(printer, HEADER_MATH);
            note_header(printer, HEADER_COMPLEX);
            printer->has_generic_math = true;
        }
        if (g_str_has_prefix(line, "#undef "))
            map_add(printer->undefined, line + strlen("#undef "));
        if (g_str_has_prefix(line, "#define ")) {
            const char *name = line + strlen("#define ");
            map_add(printer->names->macros, arena_format("%.*s", (int)strcspn(name, " \t(\n"), name));
        }
    }
}

static const Claim *claim_of(const Printer *printer, const Symbol *symbol, SymbolKind kind)
{
    return symbol->kind == kind ? map_get(printer->names->claims, symbol->name) : NULL;
}

static bool uses_runtime(const Printer *printer)
{
    FOR_EACH (const Function, function, printer->needs.functions.items)
        if (function->is_rule_part && is_runtime_name(function->name))
            return true;
    FOR_EACH (const Symbol, symbol, printer->names->symbols)
        if ((symbol->kind == SYMBOL_LIBRARY || symbol->kind == SYMBOL_LIBRARY_TAG) &&
            (g_ascii_strncasecmp(symbol->name, "adjoin_", strlen("adjoin_")) == 0 ||
             g_str_has_prefix(symbol->name, "omp_get_")))
            return true;
    return false;
}

static bool comes_with_prologue(const Printer *printer, const char *name)
{
    const bool *has = printer->is_in_prologue;
    return (strcmp(name, "NULL") == 0 || strcmp(name, "size_t") == 0) &&
           (has[HEADER_STDIO] || has[HEADER_STDLIB] || has[HEADER_STRING] || has[HEADER_TIME]);
}

static bool is_needed(const Printer *printer, Header header)
{
    FOR_EACH (const Symbol, symbol, printer->names->symbols) {
        const Claim *claim = claim_of(printer, symbol, SYMBOL_LIBRARY);
        if (claim && claim->header == header && !comes_with_prologue(printer, symbol->name))
            return !printer->is_barred[header];
    }
    return false;
}

void choose_headers(Printer *printer)
{
    FOR_EACH (const Symbol, symbol, printer->names->symbols) {
        const Claim *claim = claim_of(printer, symbol, SYMBOL_LINKABLE);
        if (claim && !printer->is_in_prologue[claim->header])
            printer->is_barred[claim->header] = true;
    }
    for (Header header = HEADER_NONE + 1; header < HEADER_COUNT; header++)
        printer->names->has_header[header] |= is_needed(printer, header);
    /* Most headers define some names of the first, and the runtime's includes the second. */
    printer->names->has_header[HEADER_STDDEF] = true;
    printer->names->has_header[HEADER_STDINT] |= uses_runtime(printer);
}

const char *library_function(Printer *printer, const char *name, const Type *type)
{
    const Claim *claim = map_get(printer->names->claims, name);
    if (printer->is_cxx && claim && claim->header == HEADER_COMPLEX)
        return arena_format("__builtin_%s", name);
    map_put(printer->library_types, name, type);
    return name_library(printer->names, name);
}

const char *library_macro(Printer *printer, const char *name, const char *equivalent)
{
    const Claim *claim = map_get(printer->names->claims, name);
    bool is_overloaded = printer->is_cxx && claim->kind == CLAIM_NAME;
    return printer->is_barred[claim->header] || is_overloaded || map_has(printer->undefined, name)
               ? equivalent
               : name_library(printer->names, name);
}

static bool has_time_loop(const Unit *unit)
{
    FOR_EACH (Function, function, unit->functions)
        FOR_EACH_STMT (stmt, function->body)
            if (stmt->is_time_loop)
                return true;
    return false;
}

static void print_optimisations(Printer *printer)
{
    if (printer->needs.has_simd) {
        bool has_rows = printer->needs.has_rows || printer->needs.has_short_rows;
        put_c_comment(printer->page,
                      arena_format("When GCC splits a loop, it forgets the simd directives within.%s",
                                   has_rows ? " Its memcpy and memset store a row in narrow pieces, which a "
                                              "vector load must then wait for."
                                            : ""));
        put_c_directive(printer->page,
                        arena_format("#if " SPLITS_LOOPS "\n%s"
                                     "#pragma GCC optimize(\"no-split-loops\"%s)\n"
                                     "#endif",
                                     printer->is_cxx ? "#pragma GCC push_options\n" : "",
                                     has_rows ? ", \"no-tree-loop-distribute-patterns\"" : ""));
    }
}

static void print_includes(Printer *printer)
{
    FOR_EACH_OF (const char, line, prologue_of(printer))
        put_c_directive(printer->page, line);
    for (Header header = HEADER_NONE + 1; header < HEADER_COUNT; header++)
        if (!printer->is_in_prologue[header] && is_needed(printer, header))
            put_c_directive(printer->page, arena_format("#include <%s>", header_file(header)));
    if (uses_runtime(printer))
        put_c_directive(printer->page, "#include <adjoin.h>");
}

void define_if_missing(Printer *printer, const char *name, const char *rest)
{
    if (map_add(printer->needs.macros.seen, name_library(printer->names, name)))
        list_add(printer->needs.macros.items,
                 arena_format("#ifndef %s\n#define %s%s\n#endif", name, name, rest));
}

static bool mentions_class_table(const Printer *printer)
{
    FOR_EACH (const Var, var, printer->needs.globals.items)
        if (var->is_weak)
            return true;
    return false;
}

static void print_directives(Printer *printer)
{
    FOR_EACH (const char, lines, printer->needs.macros.items) {
        put_c_blank_line(printer->page);
        put_c_directive(printer->page, lines);
    }
    if (printer->needs.has_unused) {
        put_c_blank_line(printer->page);
        put_c_directive(printer->page, "#ifdef __GNUC__\n"
                                       "#define ADJOIN_MAYBE_UNUSED __attribute__((unused))\n"
                                       "#else\n"
                                       "#define ADJOIN_MAYBE_UNUSED\n"
                                       "#endif");
    }
    if (printer->is_cxx && printer->needs.has_variable_length)
        put_c_directive(printer->page, "#pragma GCC diagnostic ignored \"-Wvla\"");
    if (mentions_class_table(printer)) {
        put_c_comment(printer->page,
                      "GCC warns of what a virtual call would do if its object had another class.");
        put_c_directive(printer->page, "#if __GNUC__ >= 11 && !defined __clang__\n"
                                       "#pragma GCC diagnostic ignored \"-Warray-bounds\"\n"
                                       "#pragma GCC diagnostic ignored \"-Wfree-nonheap-object\"\n"
                                       "#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"\n"
                                       "#endif");
    }
    if (has_time_loop(printer->unit) || printer->needs.has_rows) {
        put_c_comment(printer->page,
                      "GCC warns of trips that loops over checkpoints or directions never make.");
        put_c_directive(printer->page, "#if defined __GNUC__ && !defined __clang__\n"
                                       "#pragma GCC diagnostic ignored \"-Warray-bounds\"\n"
                                       "#endif");
    }
    if (printer->needs.has_simd || printer->needs.has_threads) {
        put_c_comment(printer->page, "The OpenMP directives are hints, which a compiler is free to ignore.");
        put_c_directive(printer->page, "#if defined __clang__\n"
                                       "#pragma clang diagnostic ignored \"-Wpass-failed\"\n"
                                       "#elif defined __GNUC__\n"
                                       "#pragma GCC diagnostic ignored \"-Wunknown-pragmas\"\n"
                                       "#endif");
    }
}

static void print_missing_prototypes(Printer *printer)
{
    FOR_EACH (const Symbol, symbol, printer->names->symbols) {
        const Claim *claim = claim_of(printer, symbol, SYMBOL_LIBRARY);
        const Type *type = claim ? map_get(printer->library_types, symbol->name) : NULL;
        bool is_math_extension = claim && claim->kind == CLAIM_EXTENSION && claim->header <= HEADER_MATH;
        if (type && (printer->is_barred[claim->header] || is_math_extension)) {
            /* The parentheses keep a type-generic macro from expanding. */
            print_declarator(printer, type,
                             printer->has_generic_math ? arena_format("(%s)", symbol->name) : symbol->name);
            put_line(printer->page, ";");
        }
    }
}

void print_headers(Printer *printer)
{
    Page *page = printer->page, *prototypes = page_new();
    printer->page = prototypes;
    if (!printer->is_cxx)
        print_missing_prototypes(printer);
    printer->page = page;
    /* In C++ the options must not reach the templates of other headers. */
    if (!printer->is_cxx)
        print_optimisations(printer);
    print_includes(printer);
    if (printer->is_cxx) {
        put_c_blank_line(page);
        put_c_directive(page, "#pragma GCC diagnostic push");
        print_optimisations(printer);
    }
    print_directives(printer);
    put_page(page, prototypes);
}
