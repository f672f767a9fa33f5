//===- CrossLane.cpp - Reductions and shuffles within a wave --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/ROCDL/CrossLane.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace {

/// DPP lets an instruction read its operand from another lane of the same row.
constexpr uint32_t kRowSize = 16;

/// The DPP controls, named by the lane that they read.
enum DPP : uint32_t {
  Xor1 = 0xb1,            // quad_perm:[1,0,3,2]
  Xor2 = 0x4e,            // quad_perm:[2,3,0,1]
  Xor7 = 0x141,           // row_half_mirror
  Xor8 = 0x128,           // row_ror:8
  XorMask = 0x160,        // row_xmask, plus the mask; from gfx10 on
  Previous = 0x138,       // wave_shr:1; before gfx10
  EndOfLastRow = 0x142,   // row_bcast:15; before gfx10
  EndOfFirstHalf = 0x143, // row_bcast:31; before gfx10
};

struct Wave {
  uint32_t size;
  /// From gfx10 on, exchanges by XOR have replaced the broadcasts between rows.
  bool hasRowXor;
};

/// Moves i32 and f32 values between lanes, all of which are active.
class LaneBuilder {
public:
  LaneBuilder(OpBuilder &builder, Location loc, Wave wave)
      : builder(builder), loc(loc), wave(wave) {}

  /// A lane for which `control` names no source gets zero.
  Value permute(Value value, uint32_t control) {
    constexpr uint32_t kAll = 0xf;
    return move<ROCDL::DPPUpdateOp>(value, getPoison(), toBits(value), control,
                                    /*rowMask=*/kAll, /*bankMask=*/kAll,
                                    /*boundCtrl=*/true);
  }

  Value readLane(Value value, uint32_t lane) {
    return move<ROCDL::ReadlaneOp>(value, toBits(value), get(lane));
  }

  /// Each lane names its source, of which only the bits that select a lane
  /// count. This goes through the crossbar of shared memory, but uses none.
  Value gather(Value value, Value source) {
    Value address = LLVM::ShlOp::create(builder, loc, source, get(2));
    return move<ROCDL::DsBpermuteOp>(value, address, toBits(value));
  }

  /// The value of the lane `distance` below; anything for the first lanes.
  Value shiftUp(Value value, uint32_t distance) {
    if (distance == 1 && !wave.hasRowXor)
      return permute(value, Previous);
    return gather(
        value, LLVM::SubOp::create(builder, loc, getThread(), get(distance)));
  }

  /// The value of the lane whose number is this one's XOR `mask`.
  Value exchange(Value value, uint32_t mask) {
    if (std::optional<uint32_t> control = getXorControl(mask))
      return permute(value, *control);
    if (mask == kRowSize && wave.hasRowXor)
      return move<ROCDL::PermlaneX16Op>(value, getPoison(), toBits(value),
                                        get(0x76543210), get(0xfedcba98),
                                        /*fi=*/false, /*boundControl=*/false);
    constexpr uint32_t kSwizzleLanes = 32, kSwizzleXorShift = 10;
    if (mask < kSwizzleLanes)
      return move<ROCDL::DsSwizzleOp>(
          value, toBits(value),
          get(mask << kSwizzleXorShift | (kSwizzleLanes - 1)));
    return gather(value,
                  LLVM::XOrOp::create(builder, loc, getThread(), get(mask)));
  }

private:
  std::optional<uint32_t> getXorControl(uint32_t mask) const {
    switch (mask) {
    case 1:
      return Xor1;
    case 2:
      return Xor2;
    case 7:
      return Xor7;
    case 8:
      return Xor8;
    default:
      if (mask < kRowSize && wave.hasRowXor)
        return XorMask + mask;
      return std::nullopt;
    }
  }

  Type getWordType() { return builder.getI32Type(); }
  Value getThread() {
    return ROCDL::ThreadIdXOp::create(builder, loc, getWordType());
  }
  Value getPoison() {
    return LLVM::PoisonOp::create(builder, loc, getWordType());
  }
  Value get(uint32_t value) {
    return LLVM::ConstantOp::create(builder, loc, getWordType(),
                                    static_cast<int32_t>(value));
  }
  Value cast(Type type, Value value) {
    if (value.getType() == type)
      return value;
    return LLVM::BitcastOp::create(builder, loc, type, value);
  }
  Value toBits(Value value) { return cast(getWordType(), value); }

  /// Creates an op on words, whose result gets the type of `like`.
  template <typename OpT, typename... Args>
  Value move(Value like, Args... arguments) {
    return cast(like.getType(),
                OpT::create(builder, loc, getWordType(), arguments...));
  }

