// The life of an object: initialising it in its place, copying and destroying it. Each gives an effect, which
// is null if there is nothing to do.
#include "converter.hpp"

using namespace clang;

const AstNode *CxxConverter::each_element(Node array, QualType held, Visit visit)
{
    const ConstantArrayType *fixed = context.getAsConstantArrayType(held);
    if (!fixed)
        return unreadable("an array of objects whose length is not constant");
    return repeat(number(context.IntTy, fixed->getSExtSize()),
                  [&](Node index) { return visit(element(array, index)); });
}

const AstNode *CxxConverter::zero(Node place, QualType held)
{
    return is_empty(held) ? nullptr : assign(place, make(AST_ZERO, place->type));
}

// What a trivial assignment does. It must spare the padding, where a derived class may keep members.
const AstNode *CxxConverter::copy(Node to, Node from, QualType held)
{
    if (is_empty(held))
        return nullptr;
    if (const ConstantArrayType *array = context.getAsConstantArrayType(held))
        return repeat(number(context.IntTy, array->getSExtSize()), [&](Node index) {
            return copy(element(to, index), element(from, index), array->getElementType());
        });
    const Class record = held->getAsCXXRecordDecl();
    if (!record || record->isUnion() ||
        context.getTypeInfoDataSizeInChars(held).Width.getQuantity() == size_in_bytes(held))
        return assign(to, load(from));
    Children effects;
    for (const CXXBaseSpecifier &specifier : record->bases()) {
        const Class base = specifier.getType()->getAsCXXRecordDecl();
        effects.push_back(copy(base_of(to, record, base), base_of(from, record, base), specifier.getType()));
    }
    for (const FieldDecl *field : record->fields())
        if (!field->isUnnamedBitField())
            effects.push_back(copy(member_of(to, field), member_of(from, field), field->getType()));
    return sequence(effects);
}

const AstNode *CxxConverter::destroy(Node place, QualType held)
{
    if (!held.isDestructedType())
        return nullptr;
    if (const ConstantArrayType *array = context.getAsConstantArrayType(held)) {
        const Node last = number(context.IntTy, array->getSExtSize() - 1);
        return repeat(number(context.IntTy, array->getSExtSize()), [&](Node index) {
            return destroy(element(place, operate(OP_SUB, last, index)), array->getElementType());
        });
    }
    const Class record = held->getAsCXXRecordDecl();
    return record && record->getDestructor() ? invoke(decl(record->getDestructor()), {address(place)})
                                             : unreadable("this destructor");
}

const AstNode *CxxConverter::construct(Node place, QualType held, const CXXConstructExpr *source)
{
    if (const ArrayType *array = context.getAsArrayType(held)) {
        if (source->getConstructor()->isTrivial())
            return source->requiresZeroInitialization() ? zero(place, held) : nullptr;
        return each_element(place, held,
                            [&](Node each) { return construct(each, array->getElementType(), source); });
    }
    const CXXConstructorDecl *constructor = source->getConstructor();
    if (source->isElidable() && source->getArg(0)->isTemporaryObject(context, constructor->getParent()))
        if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(source->getArg(0)->IgnoreImpCasts()))
            return initialise(place, held, made->getSubExpr());
    const Node zeroing = source->requiresZeroInitialization() ? zero(place, held) : nullptr;
    if (constructor->isTrivial() && !source->getNumArgs())
        return zeroing;
    if (constructor->isTrivial()) {
        const Expr *original = source->getArg(0);
        if (!is_empty(held))
            return assign(place, load(expression(original)));
        return original->HasSideEffects(context) ? address(expression(original)) : nullptr;
    }
    const Class owner = constructor->getParent();
    const bool is_whole = source->getConstructionKind() == CXXConstructionKind::Complete;
    if (!is_whole && owner->getNumVBases() && (zeroing || !serves_for_part(constructor)))
        return unsupported(source, "this class with a virtual base");
    const Node unmarking = is_whole && follows_virtual_bases(owner)
                               ? zero(table_pointer(place, owner), context.getSizeType())
                               : nullptr;
    Children arguments = {address(place)};
    add_arguments(arguments, constructor->getType()->castAs<FunctionProtoType>(),
                  {source->getArgs(), source->getNumArgs()});
    return sequence({zeroing, unmarking}, invoke(decl(constructor), arguments));
}

