/* The routines of adDebug.c. */
#include "adContext.h"
