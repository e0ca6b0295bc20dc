C     One real work array also holds a routine's integers.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), W(12)
      CALL RANK(8, X, W(1), W(9))
      CALL PICK(W, W(9), Y)
      END

      SUBROUTINE RANK(N, X, SQ, IDX)
      DOUBLE PRECISION X(N), SQ(N)
      INTEGER IDX(N)
      DO 30 I = 1, N
         SQ(I) = X(I)**2
         DO 10 J = I - 1, 1, -1
            IF (SQ(IDX(J)) .LE. SQ(I)) GO TO 20
   10    IDX(J+1) = IDX(J)
   20    IDX(J+1) = I
   30 CONTINUE
      END

      SUBROUTINE PICK(SQ, IDX, Y)
      DOUBLE PRECISION SQ(*), Y(4)
      INTEGER IDX(2,*)
      DO 10 I = 1, 4
   10 Y(I) = SQ(IDX(1,I))*SIN(SQ(IDX(2,I)))
      END
