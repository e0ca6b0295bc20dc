C     Preprocessed fixed form, as ocean models write it: headers with
C     COMMON, and macros for types.
#include "ocean_column.h"
      SUBROUTINE TOP(X, Y)
      IMPLICIT NONE
#include "ocean_column.inc"
      _RL X(8), Y(NR)
      INTEGER K
      DO K = 1, NR
        THETA(K) = X(K)
        SALT(K) = X(K+NR)
      ENDDO
      CALL CONVECT(
     I              0.3D0*X(1),
     O              Y )
      END

      SUBROUTINE CONVECT( RATE, RHO )
      IMPLICIT NONE
      INCLUDE 'ocean_column_plain.inc'
      _RL RATE, RHO(NR), FLUX
      INTEGER K
      RHO(1) = DENSITY(THETA(1), SALT(1))
      DO K = 2, NR
        RHO(K) = DENSITY(THETA(K), SALT(K))
#ifdef ALLOW_CONVECTION
        IF ( RHO(K) .LT. RHO(K-1)
# if LEVELS > 3
     &       .AND. K .NE. 3
# endif
     &     ) THEN
          FLUX = RATE*(THETA(K) - THETA(K-1))
          THETA(K) = THETA(K) - FLUX
          RHO(K) = DENSITY(THETA(K), SALT(K))
        ENDIF
#endif /* ALLOW_CONVECTION */
      ENDDO
      END
