C     A fixed point whose last trip is cut short, inside a time loop.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), U(4)
      INTEGER I, K, N
      N = 4
      IF (X(1) .GT. 9) N = 3
      DO 10 I = 1, N
        U(I) = X(I)
   10 CONTINUE
C$AD BINOMIAL-CKP N+2 3 1
      DO 20 K = 1, N + 1
        CALL SOLVE(N, U, X(5))
   20 CONTINUE
      DO 30 I = 1, 4
        Y(I) = U(I)*U(1)
   30 CONTINUE
      END

      SUBROUTINE SOLVE(N, U, RATE)
      INTEGER N, I
      DOUBLE PRECISION U(N), RATE(N), Z(4), NEXT(4), CHANGE
      DO I = 1, N
        Z(I) = U(I)
      END DO
c$ad fp-loop z adj_reduction=1.d-22
      DO WHILE (.TRUE.)
        CHANGE = 0
        DO I = 1, N
          NEXT(I) = U(I) - 0.2D0*SIN(Z(N + 1 - I)*RATE(I))
          CHANGE = CHANGE + (NEXT(I) - Z(I))**2
        END DO
        IF (CHANGE .LT. 1D-28) EXIT
        DO I = 1, N
          Z(I) = NEXT(I)
        END DO
      END DO
      DO I = 1, N
        U(I) = Z(I)
      END DO
      END
