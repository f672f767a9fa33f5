//===- Interpreter.cpp - Values, blocks and calls -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Interpreter.h"

#include "Emulator/Reference/Scalars.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::reference;

static constexpr uint64_t kMaxTileElements = uint64_t{1} << 26;
/// Each call takes some of the host's stack.
static constexpr size_t kMaxCallDepth = 1024;

const Rules::Rule *Rules::lookup(Operation *op) const {
  auto found = rules.find(op->getName().getTypeID());
  return found == rules.end() ? nullptr : &found->second;
}

Interpreter::Interpreter() {
  addArithRules(rules);
  addControlRules(rules);
  addMathRules(rules);
  addMemoryRules(rules);
  addPrintRules(rules);
  addRearrangeRules(rules);
  addReduceRules(rules);
  addShapeRules(rules);
  addViewRules(rules);
}

const Elements &Interpreter::getElements(Value value) const {
  return std::get<Elements>(values.at(value));
}

const MemRef &Interpreter::getMemRef(Value value) const {
  return std::get<MemRef>(values.at(value));
}

int64_t Interpreter::getSigned(OpFoldResult scalar) const {
  if (auto value = dyn_cast<Value>(scalar))
    return llvm::SignExtend64(getUnsigned(value),
                              ScalarFormat(value.getType()).getWidth());
  return cast<IntegerAttr>(cast<Attribute>(scalar)).getInt();
}

uint64_t Interpreter::getUnsigned(Value scalar) const {
  return getElements(scalar).front();
}

Data Interpreter::get(ValueRange range) const {
  return llvm::map_to_vector<2>(range,
                                [&](Value value) { return values.at(value); });
}

Elements Interpreter::getPadding(Type type, Value pad) const {
  return Elements(getElementCount(type), pad ? getUnsigned(pad) : 0);
}

void Interpreter::set(Value value, Datum datum) {
  values[value] = std::move(datum);
}

void Interpreter::set(ValueRange range, Data data) {
  for (auto [value, datum] : llvm::zip_equal(range, data))
    set(value, std::move(datum));
}

llvm::Error Interpreter::run(Region &region, Data &data) {
  set(region.getArguments(), std::exchange(data, {}));
  for (Operation &op : region.front()) {
    if (op.hasTrait<OpTrait::IsTerminator>())
      data = get(op.getOperands());
    else if (llvm::Error error = (*rules.lookup(&op))(*this, &op))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error Interpreter::call(func::FuncOp function, Data &data) {
  if (checkedFunctions.insert(function).second)
    if (llvm::Error error = checkSupported(function))
      return error;
  if (!activeFunctions.insert(function).second)
    return fail(function, "'" + function.getName() + "' is recursive");
  llvm::scope_exit leave([&] { activeFunctions.erase(function); });
  if (activeFunctions.size() > kMaxCallDepth)
    return fail(function,
                "calls nest more than " + Twine(kMaxCallDepth) + " deep");
  return run(function.getBody(), data);
}

static llvm::Error checkType(Operation *op, Type type) {
  if (!isScalarType(type) && !isTileType(type) && !isBufferType(type))
    return fail(op, llvm::formatv("the type {0} is not in the language", type));
  uint64_t elements = 1;
  if (isTileType(type))
    for (int64_t size : getShape(type))
      elements = llvm::SaturatingMultiply<uint64_t>(elements, size);
  if (elements > kMaxTileElements)
    return fail(op, llvm::formatv("{0} is past the reference interpreter's "
                                  "limit of {1} elements",
                                  type, kMaxTileElements));
  return llvm::Error::success();
}

/// Checks all that the rules take for granted, beyond what verifiers ensure.
llvm::Error Interpreter::checkSupported(func::FuncOp function) const {
  if (function.isExternal())
    return fail(function, "'" + function.getName() + "' has no body");
  SmallVector<Operation *> ops;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    bool leavesRegion =
        op->hasTrait<OpTrait::IsTerminator>() && op->getNumSuccessors() == 0;
    if (op != function && !leavesRegion && !rules.lookup(op))
      return fail(op, "'" + op->getName().getStringRef() +
                          "' is not in the language");
    SmallVector<Type> types(op->getResultTypes());
    for (Region &region : op->getRegions())
      llvm::append_range(types, region.getArgumentTypes());
    for (Type type : types)
      if (llvm::Error error = checkType(op, type))
        return error;
  }
  return llvm::Error::success();
}

llvm::Error reference::fail(Operation *op, const Twine &message) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  if (!place)
    return llvm::createStringError(message);
  return llvm::createStringError(place.getFilename().getValue() + ":" +
                                 Twine(place.getLine()) + ":" +
                                 Twine(place.getColumn()) + ": " + message);
}

int64_t reference::getElementCount(Type type) {
  return ShapedType::getNumElements(getShape(type));
}

void reference::forEachPosition(ArrayRef<int64_t> shape,
                                function_ref<void(ArrayRef<int64_t>)> visit) {
  SmallVector<int64_t> position(shape.size(), 0);
  for (int64_t left = ShapedType::getNumElements(shape); left > 0; --left) {
    visit(position);
    for (size_t axis = shape.size(); axis-- > 0;) {
      if (++position[axis] < shape[axis])
        break;
      position[axis] = 0;
    }
  }
}

std::optional<int64_t> reference::getElementNumber(ArrayRef<int64_t> shape,
                                                   ArrayRef<int64_t> position) {
  int64_t number = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (position[axis] < 0 || position[axis] >= shape[axis])
      return std::nullopt;
    number = number * shape[axis] + position[axis];
  }
  return number;
}

SmallVector<int64_t, 4> reference::advance(ArrayRef<int64_t> start,
                                           ArrayRef<int64_t> steps) {
  SmallVector<int64_t, 4> position(start);
  for (auto [coordinate, step] :
       llvm::zip(llvm::reverse(position), llvm::reverse(steps)))
    coordinate = static_cast<int64_t>(static_cast<uint64_t>(coordinate) + step);
  return position;
}

llvm::Expected<Statistics> reference::interpret(func::FuncOp entry,
                                                ArrayRef<Datum> arguments) {
  Interpreter interpreter;
  Data data(arguments);
  if (llvm::Error error = interpreter.call(entry, data))
    return error;
  return interpreter.statistics;
}
