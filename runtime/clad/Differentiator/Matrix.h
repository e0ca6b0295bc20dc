// The derivatives of one array in a Jacobian: a row for each element, and a column for each independent.
#ifndef ADJOIN_CLAD_MATRIX_H
#define ADJOIN_CLAD_MATRIX_H

#pragma GCC system_header

#include "Array.h"

namespace clad
{

template <class Type> class matrix
{
  public:
    matrix(std::size_t rows, std::size_t columns) : entries(rows * columns), height(rows), width(columns)
    {
    }

    std::size_t rows() const
    {
        return height;
    }

    std::size_t cols() const
    {
        return width;
    }

    array_ref<Type> operator[](std::size_t row)
    {
        return entries.slice(row * width, width);
    }

    array_ref<const Type> operator[](std::size_t row) const
    {
        return array_ref<const Type>(entries.ptr() + row * width, width);
    }

    Type &operator()(std::size_t row, std::size_t column)
    {
        return entries.ptr()[row * width + column];
    }

    const Type &operator()(std::size_t row, std::size_t column) const
    {
        return entries.ptr()[row * width + column];
    }

  private:
    // runtime/clad_matrix.c has the same layout.
    array<Type> entries;
    std::size_t height, width;
};

} // namespace clad

#endif