  OpBuilder &builder;
  Location loc;
  Wave wave;
};

template <typename OpT>
class WavePattern : public ConvertOpToLLVMPattern<OpT> {
public:
  WavePattern(const LLVMTypeConverter &converter, Wave wave)
      : ConvertOpToLLVMPattern<OpT>(converter, /*benefit=*/2), wave(wave) {}

protected:
  static bool isWord(Type type) { return type.isInteger(32) || type.isF32(); }

  Wave wave;
};

struct ShuffleLowering : WavePattern<gpu::ShuffleOp> {
  using WavePattern::WavePattern;

  /// Returns null, having built nothing, for what is left to upstream.
  Value shuffle(LaneBuilder lanes, gpu::ShuffleMode mode, Value value,
                Value offset) const {
    std::optional<int64_t> known = getConstantIntValue(offset);
    bool isLane = known && *known >= 0 && *known < wave.size;
    if (mode == gpu::ShuffleMode::IDX)
      return isLane ? lanes.readLane(value, *known)
                    : lanes.gather(value, offset);
    if (isLane && mode == gpu::ShuffleMode::XOR)
      return lanes.exchange(value, *known);
    if (isLane && mode == gpu::ShuffleMode::UP)
      return lanes.shiftUp(value, *known);
    return nullptr;
  }

  LogicalResult
  matchAndRewrite(gpu::ShuffleOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (!isWord(op.getValue().getType()) ||
        !isConstantIntValue(adaptor.getWidth(), wave.size) ||
        (op.getMode() != gpu::ShuffleMode::XOR && !op.getValid().use_empty()))
      return failure();
    Value result = shuffle({rewriter, op.getLoc(), wave}, op.getMode(),
                           adaptor.getValue(), adaptor.getOffset());
    if (!result)
      return failure();
    Value valid = LLVM::ConstantOp::create(rewriter, op.getLoc(),
                                           rewriter.getBoolAttr(true));
    rewriter.replaceOp(op, {result, valid});
    return success();
  }
};

/// Every lane of a cluster gets the same bits: partners combine the same two
/// values, by an op that commutes and has no `contract`.
struct ReduceLowering : WavePattern<gpu::SubgroupReduceOp> {
  using WavePattern::WavePattern;

  /// Of two NaNs an instruction keeps the first, so partners would differ.
  static Value unifyNaNs(OpBuilder &builder, Location loc, Value value) {
    auto type = dyn_cast<FloatType>(value.getType());
    if (!type)
      return value;
    Value isNaN = LLVM::FCmpOp::create(builder, loc, LLVM::FCmpPredicate::uno,
                                       value, value);
    Value nan = LLVM::ConstantOp::create(
        builder, loc, type, APFloat::getQNaN(type.getFloatSemantics()));
    return LLVM::SelectOp::create(builder, loc, isNaN, nan, value);
  }

  LogicalResult
  matchAndRewrite(gpu::SubgroupReduceOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    uint32_t size = op.getClusterSize().value_or(wave.size);
    uint32_t stride = op.getClusterStride();
    if (!isWord(op.getType()) || uint64_t{size} * stride > wave.size)
      return failure();

    Location loc = op.getLoc();
    LaneBuilder lanes(rewriter, loc, wave);
    Value value = adaptor.getValue();
    auto combine = [&](Value other) {
      value = vector::makeArithReduction(
          rewriter, loc, gpu::convertReductionKind(op.getOp()), value, other);
    };
    bool isWholeWave = size == wave.size;
    bool broadcastsRows = isWholeWave && !wave.hasRowXor;
    for (uint32_t mask = stride;
         mask < (broadcastsRows ? kRowSize : size * stride); mask *= 2) {
      // Once a quad agrees, any lane of the next will do, and DPP reaches one.
      combine(lanes.exchange(value, mask == 4 && stride == 1 ? 7 : mask));
    }
    if (broadcastsRows) {
      // Only the last row ends with the total.
      combine(lanes.permute(value, EndOfLastRow));
      combine(lanes.permute(value, EndOfFirstHalf));
    }
    rewriter.replaceOp(op, isWholeWave ? lanes.readLane(value, wave.size - 1)
                                       : unifyNaNs(rewriter, loc, value));
    return success();
  }
};

} // namespace

void tile::populateCrossLanePatterns(const LLVMTypeConverter &converter,
                                     RewritePatternSet &patterns,
                                     amdgpu::Chipset chipset,
                                     uint32_t waveSize) {
  patterns.add<ReduceLowering, ShuffleLowering>(
      converter,
      Wave{.size = waveSize, .hasRowXor = chipset.majorVersion >= 10});
}
