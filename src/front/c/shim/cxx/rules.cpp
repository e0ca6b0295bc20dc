// Where Clad looks for a function's custom derivatives, and when one that does not fit was meant for it.
#include "rules.hpp"

using namespace clang;

namespace
{

DeclContext *namespace_in(const DeclContext *scope, StringRef name)
{
    return scope ? scope->lookup(&scope->getParentASTContext().Idents.get(name)).find_first<NamespaceDecl>()
                 : nullptr;
}

// Repeats the namespaces of `scope` below `root`. Null if the source has not.
DeclContext *mirrored(DeclContext *root, const DeclContext *scope)
{
    if (scope->isTranslationUnit())
        return root;
    DeclContext *outer = mirrored(root, scope->getParent());
    const auto *space = dyn_cast<NamespaceDecl>(scope);
    return space && !space->isInline() && !space->isAnonymousNamespace()
               ? namespace_in(outer, space->getName())
               : outer;
}

std::string rule_name(const FunctionDecl *source, GivenKind kind)
{
    static constexpr const char *endings[] = {"_pushforward", "_pullback", "_reverse_forw"};
    return (source->getIdentifier()          ? source->getName().str()
            : isa<CXXConversionDecl>(source) ? "conversion_operator"
                                             : stem_of(source)) +
           endings[kind];
}

// The overloads and instances that share its name.
std::vector<const FunctionDecl *> namesakes(const FunctionDecl *source)
{
    const DeclContext *home = source->getDeclContext()->getRedeclContext();
    const DeclContext *library = home->isTranslationUnit() ? namespace_in(home, "std") : nullptr;
    std::vector<const FunctionDecl *> found;
    for (const DeclContext *scope : {home, library})
        for (const NamedDecl *each : scope ? scope->lookup(source->getDeclName()) : DeclContextLookupResult())
            if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(each->getUnderlyingDecl()))
                llvm::append_range(found, pattern->specializations());
            else if (const auto *function = dyn_cast<FunctionDecl>(each->getUnderlyingDecl()))
                found.push_back(function);
    return found;
}

// The class that a parameter is, leads to or is the tag of; may be null.
const Decl *class_behind(QualType parameter)
{
    const QualType held = parameter->getPointeeType().isNull() ? parameter : parameter->getPointeeType();
    const CXXRecordDecl *record = held->getAsCXXRecordDecl();
    const auto *tag = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record);
    if (tag && tag->getName() == "Tag" && tag->getTemplateArgs()[0].getKind() == TemplateArgument::Type)
        return class_behind(tag->getTemplateArgs()[0].getAsType());
    return record ? record->getCanonicalDecl() : nullptr;
}

// The names of rules for methods and operators are shared between classes.
bool is_about(const FunctionDecl *rule, const FunctionDecl *source)
{
    const auto *method = dyn_cast<CXXMethodDecl>(source);
    if (method ? method->isStatic() : !source->isOverloadedOperator())
        return true;
    return llvm::any_of(rule->parameters(), [&](const ParmVarDecl *parameter) {
        const Decl *named = class_behind(parameter->getType());
        const auto is_same = [named](const ParmVarDecl *own) {
            return class_behind(own->getType()) == named;
        };
        return named && (method ? named == method->getParent()->getCanonicalDecl()
                                : llvm::any_of(source->parameters(), is_same));
    });
}

} // namespace

// The functions of C's library are in std too.
std::vector<DeclContext *> CxxConverter::rule_scopes(const FunctionDecl *source) const
{
    DeclContext *root = clad_member<NamespaceDecl>("custom_derivatives");
    std::vector<DeclContext *> scopes;
    if (isa<CXXMethodDecl>(source))
        scopes = {namespace_in(root, "class_functions")};
    else if (is_library(source) || source->isInStdNamespace())
        scopes = {namespace_in(root, "std"), root};
    else
        scopes = {mirrored(root, source->getDeclContext())};
    llvm::erase(scopes, nullptr);
    return scopes;
}

