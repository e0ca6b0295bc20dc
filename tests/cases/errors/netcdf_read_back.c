// adjoin: -reverse -head 'f(y)/(x)'
#include <netcdf.h>

void f(const double *x, double *y)
{
    int out, in;
    nc_open("state.nc", NC_WRITE, &out);
    nc_put_var_double(out, 0, x);
    nc_close(out);
    nc_open("state.nc", NC_NOWRITE, &in);
    nc_get_var_double(in, 0, y); // error: reads back an active value
    nc_close(in);
}
