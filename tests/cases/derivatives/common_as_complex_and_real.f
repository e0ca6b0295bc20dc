C     A COMMON block is complex in one routine and real in another, and
C     EQUIVALENCE extends it.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), PARTS, ALL(6)
      COMMON /MODES/ PARTS(4)
      EQUIVALENCE (ALL(1), PARTS(1))
      DO 10 I = 1, 6
   10 ALL(I) = X(I)
      CALL ROTATE(X(7))
      PARTS(3) = PARTS(3)*ALL(6)
      CALL ROTATE(X(8))
      DO 20 I = 1, 4
   20 Y(I) = PARTS(I)*ALL(I+2)
      END

      SUBROUTINE ROTATE(ANGLE)
      DOUBLE PRECISION ANGLE
      DOUBLE COMPLEX U, V, W
      COMMON /MODES/ U, V, W
      U = U*EXP(DCMPLX(0.0D0, ANGLE))
      V = 0.3D0*(V + U*W)
      W = W/(3.0D0 + V)
      END
