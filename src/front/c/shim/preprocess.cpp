// What only the preprocessor sees: comments, system headers, and the macros that configure or come from them.
#include "shim.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace
{

bool is_system_macro(const SourceManager &sources, const MacroInfo *macro)
{
    return macro && (macro->isBuiltinMacro() || sources.isInSystemHeader(macro->getDefinitionLoc()));
}

class Watcher : public PPCallbacks, public CommentHandler
{
  public:
    Watcher(Preprocessor &watched, Output &into)
        : preprocessor(watched), sources(watched.getSourceManager()), output(into)
    {
    }

    bool HandleComment(Preprocessor & /*preprocessor*/, SourceRange range) override
    {
        if (sources.isInSystemHeader(range.getBegin()))
            return false;
        const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
        const unsigned end = sources.getFileOffset(range.getEnd());
        const StringRef buffer = sources.getBufferData(file);
        const AstPosition position = output.position(sources, range.getBegin());
        const StringRef line = buffer.slice(begin + 1 - static_cast<unsigned>(position.column), begin);
        const size_t next = std::min(buffer.find_first_not_of(" \t\r\n\f\v", end), buffer.size());
        output.comments.push_back(output.make(AstComment{
            output.text(buffer.slice(begin, end)), output.text(line.ltrim(" \t\xEF\xBB\xBF").take_front()),
            position, output.position(sources, sources.getComposedLoc(file, static_cast<unsigned>(next)))}));
        return false;
    }

    void InclusionDirective(SourceLocation hash, const Token & /*directive*/, StringRef name, bool /*angled*/,
                            CharSourceRange /*range*/, OptionalFileEntryRef /*file*/, StringRef /*folder*/,
                            StringRef /*relative*/, const Module * /*module*/, bool /*imported*/,
                            SrcMgr::CharacteristicKind kind) override
    {
        if (name == models_header) {
            for (const std::string &guard : layout_guards(preprocessor))
                lines.push_back({guard});
            forget_user_macros(hash);
            return;
        }
        if (!SrcMgr::isSystem(kind) || sources.isInSystemHeader(hash))
            return;
        configuration_at = lines.size();
        // Its macros would choose precisions again, in code that already names them.
        if (name == "tgmath.h")
            lines.insert(lines.end(), {{"#include <math.h>"}, {"#include <complex.h>"}});
        else
            lines.push_back({"#include <" + name.str() + ">"});
    }

    void MacroDefined(const Token &name, const MacroDirective *directive) override
    {
        const StringRef text = name.getIdentifierInfo()->getName();
        if (!is_system_macro(sources, directive->getMacroInfo()))
            from_user.push_back(name.getIdentifierInfo());
        if (is_system_macro(sources, directive->getMacroInfo()))
            from_system.insert(name.getIdentifierInfo());
        // These also configure the headers that generated code adds.
        else if (text.starts_with("_") && (text.ends_with("_SOURCE") || text.starts_with("__STDC_WANT_") ||
                                           text == "_USE_MATH_DEFINES"))
            keep_definition(name, directive->getMacroInfo(), lines.size());
    }

    void MacroUndefined(const Token &name, const MacroDefinition &definition,
                        const MacroDirective * /*directive*/) override
    {
        const MacroInfo *macro = definition.getMacroInfo();
        const IdentifierInfo *identifier = name.getIdentifierInfo();
        if (sources.isInSystemHeader(name.getLocation()))
            return;
        if (kept.contains(macro))
            lines.push_back({"#undef " + identifier->getName().str()});
        else if (is_system_macro(sources, macro))
            lines.push_back({"#undef " + identifier->getName().str(), identifier});
    }

    void MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange /*range*/,
                      const MacroArgs * /*arguments*/) override
    {
        note_use(name, definition);
    }

    void Defined(const Token &name, const MacroDefinition &definition, SourceRange /*range*/) override
    {
        note_use(name, definition);
    }

    void Ifdef(SourceLocation /*location*/, const Token &name, const MacroDefinition &definition) override
    {
        note_use(name, definition);
    }

    void Ifndef(SourceLocation /*location*/, const Token &name, const MacroDefinition &definition) override
    {
        note_use(name, definition);
    }

    void flush()
    {
        for (const Line &line : lines)
            if (!line.unless_macro || !line.unless_macro->hasMacroDefinition())
                output.add_prologue(line.text);
    }

  private:
    struct Line {
        std::string text;
        // A system macro that the user defined anew can't have been reused as an ordinary name.
        const IdentifierInfo *unless_macro = nullptr;
    };

    // Those that configure a library stay.
    void forget_user_macros(SourceLocation here)
    {
        for (IdentifierInfo *name : from_user)
            if (name->hasMacroDefinition() && !kept.contains(preprocessor.getMacroInfo(name)))
                preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                            UndefMacroDirective(here));
    }

    void note_use(const Token &name, const MacroDefinition &definition)
    {
        const MacroInfo *macro = definition.getMacroInfo();
        if (macro && !from_system.contains(name.getIdentifierInfo()) && !is_system_macro(sources, macro) &&
            sources.isInSystemHeader(name.getLocation()) && keep_definition(name, macro, configuration_at))
            configuration_at++;
    }

    bool keep_definition(const Token &name, const MacroInfo *macro, size_t at)
    {
        if (!kept.insert(macro).second)
            return false;
        std::string text = "#define " + name.getIdentifierInfo()->getName().str();
        if (macro->isFunctionLike()) {
            std::vector<StringRef> parameters;
            for (const IdentifierInfo *parameter : macro->params())
                parameters.push_back(parameter->isStr("__VA_ARGS__") ? "..." : parameter->getName());
            text += "(" + llvm::join(parameters, ", ") + (macro->isGNUVarargs() ? "...)" : ")");
        }
        for (const Token &token : macro->tokens())
            text += (token.hasLeadingSpace() || &token == macro->tokens_begin() ? " " : "") +
                    preprocessor.getSpelling(token);
        lines.insert(lines.begin() + static_cast<ptrdiff_t>(at), {text});
        return true;
    }

    Preprocessor &preprocessor;
    const SourceManager &sources;
    Output &output;
    std::vector<Line> lines;
    size_t configuration_at = 0; // just before the latest #include in `lines`
    llvm::DenseSet<const MacroInfo *> kept;
    llvm::DenseSet<const IdentifierInfo *> from_system;
    std::vector<IdentifierInfo *> from_user;
};

