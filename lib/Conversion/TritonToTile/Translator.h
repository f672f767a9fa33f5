//===- Translator.h - Triton's ops as tile ops ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_TRANSLATOR_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_TRANSLATOR_H

#include "Conversion/TritonToTile/Buffers.h"
#include "Conversion/TritonToTile/Functions.h"
#include "Dialect/Triton/Triton.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace mlir::tile {

/// Fills a launch with the meaning of a flattened Triton kernel, op by op.
///
/// Numbers stay as they are. An address becomes several integers, its parts:
///
///     pointer         buffer, start
///     pointers        buffer, start, offsets
///     block pointer   buffer, start, sizes..., strides..., position...
///     descriptor      buffer, start, sizes..., strides..., pads with NaN
///
/// `buffer` is the i32 number of an argument. The others are i64 and count
/// elements of the type that is pointed to. Of a tensor of pointers, `buffer`
/// and `offsets` are tiles, and the scalar `start` adds to each offset: a loop
/// that moves all pointers alike then carries one scalar.
class Translator {
public:
  /// The launch's entry has the kernel's arguments first.
  Translator(func::FuncOp kernel, LaunchOp launch);

  LogicalResult run();

private:
  using Parts = SmallVector<Value, 3>;
  enum Part { Buffer, Start, Offsets, Sizes = Offsets };

  Value get(Value number) { return number ? parts.at(number).front() : number; }
  Parts getParts(ValueRange values);
  void set(Value value, ValueRange translated) { parts[value] = translated; }
  /// Deals the parts of several values out to them.
  void setEach(ValueRange values, ValueRange translated);
  SmallVector<Type> getPartTypes(TypeRange types);
  /// A tensor with more axes than a tile may have is kept flat.
  static SmallVector<int64_t> getTileShape(Type type);
  static Type getTileType(Type type);

  // Translator.cpp
  LogicalResult translateArgument(BlockArgument argument);
  LogicalResult translateOps(Block &block);
  LogicalResult translateRegion(Region &source, Region &target);
  LogicalResult translateOp(Operation *op);
  LogicalResult translateAlike(Operation *op);
  LogicalResult translate(scf::ForOp op);
  LogicalResult translate(scf::IfOp op);
  void translate(arith::ConstantOp op);
  void translate(arith::DivFOp op);
  void translate(arith::SelectOp op);
  void translate(ub::PoisonOp op);
  void translate(tt::AssertOp op);
  void translate(tt::PrintOp op);
  void translate(tt::ClampOp op);
  LogicalResult translate(tt::ExternOp op);

  // TranslateShapes.cpp
  /// Applies `rearrange` to each tile among the parts of `source`.
  Parts mapTiles(Value source, function_ref<Value(Value)> rearrange);
  /// Applies `merge` to each pair of tiles among the parts of two tensors.
  Parts zipTiles(Value lhs, Value rhs, function_ref<Value(Value, Value)> merge);
  void translate(tt::MakeRangeOp op);
  void translate(tt::SplatOp op);
  void translate(tt::UnsplatOp op);
  void translate(tt::BroadcastOp op);
  void translate(tt::ExpandDimsOp op);
  void translate(tt::ReshapeOp op);
  void translate(tt::TransOp op);
  void translate(tt::CatOp op);
  void translate(tt::JoinOp op);
  void translate(tt::SplitOp op);

  // TranslateCombiners.cpp
  /// Translates the body of `op` into `block`, as straight code on scalars, and
  /// returns what it gives.
  FailureOr<Parts> translateScalarBody(Operation *op, Block *block);
  template <typename OpT>
  FailureOr<Parts> combine(Operation *op, ValueRange sources, int64_t axis,
                           ArrayRef<int64_t> shape);
  /// The sources of `op`, in a shape that has `axis`, which is updated.
  Parts exposeAxis(Operation *op, int64_t &axis);
  /// A temporary with room for one `tile` for each program, and the indices at
  /// which this program's starts.
  std::pair<Value, Parts> allocateScratch(Type tile);
  LogicalResult translate(tt::ReduceOp op);
  LogicalResult translate(tt::ScanOp op);
  LogicalResult translate(tt::MapOp op);
  void translate(tt::GatherOp op);
  void translate(tt::HistogramOp op);
  void translate(tt::DotOp op);

  // TranslateMemory.cpp
  /// Sums the start and the offsets of pointers.
  Value getIndex(Value pointers);
  PointerAccess startAccess(Value address);
  PointerAccess getAccess(Value pointers, Value mask);
  template <typename OpT>
  PointerAccess getPlainAccess(OpT op);
  /// The block that starts at `position`. Given `rows`, a tile, it has those.
  PointerAccess getBlockAccess(Value address, ValueRange position,
                               ArrayRef<int32_t> checkedAxes, Value rows);
  PointerAccess getDescriptorAccess(Value descriptor, ValueRange offsets,
                                    Value rows = nullptr);
  Value loadFromDescriptor(Value descriptor, const PointerAccess &access);
  LogicalResult translateAtomic(Operation *op, const PointerAccess &access,
                                const AtomicUpdate &update);
  void translate(tt::AddPtrOp op);
  void translate(tt::BitcastOp op);
  void translate(tt::MakeBlockPointerOp op);
  void translate(tt::AdvanceOp op);
  void translate(tt::MakeDescriptorOp op);
  void translate(tt::LoadOp op);
  void translate(tt::StoreOp op);
  LogicalResult translate(tt::AtomicRMWOp op);
  LogicalResult translate(tt::AtomicCASOp op);
  LogicalResult translate(tt::AtomicLoadOp op);
  LogicalResult translate(tt::AtomicStoreOp op);
  void translate(tt::DescriptorLoadOp op);
  void translate(tt::DescriptorStoreOp op);
  LogicalResult translate(tt::DescriptorReduceOp op);
  void translate(tt::DescriptorGatherOp op);
  void translate(tt::DescriptorScatterOp op);

  func::FuncOp kernel, entry;
  LaunchOp launch;
  TileBuilder b;
  BufferSets buffers;
  DenseMap<Value, Parts> parts;
  /// Inside a combiner or a `tt.map_elementwise`, branches become selects.
  bool isInScalarBody = false;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_TRANSLATOR_H
