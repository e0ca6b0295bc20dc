// C++'s types as C's, and the ways from an object to its parts.
//
// A record has the size and offsets of its class, since objects cross between generated code and the user's.
// Each base and member is a field, unless it is empty and takes no room, or lies in the padding of a base.
#include "converter.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>

using namespace clang;

bool CxxConverter::is_in_memory(QualType source)
{
    const Class record = source->getAsCXXRecordDecl();
    return record && record->hasDefinition() && !record->getDefinition()->canPassInRegisters();
}

bool CxxConverter::is_empty(QualType source)
{
    const Class record = source->getAsCXXRecordDecl();
    return record && record->hasDefinition() && record->isEmpty();
}

long CxxConverter::size_in_bytes(QualType source) const
{
    return source->isReferenceType() ? size_in_bytes(context.VoidPtrTy)
                                     : context.getTypeSizeInChars(source).getQuantity();
}

// `object` is null unless it is a method's.
const AstType *CxxConverter::type_of_callee(const FunctionProtoType *source, QualType object)
{
    const QualType returned = source->getReturnType();
    std::vector<const AstType *> parameters;
    if (is_in_memory(returned))
        parameters.push_back(pointer_to(type(returned.getUnqualifiedType())));
    if (!object.isNull())
        parameters.push_back(pointer_to(type(object)));
    for (const QualType parameter : source->param_types())
        parameters.push_back(is_in_memory(parameter) ? pointer_to(type(parameter)) : type(parameter));
    AstType result = *type_of_function(type(is_in_memory(returned) ? context.VoidTy : returned), parameters);
    result.is_variadic = source->isVariadic();
    return output.make(result);
}

// The function, and a word that is always zero here.
const AstType *CxxConverter::type_of_method_pointer(const MemberPointerType *source)
{
    AstDecl *record = output.make<AstDecl>();
    record->kind = AST_DECL_RECORD;
    record->name = "method";
    record->definition = AST_DEFINED;
    record->size = size_in_bytes(QualType(source, 0));
    const AstType *callee = type_of_callee(source->getPointeeType()->castAs<FunctionProtoType>(),
                                           QualType(source->getClass(), 0));
    add_field(*record, local("function", pointer_to(callee)));
    AstDecl *adjustment = local("adjustment", type(context.getPointerDiffType()));
    adjustment->offset = record->size / 2;
    add_field(*record, adjustment);
    AstType *result = output.make<AstType>();
    result->kind = AST_TYPE_RECORD;
    result->record = record;
    return result;
}

AstType CxxConverter::unqualified_type(const Type *source)
{
    // Only a name from C's library, or a user's for a number, means the same outside its scope.
    if (const auto *alias = dyn_cast<TypedefType>(source)) {
        const bool is_global = alias->getDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit();
        if (!is_global || !(is_library(alias->getDecl()) || source->isRealFloatingType()))
            return *type(alias->desugar());
    }
    if (source->getLocallyUnqualifiedSingleStepDesugaredType() != QualType(source, 0))
        return Converter::unqualified_type(source);
    if (const auto *referring = dyn_cast<ReferenceType>(source))
        return *pointer_to(type(referring->getPointeeType()));
    if (const auto *enumeration = dyn_cast<EnumType>(source))
        return *type(enumeration->getDecl()->getIntegerType().getCanonicalType());
    if (const auto *function = dyn_cast<FunctionProtoType>(source))
        return *type_of_callee(function, {});
    if (const auto *pointer = dyn_cast<MemberPointerType>(source))
        return pointer->isMemberFunctionPointer() ? *type_of_method_pointer(pointer)
                                                  : *type(context.getPointerDiffType());
    if (const QualType content = content_of_buffer(source->getAsCXXRecordDecl()); !content.isNull())
        return *type(content.getUnqualifiedType());
    if (source->isNullPtrType())
        return *type(context.VoidPtrTy);
    return source->isUndeducedType() ? *type(context.VoidTy) : Converter::unqualified_type(source);
}

void CxxConverter::add_field(AstDecl &record, AstDecl *field)
{
    std::vector<const AstDecl *> members(record.members, record.members + record.count);
    const auto is_taken = [&](const AstDecl *other) { return other->name == field->name; };
    while (field->name && llvm::any_of(members, is_taken))
        field->name = output.text(std::string(field->name) + "_");
    field->kind = AST_DECL_FIELD;
    field->index = record.count++;
    members.push_back(field);
    record.members = output.array(members);
}

AstDecl *CxxConverter::add_padding(AstDecl &record, const char *name, long first, long limit)
{
    AstDecl *padding = local(name, type(context.getConstantArrayType(
                                       context.CharTy, llvm::APInt(64, static_cast<uint64_t>(limit - first)),
                                       nullptr, ArraySizeModifier::Normal, 0)));
    padding->offset = first;
    add_field(record, padding);
    return padding;
}

