C     An integrator carves its work array by offsets kept in COMMON, and
C     hands a procedure on; also in the other language.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), RWORK(20)
      EXTERNAL CHAIN
      COMMON /LAYOUT/ LRATE, LSLOPE, LTRIAL
      LRATE = 3
      LSLOPE = LRATE + 4
      LTRIAL = LSLOPE + 8
      RWORK(1) = 0.1D0
      DO 10 I = 1, 4
         Y(I) = X(I)
         RWORK(LRATE+I-1) = X(I+4)
   10 CONTINUE
      DO 20 I = 1, 3
         CALL HEUN(CHAIN, 4, Y, RWORK, RWORK(LRATE), RWORK(LSLOPE),
     &             RWORK(LTRIAL))
         RWORK(1) = RWORK(1)/(1.0D0 + RWORK(LSLOPE+5)**2)
   20 CONTINUE
      END

      SUBROUTINE HEUN(F, N, U, H, PAR, SLOPE, TRIAL)
      DOUBLE PRECISION U(N), H, PAR(*), SLOPE(N,2), TRIAL(N)
      EXTERNAL F
      CALL F(N, U, PAR, SLOPE)
      DO 10 I = 1, N
   10 TRIAL(I) = U(I) + H*SLOPE(I,1)
      CALL F(N, TRIAL, PAR, SLOPE(1,2))
      DO 20 I = 1, N
   20 U(I) = U(I) + H*(SLOPE(I,1) + SLOPE(I,2))/2
      END

      SUBROUTINE CHAIN(N, U, RATE, DU)
      DOUBLE PRECISION U(0:N-1), RATE(0:*), DU(0:*)
      DO 10 I = 0, N - 1
   10 DU(I) = RATE(I)*U(I)*(1 - U(MOD(I+1,N)))
      END
