// Eigen's triangular solves and factorisations, without blocking.
#ifndef ADJOIN_MODELS_EIGEN_SOLVERS_HPP
#define ADJOIN_MODELS_EIGEN_SOLVERS_HPP

namespace adjoin_models
{

// Replaces each column by its solution. The innermost loop follows the triangle through memory.
template <bool IsLower, bool HasUnitDiagonal, class Triangle, class Sides>
void substitute(const Triangle &matrix, Sides &sides)
{
    const Factor<Triangle, 1> triangle(matrix);
    ei::evaluator<Sides> x(sides);
    const Index size = extent<Triangle::RowsAtCompileTime, Sides::RowsAtCompileTime>(matrix.rows());
    const Index columns = sides.cols();
    for (Index j = 0; j < columns; j++)
        for (Index step = 0; step < size; step++) {
            const Index k = IsLower ? step : size - 1 - step;
            typename Sides::Scalar solved = x.coeffRef(k, j);
            if constexpr (IsByRows<Triangle>::value)
                for (Index i = IsLower ? 0 : k + 1; i < (IsLower ? k : size); i++)
                    solved -= triangle(k, i) * x.coeffRef(i, j);
            if constexpr (!HasUnitDiagonal)
                solved /= triangle(k, k);
            x.coeffRef(k, j) = solved;
            if constexpr (!IsByRows<Triangle>::value)
                for (Index i = IsLower ? k + 1 : 0; i < (IsLower ? size : k); i++)
                    x.coeffRef(i, j) -= triangle(i, k) * solved;
        }
}

template <class A, class B, int Side, int Mode, int Unrolling, int Count, class Triangle, class Sides>
void Eigen_internal_triangular_solver_selector_run(
    ei::triangular_solver_selector<A, B, Side, Mode, Unrolling, Count> *, const Triangle &triangle,
    Sides &sides)
{
    constexpr bool is_lower = Mode & Eigen::Lower, has_unit_diagonal = Mode & Eigen::UnitDiag;
    if constexpr (Side == Eigen::OnTheLeft) {
        substitute<is_lower, has_unit_diagonal>(triangle, sides);
    } else {
        Eigen::Transpose<Sides> rows(sides);
        substitute<!is_lower, has_unit_diagonal>(triangle.transpose(), rows);
    }
}

#ifdef EIGEN_LLT_H
// Gives the first column whose pivot is not positive, or -1.
template <class Scalar, class X>
Index Eigen_internal_llt_inplace_blocked(ei::llt_inplace<Scalar, Eigen::Lower> *, X &matrix)
{
    ei::evaluator<X> a(matrix);
    const Index size = matrix.rows();
    for (Index j = 0; j < size; j++) {
        for (Index k = 0; k < j; k++) {
            const Scalar weight = Eigen::numext::conj(a.coeffRef(j, k));
            for (Index i = j; i < size; i++)
                a.coeffRef(i, j) -= a.coeffRef(i, k) * weight;
        }
        const typename X::RealScalar pivot = Eigen::numext::real(a.coeffRef(j, j));
        if (pivot <= 0)
            return j;
        const typename X::RealScalar root = std::sqrt(pivot);
        a.coeffRef(j, j) = root;
        for (Index i = j + 1; i < size; i++)
            a.coeffRef(i, j) /= root;
    }
    return -1;
}
#endif

#ifdef EIGEN_PARTIALLU_H
template <class X, class Exchanges, class Count>
void Eigen_internal_partial_lu_inplace(X &matrix, Exchanges &exchanges, Count &count)
{
    using Scalar = typename X::Scalar;
    ei::evaluator<X> a(matrix);
    const Index size = matrix.rows();
    count = 0;
    for (Index k = 0; k < size; k++) {
        Index best = k;
        for (Index i = k + 1; i < size; i++)
            if (std::abs(a.coeffRef(i, k)) > std::abs(a.coeffRef(best, k)))
                best = i;
        exchanges.coeffRef(k) = Count(best);
        if (best != k) {
            count++;
            for (Index j = 0; j < size; j++)
                std::swap(a.coeffRef(k, j), a.coeffRef(best, j));
        }
        const Scalar pivot = a.coeffRef(k, k);
        if (pivot != Scalar(0))
            for (Index i = k + 1; i < size; i++)
                a.coeffRef(i, k) /= pivot;
        for (Index j = k + 1; j < size; j++) {
            const Scalar weight = a.coeffRef(k, j);
            for (Index i = k + 1; i < size; i++)
                a.coeffRef(i, j) -= a.coeffRef(i, k) * weight;
        }
    }
}
#endif

} // namespace adjoin_models

#endif
