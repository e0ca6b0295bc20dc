! Sections whose contiguity is known only at run time go to explicit shapes.
module section_users
  implicit none
  type sample
    real(8) :: value, weight
  end type sample
contains
  subroutine square_off(n, v, k)
    integer, intent(in) :: n
    real(8), intent(inout) :: v(n)
    integer, intent(inout) :: k
    v = v*sum(v(max(n, 1):))/2 + 0.25d0
    k = k + 1
  end subroutine square_off
  subroutine relay(v)
    real(8), intent(inout) :: v(-1:)
    integer :: k
    k = 0
    call square_off(size(v), v, k)
    call dense(v(0:))
    v(-1) = v(-1)*ubound(v, 1)
  end subroutine relay
  subroutine dense(v)
    real(8), intent(inout), contiguous :: v(:)
    v = sin(v) + v(1)
  end subroutine dense
end module section_users
subroutine top(x, y)
  use section_users
  use iso_c_binding
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), target :: a(4, 4)
  real(8), pointer :: flat(:)
  type(sample) :: samples(4)
  complex(8) :: z
  integer :: k, rows
  a = spread(x(1:4), 2, 4)*spread(x(5:8), 1, 4)/2
  k = 1
  call square_off(4, a(1, :), k)
  do rows = 3, 4
    call square_off(2*rows, a(:rows, 2:3), k)
  end do
  call square_off(0, a(5:4, 1), k)
  call relay(a(:, 1))
  call relay(a(3, :))
  samples%value = a(2, :)
  samples%weight = x(1:4)
  call relay(samples%value)
  call c_f_pointer(c_loc(a), flat, [16])
  flat(6:7) = flat(10:11)*x(2)
  z = cmplx(x(1), x(2), 8)
  z%im = z%re*z%im
  y = tanh(sum(a, 1)/8) + samples%value*samples%weight + abs(z)*k
end subroutine top
