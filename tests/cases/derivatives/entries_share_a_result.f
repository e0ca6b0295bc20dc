C     The results of a function's entries are one variable, and an
C     intrinsic can be passed under its specific name.
      DOUBLE PRECISION FUNCTION AREA(R)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      AREA = R*R
      RETURN
      ENTRY VOLUME(R, H)
      AREA = R*R*H
      END

      DOUBLE PRECISION FUNCTION TWICE(F, X)
      DOUBLE PRECISION F, X
      TWICE = F(F(X))
      END

      SUBROUTINE TOP(X, Y)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION X(8), Y(4)
      INTRINSIC DSIN, DSQRT
      EXTERNAL AREA
      Y(1) = AREA(X(1)) + VOLUME(X(2), X(3))
      Y(2) = TWICE(DSIN, X(4))
      Y(3) = TWICE(DSQRT, X(5)*X(6))
      Y(4) = TWICE(AREA, X(7))*DMAX1(X(8), DFLOAT(MAX0(-1, 0)))
      END
