// A file of C++: the definitions that it has for others, its heads, and all that those mention.
#include "../requests.hpp"
#include "converter.hpp"

#include <clang/Basic/FileManager.h>

using namespace clang;

CxxConverter::CxxConverter(Sema &semantics, const AstSource &read, Output &into)
    : Converter(semantics.getASTContext(), semantics.getPreprocessor(), {}, into), sema(semantics),
      input(read), mangler(context.createMangleContext())
{
    models = context.getTranslationUnitDecl()
                 ->lookup(&context.Idents.get("adjoin_models"))
                 .find_first<NamespaceDecl>();
    // Clang has forgotten this scope, but needs it for a builtin that a late instantiation is first to use.
    sema.TUScope = sema.getCurScope();
    // Models reach into the objects that they serve.
    const_cast<LangOptions &>(sema.getLangOpts()).AccessControl = false;
}

// Nothing need mention the tangent that a user writes beside a function.
static bool may_be_tangent(const FunctionDecl *source)
{
    return source->getIdentifier() && source->getName().ends_with("_d");
}

// May say yes to a function that the driver then does not take.
bool CxxConverter::is_head(const FunctionDecl *source) const
{
    const std::string name = source->getNameAsString();
    for (const char *const *head = input.heads; *head; head++)
        if (StringRef(*head).contains(name))
            return true;
    return false;
}

void CxxConverter::add_root(const FunctionDecl *source)
{
    if (!source->isThisDeclarationADefinition() || !source->hasBody() || source->isDependentContext())
        return;
    const GVALinkage linkage = context.GetGVALinkageForFunction(source);
    const bool is_for_others = linkage == GVA_StrongExternal || linkage == GVA_StrongODR;
    if (source->isMain())
        main_function = source;
    else if (is_for_others || is_head(source) || may_be_tangent(source))
        decl(source);
}

void CxxConverter::add_roots(const DeclContext *scope)
{
    for (const Decl *each : scope->decls()) {
        if (is_in_header(each))
            continue;
        if (const auto *function = dyn_cast<FunctionDecl>(each)) {
            add_root(function);
        } else if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(each)) {
            for (const FunctionDecl *instance : pattern->specializations())
                add_root(instance);
        } else if (const auto *family = dyn_cast<ClassTemplateDecl>(each)) {
            for (const ClassTemplateSpecializationDecl *instance : family->specializations())
                add_roots(instance);
        } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(each)) {
            add_roots(cast<DeclContext>(each));
        }
    }
}

// The user's classes, since the caller may pass an object of any of them.
void CxxConverter::find_dynamic_classes()
{
    for (const Type *each : context.getTypes()) {
        const Class record = isa<RecordType>(each) ? each->getAsCXXRecordDecl() : nullptr;
        if (record && record->hasDefinition() && !record->isDependentContext() && record->isDynamicClass() &&
            !is_in_header(record))
            dynamic_classes.insert(record->getDefinition());
    }
}

// Whether it uses `this` for more than reaching a member's data.
static bool hands_on_this(const Stmt *source)
{
    const auto *access = dyn_cast_or_null<MemberExpr>(source);
    if (!source || (access && isa<FieldDecl>(access->getMemberDecl()) &&
                    isa<CXXThisExpr>(access->getBase()->IgnoreParenImpCasts())))
        return false;
    const Expr *inner = isa<Expr>(source) ? alias_in(cast<Expr>(source)) : nullptr;
    return inner ? hands_on_this(inner)
                 : isa<CXXThisExpr>(source) || llvm::any_of(source->children(), hands_on_this);
}

// An object is of an abstract class while that constructs or destroys it.
static bool may_receive_calls(const CXXRecordDecl *source)
{
    return !source->isAbstract() || llvm::any_of(source->methods(), [](const CXXMethodDecl *method) {
        const auto *constructor = dyn_cast_or_null<CXXConstructorDecl>(method->getDefinition());
        const auto in_initialiser = [](const CXXCtorInitializer *each) {
            return hands_on_this(each->getInit());
        };
        return (isa<CXXConstructorDecl, CXXDestructorDecl>(method) && hands_on_this(method->getBody())) ||
               (constructor && llvm::any_of(constructor->inits(), in_initialiser));
    });
}

void CxxConverter::visit_dynamic_class(Class source, void (CxxConverter::*visit)(const Chain &))
{
    if (!may_receive_calls(source) || (source->getNumVBases() && !follows_virtual_bases(source)))
        return;
    here = decl(source)->position;
    Chain chain = {{source, 0}};
    each_base(chain, [&](const Chain &bases) {
        if (bases.back().first->isDynamicClass())
            (this->*visit)(bases);
    });
}

void CxxConverter::convert_cxx_unit()
{
    if (input.is_attached) {
        output.requests =
            find_requests(context, sema.getPreprocessor(), output, [&](const FunctionDecl *root) {
                output.roots.push_back(decl(root));
                return output.roots.back();
            });
        if (!output.requests)
            return;
    }
    if (input.is_included) {
        SmallString<128> path(input.path);
        sources.getFileManager().makeAbsolutePath(path);
        output.prologue.insert(output.prologue.begin(), output.text("#include \"" + path.str().str() + "\""));
        for (const char *macro : users_macros(sema.getPreprocessor(), output))
            output.add_prologue(std::string("#undef ") + macro);
    }
    add_roots(context.getTranslationUnitDecl());
    find_dynamic_classes();
    convert_bodies();
    // Only what main may change is of interest, and attached output shares all but static locals.
    if (main_function && (!input.is_attached || has_hidden_state))
        decl(main_function);
    convert_bodies();
    // Overriders may construct objects of further classes.
    for (size_t done = 0; done < dynamic_classes.size(); convert_bodies())
        visit_dynamic_class(dynamic_classes[done++], &CxxConverter::add_overriders);
    for (const Class each : dynamic_classes)
        visit_dynamic_class(each, &CxxConverter::add_conversions);
    for (const auto &symbol : symbols)
        output.symbols.push_back(symbol.first);
}

void convert_cxx_unit(Sema &sema, const AstSource &source, Output &output)
{
    CxxConverter(sema, source, output).convert_cxx_unit();
}
