C     ENTRY with adjustable arrays and a procedure that only some of the
C     entries are given; a function with a CHARACTER result.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), A(2,4)
      CHARACTER*3 CHOICE
      EXTERNAL SOFT
      CALL FILL(A, 2, 4, X)
      IF (CHOICE(X(1)) .EQ. 'BIG') CALL APPLY(SOFT, 2, 4, A)
      CALL REDUCE(4, Y, A, 2)
      END

      SUBROUTINE FILL(A, M, N, V)
      DOUBLE PRECISION A(M,N), V(*), R(N), F
      EXTERNAL F
      DO 10 J = 1, N
      DO 10 I = 1, M
   10 A(I,J) = V(I + M*(J-1))**2
      RETURN
      ENTRY APPLY(F, M, N, A)
      DO 20 J = 1, N
   20 A(M,J) = F(A(1,J)*A(M,J))
      RETURN
      ENTRY REDUCE(N, R, A, M)
      DO 30 J = 1, N
   30 R(J) = A(1,J)*A(M,N+1-J)
      END

      DOUBLE PRECISION FUNCTION SOFT(T)
      DOUBLE PRECISION T
      SOFT = T/(1 + T)
      END

      CHARACTER*(*) FUNCTION CHOICE(T)
      DOUBLE PRECISION T
      CHOICE = 'LOW'
      IF (T .GT. 0.7D0) CHOICE = 'BIG'
      END
