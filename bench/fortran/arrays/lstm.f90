! Prediction loss of a stack of LSTM cells with diagonal weights. n = layers, steps, width.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(n(3), n(2)), x(n(3), 8*n(1) + 3)
  real(8), intent(out) :: y
  real(8) :: hidden(n(3), n(1)), cell(n(3), n(1)), input(n(3)), guess(n(3)), total
  integer :: outer, l, t
  outer = 8*n(1)
  hidden = 0
  cell = 0
  total = 0
  do t = 1, n(2) - 1
    input = p(:, t)*x(:, outer + 1)
    do l = 1, n(1)
      call advance(x(:, 8*l - 7:8*l), input, hidden(:, l), cell(:, l))
      input = hidden(:, l)
    end do
    guess = input*x(:, outer + 2) + x(:, outer + 3)
    total = total + dot_product(p(:, t + 1), guess - log(sum(exp(guess)) + 2))
  end do
  y = -total/((n(2) - 1)*n(3))
contains
  elemental real(8) function sigmoid(v)
    real(8), intent(in) :: v
    sigmoid = 1/(1 + exp(-v))
  end function

  subroutine advance(w, input, hidden, cell)
    real(8), intent(in) :: w(:, :), input(:)
    real(8), intent(inout) :: hidden(:), cell(:)
    cell = cell*sigmoid(input*w(:, 1) + w(:, 5)) + sigmoid(hidden*w(:, 2) + w(:, 6))*tanh(hidden*w(:, 4) + w(:, 8))
    hidden = sigmoid(input*w(:, 3) + w(:, 7))*tanh(cell)
  end subroutine
end subroutine
