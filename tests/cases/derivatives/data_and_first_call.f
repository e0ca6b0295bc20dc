C     DATA with implied loops and repeats; a SAVEd table that the first
C     call fills.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), C(0:2,4), SERIES
      DATA ((C(I,J), I = 0, 2), J = 1, 3, 2) /3*0.5D0, 1D0, -.5D0, 2D0/
      DATA (C(I,2), C(I,4), I = 0, 2) /2*1D0, 0.1D0, 0.2D0, 2*-0.3D0/
      DO 10 J = 1, 4
         Y(J) = SERIES(X(J))*(C(0,J) + X(J+4)*(C(1,J) + X(J+4)*C(2,J)))
   10 CONTINUE
      END

      DOUBLE PRECISION FUNCTION SERIES(T)
      DOUBLE PRECISION T, RECIP(6), LAST
      LOGICAL FIRST
      SAVE
      DATA FIRST /.TRUE./
      IF (FIRST) THEN
         RECIP(1) = 1.0D0
         DO 10 K = 2, 6
            RECIP(K) = RECIP(K-1)/K
   10    CONTINUE
         FIRST = .FALSE.
      ENDIF
      LAST = 0.0D0
      DO 20 K = 6, 1, -1
         LAST = (LAST + RECIP(K))*T
   20 CONTINUE
      SERIES = LAST
      END
