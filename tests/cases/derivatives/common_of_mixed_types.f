C     Blank and named COMMON with integers, strings and reals, in several
C     layouts, extended by EQUIVALENCE, and with DATA in implied loops.
      SUBROUTINE TOP(X, Y)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION X(8), Y(4), LONG(2), TAIL(3)
      CHARACTER*4 MODE
      COMMON N, M, A(2, 2)
      COMMON /TABLE/ C(3, 2), MODE
      EQUIVALENCE (TAIL(1), A(1, 2))
      DATA LONG /2, 3/
      N = LONG(1)
      M = LONG(2)
      DO 10 I = 1, 2
         A(I, 1) = X(I)
   10 CONTINUE
      DO 20 I = 1, 3
   20 TAIL(I) = X(I + 2)*C(I, 2)
      CALL MIX(X(8))
      Y(1) = A(1, 1)*A(2, 2)
      Y(2) = TAIL(3)*C(2, 1)
      IF (MODE .EQ. 'FAST') CALL MIX(X(7))
      Y(3) = A(2, 1)*TAIL(1)
      Y(4) = TAIL(3)*X(6)
      END

      SUBROUTINE MIX(T)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON NM(2), P, Q(4)
      P = P*Q(NM(1)) + T
      Q(4) = SIN(Q(4)*Q(NM(2)))
      Q(1) = Q(1)*T
      END

      BLOCK DATA
      DOUBLE PRECISION C
      CHARACTER*4 MODE
      COMMON /TABLE/ C(3, 2), MODE
      DATA ((C(I, J), J = 1, 2), I = 1, 3) /1, 2.5D0, 2*0.5D0, 0, -1.5/
      DATA MODE /'FAST'/
      END
