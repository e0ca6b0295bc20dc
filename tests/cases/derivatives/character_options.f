C     Strings choose the arithmetic, and change after they have done so.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4)
      CHARACTER*4 MODES
      CHARACTER*3 NAME
      MODES = 'SqsQ'
      DO 10 I = 1, 4
         Y(I) = X(I)
         NAME = MODES(I:I) // 'xx'
         CALL APPLY(NAME, Y(I), X(I+4))
         CALL APPLY(MODES(5-I:), Y(I), X(I))
         NAME = 'q'
         CALL APPLY('Square', Y(I), X(1))
   10 CONTINUE
      END

      SUBROUTINE APPLY(HOW, Y, P)
      CHARACTER*(*) HOW
      DOUBLE PRECISION Y, P
      IF (HOW .EQ. 'Square') THEN
         Y = Y*Y + P
      ELSE IF (INDEX('Ss', HOW(1:1)) .GT. 0) THEN
         Y = SIN(Y*P)*LEN(HOW)
      ELSE
         Y = Y*P
      END IF
      IF (Y .GT. 1D30) STOP 'overflow'
      END
