// std::function. The library keeps a small target among the bytes of a union; here each has a block of its
// own. The two functions that an object points to still do what the library expects of them.
#if defined _GLIBCXX_STD_FUNCTION_H && !defined ADJOIN_MODELS_STD_FUNCTION_HPP
#define ADJOIN_MODELS_STD_FUNCTION_HPP

namespace adjoin_models
{

template <class Target, class Storage>
Target *std_Function_base_Base_manager_get_pointer(std::_Function_base::_Base_manager<Target> * /*unused*/,
                                                   Storage &storage)
{
    return static_cast<Target *>(storage._M_unused._M_object);
}

template <class Target, class Storage, class Given>
void std_Function_base_Base_manager_init_functor(std::_Function_base::_Base_manager<Target> * /*unused*/,
                                                 Storage &storage, Given &&given)
{
    storage._M_unused._M_object = new Target(static_cast<Given &&>(given));
}

template <class Signature, class Target, class Storage>
bool std_Function_handler_manager(std::_Function_handler<Signature, Target> * /*unused*/, Storage &to,
                                  const Storage &from, std::_Manager_operation operation)
{
    auto *target = static_cast<Target *>(from._M_unused._M_object);
    if (operation == std::__destroy_functor)
        delete target;
    else if (operation == std::__clone_functor)
        to._M_unused._M_object = new Target(static_cast<const Target &>(*target));
    else
        to._M_unused._M_object = operation == std::__get_functor_ptr ? target : nullptr;
    return false;
}

} // namespace adjoin_models

#endif