// Null if no rule fits.
std::unique_ptr<CxxConverter::Adapter> CxxConverter::fit_rule(const FunctionDecl *source, GivenKind kind,
                                                              DeclContext *scope)
{
    for (const Adapter::Form form : {Adapter::Form{false, true}, {true, true}, {false, false}, {true, false}})
        if (auto adapter = std::make_unique<Adapter>(*this, source, kind, form);
            adapter->resolve(scope, rule_name(source, kind)))
            return adapter;
    return nullptr;
}

void CxxConverter::find_rule(AstRule &rule, const FunctionDecl *source, GivenKind kind, DeclContext *scope)
{
    const std::string name = rule_name(source, kind);
    const DeclContextLookupResult found = scope->lookup(&context.Idents.get(name));
    if (found.empty() || rule.adapter)
        return;
    const auto meant = llvm::find_if(found, [source](const NamedDecl *each) {
        return each->getAsFunction() && is_about(each->getAsFunction(), source);
    });
    const NamedDecl *culprit = meant == found.end() ? nullptr : *meant;
    if (const std::unique_ptr<Adapter> adapter = fit_rule(source, kind, scope)) {
        rule.given = {output.text(name), nullptr, nullptr, -1};
        adapter->write(rule);
    } else if (culprit && llvm::none_of(namesakes(source), [&](const FunctionDecl *other) {
                   return !other->isDependentContext() && !other->getReturnType()->isUndeducedType() &&
                          fit_rule(other, kind, scope);
               })) {
        const Adapter wanted(*this, source, kind, {false, !source->getReturnType()->isPointerType()});
        rule.given = {output.text(name), output.text(wanted.signature(name)), nullptr, -1};
        rule.position = output.position(sources, culprit->getLocation());
    }
}

// Null if it has none.
const AstRule *CxxConverter::rules_of(const FunctionDecl *source)
{
    const auto [entry, is_new] = ruled.try_emplace(source->getCanonicalDecl());
    if (!is_new || source->isVariadic() || isa<CXXDestructorDecl>(source))
        return entry->second;
    const llvm::SaveAndRestore outer(frame, Frame());
    const llvm::SaveAndRestore position(here, output.position(sources, source->getLocation()));
    const bool gives_address = source->getReturnType()->hasPointerRepresentation();
    std::vector<AstRule> rules(GIVEN_KINDS);
    for (DeclContext *scope : rule_scopes(source))
        for (const GivenKind kind : {GIVEN_TANGENT, GIVEN_ADJOINT, GIVEN_ADDRESS})
            if (kind != GIVEN_ADDRESS || gives_address)
                find_rule(rules[kind], source, kind, scope);
    if (llvm::any_of(rules, [](const AstRule &rule) { return rule.given.name; }))
        entry->second = output.array(rules);
    return entry->second;
}

// A private function that only calls this one.
AstDecl *CxxConverter::forwarder(const AstDecl *callee, const char *ending)
{
    std::vector<const AstDecl *> parameters;
    Children arguments;
    for (int i = 0; i < callee->type->count; i++) {
        const char *name = i < callee->count ? callee->members[i]->name : nullptr;
        parameters.push_back(local(name ? name : "argument", callee->type->parameters[i]));
        arguments.push_back(load(variable(parameters.back())));
    }
    AstDecl *result = synthesise(std::string(callee->name) + ending, callee->type->element, parameters);
    result->qualified_name = callee->qualified_name ? callee->qualified_name : callee->name;
    result->body = make(AST_RETURN, nullptr, {invoke(callee, arguments)});
    return result;
}

// A call of C's library may become an operation, which could have no rule.
const AstDecl *CxxConverter::library_function(const FunctionDecl *source)
{
    const AstDecl *plain = decl(source);
    const AstRule *rules = plain->is_library ? rules_of(source) : nullptr;
    if (!rules)
        return plain;
    if (!forwarders.contains(plain))
        (forwarders[plain] = forwarder(plain, "_ruled"))->rules = rules;
    return forwarders[plain];
}
