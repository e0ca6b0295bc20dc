! adjoin: -reverse -head 'f(y)/(x)'
      SUBROUTINE F(X, Y)
      IF (X .GT. 0) GO TO 20 ! error: 20
      Y = X*X
   10 CONTINUE
      END
