! Intrinsics and intrinsic modules that are passed through as text.
subroutine bits(k, x)
  use, intrinsic :: ieee_arithmetic
  use iso_c_binding, only: c_ptr, c_null_ptr, c_associated, c_null_char
  use iso_fortran_env, only: output_unit
  implicit none
  integer :: k, seeds, moved, count
  double precision :: x, noise(2, 3), time
  type(c_ptr) :: address
  character(8) :: today
  write (output_unit, *) ishftc(k, 2, 4), popcnt(k), leadz(k), transfer(x, [0, 0]), transfer(1.0, k)
  moved = 0
  call mvbits(k, 1, 2, moved, 4)
  call random_seed(size=seeds)
  call random_number(noise(:, 2:))
  call cpu_time(time)
  call system_clock(count)
  call date_and_time(date=today)
  print *, moved, seeds > 0, all(noise(:, 2:) < 1), time >= 0, today(1:1), command_argument_count()
  address = c_null_ptr
  if (ieee_is_finite(x) .and. .not. c_associated(address)) x = ieee_value(x, ieee_positive_inf)
  print *, x > huge(x), ieee_class(x) == ieee_positive_inf, iachar(c_null_char), len('a' // c_null_char)
end subroutine

program main
  double precision :: x = 1.5d0
  call bits(13, x)
end program
