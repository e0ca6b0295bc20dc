C     DO variables after their loops and after jumps out of them, with
C     bounds that the body changes, and a variable that is in COMMON.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), S, PICK
      INTEGER LIMITS(2)
      INTEGER*2 SHORT
      COMMON /WHERE/ K
      N = 3
      S = X(1)
      DO 10 I = 1, N
         N = N + 1
         S = S*COS(X(I)) + X(N)
   10 CONTINUE
      Y(1) = S*X(I)*X(N)
      DO 20 J = 8, 1, -1
         S = S + X(J)**2
         IF (J .LT. 6 .AND. X(J) .GT. 0.0D0) GO TO 30
   20 CONTINUE
   30 Y(2) = S*X(J)
      LIMITS(1) = 2
      LIMITS(2) = 3
      DO 40 K = LIMITS(1), 7, LIMITS(2)
         LIMITS(2) = 1
         LIMITS(1) = K
         S = SIN(S) + PICK(X)
   40 CONTINUE
      Y(3) = S*PICK(X)
      DO 50 I = I, 2*I - 2
   50 S = S*X(I)
      DO 60 SHORT = 3, 1, -1
   60 S = S + X(SHORT)*X(I)
      Y(4) = S*X(SHORT + 1)*X(LASTOF(X, 8))
      END

      DOUBLE PRECISION FUNCTION PICK(X)
      DOUBLE PRECISION X(*)
      COMMON /WHERE/ INDEX
      PICK = X(INDEX)**2
      END

      FUNCTION LASTOF(X, N)
      DOUBLE PRECISION X(N)
      DO 10 LASTOF = N, 1, -1
         IF (LASTOF .LT. 5 .AND. X(LASTOF) .GT. 0.0D0) RETURN
   10 CONTINUE
      END
