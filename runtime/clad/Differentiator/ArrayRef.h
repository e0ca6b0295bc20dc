// A view of someone else's array, with its length.
#ifndef ADJOIN_CLAD_ARRAYREF_H
#define ADJOIN_CLAD_ARRAYREF_H

#pragma GCC system_header

#include <cstddef>

namespace clad
{

template <class Type> class array_ref
{
  public:
    array_ref() = default;

    array_ref(Type *start, std::size_t length = 1) : elements(start), count(length)
    {
    }

    Type *ptr() const
    {
        return elements;
    }

    operator Type *() const
    {
        return elements;
    }

    std::size_t size() const
    {
        return count;
    }

    Type *begin() const
    {
        return elements;
    }

    Type *end() const
    {
        return elements + count;
    }

    array_ref slice(std::size_t offset, std::size_t length) const
    {
        return array_ref(elements + offset, length);
    }

  protected:
    Type *elements = nullptr;
    std::size_t count = 0;
};

} // namespace clad

#endif
