/* What the passes must know of Eigen's routines, beyond their bodies and models. */
#ifndef ADJOIN_FRONT_C_EIGEN_H
#define ADJOIN_FRONT_C_EIGEN_H

#include "ir/ir.h"

/* Does nothing to any other function. */
void note_eigen_routine(Function *function);

#endif
