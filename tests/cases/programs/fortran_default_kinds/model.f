      SUBROUTINE GROW(N, X, Y)
      DOUBLE PRECISION COPY
      COMMON /SHARED/ U, COPY
      U = X
      DO 10 I = 1, N
   10 CALL SQUARE
      Y = U
      END

      SUBROUTINE SQUARE
      COMMON /SHARED/ V(2)
      V(2) = V(1)
      V(1) = 0.1*V(1)*V(2)
      END
