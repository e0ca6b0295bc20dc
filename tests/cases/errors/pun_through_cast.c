// adjoin: -reverse -head 'f(y)/(x)'
#include <stdint.h>

void f(const float *x, float *y)
{
    int32_t i = *(const int32_t *)x; // error: type pun
    i = 0x5f3759df - (i >> 1);
    *y = *(float *)&i * x[1];
}
