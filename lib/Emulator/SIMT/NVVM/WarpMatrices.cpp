//===- WarpMatrices.cpp - mma.sync, ldmatrix and stmatrix -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Command.h"
#include "Emulator/SIMT/NVVM/Units.h"

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

/// Fragments are made of cores of eight rows. Four consecutive lanes hold one
/// row of a core, in one register each.
static constexpr unsigned kCoreRows = 8, kLanesPerRow = 4;

bool nvvm::takeShape(Modifiers &modifiers, MatrixProduct &product) {
  return modifiers.takeIf([&](StringRef word) {
    return word.consume_front("m") && !word.consumeInteger(10, product.rows) &&
           word.consume_front("n") &&
           !word.consumeInteger(10, product.columns) &&
           word.consume_front("k") && !word.getAsInteger(10, product.depth);
  });
}

std::optional<MatrixElement> nvvm::takeElement(Modifiers &modifiers) {
  using enum MatrixElement;
  static constexpr MatrixElement elements[] = {F16, BF16, TF32, S8, U8};
  if (auto index = modifiers.takeAny({"f16", "bf16", "tf32", "s8", "u8"}))
    return elements[*index];
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

static unsigned countRegisters(unsigned rows, unsigned depth,
                               MatrixElement element) {
  return rows * depth * getBitWidth(element) / (32 * kWarpSize);
}

/// Registers run down the cores of a factor, and then along K.
static std::vector<uint32_t> gatherFactor(unsigned rows, unsigned depth,
                                          MatrixElement element,
                                          ArrayRef<uint64_t *> lanes,
                                          unsigned first) {
  unsigned bits = getBitWidth(element), packed = 32 / bits;
  unsigned cores = rows / kCoreRows;
  std::vector<uint32_t> matrix(size_t{rows} * depth);
  for (unsigned index = 0, count = countRegisters(rows, depth, element);
       index < count; ++index) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      unsigned row = index % cores * kCoreRows + lane / kLanesPerRow;
      unsigned word = index / cores * kLanesPerRow + lane % kLanesPerRow;
      uint32_t *elements = &matrix[row * depth + word * packed];
      uint64_t value = lanes[lane][first + index];
      for (unsigned i = 0; i < packed; ++i)
        elements[i] = value >> i * bits;
    }
  }
  return matrix;
}

std::vector<uint32_t> nvvm::gatherLeftFactor(const MatrixProduct &product,
                                             ArrayRef<uint64_t *> lanes,
                                             unsigned first) {
  return gatherFactor(product.rows, product.depth, product.a, lanes, first);
}

void nvvm::accumulateInLanes(const MatrixProduct &product, ArrayRef<uint32_t> a,
                             ArrayRef<uint32_t> b, ArrayRef<uint64_t *> lanes,
                             unsigned first) {
  unsigned count = product.rows * product.columns / kWarpSize;
  std::vector<uint32_t> sums(size_t{count} * kWarpSize);
  auto forEachRegister = [&](auto visit) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      uint64_t *registers = lanes[lane] + first;
      uint32_t *corner = &sums[lane / kLanesPerRow * product.columns +
                               lane % kLanesPerRow * 2];
      for (unsigned index = 0; index < count; ++index)
        visit(registers + index,
              corner[index / 2 % 2 * kCoreRows * product.columns +
                     index / 4 * 8 + index % 2]);
    }
  };
  forEachRegister([](const uint64_t *value, uint32_t &sum) { sum = *value; });
  multiplyAccumulate(product, a, b, sums);
  forEachRegister([&](uint64_t *value, uint32_t sum) { value[count] = sum; });
}

