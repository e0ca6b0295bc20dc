! Finds the gradient of sum(y) with respect to first and other in three ways, and fails unless they agree.
program driver
  implicit none
  integer, parameter :: n = 4
  double precision, parameter :: inputs(2) = [2.0d0, 1.5d0], third = 0.5d0, step = 1d-6
  double precision, parameter :: unit_vectors(2, 2) = reshape([1, 0, 0, 1], [2, 2])
  double precision :: by_differences(2), by_tangents(2), by_adjoint(2)
  integer :: k

  do k = 1, 2
    by_differences(k) = (total(inputs + step*unit_vectors(:, k)) - total(inputs - step*unit_vectors(:, k)))/(2*step)
    by_tangents(k) = slope(unit_vectors(:, k))
  end do
  by_adjoint = gradient()

  print '(a12, 2f12.7)', 'differences', by_differences, 'tangents', by_tangents, 'adjoint', by_adjoint
  if (.not. all(abs(by_tangents - by_differences) < 1d-8 .and. abs(by_adjoint - by_tangents) < 1d-13)) error stop
contains
  double precision function total(at)
    double precision, intent(in) :: at(2)
    double precision :: other, y(n)
    other = at(2)
    call sub1(at(1), other, third, y)
    total = sum(y)
  end function

  ! One call of the tangent gives the derivatives of all the outputs along one direction.
  double precision function slope(direction)
    double precision, intent(in) :: direction(2)
    double precision :: other, otherd, y(n), yd(n)
    other = inputs(2)
    otherd = direction(2)
    call sub1_d(inputs(1), direction(1), other, otherd, third, y, yd)
    slope = sum(yd)
  end function

  ! One call of the adjoint gives the whole gradient of a weighted sum of the outputs: y, other and z.
  function gradient()
    double precision :: gradient(2)
    double precision :: firstb, other, otherb, y(n), yb(n), zb(n)
    common /profile_b/ zb
    other = inputs(2)
    firstb = 0
    yb = 1
    otherb = 0
    zb = 0
    call sub1_b(inputs(1), firstb, other, otherb, third, y, yb)
    gradient = [firstb, otherb]
  end function
end program
