// Virtual functions. Objects hold the addresses of the compiler's own tables, so they can come from the
// caller or go to it. Generated code never reads a table: it tells classes apart by those addresses, in
// functions that front/c/dispatch.c makes from the overriders of all the files.
#include "converter.hpp"

#include <clang/AST/RecordLayout.h>
#include <clang/AST/VTableBuilder.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

// Visits the last of the chain, and then each of its bases. Virtual ones come directly under the whole.
void CxxConverter::each_base(Chain &chain, llvm::function_ref<void(const Chain &)> visit)
{
    visit(chain);
    const auto [derived, offset] = chain.back();
    for (const CXXBaseSpecifier &specifier : derived->bases()) {
        if (specifier.isVirtual())
            continue;
        const Class base = specifier.getType()->getAsCXXRecordDecl();
        chain.emplace_back(
            base, offset + context.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity());
        each_base(chain, visit);
        chain.pop_back();
    }
    if (chain.size() > 1)
        return;
    for (const CXXBaseSpecifier &specifier : derived->vbases()) {
        const Class base = specifier.getType()->getAsCXXRecordDecl();
        chain.emplace_back(base, context.getASTRecordLayout(derived).getVBaseClassOffset(base).getQuantity());
        each_base(chain, visit);
        chain.pop_back();
    }
}

bool CxxConverter::has_linkable_table(Class source) const
{
    return source->isExternallyVisible() || input.is_attached || input.is_included;
}

std::optional<long> CxxConverter::offset_of_base(Class whole, Class base)
{
    std::optional<long> offset;
    Chain chain = {{whole, 0}};
    each_base(chain, [&](const Chain &bases) {
        if (declaresSameEntity(bases.back().first, base))
            offset = bases.back().second;
    });
    return offset;
}

// What the last of the chain holds as its table pointer. If the program has no such table, no object of that
// class is made elsewhere, and an odd number serves.
const AstNode *CxxConverter::table_address(const Chain &chain)
{
    const Class whole = chain.front().first;
    std::string label;
    llvm::raw_string_ostream stream(label);
    mangler->mangleCXXVTable(whole, stream);
    const VTableLayout &layout =
        cast<ItaniumVTableContext>(context.getVTableContext())->getVTableLayout(whole);
    const auto point =
        layout.getAddressPoint({chain.back().first, CharUnits::fromQuantity(chain.back().second)});
    const QualType word = context.getSizeType();
    const long offset =
        static_cast<long>(layout.getVTableOffset(point.VTableIndex) + point.AddressPointIndex) *
        size_in_bytes(word);
    const std::string identity = whole->isExternallyVisible() ? label : label + decl(whole)->position.file;
    const long stand_in = static_cast<long>(llvm::xxh3_64bits(identity) >> 4 << 2 | 1);
    if (!has_linkable_table(whole))
        return number(word, stand_in + offset);
    AstDecl *table = external(label, stem_of(whole) + "_table", type(context.CharTy));
    table->is_weak = true;
    const Node start = convert(type(word), address(variable(table)));
    return operate(OP_ADD, make(AST_CONDITIONAL, start->type, {start, start, number(word, stand_in)}),
                   number(word, offset));
}

const AstNode *CxxConverter::set_tables(Node object, Class owner, bool are_marked)
{
    if (!owner->isDynamicClass())
        return nullptr;
    dynamic_classes.insert(owner);
    Children effects;
    Chain chain = {{owner, 0}};
    each_base(chain, [&](const Chain &bases) {
        const auto [base, offset] = bases.back();
        if (!base->isDynamicClass() || (bases.size() > 1 && bases[bases.size() - 2].second == offset))
            return;
        if (owner->getNumVBases()) {
            effects.push_back(assign(at_offset(object, owner, offset, context.getSizeType()),
                                     are_marked ? marked_table(bases) : table_address(bases)));
            return;
        }
        Node part = object;
        for (size_t i = 1; i < bases.size(); i++)
            part = base_of(part, bases[i - 1].first, bases[i].first);
        effects.push_back(assign(table_pointer(part, base), table_address(bases)));
    });
    return sequence(effects);
}

const AstNode *CxxConverter::virtual_base_of(Node object, Class derived, Class base)
{
    if (follows_virtual_bases(derived))
        return dereference(converted_object(address(object), derived, base));
    const long slot = cast<ItaniumVTableContext>(context.getVTableContext())
                          ->getVirtualBaseOffsetOffset(derived, base)
                          .getQuantity();
    return dereference(let("object", address(object), [&](Node whole) {
        const Node entry = moved(load(table_pointer(dereference(whole), derived)),
                                 number(context.LongTy, slot), type(context.getPointerDiffType()));
        return moved(whole, load(dereference(entry)), type(context.getRecordType(base)));
    }));
}

