// Eigen's triangular solves and factorisations, without blocking.
#ifndef ADJOIN_MODELS_EIGEN_SOLVERS_HPP
#define ADJOIN_MODELS_EIGEN_SOLVERS_HPP

namespace adjoin_models
{

// Writes out the steps for a small matrix. The loops within them then have fixed bounds, and end as scalars.
template <int Size, class Step> void each_step(Index size, const Step &step)
{
    constexpr int most_written_out = 4;
    if constexpr (Size == Eigen::Dynamic || Size > most_written_out) {
        for (Index k = 0; k < size; k++)
            step(k);
    } else if constexpr (Size > 0) {
        each_step<Size - 1>(size, step);
        step(Size - 1);
    }
}

// Replaces each column by its solution. The innermost loop follows the triangle through memory.
template <bool IsLower, bool HasUnitDiagonal, class Triangle, class Sides>
void substitute(const Triangle &matrix, Sides &sides)
{
    const Factor<Triangle, 1> triangle(matrix);
    Evaluator<Sides> x(sides);
    const Index size = matrix.rows(), columns = sides.cols();
    for (Index j = 0; j < columns; j++)
        each_step<Triangle::RowsAtCompileTime>(size, [&](Index step) {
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
        });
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
    Evaluator<X> a(matrix);
    const Index size = matrix.rows();
    Index failure = -1;
    each_step<X::RowsAtCompileTime>(size, [&](Index j) {
        for (Index k = 0; k < j; k++) {
            const Scalar weight = Eigen::numext::conj(a.coeffRef(j, k));
            for (Index i = j; i < size; i++)
                a.coeffRef(i, j) -= a.coeffRef(i, k) * weight;
        }
        const typename X::RealScalar pivot = Eigen::numext::real(a.coeffRef(j, j));
        failure = failure < 0 && pivot <= 0 ? j : failure;
        // What follows a failure means nothing, but must be finite, as must its derivative.
        const typename X::RealScalar root = std::sqrt(failure < 0 ? pivot : 1);
        const typename X::RealScalar scale = failure < 0 ? 1 / root : 0;
        a.coeffRef(j, j) = root;
        for (Index i = j + 1; i < size; i++)
            a.coeffRef(i, j) *= scale;
    });
    return failure;
}
#endif

#ifdef EIGEN_PARTIALLU_H
template <class X, class Exchanges, class Count>
void Eigen_internal_partial_lu_inplace(X &matrix, Exchanges &exchanges, Count &count)
{
    using Scalar = typename X::Scalar;
    Evaluator<X> a(matrix);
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

#ifdef EIGEN_HOUSEHOLDER_H
// Eigen skips a vector that already lies along its first axis, which would lose the derivative of the rest.
template <class X, class Essential>
void Eigen_MatrixBase_makeHouseholder(const Eigen::MatrixBase<X> &vector, Essential &essential,
                                      typename X::Scalar &tau, typename X::RealScalar &beta)
{
    using Real = typename X::RealScalar;
    const Evaluator<X> v(vector.derived());
    Evaluator<Essential> scaled(essential);
    const Index size = vector.size();
    const typename X::Scalar first = v.coeff(origin);
    const Real square = vector.squaredNorm();
    const bool reflects =
        square > std::numeric_limits<Real>::min() && (size > 1 || Eigen::numext::imag(first) != 0);
    beta = Eigen::numext::real(first);
    tau = 0;
    typename X::Scalar scale = 0;
    if (reflects) {
        beta = beta < 0 ? std::sqrt(square) : -std::sqrt(square);
        tau = Eigen::numext::conj(Real(1) - first / beta);
        scale = Real(1) / (first - beta);
    }
    for (Index i = 1; i < size; i++)
        scaled.coeffRef(i - 1) = scale * v.coeff(i);
}

// Multiplies by I - tau v v*, where v is a one followed by `essential`.
template <class X, class Essential>
void Eigen_MatrixBase_applyHouseholderOnTheLeft(Eigen::MatrixBase<X> &matrix, const Essential &essential,
                                                const typename X::Scalar &tau, typename X::Scalar *)
{
    Evaluator<X> a(matrix.derived());
    const Evaluator<Essential> v(essential);
    const Index rows = matrix.rows(), columns = matrix.cols();
    for (Index j = 0; j < columns; j++) {
        typename X::Scalar along = a.coeffRef(origin, j);
        for (Index i = 1; i < rows; i++)
            along += Eigen::numext::conj(v.coeff(i - 1)) * a.coeffRef(i, j);
        along *= tau;
        a.coeffRef(origin, j) -= along;
        for (Index i = 1; i < rows; i++)
            a.coeffRef(i, j) -= along * v.coeff(i - 1);
    }
}

template <class V, class C, int Side, class To, class Workspace>
void Eigen_HouseholderSequence_applyThisOnTheLeft(const Eigen::HouseholderSequence<V, C, Side> &sequence,
                                                  To &to, Workspace &, bool)
{
    for (Index step = 0; step < sequence.m_length; step++) {
        const Index k = sequence.m_reverse ? step : sequence.m_length - 1 - step;
        to.bottomRows(sequence.rows() - sequence.m_shift - k)
            .applyHouseholderOnTheLeft(sequence.essentialVector(k), sequence.m_coeffs.coeff(k), nullptr);
    }
}

// The target may be what holds the vectors.
template <class V, class C, int Side, class To, class Workspace>
void Eigen_HouseholderSequence_evalTo(const Eigen::HouseholderSequence<V, C, Side> &sequence, To &to,
                                      Workspace &workspace)
{
    typename To::PlainObject product = To::PlainObject::Identity(sequence.rows(), sequence.rows());
    sequence.applyThisOnTheLeft(product, workspace);
    to = product;
}
#endif

#ifdef EIGEN_QR_H
template <class Kind, class X, class Taus>
void Eigen_internal_householder_qr_inplace_blocked_run(Kind *, X &matrix, Taus &taus, Index,
                                                       typename X::Scalar *workspace)
{
    ei::householder_qr_inplace_unblocked(matrix, taus, workspace);
}
#endif

} // namespace adjoin_models

#endif
