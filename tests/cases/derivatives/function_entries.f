C     ENTRY in a function: results share storage, arguments differ, and
C     one entry runs on into the next.
      SUBROUTINE TOP(X, Y)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION X(8), Y(4)
      Y(1) = ENTHAL(X(1), X(2))
      Y(2) = ENERGY(X(3))*ENTHAL(X(4), Y(1))
      Y(3) = HEAT(X(5), X(6)*X(7))
      Y(4) = ENERGY(X(8))*NPHASE(X(8))
      END

      FUNCTION ENTHAL(T, P)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      WORK = P*T/(1.0D0 + P)
      GO TO 10
      ENTRY ENERGY(T)
      WORK = 0.0D0
   10 ENTHAL = 0.7D0*T + 0.1D0*T**3 + WORK
      RETURN
      ENTRY HEAT(P, T)
      HEAT = LOG(1.0D0 + T)
      HEAT = HEAT*SQRT(P)
      RETURN
      ENTRY NPHASE(T)
      NPHASE = 1
      IF (T .GT. 1.0D0) NPHASE = 2
      END
