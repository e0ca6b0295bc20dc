// Copies and fills as loops over elements, where the library would move bytes.
#if defined _STL_ALGOBASE_H && !defined ADJOIN_MODELS_STD_ALGORITHM_HPP
#define ADJOIN_MODELS_STD_ALGORITHM_HPP

namespace adjoin_models
{

template <class T>
using IfPlain =
    typename std::enable_if<std::is_trivially_copyable<T>::value && std::is_copy_assignable<T>::value,
                            T *>::type;

template <class Tag, class T>
IfPlain<T> std_copy_move_copy_m(Tag * /*unused*/, const T *first, const T *last, T *to)
{
    const std::ptrdiff_t count = last - first;
    for (std::ptrdiff_t i = 0; i < count; i++)
        to[i] = first[i];
    return to + count;
}

template <class Tag, class T>
IfPlain<T> std_copy_move_backward_copy_move_b(Tag * /*unused*/, const T *first, const T *last, T *end)
{
    const std::ptrdiff_t count = last - first;
    T *to = end - count;
    for (std::ptrdiff_t i = count - 1; i >= 0; i--)
        to[i] = first[i];
    return to;
}

template <class T, class Value>
typename std::enable_if<std::is_arithmetic<Value>::value>::type std_fill_a1(T *first, T *last,
                                                                            const Value &value)
{
    const Value same = value;
    const std::ptrdiff_t count = last - first;
    for (std::ptrdiff_t i = 0; i < count; i++)
        first[i] = same;
}

} // namespace adjoin_models

#endif
