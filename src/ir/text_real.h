/* Real numbers as decimal text and back, exactly, whatever the locale. */
#ifndef ADJOIN_IR_TEXT_REAL_H
#define ADJOIN_IR_TEXT_REAL_H

#include "ir/type.h"

/* The nearest number that a real type can hold. */
long double real_rounded(long double real, const Type *type);

/* The fewest digits that read back as the same finite number of this type, with a point or an exponent. */
const char *real_text(long double real, const Type *type);

/* The number of this type nearest to decimal text such as "-1.5e3". */
long double real_read(const char *text, const Type *type);

#endif
