//===- Cooperation.cpp - Atomics, barriers and subgroups ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Lowering.h"

#include "Conversion/CompareAndSwap.h"
#include "Conversion/SubgroupProducts.h"
#include "Target/SPIRV/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using arith::AtomicRMWKind;
using spirv::MemorySemantics;
using spirv::Scope;

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

/// The narrowest atomic of Vulkan.
static constexpr unsigned kWordBits = 32;

namespace {

/// Builds relaxed atomics on one element, at device scope.
class AtomicBuilder {
public:
  AtomicBuilder(ScalarBuilder &b, Buffers &buffers, Value buffer, Value index)
      : b(b), element(getElementTypeOrSelf(buffer)),
        word(b.getIntegerType(std::max(getBits(element), kWordBits))),
        shift(b.integer(word, 0)) {
    if (!fillsWord()) {
      Value byte = b.with<arith::AndIOp>(buffers.getAddress(b, buffer, index),
                                         kWordBits / 8 - 1);
      shift = b.with<arith::MulIOp>(b.reinterpret(byte, word), 8);
      index = b.make<arith::SubIOp>(
          index, b.with<arith::DivUIOp>(byte, getStoredBytes(element)));
    }
    pointer = buffers.getPointer(b, buffer, index, word);
  }

  bool fillsWord() const { return getBits(element) >= kWordBits; }

  template <typename OpT>
  Value apply(Value operand) {
    return b.reinterpret(OpT::create(b, word, pointer, Scope::Device,
                                     MemorySemantics::None,
                                     b.reinterpret(operand, word)),
                         element);
  }

  /// Returns the old word.
  Value swap(Value expected, Value desired) {
    return spirv::AtomicCompareExchangeOp::create(
        b, word, pointer, Scope::Device, MemorySemantics::None,
        MemorySemantics::None, b.reinterpret(desired, word),
        b.reinterpret(expected, word));
  }

  /// Retries until no other thread comes between. The first try is a guess,
  /// which costs no more than an atomic load would. It is not zero, since
  /// lavapipe would fold a product with that.
  Value update(function_ref<Value(Value)> function) {
    auto loop = scf::WhileOp::create(b, word, b.integer(word, 1));
    Value expected =
        b.createBlock(&loop.getBefore(), {}, word, b.getLoc())->getArgument(0);
    Value old = swap(expected, insert(expected, function(extract(expected))));
    scf::ConditionOp::create(
        b, b.make<arith::CmpIOp>(arith::CmpIPredicate::ne, old, expected), old);
    Block *retry = b.createBlock(&loop.getAfter(), {}, word, b.getLoc());
    scf::YieldOp::create(b, retry->getArguments());
    b.setInsertionPointAfter(loop);
    return extract(loop.getResult(0));
  }

private:
  Value extract(Value whole) {
    return b.reinterpret(b.make<arith::ShRUIOp>(whole, shift), element);
  }

  Value insert(Value whole, Value part) {
    if (fillsWord())
      return part;
    Value changed = b.make<arith::XOrIOp>(b.reinterpret(extract(whole), word),
                                          b.reinterpret(part, word));
    return b.make<arith::XOrIOp>(whole, b.make<arith::ShLIOp>(changed, shift));
  }

  ScalarBuilder &b;
  Type element;
  Type word;
  /// The element's position in the word.
  Value shift;
  Value pointer;
};

} // namespace

/// Returns null if `kind` is no instruction. Float addition is one on too few
/// devices.
static Value applyInstruction(AtomicBuilder &atomic, AtomicRMWKind kind,
                              Value x) {
  if (!atomic.fillsWord())
    return nullptr;
  switch (kind) {
  case AtomicRMWKind::addi:
    return atomic.apply<spirv::AtomicIAddOp>(x);
  case AtomicRMWKind::andi:
    return atomic.apply<spirv::AtomicAndOp>(x);
  case AtomicRMWKind::assign:
    return atomic.apply<spirv::AtomicExchangeOp>(x);
  case AtomicRMWKind::maxs:
    return atomic.apply<spirv::AtomicSMaxOp>(x);
  case AtomicRMWKind::maxu:
    return atomic.apply<spirv::AtomicUMaxOp>(x);
  case AtomicRMWKind::mins:
    return atomic.apply<spirv::AtomicSMinOp>(x);
  case AtomicRMWKind::minu:
    return atomic.apply<spirv::AtomicUMinOp>(x);
  case AtomicRMWKind::ori:
    return atomic.apply<spirv::AtomicOrOp>(x);
  case AtomicRMWKind::xori:
    return atomic.apply<spirv::AtomicXorOp>(x);
  default:
    return nullptr;
  }
}

