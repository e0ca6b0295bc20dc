// Functions, with all that constructors and destructors do besides their bodies.
#include "converter.hpp"
#include "signature.hpp"

#include <clang/AST/Attr.h>

using namespace clang;

void CxxConverter::fill_parameters(AstDecl &result, const FunctionDecl *source)
{
    const auto *method = dyn_cast<CXXMethodDecl>(source);
    const bool has_object = method && method->isImplicitObjectMemberFunction();
    result.type = type_of_callee(source->getType()->castAs<FunctionProtoType>(),
                                 has_object ? method->getFunctionObjectParameterType() : QualType());
    std::vector<const AstDecl *> parameters;
    auto add_hidden = [&](StringRef name) {
        AstDecl *hidden = local(name, result.type->parameters[parameters.size()]);
        parameters.push_back(hidden);
        return hidden;
    };
    if (is_in_memory(source->getReturnType()))
        add_hidden("result")->is_fresh = true;
    if (has_object)
        add_hidden("self")->is_reference = true;
    for (const ParmVarDecl *parameter : source->parameters()) {
        parameters.push_back(decl(parameter));
        decls[parameter]->is_reference =
            parameter->getType()->isReferenceType() || is_in_memory(parameter->getType());
    }
    result.members = output.array(parameters);
    result.count = static_cast<int>(parameters.size());
}

// What a library has compiled already, such as streams and strings, is called there.
static bool is_compiled(const FunctionDecl *source)
{
    return source->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration &&
           !source->hasAttr<AlwaysInlineAttr>();
}

bool CxxConverter::has_readable_body(const FunctionDecl *source)
{
    if (model_of(source).call)
        return true;
    if (const auto *method = dyn_cast<CXXMethodDecl>(source); method && method->isLambdaStaticInvoker())
        return true;
    if (!source->isDefined() && is_instantiated_on_demand(source))
        sema.InstantiateFunctionDefinition(source->getPointOfInstantiation(),
                                           const_cast<FunctionDecl *>(source),
                                           /*Recursive=*/true);
    return source->doesThisDeclarationHaveABody() && !(is_compiled(source) && is_in_header(source));
}

// The linker's function of that name can't stand in for such a one.
static bool minds_virtual_bases(const FunctionDecl *source)
{
    return isa<CXXConstructorDecl, CXXDestructorDecl>(source) &&
           cast<CXXMethodDecl>(source)->getParent()->getNumVBases();
}

void CxxConverter::fill_function(AstDecl &result, const FunctionDecl *source)
{
    if (is_library(source) && !model_of(source).call) {
        Converter::fill_function(result, source);
        return;
    }
    result.kind = AST_DECL_FUNCTION;
    result.is_library = false;
    result.is_private = !source->isExternallyVisible();
    result.is_noreturn = source->isNoReturn();
    result.is_stateless = source->getMostRecentDecl()->hasAttr<ConstAttr>();
    result.qualified_name = output.text(qualified_name(source));
    result.label = result.is_private ? nullptr : output.text(label_of(source));
    result.is_marked = is_marked(source);
    fill_parameters(result, source);
    result.rules = rules_of(source);
    if (has_readable_body(source)) {
        result.is_from_header = is_in_header(source) || !source->isUserProvided();
        result.is_inline = context.GetGVALinkageForFunction(source) != GVA_StrongExternal ||
                           result.is_from_header || minds_virtual_bases(source);
        result.definition = result.is_inline || source->isWeak() ? AST_DEFINED_WEAKLY : AST_DEFINED;
        if (!result.is_from_header && !source->isExternC() && !input.is_attached)
            result.signature = spell_signature(source, output);
    } else if (const FunctionDecl *definition = source->getDefinition()) {
        result.is_skipped = definition->hasSkippedBody() && !is_compiled(source);
    }
    symbols.emplace_back(&result, source);
}

void CxxConverter::enter(const FunctionDecl *source)
{
    const AstDecl *const *parameter = decl(source)->members;
    const auto *method = dyn_cast<CXXMethodDecl>(source);
    frame = Frame();
    frame.function = source;
    here = decl(source)->position;
    if (is_in_memory(source->getReturnType()))
        frame.result = dereference(load(variable(*parameter++)));
    if (!method || !method->isImplicitObjectMemberFunction())
        return;
    frame.self = frame.object = dereference(load(variable(*parameter)));
    if (!method->getParent()->isLambda())
        return;
    FieldDecl *outer = nullptr;
    method->getParent()->getCaptureFields(frame.captures, outer);
    if (outer) {
        frame.self = member_of(frame.object, outer);
        frame.self = outer->getType()->isPointerType() ? dereference(load(frame.self)) : frame.self;
    }
}

// The place that an initialiser is for, and its type.
std::pair<const AstNode *, QualType> CxxConverter::initialised_part(const CXXCtorInitializer *source,
                                                                    Class owner)
{
    if (source->isDelegatingInitializer())
        return {frame.object, context.getRecordType(owner)};
    if (source->isBaseInitializer())
        return {base_of(frame.object, owner, source->getBaseClass()->getAsCXXRecordDecl()),
                QualType(source->getBaseClass(), 0)};
    Node place = frame.object;
    if (source->isMemberInitializer())
        place = member_of(place, source->getMember());
    else
        for (const NamedDecl *step : source->getIndirectMember()->chain())
            place = member_of(place, cast<FieldDecl>(step));
    return {place, source->getAnyMember()->getType()};
}

