/* Entry points for generated Fortran: what C inlines. They are declared in the module at the top of each
 * generated file. */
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

/* For a type that fits in a word. Fortran has no unions, and would be slow to imitate those above. */
#define DEFINE_WORD_STACK(NAME, Type)                                                                        \
    void adjoin_fortran_push_##NAME(Type value)                                                              \
    {                                                                                                        \
        *(Type *)adjoin_take(&adjoin_thread.scalars, sizeof(adjoin_word)) = value;                           \
    }                                                                                                        \
    Type adjoin_fortran_pop_##NAME(void)                                                                     \
    {                                                                                                        \
        return *(Type *)adjoin_give_back(&adjoin_thread.scalars, sizeof(adjoin_word));                       \
    }

DEFINE_WORD_STACK(float, float)
DEFINE_WORD_STACK(double, double)
DEFINE_WORD_STACK(integer, long long)
DEFINE_WORD_STACK(pointer, void *)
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

void *adjoin_fortran_stow(int shelf, size_t count, size_t size)
{
    return adjoin_stow(shelf, count, size);
}

void *adjoin_fortran_unstow(int shelf, size_t count, size_t size)
{
    return adjoin_unstow(shelf, count, size);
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

/* How Fortran learns the address of a POINTER or ALLOCATABLE itself. */
void *adjoin_fortran_same(void *holder)
{
    return holder;
}
