C     One COMMON block whose layouts overlay reals, integers and complex.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), A, B
      REAL R
      LOGICAL L
      COMMON /MIX/ A(2), K, L, B(2)
      A(1) = X(1)
      A(2) = X(2)*X(3)
      K = 2
      L = .TRUE.
      B(1) = X(4)
      B(2) = X(5)
      CALL ZAP
      CALL S(X(6))
      Y(1) = A(1)*B(1)
      Y(2) = A(2)*B(2)
      CALL T(Y(3), X(7))
      Y(4) = B(2)*X(8)
      END
      SUBROUTINE ZAP
      DOUBLE PRECISION W
      COMMON /MIX/ W(5)
      W(1) = W(1)*W(5)
      W(4) = SIN(W(4))
      END
      SUBROUTINE S(T)
      DOUBLE PRECISION T, P, Q, U
      COMMON /MIX/ P, Q, N(2), U(2)
      U(N(1)) = U(N(1))*P*T
      Q = Q**2
      END
      SUBROUTINE T(R, V)
      DOUBLE PRECISION R, V, D
      COMPLEX*16 Z
      COMMON /MIX/ Z, D(3)
      R = ABS(Z*V)*D(3)
      END
