// Calls one of a user's rules from an adapter: see rules.hpp.
#include "rules.hpp"

using namespace clang;

QualType bare_type(const ASTContext &context, QualType source)
{
    const QualType held = context.getUnqualifiedArrayType(source.getNonReferenceType().getCanonicalType());
    return held->isPointerType() ? context.getPointerType(bare_type(context, held->getPointeeType())) : held;
}

CxxConverter::Adapter::Adapter(CxxConverter &converter, const FunctionDecl *routine, GivenKind sought,
                               Form way)
    : owner(converter), context(converter.context), source(routine), kind(sought), form(way)
{
    add_operands();
    if (isa<CXXConstructorDecl>(source) && kind != GIVEN_ADJOINT)
        pass_tag();
    for (const Operand &operand : operands)
        pass(operand.declared, operand.name, place_of(operand, operand.value));
    exact = arguments.size();
    if (kind == GIVEN_ADJOINT)
        pass_seed();
    for (const Operand &operand : operands)
        pass_derivative(operand);
}

CxxConverter::Adapter::Operand CxxConverter::Adapter::add_operand(QualType declared, const std::string &name,
                                                                  bool is_single)
{
    const auto add = [&](const std::string &wish, QualType held) {
        AstDecl *parameter = owner.local(wish, owner.type(held));
        parameter->is_reference = is_single && held->hasPointerRepresentation();
        parameters.push_back(parameter);
        return parameter;
    };
    // What a callee does to its own copy of an object is no output.
    const QualType passed = is_in_memory(declared) ? context.getPointerType(declared.withConst()) : declared;
    Operand operand = {declared, name, add(name, passed)};
    const QualType bare = bare_type(context, declared);
    const QualType adjoint = declared->isPointerType() ? bare : context.getPointerType(bare);
    is_paired.push_back(static_cast<char>(leads_to_reals(declared)));
    if (is_paired.back())
        operand.derivative = add("d_" + name, kind == GIVEN_ADJOINT ? adjoint : passed);
    return operand;
}

void CxxConverter::Adapter::add_operands()
{
    const auto *method = dyn_cast<CXXMethodDecl>(source);
    const bool is_constructor = isa<CXXConstructorDecl>(source);
    made = is_constructor ? context.getRecordType(method->getParent())
                          : source->getReturnType().getUnqualifiedType();
    if (is_constructor || is_in_memory(made))
        result = add_operand(context.getPointerType(made), "result", true);
    if (method && method->isImplicitObjectMemberFunction() && !is_constructor)
        operands.push_back(add_operand(method->getThisType(), "self", true));
    for (const ParmVarDecl *parameter : source->parameters()) {
        const QualType declared = parameter->getType();
        const std::string name = parameter->getName().empty()
                                     ? "argument" + std::to_string(parameter->getFunctionScopeIndex() + 1)
                                     : StringRef(stem_of(parameter)).str();
        operands.push_back(add_operand(declared, name, !declared->isPointerType()));
    }
    if (!result.value && !made->isPointerType() && !made->isReferenceType() && leads_to_reals(made))
        result = add_operand(context.getPointerType(made), "result", true);
}

// The place of a new local.
const AstNode *CxxConverter::Adapter::zeroed(QualType held)
{
    AstDecl *holder = owner.local("unused", owner.type(held));
    holder->body = owner.make(AST_ZERO, holder->type);
    AstNode *declaration = owner.make(AST_DECLARATION, nullptr);
    declaration->decl = holder;
    steps.push_back(declaration);
    return owner.variable(holder);
}

const AstNode *CxxConverter::Adapter::place_of(const Operand &operand, const AstDecl *parameter)
{
    const Node place = owner.variable(parameter);
    return is_in_memory(operand.declared) ? owner.dereference(owner.load(place))
                                          : owner.referent(place, operand.declared);
}

Expr *CxxConverter::Adapter::opaque(QualType held, ExprValueKind category, Node meaning)
{
    auto *value = new (context) OpaqueValueExpr(source->getLocation(), held, category);
    owner.bound[value] = meaning;
    return value;
}

void CxxConverter::Adapter::pass_pointer(QualType pointer, const std::string &name, Node value)
{
    const QualType passed = form.is_writable ? bare_type(context, pointer) : pointer.getUnqualifiedType();
    arguments.push_back(opaque(passed, VK_PRValue, owner.convert(owner.type(passed), value)));
    llvm::raw_string_ostream stream(spellings.emplace_back());
    passed.print(stream, owner.spelling_policy(), name);
}

void CxxConverter::Adapter::pass(QualType declared, const std::string &name, Node place)
{
    if (declared->isPointerType()) {
        pass_pointer(declared, name, owner.load(place));
        return;
    }
    const QualType held = form.is_writable ? bare_type(context, declared) : declared.getNonReferenceType();
    arguments.push_back(opaque(held, declared->isRValueReferenceType() ? VK_XValue : VK_LValue, place));
    llvm::raw_string_ostream stream(spellings.emplace_back());
    declared.print(stream, owner.spelling_policy(), name);
}

