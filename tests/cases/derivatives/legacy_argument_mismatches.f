C     Scalars that stand for arrays, through two routines,
C     and a leading dimension that the routine changes.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), WORK(12), ONE
      CALL RELAY(X(2), 4, Y(1))
      ONE = X(1)
      CALL TWICE(ONE, 1)
      Y(2) = ONE*X(3)
      DO 10 I = 1, 8
   10 WORK(I) = X(I)
      LD = 2
      CALL CORNER(WORK(3), LD, Y(3))
      CALL CORNER(WORK, LD, Y(4))
      END

      SUBROUTINE RELAY(FIRST, N, S)
      DOUBLE PRECISION FIRST, S
      CALL ONWARD(FIRST, N, S)
      END

      SUBROUTINE ONWARD(FIRST, N, S)
      DOUBLE PRECISION FIRST, S
      CALL PRODCT(FIRST, N, S)
      END

      SUBROUTINE PRODCT(V, N, S)
      DOUBLE PRECISION V(*), S
      S = 1.0D0
      DO 10 I = 1, N
   10 S = S*V(I)
      END

      SUBROUTINE TWICE(V, N)
      DOUBLE PRECISION V(N)
      DO 10 I = 1, N
   10 V(I) = 2*V(I)**2
      END

      SUBROUTINE CORNER(A, LD, S)
      DOUBLE PRECISION A(0:LD-1, -1:*), S
      LD = LD + 1
      S = A(1, 0)*A(0, -1)**2
      END
