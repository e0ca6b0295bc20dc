/* The changes that turn a program unit's text into that of its copy. */
#include "lower/fortran/link/linker.h"

#include <string.h>

static TextLine *with_text(const TextLine *line, const char *text)
{
    TextLine *copy = arena_copy(line, sizeof *line);
    copy->text = text;
    return copy;
}

const char *upper_case(const char *name)
{
    return arena_adopt(g_ascii_strup(name, -1), g_free);
}

/* Projects' scripts look for `USE M_DIFF`, in just this spelling. */
static const TextLine *redirect_use(const Linker *linker, const TextLine *line)
{
    if (!line_starts_with(line, "use"))
        return line;
    FOR_EACH_WORD (word, line->text) {
        if (word.index == 1 && strchr("=(%", word.after))
            return line;
        if (word.index == 1 || (word.index == 2 && word.before == ','))
            continue;
        const char *name = map_get(linker->module_names, word.name);
        return name ? with_text(line, arena_format("USE %s%s", upper_case(name), line->text + word.end))
                    : line;
    }
    return line;
}

static bool is_result_assigned(const Linker *linker, const Passage *passage, const Word *word)
{
    FOR_EACH (Function, function, word_starts_action(word) ? passage->functions : NULL)
        if (!g_strcmp0(map_get(linker->old_names, function), word->name))
            return word->after && strchr("=(%", word->after) && strchr(word->text + word->end, '=');
    return false;
}

static const TextLine *rename_procedures(const Linker *linker, const Passage *passage, Map *names,
                                         const TextLine *line)
{
    if (!map_size(names) || !line_may_hold_names(line))
        return line;
    g_autoptr(GString) text = g_string_new(NULL);
    int done = 0;
    FOR_EACH_WORD (word, line->text) {
        const char *name = map_get(names, word.name);
        if (!name || !(word_may_be_procedure(&word) || is_result_assigned(linker, passage, &word)))
            continue;
        g_string_append_printf(text, "%.*s%s", word.start - done, line->text + done, upper_case(name));
        done = word.end;
    }
    return done ? with_text(line, arena_format("%s%s", text->str, line->text + done)) : line;
}

/* The attribute or suffix BIND(...), after any comma. */
static GRegex *binding_pattern(void)
{
    return arena_adopt(g_regex_new("(,\\s*)?\\bbind\\s*(\\((?:'[^']*'|\"[^\"]*\"|[^()'\"]|(?2))*\\))",
                                   G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL),
                       (GDestroyNotify)g_regex_unref);
}

static const TextLine *replace_binding(const TextLine *line, const char *replacement)
{
    return with_text(
        line, arena_adopt(g_regex_replace_literal(binding_pattern(), line->text, -1, 0, replacement, 0, NULL),
                          g_free));
}

/* Whether a copy does without its conditional lines, and so without the regions that may depend on them.
 * Unless the user has promised OpenMP, it must: the flags for vector loops may make a compiler read those
 * lines. */
static bool has_conditional_lines(const Passage *passage)
{
    FOR_EACH (TextLine, line, passage->lines)
        if ((line->comment &&
             g_regex_match_simple("^ *\\$ ", line->comment, G_REGEX_MULTILINE | G_REGEX_RAW, 0)) ||
            (line->is_conditional && !passage->file->assumes_openmp &&
             g_ascii_strncasecmp(line->text, "use ", strlen("use "))))
            return true;
    return false;
}

static bool is_parallel(const TextLine *line)
{
    return line->is_directive && !strstr(upper_case(line->text), "THREADPRIVATE");
}

static bool is_own_text(const Linker *linker, const Passage *passage, const Function *head)
{
    const Passage *own = map_get(linker->passages, head);
    return own && (passage == own || (passage->kind == PASSAGE_MODULE && passage->module == own->module));
}

