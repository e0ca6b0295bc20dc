C     DATA with repeats, implied DOs, substrings and components, and
C     BLOCK DATA under another layout of its block.
      PROGRAM DATAS
      CALL SHOW
      END

      SUBROUTINE SHOW
      IMPLICIT DOUBLE PRECISION (A-H), INTEGER (Z)
      PARAMETER (N = 3, HALF = 1/2D0)
      DIMENSION A(0:N, 2), Z(6), KEY(4)
      CHARACTER*6 WORD, WORDS(2)
      TYPE PAIR
        INTEGER I(2)
        REAL R
      END TYPE
      TYPE(PAIR) P, Q(2)
      COMMON /SHARED/ C(4), M
      EQUIVALENCE (KEY(3), Z(1))
      DATA (A(I, 2), I = N, 0, -1) /N*HALF, -2/, A(0, 1) /1/
      DATA ((A(I, J), I = 1, N), J = 1, 1) /2*-1.5, 4D0/
      DATA Z(2), Z(1) /2, 1/, Z(3:6) /4*9/, KEY(1), KEY(2) /2*5/
      DATA WORD(1:2), WORD(3:6) /'AB', 'CD'/, WORDS /'ONE', 'TWO'/
      DATA P%I, P%R /1, 2, 3.5/, Q(1) /PAIR(4, 0.5)/
      DATA (Q(2)%I(K), K = 1, 2), Q(2)%R /6, 7, 8/
      PRINT *, A, Z, KEY
      PRINT *, WORD, WORDS, P%I, P%R, Q(1)%I, Q(2)%I, Q(2)%R
      PRINT *, C, M
      END

      BLOCK DATA
      DOUBLE PRECISION U, V(3)
      COMMON /SHARED/ U, V, M
      DATA U, V, M /1, 2, 2*3, 4/
      END
