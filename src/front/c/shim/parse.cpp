// Runs Clang on one file, and gives either its errors or its tree.
#include "shim.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

const char *Output::text(StringRef source)
{
    const char *&copy = texts[source];
    if (!copy)
        copy = array(std::vector<char>(source.begin(), source.end()));
    return copy;
}

AstPosition Output::position(const SourceManager &sources, SourceLocation location)
{
    if (location.isInvalid())
        return {};
    location = sources.getExpansionLoc(location);
    const auto [file, offset] = sources.getDecomposedLoc(location);
    const unsigned line = sources.getLineNumber(file, offset);
    // Clang's own column takes time in proportion to the length of a file's last line.
    const unsigned line_start = sources.getFileOffset(sources.translateLineCol(file, line, 1));
    const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    return {text(entry ? entry->getName() : "<command line>"), static_cast<int>(line),
            static_cast<int>(offset - line_start + 1)};
}

void Output::add_prologue(const std::string &line)
{
    if (!llvm::is_contained(prologue, text(line)))
        prologue.push_back(text(line));
}

void Output::add_error(AstErrorKind kind, AstPosition position, StringRef cause)
{
    constexpr size_t max_errors = 20;
    if (errors.size() < max_errors)
        errors.push_back(make(AstError{kind, position, text(cause)}));
}

const AstFile *Output::finish()
{
    return make(AstFile{array(errors), array(symbols), array(records), array(comments), array(prologue),
                        array(overriders), array(roots), requests});
}

namespace
{

// These stand in front of the system's headers, so that what the standard names keeps that name, instead of
// expanding to one library's internals.
constexpr const char *overlay_folder = "/<adjoin>";
constexpr std::pair<const char *, const char *> overlay_headers[] = {
    {"assert.h", "#ifndef NDEBUG\n"
                 "#undef assert\n"
                 "#ifdef __cplusplus\n"
                 "extern \"C\" void __adjoin_assert(bool) noexcept;\n"
                 "#define assert(...) (__builtin_is_constant_evaluated() ? void() : \\\n"
                 "                     __adjoin_assert(static_cast<bool>(__VA_ARGS__)))\n"
                 "#else\n"
                 "void __adjoin_assert(_Bool);\n"
                 "#define assert(...) __adjoin_assert((__VA_ARGS__))\n"
                 "#endif\n"
                 "#endif\n"},
    {"errno.h", "#undef errno\n"
                "extern int errno;\n"
                "#define errno errno\n"},
    // glibc hides these from Clang, though not from gcc.
    {"complex.h", "#ifndef CMPLX\n"
                  "#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))\n"
                  "#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))\n"
                  "#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))\n"
                  "#endif\n"},
    {"ctype.h", "#undef isalnum\n#undef isalpha\n#undef isblank\n#undef iscntrl\n#undef isdigit\n"
                "#undef isgraph\n#undef islower\n#undef isprint\n#undef ispunct\n#undef isspace\n"
                "#undef isupper\n#undef isxdigit\n"},
};

IntrusiveRefCntPtr<llvm::vfs::FileSystem> overlaid_files()
{
    auto headers = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (const auto &[name, addition] : overlay_headers) {
        const std::string source = std::string("#include_next <") + name + ">\n" + addition;
        headers->addFile(Twine(overlay_folder) + "/" + name, 0, llvm::MemoryBuffer::getMemBufferCopy(source));
    }
    auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    files->pushOverlay(headers);
    return files;
}

class ErrorLog : public DiagnosticConsumer
{
  public:
    struct Entry {
        unsigned id;
        SourceLocation location;
    };

    explicit ErrorLog(Output &into) : output(into)
    {
    }

    void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override
    {
        if (level == DiagnosticsEngine::Note && is_in_library && !is_in_system_header(diagnostic) &&
            diagnostic.getLocation().isValid()) {
            // The user's own line, where the template was asked for.
            const_cast<AstError *>(output.errors.back())->position =
                output.position(diagnostic.getSourceManager(), diagnostic.getLocation());
            is_in_library = false;
        }
        if (level < DiagnosticsEngine::Error || is_closed)
            return;
        // gcc takes `sqrt(2.0)` for a constant. The lowering refuses what is not one even so.
        if (diagnostic.getID() == diag::err_init_element_not_constant) {
            not_constant.push_back(diagnostic.getLocation());
            return;
        }
        // One misuse of a template sets off many more errors inside it.
        is_in_library = false;
        if (is_in_system_header(diagnostic) && !output.errors.empty())
            return;
        SmallString<128> cause;
        diagnostic.FormatDiagnostic(cause);
        const SourceLocation location = diagnostic.getLocation();
        output.add_error(kind_of(diagnostic),
                         location.isValid() ? output.position(diagnostic.getSourceManager(), location)
                                            : AstPosition{},
                         cause);
        entries.push_back({diagnostic.getID(), location});
        is_in_library = is_in_system_header(diagnostic) && entries.size() == output.errors.size();
    }

    std::vector<Entry> entries;
    std::vector<SourceLocation> not_constant;
    bool is_closed = false; // once parsing is cut short, further errors mean nothing

