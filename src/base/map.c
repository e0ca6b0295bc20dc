/* A hash table with linear probing, at most half full. */
#include "base/containers.h"

#include <stdint.h>
#include <string.h>

enum { LEAST_BITS = 3, QUICK_GROWTH_BITS = 11 };

typedef struct {
    const void *key; /* NULL in an empty slot */
    void *value;
} Slot;

struct Map {
    Slot *slots;
    int size;
    unsigned char bits; /* of a slot's number; 0 while there are no slots */
    bool is_by_text, is_on_heap;
    Pool *pool;
};

/* Stands for NULL as a key. */
static const char null_key;

static Map *map_in(Pool *pool)
{
    Map *map = pool_take(pool, sizeof *map);
    *map = (Map){.pool = pool};
    return map;
}

Map *map_new(void)
{
    return map_in(pool_for_containers());
}

Map *map_new_by_text(void)
{
    Map *map = map_new();
    map->is_by_text = true;
    return map;
}

Map *map_on_heap(void)
{
    Map *map = g_new(Map, 1);
    *map = (Map){.is_on_heap = true};
    return map;
}

void map_free(Map *map)
{
    g_assert(map->is_on_heap);
    g_free(map->slots);
    g_free(map);
}

static Map *cache_in(Pool *pool, const void *owner)
{
    void **caches = pool_root(pool);
    if (!*caches)
        *caches = map_in(pool);
    Map *cache = map_get(*caches, owner);
    if (!cache) {
        cache = map_in(pool);
        map_put(*caches, owner, cache);
    }
    return cache;
}

Map *map_cache(const void *owner)
{
    return cache_in(NULL, owner);
}

Map *map_scratch_cache(const void *owner)
{
    return cache_in(pool_current(), owner);
}

static size_t slot_count(const Map *map)
{
    return map->bits ? (size_t)1 << map->bits : 0;
}

/* Multiplying by 2^64 over the golden ratio spreads nearby addresses evenly. */
static size_t home_of(const Map *map, uint64_t hash)
{
    return (size_t)(hash * UINT64_C(0x9E3779B97F4A7C15) >> (64 - map->bits));
}

G_GNUC_NO_INLINE static Slot *find_text(const Map *map, const char *key)
{
    size_t at = home_of(map, g_str_hash(key));
    while (map->slots[at].key && strcmp(map->slots[at].key, key) != 0)
        at = (at + 1) & (slot_count(map) - 1);
    return &map->slots[at];
}

/* The key's slot, or the empty one where it would go. */
static inline Slot *find(const Map *map, const void *key)
{
    if (map->is_by_text)
        return find_text(map, key);
    key = key ? key : &null_key;
    size_t at = home_of(map, (uintptr_t)key);
    while (map->slots[at].key != key && map->slots[at].key)
        at = (at + 1) & (slot_count(map) - 1);
    return &map->slots[at];
}

G_GNUC_NO_INLINE static void grow(Map *map)
{
    Map old = *map;
    map->bits = (unsigned char)(!old.bits ? LEAST_BITS : old.bits + 1 + (old.bits < QUICK_GROWTH_BITS));
    size_t bytes = sizeof(Slot) << map->bits;
    map->slots = memset(map->is_on_heap ? g_malloc(bytes) : pool_take(map->pool, bytes), 0, bytes);
    for (size_t i = 0; i < slot_count(&old); i++)
        if (old.slots[i].key)
            *find(map, old.slots[i].key) = old.slots[i];
    if (map->is_on_heap)
        g_free(old.slots);
}

/* The key's slot, which is added with no value if there is none. */
static inline Slot *claim(Map *map, const void *key)
{
    if (2 * (size_t)map->size >= slot_count(map))
        grow(map);
    Slot *slot = find(map, key);
    if (!slot->key) {
        slot->key = key ? key : &null_key;
        map->size++;
    }
    return slot;
}

void *map_get(Map *map, const void *key)
{
    return map->size ? find(map, key)->value : NULL;
}

void map_put(Map *map, const void *key, const void *value)
{
    claim(map, key)->value = (void *)value;
}

bool map_has(Map *map, const void *key)
{
    return map->size && find(map, key)->key;
}

bool map_add(Map *map, const void *key)
{
    int before = map->size;
    claim(map, key)->value = (void *)key;
    return map->size > before;
}

bool map_remove(Map *map, const void *key)
{
    if (!map_has(map, key))
        return false;
    Slot *slot = find(map, key);
    *slot = (Slot){NULL, NULL};
    map->size--;
    /* The keys that follow may have been placed past this one. */
    size_t mask = slot_count(map) - 1;
    for (size_t at = (size_t)(slot - map->slots + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
        Slot moved = map->slots[at];
        map->slots[at] = (Slot){NULL, NULL};
        *find(map, moved.key) = moved;
    }
    return true;
}

int map_size(const Map *map)
{
    return map->size;
}

int map_count(Map *map, const void *key, int increment)
{
    if (!increment)
        return GPOINTER_TO_INT(map_get(map, key));
    Slot *slot = claim(map, key);
    slot->value = GINT_TO_POINTER(GPOINTER_TO_INT(slot->value) + increment);
    return GPOINTER_TO_INT(slot->value);
}

List *map_list(Map *map, const void *key)
{
    Slot *slot = claim(map, key);
    if (!slot->value) {
        Pool *outer = pool_enter(map->is_on_heap ? pool_current() : map->pool);
        slot->value = list_new();
        pool_enter(outer);
    }
    return slot->value;
}
