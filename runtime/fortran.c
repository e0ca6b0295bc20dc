/* Entry points for generated Fortran: what C inlines, and the arithmetic of unsigned integers. They are
 * declared in the module at the top of each generated file. */
#include "adjoin.h"

#define DEFINE_STACK(NAME, Type)                                                                             \
    void adjoin_fortran_push_##NAME(Type value)                                                              \
    {                                                                                                        \
        adjoin_push_##NAME(value);                                                                           \
    }                                                                                                        \
    Type adjoin_fortran_pop_##NAME(void)                                                                     \
    {                                                                                                        \
        return adjoin_pop_##NAME();                                                                          \
    }

DEFINE_STACK(float, float)
DEFINE_STACK(double, double)
DEFINE_STACK(integer, long long)
DEFINE_STACK(pointer, void *)
#ifdef ADJOIN_HAS_COMPLEX
DEFINE_STACK(complex_float, float _Complex)
DEFINE_STACK(complex_double, double _Complex)
#endif

void *adjoin_fortran_push_array(size_t count, size_t size)
{
    return adjoin_push_array(count, size);
}

void *adjoin_fortran_pop_array(size_t count, size_t size)
{
    return adjoin_pop_array(count, size);
}

void *adjoin_fortran_alloc(size_t bytes)
{
    return adjoin_alloc(bytes);
}

void adjoin_fortran_touch(void *start, size_t bytes)
{
    adjoin_touch(start, bytes);
}

void adjoin_fortran_add_float(float *sum, float amount)
{
    *(float *)adjoin_share(sum, sizeof *sum) += amount;
}

void adjoin_fortran_add_double(double *sum, double amount)
{
    *(double *)adjoin_share(sum, sizeof *sum) += amount;
}

int adjoin_fortran_is_due(void *steps)
{
    return adjoin_is_due(steps);
}

int adjoin_fortran_rolls_back(void *steps)
{
    return adjoin_rolls_back(steps);
}

int adjoin_fortran_is_careful(void)
{
    return adjoin_is_careful();
}

int adjoin_fortran_is_replaying(void)
{
    return adjoin_is_replaying();
}

/* The address of a POINTER or ALLOCATABLE itself. BIND(C) would pass a copy of its descriptor, so this has
 * the name that compilers give an external procedure. */
void *adjoin_reference_(void *holder)
{
    return holder;
}

#define DEFINE_UNSIGNED(NAME, operator)                                                                      \
    uint64_t adjoin_fortran_unsigned_##NAME(uint64_t a, uint64_t b)                                          \
    {                                                                                                        \
        return a operator b;                                                                                 \
    }

DEFINE_UNSIGNED(add, +)
DEFINE_UNSIGNED(subtract, -)
DEFINE_UNSIGNED(multiply, *)
DEFINE_UNSIGNED(divide, /)
DEFINE_UNSIGNED(remainder, %)

double adjoin_fortran_unsigned_to_real(uint64_t value)
{
    return (double)value;
}