const AstNode *CxxConverter::initialise_from_list(Node place, QualType held, ArrayRef<Expr *> items,
                                                  const Expr *filler, const FieldDecl *chosen)
{
    Children effects;
    if (const ConstantArrayType *array = context.getAsConstantArrayType(held)) {
        const auto given = static_cast<long>(items.size());
        const bool has_rest = given < array->getSExtSize();
        const bool rest_is_zero = !filler || isa<ImplicitValueInitExpr>(filler);
        effects.push_back(has_rest && rest_is_zero ? zero(place, held) : nullptr);
        for (const auto &[index, item] : llvm::enumerate(items))
            effects.push_back(initialise(element(place, number(context.IntTy, static_cast<long>(index))),
                                         array->getElementType(), item));
        if (has_rest && !rest_is_zero)
            effects.push_back(repeat(number(context.IntTy, array->getSExtSize() - given), [&](Node index) {
                return initialise(element(place, operate(OP_ADD, index, number(context.IntTy, given))),
                                  array->getElementType(), filler);
            }));
        return sequence(effects);
    }
    const Class record = held->getAsCXXRecordDecl();
    if (!record)
        return unreadable("this initialiser");
    if (record->isUnion() && items.empty())
        return zero(place, held);
    for (const CXXBaseSpecifier &base : record->bases()) {
        effects.push_back(initialise(base_of(place, record, base.getType()->getAsCXXRecordDecl()),
                                     base.getType(), items.front()));
        items = items.drop_front();
    }
    for (const FieldDecl *field : record->fields()) {
        if (field->isUnnamedBitField() || items.empty() || (record->isUnion() && field != chosen))
            continue;
        // A member's own initialiser speaks of the object that it is in.
        const llvm::SaveAndRestore self(frame.self,
                                        isa<CXXDefaultInitExpr>(items.front()) ? place : frame.self);
        effects.push_back(initialise(member_of(place, field), field->getType(), items.front()));
        items = items.drop_front();
    }
    return sequence(effects);
}

const AstNode *CxxConverter::initialise_closure(Node place, const LambdaExpr *source)
{
    Children effects;
    for (const auto &[field, value] : llvm::zip(source->getLambdaClass()->fields(), source->capture_inits()))
        effects.push_back(value ? initialise(member_of(place, field), field->getType(), value)
                                : unsupported(source, "a lambda that captures an array of variable length"));
    return sequence(effects);
}

// Of `<=>` between scalars. The result has one member.
const AstNode *CxxConverter::initialise_ordering(Node place, QualType held, const BinaryOperator *source)
{
    const ComparisonCategoryInfo &category = context.CompCategories.getInfoForType(held);
    const auto code = [&](const ComparisonCategoryInfo::ValueInfo *outcome) {
        return number(context.IntTy, outcome->getIntValue().getExtValue());
    };
    const auto either = [&](Node test, Node value, Node other) {
        return make(AST_CONDITIONAL, value->type, {test, value, other});
    };
    return let("left", expression(source->getLHS()), [&](Node left) {
        return let("right", expression(source->getRHS()), [&](Node right) {
            Node value = code(category.getGreater());
            if (category.isPartial())
                value = either(operate(OP_LT, right, left), value, code(category.getUnordered()));
            value = either(operate(OP_EQ, left, right), code(category.getEqualOrEquiv()), value);
            value = either(operate(OP_LT, left, right), code(category.getLess()), value);
            return assign(member_of(place, *held->getAsRecordDecl()->field_begin()), value);
        });
    });
}

