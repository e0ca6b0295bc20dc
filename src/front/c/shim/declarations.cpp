// Types and declarations: the file's own definitions, and whatever they mention.
#include "converter.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/Builtins.h>

using namespace clang;

const AstType *Converter::type(QualType source)
{
    if (const AstType *known = types.lookup(source))
        return known;
    AstType result = unqualified_type(source.getTypePtr());
    result.is_const |= source.isLocalConstQualified();
    result.is_volatile |= source.isLocalVolatileQualified();
    result.is_restrict |= source.isLocalRestrictQualified();
    return types[source] = output.make(result);
}

AstType Converter::unqualified_type(const Type *source)
{
    AstType result = {};
    if (const auto *alias = dyn_cast<TypedefType>(source)) {
        if (alias->getDecl() == context.getBuiltinVaListDecl()) {
            result.kind = AST_TYPE_VA_LIST;
            result.bytes = static_cast<int>(context.getTypeSizeInChars(source).getQuantity());
            return result;
        }
        result = *type(alias->desugar());
        result.alias = decl(alias->getDecl());
        return result;
    }
    if (const QualType plainer = source->getLocallyUnqualifiedSingleStepDesugaredType();
        plainer != QualType(source, 0))
        return *type(plainer);
    if (const auto *pointer = dyn_cast<PointerType>(source)) {
        // Where va_list is an array, this is what a parameter or argument of that type becomes.
        const RecordDecl *target = pointer->getPointeeType()->getAsRecordDecl();
        if (target && context.getBuiltinVaListType()->isArrayType() && target == context.getVaListTagDecl())
            return *type(context.getBuiltinVaListType());
        result.kind = AST_TYPE_POINTER;
        result.element = type(pointer->getPointeeType());
    } else if (const auto *array = dyn_cast<ArrayType>(source)) {
        const auto *fixed = dyn_cast<ConstantArrayType>(array);
        result.kind = AST_TYPE_ARRAY;
        result.element = type(array->getElementType());
        result.length = fixed ? fixed->getSExtSize() : -1;
        if (const auto *variable = dyn_cast<VariableArrayType>(array)) {
            const Expr *extent = variable->getSizeExpr();
            result.extent = extents.lookup(extent);
            if (!result.extent)
                result.extent = extent ? expression(extent) : unsupported(nullptr, "an array of length '*'");
            extents[extent] = result.extent;
        }
    } else if (const auto *record = dyn_cast<RecordType>(source)) {
        result.kind = AST_TYPE_RECORD;
        result.record = decl(record->getDecl());
    } else if (const auto *enumeration = dyn_cast<EnumType>(source)) {
        const QualType integer = enumeration->getDecl()->getIntegerType();
        result = *type(integer.isNull() ? context.UnsignedIntTy : integer.getCanonicalType());
        result.enumeration = integer.isNull() ? nullptr : decl(enumeration->getDecl());
    } else if (const auto *function = dyn_cast<FunctionType>(source)) {
        return function_type(function);
    } else {
        return builtin_type(source);
    }
    return result;
}

AstType Converter::builtin_type(const Type *source)
{
    AstType result = {};
    const QualType canonical = source->getCanonicalTypeInternal();
    const auto *complex = dyn_cast<ComplexType>(source);
    result.spelling = output.text(canonical.getAsString(PrintingPolicy(LangOptions())));
    if (source->isVoidType() || source->isPlaceholderType())
        return result;
    result.bytes = static_cast<int>(context.getTypeSizeInChars(source).getQuantity());
    result.is_unsigned = source->isUnsignedIntegerType();
    if (source->isBooleanType()) {
        result.kind = AST_TYPE_BOOL;
    } else if (source->isIntegerType() && !source->isBitIntType()) {
        result.kind = AST_TYPE_INTEGER;
    } else if (canonical == context.FloatTy || canonical == context.DoubleTy ||
               canonical == context.LongDoubleTy) {
        result.kind = AST_TYPE_REAL;
    } else if (complex && type(complex->getElementType())->kind == AST_TYPE_REAL) {
        result.kind = AST_TYPE_COMPLEX;
        result.element = type(complex->getElementType().getCanonicalType());
    } else {
        result.kind = AST_TYPE_UNSUPPORTED;
    }
    return result;
}

