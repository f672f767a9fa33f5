//===- ReferenceRunnable.cpp - Calls the interpreter ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Emulator/Reference/Reference.h"
#include "JIT/Bundle.h"
#include "Support/Source.h"
#include "tile/Dialect/Tile/IR/Tile.h"
#include "tile/InitAll.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

#include <atomic>
#include <mutex>

using namespace mlir;
using namespace mlir::tile;
using launch::BoundArguments;
using runtime::Status;
using runtime::StatusCode;

namespace {
/// Works on host arrays where they are.
class ReferenceRunnable final : public launch::Runnable {
public:
  explicit ReferenceRunnable(const runtime::Interface &interface)
      : Runnable(interface, MlirTileHostMemory) {}

  Status load(StringRef bytecode);

  std::string getStatistics() const override {
    return llvm::formatv("{{\"launches\": {0}}", launches.load());
  }

private:
  Status run(size_t entry, BoundArguments &bound,
             const launch::CallOptions &options) override;
  void applyParams();

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  std::vector<uint64_t> words;
  std::atomic<uint64_t> launches = 0;
  /// The context serves one thread at a time.
  std::mutex mutex;
};
} // namespace

Status ReferenceRunnable::load(StringRef bytecode) {
  DialectRegistry registry;
  registerTileDialects(registry);
  context.appendDialectRegistry(registry);
  module = parseSourceString<ModuleOp>(bytecode, &context);
  if (!module)
    return {StatusCode::InvalidArgument, "the bundle holds no program"};
  for (NamedAttribute param : NamedAttrList(
           module.get()->getAttrOfType<DictionaryAttr>(kParamsAttrName))) {
    if (auto real = dyn_cast<FloatAttr>(param.getValue()))
      words.push_back(llvm::bit_cast<uint64_t>(real.getValueAsDouble()));
    else if (auto integer = dyn_cast<IntegerAttr>(param.getValue()))
      words.push_back(integer.getValue().getSExtValue());
    else
      words.push_back(0);
  }
  llvm::append_range(paramWords, llvm::make_pointer_range(words));
  return {};
}

void ReferenceRunnable::applyParams() {
  llvm::StringMap<MlirTileValue> values;
  for (auto [index, param] : llvm::enumerate(interface.params))
    values[param.name] = getParam(index);
  Builder builder(&context);
  module->walk([&](ParamOp op) {
    MlirTileValue value = values.at(op.getName());
    if (value.kind == MlirTileFloatValue)
      op.setDefaultValueAttr(builder.getFloatAttr(op.getType(), value.asFloat));
    else
      op.setDefaultValueAttr(
          builder.getIntegerAttr(op.getType(), value.asSigned));
  });
}

static reference::Datum toDatum(const BoundArguments::Argument &argument,
                                Type type) {
  if (!argument.array)
    return reference::Elements{argument.word};
  return reference::MemRef::get(
      cast<MemRefType>(type), static_cast<char *>(argument.array->data),
      launch::getSizes(*argument.array), argument.strides);
}

Status ReferenceRunnable::run(size_t entry, BoundArguments &bound,
                              const launch::CallOptions &options) {
  std::scoped_lock lock(mutex);
  applyParams();
  func::FuncOp function = lookupEntry(*module, interface.entries[entry].name);
  SmallVector<reference::Datum, 0> data;
  for (auto [argument, type] :
       llvm::zip_equal(bound.arguments, function.getArgumentTypes()))
    data.push_back(toDatum(argument, type));

  launch::Timing once;
  launch::Timing &timing = options.timing ? *options.timing : once;
  return timing.measure([&]() -> Status {
    for (int64_t count = timing.repeats; count > 0; --count) {
      llvm::Expected<reference::Statistics> statistics =
          reference::interpret(function, data);
      if (!statistics)
        return {StatusCode::AssertionFailed, toString(statistics.takeError())};
      launches += statistics->launches;
    }
    return {};
  });
}

Status jit::loadForInterpreter(const Bundle &bundle,
                               std::unique_ptr<launch::Runnable> &runnable) {
  auto loaded = std::make_unique<ReferenceRunnable>(bundle.interface);
  TILE_RETURN_IF_FAILED(loaded->load(bundle.hostCode));
  runnable = std::move(loaded);
  return {};
}
