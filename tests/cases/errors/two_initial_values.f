! adjoin: -tangent -head 'f(y)/(x)'
      SUBROUTINE F(X, Y)
      REAL C(2) ! error: 'c' is given two different initial values
      DATA C /2*1.0/, C(2) /3.0/
      Y = C(2)*X
      END
