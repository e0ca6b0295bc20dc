// Finds the model that stands in for a library's function: see ../models/models.hpp.
#include "converter.hpp"

#include <clang/Sema/Initialization.h>
#include <clang/Sema/Lookup.h>

using namespace clang;

// Null unless overload resolution finds a function of this name there.
Expr *CxxConverter::resolve_call(DeclContext *scope, StringRef name, MutableArrayRef<Expr *> arguments,
                                 SourceLocation location)
{
    LookupResult found(sema, &context.Idents.get(name), location, Sema::LookupOrdinaryName);
    if (!sema.LookupQualifiedName(found, scope))
        return nullptr;
    const llvm::SaveAndRestore caller(sema.CurContext, scope);
    const Sema::SFINAETrap trap(sema);
    ExprResult made = sema.BuildDeclarationNameExpr(CXXScopeSpec(), found, /*NeedsADL=*/false);
    if (made.isUsable())
        made = sema.BuildCallExpr(nullptr, made.get(), location, arguments, location);
    return made.isUsable() && !trap.hasErrorOccurred() && !made.get()->containsErrors() ? made.get()
                                                                                        : nullptr;
}

void CxxConverter::instantiate_pending()
{
    do
        sema.PerformPendingInstantiations();
    while (sema.DefineUsedVTables());
}

const CxxConverter::Model &CxxConverter::model_of(const FunctionDecl *source)
{
    const auto [entry, is_new] = modelled.try_emplace(source->getCanonicalDecl());
    Model &model = entry->second;
    if (!is_new || !models || !is_in_header(source) || models->Encloses(source->getDeclContext()))
        return model;
    const SourceLocation location = source->getLocation();
    std::vector<Expr *> arguments;
    const auto add = [&](QualType given, ExprValueKind kind) {
        auto *value = new (context) OpaqueValueExpr(location, given, kind);
        arguments.push_back(value);
        model.arguments.push_back(value);
    };
    if (const auto *method = dyn_cast<CXXMethodDecl>(source); method && method->isStatic())
        add(context.getPointerType(context.getRecordType(method->getParent())), VK_PRValue);
    else if (method)
        add(method->getFunctionObjectParameterType(), VK_LValue);
    for (const ParmVarDecl *parameter : source->parameters())
        add(parameter->getType().getNonReferenceType(),
            parameter->getType()->isRValueReferenceType() ? VK_XValue : VK_LValue);

    const llvm::SaveAndRestore scope(sema.CurContext, static_cast<DeclContext *>(models));
    {
        // A function that no model accepts keeps its own body.
        const Sema::SFINAETrap trap(sema);
        ExprResult made = resolve_call(models, flat_name(source, true), arguments, location);
        if (made.isUsable() && !source->getReturnType()->isVoidType())
            made = sema.PerformCopyInitialization(
                InitializedEntity::InitializeResult(location, source->getReturnType()), location, made);
        if (!made.isUsable() || trap.hasErrorOccurred() || made.get()->containsErrors())
            return model;
        model.call = made.get();
    }
    instantiate_pending();
    return model;
}

const AstNode *CxxConverter::model_body(const FunctionDecl *source, const Model &model)
{
    ArrayRef<const OpaqueValueExpr *> arguments = model.arguments;
    if (isa<CXXMethodDecl>(source)) {
        bound[arguments.front()] =
            frame.object ? frame.object : make(AST_ZERO, type(arguments.front()->getType()));
        arguments = arguments.drop_front();
    }
    for (const auto &[value, parameter] : llvm::zip(arguments, source->parameters()))
        bound[value] = named_place(parameter);
    const Node value = give_back(model.call);
    return make(AST_RETURN, nullptr, {make(AST_FULL, value->type, {value})});
}

// Null unless the models declare a class of this template's name.
QualType CxxConverter::content_of_buffer(Class source)
{
    const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(source);
    if (!instance || !models || !is_in_header(source) ||
        !models->lookup(&context.Idents.get(flat_name(source, true))).find_first<CXXRecordDecl>())
        return {};
    return instance->getTemplateArgs()[0].getAsType();
}
