subroutine top(n, x, y)
  implicit none
  integer n, step
  real(8) x(n), y, u(n), fixed(2), spare(2), table(2, 3), c, t, energy, unused, state(2)
  real(8), allocatable :: grown(:)
  character(8) label
  logical is_strong
  common /settings/ is_strong
  common /work/ unused, state
  interface
    subroutine shaped(a)
      real(8) a(:, :)
    end subroutine
  end interface
  u = x
  state = x(1:2)
  y = 0
  do step = 1, 4
    ! The coefficient is active only between the calls.
    c = 0.1d0*step
    call smooth(n, u, c)
    c = u(1)
    fixed = step
    spare = u(1:2)
    ! Each argument is passive in one of these calls.
    call pair(fixed, spare)
    y = y + spare(1)*c
    fixed = step
    call pair(u, fixed)
    write (label, '(i1)') step
    call tagged(label(1:1), label, u(2), t)
    call mix(t, c)
    y = y + c + energy(n, u)*state(2)
    call load(spare)
    if (is_strong) y = y + spare(2)*t
  end do
  ! It changes the setting, though its description does not say so.
  call calm()
  grown = u*y
  do step = 1, n
    call bend(grown(step))
  end do
  call bend(y)
  y = y + sum(grown)
  table = reshape([u(1:3), x(1:3)], [2, 3])
  call shaped(table(:, 1:3:2))
  call put(table(2, 3))
  call get(t)
  !$AD NOCHECKPOINT
  call cube(t)
  y = y + t + sum(table)
end subroutine

subroutine tagged(first, second, a, b)
  character(*) first
  character(8) second
  real(8) a, b
  call named(first, second, 'two', a, b)
end subroutine
