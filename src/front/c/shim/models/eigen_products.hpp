// Eigen's products of dense, triangular and self-adjoint matrices.
#ifndef ADJOIN_MODELS_EIGEN_PRODUCTS_HPP
#define ADJOIN_MODELS_EIGEN_PRODUCTS_HPP

namespace adjoin_models
{

// A matrix whose coefficients are each read `Reads` times. Column j is zero outside [first(j), limit(j)).
template <class X, int Reads, class Shape = Eigen::DenseShape> struct Factor;

template <class X, int Reads> struct Factor<X, Reads, Eigen::DenseShape> {
    using Held = typename ei::nested_eval<X, Reads>::type;
    using Plain = typename ei::remove_all<Held>::type;
    static constexpr bool suits_dot_products = IsByRows<Plain>::value;

    explicit Factor(const X &matrix) : held(matrix), values(held)
    {
    }
    typename X::Scalar operator()(Index i, Index j) const
    {
        return values.coeff(i, j);
    }
    static Index first(Index)
    {
        return 0;
    }
    static Index limit(Index, Index rows)
    {
        return rows;
    }

    Held held;
    const Evaluator<Plain> values;
};

template <class View, int Reads>
using FactorInView = Factor<typename ei::remove_all<typename View::MatrixType>::type, Reads>;

template <class X, int Reads> struct Factor<X, Reads, Eigen::TriangularShape> {
    static constexpr bool suits_dot_products = false;
    static constexpr int mode = X::Mode;
    static constexpr int gap = (mode & Eigen::ZeroDiag) != 0;

    explicit Factor(const X &view) : whole(view.nestedExpression())
    {
    }
    typename X::Scalar operator()(Index i, Index j) const
    {
        return (mode & Eigen::UnitDiag) && i == j ? typename X::Scalar(1) : whole(i, j);
    }
    static Index first(Index j)
    {
        return mode & Eigen::Lower ? j + gap : 0;
    }
    static Index limit(Index j, Index rows)
    {
        return mode & Eigen::Lower || rows < j + 1 - gap ? rows : j + 1 - gap;
    }

    const FactorInView<X, Reads> whole;
};

template <class X, int Reads> struct Factor<X, Reads, Eigen::SelfAdjointShape> : FactorInView<X, Reads> {
    using Whole = FactorInView<X, Reads>;

    explicit Factor(const X &view) : Whole(view.nestedExpression())
    {
    }
    typename X::Scalar operator()(Index i, Index j) const
    {
        const bool is_stored = int(X::Mode) & Eigen::Lower ? i >= j : i <= j;
        return is_stored ? Whole::operator()(i, j) : Eigen::numext::conj(Whole::operator()(j, i));
    }
};

// What becomes of a product's coefficients.
struct SetProduct {
    template <class T, class U> void operator()(T &target, const U &value) const
    {
        target = value;
    }
};
struct AddProduct {
    template <class T, class U> void operator()(T &target, const U &value) const
    {
        target += value;
    }
};
struct SubtractProduct {
    template <class T, class U> void operator()(T &target, const U &value) const
    {
        target -= value;
    }
};
template <class Scalar> struct AddScaledProduct {
    template <class T, class U> void operator()(T &target, const U &value) const
    {
        target += scale * value;
    }
    Scalar scale;
};

// The innermost loop follows the left factor through memory, unless the product is small.
template <class LeftShape, class RightShape, class To, class Left, class Right, class Store>
void multiply(To &to, const Left &left_matrix, const Right &right_matrix, const Store &store)
{
    using LeftFactor = Factor<Left, Right::ColsAtCompileTime, LeftShape>;
    using Scalar = typename Eigen::Product<Left, Right>::Scalar;
    constexpr int fixed_rows = Left::RowsAtCompileTime, fixed_depth = Left::ColsAtCompileTime;
    constexpr bool is_small = fixed_rows == 1 || (fixed_depth != Eigen::Dynamic && fixed_depth <= 4);
    const LeftFactor left(left_matrix);
    const Factor<Right, fixed_rows, RightShape> right(right_matrix);
    const Index rows = extent<fixed_rows, To::RowsAtCompileTime>(left_matrix.rows());
    const Index columns = extent<Right::ColsAtCompileTime, To::ColsAtCompileTime>(right_matrix.cols());
    const Index depth = extent<fixed_depth, Right::RowsAtCompileTime>(left_matrix.cols());
    Evaluator<To> target(to);
    if constexpr (!ei::is_same<LeftShape, Eigen::TriangularShape>::value &&
                  (is_small || LeftFactor::suits_dot_products)) {
        for (Index j = 0; j < columns; j++)
            for (Index i = 0; i < rows; i++) {
                Scalar sum(0);
                for (Index k = right.first(j); k < right.limit(j, depth); k++)
                    sum += left(i, k) * right(k, j);
                store(target.coeffRef(i, j), sum);
            }
    } else if constexpr (ei::is_same<Store, SetProduct>::value) {
        to.setZero();
        add_columns(target, left, right, rows, columns, depth, AddProduct());
    } else {
        add_columns(target, left, right, rows, columns, depth, store);
    }
}

template <class Target, class Left, class Right, class Store>
void add_columns(Target &target, const Left &left, const Right &right, Index rows, Index columns, Index depth,
                 const Store &store)
{
    for (Index j = 0; j < columns; j++)
        for (Index k = right.first(j); k < right.limit(j, depth); k++) {
            const auto weight = right(k, j);
            for (Index i = left.first(k); i < left.limit(k, rows); i++)
                store(target.coeffRef(i, j), left(i, k) * weight);
        }
}

template <class Shape> struct IsFactorShape {
    static constexpr bool value = ei::is_same<Shape, Eigen::DenseShape>::value ||
                                  ei::is_same<Shape, Eigen::TriangularShape>::value ||
                                  ei::is_same<Shape, Eigen::SelfAdjointShape>::value;
};
template <class X> using ShapeOf = typename ei::evaluator_traits<X>::Shape;
template <class Left, class Right>
using IfFactors =
    typename ei::enable_if<IsFactorShape<ShapeOf<Left>>::value && IsFactorShape<ShapeOf<Right>>::value>::type;

#define ADJOIN_PRODUCT_MODEL(name, Store)                                                                    \
    template <class Kind, class To, class Left, class Right>                                                 \
    IfFactors<Left, Right> name(Kind *, To &to, const Left &left, const Right &right)                        \
    {                                                                                                        \
        multiply<ShapeOf<Left>, ShapeOf<Right>>(to, left, right, Store());                                   \
    }
ADJOIN_PRODUCT_MODEL(Eigen_internal_generic_product_impl_evalTo, SetProduct)
ADJOIN_PRODUCT_MODEL(Eigen_internal_generic_product_impl_addTo, AddProduct)
ADJOIN_PRODUCT_MODEL(Eigen_internal_generic_product_impl_subTo, SubtractProduct)
ADJOIN_PRODUCT_MODEL(Eigen_internal_generic_product_impl_base_evalTo, SetProduct)
ADJOIN_PRODUCT_MODEL(Eigen_internal_generic_product_impl_base_addTo, AddProduct)
ADJOIN_PRODUCT_MODEL(Eigen_internal_generic_product_impl_base_subTo, SubtractProduct)
#undef ADJOIN_PRODUCT_MODEL

template <class Kind, class To, class Left, class Right, class Scalar>
IfFactors<Left, Right> Eigen_internal_generic_product_impl_scaleAndAddTo(Kind *, To &to, const Left &left,
                                                                         const Right &right,
                                                                         const Scalar &scale)
{
    multiply<ShapeOf<Left>, ShapeOf<Right>>(to, left, right, AddScaledProduct<Scalar>{scale});
}

// One coefficient of a lazy product.
template <class Lazy, class = decltype(Lazy::m_innerDim)>
typename Lazy::Scalar Eigen_internal_product_evaluator_coeff(const Lazy &product, Index i, Index j)
{
    typename Lazy::Scalar sum(0);
    for (Index k = 0; k < extent<Lazy::InnerSize>(product.m_innerDim); k++)
        sum += product.m_lhsImpl.coeff(i, k) * product.m_rhsImpl.coeff(k, j);
    return sum;
}

// Adds a multiple of the product to the triangle that `Mode` names.
template <int Mode, class To, class Left, class Right>
void add_to_triangle(To &to, const Left &left_matrix, const Right &right_matrix, typename To::Scalar scale)
{
    using Triangle = Factor<Eigen::TriangularView<To, Mode>, 1, Eigen::TriangularShape>;
    const Factor<Left, Eigen::Dynamic> left(left_matrix);
    const Factor<Right, Eigen::Dynamic> right(right_matrix);
    const Index rows = to.rows(), columns = to.cols(), depth = left_matrix.cols();
    Evaluator<To> target(to);
    for (Index j = 0; j < columns; j++)
        for (Index k = 0; k < depth; k++) {
            const typename To::Scalar weight = scale * right(k, j);
            for (Index i = Triangle::first(j); i < Triangle::limit(j, rows); i++)
                target.coeffRef(i, j) += left(i, k) * weight;
        }
}

template <class X, class Product, int Mode, bool IsOuter, class To>
void Eigen_general_product_to_triangular_selector_run(
    Eigen::general_product_to_triangular_selector<X, Product, Mode, IsOuter> *, To &to,
    const Product &product, const typename To::Scalar &scale, bool accumulates)
{
    if (!accumulates)
        to.template triangularView<Mode>().setZero();
    add_to_triangle<Mode>(to, product.lhs(), product.rhs(), scale);
}

template <class X, unsigned Mode, class U>
Eigen::SelfAdjointView<X, Mode> &Eigen_SelfAdjointView_rankUpdate(Eigen::SelfAdjointView<X, Mode> &view,
                                                                  const Eigen::MatrixBase<U> &u,
                                                                  const typename X::Scalar &scale)
{
    X &whole = view.nestedExpression().const_cast_derived();
    if constexpr (U::RowsAtCompileTime == 1)
        add_to_triangle<Mode>(whole, u.transpose(), u.conjugate(), scale);
    else
        add_to_triangle<Mode>(whole, u.derived(), u.adjoint(), scale);
    return view;
}

template <class X, unsigned Mode, class U, class V>
Eigen::SelfAdjointView<X, Mode> &
Eigen_SelfAdjointView_rankUpdate(Eigen::SelfAdjointView<X, Mode> &view, const Eigen::MatrixBase<U> &u,
                                 const Eigen::MatrixBase<V> &v, const typename X::Scalar &scale)
{
    X &whole = view.nestedExpression().const_cast_derived();
    add_to_triangle<Mode>(whole, u.reshaped(), v.reshaped().adjoint(), scale);
    add_to_triangle<Mode>(whole, v.reshaped(), u.reshaped().adjoint(), Eigen::numext::conj(scale));
    return view;
}

} // namespace adjoin_models

#endif
