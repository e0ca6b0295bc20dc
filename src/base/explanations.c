#include "base/explanations.h"

#include <string.h>

typedef struct {
    Span span;
    const char *text;
} Explanation;

static _Thread_local List *explanations;

void explanations_open(void)
{
    explanations = list_on_heap();
}

bool is_explaining(void)
{
    return explanations != NULL;
}

void explain(Span span, const char *format, ...)
{
    if (!explanations || !span.file)
        return;
    va_list arguments;
    va_start(arguments, format);
    list_add(explanations, NEW(Explanation, span, arena_adopt(g_strdup_vprintf(format, arguments), g_free)));
    va_end(arguments);
}

static int by_position(const void *a, const void *b, void *unused)
{
    (void)unused;
    const Span *first = &(*(Explanation *const *)a)->span;
    const Span *second = &(*(Explanation *const *)b)->span;
    int files = strcmp(first->file, second->file);
    return files ? files : first->line - second->line;
}

const char *explanations_close(void)
{
    list_sort(explanations, by_position, NULL);
    GString *text = text_new();
    Map *seen = map_new_by_text();
    FOR_EACH (Explanation, explanation, explanations) {
        const char *line =
            arena_format("%s:%d: %s\n", explanation->span.file, explanation->span.line, explanation->text);
        if (map_add(seen, line))
            g_string_append(text, line);
    }
    list_free(explanations);
    explanations = NULL;
    return text->str;
}
