// adjoin: -reverse -head 'largest(largest)/(x)'
#include <eigen3/Eigen/SVD>

double largest(const double *x)
{
    const Eigen::Matrix2d matrix(x);
    return matrix.jacobiSvd().singularValues()(0); // error: stop before its derivative has converged
}
