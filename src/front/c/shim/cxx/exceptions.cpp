// Exceptions. Whether one is thrown for real depends on the whole call tree: see front/c/exceptions.c.
#include "converter.hpp"

using namespace clang;

std::string CxxConverter::type_label(QualType source)
{
    std::string label;
    llvm::raw_string_ostream stream(label);
    mangler->mangleCXXRTTI(source.getNonReferenceType().getCanonicalType().getUnqualifiedType(), stream);
    return label;
}

// The address of its std::type_info. The program may lack that of a class which only generated code throws; a
// base's then stands in.
const AstNode *CxxConverter::type_information(QualType source)
{
    const Class record = source->getAsCXXRecordDecl();
    AstDecl *information =
        external(type_label(source), (record ? stem_of(record) : "built_in") + "_type", type(context.CharTy));
    information->is_weak = !source->isBuiltinType();
    const Node own = convert(type(context.VoidPtrTy), address(variable(information)));
    if (!information->is_weak)
        return own;
    const bool has_base = record && record->hasDefinition() && record->getNumBases();
    return make(AST_CONDITIONAL, own->type,
                {own, own, type_information(has_base ? record->bases_begin()->getType() : context.CharTy)});
}

namespace
{

// A library's exception classes keep nothing that points into the object.
bool can_move_as_bytes(QualType source, const ASTContext &context)
{
    const CXXRecordDecl *record = source->getAsCXXRecordDecl();
    if (!record || source.isTriviallyCopyableType(context))
        return !source->isArrayType() || source.isTriviallyCopyableType(context);
    if (record->isInStdNamespace())
        return record->isDynamicClass();
    return llvm::all_of(
               record->bases(),
               [&](const CXXBaseSpecifier &base) { return can_move_as_bytes(base.getType(), context); }) &&
           llvm::all_of(record->fields(), [&](const FieldDecl *field) {
               return !field->getType()->isPointerType() && can_move_as_bytes(field->getType(), context);
           });
}

bool holds_reals(QualType source)
{
    const Type *each = source->getBaseElementTypeUnsafe();
    const CXXRecordDecl *record = each->getAsCXXRecordDecl();
    if (!record)
        return each->isFloatingType();
    return llvm::any_of(record->bases(),
                        [](const CXXBaseSpecifier &base) { return holds_reals(base.getType()); }) ||
           llvm::any_of(record->fields(),
                        [](const FieldDecl *field) { return holds_reals(field->getType()); });
}

} // namespace

const AstNode *CxxConverter::throw_expression(const CXXThrowExpr *source)
{
    const Expr *value = source->getSubExpr();
    if (!value)
        return node(AST_THROW, source);
    const QualType held = value->getType().getUnqualifiedType();
    const Class record = held->getAsCXXRecordDecl();
    std::string catchers = type_label(held);
    if (record) {
        Chain chain = {{record, 0}};
        each_base(chain, [&](const Chain &bases) {
            if (bases.size() > 1 && bases.back().second == 0)
                catchers += " " + type_label(context.getRecordType(bases.back().first));
        });
    }
    const AstType *untyped = type(context.VoidPtrTy);
    const bool is_on_heap = holds_reals(held) && can_move_as_bytes(held, context);
    const AstDecl *allocator = is_on_heap
                                   ? c_routine("malloc", context.VoidPtrTy, {context.getSizeType()})
                                   : external("__cxa_allocate_exception", "allocate_exception",
                                              type_of_function(untyped, {type(context.getSizeType())}));
    const Node destructor =
        held.isDestructedType() ? function_pointer(decl(record->getDestructor())) : nullptr;
    return let("exception", moved(invoke(allocator, {size_of(held)}), nullptr, type(held)), [&](Node object) {
        AstNode *thrown = node(AST_THROW, source, {object, type_information(held), destructor});
        thrown->text = output.text(catchers);
        thrown->integer = is_on_heap ? size_in_bytes(held) : 0;
        return sequence({initialise(dereference(object), held, value)}, thrown);
    });
}

const AstNode *CxxConverter::handler(const CXXCatchStmt *source)
{
    const VarDecl *caught = source->getExceptionDecl();
    const AstDecl *object = local("exception", type(context.VoidPtrTy));
    AstNode *declaration = nullptr;
    // One that is caught by value is the object itself, which nothing else will see.
    if (caught) {
        const QualType held = caught->getType().getNonReferenceType();
        decl(caught);
        AstDecl *own = decls[caught];
        own->type = pointer_to(type(held));
        own->body = convert(own->type, load(variable(object)));
        declaration = make(AST_DECLARATION, nullptr);
        declaration->decl = own;
    }
    AstNode *result =
        node(AST_HANDLER, source, {scoped({declaration}, statement(source->getHandlerBlock()))});
    result->text = caught ? output.text(type_label(caught->getType())) : nullptr;
    result->decl = object;
    return result;
}

// A library only tidies up, and throws again. That must not count as catching.
const AstNode *CxxConverter::library_try(const CXXTryStmt *source)
{
    const Node body = statement(source->getTryBlock());
    const CXXCatchStmt *first = source->getHandler(0);
    const auto *steps = cast<CompoundStmt>(first->getHandlerBlock());
    const auto *last = dyn_cast_or_null<CXXThrowExpr>(steps->body_back());
    if (first->getExceptionDecl() || !last || last->getSubExpr())
        return body;
    Children tidying;
    for (const Stmt *step : llvm::drop_end(steps->body()))
        tidying.push_back(statement(step));
    const AstType *nothing = type(context.VoidTy);
    return evaluate(guarded(make(AST_BLOCK_VALUE, nothing, {body}),
                            make(AST_BLOCK_VALUE, nothing, {make(AST_COMPOUND, nullptr, tidying)})));
}

const AstNode *CxxConverter::try_statement(const CXXTryStmt *source)
{
    if (is_in_header(frame.function))
        return library_try(source);
    Children children = {statement(source->getTryBlock())};
    for (unsigned i = 0; i < source->getNumHandlers(); i++)
        children.push_back(handler(source->getHandler(i)));
    return node(AST_TRY, source, children);
}