// Of a class or an array.
const AstNode *CxxConverter::initialise_object(Node place, QualType held, const Expr *source)
{
    if (const auto *construction = dyn_cast<CXXConstructExpr>(source))
        return construct(place, held, construction);
    if (const auto *braces = dyn_cast<InitListExpr>(source))
        return braces->isTransparent() || braces->isStringLiteralInit()
                   ? initialise(place, held, braces->getInit(0))
                   : initialise_from_list(place, held, braces->inits(), braces->getArrayFiller(),
                                          braces->getInitializedFieldInUnion());
    if (const auto *brackets = dyn_cast<CXXParenListInitExpr>(source))
        return initialise_from_list(place, held, brackets->getInitExprs(), brackets->getArrayFiller(),
                                    brackets->getInitializedFieldInUnion());
    if (const auto *lambda = dyn_cast<LambdaExpr>(source))
        return initialise_closure(place, lambda);
    if (const auto *invocation = dyn_cast<CallExpr>(source); invocation && is_in_memory(held))
        return call_into(place, invocation);
    if (const auto *either = dyn_cast<ConditionalOperator>(source)) {
        const auto arm = [&](const Expr *value) {
            const Node effect =
                isa<CXXThrowExpr>(value->IgnoreParens()) ? expression(value) : initialise(place, held, value);
            return effect ? effect : number(context.IntTy, 0);
        };
        return make(AST_CONDITIONAL, type(context.VoidTy),
                    {expression(either->getCond()), arm(either->getTrueExpr()), arm(either->getFalseExpr())});
    }
    if (const auto *comma = dyn_cast<BinaryOperator>(source); comma && comma->isCommaOp())
        return sequence({expression(comma->getLHS()), initialise(place, held, comma->getRHS())});
    if (const auto *order = dyn_cast<BinaryOperator>(source); order && order->getOpcode() == BO_Cmp)
        return initialise_ordering(place, held, order);
    if (const auto *values = dyn_cast<CXXStdInitializerListExpr>(source)) {
        auto field = held->getAsRecordDecl()->field_begin();
        const Node array = expression(values->getSubExpr());
        const Node start =
            assign(member_of(place, *field), address(element(array, number(context.IntTy, 0))));
        return sequence(
            {start, assign(member_of(place, *++field), number(context.getSizeType(), array->type->length))});
    }
    if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(source))
        return let(
            "original", address(expression(loop->getCommonExpr()->getSourceExpr())), [&](Node original) {
                bound[loop->getCommonExpr()] = dereference(original);
                return repeat(number(context.IntTy, loop->getArraySize().getSExtValue()), [&](Node index) {
                    const llvm::SaveAndRestore counter(array_index, index);
                    return initialise(element(place, index), loop->getSubExpr()->getType(),
                                      loop->getSubExpr());
                });
            });
    if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(source)) {
        if (inherited->constructsVBase() || inherited->inheritedFromVBase() ||
            !serves_for_part(inherited->getConstructor()))
            return unsupported(source, "a constructor that is inherited from a virtual base");
        Children arguments = {address(place)};
        for (const ParmVarDecl *parameter : frame.function->parameters())
            arguments.push_back(forwarded(parameter));
        return invoke(decl(inherited->getConstructor()), arguments);
    }
    if (const auto *text = dyn_cast<StringLiteral>(source)) {
        Children effects = {zero(place, held)};
        for (unsigned i = 0; i < text->getLength(); i++)
            effects.push_back(assign(element(place, number(context.IntTy, i)),
                                     number(context.IntTy, text->getCodeUnit(i))));
        return sequence(effects);
    }
    if (is_in_memory(held) || held->isArrayType() || !isa<CallExpr, CastExpr, StmtExpr, VAArgExpr>(source))
        return unsupported(source, "this initialiser");
    return is_empty(held) ? expression(source) : assign(place, expression(source));
}

