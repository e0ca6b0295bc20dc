! Free form with old habits: a SEQUENCE type in COMMON, declared twice, and externals with interface blocks.
SUBROUTINE Top(X, Y)
  IMPLICIT REAL(8) (a-h, o-z)
  DIMENSION :: x(8), y(4)
  TYPE gas
    SEQUENCE
    REAL(8) :: p, t
  END TYPE
  TYPE(gas) :: inlet
  COMMON /flow/ inlet, ratio
  INTERFACE compress
    FUNCTION stages(work, loss) RESULT(t)
      REAL(8), INTENT(in) :: work(:)
      REAL(8), OPTIONAL :: loss
      REAL(8) :: t(SIZE(work))
    END FUNCTION
  END INTERFACE
  inlet = gas(x(1), x(2)); ratio = 1 + x(3)
  y(1:2) = compress(x(4:5)); y(3:4) = comp&
    &ress(x(6:7), & ! the second spool
    ! is less efficient
    loss=x(8))
  IF (inlet%p <= 0) GO TO 99
  y = y/inlet%p
99 END SUBROUTINE

FUNCTION stages(work, loss) RESULT(t)
  REAL(8), INTENT(in) :: work(:)
  REAL(8), OPTIONAL :: loss
  REAL(8) :: t(SIZE(work)), ratio
  TYPE gas
    SEQUENCE
    REAL(8) :: p, t
  END TYPE
  TYPE(gas) :: state
  COMMON /flow/ state, ratio
  DO i = 1, SIZE(work)
    state%p = state%p*SQRT(ratio)
    state%t = state%t + work(i)*ratio**0.286
    IF (PRESENT(loss)) state%t = state%t*(1 + loss/10)
    t(i) = state%t
  END DO
END
