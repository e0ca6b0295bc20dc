/* Reads Tapenade's -ext files. Colons and commas may be missing, and fields and names repeated:
 *
 *     file   = { ("subroutine" | "function") name { field } }
 *     field  = "external" | "intrinsic" | "shape" "(" slot... ")" | "type" "(" term... ")"
 *            | effect "(" flag... ")" | "deps" "(" ("id" | flag...)... ")" | ("derivative" | "inline")
 * term... slot   = "param" number | "result" | "common" "/" name "/" "[" number (number | "*") "[" term   =
 * word [ "(" anything ")" ]
 *
 * An unknown field is an error, since a misspelt effect would silently mean "none".
 */
#include "rules/boxes/sites.h"

#include <string.h>

typedef struct {
    const char *path, *at, *line_start;
    int line;
    Diagnostics *diags;
    bool has_failed;
    Description *entry;
    bool has_types;
} Reader;

static const char *const fields[] = {
    "ReadNotWritten", "NotReadThenWritten", "ReadThenWritten", "NotReadNotWritten",
    "external",       "intrinsic",          "shape",           "type",
    "deps",           "derivative",         "inline",          "subroutine",
    "function"};
typedef enum {
    FIELD_READ,
    FIELD_WRITTEN,
    FIELD_BOTH,
    FIELD_NEITHER,
    FIELD_EXTERNAL,
    FIELD_INTRINSIC,
    FIELD_SHAPE,
    FIELD_TYPE,
    FIELD_DEPS,
    FIELD_DERIVATIVE,
    FIELD_INLINE,
    FIELD_SUBROUTINE,
    FIELD_FUNCTION,
    FIELD_UNKNOWN
} FieldKind;

static Span here(const Reader *reader)
{
    return (Span){reader->path, reader->line, (int)(reader->at - reader->line_start) + 1};
}

static void fail(Reader *reader, Span span, const char *cause, const char *remedy)
{
    if (reader->has_failed)
        return;
    reader->has_failed = true;
    diag_error(reader->diags, span, "%s", cause);
    diag_help(reader->diags, "%s", remedy);
    diag_code(reader->diags, "LB01", reader->entry ? reader->entry->name : NULL);
}

static void advance(Reader *reader)
{
    char passed = *reader->at++;
    if (passed == '\n' || (passed == '\r' && *reader->at != '\n')) {
        reader->line++;
        reader->line_start = reader->at;
    }
}

static void skip_blanks(Reader *reader)
{
    while (g_ascii_isspace(*reader->at) || *reader->at == ',' || *reader->at == ':')
        advance(reader);
}

/* The next character that means anything; 0 at the end, and after an error. */
static char peek(Reader *reader)
{
    for (skip_blanks(reader); *reader->at == '#' || g_str_has_prefix(reader->at, "//"); skip_blanks(reader))
        reader->at += strcspn(reader->at, "\r\n");
    return *(reader->has_failed ? "" : reader->at);
}

static bool accept(Reader *reader, char wanted)
{
    if (peek(reader) != wanted)
        return false;
    advance(reader);
    return true;
}

/* A name or a number; empty if there is neither. */
static const char *take_word(Reader *reader)
{
    int length = 0;
    for (bool is_open = peek(reader); is_open && (g_ascii_isalnum(reader->at[length]) ||
                                                  reader->at[length] == '_' || reader->at[length] == '$');)
        length++;
    reader->at += length;
    return arena_format("%.*s", length, reader->at - length);
}

static bool is_word(const char *word, const char *wanted)
{
    return g_ascii_strcasecmp(word, wanted) == 0;
}

static FieldKind field_kind(const char *word)
{
    FieldKind kind = 0;
    while (kind < FIELD_UNKNOWN && !is_word(word, fields[kind]))
        kind++;
    return kind;
}

static long take_number(Reader *reader, long least, long most, const char *what)
{
    peek(reader);
    Span span = here(reader);
    gint64 number = least;
    if (!g_ascii_string_to_signed(take_word(reader), 10, least, most, &number, NULL))
        fail(reader, span, arena_format("expected %s", what),
             "correct the entry, or close the list before this");
    return number;
}

static void open_list(Reader *reader, const char *field)
{
    if (!accept(reader, '('))
        fail(reader, here(reader), arena_format("expected '(' after '%s'", field),
             arena_format("write it as %s: (...)", field));
}

/* False once the closing bracket has been taken. */
static bool has_item(Reader *reader, Span opened)
{
    if (!peek(reader))
        fail(reader, opened, "this list is not closed", "add the missing ')'");
    return peek(reader) && !accept(reader, ')');
}

/* Returns its first word. */
static const char *skip_term(Reader *reader)
{
    const char *word = take_word(reader);
    if (is_word(word, "metavar"))
        take_word(reader);
    if (!*word && peek(reader) && peek(reader) != '(')
        advance(reader);
    Span opened = here(reader);
    for (int depth = accept(reader, '('); depth && !reader->has_failed;) {
        if (!has_item(reader, opened)) {
            depth--;
            continue;
        }
        depth += peek(reader) == '(';
        advance(reader);
    }
    return word;
}

static void read_block(Reader *reader, Slot *slot)
{
    skip_blanks(reader);
    Span span = here(reader);
    /* The slashes of the blank block are no comment. */
    bool is_blank = g_str_has_prefix(reader->at, "//");
    reader->at += is_blank ? 2 : 0;
    bool is_named = !is_blank && accept(reader, '/');
    slot->block = is_named ? arena_adopt(g_ascii_strdown(take_word(reader), -1), g_free) : "";
    slot->end = G_MAXLONG;
    if (!is_blank && !(is_named && accept(reader, '/')))
        fail(reader, span, "expected the name of a COMMON block", "write it as common /name/[0,*[");
    if (!accept(reader, '['))
        return;
    slot->start = take_number(reader, 0, G_MAXLONG, "the first byte of the range");
    if (!accept(reader, '*'))
        slot->end = take_number(reader, slot->start, G_MAXLONG, "the end of the range, or '*'");
    if (!accept(reader, '[') && !accept(reader, ']'))
        fail(reader, here(reader), "this range is not closed", "write it as common /name/[0,*[");
}

