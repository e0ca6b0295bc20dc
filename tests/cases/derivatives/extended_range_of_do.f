C     A jump out of a loop and back into it, and a real DO variable.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), S, T
      S = X(8)
      DO 20 I = 1, 7, 2
         IF (MOD(I, 3) .NE. 0) GO TO 100
   10    S = S*X(I)
   20 CONTINUE
      Y(1) = S*X(I - 2)
      DO 30 T = 0.25D0, 1.1D0, 0.25D0
         IF (T - 0.5D0) 25, 30, 26
   25    S = S + X(2)
   26    S = S*COS(T*X(3))
   30 CONTINUE
      Y(2) = S*T
      Y(3) = X(4)*S
      Y(4) = X(5)**2
      RETURN
  100 S = SIN(S) + X(I + 1)
      GO TO 10
      END
