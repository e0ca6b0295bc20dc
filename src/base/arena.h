/* Memory for one compilation, released whole.
 *
 * A thread has one open arena at a time, and everything the compiler builds comes from it. That keeps an
 * allocator argument out of every expression builder, while a server can still compile on several threads.
 *
 * A pool is a part that can be released sooner. While one is entered, it gets what is made by SCRATCH, and
 * new containers; NEW and strings always last. Code that enters none need not know of them.
 */
#ifndef ADJOIN_BASE_ARENA_H
#define ADJOIN_BASE_ARENA_H

#include <glib.h>

void arena_open(void);
void arena_close(void);

/* Zeroed memory that lives until the arena closes. It is aligned for any type whose size divides `size`. */
void *arena_alloc(size_t size);
void *arena_copy(const void *source, size_t size);
char *arena_format(const char *format, ...) G_GNUC_PRINTF(1, 2);
GString *text_new(void);

/* Returns `object`, which is passed to `release` when the arena closes. */
void *arena_adopt(void *object, GDestroyNotify release);

#define NEW(Type, ...) ((Type *)arena_copy(&(Type){__VA_ARGS__}, sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)arena_alloc(sizeof(Type) * (size_t)(count)))

/* NULL stands for the arena itself. */
typedef struct Pool Pool;

Pool *pool_new(void);
/* Releases what it holds, and leaves it empty. */
void pool_clear(Pool *pool);
/* Returns the one that was entered before. */
Pool *pool_enter(Pool *pool);
Pool *pool_current(void);
/* Where a new container goes. */
Pool *pool_for_containers(void);
/* A pointer that is NULL in an empty pool. map_cache has it. */
void **pool_root(Pool *pool);
/* Not zeroed. */
void *pool_take(Pool *pool, size_t size);

/* Enters a pool of its own, which scratch_close clears. It takes what this returns: the one entered before.
 */
Pool *scratch_open(void);
/* The same, except that new containers last. It is for code that builds more than the bodies of functions. */
Pool *scratch_open_without_containers(void);
void scratch_close(Pool *outer);

/* As text_new, arena_format, arena_alloc and arena_copy, in the current pool. */
GString *scratch_text(void);
char *scratch_format(const char *format, ...) G_GNUC_PRINTF(1, 2);
void *scratch_alloc(size_t size);
void *scratch_copy(const void *source, size_t size);

#define SCRATCH(Type, ...) ((Type *)scratch_copy(&(Type){__VA_ARGS__}, sizeof(Type)))
#define SCRATCH_ARRAY(Type, count) ((Type *)scratch_alloc(sizeof(Type) * (size_t)(count)))

#endif
