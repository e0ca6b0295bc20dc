C     COMMON members are passed as arguments, and run on past their ends
C     into their neighbours; fflags: -fcheck=no-bounds
      SUBROUTINE TOP(X, Y)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION X(8), Y(4)
      COMMON /PARAMS/ ALPHA, BETA, GAMMA(2), /OTHER/ DELTA
      COMMON /PARAMS/ EPS
      SAVE /PARAMS/
      CALL LOAD(5, X, ALPHA)
      DELTA = X(6)*X(7)
      CALL UPDATE(BETA, X(8))
      Y(1) = ALPHA*BETA
      Y(2) = GAMMA(1)*DELTA
      CALL LOAD(2, GAMMA(2), Y(3))
      END

      SUBROUTINE LOAD(N, FROM, TO)
      DOUBLE PRECISION FROM(N), TO(N)
      DO 10 I = 1, N
   10 TO(I) = FROM(I)**2
      END

      SUBROUTINE UPDATE(V, S)
      DOUBLE PRECISION V, S, D
      COMMON /OTHER/ D
      V = V*D
      D = SIN(V*S)
      END
