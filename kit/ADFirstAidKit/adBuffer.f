C     Older Makefiles compile this. adStack.c has all that it held.
