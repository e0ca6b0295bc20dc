C     Implicit types, with locals that have the names of derivatives.
      SUBROUTINE TOP(X, Y)
      IMPLICIT REAL*8 (A-H, M, O-Z), LOGICAL (L)
      DIMENSION X(8), Y(4)
      XB = X(1)*X(2)
      XD = X(3)/X(4)
      MASS = XB + XD
      MASSB = MASS**2
      NB = 7/2*X(5)
      LARGE = MASS .GT. 2
      YB = 0.1*MASSB + 1/3*XD + 2**(-1)*XB
      IF (LARGE) YB = YB*X(6)
      Y(1) = YB*NB
      Y(2) = -XB**2 + MASSB/NB2(NB)
      Y(3) = XD**2**X(7)/10
      Y(4) = MASS*X(8)/3/XB*2
      END

      FUNCTION NB2(N)
      NB2 = N + 2.7
      END
