! adjoin never sees archive.f90. Its routines, types and constants are used passively, and each read happens once.
program driver
  use expectations
  use archive
  implicit none
  real(8) :: xb(2), j, jb
  jb = 1
  call misfit_b([1d0, 2d0], xb, j, jb)
  call expect_near(xb, [-12d0, -8d0], 'xb')
  call expect(reads == 2, 'there were two reads')
end program
