//===- AsyncOps.cpp - The ops that spell asynchronous work ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/AsyncOps.h"

#include "Conversion/TileToGPU/MatrixOps.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

// Upstream's ops serve where they can. Its wgmma takes no factor in registers,
// and its barriers and tensor copies want memrefs of their own, so those are
// inline PTX.

using namespace mlir;
using namespace mlir::tile;

/// Barrier 0 is that of the whole workgroup.
static constexpr int64_t kConsumerBarrier = 1;

static StringRef getConstraint(Type type) {
  if (type.isF32())
    return "f";
  if (type.isInteger(1))
    return "b";
  return type.isInteger(32) ? "r" : "l";
}

/// `$first, $first+1, ...`
static std::string listOperands(size_t first, size_t count) {
  return llvm::join(llvm::map_range(llvm::seq(first, first + count),
                                    [](size_t number) {
                                      return "$" + std::to_string(number);
                                    }),
                    ", ");
}

/// Operands are numbered through the outputs and then the inputs. If `tied` is
/// given, it has the values with which the outputs start.
SmallVector<Value> AsyncOps::emit(const Twine &text, ValueRange inputs,
                                  TypeRange outputs, ValueRange tied) {
  SmallVector<std::string> constraints;
  for (Type type : outputs)
    constraints.push_back(("=" + getConstraint(type)).str());
  for (Type type : inputs.getTypes())
    constraints.push_back(getConstraint(type).str());
  for (size_t number : llvm::seq(tied.size()))
    constraints.push_back(std::to_string(number));
  constraints.push_back("~{memory}");

  Type result;
  if (!outputs.empty())
    result = LLVM::LLVMStructType::getLiteral(builder.getContext(),
                                              llvm::to_vector(outputs));
  auto assembly = LLVM::InlineAsmOp::create(
      builder, loc, result, llvm::to_vector(llvm::concat<Value>(inputs, tied)),
      text.str(), llvm::join(constraints, ","), /*has_side_effects=*/true,
      /*is_align_stack=*/false, LLVM::TailCallKind::None,
      /*asm_dialect=*/nullptr, /*operand_attrs=*/nullptr);
  return result ? getMembers(builder, loc, assembly.getRes())
                : SmallVector<Value>();
}

Value AsyncOps::toWord(IndexBuilder::Operand number) {
  return builder.createOrFold<arith::IndexCastOp>(loc, builder.getI32Type(),
                                                  build.get(number));
}

Value AsyncOps::getAddress(Value view, Value position) {
  Value start =
      toWord(memref::ExtractAlignedPointerAsIndexOp::create(builder, loc, view)
                 .getResult());
  return build.add(
      start, toWord(build.mul(position, getElementBytes(view.getType()))));
}

