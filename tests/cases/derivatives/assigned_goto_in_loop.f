C     An assigned GOTO without a list, an assigned FORMAT, and a real DO
C     variable.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), S, T
      ASSIGN 900 TO IFORM
      DO 40 K = 1, 4
         ASSIGN 10 TO NEXT
         S = X(K)
         DO 30 T = 0.25D0, 1.1D0, 0.25D0
            GO TO NEXT
   10       S = S*(T + X(K+4))
            IF (S .GT. 1.0D0) ASSIGN 20 TO NEXT
            GO TO 30
   20       S = SQRT(S + T*X(9-K))
   30    CONTINUE
         Y(K) = S*T
         IF (S .LT. 0.0D0) WRITE (*, IFORM) S
   40 CONTINUE
  900 FORMAT (' NEGATIVE:', D12.4)
      END
