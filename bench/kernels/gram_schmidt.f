C     The volume that columns span, by modified Gram-Schmidt in place.
C     N = rows, columns. X = the matrix.
C     sizes: 0 512 32 16
C     sizes: 0 100000 500 200
      SUBROUTINE KERNEL(N, P, X, Y)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION N(2), P(*), X(N(1), N(2)), A(N(1), N(2))
      DO 20 J = 1, N(2)
         DO 10 I = 1, N(1)
   10    A(I, J) = X(I, J)
   20 CONTINUE
      Y = 0
      DO 60 K = 1, N(2)
         R = SQRT(DOT(N(1), A(1, K), A(1, K)))
         Y = Y + LOG(R)
         DO 30 I = 1, N(1)
   30    A(I, K) = A(I, K)/R
         DO 50 J = K + 1, N(2)
            S = DOT(N(1), A(1, K), A(1, J))
            DO 40 I = 1, N(1)
   40       A(I, J) = A(I, J) - S*A(I, K)
   50    CONTINUE
   60 CONTINUE
      END

      DOUBLE PRECISION FUNCTION DOT(M, U, V)
      DOUBLE PRECISION U(M), V(M)
      DOT = 0
      DO 10 I = 1, M
   10 DOT = DOT + U(I)*V(I)
      END
