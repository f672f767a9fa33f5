//===- Liveness.h - Where registers hold values ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_IPU_TRANSFORMS_LIVENESS_H
#define TILE_LIB_DIALECT_IPU_TRANSFORMS_LIVENESS_H

#include "Dialect/IPU/IR/IPU.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::tile::ipu {

/// Names a virtual register, or a whole file, whatever part an operand takes.
using RegisterId = uint32_t;
inline RegisterId getId(Register reg) {
  return reg.number * 2 + (reg.file == RegisterFile::A);
}

/// A set of points of a kernel. The `n`th op reads at point `2n` and writes at
/// the next.
class LiveRange {
public:
  /// `end` is not included.
  struct Segment {
    uint32_t begin, end;
  };

  void add(Segment segment);
  void add(const LiveRange &other);
  bool overlaps(Segment segment) const;
  bool overlaps(const LiveRange &other) const;
  uint32_t getLength() const;
  /// Sorted, and apart.
  ArrayRef<Segment> getSegments() const { return segments; }

private:
  SmallVector<Segment, 1> segments;
};

struct RegisterLife {
  RegisterFile file;
  /// One for each word; of a virtual register, a power of two of them.
  SmallVector<LiveRange, 1> words;
  /// How often instructions are expected to read or write it.
  double frequency = 0;
  SmallVector<Operation *, 1> writers;
};

/// The life of each word of each register in a region of machine code.
class Liveness {
public:
  explicit Liveness(Region &code);

  llvm::MapVector<RegisterId, RegisterLife> registers;

  bool isLiveAt(Register word, Operation *op) const;
  /// Guesses eight trips for each loop round `block`.
  double getFrequency(Block *block) const { return blocks.at(block).frequency; }

private:
  struct BlockInfo {
    uint32_t begin, end;
    double frequency = 1;
  };
  struct Point {
    Block *block;
    uint32_t number;
  };
  /// In order.
  struct WordAccesses {
    SmallVector<Point, 2> reads;
    SmallVector<uint32_t, 1> writes;
  };

  void numberOps(Region &code);
  LiveRange findRange(const WordAccesses &accesses) const;

  DenseMap<Block *, BlockInfo> blocks;
  DenseMap<Operation *, uint32_t> points;
};

/// Calls `visit`, which may erase the op, for each instruction in order.
void forEachInstruction(Region &code,
                        function_ref<void(Operation *, Instruction &)> visit);

/// Erases copies of a register to itself.
void eraseIdleCopies(Region &code);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_DIALECT_IPU_TRANSFORMS_LIVENESS_H