static void read_shape(Reader *reader, Span opened)
{
    reader->entry->slots = list_new();
    while (has_item(reader, opened)) {
        Span span = here(reader);
        const char *word = take_word(reader);
        Slot *slot = NEW(Slot, is_word(word, "result") ? SLOT_RESULT : SLOT_ARGUMENT);
        if (is_word(word, "param")) {
            slot->position = (int)take_number(reader, 1, G_MAXINT, "the number of an argument, from 1") - 1;
        } else if (is_word(word, "common")) {
            slot->kind = SLOT_COMMON;
            read_block(reader, slot);
        } else if (slot->kind != SLOT_RESULT) {
            fail(reader, span, "expected a slot", "a slot is param N, result, or common /name/[0,*[");
        }
        list_add(reader->entry->slots, slot);
    }
}

static void read_types(Reader *reader, Span opened)
{
    for (int index = 0; has_item(reader, opened); index++) {
        const char *start = reader->at;
        const char *word = skip_term(reader);
        Slot *slot = list_at(reader->entry->slots, index);
        bool is_scalar = !is_word(word, "none") && !is_word(word, "metavar") &&
                         !g_strstr_len(start, reader->at - start, "arrayType") &&
                         !g_strstr_len(start, reader->at - start, "pointerType");
        if (slot)
            slot->is_scalar = is_scalar && (slot->is_scalar || !reader->has_types);
    }
    reader->has_types = true;
}

static void fail_on_length(Reader *reader, Span span, const char *item)
{
    fail(reader, span,
         arena_format("this list does not have a %s for each of the %d slots of '%s'", item,
                      list_length(reader->entry->slots), reader->entry->name),
         "make it agree with the shape, which comes first");
}

static void read_effect(Reader *reader, Span opened, FieldKind kind)
{
    int count = 0;
    for (; has_item(reader, opened); count++) {
        Slot *slot = list_at(reader->entry->slots, count);
        bool is_set = take_number(reader, 0, 1, "0 or 1");
        if (!slot && is_set)
            fail_on_length(reader, opened, "flag");
        if (slot && is_set) {
            slot->is_read |= kind == FIELD_READ || kind == FIELD_BOTH;
            slot->is_written |= kind == FIELD_WRITTEN || kind == FIELD_BOTH;
        }
    }
    if (count < list_length(reader->entry->slots))
        fail_on_length(reader, opened, "flag");
}

static void read_dependences(Reader *reader, Span opened)
{
    const List *slots = reader->entry->slots;
    FOR_EACH (Slot, slot, slots) {
        slot->sources = list_new();
        slot->is_unchanged = g_ascii_tolower(peek(reader)) == 'i';
        if (slot->is_unchanged && !is_word(take_word(reader), "id"))
            fail_on_length(reader, opened, "row");
        FOR_EACH (Slot, source, slot->is_unchanged ? NULL : slots) {
            if (!g_ascii_isdigit(peek(reader)))
                fail_on_length(reader, opened, "row");
            if (take_number(reader, 0, 1, "0 or 1"))
                list_add(slot->sources, source);
        }
    }
    if (has_item(reader, opened))
        fail_on_length(reader, opened, "row");
}

static void skip_trees(Reader *reader)
{
    while (peek(reader)) {
        Reader ahead = *reader;
        if (field_kind(take_word(&ahead)) != FIELD_UNKNOWN)
            return;
        skip_term(reader);
    }
}

static void fail_on_field(Reader *reader, Span span, const char *word)
{
    List *known = list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        list_add(known, fields[i]);
    const char *nearest = nearest_name(word, known);
    fail(reader, span,
         reader->entry ? "expected a field, or the next entry" : "expected 'subroutine' or 'function'",
         nearest ? arena_format("did you mean '%s'?", nearest)
                 : "an entry is 'subroutine NAME:', then shape, type, the four effects and deps");
}

static void start_entry(Reader *reader, Span span, bool is_function)
{
    reader->entry = NEW(Description, take_word(reader), span, is_function, list_new());
    reader->has_types = false;
    if (!*reader->entry->name)
        fail(reader, here(reader), "expected the name of a routine", "write it as subroutine NAME:");
}

void read_descriptions(const char *path, const char *text, List *descriptions, Diagnostics *diags)
{
    Reader reader = {path, text, text, 1, diags};
    while (peek(&reader)) {
        Span span = here(&reader);
        const char *word = take_word(&reader);
        FieldKind kind = field_kind(word);
        if (kind == FIELD_SUBROUTINE || kind == FIELD_FUNCTION) {
            start_entry(&reader, span, kind == FIELD_FUNCTION);
            list_add(descriptions, reader.entry);
        } else if (kind == FIELD_UNKNOWN || !reader.entry) {
            fail_on_field(&reader, span, word);
        } else if (kind == FIELD_DERIVATIVE || kind == FIELD_INLINE) {
            skip_trees(&reader);
        } else if (kind != FIELD_EXTERNAL && kind != FIELD_INTRINSIC) {
            open_list(&reader, word);
            if (kind <= FIELD_NEITHER)
                read_effect(&reader, span, kind);
            else
                (kind == FIELD_SHAPE  ? read_shape
                 : kind == FIELD_TYPE ? read_types
                                      : read_dependences)(&reader, span);
        }
    }
}
