// A function's signature, spelt so that another file can repeat it.
#ifndef ADJOIN_FRONT_C_SHIM_CXX_SIGNATURE_HPP
#define ADJOIN_FRONT_C_SHIM_CXX_SIGNATURE_HPP

#include "../shim.hpp"

#include "ir/cxx_signature.h"

#include <clang/AST/Decl.h>

const CxxSignature *spell_signature(const clang::FunctionDecl *source, Output &output);

#endif
