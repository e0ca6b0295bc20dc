#include "base/containers.h"

static void free_list(void *list)
{
    g_ptr_array_unref(list);
}

static void free_map(void *map)
{
    g_hash_table_unref(map);
}

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

List *list_new(void)
{
    return arena_adopt(g_ptr_array_new(), free_list);
}

List *list_of(void *item)
{
    List *list = list_new();
    list_add(list, item);
    return list;
}

List *list_copy(const List *list)
{
    List *copy = list_new();
    list_add_all(copy, list);
    return copy;
}

void list_add(List *list, const void *item)
{
    g_ptr_array_add(list, (void *)item);
}

void list_add_all(List *list, const List *items)
{
    if (items)
        g_ptr_array_extend(list, (List *)items, NULL, NULL);
}

bool list_has(const List *list, const void *item)
{
    return list && g_ptr_array_find((List *)list, item, NULL);
}

bool list_add_once(List *list, const void *item)
{
    if (list_has(list, item))
        return false;
    list_add(list, item);
    return true;
}

void list_replace(List *list, const List *items)
{
    g_ptr_array_set_size(list, 0);
    list_add_all(list, items);
}

Map *map_new(void)
{
    return arena_adopt(g_hash_table_new(NULL, NULL), free_map);
}

Map *map_new_by_text(void)
{
    return arena_adopt(g_hash_table_new(g_str_hash, g_str_equal), free_map);
}

void *map_get(Map *map, const void *key)
{
    return g_hash_table_lookup(map, key);
}

void map_put(Map *map, const void *key, const void *value)
{
    g_hash_table_insert(map, (void *)key, (void *)value);
}

bool map_has(Map *map, const void *key)
{
    return g_hash_table_contains(map, key);
}

bool map_add(Map *map, const void *key)
{
    return g_hash_table_add(map, (void *)key);
}

int map_count(Map *map, const void *key, int increment)
{
    int count = GPOINTER_TO_INT(map_get(map, key)) + increment;
    if (increment)
        map_put(map, key, GINT_TO_POINTER(count));
    return count;
}

List *map_list(Map *map, const void *key)
{
    List *list = map_get(map, key);
    if (!list) {
        list = list_new();
        map_put(map, key, list);
    }
    return list;
}

GString *text_new(void)
{
    return arena_adopt(g_string_new(NULL), free_text);
}
