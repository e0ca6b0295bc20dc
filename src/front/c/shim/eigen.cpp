// Has Eigen read as scalar code, though with the layouts that its vector code gives it.
#include "shim.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace
{

// Each switch is set as soon as Eigen defines the macro before it. Any earlier, the one for vectors would
// also take away the alignment.
constexpr std::pair<const char *, const char *> eigen_switches[] = {
    {"EIGEN_CORE_H", "EIGEN_NO_DEBUG"},
    {"EIGEN_CORE_H", "EIGEN_DONT_PARALLELIZE"},
    {"EIGEN_DEFAULT_ALIGN_BYTES", "EIGEN_DONT_VECTORIZE"},
};

class EigenWatcher : public PPCallbacks
{
  public:
    explicit EigenWatcher(Preprocessor &watched) : preprocessor(watched)
    {
    }

    void MacroDefined(const Token &name, const MacroDirective * /*directive*/) override
    {
        for (const auto &[cue, added] : eigen_switches)
            if (name.getIdentifierInfo()->getName() == cue && !preprocessor.isMacroDefined(added))
                preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo(added),
                                                     preprocessor.AllocateMacroInfo(name.getLocation()));
    }

  private:
    Preprocessor &preprocessor;
};

} // namespace

void watch_eigen(Preprocessor &preprocessor)
{
    preprocessor.addPPCallbacks(std::make_unique<EigenWatcher>(preprocessor));
}

bool is_instantiated_on_demand(const FunctionDecl *function)
{
    const DeclContext *outermost = function->getEnclosingNamespaceContext();
    while (outermost->getParent() && outermost->getParent()->isNamespace())
        outermost = outermost->getParent();
    const auto *library = dyn_cast<NamespaceDecl>(outermost);
    const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
    return library && library->getName() == "Eigen" && pattern &&
           function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
           function->getASTContext().getSourceManager().isInSystemHeader(pattern->getLocation());
}
