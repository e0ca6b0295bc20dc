/* Merges the instances whose derivatives came out the same. */
#ifndef ADJOIN_LOWER_MERGE_H
#define ADJOIN_LOWER_MERGE_H

#include "ir/stmt.h"

/* The generated functions that the heads reach, callees first, with calls redirected to those that are kept.
 */
List *merge_instances(const List *heads);

#endif
