! An argument of assumed shape and its derivative may have different strides.
program driver
  use expectations
  use operators_diff
  implicit none
  real(8) :: a(2, 2), big(4, 3), seed(2), u(3), ub(6), kb

  a = reshape([1, 2, 3, 4], [2, 2])
  big = 7
  seed = [1, 10]
  call row_norms_b(a, big(1:3:2, 3:2:-1), seed)
  call expect_near([big(1:3:2, 3:2:-1)], [2d0, 40d0, 6d0, 80d0], 'ab')
  call expect(count(big == 7) == 8, 'the rest of the array is untouched')

  u = [3, 2, 1]
  ub = [0, 7, 0, 7, 1, 7]
  call smooth_b(u(3:1:-1), ub(::2), 2d0, kb)
  call expect_near([ub, kb], [64d0, 7d0, 16d0, 7d0, 1d0, 7d0, 32d0], 'ub and kb')
end program