AstType Converter::function_type(const FunctionType *source)
{
    AstType result = {};
    result.kind = AST_TYPE_FUNCTION;
    result.element = type(source->getReturnType());
    if (const auto *prototype = dyn_cast<FunctionProtoType>(source)) {
        std::vector<const AstType *> parameters;
        for (const QualType parameter : prototype->param_types())
            parameters.push_back(type(parameter));
        result.parameters = output.array(parameters);
        result.count = static_cast<int>(parameters.size());
        result.is_variadic = prototype->isVariadic();
        result.has_prototype = true;
    }
    return result;
}

namespace
{

// The declaration that says the most.
const NamedDecl *fullest(const NamedDecl *source)
{
    const NamedDecl *definition = nullptr;
    if (const auto *function = dyn_cast<FunctionDecl>(source)) {
        definition = function->getDefinition();
    } else if (const auto *record = dyn_cast<TagDecl>(source)) {
        definition = record->getDefinition();
    } else if (const auto *variable = dyn_cast<VarDecl>(source)) {
        definition = variable->getDefinition();
        for (const VarDecl *other : variable->redecls())
            definition = definition ? definition : other->getActingDefinition();
    }
    return definition ? definition : source->getMostRecentDecl();
}

bool has_packed_attribute(const FieldDecl *field)
{
    return field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>();
}

} // namespace

bool Converter::is_library(const Decl *source) const
{
    return llvm::any_of(source->redecls(), [this](const Decl *other) {
        return other->getLocation().isInvalid() || sources.isInSystemHeader(other->getLocation());
    });
}

const char *Converter::name_of(const NamedDecl *source)
{
    return source->getName().empty() ? nullptr : output.text(source->getName());
}

void Converter::fill_members(AstDecl &result, const std::vector<const NamedDecl *> &source)
{
    std::vector<const AstDecl *> members;
    for (const NamedDecl *each : source) {
        members.push_back(decl(each));
        decls[each->getCanonicalDecl()]->index = static_cast<int>(members.size()) - 1;
    }
    result.members = output.array(members);
    result.count = static_cast<int>(members.size());
}

const AstDecl *Converter::decl(const NamedDecl *source)
{
    if (const AstDecl *known = decls.lookup(source->getCanonicalDecl()))
        return known;
    AstDecl &result = *(decls[source->getCanonicalDecl()] = output.make<AstDecl>());
    source = fullest(source);
    result.name = name_of(source);
    result.position = output.position(sources, source->getLocation());
    result.start = output.position(sources, source->getBeginLoc());
    result.last_line = output.position(sources, source->getEndLoc()).line;
    result.is_library = is_library(source);
    result.alignment = static_cast<int>(source->getMaxAlignment() / CHAR_BIT);
    if (const auto *value = dyn_cast<ValueDecl>(source))
        result.type = type(value->getType());

    if (const auto *function = dyn_cast<FunctionDecl>(source)) {
        fill_function(result, function);
    } else if (const auto *variable = dyn_cast<VarDecl>(source)) {
        fill_variable(result, variable);
    } else if (const auto *record = dyn_cast<RecordDecl>(source)) {
        fill_record(result, record);
    } else if (const auto *field = dyn_cast<FieldDecl>(source)) {
        fill_field(result, field);
    } else if (const auto *alias = dyn_cast<TypedefNameDecl>(source)) {
        result.kind = AST_DECL_TYPEDEF;
        result.type = type(alias->getUnderlyingType());
    } else if (const auto *enumeration = dyn_cast<EnumDecl>(source)) {
        result.kind = AST_DECL_ENUMERATION;
        fill_members(result, {enumeration->enumerator_begin(), enumeration->enumerator_end()});
    } else if (const auto *enumerator = dyn_cast<EnumConstantDecl>(source)) {
        result.kind = AST_DECL_ENUMERATOR;
        result.value = enumerator->getInitVal().extOrTrunc(64).getSExtValue();
        result.owner = decl(cast<EnumDecl>(source->getDeclContext()));
    } else {
        result.kind = AST_DECL_LABEL;
    }
    return &result;
}

