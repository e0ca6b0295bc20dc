! Every real has a derivative, of its own type, and the forward sweep runs in full.
program driver
  use expectations
  use model_diff
  implicit none
  type(pair) :: pb
  real(8) :: unusedb(2), aside, asideb, fb

  gain = 2; gainb = 0; pb = pair(0, 0, 0); unusedb = 0; asideb = 1; fb = 1
  call f_b(pair(4, 3, 5), pb, [0d0, 0d0], unusedb, aside, asideb, fb)
  call expect_near([pb%a, pb%b, gainb, aside], [14d0, 6d0, 15d0, 12d0], 'the adjoint')
end program