// In the order of their offsets. A class with virtual bases has none.
std::vector<CxxConverter::Piece> CxxConverter::pieces_of(Class source)
{
    const ASTRecordLayout &real = context.getASTRecordLayout(source);
    std::vector<Piece> pieces;
    if (source->getNumVBases())
        return pieces;
    if (real.hasOwnVFPtr())
        pieces.push_back(
            {0, size_in_bytes(context.VoidPtrTy), nullptr, local("table", type(context.getSizeType()))});
    for (const CXXBaseSpecifier &specifier : source->bases()) {
        const Class base = specifier.getType()->getAsCXXRecordDecl();
        if (base->isEmpty())
            continue;
        AstDecl *field = local("base", type(specifier.getType().getCanonicalType()));
        field->offset = real.getBaseClassOffset(base).getQuantity();
        field->is_parent = field->offset == 0;
        pieces.push_back(
            {field->offset, size_in_bytes(specifier.getType()), base->getCanonicalDecl(), field});
    }
    for (const FieldDecl *member : source->fields()) {
        if (member->isZeroSize(context) && !member->isBitField())
            continue;
        decl(member);
        AstDecl *field = decls[member];
        field->is_reference = member->getType()->isReferenceType();
        if (!field->name && !member->isBitField() &&
            !(member->isAnonymousStructOrUnion() && is_library(source)))
            field->name = output.text(member->isAnonymousStructOrUnion() ? "unnamed" : "captured");
        const bool is_sized = !member->isBitField() && !member->getType()->isIncompleteArrayType();
        pieces.push_back({field->offset, is_sized ? size_in_bytes(member->getType()) : 0, member, field});
    }
    llvm::stable_sort(pieces, [](const Piece &a, const Piece &b) { return a.offset < b.offset; });
    return pieces;
}

// Gives a field to the padding of a class, at this offset.
void CxxConverter::open_tail(Class source, long offset)
{
    Layout &layout = layouts[source->getCanonicalDecl()];
    if (layout.pieces.empty() || layout.tail)
        return;
    const Piece &last = layout.pieces.back();
    if (offset >= last.offset + last.size)
        layout.tail = add_padding(*decls[source->getCanonicalDecl()], "tail", last.offset + last.size,
                                  size_in_bytes(context.getRecordType(source)));
    else if (const auto *base = dyn_cast_or_null<CXXRecordDecl>(last.source))
        open_tail(base, offset - last.offset);
}

void CxxConverter::fill_record(AstDecl &result, const RecordDecl *source)
{
    const auto *record = cast<CXXRecordDecl>(source);
    if (!record->isCompleteDefinition() || is_library(record)) {
        Converter::fill_record(result, source);
        return;
    }
    result.kind = AST_DECL_RECORD;
    result.is_union = record->isUnion();
    result.is_from_header = is_in_header(record);
    result.definition = AST_DEFINED;
    result.qualified_name = output.text(context.getRecordType(record).getCanonicalType().getAsString());
    result.name = result.name ? result.name : "unnamed";
    result.size = size_in_bytes(context.getRecordType(record));
    if (const auto *pragma = record->getAttr<MaxFieldAlignmentAttr>())
        result.packing = static_cast<int>(pragma->getAlignment() / CHAR_BIT);
    if (record->hasAttr<PackedAttr>())
        result.packing = 1;
    output.records.push_back(&result);
    if (record->isLambda())
        for (const auto &[capture, field] : llvm::zip(record->captures(), record->fields())) {
            decl(field);
            decls[field]->name =
                capture.capturesVariable() ? name_of(capture.getCapturedVar()) : output.text("self");
        }

    Layout &layout = layouts[record->getCanonicalDecl()];
    long end = 0;
    long alignment = 1;
    bool has_bits = false;
    for (const Piece &piece : pieces_of(record)) {
        if (piece.offset < end && !record->isUnion()) {
            const Piece &last = layout.pieces.back();
            if (const auto *base = dyn_cast_or_null<CXXRecordDecl>(last.source))
                open_tail(base, piece.offset - last.offset);
            continue;
        }
        const auto *member = dyn_cast_or_null<FieldDecl>(piece.source);
        const QualType held = member         ? member->getType()
                              : piece.source ? context.getRecordType(cast<RecordDecl>(piece.source))
                                             : context.VoidPtrTy;
        const long own = std::max<long>(
            piece.field->alignment,
            context.getTypeAlignInChars(held->isReferenceType() ? context.VoidPtrTy : held).getQuantity());
        has_bits |= member && member->isBitField();
        if (!has_bits && piece.offset - end >= own)
            add_padding(result, "padding", end, piece.offset);
        add_field(result, piece.field);
        layout.pieces.push_back(piece);
        end = std::max(end, piece.offset + piece.size);
        alignment = std::max(alignment, own);
    }
    const long wanted = context.getTypeAlignInChars(context.getRecordType(record)).getQuantity();
    if (wanted > alignment)
        result.alignment = static_cast<int>(wanted);
    if (!has_bits && result.size - std::max(end, 1L) >= wanted)
        add_padding(result, "padding", record->isUnion() ? 0 : end, result.size);
    layout.is_plain = result.count == std::distance(record->field_begin(), record->field_end()) &&
                      !record->getNumBases() && !record->isDynamicClass() &&
                      llvm::none_of(record->fields(), [](const FieldDecl *field) {
                          return field->getType()->isReferenceType();
                      });
}

