// The other file declares the user's classes ahead wherever references and pointers to them are enough. So it
// includes a user's header only for a class that is passed by value, or that cannot be declared ahead.
#include "signature.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>

using namespace clang;

namespace
{

// The text before and after a declaration that puts it in the same namespaces as this one.
std::pair<std::string, std::string> namespaces_around(const Decl *source)
{
    std::string opening, closing;
    for (const DeclContext *scope = source->getDeclContext(); scope; scope = scope->getParent()) {
        const auto *space = dyn_cast<NamespaceDecl>(scope);
        if (!space || space->isAnonymousNamespace())
            continue;
        opening.insert(0, (space->isInline() ? "inline namespace " : "namespace ") +
                              space->getNameAsString() + " { ");
        closing += " }";
    }
    return {opening, closing};
}

bool is_passed_by_address(QualType type)
{
    const RecordDecl *record = type->getAsRecordDecl();
    return record && !record->canPassInRegisters();
}

class Speller
{
  public:
    Speller(const ASTContext &ast, Output &into) : context(ast), sources(ast.getSourceManager()), output(into)
    {
    }

    const CxxSignature *signature(const FunctionDecl *source);

  private:
    std::string spelling(QualType type, const char *name) const;
    CxxDeclarator declarator(QualType type);
    QualType writable(QualType type) const;
    CxxParameter parameter(QualType type);
    void declare(QualType type, bool needs_size);
    void declare_arguments(ArrayRef<TemplateArgument> arguments, bool needs_size);
    void declare_tag(const TagDecl *tag, bool needs_size);
    std::string template_head(const TagDecl *tag) const;
    std::string declaration_ahead(const TagDecl *tag) const;
    std::string inclusion(SourceLocation location) const;

    const ASTContext &context;
    const SourceManager &sources;
    Output &output;
    std::vector<const char *> preamble;
    std::string obstacle;
};

std::string Speller::spelling(QualType type, const char *name) const
{
    PrintingPolicy policy = context.getPrintingPolicy();
    policy.SplitTemplateClosers = false;
    policy.Restrict = false;
    std::string text = name;
    type.getCanonicalType().getAsStringInternal(text, policy);
    return text;
}

CxxDeclarator Speller::declarator(QualType type)
{
    const bool is_number = type->isBuiltinType() && !type->isNullPtrType();
    const bool is_by_address = type->isReferenceType() || is_passed_by_address(type);
    return {output.text(spelling(type.getUnqualifiedType(), "@")), is_number       ? CXX_NUMBER
                                                                   : is_by_address ? CXX_BY_ADDRESS
                                                                                   : CXX_BITS};
}

// Without `const` at any level.
QualType Speller::writable(QualType type) const
{
    if (type->isReferenceType())
        return context.getLValueReferenceType(writable(type.getNonReferenceType()));
    if (type->isPointerType())
        return context.getPointerType(writable(type->getPointeeType()));
    Qualifiers dropped;
    return context.getUnqualifiedArrayType(type, dropped);
}

CxxParameter Speller::parameter(QualType type)
{
    type = type.getCanonicalType();
    declare(type, true);
    const QualType tangent =
        type->isRValueReferenceType() ? context.getLValueReferenceType(type.getNonReferenceType()) : type;
    QualType adjoint = writable(type);
    if (type->isRecordType())
        adjoint = context.getLValueReferenceType(adjoint);
    else if (type->isArithmeticType())
        adjoint = context.getPointerType(adjoint);
    return {declarator(type), declarator(tangent), declarator(adjoint), is_passed_by_address(type)};
}

void Speller::declare(QualType type, bool needs_size)
{
    type = type.getCanonicalType();
    if (const TagDecl *tag = type->getAsTagDecl()) {
        declare_tag(tag, needs_size);
    } else if (const ArrayType *array = type->getAsArrayTypeUnsafe()) {
        declare(array->getElementType(), true);
    } else if (const auto *function = type->getAs<FunctionProtoType>()) {
        declare(function->getReturnType(), false);
        for (const QualType each : function->param_types())
            declare(each, false);
    } else if (!type->getPointeeType().isNull()) {
        declare(type->getPointeeType(), false);
        if (const auto *member = type->getAs<MemberPointerType>())
            declare(QualType(member->getClass(), 0), false);
    }
}

void Speller::declare_arguments(ArrayRef<TemplateArgument> arguments, bool needs_size)
{
    for (const TemplateArgument &argument : arguments) {
        if (argument.getKind() == TemplateArgument::Type)
            declare(argument.getAsType(), needs_size);
        else if (argument.getKind() == TemplateArgument::Integral)
            declare(argument.getIntegralType(), true);
        else if (argument.getKind() == TemplateArgument::Pack)
            declare_arguments(argument.pack_elements(), needs_size);
        else
            obstacle = "one of its types has a template argument that is neither a type nor an integer";
    }
}

void Speller::declare_tag(const TagDecl *tag, bool needs_size)
{
    const std::string name = spelling(context.getTagDeclType(tag), "");
    if (!tag->isExternallyVisible() || tag->getParentFunctionOrMethod() || tag->getAccess() == AS_private ||
        tag->getAccess() == AS_protected) {
        obstacle = "no other file can name the type '" + name + "'";
        return;
    }
    const TagDecl *written = tag;
    if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(tag)) {
        declare_arguments(instance->getTemplateArgs().asArray(), needs_size);
        if (!instance->isExplicitSpecialization())
            written = instance->getSpecializedTemplate()->getTemplatedDecl();
    }
    if (const auto *outer = dyn_cast<TagDecl>(tag->getDeclContext()))
        declare_tag(outer, true);
    written = written->getDefinition() ? written->getDefinition() : written;
    const bool is_enough =
        !sources.isInSystemHeader(written->getLocation()) && (!needs_size || isa<EnumDecl>(tag));
    std::string line = is_enough ? declaration_ahead(tag) : "";
    line = line.empty() ? inclusion(written->getLocation()) : line;
    if (line.empty())
        obstacle = "it needs the definition of '" + name + "', which is in no header";
    else
        preamble.push_back(output.text(line));
}

