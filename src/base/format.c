#include "base/format.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Each of these returns the end of what it wrote, or NULL if that would pass `limit`. */

/* Pieces are mostly too short for strlen and memcpy to pay. A negative `most` is no bound. */
static char *put_string(char *at, const char *limit, const char *text, int most)
{
    if (!text)
        return NULL;
    for (; most != 0 && *text; most -= most > 0) {
        if (at == limit)
            return NULL;
        *at++ = *text++;
    }
    return at;
}

static char *put_integer(char *at, const char *limit, long long integer)
{
    char digits[sizeof "-9223372036854775808"];
    char *first = digits + sizeof digits - 1;
    unsigned long long rest = integer < 0 ? -(unsigned long long)integer : (unsigned long long)integer;
    *first = '\0';
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (integer < 0)
        *--first = '-';
    return put_string(at, limit, first, -1);
}

static bool accept(const char **format, const char *conversion)
{
    size_t length = strlen(conversion);
    for (size_t i = 0; i < length; i++)
        if ((*format)[i] != conversion[i])
            return false;
    *format += length;
    return true;
}

/* NULL too for a conversion that is left to the C library. */
static char *put_format(char *at, const char *limit, const char *format, va_list arguments)
{
    while (at && *format) {
        if (at == limit)
            return NULL;
        if (*format != '%') {
            *at++ = *format++;
        } else if (accept(&format, "%s")) {
            at = put_string(at, limit, va_arg(arguments, const char *), -1);
        } else if (accept(&format, "%d")) {
            at = put_integer(at, limit, va_arg(arguments, int));
        } else if (accept(&format, "%lld")) {
            at = put_integer(at, limit, va_arg(arguments, long long));
        } else if (accept(&format, "%.*s")) {
            int most = va_arg(arguments, int);
            at = put_string(at, limit, va_arg(arguments, const char *), most);
        } else if (accept(&format, "%ld")) {
            at = put_integer(at, limit, va_arg(arguments, long));
        } else if (accept(&format, "%c")) {
            *at++ = (char)va_arg(arguments, int);
        } else {
            return NULL;
        }
    }
    return at;
}

size_t format_into(char *buffer, size_t size, const char *format, va_list arguments)
{
    va_list trial;
    va_copy(trial, arguments);
    char *end = size ? put_format(buffer, buffer + size - 1, format, trial) : NULL;
    va_end(trial);
    if (!end)
        return (size_t)vsnprintf(buffer, size, format, arguments);
    *end = '\0';
    return (size_t)(end - buffer);
}

void text_add(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *end = put_format(text->str + text->len, text->str + text->allocated_len - 1, format, arguments);
    va_end(arguments);
    if (end)
        text->len = (gsize)(end - text->str);
    text->str[text->len] = '\0';
    if (end)
        return;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}
