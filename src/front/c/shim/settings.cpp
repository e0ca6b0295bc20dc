// Output mirrors a library's classes as they were read, so it must not be compiled with other layouts.
#include "shim.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace
{

struct Library {
    const char *name;
    const char *cue; // a macro that shows it to be in use
    std::vector<const char *> switches, numbers;
    const char *options;
};

// Follows macros that stand for one another. An undefined one counts as zero.
std::string value_of(const Preprocessor &preprocessor, StringRef name)
{
    constexpr int most_steps = 8;
    std::string text = name.str();
    for (int step = 0; step < most_steps && !llvm::isDigit(text[0]); step++) {
        const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(text));
        text = macro && macro->getNumTokens() ? "" : "0";
        for (const Token &token : macro ? macro->tokens() : ArrayRef<Token>())
            text += preprocessor.getSpelling(token);
        if (macro && macro->getNumTokens() > 1)
            break;
    }
    return text;
}

} // namespace

std::vector<std::string> layout_guards(Preprocessor &preprocessor)
{
    const Library libraries[] = {
        {"libstdc++", "_ALLOCATOR_H", {"__GLIBCXX__", "_GLIBCXX_DEBUG"}, {"_GLIBCXX_USE_CXX11_ABI"}, "-D"},
        {"Eigen",
         "EIGEN_CORE_H",
         {"EIGEN_DEFAULT_TO_ROW_MAJOR"},
         {"EIGEN_MAX_STATIC_ALIGN_BYTES"},
         "-march, -mavx and -D"},
    };
    std::vector<std::string> guards;
    for (const Library &library : libraries) {
        std::vector<std::string> changes;
        changes.reserve(library.switches.size() + library.numbers.size());
        for (const char *name : library.switches)
            changes.push_back((preprocessor.isMacroDefined(name) ? "!defined " : "defined ") +
                              std::string(name));
        for (const char *name : library.numbers)
            changes.push_back(name + (" != " + value_of(preprocessor, name)));
        if (preprocessor.isMacroDefined(library.cue))
            guards.push_back("#if " + llvm::join(changes, " || ") +
                             "\n#error \"generated for another layout of " + library.name +
                             ": give adjoin the same " + library.options + " options\"\n#endif");
    }
    return guards;
}
