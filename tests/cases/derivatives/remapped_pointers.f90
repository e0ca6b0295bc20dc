! Pointers remap a vector to a matrix and its diagonal, shift bounds, and come back from a function.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type handle
    real(8), pointer :: p(:)
  end type
  real(8), pointer, contiguous :: pool(:)
  real(8), pointer :: matrix(:, :), diagonal(:), shifted(:), largest
  type(handle) :: views(2)
  real(8) :: roots(3)
  integer :: k
  allocate (pool(9))
  pool = [x, x(1)*x(2)]
  matrix(1:3, 0:2) => pool
  diagonal => pool(::4)
  shifted(-1:) => matrix(2, :)
  views(1)%p => diagonal
  views(2)%p => matrix(3:1:-1, 2)
  do k = 1, 2
    ! gfortran 12 overlooks that these pointers overlap, so the values are taken first.
    roots = sqrt(views(3 - k)%p*shifted + shifted(0))
    views(k)%p = roots
    largest => peak(views(k)%p)
    largest = largest*matrix(1, 1)
  end do
  y = pool(1:7:2)*pool(9)
  deallocate (pool)
contains
  function peak(v)
    real(8), pointer, intent(in) :: v(:)
    real(8), pointer :: peak
    peak => v(maxloc(v, 1))
  end function
end subroutine