  private:
    bool is_in_library = false; // the latest error is

    static bool is_in_system_header(const Diagnostic &diagnostic)
    {
        return diagnostic.getLocation().isValid() &&
               diagnostic.getSourceManager().isInSystemHeader(diagnostic.getLocation());
    }

    static AstErrorKind kind_of(const Diagnostic &diagnostic)
    {
        switch (diagnostic.getID()) {
        case diag::err_pp_file_not_found:
        case diag::err_pp_file_not_found_angled_include_not_fatal:
            return AST_ERROR_HEADER;
        case diag::err_bracket_depth_exceeded:
            return AST_ERROR_LIMIT;
        default:
            return diagnostic.getLocation().isValid() ? AST_ERROR_SOURCE : AST_ERROR_OPTION;
        }
    }

    Output &output;
};

// Clang recurses without limit, both to parse and to check what it parsed. This ends its input in time.
class Limiter
{
  public:
    Limiter(const CompilerInstance &limited, ErrorLog &errors, Output &into)
        : compiler(limited), log(errors), output(into)
    {
    }

    void operator()(const Token &token)
    {
        if (token.is(tok::l_brace) && (open_lists > 0 || previous == tok::equal))
            open_lists++;
        else if (token.is(tok::r_brace) && open_lists > 0)
            open_lists--;
        previous = token.getKind();
        const bool ends_run =
            token.isOneOf(tok::semi, tok::l_brace, tok::r_brace) || (token.is(tok::comma) && open_lists > 0);
        run = ends_run ? 0 : run + 1;
        if (stack_start - stack_position() > max_stack_bytes || is_scope_too_deep())
            stop(token, "this is nested more than " + Twine(AST_MAX_DEPTH) + " levels deep");
        else if (run > AST_MAX_EXPRESSION_TOKENS)
            stop(token, "this expression has more than " + Twine(AST_MAX_EXPRESSION_TOKENS) + " tokens");
        if (log.is_closed)
            const_cast<Token &>(token).setKind(tok::eof);
    }

  private:
    static constexpr intptr_t max_stack_bytes = 512 << 20;

    static intptr_t stack_position()
    {
        return reinterpret_cast<intptr_t>(__builtin_frame_address(0));
    }

    // Clang's time grows with the square of this depth. Each level of nesting opens up to two scopes.
    bool is_scope_too_deep() const
    {
        const Scope *scope = compiler.hasSema() ? compiler.getSema().getCurScope() : nullptr;
        return scope && scope->getDepth() > 2 * AST_MAX_DEPTH;
    }

    void stop(const Token &token, const Twine &cause)
    {
        if (!log.is_closed)
            output.add_error(AST_ERROR_LIMIT,
                             output.position(compiler.getSourceManager(), token.getLocation()), cause.str());
        log.is_closed = true;
    }

    const CompilerInstance &compiler;
    ErrorLog &log;
    Output &output;
    intptr_t stack_start = stack_position();
    int run = 0;        // tokens so far in one expression
    int open_lists = 0; // of an initialiser, where a comma is no operator
    tok::TokenKind previous = tok::unknown;
};

class Consumer : public ASTConsumer
{
  public:
    Consumer(CompilerInstance &running, const AstSource &read, ErrorLog &errors, Output &into)
        : compiler(running), source(read), log(errors), output(into),
          add_prologue(watch_preprocessor(running.getPreprocessor(), into))
    {
    }

    // The parts of the standard library that take long to parse, and that derivatives seldom need.
    bool shouldSkipFunctionBody(Decl *function) override
    {
        const SourceManager &sources = compiler.getSourceManager();
        const FileID file = sources.getDecomposedExpansionLoc(function->getLocation()).first;
        const auto [known, is_new] = skimmed.try_emplace(file);
        if (is_new)
            known->second = seldom_needed.match(sources.getBufferName(sources.getLocForStartOfFile(file)));
        return known->second && sources.isInSystemHeader(function->getLocation());
    }

    // Clang has just put it last in its queue. It insists on a body for one whose type has no linkage.
    void HandleCXXImplicitFunctionInstantiation(FunctionDecl *function) override
    {
        auto &queue = compiler.getSema().PendingInstantiations;
        if (!queue.empty() && queue.back().first == function && is_instantiated_on_demand(function) &&
            !compiler.getSema().isExternalWithNoLinkageType(function))
            queue.pop_back();
    }

    void HandleTranslationUnit(ASTContext &context) override
    {
        if (!source.is_cxx) {
            convert_c(context);
        } else if (output.errors.empty()) {
            add_prologue();
            convert_cxx_unit(compiler.getSema(), source, output);
        }
    }

