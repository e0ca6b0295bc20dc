      SUBROUTINE RESIDUAL(M, N, X, F, WORK)
      DOUBLE PRECISION X(*), F(*), WORK(N)
      DO 10 J = 1, N
   10 WORK(J) = X(J)**2
      DO 20 I = 1, M
   20 F(I) = WORK(1 + MOD(I, N))*I
      END
