//===- ExpandPrints.cpp - Prints as stores to a log -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/IR/PrintFormat.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

/// Appends one line to the log, in the form that Runtime/PrintLog.h describes.
class LineWriter {
public:
  LineWriter(OpBuilder &builder, Location loc, Value log)
      : build(builder, loc), log(log) {}

  void write(size_t formatNumber, ValueRange values, int64_t words);

private:
  Value getWord(int64_t value) {
    return createIntConstant(build.builder, build.loc,
                             build.builder.getI32Type(), value);
  }
  template <typename CastT>
  Value convert(Value value, Type element) {
    Type type = withElementType(value.getType(), element);
    return type == value.getType()
               ? value
               : CastT::create(build.builder, build.loc, TypeRange(type),
                               ValueRange(value));
  }
  void reserve(int64_t words);
  void appendWords(Value words);
  void appendValue(Value value);

  IndexBuilder build;
  Value log;
  /// Where the next word goes, and whether the whole line has room.
  Value position, fits;
};

} // namespace

static bool takesTwoWords(Type type) { return getElementBytes(type) == 8; }

void LineWriter::reserve(int64_t words) {
  int64_t capacity = cast<MemRefType>(log.getType()).getNumElements() - 1;
  auto updateCount = [&](AtomicKind kind, int64_t operand, Value mask) {
    Value value = getWord(operand);
    return AtomicOp::create(build.builder, build.loc, value.getType(), kind,
                            MemoryOrder::Relaxed, value, log, build.get(0),
                            mask);
  };
  Value used = build.toIndex(updateCount(AtomicKind::Add, words, nullptr));
  position = build.add(used, 1);
  fits = build.isUpTo(used, capacity - words);
  // Lines that are dropped must not make the count wrap round.
  updateCount(AtomicKind::MinUI, capacity + 1, build.negate(fits));
}

void LineWriter::appendWords(Value words) {
  ArrayRef<int64_t> shape = getShape(words.getType());
  Value target = log;
  SmallVector<Value> indices = {position};
  if (!shape.empty()) {
    auto getAll = [&](ArrayRef<int64_t> numbers) {
      return llvm::map_to_vector(numbers,
                                 [&](int64_t x) { return build.get(x); });
    };
    SmallVector<int64_t> strides = computeStrides(shape);
    SmallVector<Value> sizes = getAll(shape), steps = getAll(strides);
    auto type =
        MemRefType::get(shape, build.builder.getI32Type(),
                        StridedLayoutAttr::get(log.getContext(),
                                               ShapedType::kDynamic, strides));
    target = ViewOp::create(build.builder, build.loc, type, log, position,
                            sizes, steps, fits);
    indices.assign(shape.size(), build.get(0));
  }
  StoreOp::create(build.builder, build.loc, words, target, indices,
                  /*in_bounds=*/nullptr);
  position = build.add(position, llvm::product_of(shape));
}

void LineWriter::appendValue(Value value) {
  OpBuilder &builder = build.builder;
  Type element = getElementTypeOrSelf(value), word = builder.getI32Type();
  if (!takesTwoWords(element)) {
    if (isa<FloatType>(element))
      return appendWords(convert<arith::BitcastOp>(
          convert<arith::ExtFOp>(value, builder.getF32Type()), word));
    return appendWords(convert<arith::ExtSIOp>(value, word));
  }
  Value bits = element.isIndex()
                   ? convert<arith::IndexCastOp>(value, builder.getI64Type())
                   : convert<arith::BitcastOp>(value, builder.getI64Type());
  appendWords(convert<arith::TruncIOp>(bits, word));
  Value upper = arith::ShRUIOp::create(
      builder, build.loc, bits,
      createIntConstant(builder, build.loc, bits.getType(), 32));
  appendWords(convert<arith::TruncIOp>(upper, word));
}

void LineWriter::write(size_t formatNumber, ValueRange values, int64_t words) {
  reserve(words);
  appendWords(getWord(static_cast<int64_t>(formatNumber)));
  for (Value value : values)
    appendValue(value);
}

static int64_t countWords(PrintOp op) {
  int64_t words = 1;
  for (Type type : op.getValues().getTypes())
    words += llvm::product_of(getShape(type)) * (takesTwoWords(type) ? 2 : 1);
  return words;
}

/// The format of `op`, with the type of each value's words in its braces.
static std::string getTypedFormat(PrintOp op) {
  std::string format;
  std::vector<std::string> texts = *splitPrintFormat(op.getFormat());
  for (auto [number, text] : llvm::enumerate(texts)) {
    for (char c : text)
      format.append(c == '{' ? 2 : 1, c);
    if (number == op.getValues().size())
      break;
    Type type = op.getValues()[number].getType();
    Type element = getElementTypeOrSelf(type);
    format += '{';
    for (int64_t size : getShape(type))
      format += std::to_string(size) + 'x';
    if (element.isInteger(1))
      format += "i1}";
    else
      format += std::string(isa<FloatType>(element) ? "f" : "i") +
                (takesTwoWords(element) ? "64}" : "32}");
  }
  return format;
}

/// The host prints through a launch of one program, which keeps its lines in
/// order with those of kernels that are still running.
static void moveToDevice(PrintOp op, const Twine &kernel) {
  OpBuilder builder(op);
  Value one = arith::ConstantIndexOp::create(builder, op.getLoc(), 1);
  auto launch =
      LaunchOp::create(builder, op.getLoc(), one, builder.getI64IntegerAttr(1),
                       builder.getStringAttr(kernel), UnitAttr());
  Block *body =
      builder.createBlock(&launch.getRegion(), {}, one.getType(), op.getLoc());
  op->moveBefore(body, body->end());
}

/// Returns the log, at the start of `entry`.
static Value getLog(func::FuncOp entry, int64_t capacity) {
  auto module = entry->getParentOfType<ModuleOp>();
  OpBuilder builder = OpBuilder::atBlockEnd(module.getBody());
  auto type = MemRefType::get({capacity + 1}, builder.getI32Type());
  if (!module->hasAttr(kPrintsAttrName))
    memref::GlobalOp::create(builder, module.getLoc(), kPrintLogName,
                             builder.getStringAttr("private"), type,
                             /*initial_value=*/Attribute(), /*constant=*/false,
                             /*alignment=*/IntegerAttr());
  builder.setInsertionPointToStart(&entry.front());
  return memref::GetGlobalOp::create(builder, entry.getLoc(), type,
                                     kPrintLogName);
}

LogicalResult tile::expandPrints(func::FuncOp entry, int64_t capacity) {
  SmallVector<PrintOp> prints;
  entry.walk([&](PrintOp op) { prints.push_back(op); });
  if (prints.empty())
    return success();

  Value log = getLog(entry, capacity);
  Operation *module = entry->getParentOp();
  SmallVector<Attribute> formats;
  if (auto earlier = module->getAttrOfType<ArrayAttr>(kPrintsAttrName))
    llvm::append_range(formats, earlier);
  for (PrintOp op : prints) {
    int64_t words = countWords(op);
    if (words > capacity)
      return op.emitOpError("needs ")
             << words << " words of the log, which holds " << capacity
             << "; print a slice";
    if (!op->getParentOfType<LaunchOp>())
      moveToDevice(op, entry.getName() + "__print" + Twine(formats.size()));
    OpBuilder builder(op);
    LineWriter(builder, op.getLoc(), log)
        .write(formats.size(), op.getValues(), words);
    formats.push_back(builder.getStringAttr(getTypedFormat(op)));
    op.erase();
  }
  module->setAttr(kPrintsAttrName, ArrayAttr::get(entry.getContext(), formats));
  return success();
}
