// Allocation without the checks of size, and the counts of shared pointers without the compiler's atomics.
#ifndef ADJOIN_MODELS_STD_MEMORY_HPP
#define ADJOIN_MODELS_STD_MEMORY_HPP

extern "C" int adjoin_add_atomically(int *count, int change);

namespace adjoin_models
{

#ifdef _ALLOCATOR_H
template <class T> T *allocated(std::size_t count)
{
#ifdef __cpp_aligned_new
    if (alignof(T) > __STDCPP_DEFAULT_NEW_ALIGNMENT__)
        return static_cast<T *>(::operator new(count * sizeof(T), std::align_val_t(alignof(T))));
#endif
    return static_cast<T *>(::operator new(count * sizeof(T)));
}

template <class Allocator, class... Hint>
typename Allocator::value_type *std_new_allocator_allocate(Allocator & /*unused*/, std::size_t count,
                                                           Hint... /*unused*/)
{
    return allocated<typename Allocator::value_type>(count);
}
#endif

// The room for the object in a node of a container, or beside the counts of a shared pointer.
struct gnu_cxx_aligned_buffer;
struct gnu_cxx_aligned_membuf;

template <class Buffer> void *gnu_cxx_aligned_buffer_addr(Buffer &buffer)
{
    return const_cast<void *>(static_cast<const void *>(&buffer));
}

template <class Buffer> void *gnu_cxx_aligned_membuf_addr(Buffer &buffer)
{
    return gnu_cxx_aligned_buffer_addr(buffer);
}

template <class Count> int gnu_cxx_exchange_and_add_dispatch(Count *count, int change)
{
    return adjoin_add_atomically(count, change);
}

template <class Count> void gnu_cxx_atomic_add_dispatch(Count *count, int change)
{
    adjoin_add_atomically(count, change);
}

template <class Block> long std_Sp_counted_base_get_use_count(Block &block)
{
    return block._M_use_count;
}

template <class Block> bool std_Sp_counted_base_add_ref_lock_nothrow(Block &block)
{
    const bool is_alive = block._M_use_count != 0;
    if (is_alive)
        adjoin_add_atomically(&block._M_use_count, 1);
    return is_alive;
}

template <class Block> void std_Sp_counted_base_release(Block &block)
{
    if (adjoin_add_atomically(&block._M_use_count, -1) != 1)
        return;
    block._M_dispose();
    if (adjoin_add_atomically(&block._M_weak_count, -1) == 1)
        block._M_destroy();
}

} // namespace adjoin_models

#endif
