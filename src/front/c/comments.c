/* Finds the user's comments by the position of the code that they describe: what starts right after one, or
 * what shares a line with it. Any other, such as a licence or a remark on a macro, is dropped. */
#include "front/c/reader.h"

#include "ir/hints.h"

#include <stdint.h>
#include <string.h>

enum { WHOLE_LINE = 0 };

static char *key_of(AstPosition position)
{
    return arena_format("%d:%d:%s", position.line, position.column, position.file);
}

const char *join_comments(const char *first, const char *second)
{
    return first && second ? arena_format("%s\n%s", first, second) : first ? first : second;
}

static bool has_star_margin(char **lines)
{
    for (char **line = lines + 1; *line; line++) {
        const char *start = *line + strspn(*line, " \t");
        if (*start && *start != '*')
            return false;
    }
    return true;
}

static size_t common_indent(char **lines)
{
    size_t least = SIZE_MAX;
    for (char **line = lines + 1; *line; line++)
        if ((*line)[strspn(*line, " \t")])
            least = MIN(least, strspn(*line, " \t"));
    return least;
}

/* What lies between the markers. */
static char *interior(const char *comment)
{
    bool is_block = comment[1] == '*';
    char *text =
        arena_adopt(g_utf8_make_valid(comment + 2, (gssize)strlen(comment) - (is_block ? 4 : 2)), g_free);
    for (size_t length = strlen(text); is_block && length > 0 && text[length - 1] == '*';)
        text[--length] = '\0';
    return text + strspn(text, is_block ? "*!" : "/!");
}

/* NULL if there are none. */
static const char *words_of(const char *comment)
{
    GString *text = g_string_assign(text_new(), interior(comment));
    g_string_replace(text, "\r\n", "\n", 0);
    g_string_replace(text, "\r", "\n", 0);
    char **lines = arena_adopt(g_strsplit(text->str, "\n", -1), (GDestroyNotify)g_strfreev);
    if (!lines[0])
        return NULL;
    bool is_starred = has_star_margin(lines);
    size_t indent = common_indent(lines);
    g_string_assign(text, g_strchomp(lines[0]));
    for (char **line = lines + 1; *line; line++) {
        const char *start = g_strchomp(*line);
        start += is_starred ? strspn(start, " \t") : MIN(indent, strlen(start));
        if (is_starred && *start)
            start += start[1] == ' ' ? 2 : 1;
        g_string_append_printf(text, "\n%s", start);
    }
    return *g_strstrip(text->str) ? text->str : NULL;
}

static bool is_same_position(AstPosition a, AstPosition b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

void index_comments(Reader *reader, const AstFile *tree, SourceFile *file)
{
    reader->comments = map_new_by_text();
    const char *run = NULL;
    for (const AstComment **each = tree->comments; *each; each++) {
        const AstComment *comment = *each;
        if (comment->line_start[0] == '#')
            continue;
        read_hints(file, words_of(comment->text), span_of(comment->position));
        bool follows_code = comment->line_start[0] && !run;
        run = join_comments(run, words_of(comment->text));
        if (!follows_code && each[1] && is_same_position(each[1]->position, comment->next))
            continue;
        const char *key =
            key_of(follows_code ? (AstPosition){comment->position.file, comment->position.line, WHOLE_LINE}
                                : comment->next);
        /* A header included twice shows its comments twice. */
        const char *earlier = follows_code ? map_get(reader->comments, key) : NULL;
        map_put(reader->comments, key, g_strcmp0(earlier, run) == 0 ? run : join_comments(earlier, run));
        run = NULL;
    }
}

static const char *take(Reader *reader, AstPosition position)
{
    const char *key = key_of(position);
    const char *words = map_get(reader->comments, key);
    map_remove(reader->comments, key);
    return words;
}

const char *take_comments(Reader *reader, AstPosition start, int last_line)
{
    if (!start.file || !map_size(reader->comments))
        return NULL;
    const char *words = take(reader, start);
    for (int line = start.line; line <= MAX(start.line, last_line); line++)
        words = join_comments(words, take(reader, (AstPosition){start.file, line, WHOLE_LINE}));
    return words;
}
