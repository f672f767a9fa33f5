//===- WordConverter.cpp - From the GPU-dialect form to words -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Words/WordConverter.h"

#include "Target/IPU/Stages.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

Value WordConverter::getField(VertexField::Kind kind, uint32_t index) {
  return FieldOp::create(b, b.getI32Type(), stringifyFieldKind(kind), index);
}

void WordConverter::define(Value value, Words own, Operation *op) {
  Type type = value.getType();
  if (!isa<MemRefType>(type) && getElementBits(type) > kWordBits) {
    IntegerFacts facts = analysis.at(op).getFacts(value);
    if (facts.fitsSigned(kWordBits))
      for (size_t low = 0; low < own.size(); low += 2)
        own[low + 1] =
            integers.resize({own[low]}, 2, !facts.isNonNegative())[1];
  }
  words[value] = std::move(own);
}

SmallVector<Words> WordConverter::getLanes(Value value) {
  return unpackLanes(b, value.getType(), get(value));
}

Words WordConverter::mapLanes(Operation *op, LaneFunction function) {
  auto operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return getLanes(operand); });
  Type type = op->getResult(0).getType();
  SmallVector<Words> results;
  for (int64_t lane : llvm::seq(getNumLanes(type)))
    results.push_back(
        function(llvm::map_to_vector(operands, [&](ArrayRef<Words> lanes) {
          return lanes[lane % lanes.size()];
        })));
  return packLanes(b, type, results);
}

void WordConverter::convertParameter(BlockArgument parameter) {
  using enum VertexField::Kind;
  unsigned index = parameter.getArgNumber();
  Type type = parameter.getType();
  Words own;
  if (index >= kernel.getNumArguments()) {
    own = {reserveScratch(cast<MemRefType>(type).getNumElements(),
                          /*isPerWorker=*/false)};
  } else if (isStatusRecord(parameter, kernel)) {
    Value worker = WorkerOp::create(b);
    own = {b.add(b.mul(worker, kWordBytes), kStatusOffset)};
  } else if (isa<MemRefType>(type)) {
    own = {getField(Buffer, index)};
  } else {
    own = {getField(Low, index)};
    if (getElementBits(type) > kWordBits)
      own.push_back(getField(High, index));
    own = decode(b, type, own);
  }
  define(parameter, own, &kernel.front().front());
}

Words WordConverter::convertConstant(arith::ConstantOp op) {
  Type element = getElementTypeOrSelf(op.getType());
  SmallVector<Attribute> attributes = {op.getValue()};
  if (auto dense = dyn_cast<DenseElementsAttr>(op.getValue()))
    attributes = llvm::to_vector(dense.getValues<Attribute>());
  DenseMap<Attribute, Words> known;
  auto lanes = llvm::map_to_vector(attributes, [&](Attribute attribute) {
    Words &lane = known[attribute];
    if (lane.empty()) {
      auto real = dyn_cast<FloatAttr>(attribute);
      APInt bits = real ? real.getValue().bitcastToAPInt()
                        : cast<IntegerAttr>(attribute).getValue();
      lane = decode(b, element,
                    integers.getConstant(bits.getSExtValue(),
                                         getWordTypes(element).size()));
    }
    return lane;
  });
  return packLanes(b, op.getType(), lanes);
}

Words WordConverter::convertSelect(arith::SelectOp op) {
  Type type = op.getType();
  if (!isa<FloatType>(getElementTypeOrSelf(type)))
    return mapLanes(op, [&](ArrayRef<Words> operands) {
      return integers.select(operands[0].front(), operands[1], operands[2]);
    });
  Words mask = mapLanes(op, [&](ArrayRef<Words> operands) {
    return Words{getMask(operands[0].front())};
  });
  return blend(mask, get(op.getTrueValue()), get(op.getFalseValue()));
}

