C     Bounds in COMMON that a callee changes, and an ENTRY with an
C     alternate return.
      SUBROUTINE TOP(X, Y)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION X(8), Y(4)
      COMMON /D/ N, M
      N = 2
      M = 4
      CALL A(X, Y)
      CALL B(X, Y, *10)
      Y(1) = 0
   10 CALL C(Y(2), X(3), X(3))
      END
      SUBROUTINE A(P, Q)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /D/ N, M
      DIMENSION P(N, M), Q(M), W(N, M)
      DO 1 J = 1, M
      DO 1 I = 1, N
    1 W(I, J) = P(I, J)**2
      CALL BUMP
      DO 2 J = 1, 4
    2 Q(J) = W(1, J)*P(2, J)
      RETURN
      ENTRY B(P, Q, *)
      Q(1) = Q(1)*P(3, 2)
      RETURN 1
      END
      SUBROUTINE BUMP
      COMMON /D/ K(2)
      K(1) = K(1) + 1
      K(2) = 2
      END
      SUBROUTINE C(R, U, V)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      R = R*U*SIN(V)
      END
