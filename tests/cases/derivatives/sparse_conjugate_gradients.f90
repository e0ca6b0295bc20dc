! Conjugate gradients on a compressed matrix in a record, with an operator that returns an array.
module sparse
  implicit none
  type matrix
    integer, allocatable :: start(:), column(:)
    real(8), allocatable :: entry(:)
  end type
  interface operator(.x.)
    module procedure apply
  end interface
contains
  pure function apply(a, v) result(w)
    type(matrix), intent(in) :: a
    real(8), intent(in) :: v(:)
    real(8) :: w(size(a%start) - 1)
    integer :: i
    do i = 1, size(w)
      associate (first => a%start(i), last => a%start(i + 1) - 1)
        w(i) = dot_product(a%entry(first:last), v(a%column(first:last)))
      end associate
    end do
  end function
end module

subroutine top(x, y)
  use sparse
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(matrix) :: a
  real(8), dimension(4) :: r, p
  real(8) :: rho, alpha
  integer :: k
  a = matrix([1, 3, 6, 9, 11], [1, 2, 1, 2, 3, 2, 3, 4, 3, 4], &
             [4 + x(1), -x(2), -x(2), 5d0, -x(3), -x(3), 6 + x(1), -x(4), -x(4), 7d0])
  y = 0; r = x(5:); p = r
  do k = 1, 3
    rho = dot_product(r, r)
    alpha = rho/dot_product(p, a.x.p)
    y = y + alpha*p
    r = r - alpha*(a.x.p)
    p = r + dot_product(r, r)/rho*p
  end do
end subroutine
