C     A quadrature rule is given intrinsics and functions, through a
C     routine that only passes them on.
      SUBROUTINE TOP(X, Y)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION X(8), Y(4)
      INTRINSIC DSIN, DEXP
      EXTERNAL PLANCK, GAMMA
      COMMON /BODY/ TEMP
      TEMP = X(8) + 0.5D0
      Y(1) = AVERAG(DSIN, X(1), X(2) + 2)
      Y(2) = AVERAG(PLANCK, X(3), X(4) + 2)
      TEMP = TEMP*(1 + Y(2))
      Y(3) = SIMPSN(DEXP, -X(5), 0.5D0) + SIMPSN(PLANCK, 1D0, X(6))
      Y(4) = AVERAG(GAMMA, X(7), 3D0)*GAMMA(X(1))
      END

      FUNCTION AVERAG(F, A, B)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      EXTERNAL F
      AVERAG = SIMPSN(F, A, B)/(B - A)
      END

      FUNCTION SIMPSN(F, A, B)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      SIMPSN = (B - A)*(F(A) + 4*F((A + B)/2) + F(B))/6
      END

      FUNCTION PLANCK(V)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /BODY/ T
      PLANCK = V**3/(EXP(V/T) - 1)/10
      END

      DOUBLE PRECISION FUNCTION GAMMA(V)
      DOUBLE PRECISION V
      GAMMA = 1/SQRT(1 - V*V/16)
      END