static Value lowerAtomic(ScalarBuilder &b, AtomicBuilder atomic,
                         memref::AtomicRMWOp op) {
  if (Value old = applyInstruction(atomic, op.getKind(), op.getValue()))
    return old;
  return atomic.update([&](Value old) -> Value {
    if (op.getKind() == AtomicRMWKind::assign)
      return op.getValue();
    return arith::getReductionOp(op.getKind(), b, b.getLoc(), old,
                                 op.getValue());
  });
}

static Value lowerAtomic(ScalarBuilder &b, AtomicBuilder atomic,
                         memref::GenericAtomicRMWOp op) {
  std::optional<CompareAndSwap> swap = matchCompareAndSwap(op);
  if (swap && atomic.fillsWord())
    return b.reinterpret(atomic.swap(swap->expected, swap->desired),
                         op.getType());
  return atomic.update([&](Value old) { return cloneUpdate(b, op, old); });
}

//===----------------------------------------------------------------------===//
// Subgroups
//===----------------------------------------------------------------------===//

template <typename OpT>
static Value shuffle(ScalarBuilder &b, Value x, Value lane) {
  Value native = b.reinterpret(x, getNativeType(x.getType()));
  return b.reinterpret(OpT::create(b, Scope::Subgroup, native, lane),
                       x.getType());
}

static Value lowerShuffle(ScalarBuilder &b, gpu::ShuffleOp op,
                          Subgroup subgroup) {
  Value source = op.getOffset();
  if (op.getMode() == gpu::ShuffleMode::XOR)
    return shuffle<spirv::GroupNonUniformShuffleXorOp>(b, op.getValue(),
                                                       source);
  if (op.getMode() == gpu::ShuffleMode::UP)
    source = b.make<arith::SubIOp>(subgroup.lane, source);
  else if (op.getMode() == gpu::ShuffleMode::DOWN)
    source = b.make<arith::AddIOp>(subgroup.lane, source);
  // Lavapipe crashes on a shuffle from outside the subgroup.
  return shuffle<spirv::GroupNonUniformShuffleOp>(
      b, op.getValue(), b.with<arith::AndIOp>(source, subgroup.size - 1));
}

template <typename OpT>
static Value reduce(ScalarBuilder &b, Value x) {
  return OpT::create(b, x.getType(), Scope::Subgroup,
                     spirv::GroupOperation::Reduce, x,
                     /*cluster_size=*/nullptr);
}

/// Returns null for what is better done by shuffles. Vulkan's reductions of
/// floats may lose a NaN or the sign of a zero.
static Value reduceWholeSubgroup(ScalarBuilder &b, vector::CombiningKind kind,
                                 Value x) {
  if (!x.getType().isInteger(32))
    return nullptr;
  switch (kind) {
  case vector::CombiningKind::ADD:
    return reduce<spirv::GroupNonUniformIAddOp>(b, x);
  case vector::CombiningKind::AND:
    return reduce<spirv::GroupNonUniformBitwiseAndOp>(b, x);
  case vector::CombiningKind::MAXSI:
    return reduce<spirv::GroupNonUniformSMaxOp>(b, x);
  case vector::CombiningKind::MAXUI:
    return reduce<spirv::GroupNonUniformUMaxOp>(b, x);
  case vector::CombiningKind::MINSI:
    return reduce<spirv::GroupNonUniformSMinOp>(b, x);
  case vector::CombiningKind::MINUI:
    return reduce<spirv::GroupNonUniformUMinOp>(b, x);
  case vector::CombiningKind::MUL:
    return reduce<spirv::GroupNonUniformIMulOp>(b, x);
  case vector::CombiningKind::OR:
    return reduce<spirv::GroupNonUniformBitwiseOrOp>(b, x);
  case vector::CombiningKind::XOR:
    return reduce<spirv::GroupNonUniformBitwiseXorOp>(b, x);
  default:
    return nullptr;
  }
}

