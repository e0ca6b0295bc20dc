      SUBROUTINE SCALE(X, N, C, Y)
      DOUBLE PRECISION X(N), C, Y(N)
      DO 10 I = 1, N
   10 Y(I) = C*X(I)**2
      END

      DOUBLE PRECISION FUNCTION SQUARE(X)
      DOUBLE PRECISION X
      SQUARE = X*X
      END

      INTEGER FUNCTION SIGN_OF(X, Y)
      DOUBLE PRECISION X, Y
      Y = X**3
      SIGN_OF = 1
      IF (Y .LT. 0) SIGN_OF = -1
      END
