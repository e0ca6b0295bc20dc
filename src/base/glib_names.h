/* GLib's names for a List, a Map and the operations on them. New code uses those of containers.h. */
#ifndef ADJOIN_BASE_GLIB_NAMES_H
#define ADJOIN_BASE_GLIB_NAMES_H

/* The rest of GLib's functions do not work on these, and must not compile. */
#ifndef __cplusplus
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#endif

#define GPtrArray List
#define g_ptr_array_new() list_on_heap()
#define g_ptr_array_sized_new(room) list_on_heap()
#define g_ptr_array_unref list_free
#define g_ptr_array_add list_add
#define g_ptr_array_set_size list_truncate
#define g_ptr_array_insert list_insert
#define g_ptr_array_remove list_remove
#define g_ptr_array_remove_index(list, at) list_remove_at(list, (int)(at))
#define g_ptr_array_sort(list, compare) list_sort(list, (GCompareDataFunc)(void (*)(void))(compare), NULL)

#define GHashTable Map
#define MAP_NULL_NULL map_on_heap()
#define g_hash_table_new(hash, equal) MAP_##hash##_##equal
#define g_hash_table_unref map_free
#define g_hash_table_remove map_remove
#define g_hash_table_size(map) ((guint)map_size(map))

#endif
