// Each result is x[0] * x[1], by way of some part of Eigen.
#define EIGEN_MAX_STATIC_ALIGN_BYTES 16 // for builds with and without AVX
#include <eigen3/Eigen/Eigenvalues>

using namespace Eigen;

extern "C" void identities(const double *x, int n, double *y)
{
    const Map<const MatrixXd> a(x + 2, n, n);
    const VectorXd b = VectorXd::Constant(n, x[0] * x[1]);
    const MatrixXd square = a.transpose() * a;
    y[0] = (square * square.llt().solve(b)).mean();
    y[1] = a.row(1).dot(a.partialPivLu().solve(b));
    y[2] = a.row(2).dot(a.householderQr().solve(b));

    const Vector3d u(x[0], x[2], x[3]), v(x[1], x[4], x[5]);
    y[3] = (u * v.transpose()).trace() - u.tail<2>().dot(v.tail<2>()) + u.dot(u.cross(v));

    Matrix2d form;
    form << x[0], x[3], x[3], x[1];
    const SelfAdjointEigenSolver<Matrix2d> spectrum(form);
    const Matrix2d &vectors = spectrum.eigenvectors();
    const Matrix2d rebuilt = vectors * spectrum.eigenvalues().asDiagonal() * vectors.transpose();
    y[4] = spectrum.eigenvalues().prod() + rebuilt(1, 0) - x[3] + x[3] * x[3];
}
