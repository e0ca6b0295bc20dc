/* The comment above a generated head: what it does to each derivative argument, in plain words. */
#ifndef ADJOIN_LOWER_DESCRIBE_H
#define ADJOIN_LOWER_DESCRIBE_H

#include "diff/shadows.h"
#include "diff/signature.h"

const char *describe_head(const Signature *signature, const Analysis *analysis, const Shadows *shadows);

#endif
