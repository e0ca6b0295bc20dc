! Parallel loops and regions over explicit, assumed-shape and allocatable arrays.
! also on threads
module openmp_kernels
  implicit none
contains
  subroutine diffuse(c, u, v)
    real(8), intent(in) :: c, u(:, :)
    real(8), intent(inout) :: v(:, :)
    integer :: i, j
    !$omp do
    do j = 2, size(u, 2) - 1 ! explains: runs on threads
      do i = 2, size(u, 1) - 1
        v(i, j) = u(i, j) + 0.1d0*c*(u(i - 1, j)*u(i + 1, j) - u(i, j - 1)*u(i, j + 1))
      end do
    end do
  end subroutine

  subroutine flux(left, right, f)
    real(8), intent(in) :: left, right
    real(8), intent(out) :: f
    f = left*right
    if (left > right) f = f + (left - right)**3
  end subroutine
end module

subroutine top(x, y)
  use openmp_kernels
  !$ use omp_lib
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), allocatable :: u(:, :), v(:, :), work(:)
  real(8) :: f, bins(3), peak, product, total, own, row(6)
  integer :: i, j, step, thread, threads
  allocate (u(6, 24), v(6, 24))
  !$omp parallel do default(shared) private(i) &
  !$omp& schedule(guided)
  do j = 1, 24
    do i = 1, 6
      u(i, j) = x(mod(i*j, 8) + 1) + 0.01d0*j
    end do
  end do
  !$omp parallel private(step)
  !$omp workshare
  v = u
  !$omp end workshare
  do step = 1, 2
    call diffuse(x(1), u, v)
    call diffuse(x(2), v, u)
  end do
  !$omp end parallel
  !$AD MULTITHREAD_ADJ atomic(u)
  !$omp parallel do private(work)
  do j = 2, 24 ! explains: runs on threads
    work = u(1:mod(j, 5) + 1, j - 1)**2
    v(3, j) = v(3, j) + 0.1d0*sum(work)*work(1)
  end do
  bins = 0
  peak = 0
  product = 1
  !$omp parallel do private(f, row) reduction(+:bins) reduction(max:peak) reduction(*:product)
  do j = 1, 24
    row = u(:, j)*x(3:8)
    call flux(row(2), v(3, mod(5*j, 24) + 1), f)
    bins(mod(j, 3) + 1) = bins(mod(j, 3) + 1) + f
    peak = max(peak, sum(row))
    product = product*(1 + 0.01d0*f)
  end do
  total = 0
  thread = 0
  threads = 1
  !$omp parallel private(own, j) firstprivate(thread, threads)
  !$ thread = omp_get_thread_num()
  !$ threads = omp_get_num_threads()
  own = 0
  do j = thread + 1, 24, threads
    own = own + u(2, j)*v(4, 25 - j)
  end do
  !$omp atomic
  total = total + own
  !$omp end parallel
  y = [bins(1) - bins(2)*bins(3), peak, product, total]
end subroutine
