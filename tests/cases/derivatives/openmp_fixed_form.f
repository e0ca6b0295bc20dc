C     Directives in fixed form, on labelled loops, with COMMON.
C     also on threads; also in many directions
      SUBROUTINE TOP(X, Y)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION X(8), Y(4), W(30)
      COMMON /FIELD/ U(30)
C$OMP PARALLEL DO SHARED(X)
C$OMP+ PRIVATE(T)
      DO 10 I = 1, 30
         T = X(MOD(I, 8) + 1)
         U(I) = SIN(T*I)*X(1)
   10 CONTINUE
      S = 0
      A = X(2)
!$OMP PARALLEL
*$OMP DO REDUCTION(+:S) LASTPRIVATE(T)
      DO 20 I = 2, 30
         T = EDGE(I, A)
         W(I) = T*T
   20 S = S + T
C$OMP END DO
C$OMP SECTIONS
      Y(1) = S*S
C$OMP SECTION
      Y(2) = W(7)*S
C$OMP END SECTIONS NOWAIT
C$OMP END PARALLEL
      Y(3) = T
      Y(4) = W(30) + W(2)
      END

      DOUBLE PRECISION FUNCTION EDGE(I, A)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /FIELD/ U(30)
      EDGE = A*U(I)*U(I - 1)
      END
