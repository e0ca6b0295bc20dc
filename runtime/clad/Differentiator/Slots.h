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

template <class... T> struct Types {
};
template <std::size_t... I> struct Indices {
};
template <std::size_t N, std::size_t... I> struct Count : Count<N - 1, N - 1, I...> {
};
template <std::size_t... I> struct Count<0, I...> : Indices<I...> {
};

// What is left of a type without the pointers and arrays around it.
template <class T> struct Strip {
    using type = T;
};
template <class T> using Core = typename Strip<typename std::decay<T>::type>::type;
template <class T> struct Strip<T *> : Strip<Core<T>> {
};
template <class T> struct Strip<array_ref<T>> : Strip<Core<T>> {
};
template <class T> struct Strip<array<T>> : Strip<Core<T>> {
};
template <class T> struct Strip<matrix<T>> : Strip<Core<T>> {
};

// Whether some selection of the parameters has slots of these types.
template <class Parameters, class Given> struct Fits : std::is_same<Given, Types<>> {
};
template <class P, class... Ps, class G, class... Gs>
struct Fits<Types<P, Ps...>, Types<G, Gs...>>
    : Fits<Types<Ps...>,
           typename std::conditional<std::is_same<P, G>::value || std::is_base_of<P, G>::value ||
                                         std::is_void<G>::value || std::is_same<G, std::nullptr_t>::value,
                                     Types<Gs...>, Types<G, Gs...>>::type> {
};

// The slot of a parameter of this type.
template <class Parameter> struct Slot {
    static void *of(std::nullptr_t)
    {
        return nullptr;
    }

    template <class T> static void *of(T *pointer)
    {
        return pointer;
    }

    template <class T> static void *of(array_ref<T> elements)
    {
        return elements.ptr();
    }

    template <class T> static void *of(array<T> &elements)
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

template <class T> void clear_partials(array_ref<T> partials)
{
    for (T &partial : partials)
        partial = T();
}

template <class T> void clear_partials(array<T> &partials)
{
    clear_partials(array_ref<T>(partials));
}

template <class T, std::size_t N> void clear_partials(T (&partials)[N])
{
    clear_partials(array_ref<T>(partials, N));
}

template <class T> void clear_partials(T *const &partial)
{
    clear_partials(array_ref<T>(partial, partial != nullptr));
}

} // namespace detail
} // namespace clad

#endif
