C     Dummies declared A(1) stand for any length, and a scalar is given
C     for an array; fflags: -fcheck=no-bounds
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), A(2,4), S, DOT
      CALL COPY(8, X, 1, A)
      CALL COPY(4, X(8), 0, Y)
      CALL COPY(1, X(2)*X(3), 1, S)
      CALL SCALE(A, 2, 4, S)
      DO 10 J = 1, 4
         Y(J) = Y(J)*DOT(2, A(1,J), X(J)) + DOT(1, S, S)
   10 CONTINUE
      END

      SUBROUTINE COPY(N, FROM, INC, TO)
      DOUBLE PRECISION FROM(1), TO(1)
      DO 10 I = 1, N
   10 TO(I) = FROM(1 + (I - 1)*INC)
      END

      SUBROUTINE SCALE(A, M, N, S)
      DOUBLE PRECISION A(M,1), S
      DO 10 J = 1, N
      DO 10 I = 1, M
   10 A(I,J) = SIN(A(I,J)*S)
      END

      DOUBLE PRECISION FUNCTION DOT(N, U, V)
      DOUBLE PRECISION U(1), V(1)
      DOT = 0
      DO 10 I = 1, N
   10 DOT = DOT + U(I)*V(I)
      END
