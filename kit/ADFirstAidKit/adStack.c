/* One block of bytes, which doubles as it fills. A mark of adStack_startRepeat keeps a copy of whatever is
 * overwritten below it. */
#include "adStack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BYTES = 1 << 16, BYTES_SHOWN = 64 };

typedef struct Mark {
    struct Mark *outer;
    size_t top;
    size_t intact; /* no push has reached below this */
    char *copy;    /* ends with the bytes from there to `top` */
    size_t room;   /* in `copy` */
} Mark;

static struct {
    char *bytes;
    size_t top, room, peak;
    size_t guarded; /* the highest `intact` of the marks, or more */
    uint64_t traffic;
    Mark *mark;
} stack;
#ifdef _OPENMP
#pragma omp threadprivate(stack)
#endif

static void fail(const char *cause)
{
    fflush(stdout);
    fprintf(stderr, "adStack: error: %s\n", cause);
    abort();
}

static void *resize(void *block, size_t bytes)
{
    void *resized = realloc(block, bytes);
    if (!resized)
        fail("out of memory");
    return resized;
}

static void keep_from_top(Mark *mark)
{
    size_t kept = mark->top - mark->intact, needed = mark->top - stack.top;
    if (needed > mark->room) {
        mark->copy = resize(mark->copy, 2 * needed);
        memmove(mark->copy + 2 * needed - kept, mark->copy + mark->room - kept, kept);
        mark->room = 2 * needed;
    }
    memcpy(mark->copy + mark->room - needed, stack.bytes + stack.top, needed - kept);
    mark->intact = stack.top;
}

static void make_room(size_t bytes)
{
    for (Mark *mark = stack.mark; mark; mark = mark->outer)
        if (stack.top < mark->intact)
            keep_from_top(mark);
    stack.guarded = stack.top < stack.guarded ? stack.top : stack.guarded;
    if (bytes > stack.room - stack.top) {
        stack.room = 2 * (stack.top + bytes) + FIRST_BYTES;
        stack.bytes = resize(stack.bytes, stack.room);
    }
}

static inline void push(const void *from, size_t bytes)
{
    if (stack.top < stack.guarded || bytes > stack.room - stack.top)
        make_room(bytes);
    memcpy(stack.bytes + stack.top, from, bytes);
    stack.top += bytes;
    stack.traffic += bytes;
    stack.peak = stack.top > stack.peak ? stack.top : stack.peak;
}

static inline void pop(void *to, size_t bytes)
{
    if (bytes > stack.top)
        fail("more is popped than was pushed");
    stack.top -= bytes;
    memcpy(to, stack.bytes + stack.top, bytes);
}

/* A count that is not positive means an empty array. */
static void push_array(const void *from, int count, size_t size)
{
    if (count > 0)
        push(from, (size_t)count * size);
}

static void pop_array(void *to, int count, size_t size)
{
    if (count > 0)
        pop(to, (size_t)count * size);
}

/* clang-format off */
#define C_SCALARS(NAME, Type) \
    void push##NAME(Type value) { push(&value, sizeof value); } \
    void pop##NAME(Type *value) { pop(value, sizeof *value); }
#define C_ARRAYS(NAME, Type) \
    void push##NAME##Array(const Type *values, int count) { push_array(values, count, sizeof(Type)); } \
    void pop##NAME##Array(Type *values, int count) { pop_array(values, count, sizeof(Type)); }
#define FORTRAN_SCALARS(name, size) \
    void push##name##_(const void *value) { push(value, size); } \
    void pop##name##_(void *value) { pop(value, size); }
#define FORTRAN(name, size) \
    FORTRAN_SCALARS(name, size) \
    void push##name##array_(const void *values, const int *count) { push_array(values, *count, size); } \
    void pop##name##array_(void *values, const int *count) { pop_array(values, *count, size); }
#define CONTROL(BITS) \
    void pushControl##BITS##b(int value) { pushCharacter((char)(value & ((1 << BITS) - 1))); } \
    void popControl##BITS##b(int *value) { unsigned char byte = 0; pop(&byte, 1); *value = byte; } \
    void pushcontrol##BITS##b_(const int *value) { pushControl##BITS##b(*value); } \
    void popcontrol##BITS##b_(int *value) { popControl##BITS##b(value); }

