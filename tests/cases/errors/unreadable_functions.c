// adjoin: -p
#include <setjmp.h>

typedef double Pair __attribute__((vector_size(16)));

static jmp_buf escape;

void with_assembly(void)
{
    __asm__(""); // error: inline assembly
}

int with_jump(void)
{
    return setjmp(escape); // error: a jump between functions
}

double with_vector(const Pair *pair)
{
    return (*pair)[0]; // error: a value of type
}

int with_label_address(void)
{
    void *target = &&done; // error: the address of a label
    goto *target;
done:
    return 0;
}

void release(int *value);

void with_cleanup(void)
{
    int held __attribute__((cleanup(release))) = 0; // error: a cleanup attribute
}
