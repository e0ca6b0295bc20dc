// The user's classes with virtual bases, which only the whole object constructs and destroys.
//
// One function serves for a whole and for a part, and learns which from its object's table pointer. While a
// whole makes or destroys its bases, their table pointers carry a mark. A marked one still tells where the
// virtual bases are, but a virtual call through it stops the program.
#include "converter.hpp"

using namespace clang;

// A table's address is a multiple of 8, and a stand-in for one is 1 more than a multiple of 4.
constexpr int part_bit = 2, part_mark = 3;

const AstNode *CxxConverter::marked_table(const Chain &chain)
{
    return operate(OP_BIT_OR, table_address(chain), number(context.getSizeType(), part_mark));
}

// False if it has none, or they are a library's or hard to tell apart.
bool CxxConverter::follows_virtual_bases(Class source)
{
    if (!source->getNumVBases())
        return false;
    bool is_followed = true;
    llvm::DenseSet<const Decl *> seen;
    Chain chain = {{source, 0}};
    each_base(chain, [&](const Chain &bases) {
        const Class base = bases.back().first;
        is_followed &=
            seen.insert(base->getCanonicalDecl()).second && !(base->getNumVBases() && is_in_header(base));
    });
    return is_followed;
}

// Without its body, there would be only the linker's function for a whole.
bool CxxConverter::serves_for_part(const CXXMethodDecl *source)
{
    return !source->getParent()->getNumVBases() ||
           (follows_virtual_bases(source->getParent()) && source->hasBody());
}

// The statement that starts a constructor or destructor, by saving the table pointer.
const AstNode *CxxConverter::note_role(Class owner)
{
    if (!owner->getNumVBases())
        return nullptr;
    AstDecl *saved = local("table", type(context.getSizeType()));
    saved->body = load(table_pointer(frame.object, owner));
    frame.first_table = load(variable(saved));
    AstNode *declaration = make(AST_DECLARATION, nullptr);
    declaration->decl = saved;
    return declaration;
}

const AstNode *CxxConverter::if_whole(Node effect, Node otherwise)
{
    if (!frame.first_table || !effect)
        return effect;
    const Node is_part = operate(OP_BIT_AND, frame.first_table, number(context.getSizeType(), part_bit));
    return make(AST_CONDITIONAL, type(context.VoidTy),
                {is_part, otherwise ? otherwise : number(context.IntTy, 0), effect});
}

// Constructs or destroys a direct or virtual base.
const AstNode *CxxConverter::act_on_base(Class owner, bool is_virtual, Node effect)
{
    if (!frame.first_table || !effect)
        return effect;
    const Node marking = set_tables(frame.object, owner, /*are_marked=*/true);
    return is_virtual ? if_whole(sequence({marking, effect})) : sequence({if_whole(marking), effect});
}

// After the bases, whose constructors set their own tables. A part marks again those that it has to itself.
const AstNode *CxxConverter::take_over_tables(Class owner)
{
    const Node own = set_tables(frame.object, owner, /*are_marked=*/false);
    if (!frame.first_table)
        return own;
    const QualType word = context.getSizeType();
    Children marks = {assign(table_pointer(frame.object, owner), frame.first_table)};
    for (const CXXBaseSpecifier &specifier : owner->bases()) {
        const Class base = specifier.getType()->getAsCXXRecordDecl();
        if (specifier.isVirtual() || base->getNumVBases())
            continue;
        Chain chain = {{base, offset_of_base(owner, base).value_or(0)}};
        each_base(chain, [&](const Chain &bases) {
            if (const auto [part, offset] = bases.back(); offset && part->isDynamicClass())
                marks.push_back(
                    assign(at_offset(frame.object, owner, offset, word), number(word, part_mark)));
        });
    }
    return if_whole(own, sequence(marks));
}