void AsyncOps::publishSharedWrites() {
  NVVM::FenceProxyOp::create(
      builder, loc, NVVM::ProxyKind::async_shared,
      NVVM::SharedSpaceAttr::get(builder.getContext(),
                                 NVVM::SharedSpace::shared_cta));
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

void AsyncOps::copy(Value source, Value from, Value view, Value to,
                    int64_t count, Value present) {
  nvgpu::DeviceAsyncCopyOp::create(builder, loc, view, to, source, from,
                                   builder.getIndexAttr(count), present,
                                   /*bypassL1=*/builder.getUnitAttr());
}

void AsyncOps::waitForCopies(int64_t pending) {
  NVVM::CpAsyncCommitGroupOp::create(builder, loc);
  NVVM::CpAsyncWaitGroupOp::create(builder, loc, pending);
}

void AsyncOps::copyTensor(Value address, Value descriptor, ValueRange box,
                          Value barrier) {
  SmallVector<Value> inputs = {address, descriptor, barrier};
  for (Value coordinate : llvm::reverse(box))
    inputs.push_back(toWord(coordinate));
  emit(
      "cp.async.bulk.tensor." + Twine(box.size()) +
          "d.shared::cluster.global.mbarrier::complete_tx::bytes [$0], [$1, {" +
          listOperands(3, box.size()) + "}], [$2];",
      inputs);
}

//===----------------------------------------------------------------------===//
// Barriers and roles
//===----------------------------------------------------------------------===//

void AsyncOps::initBarrier(Value barrier, int64_t arrivals) {
  emit("mbarrier.init.shared::cta.b64 [$0], " + Twine(arrivals) + ";", barrier);
}

void AsyncOps::arriveAtBarrier(Value barrier, Value condition) {
  emit("@$1 mbarrier.arrive.shared::cta.b64 _, [$0];", {barrier, condition});
}

void AsyncOps::expectBytes(Value barrier, int64_t bytes) {
  emit("mbarrier.arrive.expect_tx.shared::cta.b64 _, [$0], " + Twine(bytes) +
           ";",
       barrier);
}

void AsyncOps::waitForBarrier(Value barrier, Value parity) {
  emit("{\n\t.reg .pred tripped;\nagain:\n"
       "\tmbarrier.try_wait.parity.shared::cta.b64 tripped, [$0], $1;\n"
       "\t@!tripped bra again;\n\t}",
       {barrier, toWord(parity)});
}

Value AsyncOps::electLane() {
  return NVVM::ElectSyncOp::create(builder, loc, builder.getI1Type(),
                                   /*membermask=*/nullptr);
}

void AsyncOps::synchronize(int64_t threads) {
  Value number = toWord(kConsumerBarrier);
  NVVM::BarrierOp::create(builder, loc, /*res=*/Type(), number, toWord(threads),
                          /*reductionOp=*/nullptr,
                          /*reductionPredicate=*/nullptr);
}

void AsyncOps::changeRegisters(int64_t from, int64_t to) {
  if (from != to)
    NVVM::SetMaxRegisterOp::create(builder, loc, to,
                                   to > from
                                       ? NVVM::SetMaxRegisterAction::increase
                                       : NVVM::SetMaxRegisterAction::decrease);
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

// A descriptor counts in units of 16 bytes. It has the address in bits 0 to 13,
// the distance between panels from bit 16, that between groups of 8 rows from
// bit 32, and the swizzle from bit 62.

Value AsyncOps::describeAddress(Value address) {
  return build.apply<arith::AndIOp>(
      build.apply<arith::ShRUIOp>(address, toWord(4)), toWord(0x3fff));
}

Value AsyncOps::describeMatrix(Value described, int64_t offset,
                               int64_t rowBytes, int64_t rows,
                               bool isTransposed) {
  // One step of an untransposed factor stays within a panel.
  int64_t panelDistance = isTransposed ? rows * rowBytes / 16 : 1;
  uint64_t swizzle = 8 - llvm::Log2_64(rowBytes);
  Value low = build.add(described, toWord(offset / 16 + (panelDistance << 16)));
  Type wide = builder.getI64Type();
  return build.either(
      arith::ExtUIOp::create(builder, loc, wide, low),
      createIntConstant(
          builder, loc, wide,
          static_cast<int64_t>(swizzle << 62 | (8 * rowBytes / 16) << 32)));
}

void AsyncOps::pin(const Twine &text, ArrayRef<Value *> pinned) {
  SmallVector<Value> values(llvm::make_pointee_range(pinned));
  for (auto [place, value] : llvm::zip_equal(
           pinned, emit(text, {}, ValueRange(values).getTypes(), values)))
    *place = value;
}

void AsyncOps::beginProducts(ArrayRef<Value *> pinned) {
  if (!pinned.empty())
    pin("", pinned);
  NVVM::WgmmaFenceAlignedOp::create(builder, loc);
}

void AsyncOps::commitProducts() {
  NVVM::WgmmaGroupSyncAlignedOp::create(builder, loc);
}

void AsyncOps::waitForProducts(int64_t pending, ArrayRef<Value *> pinned) {
  pin("wgmma.wait_group.sync.aligned " + Twine(pending) + ";", pinned);
}

void AsyncOps::multiply(const MatrixInstruction &instruction,
                        const DirectFactor &lhs, const DirectFactor &rhs,
                        MutableArrayRef<Value> sums) {
  bool isInteger = instruction.element == MatrixElement::I8;
  bool adds = sums.front() != nullptr;
  std::string text = llvm::formatv(
      "wgmma.mma_async.sync.aligned.m{0}n{1}k{2}.{3}.{4}.{5} {{{6}}, ",
      instruction.m * instruction.subgroups, instruction.n, instruction.k,
      isInteger ? "s32" : "f32",
      getPTXTypeName(instruction.element, lhs.isUnsigned),
      getPTXTypeName(instruction.element, rhs.isUnsigned),
      listOperands(0, sums.size()));
  std::string left = listOperands(sums.size(), lhs.operands.size());
  text += lhs.isInRegisters() ? "{" + left + "}" : left;
  text += ", " + listOperands(sums.size() + lhs.operands.size(), 1);
  text += adds ? ", 1" : ", 0";
  // Floats then have the sign of each factor, and those of 16 bits its order.
  if (!isInteger)
    text += ", 1, 1";
  if (instruction.getElementBytes() == 2)
    for (const DirectFactor *factor : {&lhs, &rhs})
      if (!factor->isInRegisters())
        text += factor->isTransposed ? ", 1" : ", 0";

  SmallVector<Value> inputs = lhs.operands;
  inputs.append(rhs.operands);
  SmallVector<Type> types(sums.size(), isInteger ? Type(builder.getI32Type())
                                                 : builder.getF32Type());
  llvm::copy(emit(text + ";", inputs, types,
                  adds ? ValueRange(ArrayRef<Value>(sums)) : ValueRange()),
             sums.begin());
}