void Converter::fill_function(AstDecl &result, const FunctionDecl *source)
{
    result.kind = AST_DECL_FUNCTION;
    result.is_private = !source->isExternallyVisible();
    result.is_noreturn = source->isNoReturn();
    result.is_stateless = source->getMostRecentDecl()->hasAttr<ConstAttr>();
    fill_members(result, {source->param_begin(), source->param_end()});
    if (source->doesThisDeclarationHaveABody()) {
        const bool is_inline_only =
            !result.is_private && source->isInlined() && !source->isInlineDefinitionExternallyVisible();
        result.definition = is_inline_only     ? AST_DEFINED_INLINE
                            : source->isWeak() ? AST_DEFINED_WEAKLY
                                               : AST_DEFINED;
        result.is_library = sources.isInSystemHeader(source->getLocation());
    } else if (const unsigned builtin = source->getBuiltinID(); builtin && !result.is_library) {
        // Old code declares the standard's functions itself, or not at all.
        result.is_library = true;
        if (context.BuiltinInfo.isPredefinedLibFunction(builtin))
            output.add_prologue(std::string("#include <") + context.BuiltinInfo.getHeaderName(builtin) + ">");
    }
    symbols.emplace_back(&result, source);
}

void Converter::fill_variable(AstDecl &result, const VarDecl *source)
{
    result.kind = source->hasGlobalStorage() ? AST_DECL_GLOBAL : AST_DECL_LOCAL;
    result.is_private = !source->isExternallyVisible();
    result.is_thread_local = source->getTLSKind() != VarDecl::TLS_None;
    if (const auto *parameter = dyn_cast<ParmVarDecl>(source))
        result.written = type(parameter->getOriginalType());
    if (const VarDecl::DefinitionKind kind = source->isThisDeclarationADefinition()) {
        result.definition =
            kind == VarDecl::Definition && !source->isWeak() ? AST_DEFINED : AST_DEFINED_WEAKLY;
        result.is_library = sources.isInSystemHeader(source->getLocation());
    }
    if (source->isStaticLocal())
        result.body = static_initialiser(source);
    else if (source->hasGlobalStorage())
        symbols.emplace_back(&result, source);
    else
        result.body = expression(source->getInit());
}

void Converter::fill_record(AstDecl &result, const RecordDecl *source)
{
    result.kind = AST_DECL_RECORD;
    result.is_union = source->isUnion();
    result.is_anonymous_member = source->isAnonymousStructOrUnion();
    if (const TypedefNameDecl *alias = source->getTypedefNameForAnonDecl())
        result.typedef_name = output.text(alias->getName());
    output.records.push_back(&result);
    if (!source->isCompleteDefinition())
        return;
    result.definition = AST_DEFINED;
    result.is_library = sources.isInSystemHeader(source->getLocation());
    result.size = context.getASTRecordLayout(source).getSize().getQuantity();
    if (const auto *pragma = source->getAttr<MaxFieldAlignmentAttr>())
        result.packing = static_cast<int>(pragma->getAlignment() / CHAR_BIT);
    if (llvm::any_of(source->fields(), has_packed_attribute)) {
        result.packing = 1;
        packed_records.insert(source);
    }
    fill_members(result, {source->field_begin(), source->field_end()});
}

void Converter::fill_field(AstDecl &result, const FieldDecl *source)
{
    result.kind = AST_DECL_FIELD;
    result.part = container_part(source);
    result.offset = static_cast<long>(context.getFieldOffset(source) / CHAR_BIT);
    result.bits = source->isBitField() ? static_cast<int>(source->getBitWidthValue(context)) : 0;
    // A typedef's attributes are not kept, so the field takes over its alignment. So does an ordinary field
    // beside a packed one, since the IR packs only whole records.
    const TypeInfo info = context.getTypeInfo(source->getType());
    if (!has_packed_attribute(source) && (info.AlignRequirement == AlignRequirementKind::RequiredByTypedef ||
                                          (!result.bits && packed_records.contains(source->getParent()))))
        result.alignment = std::max(result.alignment, static_cast<int>(info.Align / CHAR_BIT));
    if (const auto *pragma = source->getParent()->getAttr<MaxFieldAlignmentAttr>())
        if (result.alignment > static_cast<int>(pragma->getAlignment() / CHAR_BIT))
            result.alignment =
                pragma->getAlignment() == CHAR_BIT ? 0 : static_cast<int>(pragma->getAlignment() / CHAR_BIT);
}

