// Clad's requests in a C++ source.
#ifndef ADJOIN_FRONT_C_SHIM_REQUESTS_HPP
#define ADJOIN_FRONT_C_SHIM_REQUESTS_HPP

#include "shim.hpp"

extern "C" {
#include "front/c/requests.h"
}

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Preprocessor.h>

// Gives a requested function's entry in the tree, and has its call tree converted.
using DeclConverter = std::function<const AstDecl *(const clang::FunctionDecl *)>;

// Null if there are none.
const AstRequests *find_requests(clang::ASTContext &context, const clang::Preprocessor &preprocessor,
                                 Output &output, const DeclConverter &convert);

#endif