// `self` is the position of the object among its parameters.
AstDecl *CxxConverter::dispatcher(const std::string &label, const std::string &name, const AstType *signature,
                                  Class owner, int self)
{
    AstDecl *result = external(label, name, signature);
    if (!result->is_virtual) {
        result->is_virtual = result->is_inline = result->is_from_header = true;
        result->definition = AST_DEFINED_WEAKLY;
        result->qualified_name = result->name;
        result->index = self;
        result->body = load(table_pointer(dereference(load(variable(result->members[self]))), owner));
    }
    return result;
}

const AstDecl *CxxConverter::virtual_function(const CXXMethodDecl *source)
{
    const AstType *signature = type_of_callee(source->getType()->castAs<FunctionProtoType>(),
                                              source->getFunctionObjectParameterType());
    AstDecl *result = dispatcher("virtual " + label_of(source), flat_name(source, false) + "_virtual",
                                 signature, source->getParent(), is_in_memory(source->getReturnType()));
    // A library has classes that no source shows, such as its exceptions. A call that might change one would
    // hide where all the pointers in it lead.
    if (is_in_header(source) && source->isConst())
        result->value =
            1 + static_cast<long>(
                    cast<ItaniumVTableContext>(context.getVTableContext())->getMethodVTableIndex(source));
    return result;
}

const AstDecl *CxxConverter::virtual_deleter(const CXXDestructorDecl *source)
{
    return dispatcher("delete " + label_of(source), stem_of(source->getParent()) + "_delete_virtual",
                      type_of_function(type(context.VoidTy), {type(source->getThisType())}),
                      source->getParent(), 0);
}

std::string CxxConverter::conversion_label(Class from, Class to)
{
    return "cast " + type_label(context.getRecordType(from)) + type_label(context.getRecordType(to));
}

// The pointer must not be null.
const AstNode *CxxConverter::converted_object(Node pointer, Class from, Class to)
{
    dynamic_conversions.insert({from, to});
    const AstType *signature = type_of_function(pointer_to(type(context.getRecordType(to))),
                                                {pointer_to(type(context.getRecordType(from)))});
    return invoke(dispatcher(conversion_label(from, to), "as_" + stem_of(to), signature, from, 0), {pointer});
}

const AstNode *CxxConverter::dynamic_conversion(const CXXDynamicCastExpr *source)
{
    if (source->isGLValue()) {
        const Node found = converted_object(address(expression(source->getSubExpr())),
                                            source->getSubExpr()->getType()->getAsCXXRecordDecl(),
                                            source->getType()->getAsCXXRecordDecl());
        AstDecl *failure =
            external("__cxa_bad_cast", "throw_bad_cast", type_of_function(type(context.VoidTy), {}));
        failure->is_noreturn = true;
        return dereference(let("object", found, [&](Node object) {
            return sequence({when(operate(OP_EQ, object, make(AST_ZERO, object->type)), invoke(failure, {}))},
                            object);
        }));
    }
    const Class from = source->getSubExpr()->getType()->getPointeeCXXRecordDecl();
    const Class to = source->getType()->getPointeeCXXRecordDecl();
    if (!from || !to)
        return unsupported(source, "a dynamic_cast to void *");
    return let("object", expression(source->getSubExpr()), [&](Node object) {
        return node(AST_CONDITIONAL, source,
                    {object, convert(type(source->getType()), converted_object(object, from, to)),
                     node(AST_ZERO, source)});
    });
}

// `offset` is that of the object which the function takes, in the whole.
void CxxConverter::add_overrider(const std::string &label, const Chain &chain, const AstDecl *function,
                                 long offset)
{
    const auto [whole, position] = std::pair(chain.front().first, chain.back().second);
    const char *name = has_linkable_table(whole)
                           ? nullptr
                           : output.text(type_label(context.getRecordType(whole)).substr(strlen("_ZTI")));
    output.overriders.push_back(output.make(
        AstOverrider{output.text(label), table_address(chain), function, offset - position, name, position}));
}

