subroutine greet
  print *, 'hello'
end subroutine
