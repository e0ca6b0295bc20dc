// The arguments of a derivative that follow the original's. Each travels as an address, in a *slot*: the
// selection is no part of any type, so only the generated code knows whose adjoint that is.
#ifndef ADJOIN_CLAD_SLOTS_H
#define ADJOIN_CLAD_SLOTS_H

#pragma GCC system_header

#include "Array.h"
#include "Matrix.h"

namespace clad
{
namespace detail
{

template <class... Type> struct Types {
};
template <std::size_t... Index> struct Indices {
};
template <std::size_t Length, std::size_t... Index> struct Count : Count<Length - 1, Length - 1, Index...> {
};
template <std::size_t... Index> struct Count<0, Index...> : Indices<Index...> {
};

// What is left of a type without the pointers and arrays around it.
template <class Type> struct Strip {
    using type = Type;
};
template <class Type> using Core = typename Strip<typename std::decay<Type>::type>::type;
template <class Type> struct Strip<Type *> : Strip<Core<Type>> {
};
template <class Type> struct Strip<array_ref<Type>> : Strip<Core<Type>> {
};
template <class Type> struct Strip<array<Type>> : Strip<Core<Type>> {
};
template <class Type> struct Strip<matrix<Type>> : Strip<Core<Type>> {
};

// Whether some selection of the parameters has slots of these types.
template <class Parameters, class Given> struct Fits : std::is_same<Given, Types<>> {
};
template <class Param, class... Params, class Next, class... Later>
struct Fits<Types<Param, Params...>, Types<Next, Later...>>
    : Fits<Types<Params...>, typename std::conditional<
                                 std::is_same<Param, Next>::value || std::is_base_of<Param, Next>::value ||
                                     std::is_void<Next>::value || std::is_same<Next, std::nullptr_t>::value,
                                 Types<Later...>, Types<Next, Later...>>::type> {
};

// The slot of a parameter of this type.
template <class Parameter> struct Slot {
    static void *of(std::nullptr_t)
    {
        return nullptr;
    }

    template <class Type> static void *of(Type *pointer)
    {
        return pointer;
    }

    template <class Type> static void *of(array_ref<Type> elements)
    {
        return elements.ptr();
    }

    template <class Type> static void *of(array<Type> &elements)
    {
        return elements.ptr();
    }

    static void *of(double &total)
    {
        return &total;
    }
};

// An object's adjoint may be of a derived class.
template <class Object> struct Slot<Object *> {
    static void *of(Object *adjoint)
    {
        return adjoint;
    }
};

inline void clear_partials(std::nullptr_t)
{
}

template <class Type> void clear_partials(array_ref<Type> partials)
{
    for (Type &partial : partials)
        partial = Type();
}

template <class Type> void clear_partials(array<Type> &partials)
{
    clear_partials(array_ref<Type>(partials));
}

template <class Type, std::size_t Length> void clear_partials(Type (&partials)[Length])
{
    clear_partials(array_ref<Type>(partials, Length));
}

template <class Type> void clear_partials(Type *const &partial)
{
    clear_partials(array_ref<Type>(partial, partial != nullptr));
}

} // namespace detail
} // namespace clad

#endif
