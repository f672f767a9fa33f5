//===- Elementwise.h - Lifts functions of numbers to tiles ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_REFERENCE_ELEMENTWISE_H
#define TILE_LIB_EMULATOR_REFERENCE_ELEMENTWISE_H

#include "Emulator/Reference/Interpreter.h"
#include "Emulator/Reference/Scalars.h"

#include <array>

namespace mlir::tile::reference {
namespace detail {

template <typename Result, typename... Numbers, size_t... Is>
void mapElements(Interpreter &state, Value result,
                 const std::function<Result(Numbers...)> &function,
                 std::index_sequence<Is...>) {
  Operation *op = result.getDefiningOp();
  std::array operands{&state.getElements(op->getOperand(Is))...};
  std::array formats{ScalarFormat(op->getOperand(Is).getType())...};
  ScalarFormat resultFormat(result.getType());
  Elements elements(getElementCount(result.getType()));
  for (size_t at = 0; at < elements.size(); ++at)
    elements[at] = resultFormat.encode(
        function(formats[Is].template decode<std::decay_t<Numbers>>(
            (*operands[Is])[at])...));
  state.set(result, std::move(elements));
}

} // namespace detail

/// Sets each element of `result` to `function` of the same elements of its
/// op's operands. The signature says how to decode and encode them: see
/// `ScalarFormat`.
template <typename Function>
void mapElements(Interpreter &state, Value result, Function function) {
  detail::mapElements(
      state, result, std::function(function),
      std::make_index_sequence<llvm::function_traits<Function>::num_args>());
}

/// Defines an op with one result by a function of its operands alone.
template <typename OpT, typename Function>
void addElementwise(Rules &rules, Function function) {
  rules.add<OpT>([function](Interpreter &state, OpT op) {
    mapElements(state, op.getResult(), function);
  });
}

} // namespace mlir::tile::reference

#endif // TILE_LIB_EMULATOR_REFERENCE_ELEMENTWISE_H
