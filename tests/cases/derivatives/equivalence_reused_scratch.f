C     EQUIVALENCE saves memory: one area is integers, then reals, then
C     complex numbers.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), WORK(4), S
      INTEGER INDEX(8)
      COMPLEX*16 Z(2)
      EQUIVALENCE (WORK, INDEX, Z)
      DO 10 I = 1, 8
         INDEX(I) = MOD(3*I, 8) + 1
   10 CONTINUE
      S = 1.0D0
      DO 20 I = 1, 8
         S = SIN(S*X(INDEX(I))) + 0.5D0
   20 CONTINUE
      DO 30 I = 1, 4
         WORK(I) = S*X(I)*X(I+4)
   30 CONTINUE
      Z(1) = Z(1)/(Z(2) + 1.0D0)
      DO 40 I = 1, 4
         Y(I) = WORK(I)*WORK(5-I) + WORK(I)
   40 CONTINUE
      END
