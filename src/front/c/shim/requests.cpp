// Finds the calls of Clad's header that ask for derivatives, and works out what they ask.
#include "requests.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/QualTypeNames.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace
{

// The calls of some templates in the code of a unit, with its templates as they are instantiated.
class CallSearch
{
  public:
    llvm::SmallPtrSet<const Decl *, 8> templates;
    llvm::SetVector<const CallExpr *> calls;

    void search(const Decl *source)
    {
        if (!source || !seen.insert(source).second)
            return;
        if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(source))
            search_instances(pattern);
        else if (const auto *of_class = dyn_cast<ClassTemplateDecl>(source))
            search_instances(of_class);
        else if (const auto *of_variable = dyn_cast<VarTemplateDecl>(source))
            search_instances(of_variable);
        else if (const auto *befriended = dyn_cast<FriendDecl>(source))
            search(befriended->getFriendDecl());
        else if (!source->isTemplated())
            search_parts(source);
    }

  private:
    template <typename Template> void search_instances(const Template *pattern)
    {
        for (const auto *instance : pattern->specializations())
            for (const Decl *each : instance->redecls())
                search(each);
    }

    void search_parts(const Decl *source)
    {
        if (const auto *variable = dyn_cast<VarDecl>(source))
            search(variable->getInit());
        if (const auto *field = dyn_cast<FieldDecl>(source))
            search(field->getInClassInitializer());
        if (const auto *constructor = dyn_cast<CXXConstructorDecl>(source))
            for (const CXXCtorInitializer *initialiser : constructor->inits())
                search(initialiser->getInit());
        if (const auto *function = dyn_cast<FunctionDecl>(source))
            search(function->getBody());
        const auto *scope = dyn_cast<DeclContext>(source);
        if (scope && !scope->isStdNamespace())
            for (const Decl *member : scope->decls())
                search(member);
    }

    void search(const Stmt *source)
    {
        if (!source)
            return;
        const auto *call = dyn_cast<CallExpr>(source);
        const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
        if (callee && templates.contains(callee->getPrimaryTemplate()) && !call->isInstantiationDependent())
            calls.insert(call);
        if (const auto *lambda = dyn_cast<LambdaExpr>(source))
            search(lambda->getLambdaClass());
        for (const Stmt *child : source->children())
            search(child);
    }

    llvm::DenseSet<const Decl *> seen;
};

const FunctionDecl *call_operator(const CXXRecordDecl *functor)
{
    for (const NamedDecl *found :
         functor->lookup(functor->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)))
        return dyn_cast<FunctionDecl>(found->getUnderlyingDecl());
    for (const CXXBaseSpecifier &base : functor->bases())
        if (const FunctionDecl *inherited = call_operator(base.getType()->getAsCXXRecordDecl()))
            return inherited;
    return nullptr;
}

// Sets `is_from_variable` if that is only what a variable starts with.
const FunctionDecl *named_function(const Expr *source, bool &is_from_variable, int depth = 0)
{
    constexpr int most_variables = 16;
    source = source->IgnoreParenCasts();
    if (const auto *operation = dyn_cast<UnaryOperator>(source))
        return named_function(operation->getSubExpr(), is_from_variable, depth);
    const auto *name = dyn_cast<DeclRefExpr>(source);
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (!variable)
        return name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
    is_from_variable |= !variable->getType().isConstQualified() && !variable->getType()->isReferenceType();
    return variable->getAnyInitializer() && !isa<ParmVarDecl>(variable) && depth < most_variables
               ? named_function(variable->getAnyInitializer(), is_from_variable, depth + 1)
               : nullptr;
}

class RequestReader
{
  public:
    RequestReader(ASTContext &ast, Output &into, const DeclConverter &converter)
        : context(ast), sources(ast.getSourceManager()), output(into), convert(converter),
          policy(ast.getPrintingPolicy())
    {
        policy.SuppressUnwrittenScope = true;
        policy.PrintCanonicalTypes = true;
    }

    const AstRequest *read(const CallExpr *call)
    {
        AstRequest &request = *output.make<AstRequest>();
        const FunctionDecl *callee = call->getDirectCallee();
        request.name = output.text(callee->getName());
        for (const TemplateArgument &option : callee->getTemplateSpecializationArgs()->get(0).pack_elements())
            request.options |= static_cast<unsigned>(option.getAsIntegral().getZExtValue());
        request.position = output.position(sources, call->getBeginLoc());
        const CharSourceRange range = sources.getExpansionRange(call->getSourceRange());
        request.first_line = static_cast<int>(sources.getPresumedLineNumber(range.getBegin()));
        request.last_line = static_cast<int>(sources.getPresumedLineNumber(range.getEnd()));
        read_selection(request, call->getArg(1));
        read_function(request, call->getArg(0));
        return &request;
    }

