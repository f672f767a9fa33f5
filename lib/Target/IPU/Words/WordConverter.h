//===- WordConverter.h - From the GPU-dialect form to words ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_WORDS_WORDCONVERTER_H
#define TILE_LIB_TARGET_IPU_WORDS_WORDCONVERTER_H

#include "Analysis/Bounds.h"
#include "Target/IPU/Prepare/MemoryAccess.h"
#include "Target/IPU/Words/Integers.h"
#include "Target/IPU/Words/Packing.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::tile::ipu {

/// Writes a kernel's body anew in the word form, in one pass from the top.
/// Packing.h says which words stand for a value.
class WordConverter {
public:
  explicit WordConverter(gpu::GPUFuncOp kernel)
      : kernel(kernel), b(kernel.getLoc(), kernel.getContext()), integers(b) {}

  LogicalResult run();

private:
  /// Empty if the op has no route.
  using Result = std::optional<Words>;
  /// Computes one lane of a result from that lane of each operand.
  using LaneFunction = function_ref<Words(ArrayRef<Words>)>;

  //===--------------------------------------------------------------------===//
  // Values and vectors (WordConverter.cpp)
  //===--------------------------------------------------------------------===//

  LogicalResult convertBlock(Block &block);
  LogicalResult convertOp(Operation *op);
  Result convertValue(Operation *op);
  void convertParameter(BlockArgument parameter);
  Words convertConstant(arith::ConstantOp op);
  Words convertSelect(arith::SelectOp op);

  Words get(Value value) const { return words.at(value); }
  /// Notes the words of `value`, as simple as what is known at `op` allows.
  void define(Value value, Words own, Operation *op);
  SmallVector<Words> getLanes(Value value);
  Words mapLanes(Operation *op, LaneFunction function);
  Value getField(VertexField::Kind kind, uint32_t index);

  //===--------------------------------------------------------------------===//
  // Control flow (ConvertControlFlow.cpp)
  //===--------------------------------------------------------------------===//

  /// `values`, then the private arrays in registers that `op` changes.
  SmallVector<Value> withVariables(ValueRange values, Operation *op);
  Words flatten(ValueRange values);
  void bind(ValueRange values, ValueRange flat);
  SmallVector<Type> getFlatTypes(ValueRange values);
  LogicalResult convertRegion(Block &source, Block *target);

  LogicalResult convert(scf::IfOp op);
  LogicalResult convert(scf::ForOp op);
  LogicalResult convertWideLoop(scf::ForOp op);
  LogicalResult convert(scf::WhileOp op);
  bool hasIndependentTrips(scf::ForOp op);

  //===--------------------------------------------------------------------===//
  // Memory (ConvertMemory.cpp)
  //===--------------------------------------------------------------------===//

  Value reserveScratch(int64_t bytes, bool isPerWorker);
  void convert(memref::AllocaOp op);
  Value getOffset(const MemoryAccess &access);
  Words convertLoad(const MemoryAccess &access);
  void convertStore(const MemoryAccess &access);
  Value load(StringRef mnemonic, Type type, Value offset);
  void store(Value value, Value offset);
  void storePartOfWord(Value bits, int64_t bytes, Value offset);

  //===--------------------------------------------------------------------===//
  // Integers (ConvertIntegers.cpp)
  //===--------------------------------------------------------------------===//

  /// Converts between a lane of `type` and an integer that fills its words.
  Words widen(const Words &lane, Type type, bool isSigned);
  Words narrow(Words integer, Type type);
  bool fitsWord(Value value, Operation *op);

  Result convertInteger(Operation *op);
  Words convertBinary(Operation *op, IntegerOp kind);
  Words convertDivision(Operation *op, IntegerOp kind, Words x, Words y);
  Words convertComparison(arith::CmpIOp op);
  void convertExtendedProduct(Operation *op, bool isSigned);

  //===--------------------------------------------------------------------===//
  // Floats (ConvertFloats.cpp)
  //===--------------------------------------------------------------------===//

  /// Converts between a value of `type` and an f32 for each of its lanes.
  Words widenFloats(Value value);
  Words roundFloats(const Words &reals, Type type);
  Value roundToBF16(Value real);

  /// Applies an instruction that has forms for words and for pairs. `prefix` is
  /// that of the former, and empty for logic.
  Words applyLanewise(StringRef prefix, StringRef name, const Words &x,
                      const Words &y);
  Words blend(const Words &mask, const Words &yes, const Words &no);
  Value getMask(Value condition);

  Result convertFloat(Operation *op);
  Words convertArithmetic(Operation *op, StringRef name);
  Words convertExtremum(Operation *op, bool isMaximum);
  Words convertSign(Operation *op);
  Words convertComparison(arith::CmpFOp op);
  Words buildComparison(arith::CmpFPredicate predicate, const Words &x,
                        const Words &y);
  Words mapReals(Operation *op, function_ref<Value(ValueRange)> function);
  Value roundToInteger(Value real, int64_t mode);
  Words convertToFloat(Operation *op, bool isSigned);
  Words convertFromFloat(Operation *op, bool isSigned);

  gpu::GPUFuncOp kernel;
  WordBuilder b;
  IntegerBuilder integers;
  BoundsAnalysis analysis;

  /// A memref has one word, its offset from the arena, unless it is a variable.
  DenseMap<Value, Words> words;
  /// Private arrays that are only accessed whole, and the type that they hold.
  /// Their words are their current contents.
  llvm::MapVector<Value, Type> variables;
  /// For a condition that comes from floats, the word of ones or zeros in `$a`.
  DenseMap<Value, Value> masks;
  int64_t scratchBytes = 0;
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_WORDS_WORDCONVERTER_H
