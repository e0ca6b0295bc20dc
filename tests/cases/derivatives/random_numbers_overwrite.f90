! What RANDOM_NUMBER overwrites loses its derivative, and is drawn once however the sweeps run.
subroutine perturb(w, y)
  double precision :: w(4), y(4), t
  t = y(1)
  w = sin(w)*t
  y = y + w
  call random_number(w(2:3))
  call random_number(t)
  y = y*w + t*y**2
end subroutine

subroutine top(x, y)
  implicit none
  double precision, intent(in) :: x(8)
  double precision, intent(out) :: y(4)
  double precision :: w(4)
  integer, allocatable :: seed(:)
  integer :: n, i
  call random_seed(size=n)
  allocate (seed(n), source=12345)
  call random_seed(put=seed)
  y = x(1:4)/2
  w = x(5:8)
  do i = 1, 2
    call perturb(w, y)
  end do
end subroutine