// Follows the first or last token of an expansion out through system macros, to the token that the user
// wrote.
SourceLocation written_token(const Preprocessor &preprocessor, SourceLocation token, bool is_last)
{
    const SourceManager &sources = preprocessor.getSourceManager();
    while (token.isMacroID()) {
        const SourceLocation spelling = sources.getSpellingLoc(token);
        if (!sources.isInSystemHeader(spelling) && !sources.isWrittenInScratchSpace(spelling))
            break;
        if (sources.isMacroArgExpansion(token)) {
            token = sources.getImmediateSpellingLoc(token);
            continue;
        }
        const auto length =
            static_cast<int>(Lexer::MeasureTokenLength(spelling, sources, preprocessor.getLangOpts()));
        if (is_last ? !sources.isAtEndOfImmediateMacroExpansion(token.getLocWithOffset(length), &token)
                    : !sources.isAtStartOfImmediateMacroExpansion(token, &token))
            return {};
    }
    return token;
}

} // namespace

std::function<void()> watch_preprocessor(Preprocessor &preprocessor, Output &output)
{
    auto owner = std::make_unique<Watcher>(preprocessor, output);
    Watcher *watcher = owner.get();
    preprocessor.addCommentHandler(watcher);
    preprocessor.addPPCallbacks(std::move(owner));
    return [watcher] { watcher->flush(); };
}

std::string system_macro_name(Preprocessor &preprocessor, SourceRange tokens)
{
    const SourceManager &sources = preprocessor.getSourceManager();
    const SourceLocation first = written_token(preprocessor, tokens.getBegin(), false);
    if (first.isInvalid() || first == tokens.getBegin() ||
        first != written_token(preprocessor, tokens.getEnd(), true))
        return "";
    SmallString<32> buffer;
    const StringRef name = preprocessor.getSpelling(sources.getSpellingLoc(first), buffer);
    // Another compiler may lack a reserved name, and the user may have taken this one over since.
    const bool is_portable =
        (!preprocessor.getLangOpts().CPlusPlus || !sources.isInSystemHeader(first)) &&
        !name.starts_with("__") &&
        is_system_macro(sources, preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name)));
    return is_portable ? name.str() : "";
}

// Reserved names, and those that configure the runtime, are meant for the headers that follow too.
std::vector<const char *> users_macros(const Preprocessor &preprocessor, Output &output)
{
    std::vector<const char *> names;
    for (const auto &entry : preprocessor.macros()) {
        // They have been undefined by now, for the models.
        const MacroDirective *history = preprocessor.getLocalMacroDirectiveHistory(entry.first);
        const MacroInfo *macro = history ? history->getMacroInfo() : nullptr;
        const StringRef name = entry.first->getName();
        if (macro && !macro->isBuiltinMacro() && !name.starts_with("_") && !name.starts_with("ADJOIN_") &&
            name != "NDEBUG" && !preprocessor.getSourceManager().isInSystemHeader(macro->getDefinitionLoc()))
            names.push_back(output.text(name));
    }
    llvm::sort(names, [](StringRef a, StringRef b) { return a < b; });
    return names;
}