  private:
    static void refuse(AstRequest &request, const char *cause, const char *remedy)
    {
        request.cause = cause;
        request.remedy = remedy;
    }

    static const StringLiteral *text_at(const APValue &pointer)
    {
        if (!pointer.isLValue() || !pointer.getLValueOffset().isZero())
            return nullptr;
        const auto *array = dyn_cast_or_null<VarDecl>(pointer.getLValueBase().dyn_cast<const ValueDecl *>());
        const Expr *text = array && array->getType().isConstant(array->getASTContext())
                               ? array->getAnyInitializer()
                               : pointer.getLValueBase().dyn_cast<const Expr *>();
        return text ? dyn_cast<StringLiteral>(text->IgnoreParenImpCasts()) : nullptr;
    }

    void read_selection(AstRequest &request, const Expr *source)
    {
        request.index = -1;
        if (isa<CXXDefaultArgExpr>(source))
            return;
        Expr::EvalResult result;
        const bool is_constant = source->EvaluateAsRValue(result, context);
        const StringLiteral *text = is_constant ? text_at(result.Val) : nullptr;
        if (text && text->isOrdinary())
            request.selection = output.text(text->getString());
        else if (!is_constant || !result.Val.isInt())
            refuse(request, "this selection is not a constant", "write a string literal or a number");
        else if (result.Val.getInt().isNegative() || result.Val.getInt().getActiveBits() > 31)
            refuse(request, "this position is out of range", "count the parameters from 0");
        else
            request.index = result.Val.getInt().getExtValue();
    }

    void read_function(AstRequest &request, const Expr *source)
    {
        const QualType type = source->getType();
        const CXXRecordDecl *functor =
            (type->isPointerType() ? type->getPointeeType() : type)->getAsCXXRecordDecl();
        const FunctionDecl *function =
            functor ? call_operator(functor) : named_function(source, request.is_from_variable);
        if (!function)
            refuse(request, "the function to differentiate is not a constant",
                   "name it in the request, or pass it as a template argument or inside a functor");
        else if (function->isVariadic())
            refuse(request, "a function with `...` cannot be requested", "call it from one without");
        else if (const QualType result = function->getReturnType(); passing_of(result) != AST_BY_VALUE)
            refuse(request, "this function returns a reference, or an object that is not trivially copied",
                   "differentiate one that returns a number, or that writes to its arguments");
        else
            describe(request, function);
    }

    static AstPassing passing_of(QualType type)
    {
        const CXXRecordDecl *record = type->getAsCXXRecordDecl();
        if (type->isReferenceType())
            return AST_BY_REFERENCE;
        return record && !record->canPassInRegisters() ? AST_BY_COPY : AST_BY_VALUE;
    }

    void describe(AstRequest &request, const FunctionDecl *function)
    {
        const auto *method = dyn_cast<CXXMethodDecl>(function);
        request.function = convert(function);
        request.is_method = method && method->isInstance();
        if (method && method->getParent()->isLambda())
            for (const FieldDecl *captured : method->getParent()->fields())
                request.borrows_variables |=
                    captured->getType()->isReferenceType() || captured->getType()->isPointerType();
        std::vector<AstPassing> passing;
        passing.reserve(function->getNumParams());
        for (const ParmVarDecl *parameter : function->parameters())
            passing.push_back(passing_of(parameter->getType()));
        request.passing = output.array(passing);
        request.address = address_of(function);
        request.promises = output.array(promises_beside(function));
    }

    std::string spelling(QualType type) const
    {
        return type.getCanonicalType().getAsString(policy);
    }

    std::string qualified_name(const FunctionDecl *function) const
    {
        std::string name;
        llvm::raw_string_ostream stream(name);
        function->getNameForDiagnostic(stream, policy, /*Qualified=*/true);
        return name;
    }

    static bool is_public(const Decl *source)
    {
        const auto *owner = dyn_cast<CXXRecordDecl>(source->getDeclContext());
        return !source->getParentFunctionOrMethod() &&
               (!owner || (source->getAccess() == AS_public && is_public(owner)));
    }

    const char *address_of(const FunctionDecl *function)
    {
        const auto *method = dyn_cast<CXXMethodDecl>(function);
        const QualType pointer =
            method && method->isInstance()
                ? context.getMemberPointerType(method->getType(), method->getParent()->getTypeForDecl())
                : context.getPointerType(function->getType());
        const std::string text = spelling(pointer) + ", &::" + qualified_name(function);
        const bool is_named = llvm::none_of(ArrayRef<StringRef>{"(lambda", "(unnamed", "(anonymous"},
                                            [&](StringRef mark) { return StringRef(text).contains(mark); });
        return is_named && is_public(function) ? output.text(text) : nullptr;
    }

