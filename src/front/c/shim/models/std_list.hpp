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

} // namespace adjoin_models

#endif
