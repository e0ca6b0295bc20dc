// An array that owns its elements, which start as zeros.
#ifndef ADJOIN_CLAD_ARRAY_H
#define ADJOIN_CLAD_ARRAY_H

#pragma GCC system_header

#include "ArrayRef.h"

#include <initializer_list>
#include <type_traits>
#include <utility>

namespace clad
{

template <class Type> class array : public array_ref<Type>
{
  public:
    explicit array(std::size_t length = 0) : array_ref<Type>(new Type[length](), length)
    {
    }

    template <class Other> array(const Other *values, std::size_t length) : array(length)
    {
        for (std::size_t i = 0; i < length; i++)
            this->elements[i] = values[i];
    }

    array(std::initializer_list<Type> values) : array(values.begin(), values.size())
    {
    }

    array(const array &other) : array(other.ptr(), other.size())
    {
    }

    array(array &&other) noexcept
    {
        swap(other);
    }

    ~array()
    {
        delete[] this->elements;
    }

    array &operator=(array other)
    {
        swap(other);
        return *this;
    }

  private:
    void swap(array &other)
    {
        std::swap(this->elements, other.elements);
        std::swap(this->count, other.count);
    }
};

} // namespace clad

#endif