// An overrider may return a derived class, whose base need not be at its start.
const AstDecl *CxxConverter::with_result_of(const CXXMethodDecl *overridden, const CXXMethodDecl *own)
{
    const AstDecl *function = decl(own);
    const Class wanted = overridden->getReturnType()->getPointeeCXXRecordDecl();
    const Class given = own->getReturnType()->getPointeeCXXRecordDecl();
    if (!wanted || declaresSameEntity(wanted, given))
        return function;
    const long offset = offset_of_base(given, wanted).value_or(0);
    const bool is_shared = given->getNumVBases() != 0;
    if (!offset && !is_shared)
        return function;
    std::vector<const AstDecl *> parameters;
    Children arguments;
    for (int i = 0; i < function->count; i++) {
        parameters.push_back(local(i ? "argument" : "self", function->type->parameters[i]));
        arguments.push_back(load(variable(parameters.back())));
    }
    const AstType *result = type(overridden->getReturnType());
    AstDecl *adjusted = synthesise(flat_name(own, false) + "_as_" + stem_of(wanted), result, parameters);
    const Node value = let("object", invoke(function, arguments), [&](Node object) {
        const Node base = is_shared ? converted_object(object, given, wanted)
                                    : moved(object, number(context.LongTy, offset), result->element);
        return make(AST_CONDITIONAL, result, {object, base, make(AST_ZERO, result)});
    });
    adjusted->body = make(AST_RETURN, nullptr, {value});
    return adjusted;
}

// Those in which to look for the final overrider. That of a virtual base's may be on another way to it.
CxxConverter::Chain CxxConverter::overriding_classes(const Chain &chain, const CXXMethodDecl *method)
{
    const Class whole = chain.front().first;
    if (!whole->getNumVBases() || isa<CXXDestructorDecl>(method))
        return chain;
    const CXXMethodDecl *last = method->getCorrespondingMethodInClass(whole);
    if (!last ||
        !(last->getParent() == method->getParent() || last->getParent()->isDerivedFrom(method->getParent())))
        return {};
    return {{last->getParent(), offset_of_base(whole, last->getParent()).value_or(0)}};
}

// For each virtual function that the last of the chain declares.
void CxxConverter::add_overriders(const Chain &chain)
{
    for (const CXXMethodDecl *method : chain.back().first->methods()) {
        if (!method->isVirtual())
            continue;
        for (const auto &[owner, offset] : overriding_classes(chain, method)) {
            const CXXMethodDecl *own = isa<CXXDestructorDecl>(method)
                                           ? owner->getDestructor()
                                           : method->getCorrespondingMethodDeclaredInClass(owner);
            if (!own)
                continue;
            // What is inline or a template, and was not made here, belongs to a class that is not used here.
            const bool is_missing = !own->isDefined() && (own->isInlined() || own->isTemplateInstantiation());
            if (own->isPureVirtual() || own->isDeleted() || (is_missing && !model_of(own).call) ||
                (own->isDefaulted() && !own->hasBody()))
                break;
            add_overrider("virtual " + label_of(method), chain, with_result_of(method, own), offset);
            if (const auto *destructor = dyn_cast<CXXDestructorDecl>(own)) {
                const AstDecl *self = local("self", type(own->getThisType()));
                AstDecl *deleter = synthesise(stem_of(owner) + "_delete", type(context.VoidTy), {self});
                deleter->body = evaluate(delete_object(load(variable(self)), context.getRecordType(owner),
                                                       destructor->getOperatorDelete()));
                add_overrider("delete " + label_of(method), chain, deleter, 0);
            }
            break;
        }
    }
}

// For each dynamic_cast from the last of the chain.
void CxxConverter::add_conversions(const Chain &chain)
{
    const Class whole = chain.front().first;
    for (const auto &conversion : dynamic_conversions) {
        const Class to = conversion.second;
        if (conversion.first != chain.back().first)
            continue;
        const AstDecl *self = local("self", pointer_to(type(context.getRecordType(whole))));
        const AstType *target = type(context.getRecordType(to));
        const std::optional<long> offset = offset_of_base(whole, to);
        const Node found = offset ? moved(load(variable(self)), number(context.LongTy, *offset), target)
                                  : make(AST_ZERO, pointer_to(target));
        AstDecl *function = synthesise(stem_of(whole) + "_as_" + stem_of(to), found->type, {self});
        function->body = make(AST_RETURN, nullptr, {found});
        add_overrider(conversion_label(conversion.first, to), chain, function, 0);
        if (!conversion.first->isVirtuallyDerivedFrom(to))
            continue;
        AstOverrider *for_part = output.make(*output.overriders.back());
        for_part->table = marked_table(chain);
        for_part->hidden_name = nullptr;
        output.overriders.push_back(for_part);
    }
}
