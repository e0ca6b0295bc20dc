program driver
  use expectations
  use model_diff
  implicit none
  integer, parameter :: n = 7
  real(8) :: start(n), startd(n), startb(n), seen(n), seend(n), seenb(n), work(n), shadow(n)
  real(8) :: value, recorded, seed, slope, total, totalb
  integer :: i, sweep
  start = [(0.3d0*i, i=1, n)]
  startd = [(cos(1d0*i), i=1, n)]

  recorded = misfit_fwd(start, startb)
  do sweep = 1, 3
    rated = 0
    slope = misfit_d(start, startd, value)
    call expect_near(recorded, value, 'the value')
    state = 7
    seed = sweep
    call misfit_bwd(start, startb, seed)
    call expect_near(dot_product(startb, startd), sweep*slope, 'the slope of misfit')
  end do

  work = 1
  call observe_fwd(n, start, startb, seen, seenb, work, shadow, total, totalb)
  do sweep = 1, 3
    rated = 0.5d0
    work = 1
    call observe_d(n, start, startd, seen, seend, work, shadow, total)
    work = 7
    seenb = [(sin(1d0*i*sweep), i=1, n)]
    slope = dot_product(seenb, seend)
    call observe_bwd(n, start, startb, seen, seenb, work, shadow, total, totalb)
    call expect_near(dot_product(startb, startd) + 0.5d0*rateb, slope, 'that of observe')
  end do
end program
