! A NAMELIST overwrites some active variables, and leaves the rest with their derivatives.
subroutine top(x, y)
  implicit none
  double precision, intent(in) :: x(8)
  double precision, intent(out) :: y(4)
  double precision :: rate, gain, weights(0:3)
  integer :: steps, i
  character(8) :: scheme
  character(400) :: line
  namelist /run/ rate, gain, weights, steps, scheme
  rate = x(1)*x(2)
  gain = x(3)
  weights = x(5:8)
  steps = 1
  scheme = 'none'
  y = rate*weights
  line = "&run rate=0.5, weights(0)=2, steps=3, scheme='sine' /"
  read (line, nml=run, err=10)
  do i = 1, steps
    if (scheme == 'sine') y = sin(y*rate)*gain + weights*x(4)
  end do
10 open (21, status='scratch')
  write (21, run)
  close (21)
end subroutine
