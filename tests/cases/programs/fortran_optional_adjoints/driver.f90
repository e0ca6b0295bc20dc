! An external adjoint clears and seeds only those optional arguments that are present.
program driver
  use expectations
  implicit none
  interface
    subroutine drag_b(speed, speedb, force, forceb, area, areab, power, powerb)
      real(8), intent(in) :: speed(:)
      real(8) :: speedb(:), force, forceb
      real(8), intent(in), optional :: area(:)
      real(8), optional :: areab(:), power, powerb
    end subroutine
  end interface
  real(8) :: speedb(2), areab(2), f, fb, p, pb

  fb = 1
  call drag_b([2d0, 3d0], speedb, f, fb)
  call expect_near(speedb, [4d0, 6d0], 'with neither')
  fb = 0; pb = 1; areab = 99
  call drag_b([2d0, 3d0], speedb, f, fb, [1d0, 10d0], areab, p, pb)
  call expect_near([speedb, areab, pb], [102d0, 120d0, 8d0, 18d0, 0d0], 'with both')
end program
