// The storage of Eigen's matrices.
#ifndef ADJOIN_MODELS_EIGEN_MEMORY_HPP
#define ADJOIN_MODELS_EIGEN_MEMORY_HPP

// These are the C library's, but the front end notes that Eigen may use others.
extern "C" {
void *__adjoin_eigen_malloc(std::size_t bytes) noexcept;
void *__adjoin_eigen_realloc(void *block, std::size_t bytes) noexcept;
void __adjoin_eigen_free(void *block) noexcept;
}

namespace adjoin_models
{

// Only the result's type tells what a block holds.
struct EigenBlock {
    std::size_t count;

    template <class T> operator T *() const
    {
        T *block = static_cast<T *>(__adjoin_eigen_malloc(count * sizeof(T)));
        if constexpr (Eigen::NumTraits<T>::RequireInitialization)
            for (std::size_t i = 0; i < count; i++)
                ::new (block + i) T;
        return block;
    }
};

template <class Size> EigenBlock Eigen_internal_conditional_aligned_new_auto(Size count)
{
    return {count};
}

template <class Size> void *Eigen_internal_aligned_malloc(Size bytes)
{
    return __adjoin_eigen_malloc(bytes);
}

template <class Size> void *Eigen_internal_aligned_realloc(void *block, Size bytes, Size)
{
    return __adjoin_eigen_realloc(block, bytes);
}

template <class T> void Eigen_internal_aligned_free(T *block)
{
    __adjoin_eigen_free(block);
}

template <class Size> void Eigen_internal_check_size_for_overflow(Size)
{
}

template <class Check, class Size> void Eigen_internal_check_rows_cols_for_overflow_run(Check *, Size, Size)
{
}

template <class T> void Eigen_internal_smart_copy(const T *first, const T *last, T *target)
{
    const Index count = last - first;
    for (Index i = 0; i < count; i++)
        target[i] = first[i];
}

template <class X, class Result>
using IfFixed = typename ei::enable_if<X::SizeAtCompileTime != Eigen::Dynamic, Result>::type;

// Two short loops are unrolled where one over the whole array would not be.
template <class X>
IfFixed<X, X &> Eigen_PlainObjectBase_operator_equal(Eigen::PlainObjectBase<X> &to,
                                                     const Eigen::PlainObjectBase<X> &from)
{
    for (Index j = 0; j < X::ColsAtCompileTime; j++)
        for (Index i = 0; i < X::RowsAtCompileTime; i++)
            to.coeffRef(i, j) = from.coeff(i, j);
    return to.derived();
}

template <class X, class = typename ei::enable_if<std::is_arithmetic<typename X::Scalar>::value>::type>
IfFixed<X, void> Eigen_PlainObjectBase_constructor(Eigen::PlainObjectBase<X> &to,
                                                   const Eigen::PlainObjectBase<X> &from)
{
    Eigen_PlainObjectBase_operator_equal(to, from);
}

} // namespace adjoin_models

#endif