// "" unless its parameters are plain ones, with no defaults that a spelling might leave out.
std::string Speller::template_head(const TagDecl *tag) const
{
    std::string head;
    const ClassTemplateDecl *pattern = cast<ClassTemplateSpecializationDecl>(tag)->getSpecializedTemplate();
    for (const NamedDecl *each : *pattern->getMostRecentDecl()->getTemplateParameters()) {
        const auto *type = dyn_cast<TemplateTypeParmDecl>(each);
        const auto *value = dyn_cast<NonTypeTemplateParmDecl>(each);
        const bool is_plain =
            type ? !type->hasDefaultArgument() && !type->hasTypeConstraint()
                 : value && !value->hasDefaultArgument() && value->getType()->isBuiltinType();
        if (!is_plain || pattern->getTemplateParameters()->getRequiresClause())
            return "";
        head += head.empty() ? "template <" : ", ";
        head += (type ? "class" : spelling(value->getType(), "")) + (each->isParameterPack() ? "..." : "");
    }
    return head + "> ";
}

// "" if C++ has none for it.
std::string Speller::declaration_ahead(const TagDecl *tag) const
{
    const auto *enumeration = dyn_cast<EnumDecl>(tag);
    const bool is_instance = isa<ClassTemplateSpecializationDecl>(tag);
    const std::string head = is_instance ? template_head(tag) : "";
    if (!tag->getIdentifier() || !tag->getDeclContext()->getRedeclContext()->isFileContext() ||
        (enumeration && !enumeration->isFixed()) || (is_instance && head.empty()))
        return "";
    const auto [opening, closing] = namespaces_around(tag);
    return opening + head + tag->getKindName().str() +
           (enumeration && enumeration->isScoped() ? " class " : " ") + tag->getNameAsString() +
           (enumeration ? " : " + spelling(enumeration->getIntegerType(), "") : "") + ";" + closing;
}

// The user's own directive that brought a declaration in; "" if it is in the source itself.
std::string Speller::inclusion(SourceLocation location) const
{
    location = sources.getExpansionLoc(location);
    const bool is_system = sources.isInSystemHeader(location);
    SourceLocation directive;
    while (!is_system || sources.isInSystemHeader(location)) {
        location = sources.getIncludeLoc(sources.getFileID(location));
        if (location.isInvalid())
            break;
        const char first = *sources.getCharacterData(location);
        directive = first == '<' || first == '"' ? location : directive;
    }
    if (directive.isInvalid())
        return "";
    const char *start = sources.getCharacterData(directive);
    return "#include " + std::string(start, strcspn(start + 1, "\">\n") + 2);
}

const CxxSignature *Speller::signature(const FunctionDecl *source)
{
    std::vector<CxxParameter> parameters;
    const auto *method = dyn_cast<CXXMethodDecl>(source);
    if (method && method->isImplicitObjectMemberFunction())
        parameters.push_back(
            parameter(context.getLValueReferenceType(method->getFunctionObjectParameterType())));
    for (const ParmVarDecl *each : source->parameters())
        parameters.push_back(parameter(each->getType()));
    QualType value = source->getReturnType().getUnqualifiedType();
    value = value->isReferenceType() ? context.getPointerType(value.getNonReferenceType()) : value;
    declare(value, true);
    if (source->isVariadic())
        obstacle = "it takes any number of arguments";

    CxxSignature result = {};
    if (!obstacle.empty()) {
        result.obstacle = output.text(obstacle);
        return output.make(result);
    }
    const auto [opening, closing] = namespaces_around(source);
    result.opening = output.text(StringRef(opening).trim());
    result.closing = output.text(StringRef(closing).trim());
    result.preamble = output.array(preamble);
    result.parameters = output.array(parameters);
    result.count = static_cast<int>(parameters.size());
    result.result = declarator(value);
    result.result.passing = is_passed_by_address(value) ? CXX_BUILT : result.result.passing;
    result.result_pointer = declarator(context.getPointerType(value));
    return output.make(result);
}

} // namespace

const CxxSignature *spell_signature(const FunctionDecl *source, Output &output)
{
    return Speller(source->getASTContext(), output).signature(source);
}
