//===- Params.cpp - The params of a program -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Params.h"

#include "Conversion/GPUForm.h"
#include "Support/Literal.h"
#include "Support/SourceChecks.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tile;
using llvm::createStringError;
namespace json = llvm::json;

/// The newest version of the tuning file. Every older one must stay readable.
static constexpr int64_t kTuningVersion = 1;

LogicalResult tile::declareParams(ModuleOp module) {
  NamedAttrList defaults(
      module->getAttrOfType<DictionaryAttr>(kParamsAttrName));
  DenseMap<StringAttr, ParamOp> firsts;
  WalkResult walk = module.walk([&](ParamOp op) -> WalkResult {
    ParamOp first = firsts.try_emplace(op.getNameAttr(), op).first->second;
    defaults.set(op.getNameAttr(), op.getDefaultValue());
    // C2
    if (first.getDefaultValue() == op.getDefaultValue())
      return WalkResult::advance();
    InFlightDiagnostic error = op.emitOpError()
                               << op.getNameAttr() << " has the default "
                               << op.getDefaultValue() << " here, but "
                               << first.getDefaultValue() << " elsewhere";
    error.attachNote(first.getLoc()) << "the other is here";
    return error;
  });
  if (walk.wasInterrupted())
    return failure();
  if (!defaults.empty())
    module->setAttr(kParamsAttrName,
                    defaults.getDictionary(module.getContext()));
  return success();
}

void tile::hoistParams(func::FuncOp entry) {
  SmallVector<ParamOp> params;
  entry.walk([&](ParamOp op) { params.push_back(op); });
  Block &body = entry.front();
  for (ParamOp op : llvm::reverse(params))
    op->moveBefore(&body, body.begin());
}

//===----------------------------------------------------------------------===//
// Tuning files
//===----------------------------------------------------------------------===//

/// The keys of `object`, in an order that keeps messages the same.
static SmallVector<StringRef> getKeys(const json::Object &object) {
  auto keys = llvm::to_vector_of<StringRef>(llvm::make_first_range(object));
  llvm::sort(keys);
  return keys;
}

static llvm::Expected<json::Value> readJSON(StringRef path) {
  auto file = llvm::errorOrToExpected(llvm::MemoryBuffer::getFileOrSTDIN(path));
  if (!file)
    return file.takeError();
  llvm::Expected<StringRef> text = getUTF8Text((*file)->getBuffer());
  if (!text)
    return text.takeError();
  if (findExcessNesting(*text))
    return createStringError("its brackets nest too deep");
  llvm::Expected<json::Value> value = json::parse(*text);
  if (!value)
    return createStringError("it is not JSON: " + toString(value.takeError()));
  return value;
}

/// Checks the frame of a tuning file, and returns its `params`.
static llvm::Expected<json::Object> getTunedParams(const json::Value &file) {
  const json::Object *sections = file.getAsObject();
  int64_t version = sections ? sections->getInteger("version").value_or(0) : 0;
  if (version < 1)
    return createStringError("expected an object with \"version\": 1");
  if (version > kTuningVersion)
    return createStringError("it has version " + Twine(version) +
                             ", and this release reads only up to " +
                             Twine(kTuningVersion));
  for (StringRef key : getKeys(*sections))
    if (!llvm::is_contained({"comment", "params", "version"}, key))
      return createStringError("unknown key '" + key +
                               "'; expected version, params or comment");
  const json::Value *params = sections->get("params");
  if (!params)
    return json::Object();
  if (!params->getAsObject())
    return createStringError("expected \"params\" to be an object");
  return *params->getAsObject();
}

static llvm::Expected<TypedAttr> convertValue(const json::Value &value,
                                              Type type) {
  // JSON has no infinity, so this is a number that overflowed.
  if (std::isinf(value.getAsNumber().value_or(0)))
    return createStringError("the number is too large");
  llvm::Expected<uint64_t> bits =
      parseLiteral(llvm::formatv("{0}", value).str(), type);
  if (!bits)
    return bits.takeError();
  APInt number(type.isIndex() ? 64 : type.getIntOrFloatBitWidth(), *bits);
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(type, APFloat(real.getFloatSemantics(), number));
  return IntegerAttr::get(type, number);
}

static llvm::Error tune(NamedAttrList &defaults, StringRef path) {
  llvm::Expected<json::Value> file = readJSON(path);
  if (!file)
    return file.takeError();
  llvm::Expected<json::Object> params = getTunedParams(*file);
  if (!params)
    return params.takeError();
  for (StringRef name : getKeys(*params)) {
    auto old = dyn_cast_if_present<TypedAttr>(defaults.get(name));
    if (!old || !isScalarType(old.getType())) {
      auto known = llvm::map_range(defaults, [](NamedAttribute param) {
        return param.getName().getValue();
      });
      return createStringError(
          "unknown param '" + name + "'; the program has " +
          (defaults.empty() ? "none" : llvm::join(known, ", ")));
    }
    llvm::Expected<TypedAttr> value =
        convertValue(*params->get(name), old.getType());
    if (!value)
      return createStringError(llvm::formatv("param '{0}' of type {1}: {2}",
                                             name, old.getType(),
                                             toString(value.takeError())));
    defaults.set(name, *value);
  }
  return llvm::Error::success();
}

LogicalResult tile::applyTuningFile(ModuleOp module, StringRef path) {
  if (failed(declareParams(module)))
    return failure();
  NamedAttrList defaults(
      module->getAttrOfType<DictionaryAttr>(kParamsAttrName));
  if (llvm::Error error = tune(defaults, path))
    return emitError(UnknownLoc::get(module.getContext()))
           << "cannot use the tuning file '" << path
           << "': " << toString(std::move(error));
  module.walk([&](ParamOp op) {
    op.setDefaultValueAttr(cast<TypedAttr>(defaults.get(op.getNameAttr())));
  });
  if (!defaults.empty())
    module->setAttr(kParamsAttrName,
                    defaults.getDictionary(module.getContext()));
  return success();
}
