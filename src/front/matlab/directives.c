#include "front/matlab/directives.h"

#include "base/words.h"

#include <string.h>

static const char *group(const GMatchInfo *match, int number)
{
    char *text = g_match_info_fetch(match, number);
    return text ? arena_adopt(text, g_free) : "";
}

/* NULL if the text doesn't match. */
static GMatchInfo *matched(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    GMatchInfo *match = NULL;
    bool matches = g_regex_match(regex, text, 0, &match);
    arena_adopt(match, (GDestroyNotify)g_match_info_free);
    return matches ? match : NULL;
}

/* NULL if it is not well formed. */
static Declaration *parse_declaration(const Remark *remark)
{
    static const char *const actions[] = {[ACTION_DIFFTO] = "DIFFTO DIFFSTO",
                                          [ACTION_NODIFF] = "NODIFF",
                                          [ACTION_IGNORE] = "IGNORE SPEC",
                                          [ACTION_ERROR] = "ERROR",
                                          [ACTION_WARNING] = "WARNING WARN"};
    const GMatchInfo *match = matched("^\\s*\\w+\\s+(?:[^=(\"]*=)?\\s*([A-Za-z_][\\w.]*)\\s*(?:\\(([^)]*)\\))"
                                      "?\\s*([A-Z]*)\\s*(.*?)[\\s;]*$",
                                      remark->text);
    for (Action action = ACTION_NONE; match && action <= ACTION_WARNING; action++) {
        if (action ? !is_one_of(group(match, 3), actions[action]) : *group(match, 3) != 0)
            continue;
        Declaration *declaration =
            NEW(Declaration, group(match, 1), .action = action, group(match, 4), remark->span);
        for (const char *at = group(match, 2); (at = strchr(at, '$')); at++) {
            declaration->takes_more |= at[1] == '#';
            declaration->arguments += at[1] != '#';
        }
        return (action == ACTION_NONE && *declaration->text) ||
                       (action == ACTION_DIFFTO && !*declaration->text)
                   ? NULL
                   : declaration;
    }
    return NULL;
}

void read_declarations(Path *path, MatlabFile *file)
{
    FOR_EACH (Remark, remark, file->remarks) {
        if (!matched("^\\s*B[MCJ]FUNC\\b", remark->text))
            continue;
        const Declaration *declaration = parse_declaration(remark);
        if (declaration)
            list_add(map_list(path->declarations, declaration->name), declaration);
        else if (!file->fault)
            file->fault = NEW(Diagnostic, SEVERITY_ERROR, remark->span, "this directive cannot be read",
                              "write it as in '%ADiMat BMFUNC $$ = f($1) DIFFTO slope($1) .* $@1', or end it "
                              "with NODIFF, IGNORE, ERROR \"text\" or WARNING \"text\"");
    }
}

const Declaration *find_declaration(const Path *path, const char *name, int arguments)
{
    FOR_EACH_REVERSED (Declaration, declaration, map_get(path->declarations, name))
        if (declaration->takes_more ? arguments >= declaration->arguments
                                    : arguments == declaration->arguments)
            return declaration;
    return NULL;
}

const char *declared_message(const Declaration *declaration, Span span)
{
    GString *message = g_string_assign(text_new(), declaration->text);
    g_string_replace(message, "\"", "", 0);
    g_string_replace(message, "$n", declaration->name, 0);
    g_string_replace(message, "$l", arena_format("%d", span.line), 0);
    g_string_replace(message, "$c", arena_format("%d", span.column), 0);
    g_string_replace(message, "$f", span.file ? span.file : "", 0);
    return message->str;
}

List *directive_values(const MatlabFile *file, const char *names)
{
    List *values = list_new();
    FOR_EACH (Remark, remark, file->remarks) {
        const GMatchInfo *match = matched("^\\s*(\\w+)\\s*=\\s*(?:\"([^\"]*)\"|([\\w\\s,]*))", remark->text);
        if (!match || !is_one_of(group(match, 1), names))
            continue;
        if (*group(match, 2))
            list_add(values, group(match, 2));
        for (char **word =
                 arena_adopt(g_strsplit_set(group(match, 3), ", \t", -1), (GDestroyNotify)g_strfreev);
             *word; word++)
            if (**word)
                list_add(values, *word);
    }
    return values;
}
