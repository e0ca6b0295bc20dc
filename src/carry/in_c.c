/* An excerpt of the runtime in C. Each output gets the text of adjoin.h, for its inline functions and macros,
 * and one gets the rest. */
#include "carry/excerpt.h"
#include "print/c/standard.h"

/* A user's names are safe from these. */
static const char *prefixed(const char *name)
{
    return name && is_runtime_name(name) ? name : arena_format("adjoin_own_%s", name ? name : "record");
}

/* Without comments, and without the macros for debugging, which stand for routines that are not carried. */
static const char *abridged(const char *header)
{
    g_autoptr(GRegex) comment = g_regex_new("(\\n *)?( */\\*.*?\\*/)|#ifdef ADJOIN_CHECK_WORKSPACE.*?#endif",
                                            G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GRegex) blank_lines = g_regex_new("\\n\\n+", 0, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(comment, header, -1, 0, "", 0, NULL);
    return arena_adopt(g_regex_replace_literal(blank_lines, code, -1, 0, "\n", 0, NULL), g_free);
}

static void add_label(GString *text, const char *name, const char *tag)
{
    g_string_append_printf(text, "#define %s %s\n", name, runtime_label(name, tag));
}

/* What is not standard C is declared by hand, since its header may need a feature macro. It goes by another
 * name where compilers allow, since the user's headers may declare it otherwise. */
static void declare_outsiders(const Excerpt *excerpt, GString *text)
{
    Map *standard = standard_claims();
    GString *renamed = text_new(), *defined = text_new();
    FOR_EACH (Function, function, excerpt->outside) {
        const Claim *claim = map_get(standard, function->name);
        function->is_library = claim && claim->kind != CLAIM_EXTENSION;
        if (function->is_library || function == excerpt->exchange)
            continue;
        const char *name = function->name;
        function->name = arena_format("adjoin_outside_%s", name);
        g_string_append_printf(renamed, "#pragma redefine_extname %s %s\n", function->name, name);
        g_string_append_printf(defined, "#define %s %s\n", function->name, name);
    }
    if (renamed->len)
        g_string_append_printf(text, "#ifdef __PRAGMA_REDEFINE_EXTNAME\n%s#else\n%s#endif\n", renamed->str,
                               defined->str);
}

/* The parts of rules are not in the header. Callers declare them, with other qualifiers than they have. */
static void call_definitions(const Excerpt *excerpt, const Function *caller)
{
    FOR_EACH_STMT (stmt, caller->body)
        FOR_EACH (Function, entry,
                  stmt_callee(stmt) && stmt_callee(stmt)->is_rule_part ? excerpt->entries : NULL) {
            if (!g_str_equal(entry->name, stmt_callee(stmt)->name))
                continue;
            stmt->value = expr_function(entry);
            convert_arguments(stmt);
        }
}

const char *excerpt_in_c(const Excerpt *excerpt, Unit *host, const char *header, const char *tag)
{
    FOR_EACH (Function, function, host->functions)
        call_definitions(excerpt, function);
    header = abridged(header);
    GString *text = text_new();
    g_string_append(text, "/* The interface of adjoin's runtime, which one of these outputs carries. */\n");
    FOR_EACH (Function, function, excerpt->functions) {
        function->is_library = g_str_has_suffix(function->file->path, "carried/header.c");
        function->is_private =
            !list_has(excerpt->entries, function) && !header_has(header, "", function->name);
        if (function->is_library)
            continue;
        function->name = prefixed(function->name);
        if (!function->is_private)
            add_label(text, function->name, tag);
        list_add(host->functions, function);
    }
    declare_outsiders(excerpt, text);
    FOR_EACH (Var, global, excerpt->globals) {
        global->is_private = !header_has(header, "", global->name);
        global->name = prefixed(global->name);
        if (!global->is_private)
            add_label(text, global->name, tag);
        list_add(host->globals, global);
    }
    FOR_EACH (Record, record, excerpt->records) {
        record->is_library = header_has(header, "(?m)^struct ", record->name) ||
                             (record->is_union && record->name && is_runtime_name(record->name));
        record->name = prefixed(record->name);
    }
    if (excerpt->exchange)
        add_label(text, EXCHANGE, tag);
    g_string_append_printf(text, "%s/* The end of that interface. */", header);
    return text->str;
}

const char *excerpt_ending_in_c(const Excerpt *excerpt)
{
    return excerpt->exchange ? "\nint " EXCHANGE "(int *flag, int value)\n"
                               "{\n"
                               "    int old;\n"
                               "#ifdef _OPENMP\n"
                               "#pragma omp critical(adjoin)\n"
                               "#endif\n"
                               "    {\n"
                               "        old = *flag;\n"
                               "        *flag = value;\n"
                               "    }\n"
                               "    return old;\n"
                               "}\n"
                             : "";
}
