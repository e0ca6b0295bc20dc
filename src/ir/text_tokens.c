#include "ir/text_tokens.h"

#include "ir/text.h"
#include "ir/text_syntax.h"

#include <string.h>

#define DIGITS "0123456789"

void tokens_fail(Tokens *tokens, Span span, const char *format, ...)
{
    if (tokens->has_failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    diag_error(tokens->diags, span, "%s", (char *)arena_adopt(g_strdup_vprintf(format, arguments), g_free));
    va_end(arguments);
    diag_help(tokens->diags, "correct the text; src/ir/text.h describes its form");
    tokens->has_failed = true;
}

/* g_str_has_prefix would measure all the rest of the text. */
static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* These return the length of their token, or 0 if it is not one. */
static size_t measure_string(const char *text)
{
    size_t length = starts_with(text, "u8") ? 2 : *text && strchr("LuU", *text);
    if (text[length++] != '"')
        return 0;
    while (text[length] != '"') {
        length += text[length] == '\\';
        if (!text[length] || text[length] == '\n')
            return 0;
        length++;
    }
    return length + 1;
}

static size_t measure_name(const char *text)
{
    size_t length = 0;
    while (text_is_name_byte(text[length]))
        length++;
    return length && text[length] == '\'' ? length + 1 + strspn(text + length + 1, DIGITS) : length;
}

static size_t measure_number(const char *text)
{
    size_t length = strspn(text, DIGITS);
    if (text[length] == '.')
        length += 1 + strspn(text + length + 1, DIGITS);
    size_t sign = text[length] == 'e' && (text[length + 1] == '-' || text[length + 1] == '+');
    size_t exponent = text[length] == 'e' ? strspn(text + length + 1 + sign, DIGITS) : 0;
    return exponent ? length + 1 + sign + exponent : length;
}

static size_t measure_sign(const char *text)
{
    static const char *const signs[] = {"...", "->", "==", "!=", "<=", ">=", "&&", "||"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (starts_with(text, signs[i]))
            return strlen(signs[i]);
    return strchr("()[]{}<>+-*/%&!~=,.:;@#", *text) != NULL;
}

static size_t measure(const char *text, TokenKind *kind)
{
    if (g_ascii_isdigit(*text)) {
        *kind = measure_number(text) == strspn(text, DIGITS) ? TOKEN_INTEGER : TOKEN_REAL;
        return measure_number(text);
    }
    *kind = measure_string(text) ? TOKEN_STRING : measure_name(text) ? TOKEN_NAME : TOKEN_SIGN;
    return *kind == TOKEN_STRING ? measure_string(text)
           : *kind == TOKEN_NAME ? measure_name(text)
                                 : measure_sign(text);
}

static char *substring(const char *text, size_t length)
{
    return memcpy(arena_alloc(length + 1), text, length);
}

static GString *with_comment_line(GString *comment, const char *line, size_t length)
{
    comment = comment ? g_string_append_c(comment, '\n') : text_new();
    const char *words = g_strchomp(substring(line, length)) + strlen("//");
    return g_string_append(comment, words + (*words == ' '));
}

Tokens tokens_split(const char *path, const char *text, Diagnostics *diags)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    Tokens tokens = {.all = list_new(), .diags = diags};
    Span span = {path, 1, 1};
    GString *comment = NULL;
    text += starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    while (*text && !tokens.has_failed) {
        size_t length = 1;
        if (text[0] == '/' && text[1] == '/') {
            length = strcspn(text, "\n");
            comment = with_comment_line(comment, text, length);
        } else if (!g_ascii_isspace(*text)) {
            Token *token = NEW(Token, .comment = comment ? comment->str : NULL, .span = span);
            length = measure(text, &token->kind);
            token->text = substring(text, length);
            list_add(tokens.all, token);
            comment = NULL;
        }
        if (!length)
            tokens_fail(&tokens, span,
                        *text == '"' ? "this string does not end" : "this character has no meaning");
        span = *text == '\n' ? (Span){path, span.line + 1, 1}
                             : (Span){path, span.line, span.column + (int)length};
        text += length;
    }
    list_add(tokens.all, NEW(Token, .kind = TOKEN_END, .text = "", .span = span));
    return tokens;
}

const Token *token_peek(const Tokens *tokens, int ahead)
{
    const Token *token = tokens->has_failed ? NULL : list_at(tokens->all, tokens->at + ahead);
    return token ? token : list_last(tokens->all);
}

bool token_is(const Token *token, const char *text)
{
    return strcmp(token->text, text) == 0;
}

bool token_accept(Tokens *tokens, const char *text)
{
    bool is_next = token_is(token_peek(tokens, 0), text);
    tokens->at += is_next;
    return is_next;
}

static void fail_expecting(Tokens *tokens, const char *what)
{
    const Token *next = token_peek(tokens, 0);
    tokens_fail(tokens, next->span, "expected %s before %s", what,
                next->kind == TOKEN_END ? "the end" : arena_format("'%s'", next->text));
}

void token_expect(Tokens *tokens, const char *text)
{
    if (!token_accept(tokens, text))
        fail_expecting(tokens, arena_format("'%s'", text));
}

const Token *token_take(Tokens *tokens, TokenKind kind, const char *what)
{
    if (token_peek(tokens, 0)->kind != kind)
        fail_expecting(tokens, what);
    const Token *token = token_peek(tokens, 0);
    tokens->at++;
    return token;
}

bool token_has_item(Tokens *tokens, int position, const char *closing)
{
    if (token_accept(tokens, closing))
        return false;
    if (position && !token_accept(tokens, ","))
        token_expect(tokens, closing);
    return !tokens->has_failed;
}

long token_count(Tokens *tokens, long most)
{
    const Token *token = token_take(tokens, TOKEN_INTEGER, "a whole number");
    gint64 count = 0;
    if (!g_ascii_string_to_signed(token->text, 10, 0, most, &count, NULL))
        tokens_fail(tokens, token->span, "this number is above %ld", most);
    return (long)count;
}

const char *token_unquoted(Tokens *tokens)
{
    const char *text = strchr(token_take(tokens, TOKEN_STRING, "a string")->text, '"');
    return text ? arena_adopt(g_strcompress(substring(text + 1, strlen(text) - 2)), g_free) : "";
}

void tokens_check_depth(Tokens *tokens, int depth)
{
    if (depth > TEXT_DEEPEST_NESTING)
        tokens_fail(tokens, token_peek(tokens, 0)->span, "this is nested more than %d levels deep",
                    TEXT_DEEPEST_NESTING);
}

bool tokens_descend(Tokens *tokens)
{
    tokens_check_depth(tokens, ++tokens->depth);
    return !tokens->has_failed;
}
