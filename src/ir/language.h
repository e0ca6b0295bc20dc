/* The languages of inputs and outputs. */
#ifndef ADJOIN_IR_LANGUAGE_H
#define ADJOIN_IR_LANGUAGE_H

/* LANGUAGE_DEFAULT: an input's is told by its name, and an output's is its input's. */
typedef enum {
    LANGUAGE_DEFAULT,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_FIXED_FORM,
    LANGUAGE_FREE_FORM,
    LANGUAGE_IR,
    LANGUAGE_MATLAB
} Language;

#endif
