// The routines of std::map and std::set that the library has only compiled, and that would hide where a
// node's pointers lead. The tree is red-black. Its header holds the root as its parent, and the first and
// last nodes as its children; it is red, which tells it from the root.
#if defined _STL_TREE_H && !defined ADJOIN_MODELS_STD_TREE_HPP
#define ADJOIN_MODELS_STD_TREE_HPP

namespace adjoin_models
{

template <class Node> Node *child(Node *node, bool is_right)
{
    return is_right ? node->_M_right : node->_M_left;
}

template <class Node> void set_child(Node *node, bool is_right, Node *value)
{
    if (is_right)
        node->_M_right = value;
    else
        node->_M_left = value;
}

// The next node in order, or the one before.
template <class Node> Node *neighbour(Node *node, bool is_next)
{
    if (child(node, is_next)) {
        node = child(node, is_next);
        while (child(node, !is_next))
            node = child(node, !is_next);
        return node;
    }
    Node *above = node->_M_parent;
    for (; node == child(above, is_next); above = above->_M_parent)
        node = above;
    return child(node, is_next) == above ? node : above;
}

template <class Node> Node *std_Rb_tree_increment(Node *node)
{
    return neighbour(node, true);
}

template <class Node> Node *std_Rb_tree_decrement(Node *node)
{
    const bool is_header = node->_M_color == std::_S_red && node->_M_parent->_M_parent == node;
    return is_header ? node->_M_right : neighbour(node, false);
}

// Puts `node`, which may be null, where `old` hangs.
template <class Node> void replace(Node *old, Node *node, Node &header)
{
    if (node)
        node->_M_parent = old->_M_parent;
    if (old == header._M_parent)
        header._M_parent = node;
    else
        set_child(old->_M_parent, old == old->_M_parent->_M_right, node);
}

template <class Node> void hang(Node *parent, bool is_right, Node *node)
{
    set_child(parent, is_right, node);
    if (node)
        node->_M_parent = parent;
}

// Turns the tree so that a node takes its parent's place.
template <class Node> void lift(Node *node, Node &header)
{
    Node *above = node->_M_parent;
    const bool is_right = node == above->_M_right;
    hang(above, is_right, child(node, !is_right));
    replace(above, node, header);
    hang(node, !is_right, above);
}

template <class Node> void rebalance(Node *node, Node &header)
{
    while (node != header._M_parent && node->_M_parent->_M_color == std::_S_red) {
        Node *parent = node->_M_parent;
        Node *grandparent = parent->_M_parent;
        const bool is_right = parent == grandparent->_M_right;
        Node *uncle = child(grandparent, !is_right);
        grandparent->_M_color = std::_S_red;
        if (uncle && uncle->_M_color == std::_S_red) {
            parent->_M_color = uncle->_M_color = std::_S_black;
            node = grandparent;
            continue;
        }
        if (node == child(parent, !is_right)) {
            lift(node, header);
            parent = node;
        }
        parent->_M_color = std::_S_black;
        lift(parent, header);
        break;
    }
    header._M_parent->_M_color = std::_S_black;
}

template <class Node>
void std_Rb_tree_insert_and_rebalance(bool is_left, Node *node, Node *parent, Node &header)
{
    node->_M_parent = parent;
    node->_M_left = node->_M_right = nullptr;
    node->_M_color = std::_S_red;
    if (parent == &header) {
        header._M_parent = header._M_left = header._M_right = node;
    } else {
        set_child(parent, !is_left, node);
        if (parent == child(&header, !is_left))
            set_child(&header, !is_left, node);
    }
    rebalance(node, header);
}

template <class Node> bool is_red(Node *node)
{
    return node && node->_M_color == std::_S_red;
}

// Evens out the tree for a black leaf that is about to go.
template <class Node> void make_up_for(Node *node, Node &header)
{
    while (node != header._M_parent && !is_red(node)) {
        Node *parent = node->_M_parent;
        const bool is_right = node == parent->_M_right;
        Node *sibling = child(parent, !is_right);
        if (is_red(sibling)) {
            sibling->_M_color = std::_S_black;
            parent->_M_color = std::_S_red;
            lift(sibling, header);
        } else if (is_red(child(sibling, !is_right))) {
            sibling->_M_color = parent->_M_color;
            parent->_M_color = child(sibling, !is_right)->_M_color = std::_S_black;
            lift(sibling, header);
            return;
        } else if (is_red(child(sibling, is_right))) {
            sibling->_M_color = std::_S_red;
            child(sibling, is_right)->_M_color = std::_S_black;
            lift(child(sibling, is_right), header);
        } else {
            sibling->_M_color = std::_S_red;
            node = parent;
        }
    }
    node->_M_color = std::_S_black;
}

// Of a node with at most one child.
template <class Node> void unhook(Node *node, Node &header)
{
    Node *only = child(node, !node->_M_left);
    if (only)
        only->_M_color = std::_S_black;
    else
        make_up_for(node, header);
    replace(node, only, header);
}

template <class Node> Node *std_Rb_tree_rebalance_for_erase(Node *node, Node &header)
{
    Node *const first = node == header._M_left ? neighbour(node, true) : header._M_left;
    Node *const last = node == header._M_right ? neighbour(node, false) : header._M_right;
    if (node->_M_left && node->_M_right) {
        Node *heir = neighbour(node, true);
        unhook(heir, header);
        heir->_M_color = node->_M_color;
        hang(heir, false, node->_M_left);
        hang(heir, true, node->_M_right);
        replace(node, heir, header);
    } else {
        unhook(node, header);
    }
    header._M_left = header._M_parent ? first : &header;
    header._M_right = header._M_parent ? last : &header;
    return node;
}

} // namespace adjoin_models

#endif
