/* What a thread keeps for one generated routine from call to call, until adjoin_release. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

Named *adjoin_named(const char *name, void (*release)(void *), size_t bytes)
{
    Named **list = adjoin_named_list();
    for (Named *named = *list; named; named = named->next)
        if (named->release == release && strcmp(named->name, name) == 0)
            return named;
    Named *named = adjoin_resize(NULL, sizeof *named + strlen(name) + 1);
    *named = (Named){*list, release, memset(adjoin_resize(NULL, bytes), 0, bytes), 0};
    memcpy(named->name, name, strlen(name) + 1);
    return *list = named;
}

size_t adjoin_named_hold(const Named *list)
{
    size_t held = 0;
    for (; list; list = list->next)
        held += list->held;
    return held;
}

void adjoin_forget_named(Named **list)
{
    while (*list) {
        Named *named = *list;
        *list = named->next;
        named->release(named->data);
        free(named);
    }
}
