/* Lists and maps of pointers, which live in the arena or pool that is current when they are made.
 *
 * They are not GLib's, because a large program makes millions, mostly of a few items, and those can't be
 * released by pool.
 *
 * Never iterate over a Map: its order depends on addresses, and output must be the same on every run.
 */
#ifndef ADJOIN_BASE_CONTAINERS_H
#define ADJOIN_BASE_CONTAINERS_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    void **pdata;
    guint len;
    guint room : 31;
    bool is_on_heap : 1;
    Pool *pool;
} List;

typedef struct {
    const void *key; /* NULL in an empty slot */
    void *value;
} MapSlot;

/* A hash table with linear probing, at most half full. Only this header and map.c look inside. */
typedef struct Map {
    MapSlot *slots;
    int size, room;      /* how many keys it has, and may have before it grows */
    unsigned mask;       /* one less than the number of slots */
    unsigned char shift; /* that leaves the number of a slot from a hash */
    bool is_by_text, is_on_heap;
    Pool *pool;
} Map;

/* An empty list in a pool, with its first items beside it. */
static inline List *list_with_room(Pool *pool, guint room)
{
    List *list = pool_take(pool, sizeof(List) + sizeof(void *) * room);
    *list = (List){.pdata = (void **)(list + 1), .room = room & G_MAXINT, .pool = pool};
    return list;
}

static inline List *list_new(void)
{
    /* Room to spare costs little in a pool that is soon cleared. */
    Pool *pool = pool_for_containers();
    return pool ? list_with_room(pool, 3) : list_with_room(NULL, 0);
}

/* One that the arena does not own, for g_autoptr or list_free. */
List *list_on_heap(void);
void list_free(List *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(List, list_free)

List *list_of(void *item);
List *list_from(const void *const *items, size_t count);
#define LIST(...)                                                                                            \
    list_from((const void *[]){__VA_ARGS__}, sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *))
/* The items from `first` on. */
List *list_rest(const List *list, int first);
List *list_copy(const List *list);
/* The list itself if it lasts as long as the arena, or is NULL; else a copy that does. */
List *list_lasting(List *list);
/* Makes room for at least this many items. */
void list_grow(List *list, guint length);
void list_add_all(List *list, const List *items);
bool list_has(const List *list, const void *item);
bool list_has_text(const List *strings, const char *text);
/* Adds the item unless it is there; true if it was added. */
bool list_add_once(List *list, const void *item);
/* Makes `list` hold exactly what `items` holds. */
void list_replace(List *list, const List *items);
/* Keeps the first `length` items. */
void list_truncate(List *list, int length);
void list_insert(List *list, int index, const void *item);
/* These two keep the order of the rest. The second removes the first match, and says if there was one. */
void *list_remove_at(List *list, int index);
bool list_remove(List *list, const void *item);
/* The position of the first match, or -1. */
int list_index(const List *list, const void *item);
/* Stable. `compare` gets the addresses of two items. */
void list_sort(List *list, GCompareDataFunc compare, void *context);

/* An absent list is an empty one. */
static inline int list_length(const List *list)
{
    return list ? (int)list->len : 0;
}

/* NULL outside the list. */
static inline void *list_at(const List *list, int index)
{
    return list && (guint)index < list->len ? list->pdata[index] : NULL;
}

static inline void *list_last(const List *list)
{
    return list_at(list, list_length(list) - 1);
}

static inline void list_add(List *list, const void *item)
{
    if (list->len == list->room)
        list_grow(list, list->len + 1);
    list->pdata[list->len++] = (void *)item;
}

/* Removes the last item; NULL if there is none. */
static inline void *list_pop(List *list)
{
    return list->len ? list->pdata[--list->len] : NULL;
}

/* Visits each item as `Type *item`, at position `item_index`, including items added on the way. The list is
 * evaluated on every trip, and its items must not be NULL. */
#define FOR_EACH(Type, item, list)                                                                           \
    for (int item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                                \
        for (Type * item; (item = list_at(list, item##_index)); item##_index++)

/* The same for a list that is worked out, once. */
#define FOR_EACH_OF(Type, item, list)                                                                        \
    for (const List *item##_list = (list), *item##_turn = item##_list; item##_turn; item##_turn = NULL)      \
        FOR_EACH (Type, item, item##_list)

#define FOR_EACH_REVERSED(Type, item, list)                                                                  \
    for (int item##_index = list_length(list) - 1, item##_once = 1; item##_once; item##_once = 0)            \
        for (Type * item; (item = list_at(list, item##_index)); item##_index--)

/* Keyed by address, or by the text of a string. */
Map *map_new(void);
Map *map_new_by_text(void);
/* One keyed by address that the arena does not own, for g_autoptr or map_free. */
Map *map_on_heap(void);
void map_free(Map *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Map, map_free)

/* The one map that the arena keeps under this address, for results that are worth making only once. */
Map *map_cache(const void *owner);
/* The same in the current pool. */
Map *map_scratch_cache(const void *owner);

/* Where the search for a key starts. Multiplying by 2^64 over the golden ratio spreads nearby addresses
 * evenly. */
static inline size_t map_home(const Map *map, guint64 hash)
{
    return (size_t)(hash * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15) >> map->shift);
}

/* What map_slot does for a key that is text or NULL. */
MapSlot *map_unusual_slot(const Map *map, const void *key);

/* The key's slot, or the empty one where it would go. */
static inline MapSlot *map_slot(const Map *map, const void *key)
{
    if (G_UNLIKELY(map->is_by_text || !key))
        return map_unusual_slot(map, key);
    size_t at = map_home(map, (guintptr)key);
    while (map->slots[at].key != key && map->slots[at].key)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

static inline void *map_get(Map *map, const void *key)
{
    return map->size ? map_slot(map, key)->value : NULL;
}

static inline bool map_has(Map *map, const void *key)
{
    return map->size && map_slot(map, key)->key;
}

static inline int map_size(const Map *map)
{
    return map->size;
}

void map_put(Map *map, const void *key, const void *value);
/* Uses the map as a set; true if the key is new. */
bool map_add(Map *map, const void *key);
/* True if the key was there. */
bool map_remove(Map *map, const void *key);
/* Uses the map as a table of counts; returns the new count. */
int map_count(Map *map, const void *key, int increment);
/* The list stored under a key, made on first use. */
List *map_list(Map *map, const void *key);

/* A set that forgets: enough to skip most repeats of work that does no harm when repeated. It starts zeroed.
 */
enum { RECENT_SLOTS = 128 };
typedef struct {
    const void *keys[RECENT_SLOTS];
} Recent;

/* True if the key is new, or has been forgotten. */
static inline bool recent_add(Recent *recent, const void *key)
{
    const void **slot = &recent->keys[(guintptr)key / sizeof(void *) % RECENT_SLOTS];
    bool is_new = *slot != key;
    *slot = key;
    return is_new;
}

#endif
