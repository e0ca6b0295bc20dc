C     A computed RETURN leaves the caller's loop, through two levels of
C     calls and an ENTRY.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), LOAD
      DO 40 J = 1, 4
         LOAD = X(J)
         DO 10 I = 5, 8
            CALL STEP(*20, LOAD, X(I), *30)
   10    CONTINUE
         CALL RELAX(LOAD, *30)
   20    LOAD = LOAD*X(I-1)
   30    Y(J) = LOAD**2
   40 CONTINUE
      END

      SUBROUTINE STEP(*, LOAD, GAIN, *)
      DOUBLE PRECISION LOAD, GAIN
      LOAD = LOAD*GAIN
      CALL CLIP(LOAD, *10)
      K = 0
      IF (LOAD .LT. 0.4D0) K = 2
      RETURN K
   10 RETURN 1
      ENTRY RELAX(LOAD, *)
      LOAD = SIN(LOAD)
      IF (LOAD .GT. 0.8D0) RETURN 1
      END

      SUBROUTINE CLIP(V, *)
      DOUBLE PRECISION V
      IF (V .LT. 1.6D0) RETURN
      V = 1.6D0 + 0.1D0*LOG(V/1.6D0)
      RETURN 1
      END
