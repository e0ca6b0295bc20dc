C     Functions, intrinsics and subroutines with alternate returns as
C     arguments, passed on through routines that have no interface.
      SUBROUTINE TOP(X, Y)
      DOUBLE PRECISION X(8), Y(4), SIMP, BUMP, TWOWAY
      EXTERNAL BUMP, CLIP
      INTRINSIC DSIN
      Y(1) = SIMP(BUMP, X(1), X(2))
      Y(2) = TWOWAY(DSIN, BUMP, X(3), X(4) + 1.0D0)
      Y(3) = X(5)*BUMP(X(6))
      CALL APPLY(CLIP, X(5), Y(4))
      END

      DOUBLE PRECISION FUNCTION TWOWAY(F, G, A, B)
      DOUBLE PRECISION F, G, A, B, SIMP
      EXTERNAL F, G
      TWOWAY = SIMP(F, A, B)*SIMP(G, B, A)
      END

      DOUBLE PRECISION FUNCTION SIMP(F, A, B)
      DOUBLE PRECISION F, A, B
      SIMP = (B - A)*(F(A) + 4*F((A + B)/2) + F(B))/6
      END

      DOUBLE PRECISION FUNCTION BUMP(T)
      DOUBLE PRECISION T
      BUMP = EXP(-T*T)
      END

      SUBROUTINE APPLY(STEP, V, S)
      DOUBLE PRECISION V(4), S
      EXTERNAL STEP
      S = 1.0D0
      DO 10 I = 1, 4
         CALL STEP(I, *10, S, V(I), *20)
         S = S*V(I)
   10 CONTINUE
   20 S = S*V(I)
      END

      SUBROUTINE CLIP(I, *, S, T, *)
      DOUBLE PRECISION S, T
      S = S + SIN(T)
      RETURN I - 1
      END
