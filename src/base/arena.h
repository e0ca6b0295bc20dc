/* Memory for one compilation, released whole.
 *
 * A thread has one open arena at a time, and everything the compiler builds comes from it. That keeps an
 * allocator argument out of every expression builder, while a server can still compile on several threads.
 */
#ifndef ADJOIN_BASE_ARENA_H
#define ADJOIN_BASE_ARENA_H

#include <glib.h>

void arena_open(void);
void arena_close(void);

/* Zeroed memory that lives until the arena closes. */
void *arena_alloc(size_t size);
void *arena_copy(const void *source, size_t size);
char *arena_format(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Returns `object`, which is passed to `release` when the arena closes. */
void *arena_adopt(void *object, GDestroyNotify release);

#define NEW(Type, ...) ((Type *)arena_copy(&(Type){__VA_ARGS__}, sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)arena_alloc(sizeof(Type) * (size_t)(count)))

#endif
