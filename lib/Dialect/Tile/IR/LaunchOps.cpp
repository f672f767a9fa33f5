//===- LaunchOps.cpp - Launches and their host tests ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/OccupancyGoal.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::tile;

/// Parses `(keyword)` or `(number)`, which the verifier checks.
static ParseResult parseOccupancy(OpAsmParser &parser, OperationState &result) {
  std::string goal;
  int64_t subgroups = 0;
  if (parser.parseLParen())
    return failure();
  if (failed(parser.parseOptionalKeywordOrString(&goal))) {
    if (parser.parseInteger(subgroups))
      return failure();
    goal = std::to_string(subgroups);
  }
  result.addAttribute(kOccupancyAttrName,
                      parser.getBuilder().getStringAttr(goal));
  return parser.parseRParen();
}

ParseResult LaunchOp::parse(OpAsmParser &parser, OperationState &result) {
  Builder &builder = parser.getBuilder();
  SmallVector<OpAsmParser::Argument> ids;
  SmallVector<OpAsmParser::UnresolvedOperand> grid;
  if (parser.parseArgumentList(ids, OpAsmParser::Delimiter::Paren) ||
      parser.parseKeyword("in") ||
      parser.parseOperandList(grid, OpAsmParser::Delimiter::Paren) ||
      parser.resolveOperands(grid, builder.getIndexType(), result.operands))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("threads"))) {
    int64_t threads = 0;
    if (parser.parseLParen() || parser.parseInteger(threads) ||
        parser.parseRParen())
      return failure();
    result.addAttribute(getThreadsAttrName(result.name),
                        builder.getI64IntegerAttr(threads));
  }
  if (succeeded(parser.parseOptionalKeyword("occupancy")) &&
      parseOccupancy(parser, result))
    return failure();
  for (OpAsmParser::Argument &id : ids)
    id.type = builder.getIndexType();
  Region *body = result.addRegion();
  if (parser.parseOptionalAttrDictWithKeyword(result.attributes) ||
      parser.parseRegion(*body, ids))
    return failure();
  if (body->empty())
    body->emplaceBlock();
  return success();
}

void LaunchOp::print(OpAsmPrinter &printer) {
  printer << " (" << getIds() << ") in (" << getGrid() << ')';
  if (std::optional<uint64_t> threads = getThreads())
    printer << " threads(" << *threads << ')';
  if (auto goal = (*this)->getAttrOfType<StringAttr>(kOccupancyAttrName))
    printer << " occupancy(" << goal.getValue() << ')';
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getAttrs(), {getThreadsAttrName(), kOccupancyAttrName});
  printer << ' ';
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false);
}

LogicalResult LaunchOp::verifyRegions() {
  // C1
  if (getGrid().empty() || getGrid().size() > 3)
    return emitOpError("expects 1 to 3 extents, got ") << getGrid().size();
  if (getIds().size() != getGrid().size())
    return emitOpError("expects one id for each of its ")
           << getGrid().size() << " extents, got " << getIds().size();
  for (BlockArgument id : getIds())
    if (!id.getType().isIndex())
      return emitOpError("expects ids of type index, got ") << id.getType();
  // C2
  if (getThreadsAttr() && getThreadsAttr().getInt() < 1)
    return emitOpError("expects a positive number of threads, got ")
           << getThreadsAttr().getInt();
  // C5
  if (Attribute goal = (*this)->getAttr(kOccupancyAttrName)) {
    auto text = dyn_cast<StringAttr>(goal);
    if (!text)
      return emitOpError("expects a string as its occupancy, got ") << goal;
    if (failed(parseOccupancyGoal(text, [&] { return emitOpError(); })))
      return failure();
  }
  // C3
  if ((*this)->getParentOfType<LaunchOp>())
    return emitOpError("cannot be inside another launch");
  // C4
  SetVector<Value> captures;
  getUsedValuesDefinedAbove(getRegion(), captures);
  for (Value capture : captures) {
    Type type = capture.getType();
    if (type.isIntOrIndexOrFloat() || isa<MemRefType>(type) ||
        matchPattern(capture, m_Constant()))
      continue;
    InFlightDiagnostic error =
        emitOpError("can capture only scalars, memrefs and constants, got ")
        << type;
    error.attachNote(capture.getLoc()) << "defined here";
    return error;
  }
  return success();
}

LogicalResult LaunchOp::canonicalize(LaunchOp op, PatternRewriter &rewriter) {
  auto isEmpty = [](Value extent) {
    APInt value;
    return matchPattern(extent, m_ConstantInt(&value)) && value.isNonPositive();
  };
  if (llvm::none_of(op.getGrid(), isEmpty))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

LogicalResult AlignedOp::verify() {
  // C1
  int64_t bytes = getBytesAttr().getInt();
  if (bytes <= 0 || !llvm::isPowerOf2_64(bytes))
    return emitOpError("expects a power of two, got ") << bytes;
  return success();
}

OpFoldResult AlignedOp::fold(FoldAdaptor) {
  if (getElementBytes(getMemref().getType()) % getBytes() == 0)
    return BoolAttr::get(getContext(), true);
  return {};
}

LogicalResult DisjointOp::verify() {
  // C1
  MemRefType lhs = getLhs().getType(), rhs = getRhs().getType();
  if (getOrSame() && (lhs.getRank() != rhs.getRank() ||
                      lhs.getElementType() != rhs.getElementType()))
    return emitOpError("with or_same expects one rank and element type, got ")
           << lhs << " and " << rhs;
  return success();
}

OpFoldResult DisjointOp::fold(FoldAdaptor) {
  if (getOrSame() && getLhs() == getRhs())
    return BoolAttr::get(getContext(), true);
  return {};
}
