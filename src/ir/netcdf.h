/* Verbatim text may hold calls of netCDF. A parameter with one of these names is an operand of such a call.
 */
#ifndef ADJOIN_IR_NETCDF_H
#define ADJOIN_IR_NETCDF_H

#include <glib.h>

typedef enum {
    NETCDF_NONE,
    NETCDF_PATH,
    /* Handles, by what the call does. */
    NETCDF_OPEN,
    NETCDF_PUT,
    NETCDF_GET,
    NETCDF_COPY,
    NETCDF_FLUSH,
    NETCDF_GROUP,
    NETCDF_ROLES
} NetcdfRole;

static inline const char *netcdf_parameter(NetcdfRole role)
{
    static const char *const names[NETCDF_ROLES] = {
        "",           "netcdf_path", "netcdf_open",  "netcdf_put",
        "netcdf_get", "netcdf_copy", "netcdf_flush", "netcdf_group"};
    return names[role];
}

/* Of a routine's handle. `action` is its name without `nc_` or `nf90_`. */
static inline NetcdfRole netcdf_role(const char *action)
{
    static const struct {
        const char *start;
        NetcdfRole role;
    } routines[] = {{"open", NETCDF_OPEN},     {"create", NETCDF_OPEN},   {"put_", NETCDF_PUT},
                    {"get_", NETCDF_GET},      {"copy_", NETCDF_COPY},    {"close", NETCDF_FLUSH},
                    {"sync", NETCDF_FLUSH},    {"def_grp", NETCDF_GROUP}, {"inq_grp", NETCDF_GROUP},
                    {"inq_ncid", NETCDF_GROUP}};
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++)
        if (g_str_has_prefix(action, routines[i].start))
            return routines[i].role;
    return NETCDF_NONE;
}

#endif
