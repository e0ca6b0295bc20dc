"""Random loop nests over arrays whose sizes are known only at run time, in C or Fortran."""