C_SCALARS(Real4, float)   C_ARRAYS(Real4, float)   FORTRAN(real4, 4)
C_SCALARS(Real8, double)  C_ARRAYS(Real8, double)  FORTRAN(real8, 8)
C_SCALARS(Integer4, int)  C_ARRAYS(Integer4, int)  FORTRAN(integer4, 4)
C_SCALARS(Integer8, long) C_ARRAYS(Integer8, long) FORTRAN(integer8, 8)
C_SCALARS(Character, char) C_ARRAYS(Character, char) FORTRAN(character, 1)
C_ARRAYS(Real16, long double) FORTRAN(real16, 16)
#ifdef ADSTACK_HAS_COMPLEX
C_SCALARS(Complex16, double _Complex) C_ARRAYS(Complex16, double _Complex)
#endif
FORTRAN(complex8, 8) FORTRAN(complex16, 16)
C_SCALARS(Boolean, int) FORTRAN(boolean, 4)
C_SCALARS(Pointer4, void *) FORTRAN_SCALARS(pointer4, sizeof(void *))
C_SCALARS(Pointer8, void *) FORTRAN_SCALARS(pointer8, sizeof(void *))
CONTROL(1) CONTROL(2) CONTROL(3) CONTROL(4) CONTROL(5) CONTROL(6) CONTROL(7) CONTROL(8)

void pushReal16(const long double *value) { push(value, sizeof *value); }
void popReal16(long double *value) { pop(value, sizeof *value); }
/* clang-format on */

void pushBit(int bit)
{
    pushControl1b(bit != 0);
}

int popBit(void)
{
    int bit = 0;
    popControl1b(&bit);
    return bit;
}

void adStack_startRepeat(void)
{
    Mark *mark = resize(NULL, sizeof *mark);
    *mark = (Mark){stack.mark, stack.top, stack.top, NULL, 0};
    stack.mark = mark;
    stack.guarded = stack.top > stack.guarded ? stack.top : stack.guarded;
}

static Mark *current_mark(void)
{
    if (!stack.mark)
        fail("a repeat is reset or ended that was not started");
    return stack.mark;
}

void adStack_resetRepeat(void)
{
    const Mark *mark = current_mark();
    size_t kept = mark->top - mark->intact;
    if (kept)
        memcpy(stack.bytes + mark->intact, mark->copy + mark->room - kept, kept);
    stack.top = mark->top;
}

void adStack_endRepeat(void)
{
    Mark *mark = current_mark();
    stack.mark = mark->outer;
    free(mark->copy);
    free(mark);
}

uint64_t adStack_getCurrentStackSize(void)
{
    return stack.top;
}

void adStack_showPeakSize(void)
{
    printf("Peak stack size: %zu bytes\n", stack.peak);
}

void adStack_showTotalTraffic(void)
{
    printf("Total stack traffic: %llu bytes\n", (unsigned long long)stack.traffic);
}

void adStack_showStackSize(int label)
{
    printf("%d: stack size: %zu bytes\n", label, stack.top);
}

/* Fortran passes the length too. */
void adstack_showstack_(const char *label, size_t length)
{
    size_t first = stack.top > BYTES_SHOWN ? stack.top - BYTES_SHOWN : 0;
    printf("%.*s: %zu bytes on the stack:%s", (int)length, label, stack.top, first ? " ..." : "");
    for (size_t i = first; i < stack.top; i++)
        printf(" %02x", (unsigned)(unsigned char)stack.bytes[i]);
    printf("\n");
}

void adStack_showStack(const char *label)
{
    adstack_showstack_(label, strlen(label));
}

int stackIsThreadSafe(void)
{
#ifdef _OPENMP
    return 1;
#else
    return 0;
#endif
}

/* clang-format off */
void adstack_startrepeat_(void) { adStack_startRepeat(); }
void adstack_resetrepeat_(void) { adStack_resetRepeat(); }
void adstack_endrepeat_(void) { adStack_endRepeat(); }
void adstack_showpeaksize_(void) { adStack_showPeakSize(); }
void adstack_showtotaltraffic_(void) { adStack_showTotalTraffic(); }
void adstack_showstacksize_(const int *label) { adStack_showStackSize(*label); }
int stackisthreadsafe_(void) { return stackIsThreadSafe(); }
/* clang-format on */
