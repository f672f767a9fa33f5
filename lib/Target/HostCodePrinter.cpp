//===- HostCodePrinter.cpp - Host control flow as source text -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/HostCodePrinter.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

void HostCodePrinter::share(ValueRange values, ValueRange variables) {
  for (auto [value, variable] : llvm::zip_equal(values, variables))
    parts.try_emplace(value, Parts(parts.at(variable)));
}

LogicalResult HostCodePrinter::printBlock(Block &block, ValueRange results) {
  raw_indented_ostream::DelimitedScope indented(os);
  for (Operation &op : block.without_terminator())
    if (failed(TypeSwitch<Operation *, LogicalResult>(&op)
                   .Case<scf::ForOp, scf::IfOp, scf::WhileOp>(
                       [&](auto typed) { return printRegions(typed); })
                   .Default([&](Operation *other) { return printOp(other); })))
      return failure();
  assign(results, block.getTerminator()->getOperands());
  return success();
}

LogicalResult HostCodePrinter::printRegions(scf::IfOp op) {
  declare(op.getResults(), {});
  line("if ({0}) {{", get(op.getCondition()));
  if (failed(printBlock(*op.thenBlock(), op.getResults())))
    return failure();
  if (op.elseBlock()) {
    line("} else {{");
    if (failed(printBlock(*op.elseBlock(), op.getResults())))
      return failure();
  }
  line("}");
  return success();
}

/// Loops of this form are signed, and their counters cannot wrap.
LogicalResult HostCodePrinter::printRegions(scf::ForOp op) {
  declare(op.getRegionIterArgs(), op.getInitArgs());
  share(op.getResults(), op.getRegionIterArgs());
  Value counter = op.getInductionVar();
  parts[counter] = {makeName()};
  line("for ({0} {1} = {2}; {1} < {3}; {1} += {4}) {{",
       getVariableType(counter.getType()), get(counter),
       get(op.getLowerBound()), get(op.getUpperBound()), get(op.getStep()));
  LogicalResult body = printBlock(*op.getBody(), op.getRegionIterArgs());
  line("}");
  return body;
}

LogicalResult HostCodePrinter::printRegions(scf::WhileOp op) {
  declare(op.getBeforeArguments(), op.getInits());
  declare(op.getResults(), {});
  share(op.getAfterArguments(), op.getResults());
  line("while (true) {{");
  if (failed(printBlock(*op.getBeforeBody())))
    return failure();
  os.indent();
  assign(op.getResults(), op.getConditionOp().getArgs());
  line("if (!{0}) break;", get(op.getConditionOp().getCondition()));
  os.unindent();
  LogicalResult body = printBlock(*op.getAfterBody(), op.getBeforeArguments());
  line("}");
  return body;
}