  private:
    void convert_c(ASTContext &context)
    {
        // gcc accepts nested functions, so they spoil only the functions that hold them.
        llvm::DenseSet<SourceLocation> with_nested;
        for (const ErrorLog::Entry &error : log.entries)
            if (error.id == diag::err_function_definition_not_allowed)
                with_nested.insert(function_around(context, error.location));
        with_nested.erase(SourceLocation());
        for (const ErrorLog::Entry &error : log.entries)
            if (!with_nested.contains(function_around(context, error.location)))
                return;
        if (log.is_closed || context.getDiagnostics().hasFatalErrorOccurred())
            return;
        output.errors.clear();
        for (const SourceLocation location : log.not_constant)
            if (!is_in_initialiser(context, location))
                output.add_error(AST_ERROR_SOURCE, output.position(context.getSourceManager(), location),
                                 "this initial value is not constant");
        add_prologue();
        convert_unit(context, compiler.getPreprocessor(), with_nested, output);
    }

    // Clang keeps a variable's initialiser that is not constant, but drops one that holds such a compound
    // literal.
    static bool is_in_initialiser(ASTContext &context, SourceLocation location)
    {
        return llvm::any_of(context.getTranslationUnitDecl()->decls(),
                            [&](const Decl *decl) { return holds(context, decl, location); });
    }

    static bool holds(const ASTContext &context, const Decl *decl, SourceLocation location)
    {
        return !decl->isInvalidDecl() && !decl->isImplicit() &&
               context.getSourceManager().isPointWithin(location, decl->getBeginLoc(), decl->getEndLoc());
    }

    static SourceLocation function_around(ASTContext &context, SourceLocation location)
    {
        for (const Decl *decl : context.getTranslationUnitDecl()->decls())
            if (location.isValid() && decl->hasBody() && holds(context, decl, location))
                return decl->getBeginLoc();
        return {};
    }

    CompilerInstance &compiler;
    const AstSource &source;
    ErrorLog &log;
    Output &output;
    std::function<void()> add_prologue;
    const llvm::Regex seldom_needed{
        "/c\\+\\+/.*(locale|stream|ios|string|char_traits|charconv|gthr|specfun|tr1/|system_error)"};
    llvm::DenseMap<FileID, bool> skimmed;
};

class Action : public ASTFrontendAction
{
  public:
    Action(const AstSource &read, ErrorLog &errors, Output &into) : source(read), log(errors), output(into)
    {
    }

  protected:
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef /*file*/) override
    {
        compiler.getPreprocessor().setTokenWatcher(Limiter(compiler, log, output));
        watch_eigen(compiler.getPreprocessor());
        return std::make_unique<Consumer>(compiler, source, log, output);
    }

  private:
    const AstSource &source;
    ErrorLog &log;
    Output &output;
};

// The models come last, where they can tell which libraries are in use.
void append_models(const char *path, CompilerInvocation &invocation)
{
    if (const auto text = llvm::MemoryBuffer::getFile(path)) {
        const std::string whole = (*text)->getBuffer().str() + "\n\n#include <" + models_header + ">\n";
        invocation.getPreprocessorOpts().addRemappedFile(
            path, llvm::MemoryBuffer::getMemBufferCopy(whole, path).release());
    }
}

} // namespace

extern "C" __attribute__((visibility("default"))) AstParser adjoin_parse;

const AstFile *adjoin_parse(const AstSource *source, AstAllocator *allocate)
{
    const std::string depth = "-fbracket-depth=" + std::to_string(AST_MAX_DEPTH);
    // Without warnings, Clang also accepts the old code that it otherwise rejects and gcc 12 does not.
    std::vector<const char *> arguments = {ADJOIN_CLANG_PROGRAM,
                                           "--no-default-config",
                                           "-fsyntax-only",
                                           source->is_cxx ? "-std=gnu++17" : "-std=gnu17",
                                           "-Wno-everything",
                                           "-w",
                                           "-fno-caret-diagnostics",
                                           "-ferror-limit=0",
                                           "--system-header-prefix=mpi.h",
                                           depth.c_str()};
    if (source->is_cxx)
        arguments.insert(arguments.end(), {"--system-header-prefix=Eigen/", "--system-header-prefix=eigen3/",
                                           "--system-header-prefix=unsupported/Eigen/",
                                           "--system-header-prefix=clad/", "-DADJOIN_COMPILING"});
    for (const char *const *option = source->options; *option; option++)
        arguments.push_back(*option);
    arguments.insert(arguments.end(),
                     {"-isystem", overlay_folder, "-x", source->is_cxx ? "c++" : "c", "--", source->path});

    Output output(allocate);
    ErrorLog log(output);
    CreateInvocationOptions setup;
    setup.Diags = CompilerInstance::createDiagnostics(new DiagnosticOptions, &log, /*ShouldOwnClient=*/false);
    std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, setup);
    if (!invocation || !output.errors.empty()) {
        if (output.errors.empty())
            output.add_error(AST_ERROR_OPTION, {}, "Clang does not accept these options");
        return output.finish();
    }
    invocation->getFrontendOpts().DisableFree = false;
    invocation->getFrontendOpts().SkipFunctionBodies = source->is_skimmed;
    if (source->is_cxx)
        append_models(source->path, *invocation);

    CompilerInstance compiler;
    compiler.setInvocation(std::move(invocation));
    compiler.createDiagnostics(&log, /*ShouldOwnClient=*/false);
    compiler.createFileManager(overlaid_files());
    Action action(*source, log, output);
    compiler.ExecuteAction(action);
    return output.finish();
}
