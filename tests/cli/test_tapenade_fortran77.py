"""Habits of large Fortran 77 models, of which the command is given only a part."""
from test_tapenade import TapenadeTest

CALLS_FUNCTIONS = """\
      SUBROUTINE TOP(N, X, Y)
      IMPLICIT NONE
      TYPE PAIR
        SEQUENCE
        INTEGER LOW, HIGH
      END TYPE
      INTEGER N
      REAL X, Y
      CHARACTER*4 LABEL
      CHARACTER*3 PADDED
      TYPE(PAIR) LIMITS, P
      EXTERNAL LABEL, PADDED, LIMITS
      P = LIMITS(N)
      Y = X
      IF (LABEL(N) .EQ. 'abcd') Y = Y*X
      IF (PADDED(N) .EQ. 'abc') Y = Y*P%HIGH
      CALL INNER(N, Y)
      END
      SUBROUTINE INNER(N, Y)
      IMPLICIT NONE
      INTEGER N
      REAL Y
      CHARACTER*2 PADDED
      EXTERNAL PADDED
      IF (PADDED(N) .EQ. 'ab') Y = Y*Y
      END
"""
FUNCTIONS = """\
      CHARACTER*4 FUNCTION LABEL(N)
      LABEL = 'abcd'
      END
      CHARACTER*(*) FUNCTION PADDED(N)
      PADDED = 'abcdef'
      END
      FUNCTION LIMITS(N)
      TYPE PAIR
        SEQUENCE
        INTEGER LOW, HIGH
      END TYPE
      TYPE(PAIR) LIMITS
      LIMITS = PAIR(1, N)
      END
      PROGRAM MAIN
      XB = 0
      YB = 1
      CALL TOP_B(3, 2.0, XB, Y, YB)
      PRINT *, XB
      END
"""

SHORT_MEMBERS = """\
      SUBROUTINE TOP(Y)
      PARAMETER (NA = 2, NB = 1)
      COMMON /KNOBS/ A(NA), B(NB), C(0:NB-1)
      Y = A(1)
      DO I = 1, INT(A(2))
        Y = Y*B(I)*C(I-1)
      END DO
      END
"""
SHORT_MEMBERS_MAIN = """\
      COMMON /KNOBS/ A(2), B, C
      COMMON /KNOBS_B/ BB, CB
      A = [2, 1]
      B = 3
      C = 5
      YB = 1
      CALL TOP_B(Y, YB)
      PRINT *, BB, CB
      END
"""


class Fortran77(TapenadeTest):
    def printed(self, source, head, rest):
        self.tapenade("-b", "-head", head, self.write("a.f", source))
        self.run_well("gfortran", "a_b.f", "a.f", self.write("rest.f", rest))
        return [float(word) for word in self.run_well("./a.out").split()]

    def test_external_functions_that_return_strings_and_structures(self):
        self.assertEqual(self.printed(CALLS_FUNCTIONS, "top(y)/(x)", FUNCTIONS), [288])

    def test_external_function_of_a_computed_length(self):
        source = self.write("a.f", CALLS_FUNCTIONS.replace("CHARACTER*3", "CHARACTER*(N)"))
        self.refuse(["-b", "-head", "top(y)/(x)", source], "computed length of the result of 'padded'")

    def test_members_of_common_whose_named_length_is_one(self):
        self.assertEqual(self.printed(SHORT_MEMBERS, "top(y)/(b c)", SHORT_MEMBERS_MAIN), [10, 6])
