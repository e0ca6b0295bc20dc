// Eigenvalues and eigenvectors of symmetric matrices.
//
// An iteration stops when its values have converged, which their derivatives need not have: on a diagonal
// matrix it does nothing. So Eigen's own runs without derivatives, and Jacobi rotations follow it. Their
// angles are next to zero, and change no value, but each sweep of them doubles the order of derivative that
// is exact.
#ifndef ADJOIN_MODELS_EIGEN_SPECTRA_HPP
#define ADJOIN_MODELS_EIGEN_SPECTRA_HPP

namespace adjoin_models
{

template <class Real> __attribute__((annotate("non_differentiable"))) Real without_derivative(Real value)
{
    return value;
}

struct WithoutDerivative {
    template <class Real> Real operator()(Real value) const
    {
        return without_derivative(value);
    }
};

template <class X> struct IsWithoutDerivative : std::false_type {
};
template <class X> struct IsWithoutDerivative<Eigen::CwiseUnaryOp<WithoutDerivative, X>> : std::true_type {
};

template <class X, class Result>
using IfReal = typename ei::enable_if<!Eigen::NumTraits<typename X::Scalar>::IsComplex, Result>::type;

template <class Real> void rotate_pair(Real &first, Real &second, Real cosine, Real sine)
{
    const Real old = first;
    first = cosine * old - sine * second;
    second = sine * old + cosine * second;
}

template <class Square> void annul_by_rotation(Square &form, Square &vectors, Index p, Index q)
{
    using Real = typename Square::Scalar;
    const Real ratio = 2 * form(p, q) / (form(q, q) - form(p, p));
    const Real tangent = ratio / (1 + std::sqrt(1 + ratio * ratio));
    const Real cosine = 1 / std::sqrt(1 + tangent * tangent), sine = tangent * cosine;
    for (Index i = 0; i < form.rows(); i++) {
        rotate_pair(form(i, p), form(i, q), cosine, sine);
        rotate_pair(vectors(i, p), vectors(i, q), cosine, sine);
    }
    for (Index j = 0; j < form.rows(); j++)
        rotate_pair(form(p, j), form(q, j), cosine, sine);
}

// Equal eigenvalues have no second derivatives, and their vectors no first. This adds zeros whose derivatives
// of those orders overflow, so that a result which needs them does not look right.
template <class Square> void mark_as_repeated(Square &form, Square &vectors, Index p, Index q)
{
    using Real = typename Square::Scalar;
    const Real vast = std::pow(std::numeric_limits<Real>::max(), Real(0.75));
    const Real zero = (form(p, q) - without_derivative(form(p, q))) * vast;
    form(p, p) += zero * zero;
    form(q, q) += zero * zero;
    for (Index i = 0; i < form.rows(); i++) {
        vectors(i, p) += zero * vast * Real(i + 1);
        vectors(i, q) += zero * vast * Real(i + 1);
    }
}

template <class Solver, class X>
Solver &refine_spectrum(Solver &solver, const Solver &settled, const X &matrix, int options)
{
    using Square = typename Solver::EigenvectorsType;
    using Real = typename Square::Scalar;
    constexpr int sweeps = 2;
    const Index size = matrix.rows();
    const Real least_gap =
        1024 * std::numeric_limits<Real>::epsilon() * settled.m_eivalues.template lpNorm<Eigen::Infinity>();
    Square vectors = settled.m_eivec;
    Square form = vectors.transpose() * (matrix.template selfadjointView<Eigen::Lower>() * vectors);
    for (int sweep = 0; sweep <= sweeps; sweep++)
        for (Index q = 1; q < size; q++)
            for (Index p = 0; p < q; p++) {
                const bool is_apart = settled.m_eivalues(q) - settled.m_eivalues(p) > least_gap;
                if (is_apart && sweep < sweeps)
                    annul_by_rotation(form, vectors, p, q);
                else if (!is_apart && sweep == sweeps)
                    mark_as_repeated(form, vectors, p, q);
            }
    solver.m_eivalues = form.diagonal();
    solver.m_eivec = vectors;
    solver.m_info = settled.m_info;
    solver.m_isInitialized = true;
    solver.m_eigenvectorsOk = options & Eigen::ComputeEigenvectors;
    return solver;
}

// It declines its own call, which thus gets Eigen's body.
template <class X, class Input, class = typename ei::enable_if<!IsWithoutDerivative<Input>::value>::type>
IfReal<X, Eigen::SelfAdjointEigenSolver<X> &>
Eigen_SelfAdjointEigenSolver_compute(Eigen::SelfAdjointEigenSolver<X> &solver,
                                     const Eigen::EigenBase<Input> &input, int options)
{
    const typename Eigen::SelfAdjointEigenSolver<X>::EigenvectorsType matrix = input.derived();
    Eigen::SelfAdjointEigenSolver<X> settled;
    settled.compute(matrix.unaryExpr(WithoutDerivative()));
    return refine_spectrum(solver, settled, matrix, options);
}

template <class X>
IfReal<X, Eigen::SelfAdjointEigenSolver<X> &>
Eigen_SelfAdjointEigenSolver_computeDirect(Eigen::SelfAdjointEigenSolver<X> &solver, const X &matrix,
                                           int options)
{
    using Solver = Eigen::SelfAdjointEigenSolver<X>;
    Solver settled;
    ei::direct_selfadjoint_eigenvalues<Solver, Solver::Size, false>::run(
        settled, matrix.unaryExpr(WithoutDerivative()), Eigen::ComputeEigenvectors);
    return refine_spectrum(solver, settled, matrix, options);
}

// This skips the reflections that Eigen does, so that eigenvectors get the same signs.
template <class X, class Taus>
IfReal<X, void> Eigen_internal_tridiagonalization_inplace(X &matrix, Taus &taus)
{
    using Real = typename X::Scalar;
    typename X::PlainObject whole = matrix.template selfadjointView<Eigen::Lower>();
    for (Index k = 0, rest = whole.rows() - 1; rest > 0; k++, rest--) {
        const auto essential = whole.col(k).tail(rest - 1);
        Real tau = 0, beta = whole(k + 1, k);
        if (essential.squaredNorm() > std::numeric_limits<Real>::min()) {
            whole.col(k).tail(rest).makeHouseholderInPlace(tau, beta);
            auto corner = whole.bottomRightCorner(rest, rest);
            corner.applyHouseholderOnTheLeft(essential, tau, nullptr);
            corner.transpose().applyHouseholderOnTheLeft(essential, tau, nullptr);
        }
        whole(k + 1, k) = beta;
        taus.coeffRef(k) = tau;
    }
    matrix.template triangularView<Eigen::Lower>() = whole;
}

} // namespace adjoin_models

#endif
