! adjoin: -p
! says: unclosed_construct.f90:
subroutine f(x, y)
  do i = 1, 3
    if (x > 0) then
      y = x
  end do
end subroutine
