// The links of std::list, which the library has only compiled. A list is a ring through its header.
#if defined _STL_LIST_H && !defined ADJOIN_MODELS_STD_LIST_HPP
#define ADJOIN_MODELS_STD_LIST_HPP

namespace adjoin_models
{

template <class Node> void join(Node *first, Node *second)
{
    first->_M_next = second;
    second->_M_prev = first;
}

template <class Node> void std_detail_List_node_base_hook(Node &node, Node *following)
{
    join(following->_M_prev, &node);
    join(&node, following);
}

template <class Node> void std_detail_List_node_base_unhook(Node &node)
{
    join(node._M_prev, node._M_next);
}

template <class Node> void std_detail_List_node_base_transfer(Node &following, Node *first, Node *limit)
{
    if (&following == limit)
        return;
    Node *last = limit->_M_prev;
    join(first->_M_prev, limit);
    join(following._M_prev, first);
    join(last, &following);
}

template <class Node> void std_detail_List_node_base_reverse(Node &header)
{
    Node *node = &header;
    do {
        Node *next = node->_M_next;
        node->_M_next = node->_M_prev;
        node->_M_prev = next;
        node = next;
    } while (node != &header);
}

template <class Node> void std_detail_List_node_base_swap(Node * /*unused*/, Node &one, Node &other)
{
    Node *const first = one._M_next, *const last = one._M_prev;
    const bool was_empty = first == &one;
    join(&one, &one);
    if (other._M_next != &other)
        std_detail_List_node_base_transfer(one, other._M_next, &other);
    if (!was_empty) {
        join(&other, first);
        join(last, &other);
    }
}

} // namespace adjoin_models

#endif