namespace
{

// The expression that does the same, if this one only wraps it.
const Expr *wrapped_in(const Expr *source)
{
    if (const auto *conversion = dyn_cast<CastExpr>(source)) {
        const CastKind kind = conversion->getCastKind();
        const bool is_same =
            kind == CK_NoOp || kind == CK_ConstructorConversion || kind == CK_UserDefinedConversion;
        return is_same ? conversion->getSubExpr() : nullptr;
    }
    if (const auto *binding = dyn_cast<CXXBindTemporaryExpr>(source))
        return binding->getSubExpr();
    if (const auto *literal = dyn_cast<CompoundLiteralExpr>(source))
        return literal->getInitializer();
    return alias_in(source);
}

} // namespace

const Expr *alias_in(const Expr *source)
{
    if (const auto *parenthesised = dyn_cast<ParenExpr>(source))
        return parenthesised->getSubExpr();
    if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(source))
        return argument->getExpr();
    if (const auto *initialiser = dyn_cast<CXXDefaultInitExpr>(source))
        return initialiser->getExpr();
    if (const auto *parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(source))
        return parameter->getReplacement();
    if (const auto *comparison = dyn_cast<CXXRewrittenBinaryOperator>(source))
        return comparison->getSemanticForm();
    if (const auto *wrapper = dyn_cast<ConstantExpr>(source))
        return wrapper->getSubExpr();
    return nullptr;
}

const AstNode *CxxConverter::initialise(Node place, QualType held, const Expr *source)
{
    if (!source || isa<NoInitExpr>(source))
        return nullptr;
    if (const auto *full = dyn_cast<ExprWithCleanups>(source)) {
        const Node effect = initialise(place, held, full->getSubExpr());
        return effect ? make(AST_FULL, type(context.VoidTy), {effect}) : nullptr;
    }
    if (held->isReferenceType())
        return assign(place, address(expression(source)));
    if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(source))
        return zero(place, held);
    if (!held->isRecordType() && !held->isArrayType())
        return assign(place, expression(source));
    if (const Expr *inner = wrapped_in(source))
        return initialise(place, held, inner);
    const llvm::SaveAndRestore position(here, position_of(source));
    return deeper(source, [&] { return initialise_object(place, held, source); });
}

// The place of a new object with this value.
AstNode *CxxConverter::temporary(const Expr *source)
{
    const QualType held = source->getType();
    const AstDecl *holder = local("temporary", type(context.getUnqualifiedArrayType(held)));
    AstNode *result = make(AST_TEMPORARY, holder->type,
                           {initialise(variable(holder), held, source), destroy(variable(holder), held)});
    result->decl = holder;
    return result;
}

// Whether C could have written it.
bool CxxConverter::is_plain_initialiser(const Expr *source)
{
    const QualType held = source->getType();
    if (isa<ImplicitValueInitExpr, StringLiteral>(source))
        return true;
    const auto *braces = dyn_cast<InitListExpr>(source);
    if (!braces || !(held->isRecordType() || held->isArrayType()))
        return held->isArithmeticType() && !isa<CXXDefaultInitExpr>(source);
    if (const Class record = held->getAsCXXRecordDecl(); record && !layout_of(record).is_plain)
        return false;
    if (braces->isTransparent() ||
        (braces->hasArrayFiller() && !isa<ImplicitValueInitExpr>(braces->getArrayFiller())))
        return false;
    return llvm::all_of(braces->inits(), [this](const Expr *item) { return is_plain_initialiser(item); });
}

const AstNode *CxxConverter::plain_initialiser(const Expr *source)
{
    const auto *braces = dyn_cast<InitListExpr>(source);
    if (!braces || braces->isStringLiteralInit() ||
        !(source->getType()->isRecordType() || source->getType()->isArrayType()))
        return expression(braces && braces->isStringLiteralInit() ? braces->getInit(0) : source);
    Children items;
    for (const Expr *item : braces->inits())
        items.push_back(plain_initialiser(item));
    AstNode *result = node(AST_LIST, source, items);
    if (const FieldDecl *field = braces->getInitializedFieldInUnion())
        result->decl = decl(field);
    return result;
}
