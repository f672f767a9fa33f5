//===- UnitPTX.cpp - Inline PTX for the units -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/PTXLowering.h"
#include "Emulator/SIMT/NVVM/Units.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

namespace {
class UnitLowering : public PTXLowering {
public:
  using PTXLowering::PTXLowering;

  using Method = bool (UnitLowering::*)();
  Method findMethod() const;

private:
  /// Whether the operands are as `pattern` says: `a` is an address, and `r`
  /// anything else.
  bool hasOperands(StringRef pattern) const;
  bool takeAll(ArrayRef<StringRef> words);
  /// A whole warp executes such an instruction.
  bool takeAligned() { return !guard && takeAll({"sync", "aligned"}); }
  bool takeFactorTypes(MatrixProduct &product);
  void dropSharedSpace() {
    modifiers.takeAny({"shared", "shared::cta", "shared::cluster"});
  }
  Scalars readAll(ArrayRef<StringRef> terms, unsigned bits = 32);
  std::optional<int64_t> readConstant(unsigned operand);
  Pointer readPointer(unsigned operand);
  bool writeResults(ArrayRef<Value *> values);

  bool lowerProduct();
  bool lowerMatrixAccess();
  bool lowerWarpgroup();
  bool lowerWarpgroupProduct();
  bool lowerGroup(GroupKind kind);
  bool lowerCopy();
  bool lowerTensorCopy();
  bool lowerMbarrier();
  bool lowerFence();
  bool lowerPrefetch();
  bool lowerRegisterCount();
  bool lowerElection();
  bool lowerBarrier();
};
} // namespace

bool UnitLowering::hasOperands(StringRef pattern) const {
  return equal(pattern, operands, [](char kind, const PTXOperand &operand) {
    return operand.isAddress == (kind == 'a');
  });
}

bool UnitLowering::takeAll(ArrayRef<StringRef> words) {
  return all_of(words, [&](StringRef word) { return modifiers.take(word); });
}

Scalars UnitLowering::readAll(ArrayRef<StringRef> terms, unsigned bits) {
  Scalars values;
  for (StringRef term : terms)
    values.push_back(registers.read(term, bits));
  return values;
}

std::optional<int64_t> UnitLowering::readConstant(unsigned operand) {
  auto *constant = dyn_cast<ConstantInt>(read(operand));
  return constant ? std::optional(constant->getSExtValue()) : std::nullopt;
}

Pointer UnitLowering::readPointer(unsigned operand) {
  ArrayRef<StringRef> terms = operands[operand].terms;
  return {.source = registers.getSource(terms[0]),
          .address = registers.readSum(terms),
          .guard = guard};
}

