C     A work array in pieces that hold reals, integers and complex.
      SUBROUTINE TOP(X, Y)
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION X(8), Y(4), W(20)
      DO 2 I = 1, 8
    2 W(I) = X(I)**2
      CALL S(W, W(9), W(13), 4)
      CALL CM(W(1), W(13), 2)
      DO 3 I = 1, 4
    3 Y(I) = W(12+I)*W(I)
      END
      SUBROUTINE CM(A, B, N)
      COMPLEX*16 A(N), B(N)
      DO 1 I = 1, N
    1 B(I) = B(I)*A(I)
      END
      SUBROUTINE S(A, IP, B, N)
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION A(N,2), IP(N), B(N)
      DO 1 I = 1, N
    1 IP(I) = N + 1 - I
      DO 2 I = 1, N
    2 B(I) = A(IP(I),1)*A(I,2)
      END
