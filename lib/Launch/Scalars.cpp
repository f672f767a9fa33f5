//===- Scalars.cpp - Numbers, and the types that take them ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Scalars.h"

#include "Runtime/BFloat16.h"

#include <array>
#include <charconv>

using namespace mlir::tile;
using runtime::ScalarType;

namespace {
struct NamedElement {
  MlirTileElement element;
  std::string_view name;
};
} // namespace

/// The first are in the order of `ScalarType`.
static constexpr NamedElement kElements[] = {
    {{MlirTileBool, 8}, "bool"},
    {{MlirTileSigned, 8}, "int8"},
    {{MlirTileSigned, 16}, "int16"},
    {{MlirTileSigned, 32}, "int32"},
    {{MlirTileSigned, 64}, "int64"},
    {{MlirTileFloat, 16}, "float16"},
    {{MlirTileBFloat, 16}, "bfloat16"},
    {{MlirTileFloat, 32}, "float32"},
    {{MlirTileFloat, 64}, "float64"},
    {{MlirTileUnsigned, 8}, "uint8"},
    {{MlirTileUnsigned, 16}, "uint16"},
    {{MlirTileUnsigned, 32}, "uint32"},
    {{MlirTileUnsigned, 64}, "uint64"},
    {{MlirTileComplex, 64}, "complex64"},
    {{MlirTileComplex, 128}, "complex128"},
};

static bool isFloat(ScalarType type) { return type >= ScalarType::F16; }

MlirTileElement launch::getElement(ScalarType type) {
  return kElements[static_cast<size_t>(type)].element;
}

std::string_view launch::getName(MlirTileElement element) {
  for (const auto &[known, name] : kElements)
    if (known.kind == element.kind && known.bits == element.bits)
      return name;
  return "unsupported";
}

bool launch::takesElements(ScalarType type, MlirTileElement element) {
  auto [kind, bits] = getElement(type);
  bool takesBits = kind == MlirTileSigned || kind == MlirTileBFloat;
  return element.bits == bits &&
         (element.kind == kind ||
          (takesBits && element.kind == MlirTileUnsigned));
}

bool launch::takesNumber(ScalarType type, const MlirTileValue &number) {
  return number.kind != MlirTileArrayValue &&
         (isFloat(type) || number.kind != MlirTileFloatValue);
}

template <typename Number>
static uint64_t roundToFloat(Number number, ScalarType type) {
  switch (type) {
  case ScalarType::F16:
    return std::bit_cast<uint16_t>(static_cast<_Float16>(number));
  case ScalarType::BF16:
    return std::bit_cast<uint16_t>(
        runtime::roundToBFloat16(static_cast<double>(number)));
  case ScalarType::F32:
    return std::bit_cast<uint32_t>(static_cast<float>(number));
  default:
    return std::bit_cast<uint64_t>(static_cast<double>(number));
  }
}

static double widenFloat(uint64_t bits, ScalarType type) {
  switch (type) {
  case ScalarType::F16:
    return std::bit_cast<_Float16>(static_cast<uint16_t>(bits));
  case ScalarType::BF16:
    return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  case ScalarType::F32:
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  default:
    return std::bit_cast<double>(bits);
  }
}

template <typename Number>
static std::optional<uint64_t> encodeFloat(Number number, ScalarType type) {
  uint64_t bits = roundToFloat(number, type);
  if (std::isinf(widenFloat(bits, type)) && !std::isinf(number))
    return std::nullopt;
  return bits;
}

std::optional<uint64_t> launch::encode(const MlirTileValue &number,
                                       ScalarType type) {
  if (number.kind == MlirTileFloatValue)
    return encodeFloat(number.asFloat, type);
  bool isSigned = number.kind == MlirTileSignedValue;
  if (isFloat(type))
    return isSigned ? encodeFloat(number.asSigned, type)
                    : encodeFloat(number.asUnsigned, type);

  uint64_t mask =
      type == ScalarType::I1 ? 1 : UINT64_MAX >> (64 - getElement(type).bits);
  uint64_t bits = isSigned ? number.asSigned : number.asUnsigned;
  bool fits = isSigned && number.asSigned < 0
                  ? type != ScalarType::I1 && ~bits <= mask / 2
                  : bits <= mask;
  return fits ? std::optional(bits & mask) : std::nullopt;
}

MlirTileValue launch::decode(uint64_t bits, ScalarType type) {
  if (isFloat(type))
    return {.kind = MlirTileFloatValue, .asFloat = widenFloat(bits, type)};
  unsigned unused = 64 - getElement(type).bits;
  return {.kind = MlirTileSignedValue,
          .asSigned = static_cast<int64_t>(bits << unused) >> unused};
}

std::string launch::toString(const MlirTileValue &number) {
  if (number.kind == MlirTileSignedValue)
    return std::to_string(number.asSigned);
  if (number.kind == MlirTileUnsignedValue)
    return std::to_string(number.asUnsigned);
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number.asFloat).ptr};
}
