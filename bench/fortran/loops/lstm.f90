! Prediction loss of a stack of LSTM cells with diagonal weights. n = layers, steps, width.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(n(3), n(2)), x(n(3), *)
  real(8), intent(out) :: y
  real(8) :: hidden(n(3), n(1)), cell(n(3), n(1)), input(n(3)), guess(n(3)), total, mass, shift
  integer :: width, outer, i, l, t
  width = n(3)
  outer = 8*n(1)
  do l = 1, n(1)
    do i = 1, width
      hidden(i, l) = 0
      cell(i, l) = 0
    end do
  end do
  total = 0
  do t = 1, n(2) - 1
    do i = 1, width
      input(i) = p(i, t)*x(i, outer + 1)
    end do
    do l = 1, n(1)
      call advance(width, x(1, 8*l - 7), input, hidden(1, l), cell(1, l))
      do i = 1, width
        input(i) = hidden(i, l)
      end do
    end do
    mass = 0
    do i = 1, width
      guess(i) = input(i)*x(i, outer + 2) + x(i, outer + 3)
      mass = mass + exp(guess(i))
    end do
    shift = log(mass + 2)
    do i = 1, width
      total = total + p(i, t + 1)*(guess(i) - shift)
    end do
  end do
  y = -total/((n(2) - 1)*width)
end subroutine

subroutine advance(width, w, input, hidden, cell)
  implicit none
  integer, intent(in) :: width
  real(8), intent(in) :: w(width, 8), input(width)
  real(8), intent(inout) :: hidden(width), cell(width)
  real(8) :: forget, admit, emit, change
  integer :: i
  do i = 1, width
    forget = sigmoid(input(i)*w(i, 1) + w(i, 5))
    admit = sigmoid(hidden(i)*w(i, 2) + w(i, 6))
    emit = sigmoid(input(i)*w(i, 3) + w(i, 7))
    change = tanh(hidden(i)*w(i, 4) + w(i, 8))
    cell(i) = cell(i)*forget + admit*change
    hidden(i) = emit*tanh(cell(i))
  end do
contains
  real(8) function sigmoid(v)
    real(8), intent(in) :: v
    sigmoid = 1/(1 + exp(-v))
  end function
end subroutine
