// What vertex classes use of Poplar's header of this name.

#pragma once

namespace poplar {

class Vertex {};
class MultiVertex {};

enum class VectorLayout { SPAN, ONE_PTR };

template <typename T, VectorLayout Layout = VectorLayout::SPAN,
          unsigned MinAlign = 1>
class Vector {
  static_assert(Layout == VectorLayout::ONE_PTR, "only one address is mocked");
  /// A tile's addresses have 32 bits.
  unsigned address;
};

template <typename T>
class InOut : public T {};

} // namespace poplar
