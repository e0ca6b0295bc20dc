#include "diff/naming.h"

#include "base/arena.h"

#include <string.h>

const char *named_by(const char *pattern, const char *name)
{
    const char *hole = strchr(pattern, '%');
    return arena_format("%.*s%s%s", (int)(hole - pattern), pattern, name, hole + 1);
}

bool is_named_by(const char *pattern, const char *name)
{
    const char *hole = strchr(pattern, '%');
    return strlen(name) >= strlen(pattern) && strncmp(name, pattern, (size_t)(hole - pattern)) == 0 &&
           g_str_has_suffix(name, hole + 1);
}

const char *named_once_by(const char *pattern, const char *name)
{
    return is_named_by(pattern, name) ? name : named_by(pattern, name);
}
