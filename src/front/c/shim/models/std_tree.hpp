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

// Turns the tree so that a node takes its parent's place.
template <class Node> void lift(Node *node, Node &header)
{
    Node *above = node->_M_parent;
    const bool is_right = node == above->_M_right;
    Node *inner = child(node, !is_right);
    set_child(above, is_right, inner);
    if (inner)
        inner->_M_parent = above;
    node->_M_parent = above->_M_parent;
    if (above == header._M_parent)
        header._M_parent = node;
    else
        set_child(above->_M_parent, above == above->_M_parent->_M_right, node);
    set_child(node, !is_right, above);
    above->_M_parent = node;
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

} // namespace adjoin_models

#endif