// `memcpy` for `__builtin_memcpy`, if the file declares it.
const FunctionDecl *Converter::plain_function(const FunctionDecl *builtin)
{
    StringRef plain = builtin->getName();
    if (!plain.consume_front("__builtin_"))
        return builtin;
    const auto *found =
        context.getTranslationUnitDecl()->lookup(&context.Idents.get(plain)).find_first<FunctionDecl>();
    return found && !found->hasBody() && is_library(found) ? found : builtin;
}

const AstNode *Converter::function_body(const FunctionDecl *source)
{
    if (!source->doesThisDeclarationHaveABody())
        return nullptr;
    if (with_nested.contains(source->getBeginLoc()))
        return unsupported(source->getBody(), "a nested function");
    if (source->hasAttr<ConstructorAttr>() || source->hasAttr<DestructorAttr>())
        return unsupported(source->getBody(), "a constructor or destructor attribute");
    return statement(source->getBody());
}

const AstNode *Converter::static_initialiser(const VarDecl *source)
{
    if (source->isInvalidDecl() || (source->hasInit() && source->getInit()->containsErrors())) {
        output.add_error(AST_ERROR_SOURCE, output.position(sources, source->getLocation()),
                         "this initial value is not constant");
        return nullptr;
    }
    const bool was_static = std::exchange(is_static, true);
    const AstNode *result = expression(source->getInit());
    is_static = was_static;
    return result;
}

// Whether the file defines this even if nothing uses it.
bool Converter::is_root(const NamedDecl *source) const
{
    const auto *function = dyn_cast<FunctionDecl>(source);
    const auto *variable = dyn_cast<VarDecl>(source);
    if (!(function && function->doesThisDeclarationHaveABody()) &&
        !(variable && variable->isThisDeclarationADefinition()))
        return false;
    if (sources.isInSystemHeader(source->getLocation()))
        return false;
    if (sources.isWrittenInMainFile(sources.getExpansionLoc(source->getLocation())))
        return true;
    return source->isExternallyVisible() &&
           (!function || !function->isInlined() || function->isInlineDefinitionExternallyVisible());
}

void Converter::convert_bodies()
{
    // Converting a body lengthens the list.
    while (converted < symbols.size()) {
        const auto [symbol, source] = symbols[converted++];
        if (const auto *function = dyn_cast_or_null<FunctionDecl>(source))
            symbol->body = function_body(function);
        else if (source)
            symbol->body = static_initialiser(cast<VarDecl>(source));
    }
}

void Converter::convert_unit()
{
    const auto unit = context.getTranslationUnitDecl()->decls();
    for (const Decl *each : unit)
        if (const auto *named = dyn_cast<NamedDecl>(each); named && is_root(named))
            decl(named);
    convert_bodies();
    for (const Decl *each : unit) {
        const AstDecl *known =
            isa<FunctionDecl, VarDecl>(each) ? decls.lookup(each->getCanonicalDecl()) : nullptr;
        if (known && known->definition != AST_DECLARED && fullest(cast<NamedDecl>(each)) == each)
            output.symbols.push_back(known);
    }
    for (const auto &[symbol, source] : symbols)
        if (symbol->definition == AST_DECLARED)
            output.symbols.push_back(symbol);
}

void convert_unit(ASTContext &context, Preprocessor &preprocessor,
                  const llvm::DenseSet<SourceLocation> &with_nested, Output &output)
{
    Converter(context, preprocessor, with_nested, output).convert_unit();
}