Scalars nvvm::multiplyInWarp(Emitter &emitter, const MatrixProduct &product,
                             ArrayRef<Value *> registers) {
  constexpr unsigned accumulators = 4;
  unsigned firstB = countRegisters(product.rows, product.depth, product.a);
  unsigned firstC =
      firstB + countRegisters(product.columns, product.depth, product.b);
  uint64_t depthBytes = product.depth * getBitWidth(product.a) / 8;
  if (product.rows != 16 || product.columns != 8 ||
      (depthBytes != kChunkBytes && depthBytes != 2 * kChunkBytes) ||
      registers.size() != firstC + accumulators)
    return emitter.reject("unsupported shape of mma.sync");

  auto multiply = [=](const Command &command) {
    accumulateInLanes(product, gatherLeftFactor(product, command.lanes, 0),
                      gatherFactor(product.columns, product.depth, product.b,
                                   command.lanes, firstB),
                      command.lanes, firstC);
  };
  return runInWarp(emitter, "mma.sync", multiply, registers, accumulators);
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

/// Calls `visit(rowLane, word, half, lane, matrix, laneHalf)` for each 16-bit
/// element: where it lies in the row that a lane addresses, and in registers.
template <typename Visit>
static void forEachElement(unsigned count, bool transposes, Visit visit) {
  for (unsigned matrix = 0; matrix < count; ++matrix) {
    for (unsigned element = 0; element < 2 * kWarpSize; ++element) {
      unsigned row = element / kCoreRows, column = element % kCoreRows;
      if (transposes)
        std::swap(row, column);
      visit(matrix * kCoreRows + row, column / 2, column % 2, element / 2,
            matrix, element % 2);
    }
  }
}

/// Replaces one half of `target` by one half of `source`.
static void moveHalf(uint64_t &target, unsigned targetHalf, uint64_t source,
                     unsigned sourceHalf) {
  target &= uint64_t{UINT16_MAX} << 16 * (1 - targetHalf);
  target |= (source >> 16 * sourceHalf & UINT16_MAX) << 16 * targetHalf;
}

/// Eight lanes give the rows of each matrix; the other addresses are unused.
static Pointer getRowPointer(Emitter &emitter, Pointer row, unsigned count) {
  row.space = Space::Shared;
  row.alignment = kChunkBytes;
  if (count * kCoreRows < kWarpSize)
    row.guard = emitter.CreateICmpULT(readSpecialRegister(emitter, "laneid"),
                                      emitter.getInt32(count * kCoreRows));
  return row;
}

static Type *getRowType(Emitter &emitter) {
  return FixedVectorType::get(emitter.getInt32Ty(), kLanesPerRow);
}

Scalars nvvm::loadMatrices(Emitter &emitter, Pointer row, unsigned count,
                           bool transposes) {
  auto distribute = [=](const Command &command) {
    uint64_t *const *lanes = command.lanes.data();
    forEachElement(count, transposes,
                   [&](unsigned rowLane, unsigned word, unsigned half,
                       unsigned lane, unsigned matrix, unsigned laneHalf) {
                     moveHalf(lanes[lane][kLanesPerRow + matrix], laneHalf,
                              lanes[rowLane][word], half);
                   });
  };
  Scalars words =
      emitter.load(getRowPointer(emitter, row, count), getRowType(emitter));
  return runInWarp(emitter, "ldmatrix", distribute, words, count);
}

void nvvm::storeMatrices(Emitter &emitter, Pointer row,
                         ArrayRef<Value *> registers, bool transposes) {
  requireHopper(emitter, "stmatrix");
  unsigned count = registers.size();
  auto collect = [=](const Command &command) {
    uint64_t *const *lanes = command.lanes.data();
    forEachElement(count, transposes,
                   [&](unsigned rowLane, unsigned word, unsigned half,
                       unsigned lane, unsigned matrix, unsigned laneHalf) {
                     moveHalf(lanes[rowLane][count + word], half,
                              lanes[lane][matrix], laneHalf);
                   });
  };
  Scalars words =
      runInWarp(emitter, "stmatrix", collect, registers, kLanesPerRow);
  emitter.store(getRowPointer(emitter, row, count), getRowType(emitter), words);
}
