#ifndef POWER
#define POWER 2
#endif
      SUBROUTINE COST(J)
      IMPLICIT NONE
      INCLUDE 'state.inc'
      DOUBLE PRECISION J
      J = SUM(WEIGHT*Q**POWER)
      END
