#include "base/containers.h"

#include <string.h>

enum { FIRST_ROOM_ON_HEAP = (PIECE_BYTES - sizeof(List)) / sizeof(void *) };

List *list_on_heap(void)
{
    List *list = piece_new();
    *list = (List){.pdata = (void **)(list + 1), .room = FIRST_ROOM_ON_HEAP, .is_on_heap = true};
    return list;
}

static void free_items(const List *list)
{
    if (list->room <= FIRST_ROOM_ON_HEAP)
        return;
    if (list->is_on_heap)
        g_free((void *)list->pdata);
    else
        pool_give_back(list->pool, (void *)list->pdata, sizeof(void *) * list->room);
}

void list_free(List *list)
{
    g_assert(list->is_on_heap);
    free_items(list);
    piece_free(list);
}

void list_grow(List *list, guint length)
{
    guint room = MAX(MAX(length, 2U * list->room), 2);
    size_t bytes = sizeof(void *) * room;
    void **items = (void **)(list->is_on_heap ? g_malloc(bytes) : pool_take(list->pool, bytes));
    if (list->len)
        memcpy((void *)items, (const void *)list->pdata, sizeof(void *) * list->len);
    free_items(list);
    list->pdata = items;
    list->room = room & G_MAXINT;
}

static List *copy_in(Pool *pool, const List *list)
{
    guint length = (guint)list_length(list);
    List *copy = list_with_room(pool, length);
    for (guint i = 0; i < length; i++)
        copy->pdata[i] = list->pdata[i];
    copy->len = length;
    return copy;
}

List *list_of(void *item)
{
    List *list = list_with_room(pool_for_containers(), 2);
    list_add(list, item);
    return list;
}

List *list_from(const void *const *items, size_t count)
{
    List *list = list_new();
    for (size_t i = 0; i < count; i++)
        list_add(list, items[i]);
    return list;
}

List *list_rest(const List *list, int first)
{
    List *rest = list_new();
    for (int i = first; i < list_length(list); i++)
        list_add(rest, list_at(list, i));
    return rest;
}

List *list_copy(const List *list)
{
    return copy_in(pool_for_containers(), list);
}

List *list_lasting(List *list)
{
    return list && (list->pool || list->is_on_heap) ? copy_in(NULL, list) : list;
}

void list_add_all(List *list, const List *items)
{
    if (!list_length(items))
        return;
    if (list->len + items->len > list->room)
        list_grow(list, list->len + items->len);
    memcpy((void *)(list->pdata + list->len), (const void *)items->pdata, sizeof(void *) * items->len);
    list->len += items->len;
}

int list_index(const List *list, const void *item)
{
    for (int i = 0; i < list_length(list); i++)
        if (list->pdata[i] == item)
            return i;
    return -1;
}

bool list_has(const List *list, const void *item)
{
    return list_index(list, item) >= 0;
}

bool list_has_text(const List *strings, const char *text)
{
    FOR_EACH (const char, string, strings)
        if (g_str_equal(string, text))
            return true;
    return false;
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
    list->len = 0;
    list_add_all(list, items);
}

void list_truncate(List *list, int length)
{
    g_assert(length >= 0 && length <= list_length(list));
    list->len = (guint)length;
}

void list_insert(List *list, int index, const void *item)
{
    g_assert(index >= 0 && index <= list_length(list));
    list_add(list, item);
    void **at = list->pdata + index;
    memmove((void *)(at + 1), (const void *)at, sizeof(void *) * (list->len - 1 - (guint)index));
    *at = (void *)item;
}

void *list_remove_at(List *list, int index)
{
    g_assert(index >= 0 && index < list_length(list));
    void **at = list->pdata + index;
    void *item = *at;
    list->len--;
    memmove((void *)at, (const void *)(at + 1), sizeof(void *) * (list->len - (guint)index));
    return item;
}

bool list_remove(List *list, const void *item)
{
    int index = list_index(list, item);
    if (index >= 0)
        list_remove_at(list, index);
    return index >= 0;
}

void list_sort(List *list, GCompareDataFunc compare, void *context)
{
    if (list_length(list) > 1)
        g_qsort_with_data((const void *)list->pdata, list_length(list), sizeof(void *), compare, context);
}
