//===- Signatures.cpp - Describes entries to their callers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Signatures.h"

#include "Conversion/GPUForm.h"
#include "Conversion/HostToLLVM/EntryABI.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::tile;
using runtime::ArgumentInfo;
using runtime::ScalarType;

static_assert(ArgumentInfo::kDynamic == ShapedType::kDynamic);

static ScalarType getScalarType(Type type) {
  if (type.isBF16())
    return ScalarType::BF16;
  bool isFloat = type.isFloat();
  switch (type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 64) {
  case 1:
    return ScalarType::I1;
  case 8:
    return ScalarType::I8;
  case 16:
    return isFloat ? ScalarType::F16 : ScalarType::I16;
  case 32:
    return isFloat ? ScalarType::F32 : ScalarType::I32;
  default:
    return isFloat ? ScalarType::F64 : ScalarType::I64;
  }
}

/// Whether `op` itself, without its regions, may write to `memref`.
static bool mayWrite(Operation *op, Value memref) {
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  if (!effects)
    return !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
  SmallVector<MemoryEffects::EffectInstance> instances;
  effects.getEffects(instances);
  return llvm::any_of(instances, [&](const auto &instance) {
    return isa<MemoryEffects::Write>(instance.getEffect()) &&
           (!instance.getValue() || instance.getValue() == memref);
  });
}

/// Follows `root` into every memref that may be a view of it.
static bool isWritten(Value root) {
  llvm::SetVector<Value> views;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      if (isa<BaseMemRefType>(value.getType()))
        views.insert(value);
  };
  auto addOutputs = [&](Operation *op) {
    add(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        add(block.getArguments());
  };
  add(root);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (size_t next = 0; next < views.size(); ++next) {
    Value view = views[next];
    for (OpOperand &use : view.getUses()) {
      Operation *user = use.getOwner();
      if (auto call = dyn_cast<func::CallOp>(user)) {
        auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
            call, call.getCalleeAttr());
        if (!callee || callee.isExternal())
          return true;
        add(callee.getArgument(use.getOperandNumber()));
        add(call.getResults());
      } else if (user->hasTrait<OpTrait::IsTerminator>()) {
        // The call that passed the view in has added its results.
        if (!isa<func::ReturnOp>(user))
          addOutputs(user->getParentOp());
      } else if (mayWrite(user, view)) {
        return true;
      } else {
        addOutputs(user);
      }
    }
  }
  return false;
}

static ArgumentInfo describe(StringRef name, Type type) {
  ArgumentInfo info{.name = name.str()};
  llvm::raw_string_ostream(info.type) << type;
  auto memref = dyn_cast<MemRefType>(type);
  info.element = getScalarType(memref ? memref.getElementType() : type);
  if (!memref)
    return info;
  info.isArray = true;
  info.isRowMajor = memref.getLayout().isIdentity();
  llvm::append_range(info.sizes, memref.getShape());
  llvm::append_range(info.strides, memref.getStridesAndOffset().first);
  return info;
}

runtime::EntrySignature tile::getSignature(func::FuncOp entry) {
  runtime::EntrySignature signature{.name = entry.getName().str()};
  for (BlockArgument argument : entry.getArguments()) {
    auto memref = dyn_cast<MemRefType>(argument.getType());
    if (memref && !memref.isStrided())
      return signature;
    auto named = dyn_cast<NameLoc>(argument.getLoc());
    signature.arguments.push_back(
        describe(named ? named.getName().getValue() : "", argument.getType()));
    signature.arguments.back().isWritten = isWritten(argument);
  }
  llvm::append_range(signature.parameters,
                     getEntryParameters(entry.getFunctionType()));
  return signature;
}

std::vector<ArgumentInfo> tile::describeParams(ModuleOp module) {
  std::vector<ArgumentInfo> params;
  for (NamedAttribute param :
       NamedAttrList(module->getAttrOfType<DictionaryAttr>(kParamsAttrName))) {
    auto value = dyn_cast<TypedAttr>(param.getValue());
    params.push_back(
        describe(param.getName(), value ? value.getType()
                                        : IndexType::get(module.getContext())));
  }
  return params;
}