    bool may_be_derivative(const FunctionDecl *declared, const FunctionDecl *original) const
    {
        const unsigned count = original->getNumParams();
        bool fits = !declared->isDefined() && declared->isFirstDecl() && declared->getNumParams() >= count &&
                    (declared->getReturnType()->isVoidType() ||
                     context.hasSameType(declared->getReturnType(), original->getReturnType()));
        for (unsigned i = 0; fits && i < declared->getNumParams(); i++) {
            const QualType type = declared->getParamDecl(i)->getType();
            fits = i < count ? context.hasSameUnqualifiedType(type, original->getParamDecl(i)->getType())
                             : type->isPointerType();
        }
        return fits;
    }

    // It is weak, since several sources may hold the same request.
    std::string definition_of(const FunctionDecl *declared) const
    {
        std::vector<std::string> parameters, arguments;
        for (const ParmVarDecl *parameter : declared->parameters()) {
            const std::string name = "a" + std::to_string(arguments.size());
            const std::string type =
                "__typeof__(" + spelling(parameter->getType().getNonReferenceType()) + ")";
            const char *reference = parameter->getType()->isLValueReferenceType()   ? " &"
                                    : parameter->getType()->isRValueReferenceType() ? " &&"
                                                                                    : " ";
            parameters.push_back((Twine(type) + reference + name).str());
            arguments.push_back((Twine("static_cast<decltype(") + name + ") &&>(" + name + ")").str());
        }
        return std::string(declared->isExternallyVisible() ? "__attribute__((weak)) " : "") +
               "ADJOIN_CALLS_BY_LAYOUT " + spelling(declared->getReturnType()) + " " +
               qualified_name(declared) + "(" + llvm::join(parameters, ", ") +
               ")\n{\n    return reinterpret_cast<" + spelling(context.getPointerType(declared->getType())) +
               ">(@)(" + llvm::join(arguments, ", ") + ");\n}\n";
    }

    std::vector<const AstPromise *> promises_beside(const FunctionDecl *original)
    {
        std::vector<const AstPromise *> promises;
        if (!original->getIdentifier() || !original->getDeclContext()->isFileContext())
            return promises;
        SmallVector<DeclContext *> scopes;
        const_cast<DeclContext *>(original->getDeclContext())->collectAllContexts(scopes);
        for (const DeclContext *scope : scopes)
            for (const Decl *each : scope->decls()) {
                const auto *declared = dyn_cast<FunctionDecl>(each);
                StringRef ending = declared && declared->getIdentifier() ? declared->getName() : "";
                if (ending.consume_front(original->getName()) && ending.starts_with("_") &&
                    may_be_derivative(declared, original))
                    promises.push_back(
                        output.make(AstPromise{output.text(ending), output.text(definition_of(declared))}));
            }
        return promises;
    }

    ASTContext &context;
    const SourceManager &sources;
    Output &output;
    const DeclConverter &convert;
    PrintingPolicy policy;
};

void find_error_model(ASTContext &context, const DeclContext *clad, Output &output, AstRequests &result)
{
    const QualType wanted = context.getFunctionType(
        context.DoubleTy,
        {context.DoubleTy, context.DoubleTy, context.getPointerType(context.CharTy.withConst())}, {});
    const DeclContextLookupResult found = clad->lookup(&context.Idents.get("getErrorVal"));
    result.has_error_model = llvm::any_of(found, [&](const NamedDecl *each) {
        const auto *model = dyn_cast<FunctionDecl>(each);
        return model && context.hasSameFunctionTypeIgnoringExceptionSpec(model->getType(), wanted);
    });
    if (!result.has_error_model && !found.empty())
        result.misfit_model = output.position(context.getSourceManager(), found.front()->getLocation());
}

} // namespace

const AstRequests *find_requests(ASTContext &context, const Preprocessor &preprocessor, Output &output,
                                 const DeclConverter &convert)
{
    const auto *clad =
        context.getTranslationUnitDecl()->lookup(&context.Idents.get("clad")).find_first<NamespaceDecl>();
    if (!clad)
        return nullptr;
    CallSearch search;
    for (const char *name : {"differentiate", "gradient", "jacobian", "hessian", "estimate_error"})
        for (const NamedDecl *found : clad->lookup(&context.Idents.get(name)))
            if (isa<FunctionTemplateDecl>(found) &&
                context.getSourceManager()
                    .getFilename(context.getSourceManager().getExpansionLoc(found->getLocation()))
                    .ends_with("Differentiator.h"))
                search.templates.insert(found);
    search.search(context.getTranslationUnitDecl());
    RequestReader reader(context, output, convert);
    std::vector<const AstRequest *> requests;
    for (const CallExpr *call : search.calls)
        requests.push_back(reader.read(call));
    if (requests.empty())
        return nullptr;
    AstRequests *result =
        output.make(AstRequests{output.array(requests), output.array(users_macros(preprocessor, output))});
    find_error_model(context, clad, output, *result);
    return result;
}
