C     A scalar or a vector is given as both input and output, as old
C     code does.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), S
      DO 10 I = 1, 4
   10 Y(I) = X(I)
      CALL VMUL(4, Y, X(5), Y)
      CALL VMUL(4, Y, Y, Y)
      S = X(1)
      CALL SINE(S, S)
      Y(1) = Y(1)*S
      END

      SUBROUTINE VMUL(N, A, B, C)
      DOUBLE PRECISION A(N), B(N), C(N)
      DO 10 I = 1, N
   10 C(I) = A(I)*COS(B(I))
      END

      SUBROUTINE SINE(A, B)
      DOUBLE PRECISION A, B
      B = SIN(A)*A
      END
