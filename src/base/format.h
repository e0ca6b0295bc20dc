/* printf for text that is made by the million. */
#ifndef ADJOIN_BASE_FORMAT_H
#define ADJOIN_BASE_FORMAT_H

#include <glib.h>

/* As vsnprintf, but several times as quick for strings, characters and decimal integers. */
size_t format_into(char *buffer, size_t size, const char *format, va_list arguments) G_GNUC_PRINTF(3, 0);
/* As g_string_append_printf. */
void text_add(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
