// Derivatives by central differences over five points, for those who call for them by name.
#ifndef ADJOIN_CLAD_NUMERICALDIFF_H
#define ADJOIN_CLAD_NUMERICALDIFF_H

#pragma GCC system_header

#include "Slots.h"
#include "Tape.h"

#include <stdio.h>

namespace numerical_diff
{

using precision = double;

// The fifth root of 11.25 epsilon, at which the errors of truncation and rounding balance.
constexpr precision default_step = 1.200932366137384e-3;

// Gives argument `index`, moved by `multiplier` steps if it is the `chosen` one, and then sets `step` if that
// is zero. Of an array of `length` it moves one `element`. Users overload it for their own types.
template <class Type, class = typename std::enable_if<std::is_arithmetic<Type>::value>::type>
Type updateIndexParamValue(Type argument, std::size_t index, std::size_t chosen, int multiplier,
                           precision &step, std::size_t /*length*/ = 0, std::size_t /*element*/ = 0)
{
    if (index != chosen)
        return argument;
    step = step != 0 ? step : std::is_integral<Type>::value ? 1 : default_step;
    return static_cast<Type>(argument + multiplier * step);
}

// The caller's array, or a copy of it with one element moved.
template <class Type> struct MovedArray {
    Type *given;
    clad::array<typename std::remove_cv<Type>::type> copy;

    operator Type *() const
    {
        return copy.size() ? copy.ptr() : given;
    }
};

template <class Type, class = typename std::enable_if<std::is_arithmetic<Type>::value>::type>
MovedArray<Type> updateIndexParamValue(Type *argument, std::size_t index, std::size_t chosen, int multiplier,
                                       precision &step, std::size_t length = 0, std::size_t element = 0)
{
    MovedArray<Type> moved = {argument, decltype(moved.copy)(argument, index == chosen ? length : 0)};
    if (moved.copy.size())
        moved.copy.ptr()[element] = updateIndexParamValue(argument[element], 0, 0, multiplier, step);
    return moved;
}

template <class Fn, class Return, std::size_t... Index, class... Arg>
void difference_each(Fn &function, clad::tape<clad::array_ref<Return>> &partials, bool prints_errors,
                     clad::detail::Indices<Index...>, Arg &...arguments)
{
    static const int multipliers[] = {1, -1, 2, -2, 3, -3};
    for (std::size_t chosen = 0; chosen < partials.size() && chosen < sizeof...(Arg); chosen++)
        for (std::size_t element = 0, length = partials[chosen].size(); element < length; element++) {
            precision step = 0, at[6] = {};
            for (int i = 0; i < (prints_errors ? 6 : 4); i++)
                at[i] = function(updateIndexParamValue(arguments, Index, chosen, multipliers[i], step, length,
                                                       element)...);
            const precision near = at[0] - at[1], far = at[2] - at[3];
            partials[chosen].ptr()[element] = static_cast<Return>((8 * near - far) / (12 * step));
            if (prints_errors)
                printf("argument %zu, element %zu: truncation %g, rounding %g\n", chosen, element,
                       __builtin_fabs((at[4] - at[5] - 4 * far + 5 * near) / (60 * step)),
                       __builtin_fabs(1.5 * __DBL_EPSILON__ * at[0] / step));
        }
}

// Overwrites the partial derivatives, of which each argument has an array.
template <class Fn, class Return, class... Arg>
void central_difference(Fn function, clad::tape<clad::array_ref<Return>> &partials, bool prints_errors,
                        Arg &&...arguments)
{
    difference_each(function, partials, prints_errors, clad::detail::Count<sizeof...(Arg)>(), arguments...);
}

} // namespace numerical_diff

#endif
