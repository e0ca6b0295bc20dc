! Calls the kit's twins as a hand-written adjoint would.
program use_kit
  use, intrinsic :: iso_c_binding
  use admm_tapenade_interface
  use expectations
  implicit none
  integer, external :: adbinomial_next
  logical, external :: adfixedpoint_toolarge
  real(8), target :: x(3) = [1, 2, 3], moved(3)
  real :: single = 7
  complex :: z = (1, 2)
  logical :: flags(2) = [.true., .false.]
  character(3) :: word = 'abc'
  type(c_ptr) :: address
  integer :: branch, step, from, to

  call pushreal8array(x, 3); call pushreal4(single); call pushcomplex8(z); call pushbooleanarray(flags, 2)
  call pushcharacterarray(word, 3); call pushcontrol8b(200)
  x = 0; single = 0; z = 0; flags = .false.; word = ''
  call popcontrol8b(branch); call popcharacterarray(word, 3)
  call popbooleanarray(flags, 2); call popcomplex8(z); call popreal4(single); call popreal8array(x, 3)
  call expect(branch == 200 .and. word == 'abc' .and. flags(1) .and. z == (1, 2) .and. single == 7 .and. x(3) == 3, &
              'all comes back')

  call adbinomial_init(1, 1, 4)
  call expect(adbinomial_next(branch, step) == 1, 'there is a step')
  call expect(branch == 5 .and. step == 4, 'it is the first turn')
  call expect(adbinomial_next(branch, step) == 0, 'it is the only one')
  call expect(adfixedpoint_toolarge(2d0, 1.), '2 is above 1')
  call getstaticschedule(1, 9, 2, from, to)
  call expect(from == 1 .and. to == 9, 'one thread has all')

  address = c_loc(x(2))
  call admm_register(c_loc(moved), c_loc(x), 24, 3)
  call admm_rebase(address)
  call admm_unregister(c_loc(moved), step)
  call expect(c_associated(address, c_loc(moved(2))) .and. step == 3, 'the pointer has moved')

  call adcontextadj_init(0.87d0)
  call adcontextadj_startconclude()
  call adcontextadj_concludereal8array('x'//char(0), x, [0d0, 3d0], 2)
  call adcontextadj_conclude()
end program use_kit
