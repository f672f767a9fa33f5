//===- HostCodePrinter.h - Host control flow as source text ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOSTCODEPRINTER_H
#define TILE_LIB_TARGET_HOSTCODEPRINTER_H

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Support/IndentedOstream.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tile {

/// Prints the blocks, branches and loops of host code in the GPU-dialect form,
/// as both C and C++. A target adds its variables and all other ops.
class HostCodePrinter {
public:
  /// The expressions that together stand for a value; one for a scalar.
  using Parts = SmallVector<std::string>;

  explicit HostCodePrinter(raw_indented_ostream &os) : os(os) {}
  virtual ~HostCodePrinter() = default;

protected:
  virtual StringRef getVariableType(Type type) const = 0;
  /// Makes variables for `values`, which start as `initial` unless it is empty.
  virtual void declare(ValueRange values, ValueRange initial) = 0;
  /// Sets all of `variables` at once.
  virtual void assign(ValueRange variables, ValueRange values) = 0;
  /// For an op without regions.
  virtual LogicalResult printOp(Operation *op) = 0;

  /// Prints all but the terminator, whose operands go to `results`.
  LogicalResult printBlock(Block &block, ValueRange results = {});

  template <typename... Arguments>
  void line(const char *format, Arguments &&...arguments) {
    os << llvm::formatv(format, arguments...) << '\n';
  }
  std::string makeName() { return "v" + std::to_string(numNames++); }
  const std::string &get(Value value) { return parts.at(value).front(); }

  raw_indented_ostream &os;
  DenseMap<Value, Parts> parts;

private:
  void share(ValueRange values, ValueRange variables);
  LogicalResult printRegions(scf::IfOp op);
  LogicalResult printRegions(scf::ForOp op);
  LogicalResult printRegions(scf::WhileOp op);

  unsigned numNames = 0;
};

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOSTCODEPRINTER_H
