! Active values go to a log, while others are read over from a second file.
subroutine top(x, y)
  implicit none
  double precision, intent(in) :: x(8)
  double precision, intent(out) :: y(4)
  double precision :: w(4), s
  character(24) :: line
  integer :: i, step, unit
  open (21, status='scratch')
  open (22, status='scratch')
  write (22, *) '0.5 1.5'
  write (22, *) '2.5,,3.5'
  open (newunit=unit, file='rate.txt', status='replace')
  write (unit, *) 0.75
  close (unit)
  y = x(1:4)
  do step = 1, 2
    rewind (22)
    w = y*x(5:8)
    s = w(1)*w(2)
    y = y*sin(w) + s
    write (21, '(i3, 4f12.4)') step, (y(i), i = 1, 4)
    write (line, '(es12.4)') s
    write (21, *) trim(line)
    read (22, *) s, w(4)
    read (22, *) (w(i), i = 1, 3)
    if (line(1:1) /= '*') y = y*w*s/4
  end do
  close (21)
  close (22)
  do step = 1, 2
    open (newunit=unit, file='rate.txt', action='read')
    read (unit, *) s
    close (unit)
    y = y*s
    open (newunit=unit, file='state.txt', action='write')
    write (unit, *) y
    close (unit)
  end do
end subroutine
