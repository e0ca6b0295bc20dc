// adjoin: -reverse -head 'largest(largest)/(x)'
#include <eigen3/Eigen/SVD>

double largest(const double *x)
{
    return Eigen::Matrix2d(x).jacobiSvd().singularValues()(0); // error: stop before its derivative has converged
}
