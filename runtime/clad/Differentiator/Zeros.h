// Zeros for the adjoints of objects. Users may overload both functions in namespace clad.
#ifndef ADJOIN_CLAD_ZEROS_H
#define ADJOIN_CLAD_ZEROS_H

#pragma GCC system_header

#include <cstddef>
#include <type_traits>
#include <utility>

namespace clad
{

template <class Type> void zero_init(Type &value);

// An argument of this type finds the overloads that users declare after this header.
template <class Type> struct ToOverload {
    Type &value;

    operator Type &() const
    {
        return value;
    }
};

namespace detail
{

template <class Type> auto clear_part(Type &part, int) -> decltype(zero_init(ToOverload<Type>{part}))
{
    return zero_init(ToOverload<Type>{part});
}

template <class Type> void clear_part(Type &part, long)
{
    zero_init(part);
}

template <class Type, class = void> struct Zero {
    static_assert(std::is_trivially_copyable<Type>::value && !std::is_polymorphic<Type>::value,
                  "overload clad::zero_init for this class, to clear its reals and keep its shape");

    static void clear(Type &value)
    {
        __builtin_memset(static_cast<void *>(__builtin_addressof(value)), 0, sizeof value);
    }
};

template <class Range> struct ZeroOfEach {
    static void clear(Range &range)
    {
        for (auto &element : range)
            clear_part(element, 0);
    }
};

template <class Type, std::size_t Length> struct Zero<Type[Length]> : ZeroOfEach<Type[Length]> {
};
template <class Type> struct Zero<Type, decltype(void(std::declval<Type &>().begin()))> : ZeroOfEach<Type> {
};

// Eigen's matrices declare iterators that they cannot have.
template <class Type> auto clear_whole(Type &matrix, int) -> decltype(void(matrix.setZero()))
{
    matrix.setZero();
}

template <class Type> void clear_whole(Type &value, long)
{
    Zero<Type>::clear(value);
}

} // namespace detail

template <class Type> void zero_init(Type &value)
{
    detail::clear_whole(value, 0);
}

template <class Type> Type zero_like(const Type &model)
{
    Type zero(model);
    detail::clear_part(zero, 0);
    return zero;
}

} // namespace clad

#endif
