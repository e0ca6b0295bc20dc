C     DATA fills an array through EQUIVALENCE; old forms of declaration.
      SUBROUTINE TOP(X, Y)
      REAL*8 X(8), Y(4), CONST(2), A, B, HALF/0.5D0/
      REAL*8 W(3)
      INTEGER*4 BITS(4)
      INTEGER*2 K
      LOGICAL*1 ODD
      CHARACTER*1 NAME(2)*3
      EQUIVALENCE (CONST(1), BITS(1)), (CONST(2), B)
      DATA BITS(1), BITS(2) /0, 1073217536/
      DATA NAME /'ONE', 'TWO'/
      B = 2.5D0
      A = CONST(1)
      DO 10 K = 1, 3
         ODD = MOD(K, 2) .EQ. 1 .XOR. NAME(2) .EQ. 'ONE'
         W(K) = X(K)**A*DFLOAT(K) + X(K+3)*-B
         IF (ODD) W(K) = W(K)*HALF*DERF(X(7))
   10 Y(K) = W(K)*DREAL(DCMPLX(X(8), W(1))**2)/10
      Y(4) = DNINT(X(1))*X(2) + IDINT(3*X(3))*DSINH(X(4))**-2
      END
