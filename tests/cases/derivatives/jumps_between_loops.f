C     GOTO makes a cycle with two entries, restarts a DO, leaves a nest
C     and lands on an END IF.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), A, B
      A = X(1)
      B = X(2)
      N = 0
      IF (A .GT. B) GOTO 20
   10 A = SIN(A*B) + X(3)
   20 B = SQRT(A + B*X(4))
      N = N + 1
      IF (N .LT. 3) GOTO 10
      Y(1) = A*B
      NTRY = 0
   30 NTRY = NTRY + 1
      DO 50 I = 5, 8
         DO 40 J = I, 8
            A = 0.5D0*A + X(I)*X(J)*0.3D0
            IF (X(I)*X(J) .LT. 1.5D0) GOTO 40
            IF (NTRY - 2) 30, 50, 60
   40    CONTINUE
         B = B*COS(0.3D0*A)
   50 CONTINUE
   60 Y(2) = A*I + B*J
      IF (A .GT. 0.5D0) THEN
         A = A*B
         IF (A .GT. 0.6D0) GOTO 70
         A = EXP(A)
   70 END IF
      Y(3) = A
      Y(4) = B**NTRY
      END
