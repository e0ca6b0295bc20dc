#include "ir/hints.h"

#include <string.h>

static const char *const words[] = {
    [HINT_INDEPENDENT] = "II-LOOP",         [HINT_BINOMIAL] = "BINOMIAL-CKP",
    [HINT_FIXED_POINT] = "FP-LOOP",         [HINT_CHECKPOINT] = "CHECKPOINT",
    [HINT_NO_CHECKPOINT] = "NOCHECKPOINT",  [HINT_REGION_START] = "CHECKPOINT-START",
    [HINT_REGION_END] = "CHECKPOINT-END",   [HINT_PASSIVE_START] = "DO-NOT-DIFF",
    [HINT_PASSIVE_END] = "END-DO-NOT-DIFF",
};

/* Fortran may write an exponent with a D. */
static double limit_in(const char *word, const char *key, double otherwise)
{
    if (g_ascii_strncasecmp(word, key, strlen(key)) != 0)
        return otherwise;
    g_autofree char *number = g_strdelimit(g_strdup(word + strlen(key)), "dD", 'e');
    double limit = g_ascii_strtod(number, NULL);
    return limit > 0 && limit < G_MAXDOUBLE ? limit : otherwise;
}

static void read_line(SourceFile *file, const char *line, Span span)
{
    g_auto(GStrv) parts = g_regex_split_simple("(?<![=\\s])\\s+(?![=\\s])", line, G_REGEX_RAW, 0);
    for (size_t kind = 0; g_strv_length(parts) >= 2 && kind < G_N_ELEMENTS(words); kind++) {
        if (g_ascii_strcasecmp(parts[0], "$AD") != 0 || g_ascii_strcasecmp(parts[1], words[kind]) != 0)
            continue;
        Hint *hint = NEW(Hint, (HintKind)kind, span);
        if (kind == HINT_BINOMIAL && g_strv_length(parts) > 3)
            hint->checkpoints = arena_format("%s", parts[3]);
        for (char **part = parts; *part; part++) {
            g_autoptr(GString) word = g_string_new(*part);
            g_string_replace(word, " ", "", 0);
            hint->reduction = limit_in(word->str, "adj_reduction=", hint->reduction);
            hint->residual = limit_in(word->str, "adj_residual=", hint->residual);
        }
        FOR_EACH (Hint, known, file->hints)
            if (known->span.line == span.line && g_strcmp0(known->span.file, span.file) == 0)
                return;
        file->hints = file->hints ? file->hints : list_lasting(list_new());
        list_add(file->hints, hint);
    }
}

void read_hints(SourceFile *file, const char *comment, Span span)
{
    g_auto(GStrv) lines = comment && strchr(comment, '$') ? g_strsplit(comment, "\n", -1) : NULL;
    for (int i = 0; lines && lines[i]; i++)
        read_line(file, g_strstrip(lines[i]), (Span){span.file, span.line + i, span.column});
}

static Map *placed_hints(const Program *program)
{
    Map *cache = map_cache(program);
    if (!map_has(cache, words)) {
        Pool *outer = pool_enter(NULL);
        map_put(cache, words, map_new_by_text());
        pool_enter(outer);
    }
    return map_get(cache, words);
}

void place_hint(const Program *program, const Hint *hint, Span span)
{
    map_put(placed_hints(program), arena_format("%d %s", span.line, span.file), hint);
}

bool has_hints(const Program *program)
{
    return map_size(placed_hints(program)) > 0;
}

const Hint *hint_at(const Program *program, Span span)
{
    Map *placed = placed_hints(program);
    return map_size(placed) && span.file ? map_get(placed, scratch_format("%d %s", span.line, span.file))
                                         : NULL;
}

bool is_never_checkpointed(const Program *program, const Stmt *call)
{
    const Hint *hint = hint_at(program, call->span);
    hint = hint ? hint : hint_at(program, function_origin(stmt_callee(call))->span);
    return hint && hint->kind == HINT_NO_CHECKPOINT;
}
