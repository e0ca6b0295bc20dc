C     Updates other, builds a profile from it, and takes logarithms.
      SUBROUTINE SUB1(first, other, third, y)
      IMPLICIT NONE
      INCLUDE 'profile.inc'
      DOUBLE PRECISION first, other, third, y(n), out, G
      INTEGER i
      out = first*other + 3.0*third
      other = G(out)
      least = 0.1*third
      DO 10 i = 1, n
         z(i) = i*other - first
         y(i) = 0
         IF (z(i) .LT. least) GOTO 10
         y(i) = LOG(z(i))
   10 CONTINUE
      END
