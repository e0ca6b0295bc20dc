! adjoin: -tangent -I elsewhere -head 'f(y)/(x)'
! says: missing_preprocessor_header.F90:6:
! says: absent.h
! says: elsewhere
subroutine f(x, y)
#include "absent.h"
  y = x
end subroutine
