! A tree that owns polymorphic children and strings is copied, assigned from a part of itself, and grown.
module expression_trees
  implicit none
  type, abstract :: term
    character(:), allocatable :: label
  end type term
  type, extends(term) :: leaf
    real(8), allocatable :: values(:)
  end type leaf
  type, extends(term) :: pair
    real(8) :: weight = 0.5d0
    class(term), allocatable :: left, right
  end type pair
  type box
    class(term), allocatable :: content
  end type box
contains
  recursive function evaluate(t) result(value)
    class(term), intent(in) :: t
    real(8) :: value
    value = 0
    select type (t)
    type is (leaf)
      value = sum(t%values**2)*lbound(t%values, 1)
    type is (pair)
      value = t%weight*sin(evaluate(t%left))*evaluate(t%right)
    end select
    if (allocated(t%label)) value = value*len(t%label)
  end function evaluate
  function joined(a, b, weight) result(t)
    class(term), intent(in) :: a, b
    real(8), intent(in) :: weight
    type(pair) :: t
    t%weight = weight
    allocate (t%left, source=a)
    allocate (t%right, source=b)
  end function joined
end module expression_trees
subroutine top(x, y)
  use expression_trees
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(leaf) :: a, b
  type(pair) :: p, q
  type(box) :: boxes(2)
  class(term), allocatable :: held, blank
  allocate (a%values(2:3), source=x(1:2))
  a%label = 'ab'
  b = a
  b%values = b%values*x(3:4)
  p = joined(a, b, x(5))
  q = joined(p, a, x(6))
  p = q
  q%weight = x(7)
  y(1) = evaluate(p) + evaluate(q)
  allocate (boxes(1)%content, source=q)
  allocate (boxes(2)%content, source=b)
  call move_alloc(p%left, held)
  call move_alloc(boxes(2)%content, p%left)
  boxes(2) = boxes(1)
  deallocate (boxes(1)%content)
  y(2) = evaluate(boxes(2)%content)*x(8)
  y(3) = evaluate(held) + evaluate(p)
  allocate (blank, mold=held)
  y(4) = x(1)
  if (same_type_as(blank, q) .and. extends_type_of(held, blank) .and. .not. same_type_as(held, p%left)) then
    select type (blank)
    type is (pair)
      y(4) = blank%weight*x(2)*y(3)
    end select
  end if
end subroutine top