WordConverter::Result WordConverter::convertValue(Operation *op) {
  Type type = op->getResult(0).getType();
  auto pack = [&](ArrayRef<Words> lanes) { return packLanes(b, type, lanes); };
  auto concatenate = [&](ValueRange values) {
    SmallVector<Words> lanes;
    for (Value value : values)
      lanes.append(getLanes(value));
    return lanes;
  };
  return TypeSwitch<Operation *, Result>(op)
      .Case([&](arith::ConstantOp op) { return convertConstant(op); })
      .Case([&](arith::SelectOp op) { return convertSelect(op); })
      .Case<arith::BitcastOp, vector::BitCastOp>([&](Operation *) {
        Value source = op->getOperand(0);
        return decode(b, type, encode(b, source.getType(), get(source)));
      })
      .Case([&](vector::BroadcastOp) {
        return mapLanes(op, [](ArrayRef<Words> lane) { return lane.front(); });
      })
      .Case([&](vector::FromElementsOp) {
        return pack(concatenate(op->getOperands()));
      })
      .Case([&](vector::ExtractOp op) -> Result {
        if (op.hasDynamicPosition() || op.getNumIndices() != 1)
          return std::nullopt;
        return getLanes(op.getSource())[op.getStaticPosition().front()];
      })
      .Case([&](vector::InsertOp op) -> Result {
        if (op.hasDynamicPosition() || op.getNumIndices() != 1)
          return std::nullopt;
        SmallVector<Words> lanes = getLanes(op.getDest());
        lanes[op.getStaticPosition().front()] = get(op.getValueToStore());
        return pack(lanes);
      })
      .Case([&](vector::ShuffleOp op) {
        SmallVector<Words> lanes = concatenate(op->getOperands());
        return pack(llvm::map_to_vector(op.getMask(), [&](int64_t lane) {
          return lanes[std::max<int64_t>(lane, 0)];
        }));
      })
      .Case(
          [&](gpu::ThreadIdOp) { return Words{WorkerOp::create(b), b.get(0)}; })
      .Case([&](gpu::BlockIdOp op) {
        return Words{getField(VertexField::Kind::ProgramId,
                              static_cast<uint32_t>(op.getDimension())),
                     b.get(0)};
      })
      // A subgroup is one worker.
      .Case<gpu::ShuffleOp, gpu::SubgroupReduceOp>(
          [&](Operation *) { return get(op->getOperand(0)); })
      .Case([&](memref::ViewOp op) {
        return Words{
            b.add(get(op.getSource()).front(), get(op.getByteShift()).front())};
      })
      .Case([&](memref::GetGlobalOp op) {
        Value table = AddressOp::create(b, op.getName());
        return Words{b.sub(table, getField(VertexField::Kind::Arena, 0))};
      })
      .Default([&](Operation *) {
        Result result = convertInteger(op);
        return result ? result : convertFloat(op);
      });
}

LogicalResult WordConverter::convertOp(Operation *op) {
  if (std::optional<MemoryAccess> access = MemoryAccess::get(op)) {
    if (access->isStore)
      convertStore(*access);
    else
      words[access->value] = convertLoad(*access);
    return success();
  }
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<scf::ForOp, scf::IfOp, scf::WhileOp>(
          [&](auto typed) { return convert(typed); })
      .Case([&](memref::AllocaOp array) {
        convert(array);
        return success();
      })
      .Case<arith::MulSIExtendedOp, arith::MulUIExtendedOp>([&](Operation *) {
        convertExtendedProduct(op, isa<arith::MulSIExtendedOp>(op));
        return success();
      })
      .Case([&](gpu::BarrierOp) {
        b.clone(*op);
        return success();
      })
      // Programs that share memory never run at the same time.
      .Case([](LLVM::FenceOp) { return success(); })
      .Default([&](Operation *) -> LogicalResult {
        Result result = op->getNumResults() ? convertValue(op) : std::nullopt;
        if (!result)
          return emitError(op->getLoc())
                 << "'" << op->getName()
                 << "' has neither an instruction nor an expansion on the IPU";
        define(op->getResult(0), *result, op);
        return success();
      });
}

LogicalResult WordConverter::convertBlock(Block &block) {
  for (Operation &op : block.without_terminator()) {
    b.setLoc(op.getLoc());
    if (failed(convertOp(&op)))
      return failure();
  }
  return success();
}

LogicalResult WordConverter::run() {
  Block &body = kernel.front();
  Block converted;
  b.setInsertionPointToStart(&converted);
  for (BlockArgument parameter : body.getArguments())
    if (!parameter.use_empty())
      convertParameter(parameter);
  if (failed(convertBlock(body)))
    return failure();
  gpu::ReturnOp::create(b);
  body.clear();
  body.getOperations().splice(body.end(), converted.getOperations());
  setByteCount(kernel, kScratchAttrName, scratchBytes);
  return success();
}

static LogicalResult checkTypes(gpu::GPUFuncOp kernel) {
  auto isMissing = [](Value value) {
    return !isa<MemRefType>(value.getType()) &&
           getElementTypeOrSelf(value).isF64();
  };
  // Constants have lost their places in the source, so their users report.
  WalkResult walk = kernel.walk([&](Operation *op) -> WalkResult {
    if (isa<arith::ConstantOp>(op) ||
        llvm::none_of(llvm::concat<Value>(op->getOperands(), op->getResults()),
                      isMissing))
      return WalkResult::advance();
    return emitError(op->getLoc(), "the IPU has no f64; use f32");
  });
  return failure(walk.wasInterrupted());
}

LogicalResult ipu::convertToWords(gpu::GPUFuncOp kernel) {
  if (failed(checkTypes(kernel)))
    return failure();
  expandMissingMath(kernel);
  return WordConverter(kernel).run();
}
