! adjoin: -reverse -head 'f(y)/(x)'
! adjoin: -tangent -head 'f(y)/(x)'
      SUBROUTINE F(X, Y)
      T = X*X
      CALL SOLVE(T) ! error: 'solve'
      Y = T*DRAG(X) ! error: 'drag'
      END
