// adjoin differentiates the standard library with or without this header, which only adds zeros for it.
#ifndef ADJOIN_CLAD_STLBUILTINS_H
#define ADJOIN_CLAD_STLBUILTINS_H

#pragma GCC system_header

#include "BuiltinDerivatives.h"
#include "Slots.h"
#include "Zeros.h"

#include <array>
#include <memory>
#include <tuple>
#include <vector>

namespace clad
{
namespace detail
{

template <class Tuple> struct ZeroOfParts {
    template <std::size_t... I> static void clear(Tuple &tuple, Indices<I...>)
    {
        const int each[] = {0, (clear_part(std::get<I>(tuple), 0), 0)...};
        (void)each;
    }

    static void clear(Tuple &tuple)
    {
        clear(tuple, Count<std::tuple_size<Tuple>::value>());
    }
};

template <class A, class B> struct Zero<std::pair<A, B>> : ZeroOfParts<std::pair<A, B>> {
};
template <class... T> struct Zero<std::tuple<T...>> : ZeroOfParts<std::tuple<T...>> {
};

} // namespace detail
} // namespace clad

#endif
