! Allocatables and pointers whose bounds change, are asked for late, or outlast the array.
module shapes
    implicit none
    integer :: gn = 3
contains
    subroutine grow()
        gn = gn + 1
    end subroutine
    real(8) function regrown(n, x) result(s)
        integer :: n, i, k
        real(8) :: x(8)
        real(8), allocatable :: t(:), q(:)
        s = 0
        allocate(t(0:n-1))
        do i = 0, n-1
            t(i) = x(mod(i,8)+1)
        end do
        do k = 1, 4
            q = t(k:n-1:2)
            s = s + sum(q*q) * lbound(q,1) + t(lbound(t,1)) * 0.1d0
            if (k == 2) t = [t, s*0.1d0]
            if (k == 3) then
                t = t(1:n) * 0.5d0
            end if
        end do
        s = s + t(1)*size(t)
    end function
    real(8) function repointed(n, x) result(s)
        integer :: n, i, j, k
        real(8) :: x(8)
        real(8), target :: a(-1:n, 2:5)
        real(8), pointer :: p(:), r(:,:), z(:)
        do j = 2, 5
            do i = -1, n
                a(i,j) = x(mod(i+j,8)+1) * j * 0.2d0
            end do
        end do
        s = 0
        k = 2
        p => a(:, k)
        k = 4
        r(0:, 3:) => a(n:0:-2, 5:2:-1)
        z => null()
        do i = 1, 3
            s = s + p(i) * r(i-1, 3+i) * ubound(r,1)
            if (associated(z)) s = s + z(1) * z(2)
            z => p
            p => a(i, :)
            r(i, 4) = s * 0.1d0
        end do
        z(-2:) => a(3:2, 2)
        s = s + lbound(z,1) * x(1) + ubound(z,1) * x(2) + size(z) + sum(a*a)*0.01d0
    end function
    real(8) function bounds_that_change(n, x) result(s)
        integer :: n, i, m
        real(8) :: x(8)
        real(8), allocatable :: t(:,:)
        real(8), pointer :: u(:), v(:)
        s = 0
        gn = 3
        m = 2
        do i = 1, 3
            allocate(t(m:gn, -1:i))
            call grow()
            m = m - 1
            t = x(i)
            t(:, 0) = x(1:size(t,1)) * t(:, 1)
            s = s + sum(t*t) * 0.01d0 * lbound(t,1) + t(ubound(t,1), 0)
            deallocate(t)
        end do
        allocate(u(n))
        v => u(2:)
        u = x(3)
        v(1:2) = v(2:3) * x(1:2)
        u(3:n) = v(1:n-2) * u(1:n-2)
        s = s + sum(u*u) * 0.1d0
        deallocate(u)
    end function
    real(8) function emptied(n, x) result(s)
        integer :: n, i, ierr
        real(8) :: x(8), c
        real(8), allocatable :: t(:), e(:)
        s = 0
        allocate(t(n), e(5:-n), stat=ierr)
        if (ierr /= 0) return
        t = x(2)
        do i = 1, n
            if (t(i) > 1d0) then
                c = t(i) * x(1)
            else
                c = 0.5d0 * t(max(i-1,1))
            end if
            t(min(i+1,n)) = sin(c) + 0.4d0
            t(i) = 0.3d0
            s = s + c * c
        end do
        s = s + size(e) + lbound(e,1) * x(1) + sum(e)
        e = t(1:0)
        e = t(2:3)
        s = s + e(1) * x(4)
        deallocate(t)
        if (allocated(t)) s = 0
        if (.not. allocated(e)) s = 0
    end function
end module
subroutine top(x, y)
    use shapes
    real(8) :: x(8), y(4)
    integer, volatile :: n = 9
    integer :: m
    m = n
    y(1) = regrown(m, x)
    y(2) = repointed(m, x)
    y(3) = bounds_that_change(m, x)
    y(4) = emptied(m, x)
end
