//===- HostValues.h - The values of host code that is C++ -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_IPU_HOSTVALUES_H
#define TILE_LIB_RUNTIME_IPU_HOSTVALUES_H

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

// Only the output of `--emit=poplar` holds this header. There, an integer is an
// `int64_t` that is extended with its sign, and a float is a `double`.

namespace mlir::tile::ipu {

struct MemRef {
  uint64_t base = 0;
  int64_t offset = 0;
  std::vector<int64_t> sizes, strides;
};

/// The low `bits` bits, extended with their sign.
inline int64_t wrap(uint64_t value, int bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// The same, extended with zeros.
inline uint64_t toUnsigned(uint64_t value, int bits) {
  return value << (64 - bits) >> (64 - bits);
}

inline MemRef makeRowMajor(uint64_t base, std::vector<int64_t> sizes) {
  std::vector<int64_t> strides(sizes.size(), 1);
  for (size_t inner = sizes.size(); inner-- > 1;)
    strides[inner - 1] = static_cast<uint64_t>(strides[inner]) * sizes[inner];
  return {base, 0, std::move(sizes), std::move(strides)};
}

struct FloatFormat {
  int exponentBits, fractionBits;

  int getMinExponent() const { return 2 - (1 << (exponentBits - 1)); }
  uint64_t getSign() const {
    return uint64_t{1} << (exponentBits + fractionBits);
  }
  uint64_t getInfinity() const {
    return getSign() - (uint64_t{1} << fractionBits);
  }

  /// Rounds to nearest even.
  uint64_t toBits(long double value) const {
    if (std::isnan(value))
      return getSign() - 1;
    uint64_t sign = std::signbit(value) ? getSign() : 0;
    if (std::fabs(value) >= std::ldexp(1.0L, 2 - getMinExponent()))
      return sign | getInfinity();
    int exponent = std::max(std::ilogb(value), getMinExponent());
    long double units =
        std::nearbyint(std::ldexp(std::fabs(value), fractionBits - exponent));
    // The leading bit and any carry add themselves to the exponent field.
    auto field = static_cast<uint64_t>(exponent - getMinExponent());
    return sign | ((field << fractionBits) + static_cast<uint64_t>(units));
  }

  double fromBits(uint64_t bits) const {
    uint64_t magnitude = bits & (getSign() - 1);
    uint64_t field = std::max<uint64_t>(magnitude >> fractionBits, 1) - 1;
    double value =
        std::ldexp(static_cast<double>(magnitude - (field << fractionBits)),
                   static_cast<int>(field) + getMinExponent() - fractionBits);
    if (magnitude >= getInfinity())
      value = magnitude == getInfinity() ? INFINITY : NAN;
    return bits & getSign() ? -value : value;
  }

  double round(long double value) const { return fromBits(toBits(value)); }
};

inline constexpr FloatFormat kF16{5, 10}, kBF16{8, 7}, kF32{8, 23},
    kF64{11, 52};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_RUNTIME_IPU_HOSTVALUES_H
