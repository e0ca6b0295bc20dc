/* Older Makefiles compile this. adStack.c has all that it held. */
typedef int adBuffer_is_empty;
