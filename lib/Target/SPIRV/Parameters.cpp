//===- Parameters.cpp - How a kernel gets its arguments -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Lowering.h"
#include "Target/SPIRV/Passes.h"

#include "Runtime/SpirvABI.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::runtime;
using spirv::StorageClass;

/// The index into a struct must be a SPIR-V constant from the start.
static Value getMemberIndex(ScalarBuilder &b, int64_t member) {
  Type i32 = b.getI32Type();
  return spirv::ConstantOp::create(b, i32, b.getIntegerAttr(i32, member));
}

/// Declares a struct of `members`, laid out as in C, and loads them.
static SmallVector<Value> readStruct(ScalarBuilder &b, ArrayRef<Type> members,
                                     function_ref<Value(Type)> declare) {
  if (members.empty())
    return {};
  SmallVector<spirv::StructType::OffsetInfo> offsets;
  uint64_t end = 0;
  for (Type member : members) {
    offsets.push_back(llvm::alignTo(end, getStoredBytes(member)));
    end = offsets.back() + getStoredBytes(member);
  }
  Value variable = declare(spirv::StructType::get(members, offsets));
  return llvm::map_to_vector(
      llvm::seq(std::ssize(members)), [&](int64_t member) -> Value {
        return spirv::LoadOp::create(
            b, spirv::AccessChainOp::create(b, variable,
                                            getMemberIndex(b, member)));
      });
}

static void replaceScalar(ScalarBuilder &b, Value parameter, Value bits) {
  parameter.replaceAllUsesWith(b.reinterpret(bits, parameter.getType()));
}

namespace {

/// The interface of Runtime/SpirvABI.h.
class AddressedBuffers : public Buffers {
public:
  AddressedBuffers(ScalarBuilder &b, ValueRange parameters,
                   const VariableFactory &addVariable) {
    for (auto [parameter, slot] : llvm::zip_equal(
             parameters, readSlots(b, parameters.size(), addVariable))) {
      if (isa<MemRefType>(parameter.getType()))
        starts[parameter] = slot;
      else
        replaceScalar(b, parameter, slot);
    }
  }

  Value getPointer(ScalarBuilder &b, Value buffer, Value index,
                   Type pointee) override {
    return toPointer(b, getAddress(b, buffer, index), pointee);
  }

  Value getAddress(ScalarBuilder &b, Value buffer, Value index) override {
    return b.make<arith::AddIOp>(
        starts.at(buffer),
        b.with<arith::MulIOp>(index, getStoredBytes(buffer.getType())));
  }

private:
  static Value toPointer(ScalarBuilder &b, Value address, Type pointee) {
    return spirv::ConvertUToPtrOp::create(
        b,
        spirv::PointerType::get(pointee, StorageClass::PhysicalStorageBuffer),
        address);
  }

  static SmallVector<Value> readSlots(ScalarBuilder &b, uint32_t count,
                                      const VariableFactory &addVariable) {
    Type i64 = b.getI64Type();
    SmallVector<Type> pushed(std::min(count, spirv_abi::kPushConstantSlots),
                             i64);
    SmallVector<Value> slots = readStruct(b, pushed, [&](Type type) {
      return addVariable("parameters", type, StorageClass::PushConstant,
                         std::nullopt);
    });
    if (count == spirv_abi::getNumPushedParameters(count))
      return slots;

    Value rest = slots.pop_back_val();
    for (int64_t offset = 0; slots.size() < count;
         offset += spirv_abi::kSlotBytes)
      slots.push_back(spirv::LoadOp::create(
          b, toPointer(b, b.with<arith::AddIOp>(rest, offset), i64),
          b.getAttr<spirv::MemoryAccessAttr>(spirv::MemoryAccess::Aligned),
          b.getI32IntegerAttr(spirv_abi::kSlotBytes)));
    return slots;
  }

  DenseMap<Value, Value> starts;
};

/// Descriptors, which translators to other languages know best. A buffer is a
/// variable for each type of its accesses, all at one binding.
class BoundBuffers : public Buffers {
public:
  BoundBuffers(ScalarBuilder &b, ValueRange parameters,
               ArrayRef<int32_t> bindings, VariableFactory factory)
      : addVariable(std::move(factory)) {
    llvm::MapVector<int32_t, SmallVector<Value>> scalars;
    for (auto [parameter, binding] : llvm::zip_equal(parameters, bindings)) {
      if (isa<MemRefType>(parameter.getType()))
        bufferBindings[parameter] = binding;
      else
        scalars[binding].push_back(parameter);
    }
    for (auto &[binding, members] : scalars) {
      auto types = llvm::map_to_vector(
          members, [](Value x) { return getStoredType(x.getType()); });
      SmallVector<Value> values = readStruct(b, types, [&](Type type) {
        return addVariable("scalar" + Twine(binding), type,
                           StorageClass::Uniform, binding);
      });
      for (auto [member, value] : llvm::zip_equal(members, values))
        replaceScalar(b, member, value);
    }
  }

  Value getPointer(ScalarBuilder &b, Value buffer, Value index,
                   Type pointee) override {
    int64_t bytes = getNumElements(pointee) * getStoredBytes(pointee);
    Value &view = views[{buffer, pointee}];
    if (!view) {
      int32_t binding = bufferBindings.at(buffer);
      Type array = spirv::RuntimeArrayType::get(pointee, bytes);
      view =
          addVariable("buffer" + Twine(binding) + "_view" + Twine(views.size()),
                      spirv::StructType::get(array, /*offsetInfo=*/{0}),
                      StorageClass::StorageBuffer, binding);
    }
    index = b.with<arith::ShRSIOp>(
        index, llvm::Log2_64(bytes / getStoredBytes(buffer.getType())));
    return spirv::AccessChainOp::create(b, view, {getMemberIndex(b, 0), index});
  }

  Value getAddress(ScalarBuilder &, Value, Value) override { return nullptr; }

private:
  VariableFactory addVariable;
  DenseMap<Value, int32_t> bufferBindings;
  DenseMap<std::pair<Value, Type>, Value> views;
};

} // namespace

std::unique_ptr<Buffers>
tile::lowerParameters(ScalarBuilder &b, gpu::GPUFuncOp kernel,
                      const VariableFactory &addVariable) {
  ValueRange parameters =
      kernel.getArguments().take_front(kernel.getFunctionType().getNumInputs());
  if (auto bindings =
          kernel->getAttrOfType<DenseI32ArrayAttr>(kBindingsAttrName))
    return std::make_unique<BoundBuffers>(b, parameters, bindings, addVariable);
  return std::make_unique<AddressedBuffers>(b, parameters, addVariable);
}
