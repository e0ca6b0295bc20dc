// Eigen's assignments and reductions.
#ifndef ADJOIN_MODELS_EIGEN_LOOPS_HPP
#define ADJOIN_MODELS_EIGEN_LOOPS_HPP

namespace adjoin_models
{

// Some evaluators want both subscripts of one type.
constexpr Index origin = 0;

// An extent that is a constant if either of two types fixes it.
template <int First, int Second = First> Index extent(Index actual)
{
    return First != Eigen::Dynamic ? First : Second != Eigen::Dynamic ? Second : actual;
}

// Eigen has none for a class that is derived from an expression, as a segment is from a block.
template <class X>
using Evaluator = ei::evaluator<typename ei::remove_all<decltype(std::declval<X &>().derived())>::type>;

template <class X, unsigned Bit> struct HasFlag {
    static constexpr bool value = (unsigned(Evaluator<X>::Flags) & Bit) != 0;
};
template <class X> using IsLinear = HasFlag<X, Eigen::LinearAccessBit>;
template <class X> using IsByRows = HasFlag<X, Eigen::RowMajorBit>;

template <class To, class From, class Assign>
void Eigen_internal_call_dense_assignment_loop(To &to, const From &from, const Assign &assign)
{
    // The source may be a product that reads the target, so it comes before any resizing.
    const Evaluator<From> source(from);
    ei::resize_if_allowed(to, from, assign);
    Evaluator<To> target(to);
    const Index rows = extent<To::RowsAtCompileTime, From::RowsAtCompileTime>(to.rows());
    const Index columns = extent<To::ColsAtCompileTime, From::ColsAtCompileTime>(to.cols());
    if constexpr (IsLinear<To>::value && IsLinear<From>::value && To::SizeAtCompileTime == Eigen::Dynamic &&
                  IsByRows<To>::value == IsByRows<From>::value) {
        for (Index i = 0; i < rows * columns; i++)
            assign.assignCoeff(target.coeffRef(i), source.coeff(i));
    } else if constexpr (To::ColsAtCompileTime == 1) {
        for (Index i = 0; i < rows; i++)
            assign.assignCoeff(target.coeffRef(i, origin), source.coeff(i, origin));
    } else if constexpr (To::RowsAtCompileTime == 1) {
        for (Index j = 0; j < columns; j++)
            assign.assignCoeff(target.coeffRef(origin, j), source.coeff(origin, j));
    } else if constexpr (IsByRows<To>::value) {
        for (Index i = 0; i < rows; i++)
            for (Index j = 0; j < columns; j++)
                assign.assignCoeff(target.coeffRef(i, j), source.coeff(i, j));
    } else {
        for (Index j = 0; j < columns; j++)
            for (Index i = 0; i < rows; i++)
                assign.assignCoeff(target.coeffRef(i, j), source.coeff(i, j));
    }
}

// Combines `total` with each coefficient but the first `Skipped`, which is 0 or 1.
template <int Skipped, class X, class Combine>
typename X::Scalar fold_coefficients(const X &matrix, const Evaluator<X> &values, const Combine &combine,
                                     typename X::Scalar total)
{
    const Index rows = matrix.rows(), columns = matrix.cols();
    if constexpr (X::ColsAtCompileTime == 1) {
        for (Index i = Skipped; i < rows; i++)
            total = combine(total, values.coeff(i, origin));
    } else if constexpr (X::RowsAtCompileTime == 1) {
        for (Index j = Skipped; j < columns; j++)
            total = combine(total, values.coeff(origin, j));
    } else if constexpr (IsLinear<X>::value && X::SizeAtCompileTime == Eigen::Dynamic) {
        for (Index i = Skipped; i < rows * columns; i++)
            total = combine(total, values.coeff(i));
    } else {
        for (Index j = 0; j < columns; j++)
            for (Index i = Skipped && j == 0; i < rows; i++)
                total = combine(total, values.coeff(i, j));
    }
    return total;
}

template <class X, class Combine>
typename X::Scalar Eigen_DenseBase_redux(const Eigen::DenseBase<X> &matrix, const Combine &combine)
{
    const Evaluator<X> values(matrix.derived());
    return fold_coefficients<1>(matrix.derived(), values, combine, values.coeff(origin, origin));
}

template <class X> typename X::Scalar Eigen_DenseBase_sum(const Eigen::DenseBase<X> &matrix)
{
    using Scalar = typename X::Scalar;
    const Evaluator<X> values(matrix.derived());
    return fold_coefficients<0>(matrix.derived(), values, ei::scalar_sum_op<Scalar, Scalar>(), Scalar(0));
}

template <class X> typename X::Scalar Eigen_DenseBase_mean(const Eigen::DenseBase<X> &matrix)
{
    return matrix.sum() / typename X::Scalar(matrix.size());
}

template <class X, class Visitor>
void Eigen_DenseBase_visit(const Eigen::DenseBase<X> &matrix, Visitor &visitor)
{
    const Index rows = matrix.rows(), columns = matrix.cols();
    if (rows == 0 || columns == 0)
        return;
    const Evaluator<X> values(matrix.derived());
    visitor.init(values.coeff(origin, origin), 0, 0);
    for (Index j = 0; j < columns; j++)
        for (Index i = j == 0; i < rows; i++)
            visitor(values.coeff(i, j), i, j);
}

template <class X> typename X::RealScalar Eigen_MatrixBase_stableNorm(const Eigen::MatrixBase<X> &matrix)
{
    const typename X::RealScalar largest = matrix.size() ? matrix.cwiseAbs().maxCoeff() : 0;
    return largest == 0 ? largest : largest * (matrix / largest).norm();
}

template <class X> typename X::RealScalar Eigen_MatrixBase_blueNorm(const Eigen::MatrixBase<X> &matrix)
{
    return matrix.stableNorm();
}

// Eigen's own is a rational approximation, which is flat at its ends.
inline float Eigen_internal_generic_fast_tanh_float(float x)
{
    return std::tanh(x);
}

} // namespace adjoin_models

#endif