bool UnitLowering::writeResults(ArrayRef<Value *> values) {
  for (auto [target, value] : zip(operands[0].terms, values))
    registers.write(target, value, /*isSigned=*/false, guard);
  return values.size() == operands[0].terms.size();
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

/// Also takes the shape, and the type of D.
bool UnitLowering::takeFactorTypes(MatrixProduct &product) {
  std::optional<MatrixElement> a = takeElement(modifiers);
  std::optional<MatrixElement> b = takeElement(modifiers);
  if (!a || !b || !takeShape(modifiers, product))
    return false;
  product.a = *a;
  product.b = *b;
  if (!product.isInteger())
    return a == b && modifiers.take("f32");
  product.saturates = modifiers.take("satfinite");
  return getBitWidth(*b) == 8 && modifiers.take("s32");
}

bool UnitLowering::lowerProduct() {
  MatrixProduct product{};
  if (!takeAligned() || !takeAll({"row", "col"}) || !takeFactorTypes(product) ||
      !modifiers.take(product.isInteger() ? "s32" : "f32") ||
      !hasOperands("rrrr"))
    return false;
  Scalars values;
  for (const PTXOperand &operand : operands.drop_front())
    values.append(readAll(operand.terms));
  return writeResults(multiplyInWarp(emitter, product, values));
}

bool UnitLowering::lowerMatrixAccess() {
  bool loads = name == "ldmatrix", transposes = modifiers.take("trans");
  std::optional<unsigned> width = modifiers.takeAny({"x1", "x2", "x4"});
  dropSharedSpace();
  if (!takeAligned() || !takeAll({"m8n8", "b16"}) || !width ||
      !hasOperands(loads ? "ra" : "ar") ||
      operands[!loads].terms.size() != 1U << *width)
    return false;
  if (loads)
    return writeResults(
        loadMatrices(emitter, readPointer(1), 1 << *width, transposes));
  storeMatrices(emitter, readPointer(0), readAll(operands[1].terms),
                transposes);
  return true;
}

bool UnitLowering::lowerWarpgroupProduct() {
  WarpgroupProduct call{};
  if (!takeFactorTypes(call.product) || operands.size() < 4)
    return false;
  // Floats add two scales; 16-bit ones, a transposition for each descriptor.
  bool isInRegisters = operands[1].terms.size() > 1;
  size_t scales = call.product.isInteger() ? 0 : 2;
  size_t transpositions =
      getBitWidth(call.product.a) == 16 ? 2 - isInRegisters : 0;
  if (!hasOperands(std::string(4 + scales + transpositions, 'r')))
    return false;
  for (unsigned operand = 4; operand < operands.size(); ++operand) {
    std::optional<int64_t> value = readConstant(operand);
    bool isScale = operand < 4 + scales;
    if (value != 1 && value != (isScale ? -1 : 0))
      return false;
    if (isScale)
      call.negates ^= value == -1;
    else
      (operand + 1 == operands.size() ? call.transposesB : call.transposesA) =
          value == 1;
  }
  call.accumulators = readAll(operands[0].terms);
  call.a = readAll(operands[1].terms, isInRegisters ? 32 : 64);
  call.b = read(2, 64);
  call.accumulates = read(3, 1);
  return writeResults(multiplyInWarpgroup(emitter, call));
}

bool UnitLowering::lowerWarpgroup() {
  if (!takeAligned())
    return false;
  if (modifiers.take("mma_async"))
    return lowerWarpgroupProduct();
  if (!modifiers.take("fence"))
    return lowerGroup(GroupKind::Products);
  fenceWarpgroup(emitter);
  return operands.empty();
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

bool UnitLowering::lowerGroup(GroupKind kind) {
  enum Instruction { Commit, Wait, WaitForAll };
  std::optional<unsigned> instruction =
      modifiers.takeAny({"commit_group", "wait_group", "wait_all"});
  if (!instruction || !hasOperands(instruction == Wait ? "r" : "") ||
      (instruction == WaitForAll && kind != GroupKind::Copies))
    return false;
  if (instruction != Wait)
    commitGroup(emitter, kind, guard);
  if (instruction != Commit)
    waitForGroups(emitter, kind,
                  instruction == Wait ? read(0) : emitter.getInt32(0), guard);
  return true;
}

bool UnitLowering::lowerTensorCopy() {
  std::optional<unsigned> lastAxis =
      modifiers.takeAny({"1d", "2d", "3d", "4d", "5d"});
  bool loads = modifiers.take("mbarrier::complete_tx::bytes");
  std::string pattern = loads ? "aaa" : "aa";
  if (modifiers.take("L2::cache_hint"))
    pattern += 'r';
  modifiers.take("tile");
  dropSharedSpace();
  if (!lastAxis || !modifiers.take("global") ||
      (!loads && !modifiers.take("bulk_group")) || !hasOperands(pattern) ||
      operands[loads].coordinates.size() != *lastAxis + 1)
    return false;
  Scalars coordinates = readAll(operands[loads].coordinates);
  if (loads)
    loadTensor(emitter, readPointer(0), readPointer(1), coordinates,
               readPointer(2));
  else
    storeTensor(emitter, readPointer(1), readPointer(0), coordinates);
  return true;
}

bool UnitLowering::lowerCopy() {
  if (!modifiers.take("async"))
    return false;
  if (modifiers.take("bulk")) {
    if (modifiers.take("tensor"))
      return lowerTensorCopy();
    return lowerGroup(modifiers.take("read") ? GroupKind::BulkReads
                                             : GroupKind::BulkCopies);
  }
  dropSharedSpace();
  if (modifiers.take("mbarrier")) {
    if (!takeAll({"arrive", "b64"}) || !hasOperands("a"))
      return false;
    arriveAfterCopies(emitter, readPointer(0), modifiers.take("noinc"));
    return true;
  }
  std::optional<unsigned> skipsL1 = modifiers.takeAny({"ca", "cg"});
  if (!skipsL1)
    return lowerGroup(GroupKind::Copies);
  modifiers.takeAny({"L2::64B", "L2::128B", "L2::256B"});
  if (!modifiers.take("global") || !(hasOperands("aar") || hasOperands("aarr")))
    return false;
  std::optional<int64_t> bytes = readConstant(2);
  if (bytes != 16 && (*skipsL1 || (bytes != 4 && bytes != 8)))
    return false;
  copyAsynchronously(emitter, readPointer(0), readPointer(1), *bytes,
                     read(operands.size() - 1));
  return true;
}

bool UnitLowering::lowerFence() {
  if (modifiers.take("mbarrier_init"))
    return takeAll({"release", "cluster"});
  std::optional<unsigned> space =
      modifiers.takeAny({"global", "shared::cta", "shared::cluster"});
  fenceProxy(emitter, /*shared=*/space != 0, /*global=*/!space || space == 0,
             guard);
  return takeAll({"proxy", "async"}) && operands.empty();
}

bool UnitLowering::lowerPrefetch() {
  modifiers.takeAny({"param", "const"});
  if (!modifiers.take("tensormap") || !hasOperands("a"))
    return false;
  prefetchTensorMap(emitter, readPointer(0));
  return true;
}

//===----------------------------------------------------------------------===//
// Synchronisation
//===----------------------------------------------------------------------===//

bool UnitLowering::lowerMbarrier() {
  dropSharedSpace();
  modifiers.takeAny({"cta", "cluster"});
  if (!modifiers.take("b64"))
    return false;
  if (modifiers.take("try_wait")) {
    modifiers.take("acquire");
    if (!hasOperands("rar") && !hasOperands("rarr"))
      return false;
    waitForMbarrier(emitter, readPointer(1), read(2), modifiers.take("parity"));
    // Unguarded, so that the branch of a polling loop is known to fall through.
    registers.write(operands[0].terms[0], emitter.getTrue(), /*isSigned=*/false,
                    /*guard=*/nullptr);
    return true;
  }
  bool expects = modifiers.take("expect_tx");
  if (modifiers.take("arrive")) {
    modifiers.take("release");
    if (!hasOperands("rar") && (expects || !hasOperands("ra")))
      return false;
    bool hasCount = !expects && operands.size() == 3;
    return writeResults(arriveAtMbarrier(
        emitter, readPointer(1), hasCount ? read(2) : emitter.getInt32(1),
        expects ? read(2) : emitter.getInt32(0)));
  }
  if (expects && hasOperands("ar")) {
    modifiers.take("relaxed");
    expectBytes(emitter, readPointer(0), read(1));
  } else if (modifiers.take("init") && hasOperands("ar")) {
    initMbarrier(emitter, readPointer(0), read(1));
  } else if (modifiers.take("inval") && hasOperands("a")) {
    invalidateMbarrier(emitter, readPointer(0));
  } else {
    return false;
  }
  return true;
}

bool UnitLowering::lowerRegisterCount() {
  std::optional<unsigned> increases = modifiers.takeAny({"dec", "inc"});
  if (!increases || !takeAligned() || !modifiers.take("u32") ||
      !hasOperands("r"))
    return false;
  setRegisterCount(emitter, readConstant(0).value_or(0), *increases);
  return true;
}

bool UnitLowering::lowerElection() {
  return !guard && modifiers.take("sync") && hasOperands("rr") &&
         writeResults(electLane(emitter, read(1)));
}

bool UnitLowering::lowerBarrier() {
  modifiers.take("cta");
  std::optional<unsigned> waits = modifiers.takeAny({"arrive", "sync"});
  bool aligned = modifiers.take("aligned") || name == "bar";
  if (guard || !waits || !(hasOperands("rr") || (*waits && hasOperands("r"))))
    return false;
  meetAtBarrier(emitter, {aligned, *waits != 0}, read(0),
                operands.size() > 1 ? read(1) : nullptr, emitter.getFalse());
  return true;
}

UnitLowering::Method UnitLowering::findMethod() const {
  return StringSwitch<Method>(name)
      .Case("mma", &UnitLowering::lowerProduct)
      .Cases({"ldmatrix", "stmatrix"}, &UnitLowering::lowerMatrixAccess)
      .Case("wgmma", &UnitLowering::lowerWarpgroup)
      .Case("cp", &UnitLowering::lowerCopy)
      .Case("fence", &UnitLowering::lowerFence)
      .Case("prefetch", &UnitLowering::lowerPrefetch)
      .Case("mbarrier", &UnitLowering::lowerMbarrier)
      .Case("setmaxnreg", &UnitLowering::lowerRegisterCount)
      .Case("elect", &UnitLowering::lowerElection)
      .Cases({"bar", "barrier"}, &UnitLowering::lowerBarrier)
      .Default(nullptr);
}

std::optional<bool> nvvm::lowerUnitStatement(Emitter &emitter,
                                             PTXRegisters &registers,
                                             const PTXStatement &statement,
                                             Value *guard) {
  UnitLowering lowering(emitter, registers, statement, guard);
  UnitLowering::Method method = lowering.findMethod();
  if (!method)
    return std::nullopt;
  return (lowering.*method)() && lowering.isComplete();
}
