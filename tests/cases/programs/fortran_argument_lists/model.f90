! What is overwritten whole is no input, but what is overwritten in part or on some paths is.
subroutine fill(n, x, y, step, whole, part, maybe)
  implicit none
  integer :: n
  real(8) :: x(n), y, step, whole(n, 2), part(3), maybe
  call choose(step)
  whole = 2
  part(1:2) = 1
  if (n > 5) maybe = 1
  y = sum(x*whole(:, 1))*step*part(3)*maybe
end subroutine

subroutine choose(step)
  real(8) :: step
  step = 0.5d0
end subroutine

subroutine clear(part)
  real(8) :: part(3)
  part(1) = 0
end subroutine

! The derivative of `own` stays within one routine, and that of `handed` does not.
subroutine outer(y)
  real(8) :: y, own, u, handed
  common /blk/ own, u, handed
  own = u*u
  handed = own*u
  call inner(y)
end subroutine

subroutine inner(y)
  real(8) :: y, own, u, handed
  common /blk/ own, u, handed
  y = 2*handed
end subroutine
