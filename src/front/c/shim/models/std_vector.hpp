// std::vector with the standard allocator, as a plain array: one block, and loops over its subscripts. What
// has no model here is the library's, and works on the same three pointers.
#if defined _STL_VECTOR_H && !defined ADJOIN_MODELS_STD_VECTOR_HPP
#define ADJOIN_MODELS_STD_VECTOR_HPP

namespace adjoin_models
{

// A vector of bool is another class altogether.
template <class T, class Result = void>
using IfVector = typename std::enable_if<!std::is_same<T, bool>::value, Result>::type;
template <class T> using Size = IfVector<T, std::size_t>;
template <class T> using Same = typename std::enable_if<true, T>::type;

template <class T> void hold(std::vector<T> &vector, Same<T> *values, std::size_t size, std::size_t capacity)
{
    vector._M_impl._M_start = values;
    vector._M_impl._M_finish = values + size;
    vector._M_impl._M_end_of_storage = values + capacity;
}

template <class T> void destroy_range(T *values, std::size_t first, std::size_t limit)
{
    if (!std::is_trivially_destructible<T>::value)
        for (std::size_t i = first; i < limit; i++)
            values[i].~T();
}

template <class T, class... Value>
void fill_range(T *values, std::size_t first, std::size_t limit, const Value &...value)
{
    for (std::size_t i = first; i < limit; i++)
        ::new (values + i) T(value...);
}

template <class T> Size<T> std_vector_size(const std::vector<T> &vector)
{
    return static_cast<std::size_t>(vector._M_impl._M_finish - vector._M_impl._M_start);
}

template <class T> IfVector<T> std_vector_constructor(std::vector<T> &vector)
{
    vector._M_impl._M_start = vector._M_impl._M_finish = vector._M_impl._M_end_of_storage = nullptr;
}

template <class T>
void std_vector_constructor(std::vector<T> &vector, Size<T> size, const std::allocator<T> & /*unused*/)
{
    T *values = allocated<T>(size);
    fill_range(values, 0, size);
    hold(vector, values, size, size);
}

template <class T, class Count>
typename std::enable_if<std::is_same<Count, Size<T>>::value>::type
std_vector_constructor(std::vector<T> &vector, Count size, const T &value,
                       const std::allocator<T> & /*unused*/)
{
    T *values = allocated<T>(size);
    fill_range(values, 0, size, value);
    hold(vector, values, size, size);
}

template <class T, class Iterator> void copy_into(std::vector<T> &vector, Iterator first, std::size_t size)
{
    T *values = allocated<T>(size);
    for (std::size_t i = 0; i < size; i++)
        ::new (values + i) T(first[static_cast<std::ptrdiff_t>(i)]);
    hold(vector, values, size, size);
}

template <class T, class Iterator>
typename std::enable_if<std::is_same<typename std::iterator_traits<Iterator>::iterator_category,
                                     std::random_access_iterator_tag>::value,
                        IfVector<T>>::type
std_vector_constructor(std::vector<T> &vector, Iterator first, Iterator last,
                       const std::allocator<T> & /*unused*/)
{
    copy_into(vector, first, static_cast<std::size_t>(last - first));
}

template <class T>
IfVector<T> std_vector_constructor(std::vector<T> &vector, std::initializer_list<T> items,
                                   const std::allocator<T> & /*unused*/)
{
    copy_into(vector, items.begin(), items.size());
}

template <class T> IfVector<T> std_vector_constructor(std::vector<T> &vector, const std::vector<T> &other)
{
    copy_into(vector, other.data(), other.size());
}

template <class T> IfVector<T> std_vector_constructor(std::vector<T> &vector, std::vector<T> &&other)
{
    vector._M_impl._M_start = other._M_impl._M_start;
    vector._M_impl._M_finish = other._M_impl._M_finish;
    vector._M_impl._M_end_of_storage = other._M_impl._M_end_of_storage;
    std_vector_constructor(other);
}

template <class T> IfVector<T> std_vector_destructor(std::vector<T> &vector)
{
    destroy_range(vector._M_impl._M_start, 0, vector.size());
    ::operator delete(vector._M_impl._M_start);
}

template <class T>
IfVector<T, std::vector<T> &> std_vector_operator_equal(std::vector<T> &vector, std::vector<T> &&other)
{
    std::vector<T> taken(static_cast<std::vector<T> &&>(other));
    std_vector_destructor(vector);
    std_vector_constructor(vector, static_cast<std::vector<T> &&>(taken));
    return vector;
}

// Moves the first `size` elements to a new block, and lets go of the old one. A user's constructors and
// destructors must see what the library would do: it copies them all first, if moving might throw.
template <class T> void relocate(std::vector<T> &vector, T *values, std::size_t size)
{
    constexpr bool is_safe = std::is_nothrow_move_constructible<T>::value;
    T *old = vector._M_impl._M_start;
    for (std::size_t i = 0; i < size; i++) {
        ::new (values + i) T(std::move_if_noexcept(old[i]));
        if (is_safe && !std::is_trivially_destructible<T>::value)
            old[i].~T();
    }
    if (!is_safe)
        destroy_range(old, 0, size);
    ::operator delete(old);
}

// Pointers into a vector stay good while it has room, so its block is kept if it can be.
template <class T>
IfVector<T, std::vector<T> &> std_vector_operator_equal(std::vector<T> &vector, const std::vector<T> &other)
{
    const std::size_t size = other.size();
    const std::size_t old_size = vector.size();
    if (size > vector.capacity() && !std::is_trivially_copyable<T>::value)
        return std_vector_operator_equal(vector, std::vector<T>(other)); // An element may own `other`.
    if (size > vector.capacity()) {
        std_vector_destructor(vector);
        copy_into(vector, other.data(), size);
        return vector;
    }
    T *values = vector.data();
    const std::size_t kept = std::is_trivial<T>::value || size < old_size ? size : old_size;
    for (std::size_t i = 0; i < kept; i++)
        values[i] = other[i];
    if (!std::is_trivial<T>::value)
        for (std::size_t i = kept; i < size; i++)
            ::new (values + i) T(other[i]);
    destroy_range(values, size, old_size);
    vector._M_impl._M_finish = values + size;
    return vector;
}

template <class T> void std_vector_reserve(std::vector<T> &vector, Size<T> capacity)
{
    if (capacity <= vector.capacity())
        return;
    const std::size_t size = vector.size();
    T *values = allocated<T>(capacity);
    relocate(vector, values, size);
    hold(vector, values, size, capacity);
}

// The new elements come first, since they may be made from old ones.
template <class T, class... Value>
void std_vector_resize(std::vector<T> &vector, Size<T> size, const Value &...value)
{
    const std::size_t old_size = vector.size();
    if (size <= vector.capacity()) {
        fill_range(vector.data(), old_size, size, value...);
        destroy_range(vector.data(), size, old_size);
        vector._M_impl._M_finish = vector.data() + size;
        return;
    }
    const std::size_t capacity = size > 2 * old_size ? size : 2 * old_size;
    T *values = allocated<T>(capacity);
    fill_range(values, old_size, size, value...);
    relocate(vector, values, old_size);
    hold(vector, values, size, capacity);
}

template <class T> void std_vector_fill_assign(std::vector<T> &vector, Size<T> size, const T &value)
{
    const T same(value);
    vector.clear();
    std_vector_resize(vector, size, same);
}

template <class T, class... Arguments>
IfVector<T, T &> std_vector_emplace_back(std::vector<T> &vector, Arguments &&...arguments)
{
    if (vector._M_impl._M_finish != vector._M_impl._M_end_of_storage) {
        ::new (vector._M_impl._M_finish) T(static_cast<Arguments &&>(arguments)...);
        return *vector._M_impl._M_finish++;
    }
    const std::size_t size = vector.size();
    const std::size_t capacity = size ? 2 * size : 1;
    T *values = allocated<T>(capacity);
    __try {
        ::new (values + size) T(static_cast<Arguments &&>(arguments)...);
    }
    __catch(...)
    {
        ::operator delete(values);
        __throw_exception_again;
    }
    relocate(vector, values, size);
    hold(vector, values, size + 1, capacity);
    return values[size];
}

template <class T, class Value> IfVector<T> std_vector_push_back(std::vector<T> &vector, Value &&value)
{
    std_vector_emplace_back(vector, static_cast<Value &&>(value));
}

} // namespace adjoin_models

#endif
