//===- Footprint.h - What one program may touch ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_IPU_FOOTPRINT_H
#define TILE_LIB_RUNTIME_IPU_FOOTPRINT_H

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

// `--emit=poplar` copies this header into its output, so it is plain C++17.

namespace mlir::tile::ipu {

/// Wide enough for the product of two 64-bit integers.
__extension__ using Wide = __int128;

/// Signed values; both ends are included. The i1 `true` is -1.
struct Interval {
  int64_t min = 0, max = 0;

  bool isPoint() const { return min == max; }
};

/// Bounds an integer of a program, over all trips and all elements of a tile.
/// Operands are the numbers of earlier steps, except in the first three kinds.
struct Step {
  enum class Kind : uint8_t {
    /// From `a` to `b`.
    Range,
    /// The kernel's parameter `a`.
    Parameter,
    /// Along axis `a`.
    ProgramId,
    // clang-format off
    Add, Sub, Mul, Div, FloorDiv, CeilDiv, Rem, Min, Max, And, Or, Xor,
    Less, Equal, PowerOfTwo, Select,
    // clang-format on
    /// Extends with the sign, or truncates.
    Convert,
    /// Extends with zeros.
    ConvertUnsigned,
    /// The counter of a loop from `a` to below `b` by `c`.
    Counter,
    /// `c` if neither `a` nor `b` can be negative, and else anything.
    IfNonNegative,
  };
  Kind kind = Kind::Range;
  uint8_t bits = 64;
  int64_t a = 0, b = 0, c = 0;
};

/// A box of a strided memref. `condition`, `offset` and all of a dimension but
/// its extent are the numbers of steps.
struct Access {
  struct Dimension {
    int64_t index, extent, size, stride;
  };
  /// The kernel's parameter that holds the address of the buffer.
  int64_t buffer = 0;
  int64_t elementBytes = 0;
  bool isWrite = false;
  /// If this is surely false, nothing is touched.
  int64_t condition = 0;
  int64_t offset = 0;
  std::vector<Dimension> dimensions;
  /// The number of its movable window, or -1.
  int64_t window = -1;
};

/// Parameters that serve only the accesses of one box, so that the host may
/// change them; -1 for one that the kernel lacks.
struct MovableWindow {
  int64_t buffer = -1;
  /// Of all dimensions but the last.
  std::vector<int64_t> strides;
};

struct Footprint {
  std::vector<Step> steps;
  std::vector<Access> accesses;
  std::vector<MovableWindow> windows;
};

namespace detail {

inline Interval getAnyValue(unsigned bits) {
  auto max = static_cast<int64_t>((uint64_t{1} << (bits - 1)) - 1);
  return {-max - 1, max};
}

/// What becomes of the numbers from `min` to `max` when they wrap.
inline Interval wrap(Wide min, Wide max, unsigned bits) {
  auto truncate = [&](Wide value) {
    return static_cast<int64_t>(static_cast<uint64_t>(value) << (64 - bits)) >>
           (64 - bits);
  };
  Interval wrapped{truncate(min), truncate(max)};
  return wrapped.min - min == wrapped.max - max ? wrapped : getAnyValue(bits);
}

/// For a function that is monotonic in each operand.
template <typename Function>
Interval atCorners(Interval a, Interval b, unsigned bits, Function function) {
  auto [min, max] =
      std::minmax<Wide>({function(a.min, b.min), function(a.min, b.max),
                         function(a.max, b.min), function(a.max, b.max)});
  return wrap(min, max, bits);
}

inline Interval divide(Step::Kind kind, Interval a, Interval b, unsigned bits) {
  if (b.min <= 0 && b.max >= 0)
    return getAnyValue(bits);
  return atCorners(a, b, bits, [&](Wide x, Wide y) {
    bool isInexact = x % y != 0, isNegative = (x < 0) != (y < 0);
    return x / y + (kind == Step::Kind::CeilDiv && isInexact && !isNegative) -
           (kind == Step::Kind::FloorDiv && isInexact && isNegative);
  });
}

inline Interval getRemainder(Interval a, Interval b, unsigned bits) {
  if (b.min <= 0)
    return getAnyValue(bits);
  if (b.isPoint() && a.min / b.min == a.max / b.min)
    return {a.min % b.min, a.max % b.min};
  return {std::clamp<int64_t>(a.min, 1 - b.max, 0),
          std::clamp<int64_t>(a.max, 0, b.max - 1)};
}

inline Interval combineBits(Step::Kind kind, Interval a, Interval b,
                            unsigned bits) {
  if (a.isPoint() && b.isPoint()) {
    int64_t value = kind == Step::Kind::And  ? a.min & b.min
                    : kind == Step::Kind::Or ? a.min | b.min
                                             : a.min ^ b.min;
    return {value, value};
  }
  if (kind == Step::Kind::And && (a.min >= 0 || b.min >= 0))
    return {0,
            std::min(a.min >= 0 ? a.max : b.max, b.min >= 0 ? b.max : a.max)};
  if (a.min >= 0 && b.min >= 0)
    return wrap(0, Wide{a.max} + b.max, bits);
  return getAnyValue(bits);
}

inline Interval getCounter(Interval lower, Interval upper, Interval step) {
  if (lower.min >= upper.max)
    return {lower.min, lower.min};
  Wide distance = Wide{upper.max} - 1 - lower.min;
  if (lower.isPoint() && step.isPoint() && step.min > 0)
    distance -= distance % step.min;
  return {lower.min, static_cast<int64_t>(lower.min + distance)};
}

} // namespace detail

/// Applies a step whose operands are `a`, `b` and `c`, the first of
/// `operandBits` bits.
inline Interval apply(Step::Kind kind, unsigned bits, Interval a, Interval b,
                      Interval c, unsigned operandBits) {
  using namespace detail;
  using Kind = Step::Kind;
  auto getTruth = [](bool may, bool must) { return Interval{-may, -must}; };
  switch (kind) {
  case Kind::Add:
    return wrap(Wide{a.min} + b.min, Wide{a.max} + b.max, bits);
  case Kind::Sub:
    return wrap(Wide{a.min} - b.max, Wide{a.max} - b.min, bits);
  case Kind::Mul:
    return atCorners(a, b, bits, [](Wide x, Wide y) { return x * y; });
  case Kind::Div:
  case Kind::FloorDiv:
  case Kind::CeilDiv:
    return divide(kind, a, b, bits);
  case Kind::Rem:
    return getRemainder(a, b, bits);
  case Kind::Min:
    return {std::min(a.min, b.min), std::min(a.max, b.max)};
  case Kind::Max:
    return {std::max(a.min, b.min), std::max(a.max, b.max)};
  case Kind::And:
  case Kind::Or:
  case Kind::Xor:
    return combineBits(kind, a, b, bits);
  case Kind::Less:
    return getTruth(a.min < b.max, a.max < b.min);
  case Kind::Equal:
    return getTruth(a.min <= b.max && b.min <= a.max,
                    a.min == b.max && b.min == a.max);
  case Kind::PowerOfTwo:
    if (a.min < 0 || a.max >= static_cast<int64_t>(bits) - 1)
      break;
    return {int64_t{1} << a.min, int64_t{1} << a.max};
  case Kind::Select:
    if (a.isPoint())
      return a.min ? b : c;
    return {std::min(b.min, c.min), std::max(b.max, c.max)};
  case Kind::Convert:
    return wrap(a.min, a.max, bits);
  case Kind::ConvertUnsigned: {
    Wide modulus = Wide{1} << operandBits, shift = a.max < 0 ? modulus : 0;
    return a.min < 0 && a.max >= 0 ? wrap(0, modulus - 1, bits)
                                   : wrap(a.min + shift, a.max + shift, bits);
  }
  case Kind::Counter:
    return getCounter(a, b, c);
  case Kind::IfNonNegative:
    if (a.min < 0 || b.min < 0)
      break;
    return c;
  default:
    break;
  }
  return getAnyValue(bits);
}

/// The interval of each step for the program `id`.
inline std::vector<Interval> evaluate(const std::vector<Step> &steps,
                                      const std::vector<uint64_t> &parameters,
                                      std::array<uint32_t, 3> id) {
  std::vector<Interval> values;
  values.reserve(steps.size());
  for (const auto &[kind, bits, a, b, c] : steps) {
    if (kind == Step::Kind::Range)
      values.push_back({a, b});
    else if (kind == Step::Kind::Parameter)
      values.push_back(detail::wrap(parameters[a], parameters[a], bits));
    else if (kind == Step::Kind::ProgramId)
      values.push_back({id[a], id[a]});
    else
      values.push_back(
          apply(kind, bits, values[a], values[b], values[c], steps[a].bits));
  }
  return values;
}

} // namespace mlir::tile::ipu

#endif // TILE_LIB_RUNTIME_IPU_FOOTPRINT_H
