C     Default REAL and COMPLEX, with old intrinsics; tolerance: 2e-3
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4)
      COMPLEX INDEX, PHASE, REFL
      DIMENSION V(8)
      DO 10 I = 1, 8
   10 V(I) = REAL(X(I))
      INDEX = CMPLX(1. + V(1), .1*V(2))
      PHASE = CEXP((0., .5)*INDEX*V(3))
      REFL = (INDEX - 1)/(INDEX + 1)*PHASE
      Y(1) = CABS(1 + REFL)
      Y(2) = AIMAG(CSQRT(INDEX)*CONJG(PHASE))*V(4)
      Y(3) = REAL(CSIN(REFL) + CCOS(REFL)*V(5))
      Y(4) = ALOG10(1 + V(6))*AMAX1(V(7), .1) + AMIN1(V(8), 5.)**2/2
      END
