// How a request finds its row in the table that adjoin writes (src/clad/table.c).
#ifndef ADJOIN_CLAD_ANSWERS_H
#define ADJOIN_CLAD_ANSWERS_H

#pragma GCC system_header

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace clad
{
namespace detail
{

// Numbered as in src/clad/request.h.
enum Kind { Tangent, Partials, Gradient, Jacobian, Hessian, Estimate };

struct Asked {
    int line;
    unsigned options;
    const char *selection; // null unless it is text
    long position;         // -1 unless it is a number
    const void *type;      // the tag of what `pointer` leads to: a pointer to a function or a method
    const void *pointer;
};

struct Answer {
    int first_line, last_line;
    Kind kind;
    unsigned options;
    const char *selection;
    long position;
    bool (*is_for)(const Asked &); // null where the rest leaves no doubt
    void (*code)();                // null past the last row
    const char *text;
};

[[noreturn]] inline void fail(const char *message)
{
    fprintf(stderr, "adjoin: %s\n", message);
    abort();
}

template <class Type> const void *tag_of(const Type &)
{
    static char tag;
    return &tag;
}

template <class Pointer, Pointer function> bool is_function(const Asked &asked)
{
    return asked.type == tag_of(function) && *static_cast<const Pointer *>(asked.pointer) == function;
}

inline const char *text_of(const char *selection)
{
    return selection;
}

inline long position_of(const char *)
{
    return -1;
}

template <class Integer> const char *text_of(Integer)
{
    return nullptr;
}

template <class Integer> long position_of(Integer selection)
{
    return static_cast<long>(selection);
}

inline bool is_same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

// The derivatives see the user's objects through types of their own, so the compiler must not learn which
// code is called.
template <class Type> Type *hidden(Type *pointer)
{
    __asm__("" : "+r"(pointer));
    return pointer;
}

inline const Answer *find_answer(const Answer *rows, Kind kind, const Asked &asked)
{
    for (const Answer *row = hidden(rows); row->code; row++)
        if (row->first_line <= asked.line && asked.line <= row->last_line && row->kind == kind &&
            row->options == asked.options && row->position == asked.position &&
            is_same_text(row->selection, asked.selection) && (!row->is_for || row->is_for(asked)))
            return row;
    fprintf(stderr, "adjoin: the request on line %d is not one that adjoin saw when it read the source\n",
            asked.line);
    fail("a request's function and selection must be constant, and must not depend on the compiler");
}

} // namespace detail
} // namespace clad

#endif
