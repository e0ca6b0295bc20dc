      SUBROUTINE DELAY(U, V)
      DOUBLE PRECISION U, V, LAST
      DATA LAST /1D0/
      V = U*LAST
      LAST = U
      END
