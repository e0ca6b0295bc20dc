! adjoin: -reverse -head 'top(y)/(x)'
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X, Y
      Y = TWICE(X) ! error: which has another type
      END

      DOUBLE PRECISION FUNCTION TWICE(X)
      DOUBLE PRECISION X
      TWICE = 2*X
      END
