//===- Interpreter.h - What the rules of all ops share --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_REFERENCE_INTERPRETER_H
#define TILE_LIB_EMULATOR_REFERENCE_INTERPRETER_H

#include "Emulator/Reference/Reference.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <functional>

namespace mlir::tile::reference {

class Interpreter;

/// The meaning of each op. A rule reads the op's operands and sets its results.
class Rules {
public:
  using Rule = std::function<llvm::Error(Interpreter &, Operation *)>;

  /// `rule` takes the interpreter and an op. It returns an error if it can
  /// fail, else nothing.
  template <typename OpT, typename Function>
  void add(Function rule) {
    rules[TypeID::get<OpT>()] = [rule](Interpreter &state,
                                       Operation *op) -> llvm::Error {
      if constexpr (std::is_void_v<decltype(rule(state, cast<OpT>(op)))>) {
        rule(state, cast<OpT>(op));
        return llvm::Error::success();
      } else {
        return rule(state, cast<OpT>(op));
      }
    };
  }

  /// Returns null for an op outside the language.
  const Rule *lookup(Operation *op) const;

private:
  DenseMap<TypeID, Rule> rules;
};

void addArithRules(Rules &rules);
void addControlRules(Rules &rules);
void addMathRules(Rules &rules);
void addMemoryRules(Rules &rules);
void addPrintRules(Rules &rules);
void addRearrangeRules(Rules &rules);
void addReduceRules(Rules &rules);
void addShapeRules(Rules &rules);
void addViewRules(Rules &rules);

using Data = SmallVector<Datum, 2>;

class Interpreter {
public:
  Interpreter();

  /// References to data last until the next `set`.
  const Elements &getElements(Value value) const;
  const MemRef &getMemRef(Value value) const;
  /// A scalar integer or an integer attribute, extended with its sign.
  int64_t getSigned(OpFoldResult scalar) const;
  /// A scalar integer, extended with zeros.
  uint64_t getUnsigned(Value scalar) const;
  Data get(ValueRange values) const;
  /// A `type` filled with the scalar `pad`, or with zero if that is null.
  Elements getPadding(Type type, Value pad) const;

  template <typename Range>
  SmallVector<int64_t, 4> getAllSigned(const Range &scalars) const {
    return llvm::map_to_vector<4>(
        scalars, [&](OpFoldResult scalar) { return getSigned(scalar); });
  }

  void set(Value value, Datum datum);
  void set(ValueRange values, Data data);

  /// Runs the only block of `region`. `data` holds its arguments before, and
  /// the operands of its terminator after.
  llvm::Error run(Region &region, Data &data);
  /// As `run`, on the body of a function.
  llvm::Error call(func::FuncOp function, Data &data);

  SymbolTableCollection symbols;
  Statistics statistics;

private:
  llvm::Error checkSupported(func::FuncOp function) const;

  Rules rules;
  /// One map serves all functions, as none is active twice.
  DenseMap<Value, Datum> values;
  DenseSet<Operation *> activeFunctions;
  DenseSet<Operation *> checkedFunctions;
};

/// An error that reads "FILE:LINE:COL: message".
llvm::Error fail(Operation *op, const Twine &message);

/// One for a scalar.
int64_t getElementCount(Type type);

/// Calls `visit` with each position in `shape`, in row-major order.
void forEachPosition(ArrayRef<int64_t> shape,
                     function_ref<void(ArrayRef<int64_t>)> visit);

/// Where `position` comes in the row-major order of `shape`, if it is inside.
std::optional<int64_t> getElementNumber(ArrayRef<int64_t> shape,
                                        ArrayRef<int64_t> position);

/// `start` moved forward by `steps` along its trailing axes. What overflows
/// turns negative, and so is outside every shape.
SmallVector<int64_t, 4> advance(ArrayRef<int64_t> start,
                                ArrayRef<int64_t> steps);

} // namespace mlir::tile::reference

#endif // TILE_LIB_EMULATOR_REFERENCE_INTERPRETER_H