bool calls_checked_head(const Linker *linker, const Passage *passage)
{
    FOR_EACH (Function, harness, linker->input->harnesses)
        FOR_EACH (TextLine, line, is_own_text(linker, passage, harness->origin) ? NULL : passage->lines)
            FOR_EACH_WORD (word, line_may_hold_names(line) ? line->text : "")
                if (word_is(&word, harness->origin->name) && word_may_be_procedure(&word))
                    return true;
    return false;
}

/* A name that means something else in the passage is still changed all through it, which does no harm. */
static void name_harnesses(const Linker *linker, const Passage *passage, Map *names)
{
    FOR_EACH (Function, harness, linker->input->harnesses) {
        Function *head = harness->origin;
        const char *name = map_has(linker->old_names, head) ? map_get(linker->old_names, head) : head->name;
        bool is_meant = head->module || list_has(passage->externals, head);
        if (is_meant && !is_own_text(linker, passage, head))
            map_put(names, name, harness->name);
    }
}

List *copied_lines(const Linker *linker, const Passage *passage)
{
    Map *names = map_new_by_text();
    List *functions = list_copy(passage->externals);
    list_add_all(functions, passage->functions);
    FOR_EACH (Function, function, functions)
        if (map_has(linker->old_names, function))
            map_put(names, map_get(linker->old_names, function), function->name);
    name_harnesses(linker, passage, names);
    List *lines = list_new();
    bool is_serial = has_conditional_lines(passage);
    FOR_EACH (const TextLine, line, passage->lines) {
        if (is_serial && (is_parallel(line) || line->is_conditional))
            continue;
        const char *label = line->binding ? map_get(linker->labels, line->binding) : NULL;
        const TextLine *edited = redirect_use(linker, rename_procedures(linker, passage, names, line));
        list_add(lines, label ? replace_binding(edited, arena_format("BIND(C, NAME='%s')", label)) : edited);
    }
    return lines;
}

static bool binds_any(const TextLine *line, const List *variables)
{
    bool is_binding = false;
    FOR_EACH_WORD (word, line->binding ? "" : line->text) {
        FOR_EACH (Var, variable, is_binding && word.depth == 0 ? variables : NULL)
            if (word_is(&word, variable->name))
                return true;
        is_binding |= word.depth == 0 && word.after == '(' && word_is(&word, "bind");
    }
    return false;
}

List *rebound_lines(const Linker *linker, const Module *module, List *lines)
{
    const List *variables = map_get(linker->bound, module);
    if (!variables)
        return lines;
    List *rebound = list_new();
    FOR_EACH (const TextLine, line, lines)
        if (!binds_any(line, variables))
            list_add(rebound, line);
        else if (!line_starts_with(line, "bind"))
            list_add(rebound, replace_binding(line, ""));
    FOR_EACH (Var, variable, variables)
        list_add(rebound,
                 NEW(TextLine, arena_format("BIND(C, NAME='%s') :: %s", variable->label, variable->name),
                     .depth = 1));
    return rebound;
}

static bool is_access(const Word *word)
{
    return word_is(word, "private") || word_is(word, "public") || word_is(word, "protected");
}

static const TextLine *without_access(const TextLine *line)
{
    const char *entities = strstr(line->text, "::");
    FOR_EACH_WORD (word, entities ? line->text : "") {
        if (word.depth > 0 || word.before != ',' || line->text + word.start > entities || !is_access(&word))
            continue;
        int comma = (int)(g_strrstr_len(line->text, word.start, ",") - line->text);
        return without_access(
            with_text(line, arena_format("%.*s%s", comma, line->text, line->text + word.end)));
    }
    return line;
}

/* Bindings stay as they are, since a private one that became public could be overridden. */
List *opened_lines(const List *lines)
{
    List *opened = list_new();
    bool is_binding = false;
    FOR_EACH (const TextLine, line, lines) {
        Word first = {.text = line->text};
        next_word(&first);
        is_binding = word_is(&first, "contains") || (is_binding && !g_str_has_prefix(first.name, "end"));
        if (is_binding || line->is_directive)
            list_add(opened, line);
        else if (!is_access(&first))
            list_add(opened, without_access(line));
    }
    return opened;
}
