//===- Runnable.cpp - A program that is ready to be called ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Runnable.h"

#include "Launch/Scalars.h"

#include <atomic>
#include <bit>

using namespace mlir::tile::launch;
using namespace mlir::tile::runtime;

Status Runnable::call(size_t entry, Values values, const CallOptions &options) {
  BoundArguments bound;
  TILE_RETURN_IF_FAILED(
      bound.bind(interface.entries[entry], values, deviceMemory));
  return run(entry, bound, options);
}

MlirTileValue Runnable::getParam(size_t param) const {
  ScalarType type = interface.params[param].element;
  uint64_t word =
      std::atomic_ref(*paramWords[param]).load(std::memory_order_relaxed);
  if (type == ScalarType::I1)
    return decode(word & 1, type);
  return decode(word, type >= ScalarType::F16 ? ScalarType::F64 : type);
}

Status Runnable::setParam(size_t param, const MlirTileValue &value) {
  const ArgumentInfo &info = interface.params[param];
  std::optional<uint64_t> bits;
  if (takesNumber(info.element, value))
    bits = encode(value, info.element);
  if (!bits)
    return {
        StatusCode::InvalidArgument,
        "param '" + info.name + "' of type " + info.type + " cannot hold " +
            (value.kind == MlirTileArrayValue ? "an array" : toString(value))};
  MlirTileValue rounded = decode(*bits, info.element);
  std::atomic_ref(*paramWords[param])
      .store(rounded.kind == MlirTileFloatValue
                 ? std::bit_cast<uint64_t>(rounded.asFloat)
                 : rounded.asSigned,
             std::memory_order_relaxed);
  return {};
}
