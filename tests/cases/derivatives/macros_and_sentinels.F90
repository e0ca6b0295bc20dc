! Macros with arguments in declarations and continued lines, #elif and #undef, and lines only for OpenMP.
#define REAL_T real(kind=8)
#define ORDER 2
#define AT(i, j) u((i) + 2*((j) - 1))
#define CHECK(c) if (.not. (c)) call fail(__LINE__)
subroutine top(x, y)
!$ use omp_lib
  implicit none
  REAL_T, intent(in) :: x(8)
  REAL_T, intent(out) :: y(4)
  REAL_T :: u(8), peak
  integer :: j
  u = x
!$ u = 0
  peak = 0
  !$omp parallel do reduction(max:peak)
  do j = 1, 4
    CHECK(AT(1, j) > 0)
    y(j) = AT(1, j) &
#if ORDER == 1
      + AT(2, j)
#elif ORDER == 2 && !defined(UPWIND)
      *AT(2, 5 - j)**ORDER
#else
#error no such order
#endif
    peak = max(peak, y(j))
  end do
#undef ORDER
#ifndef ORDER
  y = y/(1 + peak)
#endif
contains
  subroutine fail(line)
    integer, intent(in) :: line
    print '("check at line ", i0, " failed")', line
    stop 2
  end subroutine
end subroutine
