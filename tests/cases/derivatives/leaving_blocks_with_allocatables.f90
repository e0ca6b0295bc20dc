! EXIT, CYCLE, GOTO and RETURN out of constructs that own memory.
module leaving
  implicit none
contains
  subroutine search(v, s)
    real(8), intent(in) :: v(:)
    real(8), intent(inout) :: s
    real(8), allocatable :: kept(:)
    integer :: i, j
    kept = v*s
    outer: do i = 1, size(v)
      inner: block
        real(8), allocatable :: part(:)
        real(8) :: scratch(i)
        part = kept(1:i)
        scratch = sin(part)
        do j = 1, i
          s = s*cos(scratch(j)) + part(j)
          if (i == 2) cycle outer
          if (i == 3 .and. j == 2) exit inner
          if (i == 4 .and. j == 3) goto 10
          if (i == 6) exit outer
        end do
        s = s + v(j - 1)
      end block inner
      if (size(v) == 3 .and. i == 3) return
10    s = s*v(j)
    end do outer
    s = s*kept(i)
  end subroutine search
end module leaving

subroutine top(x, y)
  use leaving
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  integer :: i
  y = x(5:8)
  call search(x, y(1))
  call search(x(2:4), y(2))
  do i = 1, huge(i) - 1
    choose: select case (i)
    case (:1, 4)
      y(3) = y(3)*x(i)
    case (2:3)
      if (i == 3) exit choose
      y(3) = sin(y(3))
    case default
      exit
    end select choose
    y(4) = y(4)*y(3)
  end do
  y(4) = y(4)*x(i)
end subroutine top