/// Clusters use shuffles: clustered reductions are optional and have no stride.
static Value lowerReduction(ScalarBuilder &b, gpu::SubgroupReduceOp op,
                            int64_t subgroupSize) {
  vector::CombiningKind kind = *vector::symbolizeCombiningKind(
      gpu::stringifyAllReduceOperation(op.getOp()));
  int64_t count = op.getClusterSize().value_or(subgroupSize);
  int64_t stride = op.getClusterStride();
  Value x = op.getValue();
  if (count == subgroupSize)
    if (Value total = reduceWholeSubgroup(b, kind, x))
      return total;
  for (int64_t distance = stride; distance < count * stride; distance *= 2)
    x = vector::makeArithReduction(
        b, b.getLoc(), kind, x,
        shuffle<spirv::GroupNonUniformShuffleXorOp>(b, x, b.i32(distance)));
  return x;
}

static ElementPair callProduct(OpBuilder &builder, Operation *op,
                               ValueRange operands) {
  Location loc = op->getLoc();
  auto module = op->getParentOfType<spirv::ModuleOp>();
  StringRef factor = operands.front().getType().isF16() ? "Half" : "Float";
  std::string name = (kProductFunctionStem + factor).str();
  Type pair = VectorType::get(2, builder.getF32Type());
  if (!module.lookupSymbol(name)) {
    auto inner = OpBuilder::atBlockBegin(module.getBody());
    auto function = spirv::FuncOp::create(
        inner, loc, name, inner.getFunctionType(operands.getTypes(), pair));
    inner.setInsertionPointToStart(function.addEntryBlock());
    spirv::ReturnValueOp::create(inner, loc,
                                 spirv::UndefOp::create(inner, loc, pair));
  }
  Value sums = spirv::FunctionCallOp::create(
                   builder, loc, pair,
                   FlatSymbolRefAttr::get(op->getContext(), name), operands)
                   .getReturnValue();
  return {spirv::CompositeExtractOp::create(builder, loc, sums, 0),
          spirv::CompositeExtractOp::create(builder, loc, sums, 1)};
}

//===----------------------------------------------------------------------===//
// Order
//===----------------------------------------------------------------------===//

static MemorySemantics getBufferSemantics(LLVM::AtomicOrdering ordering) {
  MemorySemantics buffers = MemorySemantics::UniformMemory;
  if (ordering == LLVM::AtomicOrdering::acquire)
    return buffers | MemorySemantics::Acquire | MemorySemantics::MakeVisible;
  if (ordering == LLVM::AtomicOrdering::release)
    return buffers | MemorySemantics::Release | MemorySemantics::MakeAvailable;
  return buffers | MemorySemantics::AcquireRelease |
         MemorySemantics::MakeAvailable | MemorySemantics::MakeVisible;
}

LogicalResult tile::lowerCooperation(Operation *function, Buffers &buffers,
                                     Subgroup subgroup) {
  lowerSubgroupProducts(function, callProduct);
  WalkResult result = function->walk([&](Operation *op) {
    ScalarBuilder b(op);
    return TypeSwitch<Operation *, WalkResult>(op)
        .Case<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(
            [&](auto op) -> WalkResult {
              Value buffer = op.getMemref();
              if (!isBuffer(buffer))
                return op.emitOpError("must be on a buffer");
              Value index = b.getIndex(op.getIndices(), b.getI64Type());
              if (getBits(op.getType()) < kWordBits &&
                  !buffers.getAddress(b, buffer, index))
                return emitError(op.getLoc(), "an atomic on ")
                       << op.getType()
                       << " needs its buffer's address, which a binding hides";
              replaceOp(op, lowerAtomic(b, {b, buffers, buffer, index}, op));
              return success();
            })
        .Case([&](gpu::BarrierOp op) {
          spirv::ControlBarrierOp::create(
              b, Scope::Workgroup, Scope::Workgroup,
              getBufferSemantics(LLVM::AtomicOrdering::acq_rel) |
                  MemorySemantics::WorkgroupMemory);
          op.erase();
          return success();
        })
        .Case([&](LLVM::FenceOp op) {
          spirv::MemoryBarrierOp::create(b, Scope::Device,
                                         getBufferSemantics(op.getOrdering()));
          op.erase();
          return success();
        })
        .Case([&](gpu::ShuffleOp op) -> WalkResult {
          if (!op.getValid().use_empty())
            return op.emitOpError("must not have its second result used");
          replaceOp(op, lowerShuffle(b, op, subgroup));
          return success();
        })
        .Case([&](gpu::SubgroupReduceOp op) {
          replaceOp(op, lowerReduction(b, op, subgroup.size));
          return success();
        })
        .Default([](Operation *) { return success(); });
  });
  return failure(result.wasInterrupted());
}
