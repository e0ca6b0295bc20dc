C     Elimination with pivoting, by level-one routines that are given
C     elements of one matrix as arrays; also in the other language.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), A(5,5)
      DO 20 I = 1, 4
         DO 10 J = 1, 4
   10    A(I,J) = 0.3D0*SIN(X(I)*J + X(J+4))
         A(I,5-I) = A(I,5-I) + 2 + X(I)
   20 A(I,5) = X(I+4)
      CALL SOLVE(A, 5, 4)
      DO 30 I = 1, 4
   30 Y(I) = A(I,5)
      END

      SUBROUTINE SOLVE(A, LDA, N)
      DOUBLE PRECISION A(LDA,*)
      DO 20 K = 1, N - 1
         L = K - 1 + LARGST(N - K + 1, A(K,K))
         IF (L .NE. K) CALL SWAP(N - K + 2, A(K,K), A(L,K), LDA)
         DO 10 J = K + 1, N + 1
            CALL AXPY(N - K, -A(K,J)/A(K,K), A(K+1,K), A(K+1,J))
   10    CONTINUE
   20 CONTINUE
      DO 30 K = N, 1, -1
         A(K,N+1) = A(K,N+1)/A(K,K)
         CALL AXPY(K - 1, -A(K,N+1), A(1,K), A(1,N+1))
   30 CONTINUE
      END

      INTEGER FUNCTION LARGST(N, V)
      DOUBLE PRECISION V(*)
      LARGST = 1
      DO 10 I = 2, N
         IF (DABS(V(I)) .GT. DABS(V(LARGST))) LARGST = I
   10 CONTINUE
      END

      SUBROUTINE SWAP(N, U, V, INC)
      DOUBLE PRECISION U(*), V(*), T
      DO 10 I = 1, 1 + (N - 1)*INC, INC
         T = U(I)
         U(I) = V(I)
         V(I) = T
   10 CONTINUE
      END

      SUBROUTINE AXPY(N, S, U, V)
      DOUBLE PRECISION S, U(*), V(*)
      IF (N .LE. 0) RETURN
      DO 10 I = 1, N
         V(I) = V(I) + S*U(I)
   10 CONTINUE
      END
