/* Which routines without derivatives an output has copies of. */
#ifndef ADJOIN_LOWER_COPYING_H
#define ADJOIN_LOWER_COPYING_H

typedef enum {
    COPYING_AS_NEEDED,
    COPYING_CALLEES, /* all that it calls, so that it links without them */
    COPYING_ALL,
} Copying;

#endif