const AstNode *CxxConverter::destroy_base(Class owner, QualType held, bool is_virtual)
{
    const Class base = held->getAsCXXRecordDecl();
    if (held.isDestructedType() && !serves_for_part(base->getDestructor()))
        return unreadable("this class with a virtual base");
    return act_on_base(owner, is_virtual, destroy(base_of(frame.object, owner, base), held));
}

// Built from its end, since each part must be destroyed if anything after it throws.
const AstNode *CxxConverter::constructor_body(const CXXConstructorDecl *source)
{
    const Class owner = source->getParent();
    const bool may_throw = !source->getType()->castAs<FunctionProtoType>()->isNothrow();
    const Node role = note_role(owner);
    Children steps = {statement(source->getBody())};
    const auto prepend = [&](Node effect) { steps.insert(steps.begin(), evaluate(effect)); };
    const auto add_initialisers = [&](bool of_members) {
        for (const CXXCtorInitializer *initialiser : llvm::reverse(source->inits())) {
            if (initialiser->isAnyMemberInitializer() != of_members)
                continue;
            const auto [place, held] = initialised_part(initialiser, owner);
            const bool is_base = initialiser->isBaseInitializer();
            const bool is_virtual = is_base && initialiser->isBaseVirtual();
            if (may_throw && held.isDestructedType() && !initialiser->isIndirectMemberInitializer())
                steps = {evaluate(
                    guarded(make(AST_BLOCK_VALUE, type(context.VoidTy), steps),
                            is_base ? destroy_base(owner, held, is_virtual) : destroy(place, held)))};
            if (of_members && is_marked(initialiser->getAnyMember()))
                prepend(hold_constant(place, held));
            const Node effect = initialise(place, held, initialiser->getInit());
            prepend(is_base ? act_on_base(owner, is_virtual, effect) : effect);
        }
    };
    add_initialisers(true);
    prepend(take_over_tables(owner));
    add_initialisers(false);
    steps.insert(steps.begin(), role);
    return make(AST_COMPOUND, nullptr, steps);
}

const AstNode *CxxConverter::destructor_body(const CXXDestructorDecl *source)
{
    const Class owner = source->getParent();
    Children steps = {note_role(owner)};
    const auto at_exit = [&](Node destruction) {
        if (destruction)
            steps.push_back(make(AST_AT_EXIT, nullptr, {destruction}));
    };
    for (const CXXBaseSpecifier &base : owner->vbases())
        at_exit(destroy_base(owner, base.getType(), /*is_virtual=*/true));
    for (const CXXBaseSpecifier &base : owner->bases())
        at_exit(base.isVirtual() ? nullptr : destroy_base(owner, base.getType(), /*is_virtual=*/false));
    for (const FieldDecl *field : owner->fields())
        if (!owner->isUnion() && !field->isAnonymousStructOrUnion())
            at_exit(destroy(member_of(frame.object, field), field->getType()));
    // Virtual calls from its body go to its own class.
    if (!source->hasTrivialBody())
        steps.push_back(evaluate(take_over_tables(owner)));
    steps.push_back(statement(source->getBody()));
    return make(AST_COMPOUND, nullptr, steps);
}

// Of the function that a lambda without captures converts to.
const AstNode *CxxConverter::invoker_body(const CXXMethodDecl *source)
{
    const CXXMethodDecl *callee = source->getParent()->getLambdaCallOperator();
    if (const TemplateArgumentList *chosen = source->getTemplateSpecializationArgs()) {
        void *unused = nullptr;
        callee = cast<CXXMethodDecl>(
            callee->getDescribedFunctionTemplate()->findSpecialization(chosen->asArray(), unused));
    }
    Children arguments = {make(AST_ZERO, type(callee->getThisType()))};
    for (const ParmVarDecl *parameter : source->parameters())
        arguments.push_back(forwarded(parameter));
    const Node made = finish_call(function_pointer(decl(callee)), arguments, context.VoidTy, frame.result);
    return make(AST_RETURN, nullptr, {made});
}

// The operand of a return.
const AstNode *CxxConverter::give_back(const Expr *value)
{
    const QualType returned = frame.function->getReturnType();
    if (frame.result)
        return initialise(frame.result, returned, value);
    return value && returned->isReferenceType() ? address(expression(value)) : expression(value);
}

const AstNode *CxxConverter::function_body(const FunctionDecl *source)
{
    if (decl(source)->is_library)
        return Converter::function_body(source);
    // A template that failed to instantiate leaves a tree with holes.
    if (decl(source)->definition == AST_DECLARED || !output.errors.empty())
        return nullptr;
    enter(source);
    if (const Model &model = model_of(source); model.call)
        return model_body(source, model);
    const auto *method = dyn_cast<CXXMethodDecl>(source);
    if (method && method->isLambdaStaticInvoker())
        return invoker_body(method);
    if (minds_virtual_bases(source) && !follows_virtual_bases(method->getParent()))
        return unsupported(source->getBody(), "this class with a virtual base");
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(source))
        return constructor_body(constructor);
    if (const auto *destructor = dyn_cast<CXXDestructorDecl>(source))
        return destructor_body(destructor);
    return Converter::function_body(source);
}
