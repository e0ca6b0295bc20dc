// What the parts of the shim share.
#ifndef ADJOIN_FRONT_C_SHIM_SHIM_HPP
#define ADJOIN_FRONT_C_SHIM_SHIM_HPP

extern "C" {
#include "front/c/tree.h"
}

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <functional>
#include <string>
#include <vector>

namespace clang
{
class ASTContext;
class FieldDecl;
class FunctionDecl;
class Preprocessor;
class Sema;
} // namespace clang

// The result under construction, in the caller's memory.
class Output
{
  public:
    explicit Output(AstAllocator *allocator) : allocate(allocator)
    {
    }

    template <typename T> T *make(const T &value = {})
    {
        return new (allocate(sizeof(T))) T(value);
    }

    // A copy that ends with a zero.
    template <typename T> T *array(const std::vector<T> &items)
    {
        T *copy = static_cast<T *>(allocate(sizeof(T) * (items.size() + 1)));
        std::copy(items.begin(), items.end(), copy);
        return copy;
    }

    const char *text(llvm::StringRef source);
    AstPosition position(const clang::SourceManager &sources, clang::SourceLocation location);
    void add_prologue(const std::string &line);
    void add_error(AstErrorKind kind, AstPosition position, llvm::StringRef cause);
    const AstFile *finish();

    std::vector<const AstError *> errors;
    std::vector<const AstDecl *> symbols, records, roots;
    std::vector<const AstOverrider *> overriders;
    std::vector<const AstComment *> comments;
    std::vector<const char *> prologue;
    const AstRequests *requests = nullptr;

  private:
    AstAllocator *allocate;
    llvm::StringMap<const char *> texts;
};

// Collects comments while the preprocessor runs. Calling the result afterwards adds the prologue.
std::function<void()> watch_preprocessor(clang::Preprocessor &preprocessor, Output &output);

// Keeps Eigen to scalar code.
void watch_eigen(clang::Preprocessor &preprocessor);
// Whether its body is made only when it is converted. Most of Eigen's never are, since models stand in.
bool is_instantiated_on_demand(const clang::FunctionDecl *function);

// Directives that stop a compiler which lays out the libraries in use in another way.
std::vector<std::string> layout_guards(clang::Preprocessor &preprocessor);

// The names of the macros that would change the meaning of text that follows the source.
std::vector<const char *> users_macros(const clang::Preprocessor &preprocessor, Output &output);

// The system macro that the user wrote to get exactly these tokens, or "".
std::string system_macro_name(clang::Preprocessor &preprocessor, clang::SourceRange tokens);

// Fills in the symbols and records. The functions that start at `with_nested` have bodies that Clang dropped
// parts of.
void convert_unit(clang::ASTContext &context, clang::Preprocessor &preprocessor,
                  const llvm::DenseSet<clang::SourceLocation> &with_nested, Output &output);
// The same for C++.
void convert_cxx_unit(clang::Sema &sema, const AstSource &source, Output &output);

ContainerPart container_part(const clang::FieldDecl *field);

// What is read after a source in C++.
constexpr const char *models_header = "adjoin_models/models.hpp";

#endif
