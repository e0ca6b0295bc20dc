      SUBROUTINE NORM(N, X, W, ANY, FIXED, S, Y)
      DOUBLE PRECISION X(N), W(N), ANY(*), FIXED(2), S, Y
      S = 0
      DO 10 I = 1, N
         W(I) = X(I)**2
         ANY(2*I) = 3*W(I)
   10 S = S + ANY(2*I)
      FIXED(1) = S
      FIXED(2) = FIXED(1)*W(1)
      Y = FIXED(2)
      END