// A number without a derivative gets a zero, and anything else stands for its own.
void CxxConverter::Adapter::pass_derivative(const Operand &operand)
{
    const std::string name = "d_" + operand.name;
    const QualType bare = bare_type(context, operand.declared);
    const Node place = operand.derivative                    ? place_of(operand, operand.derivative)
                       : bare->isIntegralOrEnumerationType() ? zeroed(bare)
                                                             : place_of(operand, operand.value);
    const bool is_pointer = operand.declared->isPointerType();
    if (kind != GIVEN_ADJOINT)
        pass(operand.declared, name, place);
    else
        pass_pointer(is_pointer ? bare : context.getPointerType(bare), name,
                     operand.derivative ? owner.load(owner.variable(operand.derivative))
                     : is_pointer       ? owner.load(place)
                                        : owner.address(place));
}

void CxxConverter::Adapter::pass_seed()
{
    const AstDecl *seed = result.derivative ? result.derivative : result.value;
    const QualType bare = bare_type(context, made);
    if (isa<CXXConstructorDecl>(source)) {
        pass_pointer(result.declared, "d_self", owner.load(owner.variable(seed)));
        exact++;
    } else if (seed) {
        pass(made, "d_result", owner.dereference(owner.load(owner.variable(seed))));
    } else if (form.has_seed && !made->isVoidType() && bare.isTriviallyCopyableType(context)) {
        pass(bare, "d_result", zeroed(bare));
    }
}

void CxxConverter::Adapter::pass_tag()
{
    const SourceLocation location = source->getLocation();
    auto *family = owner.clad_member<ClassTemplateDecl>("Tag");
    TemplateArgumentListInfo chosen_class(location, location);
    chosen_class.addArgument(owner.sema.getTrivialTemplateArgumentLoc(made, QualType(), location));
    const QualType tag =
        family ? owner.sema.CheckTemplateIdType(TemplateName(family), location, chosen_class) : QualType();
    if (!tag.isNull() && owner.sema.isCompleteType(location, tag))
        pass(tag, "", zeroed(tag));
}

// Conversions would let the rule of one overload serve another.
bool CxxConverter::Adapter::takes_own_types() const
{
    for (unsigned i = 0; i < exact; i++)
        if (i >= chosen->getNumParams() || bare_type(context, chosen->getParamDecl(i)->getType()) !=
                                               bare_type(context, arguments[i]->getType()))
            return false;
    return true;
}

// Null unless it is the right kind of pair.
Expr *CxxConverter::Adapter::delivered(Expr *pair)
{
    const auto pointer = [&](QualType target, Node value) {
        return opaque(context.getPointerType(target), VK_PRValue, value);
    };
    std::vector<Expr *> parts;
    for (const AstDecl *parameter : {result.value, result.derivative})
        if (parameter)
            parts.push_back(pointer(made, owner.load(owner.variable(parameter))));
    if (!result.value) {
        const QualType held = made->isReferenceType() ? context.getPointerType(made->getPointeeType()) : made;
        returned = zeroed(held);
        parts.push_back(pointer(held, owner.address(returned)));
    }
    parts.push_back(pair);
    const char *helper = result.derivative         ? "deliver_pair"
                         : made->isReferenceType() ? "deliver_address"
                                                   : "deliver_value";
    return owner.resolve_call(owner.models, helper, parts, source->getLocation());
}

bool CxxConverter::Adapter::resolve(DeclContext *scope, const std::string &name)
{
    std::vector<Expr *> given = arguments;
    Expr *found = owner.resolve_call(scope, name, given, source->getLocation());
    const auto *direct = found ? dyn_cast<CallExpr>(found->IgnoreImplicit()) : nullptr;
    chosen = direct ? direct->getDirectCallee() : nullptr;
    if (!chosen || !takes_own_types())
        return false;
    const bool has_result = kind != GIVEN_ADJOINT && !made->isVoidType();
    call = has_result ? delivered(found) : found->getType()->isVoidType() ? found : nullptr;
    return call;
}

void CxxConverter::Adapter::write(AstRule &rule)
{
    owner.instantiate_pending();
    owner.here = rule.position = owner.output.position(owner.sources, chosen->getLocation());
    steps.push_back(
        owner.evaluate(owner.make(AST_FULL, owner.type(context.VoidTy), {owner.expression(call)})));
    if (returned)
        steps.push_back(owner.make(AST_RETURN, nullptr, {owner.load(returned)}));
    AstDecl *adapter =
        owner.synthesise(rule.given.name, returned ? returned->type : owner.type(context.VoidTy), parameters);
    adapter->body = owner.make(AST_COMPOUND, nullptr, steps);
    rule.adapter = adapter;
    rule.given.result = !result.value                        ? -1
                        : result.value == parameters.front() ? 0
                                                             : static_cast<int>(operands.size());
    rule.given.is_paired = reinterpret_cast<const bool *>(owner.output.array(is_paired));
}

std::string CxxConverter::Adapter::signature(const std::string &name) const
{
    const std::string part = made.getAsString(owner.spelling_policy());
    const std::string pair = kind == GIVEN_TANGENT ? "clad::ValueAndPushforward<" : "clad::ValueAndAdjoint<";
    const bool has_result = kind != GIVEN_ADJOINT && !made->isVoidType();
    return (has_result ? pair + part + ", " + part + ">" : "void") + " " + name + "(" +
           llvm::join(spellings, ", ") + ")";
}
