// A view of someone else's array, with its length.
#ifndef ADJOIN_CLAD_ARRAYREF_H
#define ADJOIN_CLAD_ARRAYREF_H

#pragma GCC system_header

#include <cstddef>

namespace clad
{

template <class T> class array_ref
{
  public:
    array_ref() = default;

    array_ref(T *start, std::size_t length = 1) : elements(start), count(length)
    {
    }

    T *ptr() const
    {
        return elements;
    }

    operator T *() const
    {
        return elements;
    }

    std::size_t size() const
    {
        return count;
    }

    T *begin() const
    {
        return elements;
    }

    T *end() const
    {
        return elements + count;
    }

    array_ref slice(std::size_t offset, std::size_t length) const
    {
        return array_ref(elements + offset, length);
    }

  protected:
    T *elements = nullptr;
    std::size_t count = 0;
};

} // namespace clad

#endif
