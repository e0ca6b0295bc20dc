/* A stack for hand-written derivatives, with the entry points of Tapenade's. Under OpenMP each thread has its
 * own. Each routine but the last three has a twin for Fortran: lower case, with its arguments by reference.
 */
#ifndef ADSTACK_LOADED
#define ADSTACK_LOADED

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Declares pushNAMEArray and popNAMEArray. */
#define ADSTACK_ARRAYS(NAME, Type)                                                                           \
    void push##NAME##Array(const Type *values, int count);                                                   \
    void pop##NAME##Array(Type *values, int count)
/* Declares pushNAME and popNAME. */
#define ADSTACK_SCALARS(NAME, Type)                                                                          \
    void push##NAME(Type value);                                                                             \
    void pop##NAME(Type *value)

ADSTACK_SCALARS(Real4, float);
ADSTACK_ARRAYS(Real4, float);
ADSTACK_SCALARS(Real8, double);
ADSTACK_ARRAYS(Real8, double);
void pushReal16(const long double *value);
void popReal16(long double *value);
ADSTACK_ARRAYS(Real16, long double);
ADSTACK_SCALARS(Integer4, int);
ADSTACK_ARRAYS(Integer4, int);
ADSTACK_SCALARS(Integer8, long);
ADSTACK_ARRAYS(Integer8, long);
#if !defined(__cplusplus) && !defined(__STDC_NO_COMPLEX__) && !defined(_MSC_VER)
#define ADSTACK_HAS_COMPLEX 1
ADSTACK_SCALARS(Complex16, double _Complex);
ADSTACK_ARRAYS(Complex16, double _Complex);
#endif
ADSTACK_SCALARS(Character, char);
ADSTACK_ARRAYS(Character, char);
ADSTACK_SCALARS(Boolean, int);
ADSTACK_SCALARS(Pointer4, void *);
ADSTACK_SCALARS(Pointer8, void *);

/* Each keeps that many low bits of a number. */
ADSTACK_SCALARS(Control1b, int);
ADSTACK_SCALARS(Control2b, int);
ADSTACK_SCALARS(Control3b, int);
ADSTACK_SCALARS(Control4b, int);
ADSTACK_SCALARS(Control5b, int);
ADSTACK_SCALARS(Control6b, int);
ADSTACK_SCALARS(Control7b, int);
ADSTACK_SCALARS(Control8b, int);

/* Marks the top; returns to it, with the data below as they were; forgets it. Marks nest. */
void adStack_startRepeat(void);
void adStack_resetRepeat(void);
void adStack_endRepeat(void);

/* These print on standard output. */
void adStack_showPeakSize(void);
void adStack_showTotalTraffic(void);
void adStack_showStackSize(int label);
void adStack_showStack(const char *label);
int stackIsThreadSafe(void);

void pushBit(int bit);
int popBit(void);
/* In bytes. */
uint64_t adStack_getCurrentStackSize(void);

#ifdef __cplusplus
}
#endif

#endif
