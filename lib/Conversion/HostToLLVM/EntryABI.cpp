//===- EntryABI.cpp - How an entry takes arguments ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/HostToLLVM/EntryABI.h"

using namespace mlir;
using namespace mlir::tile;

SmallVector<EntryParameter> tile::getEntryParameters(FunctionType entryType) {
  using Kind = EntryParameter::Kind;
  SmallVector<EntryParameter> parameters;
  for (unsigned argument : llvm::seq(entryType.getNumInputs())) {
    auto type = dyn_cast<MemRefType>(entryType.getInput(argument));
    parameters.push_back({type ? Kind::Pointer : Kind::Scalar, argument});
    if (!type)
      continue;
    auto addDynamic = [&](Kind kind, ArrayRef<int64_t> values) {
      for (unsigned dimension : llvm::seq<unsigned>(values.size()))
        if (ShapedType::isDynamic(values[dimension]))
          parameters.push_back({kind, argument, dimension});
    };
    addDynamic(Kind::Size, type.getShape());
    if (!type.getLayout().isIdentity())
      addDynamic(Kind::Stride, type.getStridesAndOffset().first);
  }
  return parameters;
}

std::string tile::getHostFunctionName(StringRef entry) {
  return ("tile__host_" + entry).str();
}

std::string tile::getParamWordName(StringRef param) {
  return ("tile__param_" + param).str();
}
