! One loop for each way in which the adjoint is vectorised, or can't be.
module kernels
    implicit none
contains
    subroutine smooth(n, u, v)
        integer, intent(in) :: n
        real(8), intent(in) :: u(n)
        real(8), intent(out) :: v(n)
        integer :: i
        v = 0
        do i = 2, n - 1 ! explains: derivative is vectorised explains: 'ub' is gathered
            v(i) = u(i - 1) * u(i) + u(i + 1)
        end do
    end subroutine

    subroutine horner(n, c, t, p)
        integer, intent(in) :: n
        real(8), intent(in) :: c(n), t(n)
        real(8), intent(out) :: p(n)
        real(8) :: s
        integer :: i, j
        do i = 1, n ! explains: in vector lanes
            s = 0
            do j = 1, n
                s = s * t(i) + c(j) ! explains: records 's' in an array
            end do
            p(i) = s
        end do
    end subroutine

    subroutine edges(n, ends, u, r)
        integer, intent(in) :: n, ends(n)
        real(8), intent(in) :: u(n)
        real(8), intent(inout) :: r(n)
        integer :: i
        do i = 1, n ! explains: scattered elements of 'r'
            r(ends(i)) = r(ends(i)) + exp(u(i) - u(ends(i))) / (1 + u(i))
        end do
        do i = 1, n ! explains: several trips may write one element of 'r'
            r(ends(i)) = r(ends(i)) * u(i) ! explains: records what it reads from 'r'
        end do
        do i = 2, n ! explains: that another uses
            r(i) = r(i) + r(i - 1) * u(i)
        end do
    end subroutine
end module

subroutine top(x, y)
    use kernels
    implicit none
    real(8), intent(in) :: x(8)
    real(8), intent(out) :: y(4)
    integer, volatile :: size = 37
    real(8), allocatable :: u(:), v(:), p(:)
    integer, allocatable :: ends(:)
    real(8) :: s
    integer :: i, n
    n = size
    allocate(u(n), v(n), p(n), ends(n))
    do i = 1, n
        u(i) = 0.5d0 * x(mod(i, 8) + 1)
        ends(i) = mod(i * i, n) + 1
    end do
    call smooth(n, u, v)
    call horner(n, v, u, p)
    y(1) = sum(v * v)
    y(2) = p(1) + p(n)
    call edges(n, ends, u, p)
    y(3) = sum(p)
    s = 0
    do i = 1, n ! explains: it gets checkpoints if its records outgrow the budget
        s = sin(s + u(i))
    end do
    y(4) = s
end subroutine
