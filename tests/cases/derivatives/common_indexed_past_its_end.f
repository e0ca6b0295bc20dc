C     Subscripts and counts carry COMMON arrays on into their neighbours
C     fflags: -fcheck=no-bounds -O0
      SUBROUTINE TOP(X, Y)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION X(8), Y(4)
      COMMON /LOOPED/ A(2), B(3), C /COUNTS/ D(2), E(2), F
      DO 10 I = 0, 5
   10 A(I + 1) = X(I + 1)*X(I + 2)
      CALL SQUARE(5, X(4), D)
      Y(1) = A(1)*B(1)
      Y(2) = B(3)*C
      CALL SQUARE(2, E(2), Y(3))
      END

      SUBROUTINE SQUARE(N, FROM, TO)
      DOUBLE PRECISION FROM(*), TO(*)
      DO 10 I = 1, N
   10 TO(I) = FROM(I)**2
      END
