// Eigen's dense matrices. Its expressions and evaluators keep their bodies, which are read with its vector
// code switched off. Plain loops stand in for the kernels that run them.
#ifndef ADJOIN_MODELS_EIGEN_HPP
#define ADJOIN_MODELS_EIGEN_HPP

namespace adjoin_models
{

using Eigen::Index;
namespace ei = Eigen::internal;

} // namespace adjoin_models

#include "eigen_loops.hpp"
#include "eigen_memory.hpp"
#include "eigen_products.hpp"
#include "eigen_solvers.hpp"

#ifdef EIGEN_SELFADJOINTEIGENSOLVER_H
#include "eigen_spectra.hpp"
#endif

#endif
