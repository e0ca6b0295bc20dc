/* The changes that turn a program unit's text into that of its copy. */
#include "lower/fortran/link/linker.h"

#include <string.h>

static TextLine *with_text(const TextLine *line, const char *text)
{
    TextLine *copy = arena_copy(line, sizeof *line);
    copy->text = text;
    return copy;
}

static const char *upper(const char *name)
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
        return name ? with_text(line, arena_format("USE %s%s", upper(name), line->text + word.end)) : line;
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
    GString *text = text_new();
    int done = 0;
    FOR_EACH_WORD (word, line->text) {
        const char *name = map_get(names, word.name);
        if (!name || !(word_may_be_procedure(&word) || is_result_assigned(linker, passage, &word)))
            continue;
        g_string_append_printf(text, "%.*s%s", word.start - done, line->text + done, upper(name));
        done = word.end;
    }
    return with_text(line, g_string_append(text, line->text + done)->str);
}

/* Replaces BIND(...) and what it holds. */
static const TextLine *replace_binding(const TextLine *line, const char *replacement)
{
    int start = -1;
    int end = 0;
    FOR_EACH_WORD (word, line->text) {
        if (start >= 0 && word.depth == 0) {
            end = word.start;
            break;
        }
        if (word.depth == 0 && word.before == ')' && word_is(&word, "bind"))
            start = word.start;
    }
    return start < 0 ? line
                     : with_text(line, arena_format("%.*s%s%s%s", start, line->text, replacement,
                                                    end ? " " : "", end ? line->text + end : ""));
}

List *copied_lines(const Linker *linker, const Passage *passage)
{
    Map *names = map_new_by_text();
    List *functions = list_copy(passage->externals);
    list_add_all(functions, passage->functions);
    FOR_EACH (Function, function, functions)
        if (map_has(linker->old_names, function))
            map_put(names, map_get(linker->old_names, function), function->name);
    List *lines = list_new();
    FOR_EACH (const TextLine, line, passage->lines) {
        const char *label = line->binding ? map_get(linker->labels, line->binding) : NULL;
        const TextLine *edited = redirect_use(linker, rename_procedures(linker, passage, names, line));
        list_add(lines, label ? replace_binding(edited, arena_format("BIND(C, NAME='%s')", label)) : edited);
    }
    return lines;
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
