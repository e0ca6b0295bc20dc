#include "base/containers.h"

enum { LEAST_SLOTS = 8, FIRST_SLOTS_ON_HEAP = 32, QUICK_GROWTH_SLOTS = 1 << 11 };

G_STATIC_ASSERT(sizeof(Map) + sizeof(MapSlot) * FIRST_SLOTS_ON_HEAP <= PIECE_BYTES);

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
    Map *map = piece_new();
    *map = (Map){.is_on_heap = true};
    return map;
}

static void free_slots(const Map *map)
{
    if (map->mask < FIRST_SLOTS_ON_HEAP)
        return;
    if (map->is_on_heap)
        g_free(map->slots);
    else
        pool_give_back(map->pool, map->slots, sizeof(MapSlot) * ((size_t)map->mask + 1));
}

void map_free(Map *map)
{
    g_assert(map->is_on_heap);
    free_slots(map);
    piece_free(map);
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

MapSlot *map_unusual_slot(const Map *map, const void *key)
{
    if (!map->is_by_text)
        return map_slot(map, &null_key);
    size_t at = map_home(map, g_str_hash(key));
    while (map->slots[at].key && strcmp(map->slots[at].key, key) != 0)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

G_GNUC_NO_INLINE static void grow(Map *map)
{
    Map old = *map;
    size_t old_count = 2 * (size_t)old.room;
    size_t count = !old_count ? (map->is_on_heap ? FIRST_SLOTS_ON_HEAP : LEAST_SLOTS)
                              : old_count * (old_count < QUICK_GROWTH_SLOTS ? 4 : 2);
    size_t bytes = sizeof(MapSlot) * count;
    void *slots = !map->is_on_heap ? pool_take(map->pool, bytes) : old_count ? g_malloc(bytes) : map + 1;
    map->slots = memset(slots, 0, bytes);
    map->room = (int)(count / 2);
    map->mask = (unsigned)(count - 1);
    map->shift = (unsigned char)(64 - g_bit_storage(map->mask));
    for (size_t i = 0; i < old_count; i++)
        if (old.slots[i].key)
            *map_slot(map, old.slots[i].key) = old.slots[i];
    free_slots(&old);
}

/* The key's slot, which is added with no value if there is none. */
static inline MapSlot *claim(Map *map, const void *key)
{
    if (map->size == map->room)
        grow(map);
    MapSlot *slot = map_slot(map, key);
    if (!slot->key) {
        slot->key = key ? key : &null_key;
        map->size++;
    }
    return slot;
}

void map_put(Map *map, const void *key, const void *value)
{
    claim(map, key)->value = (void *)value;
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
    MapSlot *slot = map_slot(map, key);
    *slot = (MapSlot){NULL, NULL};
    map->size--;
    /* The keys that follow may have been placed past this one. */
    size_t mask = map->mask;
    for (size_t at = (size_t)(slot - map->slots + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
        MapSlot moved = map->slots[at];
        map->slots[at] = (MapSlot){NULL, NULL};
        *map_slot(map, moved.key) = moved;
    }
    return true;
}

int map_count(Map *map, const void *key, int increment)
{
    if (!increment)
        return GPOINTER_TO_INT(map_get(map, key));
    MapSlot *slot = claim(map, key);
    slot->value = GINT_TO_POINTER(GPOINTER_TO_INT(slot->value) + increment);
    return GPOINTER_TO_INT(slot->value);
}

List *map_list(Map *map, const void *key)
{
    MapSlot *slot = claim(map, key);
    if (!slot->value) {
        Pool *outer = pool_enter(map->is_on_heap ? pool_current() : map->pool);
        slot->value = list_new();
        pool_enter(outer);
    }
    return slot->value;
}
