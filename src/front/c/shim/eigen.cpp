// Reads Eigen as scalar code, though with the layouts that its vector code gives it.
#include "shim.hpp"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace
{

class EigenWatcher : public PPCallbacks
{
  public:
    explicit EigenWatcher(Preprocessor &watched) : preprocessor(watched)
    {
    }

    // Any earlier, this switch would also take away the alignment.
    void MacroDefined(const Token &name, const MacroDirective * /*directive*/) override
    {
        if (name.getIdentifierInfo()->isStr("EIGEN_DEFAULT_ALIGN_BYTES"))
            preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo("EIGEN_DONT_VECTORIZE"),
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
