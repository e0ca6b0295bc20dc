C     A Fourier transform takes the caller's real array as complex.
      SUBROUTINE TOP(X, Y)
      REAL*8 X(8), Y(4), SIGNAL(8)
      DO 10 I = 1, 8
         SIGNAL(I) = X(I)*COS(0.3D0*X(9-I))
   10 CONTINUE
      CALL FFT4(SIGNAL)
      DO 20 I = 1, 4
         Y(I) = (SIGNAL(2*I-1)**2 + SIGNAL(2*I)**2)/4
   20 CONTINUE
      END

      SUBROUTINE FFT4(Z)
      COMPLEX*16 Z(0:3), T, W
      T = Z(1)
      Z(1) = Z(2)
      Z(2) = T
      DO 20 M = 1, 2
         W = (1, 0)
         DO 20 K = 0, M - 1
            DO 10 I = K, 3, 2*M
               T = W*Z(I+M)
               Z(I+M) = Z(I) - T
   10       Z(I) = Z(I) + T
   20 W = W*(0., -1.)
      END
