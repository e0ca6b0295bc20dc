C     A solver by reverse communication resumes at a computed GOTO, with
C     its state in SAVEd variables.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), T, F
      DO 20 K = 1, 4
         MODE = 0
         F = 0.0D0
   10    CALL SECANT(MODE, T, F)
         F = T + 0.2D0*X(K)*T**3 - X(K+4)
         IF (MODE .NE. 0) GO TO 10
         Y(K) = T*X(K)
   20 CONTINUE
      END

      SUBROUTINE SECANT(MODE, T, F)
      DOUBLE PRECISION T, F, TOLD, FOLD, STEP
      SAVE TOLD, FOLD, ITER
      GO TO (10, 20) MODE
      T = 0.0D0
      MODE = 1
      RETURN
   10 TOLD = T
      FOLD = F
      T = 2.0D0
      ITER = 0
      MODE = 2
      RETURN
   20 STEP = F*(T - TOLD)/(F - FOLD)
      TOLD = T
      FOLD = F
      T = T - STEP
      ITER = ITER + 1
      IF (ITER .EQ. 3) MODE = 0
      END