const CxxConverter::Layout &CxxConverter::layout_of(Class source)
{
    decl(source);
    return layouts[source->getCanonicalDecl()];
}

// A part that is no field. It is reached through a base's tail if that holds it, which keeps the analyses
// from taking the whole object for bytes.
const AstNode *CxxConverter::at_offset(Node object, Class owner, long offset, QualType held)
{
    if (is_empty(held))
        return dereference(moved(address(object), nullptr, type(held)));
    const Layout &layout = layout_of(owner);
    const long end = offset + size_in_bytes(held);
    if (layout.tail && offset >= layout.tail->offset && end <= decl(owner)->size) {
        const Node byte =
            element(field_of(object, layout.tail), number(context.LongTy, offset - layout.tail->offset));
        return dereference(moved(address(byte), nullptr, type(held)));
    }
    for (const Piece &piece : layout.pieces)
        if (isa_and_nonnull<CXXRecordDecl>(piece.source) && offset >= piece.offset &&
            end <= piece.offset + piece.size)
            return at_offset(field_of(object, piece.field), cast<CXXRecordDecl>(piece.source),
                             offset - piece.offset, held);
    return dereference(moved(address(object), number(context.LongTy, offset), type(held)));
}

static long base_offset(const ASTContext &context, const CXXRecordDecl *derived, const CXXRecordDecl *base)
{
    const ASTRecordLayout &real = context.getASTRecordLayout(derived);
    const bool is_virtual = derived->getNumVBases() && derived->isVirtuallyDerivedFrom(base);
    return (is_virtual ? real.getVBaseClassOffset(base) : real.getBaseClassOffset(base)).getQuantity();
}

// Of a direct base, or a virtual one of a whole object.
const AstNode *CxxConverter::base_of(Node object, Class derived, Class base)
{
    for (const Piece &piece : layout_of(derived).pieces)
        if (piece.source == base->getCanonicalDecl())
            return field_of(object, piece.field);
    return at_offset(object, derived, base_offset(context, derived, base), context.getRecordType(base));
}

// Of a reference, this is the place of its pointer.
const AstNode *CxxConverter::member_of(Node object, const FieldDecl *field)
{
    const auto *owner = cast<CXXRecordDecl>(field->getParent());
    const auto is_wanted = [field](const Piece &piece) { return piece.source == field; };
    if (llvm::any_of(layout_of(owner).pieces, is_wanted) || is_library(owner))
        return field_of(object, decl(field));
    return at_offset(object, owner, static_cast<long>(context.getFieldOffset(field) / CHAR_BIT),
                     field->getType());
}

const AstNode *CxxConverter::table_pointer(Node object, Class owner)
{
    const std::vector<Piece> &pieces = layout_of(owner).pieces;
    if (pieces.empty())
        return at_offset(object, owner, 0, context.getSizeType());
    const Node first = field_of(object, pieces[0].field);
    return pieces[0].source ? table_pointer(first, cast<CXXRecordDecl>(pieces[0].source)) : first;
}

namespace
{

const CXXRecordDecl *class_in(QualType source)
{
    return (source->isPointerType() ? source->getPointeeType() : source)->getAsCXXRecordDecl();
}

} // namespace

const AstNode *CxxConverter::upcast(Node object, const CastExpr *source)
{
    Class derived = class_in(source->getSubExpr()->getType());
    for (const CXXBaseSpecifier *step : source->path()) {
        const Class base = step->getType()->getAsCXXRecordDecl();
        object = step->isVirtual() ? virtual_base_of(object, derived, base) : base_of(object, derived, base);
        derived = base;
    }
    return object;
}

const AstNode *CxxConverter::downcast(Node object, const CastExpr *source)
{
    const Class whole = class_in(source->getType());
    Class derived = whole;
    long offset = 0;
    for (const CXXBaseSpecifier *step : source->path()) {
        const Class base = step->getType()->getAsCXXRecordDecl();
        offset +=
            base->isEmpty() ? 0 : context.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity();
        derived = base;
    }
    return dereference(
        moved(address(object), number(context.LongTy, -offset), type(context.getRecordType(whole))));
}
