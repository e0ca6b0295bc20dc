// new and delete. The standard's own allocation functions are malloc and free, which the analyses know.
#include "converter.hpp"

using namespace clang;

// `alignment` may be null.
const AstNode *CxxConverter::standard_block(Node bytes, Node alignment)
{
    const QualType size = context.getSizeType();
    return alignment ? invoke(c_routine("aligned_alloc", context.VoidPtrTy, {size, size}), {alignment, bytes})
                     : invoke(c_routine("malloc", context.VoidPtrTy, {size}), {bytes});
}

// The first argument is the size.
const AstNode *CxxConverter::allocate(const FunctionDecl *allocator, Children arguments)
{
    if (allocator->isReservedGlobalPlacementOperator())
        return arguments[1];
    std::optional<unsigned> alignment;
    if (!allocator->isReplaceableGlobalAllocationFunction(&alignment))
        return invoke(decl(allocator), arguments);
    return standard_block(arguments[0], alignment ? arguments[1] : nullptr);
}

// `deallocator` is null for the standard's.
const AstNode *CxxConverter::release(const FunctionDecl *deallocator, Node block, QualType held)
{
    if (!deallocator || deallocator->isReplaceableGlobalAllocationFunction())
        return invoke(c_routine("free", context.VoidTy, {context.VoidPtrTy}), {block});
    Children arguments = {block};
    for (const ParmVarDecl *parameter : deallocator->parameters().drop_front())
        arguments.push_back(
            parameter->getType()->isAlignValT()
                ? number(context.getSizeType(), context.getTypeAlignInChars(held).getQuantity())
                : size_of(held));
    return invoke(decl(deallocator), arguments);
}

// The room before an array, whose last word says how many elements are to be destroyed.
long CxxConverter::cookie_size(QualType held) const
{
    return held.isDestructedType() ? std::max(size_in_bytes(context.getSizeType()),
                                              context.getTypeAlignInChars(held).getQuantity())
                                   : 0;
}

const AstNode *CxxConverter::initialise_array(Node first, Node count, const CXXNewExpr *source)
{
    const QualType held = source->getAllocatedType();
    const Expr *rest = source->getInitializer();
    Children effects;
    if (const auto *braces = dyn_cast_or_null<InitListExpr>(rest)) {
        for (const Expr *item : braces->inits())
            effects.push_back(initialise(
                element(first, number(context.IntTy, static_cast<long>(effects.size()))), held, item));
        rest = braces->getArrayFiller();
    }
    const Node given = number(context.getSizeType(), static_cast<long>(effects.size()));
    effects.push_back(repeat(effects.empty() ? count : operate(OP_SUB, count, given), [&](Node index) {
        return initialise(element(first, given->integer ? operate(OP_ADD, index, given) : index), held, rest);
    }));
    return sequence(effects);
}

const AstNode *CxxConverter::new_expression(const CXXNewExpr *source)
{
    const QualType held = source->getAllocatedType();
    const QualType size = context.getSizeType();
    const FunctionDecl *allocator = source->getOperatorNew();
    const auto block_of = [&](Node bytes) {
        Children arguments = {bytes};
        if (source->passAlignment())
            arguments.push_back(number(size, context.getTypeAlignInChars(held).getQuantity()));
        for (const Expr *each : source->placement_arguments())
            arguments.push_back(
                argument(each, allocator->getParamDecl(static_cast<unsigned>(arguments.size()))->getType()));
        return allocate(allocator, arguments);
    };
    const AstType *target = type(held.getUnqualifiedType());
    const std::optional<const Expr *> length = source->getArraySize();
    if (!length)
        return let("object", moved(block_of(size_of(held)), nullptr, target), [&](Node object) {
            const Node undoing = source->getNumPlacementArgs() || !source->getOperatorDelete()
                                     ? nullptr
                                     : release(source->getOperatorDelete(), object, held);
            return sequence(
                {guarded(initialise(dereference(object), held, source->getInitializer()), undoing)}, object);
        });
    const long cookie = allocator->isReservedGlobalPlacementOperator() ? 0 : cookie_size(held);
    return let("count", convert(type(size), expression(*length)), [&](Node count) {
        const Node bytes = operate(OP_MUL, count, size_of(held));
        const Node block = block_of(cookie ? operate(OP_ADD, bytes, number(size, cookie)) : bytes);
        return let("array", moved(block, number(context.LongTy, cookie), target), [&](Node first) {
            const Node counted = element(moved(first, nullptr, type(size)), number(context.IntTy, -1));
            return sequence(
                {cookie ? assign(counted, count) : nullptr, initialise_array(first, count, source)}, first);
        });
    });
}

// As its own class, whatever the pointer says.
const AstNode *CxxConverter::delete_object(Node pointer, QualType held, const FunctionDecl *deallocator)
{
    return sequence({destroy(dereference(pointer), held), release(deallocator, pointer, held)});
}

const AstNode *CxxConverter::delete_expression(const CXXDeleteExpr *source)
{
    const QualType held = source->getDestroyedType();
    const FunctionDecl *deallocator = source->getOperatorDelete();
    return let("object", expression(source->getArgument()), [&](Node pointer) {
        if (!held.isDestructedType())
            return release(deallocator, pointer, held);
        if (source->isArrayForm()) {
            const QualType size = context.getSizeType();
            const Node stored = load(element(moved(pointer, nullptr, type(size)), number(context.IntTy, -1)));
            return when(pointer, let("count", stored, [&](Node count) {
                            const Node destruction = repeat(count, [&](Node index) {
                                return destroy(element(pointer, operate(OP_SUB, operate(OP_SUB, count, index),
                                                                        number(size, 1))),
                                               held);
                            });
                            const Node block = moved(pointer, number(context.LongTy, -cookie_size(held)),
                                                     type(context.VoidTy));
                            return sequence({destruction, release(deallocator, block, held)});
                        }));
        }
        const Class record = held->getAsCXXRecordDecl();
        const bool is_exact = !record->getDestructor()->isVirtual() || record->isEffectivelyFinal();
        return when(pointer, is_exact ? delete_object(pointer, held, deallocator)
                                      : invoke(virtual_deleter(record->getDestructor()), {pointer}));
    });
}
