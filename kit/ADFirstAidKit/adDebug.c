/* For -debugTGT and -debugADJ, which call what -context does. It links with or without adContext.c. */
#ifdef __GNUC__
#define ADCONTEXT_ENTRY __attribute__((weak)) void
#endif
#include "adContext.c"
