! State goes through sequential, direct and stream files, and through one that is closed and opened again.
subroutine save(unit, step, u)
  implicit none
  integer, intent(in) :: unit, step
  real(8), intent(in) :: u(8)
  integer :: i
  write (unit) step, 'state', 1d0, (u(i), i = 1, 8)
end subroutine

subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  integer, parameter :: table = 21
  real(8) :: u(8), old(8), grid(2, 2), s, t
  character(5) :: label
  integer :: unit, step, k, status
  u = x
  open (newunit=unit, file='states.bin', form='unformatted', status='replace')
  do step = 1, 40
    call save(unit, step, u)
    u = u + 0.02d0*sin(cshift(u, 1))
  end do
  backspace (unit)
  backspace (unit)
  read (unit) k, label, s, old(1:3)
  y(1) = old(3)*old(1)*s
  close (unit)
  open (20, file='./states.bin', form='unformatted', position='append')
  call save(20, 0, u*u)
  close (20)
  open (20, file='states.bin', form='unformatted')
  read (20) k, label, s, old
  y(2) = old(1)
  rewind (20)
  do
    read (20, iostat=status) k, label, s, old ! explains: copy in memory
    if (status /= 0) exit
    y(2) = y(2) + old(mod(k, 8) + 1)*old(2)
  end do
  close (20, status='delete')

  open (table, status='scratch', access='direct', recl=64)
  do k = 4, 1, -1
    write (table, rec=k) u(k:k + 3)
  end do
  write (table, rec=3) 2d0, x(1)*x(8)
  read (table, rec=2) grid
  read (table, rec=3) s, t
  y(3) = grid(1, 2)*grid(2, 1) + s*t
  close (table)

  open (22, status='scratch', access='stream')
  write (22) k, u(1:8:2)
  write (22) y(3)
  read (22, pos=21) s
  read (22) t, old(1)
  y(4) = s*t*old(1)
  close (22)

  write (31) y(4)*y(1)
  close (31)
  read (31) y(4)
  close (31, status='delete')
end subroutine
