// Zeros for the adjoints of objects. Users may overload both functions in namespace clad.
#ifndef ADJOIN_CLAD_ZEROS_H
#define ADJOIN_CLAD_ZEROS_H

#pragma GCC system_header

#include <cstddef>
#include <type_traits>
#include <utility>

namespace clad
{

template <class T> void zero_init(T &value);

// An argument of this type finds the overloads that users declare after this header.
template <class T> struct ToOverload {
    T &value;

    operator T &() const
    {
        return value;
    }
};

namespace detail
{

template <class T> auto clear_part(T &part, int) -> decltype(zero_init(ToOverload<T>{part}))
{
    return zero_init(ToOverload<T>{part});
}

template <class T> void clear_part(T &part, long)
{
    zero_init(part);
}

template <class T, class = void> struct Zero {
    static_assert(std::is_trivially_copyable<T>::value && !std::is_polymorphic<T>::value,
                  "overload clad::zero_init for this class, to clear its reals and keep its shape");

    static void clear(T &value)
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

template <class T, std::size_t N> struct Zero<T[N]> : ZeroOfEach<T[N]> {
};
template <class T> struct Zero<T, decltype(void(std::declval<T &>().begin()))> : ZeroOfEach<T> {
};

// Eigen's matrices declare iterators that they cannot have.
template <class T> auto clear_whole(T &matrix, int) -> decltype(void(matrix.setZero()))
{
    matrix.setZero();
}

template <class T> void clear_whole(T &value, long)
{
    Zero<T>::clear(value);
}

} // namespace detail

template <class T> void zero_init(T &value)
{
    detail::clear_whole(value, 0);
}

template <class T> T zero_like(const T &model)
{
    T zero(model);
    detail::clear_part(zero, 0);
    return zero;
}

} // namespace clad

#endif
