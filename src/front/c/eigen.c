#include "front/c/eigen.h"

#include "base/words.h"

#include <string.h>

/* The models call malloc, realloc and free with a prefix. */
static void note_allocator(Function *function)
{
    static const char prefix[] = "__adjoin_eigen_";
    static const Proviso proviso = {
        "EIGEN_MALLOC_ALREADY_ALIGNED || EIGEN_DEFAULT_ALIGN_BYTES == 0",
        "Eigen has an allocator of its own under AVX or AddressSanitizer: build without those, or pass the "
        "dynamic matrices that it writes as Eigen::Ref or Eigen::Map"};
    if (g_str_has_prefix(function->name, prefix)) {
        function->name += strlen(prefix);
        function->proviso = &proviso;
    }
}

static void note_iteration(Function *function)
{
    static const char prefix[] = "Eigen::";
    static const char iterations[] =
        "JacobiSVD::compute BDCSVD::compute RealSchur::computeFromHessenberg RealQZ::compute "
        "ComplexSchur::reduceToTriangularForm internal::computeFromTridiagonal_impl "
        "internal::tridiagonalization_inplace internal::conjugate_gradient internal::bicgstab "
        "internal::least_square_conjugate_gradient";
    if (function->is_from_header && function->qualified_name &&
        g_str_has_prefix(function->qualified_name, prefix) &&
        is_one_of(function->qualified_name + strlen(prefix), iterations))
        function->stops_early = function->stays_whole = true;
}

void note_eigen_routine(Function *function)
{
    note_allocator(function);
    note_iteration(function);
}
