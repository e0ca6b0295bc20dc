// Clad's interface to adjoin: see docs/clad.md.
//
// A request only looks its derivative up. `adjoin -compile` finds the requests in a source, and has the
// compiler read their answers after it. No name here is a single capital, which numerical code has as macros.
#ifndef ADJOIN_CLAD_DIFFERENTIATOR_H
#define ADJOIN_CLAD_DIFFERENTIATOR_H

#include "BuiltinDerivatives.h"
#include "CladFunction.h"
#include "NumericalDiff.h"
#include "Zeros.h"

// Programs that were written for Clad count on these.
#include <cassert>
#include <cmath>
#include <cstring>

namespace clad
{

// The template arguments of a request, which are combined bit by bit. src/clad/request.h has the same.
enum order : unsigned { first = 1, second, third };
enum opts : unsigned {
    vector_mode = 1U << 8,
    diagonal_only = 1U << 9,
    // The rest change nothing.
    immediate_mode = 0,
    use_enzyme = 0,
    enable_tbr = 0,
    disable_tbr = 0,
    enable_va = 0,
    disable_va = 0,
    enable_ua = 0,
    disable_ua = 0,
};

namespace detail
{

constexpr unsigned combined()
{
    return 0;
}

template <class... Rest> constexpr unsigned combined(unsigned option, Rest... rest)
{
    return option | combined(rest...);
}

// The answers define this. Like all that leads to it, it is private to the translation unit.
template <class> static const Answer *answers();

template <Kind Which, class Fn, class Selection>
static Derivative<Which, Fn> look_up(Fn &callable, unsigned options, Selection selection, int line)
{
#ifndef ADJOIN_COMPILING
    static_assert(!sizeof(Fn *),
                  "this source asks for a derivative, so adjoin must compile it: put `adjoin "
                  "-compile` before the compiler's command, or set CMAKE_CXX_COMPILER_LAUNCHER");
#endif
    auto pointer = Callable<Fn>::pointer(callable);
    const Asked asked = {line,    options, text_of(selection), position_of(selection), tag_of(pointer),
                         &pointer};
    return Derivative<Which, Fn>(find_answer(answers<void>(), Which, asked), Callable<Fn>::object(callable));
}

template <Kind Which, class Fn> struct Requested {
    using Bare = typename std::remove_reference<Fn>::type;
    using type = Derivative<Which, Bare>;
    static_assert(std::is_reference<Fn>::value || !std::is_class<Fn>::value || std::is_empty<Fn>::value,
                  "a derivative keeps the address of its functor or lambda, so put that in a variable first");
};

} // namespace detail

#define ADJOIN_DEFINE_REQUEST(name, kind)                                                                    \
    template <unsigned... Options, class Fn, class Selection = const char *>                                 \
    static typename detail::Requested<kind, Fn>::type name(Fn &&callable, Selection selection = nullptr,     \
                                                           int line = __builtin_LINE())                      \
    {                                                                                                        \
        return detail::look_up<kind>(callable, detail::combined(Options...), selection, line);               \
    }

ADJOIN_DEFINE_REQUEST(differentiate,
                      (detail::combined(Options...) & vector_mode ? detail::Partials : detail::Tangent))
ADJOIN_DEFINE_REQUEST(gradient, detail::Gradient)
ADJOIN_DEFINE_REQUEST(jacobian, detail::Jacobian)
ADJOIN_DEFINE_REQUEST(hessian, detail::Hessian)
ADJOIN_DEFINE_REQUEST(estimate_error, detail::Estimate)

#undef ADJOIN_DEFINE_REQUEST

} // namespace clad

#endif
