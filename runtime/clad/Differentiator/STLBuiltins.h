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
    template <std::size_t... Index> static void clear(Tuple &tuple, Indices<Index...>)
    {
        const int each[] = {0, (clear_part(std::get<Index>(tuple), 0), 0)...};
        (void)each;
    }

    static void clear(Tuple &tuple)
    {
        clear(tuple, Count<std::tuple_size<Tuple>::value>());
    }
};

template <class First, class Second>
struct Zero<std::pair<First, Second>> : ZeroOfParts<std::pair<First, Second>> {
};
template <class... Type> struct Zero<std::tuple<Type...>> : ZeroOfParts<std::tuple<Type...>> {
};

} // namespace detail
} // namespace clad

#endif
