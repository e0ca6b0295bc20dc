// Simple definitions that stand in for some functions of C++'s libraries. This is read after each source.
//
// Libraries are read through their own bodies, except where those would hide a derivative or cost too much. A
// model is named after its function, with `_` for `::` and without inline namespaces or leading underscores:
// std_vector_push_back, std_vector_constructor, std_vector_operator_subscript. It takes the object first, or
// for a static member a null pointer to the class, and then the function's own arguments. It may use private
// members. Where overload resolution finds no model, the function keeps its body.
//
// A class declared here names a template that is only raw room for its first argument, and is laid out as
// that.
#ifndef ADJOIN_MODELS_MODELS_HPP
#define ADJOIN_MODELS_MODELS_HPP

#include "rules.hpp"

namespace adjoin_models
{
}

#ifdef EIGEN_CORE_H
#include "eigen.hpp"
#endif

// These are written for libstdc++. Another library is read as it stands.
#if defined __GLIBCXX__ && !defined _GLIBCXX_DEBUG && __cplusplus >= 201103L
#include "std_algorithm.hpp"
#include "std_errors.hpp"
#include "std_function.hpp"
#include "std_list.hpp"
#include "std_memory.hpp"
#include "std_tree.hpp"
#include "std_vector.hpp"
#endif

#endif
