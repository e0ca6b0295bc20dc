C     Blank COMMON holds reals and integers; each routine sees its own
C     length and shape of it.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), GRID, TOTAL
      COMMON GRID(2,3), TOTAL, NCALL, NEXT
      DO 10 J = 1, 3
         GRID(1,J) = X(J)
         GRID(2,J) = X(J+3)
   10 CONTINUE
      TOTAL = X(7)
      NCALL = 0
      NEXT = 2
      DO 20 K = 1, 4
         CALL MIX(X(8))
         CALL CORNER
         Y(K) = TOTAL*GRID(2,MOD(NCALL,3)+1)
   20 CONTINUE
      END

      SUBROUTINE MIX(RATE)
      DOUBLE PRECISION RATE, CELL
      COMMON // CELL(0:6), KOUNT(2)
      CELL(6) = SIN(CELL(6)) + RATE*CELL(KOUNT(2))
      CELL(KOUNT(2)) = SQRT(CELL(KOUNT(2))*CELL(KOUNT(1)))
      KOUNT(1) = KOUNT(1) + 1
      KOUNT(2) = MOD(KOUNT(2) + 5, 6)
      END

      SUBROUTINE CORNER
      DOUBLE PRECISION A, B
      COMMON A, B
      B = B*COS(0.5D0*A)
      END
