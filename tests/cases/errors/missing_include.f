! adjoin: -tangent -I elsewhere -head 'f(y)/(x)'
! says: elsewhere
      SUBROUTINE F(X, Y)
      INCLUDE 'absent.inc' ! error: absent.inc
      Y = X
      END
