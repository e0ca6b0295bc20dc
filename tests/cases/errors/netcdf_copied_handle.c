// adjoin: -reverse -head 'f(y)/(x)'
// says: DO-NOT-DIFF
#include <netcdf.h>

struct files {
    int state, again;
};

int lookup(void) __attribute__((const));

static void keep(int handle, const double *values)
{
    nc_put_var_double(handle, 0, values);
}

static int same(int handle)
{
    return handle;
}

void f(int file, const double *x, double *y)
{
    struct files one = {file, same(file)}, other;
    int group, in;
    double a, b, c, d, e;
    keep(one.state, x);
    other = one;
    nc_get_var_double(file, 0, &a);        // error: reads back an active value
    nc_get_var_double(other.again, 0, &b); // error: reads back an active value
    nc_inq_grp_ncid(file, "/", &group);
    nc_get_var_double(group, 0, &c);    // error: reads back an active value
    nc_get_var_double(lookup(), 0, &d); // error: reads back an active value
    nc_close(file);
    nc_open("state.nc", NC_NOWRITE, &in);
    nc_get_var_double(in, 0, &e); // error: reads back an active value
    *y = a + b + c + d + e;
}
