C     Entries of a function share a result and a tail, and differ in
C     their dummies.
C     also to second order: b_d dv_d
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), NORM, SCALED, SQUARE
      Y(1) = NORM(3, X)
      Y(2) = SCALED(X(8), X(4), 4)
      Y(3) = SQUARE(X(2))*NTERMS()
      Y(4) = NORM(2, Y)
      END

      DOUBLE PRECISION FUNCTION NORM(N, V)
      DOUBLE PRECISION V(N), SCALED, SQUARE, FACTOR, T, W
      SAVE LAST
      W = 1.0D0
      GO TO 10
      ENTRY SCALED(FACTOR, V, N)
      W = FACTOR
   10 NORM = 0.0D0
      DO 20 I = 1, N
   20 NORM = NORM + W*V(I)**2
      LAST = N
      SCALED = SQRT(NORM)
      RETURN
      ENTRY SQUARE(T)
      SQUARE = T*T
      RETURN
      ENTRY NTERMS()
      NTERMS = LAST
      END
