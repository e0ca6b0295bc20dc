module model
  implicit none
contains
  real function norm(x, z)
    real, intent(in) :: x(:)
    complex, intent(in) :: z
    complex :: twice
    integer :: i
    twice = 2*z
    norm = real(twice) + 3*aimag(twice)
    !$omp parallel do reduction(+:norm)
    do i = 1, size(x)
      norm = norm + x(i)**2
    end do
  end function
end module
