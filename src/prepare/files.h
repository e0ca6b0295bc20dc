/* Lets derivatives follow the values that a head writes to an unformatted file and reads back. */
#ifndef ADJOIN_PREPARE_FILES_H
#define ADJOIN_PREPARE_FILES_H

#include "analysis/activity.h"

/* Acts only if that is the one way in which derivatives would be lost. If it returns true the program has
 * changed, and must be analysed again. */
bool mirror_files(const Activity *activity);

#endif
