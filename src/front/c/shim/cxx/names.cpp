// What C++'s entities are called: in the output, in messages, and by the linker.
#include "converter.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace
{

const char *operator_stem(OverloadedOperatorKind kind)
{
    static constexpr const char *stems[] = {
        "",
#define OVERLOADED_OPERATOR(name, spelling, token, unary, binary, member) #name,
#include <clang/Basic/OperatorKinds.def>
    };
    return stems[kind];
}

// Without the marks that keep a library's names apart from its users': `_M_start` is `start`.
std::string unreserved(StringRef name)
{
    StringRef plain = name;
    if (plain.starts_with("__") || (plain.size() > 1 && plain[0] == '_' && llvm::isUpper(plain[1])))
        if (!plain.consume_front("_M_") && !plain.consume_front("_S_"))
            plain = plain.ltrim('_');
    return (plain.empty() || llvm::isDigit(plain[0]) ? name : plain).str();
}

bool is_closure(const Decl *source)
{
    const auto *record = dyn_cast<CXXRecordDecl>(source);
    return record && record->isLambda();
}

} // namespace

std::string stem_of(const NamedDecl *source)
{
    const DeclarationName name = source->getDeclName();
    switch (name.getNameKind()) {
    case DeclarationName::Identifier:
        return is_closure(source) ? "lambda" : unreserved(source->getName());
    case DeclarationName::CXXConstructorName:
        return "constructor";
    case DeclarationName::CXXDestructorName:
        return "destructor";
    case DeclarationName::CXXOperatorName:
        return "operator_" +
               llvm::convertToSnakeFromCamelCase(operator_stem(name.getCXXOverloadedOperator()));
    default:
        return "conversion";
    }
}

std::string flat_name(const NamedDecl *source, bool has_namespaces)
{
    std::string name = stem_of(source);
    for (const DeclContext *scope = source->getDeclContext(); scope && !scope->isFunctionOrMethod();
         scope = scope->getParent()) {
        const bool counts =
            scope->isRecord() || (has_namespaces && scope->isNamespace() && !scope->isInlineNamespace());
        if (const std::string outer = counts ? stem_of(cast<NamedDecl>(scope)) : ""; !outer.empty())
            name.insert(0, outer + "_");
    }
    return name;
}

const char *CxxConverter::name_of(const NamedDecl *source)
{
    const auto *function = dyn_cast<FunctionDecl>(source);
    if (is_library(source) || (function && function->isExternC()))
        return Converter::name_of(source);
    if (isa<FieldDecl, ParmVarDecl>(source) || source->isLocalExternDecl() ||
        (source->getDeclContext()->isFunctionOrMethod() && !is_closure(source))) {
        const std::string stem = isa<DecompositionDecl>(source) ? "parts" : stem_of(source);
        return stem.empty() ? nullptr : output.text(stem);
    }
    // The front end and the analyses know some routines without source by name, which this one is not.
    const std::string name = flat_name(source, function && !function->isDefined());
    return stem_of(source).empty() ? nullptr : output.text(name);
}

bool CxxConverter::is_in_header(const Decl *source) const
{
    const auto *function = dyn_cast<FunctionDecl>(source);
    const Decl *pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
    const SourceLocation location = (pattern ? pattern : source)->getLocation();
    return location.isInvalid() || sources.isInSystemHeader(location);
}

// Only C's library is printed by name.
bool CxxConverter::is_library(const Decl *source) const
{
    if (!source->getDeclContext()->getRedeclContext()->isTranslationUnit() || !Converter::is_library(source))
        return false;
    if (const auto *function = dyn_cast<FunctionDecl>(source))
        return function->isExternC();
    const auto *record = dyn_cast<CXXRecordDecl>(source);
    return !record || !record->hasDefinition() || record->isCLike();
}

std::string CxxConverter::label_of(const NamedDecl *source)
{
    if (!mangler->shouldMangleDeclName(source))
        return source->getName().str();
    // Without virtual bases, the variant for a base does the same, and even an abstract class has it.
    const auto *method = dyn_cast<CXXMethodDecl>(source);
    const bool is_whole = method && method->getParent()->getNumVBases();
    GlobalDecl entity;
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(source))
        entity = GlobalDecl(constructor, is_whole ? Ctor_Complete : Ctor_Base);
    else if (const auto *destructor = dyn_cast<CXXDestructorDecl>(source))
        entity = GlobalDecl(destructor, is_whole ? Dtor_Complete : Dtor_Base);
    else
        entity = GlobalDecl(source);
    std::string label;
    llvm::raw_string_ostream stream(label);
    mangler->mangleName(entity, stream);
    return StringRef(label).ltrim('\1').str();
}

PrintingPolicy CxxConverter::spelling_policy() const
{
    PrintingPolicy policy = context.getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    policy.SuppressTagKeyword = true;
    return policy;
}

// A library's template arguments would fill the screen, and are left out.
std::string CxxConverter::qualified_name(const NamedDecl *source)
{
    std::string name;
    llvm::raw_string_ostream stream(name);
    if (!is_in_header(source)) {
        source->getNameForDiagnostic(stream, spelling_policy(), /*Qualified=*/true);
        return name;
    }
    name = source->getNameAsString();
    for (const DeclContext *scope = source->getDeclContext(); scope; scope = scope->getParent())
        if (const auto *named = dyn_cast<NamedDecl>(scope);
            named && named->getIdentifier() && !scope->isInlineNamespace())
            name.insert(0, named->getName().str() + "::");
    return name;
}
