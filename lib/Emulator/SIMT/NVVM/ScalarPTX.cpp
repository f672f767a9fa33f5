//===- ScalarPTX.cpp - Inline PTX that works on one thread ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/NVVM.h"
#include "Emulator/SIMT/NVVM/PTXLowering.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

namespace {
struct PTXType {
  unsigned bits;
  bool isSigned = false;
  std::optional<FloatFormat> format;
};

class ScalarLowering : public PTXLowering {
public:
  using PTXLowering::PTXLowering;

  bool run();

private:
  std::optional<PTXType> takeType();
  /// Whether the operands are one result and `count` sources, all plain.
  bool hasSources(size_t count) const;
  /// Always returns true.
  bool writeResult(Value *value, bool isSigned = false) {
    registers.write(operands[0].terms[0], value, isSigned, guard);
    return true;
  }
  Pointer takePointer(const PTXOperand &operand, uint64_t bytes);
  Value *addWithCarry(Value *a, Value *b, bool subtracts);

  bool lowerMove();
  bool lowerAccess();
  bool lowerAtomic();
  bool lowerConvert();
  bool lowerCompare();
  bool lowerFloat();
  bool lowerMultiply();
  bool lowerInteger();

  PTXType type{};
};
} // namespace

std::optional<PTXType> ScalarLowering::takeType() {
  static constexpr StringRef names[] = {
      "b8",  "b16", "b32", "b64", "u8",   "u16", "u32", "u64", "s8",
      "s16", "s32", "s64", "f16", "bf16", "f32", "f64", "pred"};
  std::optional<unsigned> index = modifiers.takeAny(names);
  if (!index)
    return std::nullopt;
  StringRef word = names[*index];
  if (word == "pred")
    return PTXType{1};
  if (!word.contains('f'))
    return PTXType{8U << *index % 4, word.starts_with("s")};
  auto format = static_cast<FloatFormat>(*index % 4);
  return PTXType{getBitWidth(format), false, format};
}

bool ScalarLowering::hasSources(size_t count) const {
  return operands.size() == count + 1 &&
         all_of(operands, [](const PTXOperand &operand) {
           return operand.terms.size() == 1 && !operand.isAddress;
         });
}

/// Either side may be a list of the parts of the other, lowest first.
bool ScalarLowering::lowerMove() {
  if (operands.size() != 2 || any_of(operands, [&](const PTXOperand &operand) {
        return operand.isAddress || operand.terms.empty() ||
               type.bits % operand.terms.size() != 0;
      }))
    return false;
  ArrayRef<StringRef> targets = operands[0].terms, sources = operands[1].terms;
  Scalars parts;
  for (StringRef source : sources)
    parts.push_back(registers.read(source, type.bits / sources.size()));
  SmallVector<Field> fields(targets.size(),
                            {emitter.getIntNTy(type.bits / targets.size()), 0});
  for (auto [target, value] : zip(targets, emitter.repack(parts, fields)))
    registers.write(target, value, /*isSigned=*/false, guard);
  return true;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Pointer ScalarLowering::takePointer(const PTXOperand &operand, uint64_t bytes) {
  static constexpr Space spaces[] = {Space::Global,   Space::Shared,
                                     Space::Shared,   Space::Private,
                                     Space::Constant, Space::Generic};
  Pointer pointer = {
      .source = registers.getSource(operand.terms[0]),
      .address = registers.readSum(operand.terms),
      .space = spaces[modifiers
                          .takeAny({"global", "shared", "shared::cta", "local",
                                    "const"})
                          .value_or(std::size(spaces) - 1)],
      .alignment = bytes,
      .atomic = modifiers.takeAny({"relaxed", "acquire", "release", "acq_rel"})
                    .has_value(),
      .invariant = modifiers.take("nc"),
      .guard = guard};
  // Scopes and cache hints change nothing here.
  while (modifiers.takeAny({"cta", "gpu", "sys", "weak", "volatile", "ca", "cg",
                            "cs", "cv", "lu", "wb", "wt", "L1::evict_first",
                            "L1::evict_last", "L1::no_allocate", "L2::64B",
                            "L2::128B", "L2::256B"}))
    continue;
  return pointer;
}

bool ScalarLowering::lowerAccess() {
  bool loads = name == "ld";
  std::optional<unsigned> width = modifiers.takeAny({"v2", "v4", "v8"});
  size_t count = width ? 2 << *width : 1;
  if (operands.size() != 2 || type.bits < 8)
    return false;
  const PTXOperand &address = operands[loads], &data = operands[!loads];
  if (!address.isAddress || address.terms.empty() || data.isAddress ||
      data.terms.size() != count)
    return false;

  Pointer pointer = takePointer(address, count * type.bits / 8);
  Type *vector = FixedVectorType::get(emitter.getIntNTy(type.bits), count);
  if (loads) {
    for (auto [target, value] : zip(data.terms, emitter.load(pointer, vector)))
      registers.write(target, value, type.isSigned, guard);
    return true;
  }
  Scalars values;
  for (StringRef source : data.terms)
    values.push_back(registers.read(source, type.bits));
  emitter.store(pointer, vector, values);
  return true;
}

/// `atom`, and `red`, which has no result.
bool ScalarLowering::lowerAtomic() {
  using RMW = AtomicRMWInst;
  bool hasResult = name == "atom";
  std::optional<unsigned> index =
      modifiers.takeAny({"add", "exch", "and", "or", "xor", "min", "max"});
  ArrayRef<PTXOperand> sources = operands.drop_front(hasResult);
  if (!index || sources.size() != 2 || !sources[0].isAddress ||
      type.bits < 32 || (type.format && *index != 0))
    return false;
  const RMW::BinOp kinds[] = {type.format ? RMW::FAdd : RMW::Add,
                              RMW::Xchg,
                              RMW::And,
                              RMW::Or,
                              RMW::Xor,
                              type.isSigned ? RMW::Min : RMW::UMin,
                              type.isSigned ? RMW::Max : RMW::UMax};
  Type *element = emitter.getIntNTy(type.bits);
  if (type.format)
    element = type.bits == 32 ? emitter.getFloatTy() : emitter.getDoubleTy();
  Scalars old =
      emitter.update(takePointer(sources[0], type.bits / 8), element,
                     kinds[*index], {read(operands.size() - 1, type.bits)});
  return !hasResult || writeResult(old[0]);
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

bool ScalarLowering::lowerConvert() {
  using enum FloatOpcode;
  if (modifiers.take("tf32")) {
    Value *rounded = type.format == FloatFormat::F32 && hasSources(1)
                         ? roundToTF32(emitter, read(1, 32), modifiers)
                         : nullptr;
    return rounded && writeResult(rounded);
  }
  std::optional<PTXType> from = takeType();
  if (!from || !hasSources(1))
    return false;
  Value *value = read(1, from->bits);
  if (!from->format && !type.format)
    return writeResult(emitter.CreateIntCast(
                           value, emitter.getIntNTy(type.bits), from->isSigned),
                       type.isSigned);

  FloatOp op = takeFloatModifiers(Convert, modifiers);
  op.format = from->format ? *from->format : *type.format;
  op.resultFormat = type.format.value_or(op.format);
  op.immediate = type.bits;
  if (auto rounding = modifiers.takeAny({"rni", "rzi", "rmi", "rpi"})) {
    if (op.resultFormat != op.format)
      return false;
    op.rounding = static_cast<Rounding>(*rounding);
    op.opcode = RoundToIntegral;
  }
  if (!from->format)
    op.opcode = from->isSigned ? FromSigned : FromUnsigned;
  if (!type.format)
    op.opcode = type.isSigned ? ToSigned : ToUnsigned;
  return writeResult(emitter.computeFloat(op, value), type.isSigned);
}

bool ScalarLowering::lowerCompare() {
  // In the order of LLVM's float predicates, from `oeq` on.
  std::optional<unsigned> index =
      modifiers.takeAny({"eq", "gt", "ge", "lt", "le", "ne", "num", "nan",
                         "equ", "gtu", "geu", "ltu", "leu", "neu"});
  if (!index || !hasSources(2))
    return false;
  Value *a = read(1, type.bits), *b = read(2, type.bits);
  if (type.format) {
    FloatOp op = {.opcode = FloatOpcode::Compare,
                  .format = *type.format,
                  .flushes = modifiers.take("ftz")};
    op.immediate = CmpInst::FCMP_OEQ + *index;
    return writeResult(emitter.computeFloat(op, {a, b}));
  }
  static constexpr CmpInst::Predicate predicates[] = {
      CmpInst::ICMP_EQ,  CmpInst::ICMP_UGT, CmpInst::ICMP_UGE,
      CmpInst::ICMP_ULT, CmpInst::ICMP_ULE, CmpInst::ICMP_NE};
  if (*index >= std::size(predicates))
    return false;
  CmpInst::Predicate predicate = predicates[*index];
  if (type.isSigned)
    predicate = ICmpInst::getSignedPredicate(predicate);
  return writeResult(emitter.CreateICmp(predicate, a, b));
}

bool ScalarLowering::lowerFloat() {
  using enum FloatOpcode;
  static constexpr std::tuple<StringRef, FloatOpcode, unsigned> known[] = {
      {"add", Add, 2},   {"sub", Sub, 2},       {"mul", Mul, 2},
      {"div", Div, 2},   {"fma", Fma, 3},       {"mad", Fma, 3},
      {"abs", Abs, 1},   {"neg", Neg, 1},       {"rcp", Reciprocal, 1},
      {"sqrt", Sqrt, 1}, {"rsqrt", Rsqrt, 1},   {"ex2", Exp2, 1},
      {"lg2", Log2, 1},  {"sin", Sin, 1},       {"cos", Cos, 1},
      {"tanh", Tanh, 1}, {"min", MinNumber, 2}, {"max", MaxNumber, 2}};
  for (auto [candidate, opcode, arity] : known) {
    if (candidate != name || !hasSources(arity))
      continue;
    FloatOp op = takeFloatModifiers(opcode, modifiers);
    op.format = *type.format;
    Scalars sources;
    for (unsigned operand = 1; operand <= arity; ++operand)
      sources.push_back(read(operand, type.bits));
    return writeResult(emitter.computeFloat(op, sources));
  }
  return false;
}

/// A name that ends in `c` takes the carry in; `.cc` gives it out.
Value *ScalarLowering::addWithCarry(Value *a, Value *b, bool subtracts) {
  auto opcode = subtracts ? Instruction::Sub : Instruction::Add;
  Type *wide = a->getType()->getExtendedType();
  Value *result = emitter.CreateBinOp(opcode, emitter.CreateZExt(a, wide),
                                      emitter.CreateZExt(b, wide));
  if (name.ends_with("c"))
    result = emitter.CreateBinOp(
        opcode, result, emitter.CreateZExt(registers.read(kCarry, 1), wide));
  if (modifiers.take("cc"))
    registers.write(kCarry, getHighHalf(emitter, result), /*isSigned=*/false,
                    guard);
  return emitter.CreateTrunc(result, a->getType());
}

bool ScalarLowering::lowerMultiply() {
  enum Part { Low, High, Wide };
  std::optional<unsigned> part = modifiers.takeAny({"lo", "hi", "wide"});
  bool adds = name != "mul";
  if (!part || !hasSources(2 + adds))
    return false;
  Value *a = read(1, type.bits), *b = read(2, type.bits);
  Value *product = part == Low ? emitter.CreateMul(a, b)
                               : multiplyWide(emitter, a, b, type.isSigned);
  if (part == High)
    product = getHighHalf(emitter, product);
  if (adds)
    product =
        addWithCarry(product, read(3, product->getType()->getIntegerBitWidth()),
                     /*subtracts=*/false);
  return writeResult(product);
}

bool ScalarLowering::lowerInteger() {
  if (name == "mul" || name == "mad" || name == "madc")
    return lowerMultiply();
  if (name == "prmt" && hasSources(3))
    return writeResult(
        permuteBytes(emitter, read(1, 32), read(2, 32), read(3, 32)));
  if (name == "not" && hasSources(1))
    return writeResult(emitter.CreateNot(read(1, type.bits)));
  if (name == "bfind" && hasSources(1) && !type.isSigned) {
    Value *value = read(1, type.bits);
    Value *zeros = emitter.CreateBinaryIntrinsic(Intrinsic::ctlz, value,
                                                 emitter.getFalse());
    if (!modifiers.take("shiftamt"))
      zeros =
          emitter.CreateSub(emitter.getIntN(type.bits, type.bits - 1), zeros);
    return writeResult(
        emitter.choose(emitter.CreateIsNull(value),
                       Constant::getAllOnesValue(value->getType()), zeros));
  }

  if (!hasSources(2))
    return false;
  Value *a = read(1, type.bits), *b = read(2, type.bits);
  if (name == "add" || name == "addc" || name == "sub" || name == "subc")
    return writeResult(addWithCarry(a, b, name.starts_with("sub")));
  if (name == "shl" || name == "shr") {
    // The amount has 32 bits whatever the type.
    auto right = type.isSigned ? Instruction::AShr : Instruction::LShr;
    Value *shifted = emitter.computeInteger(
        name == "shl" ? Instruction::Shl : right,
        emitter.CreateIntCast(a, emitter.getInt64Ty(), type.isSigned),
        emitter.CreateZExt(read(2, 32), emitter.getInt64Ty()));
    return writeResult(shifted);
  }
  auto opcode = StringSwitch<std::optional<Instruction::BinaryOps>>(name)
                    .Case("and", Instruction::And)
                    .Case("or", Instruction::Or)
                    .Case("xor", Instruction::Xor)
                    .Default(std::nullopt);
  return opcode && writeResult(emitter.CreateBinOp(*opcode, a, b));
}

bool ScalarLowering::run() {
  std::optional<PTXType> firstType = takeType();
  if (!firstType || operands.empty())
    return false;
  type = *firstType;

  bool understood = true;
  if (name == ".reg")
    for (const PTXOperand &operand : operands)
      registers.declare(operand.terms[0]);
  else if (name == "mov")
    understood = lowerMove();
  else if (name == "ld" || name == "st")
    understood = lowerAccess();
  else if (name == "atom" || name == "red")
    understood = lowerAtomic();
  else if (name == "cvt")
    understood = lowerConvert();
  else if (name == "setp")
    understood = lowerCompare();
  else if (name == "selp")
    understood = hasSources(3) &&
                 writeResult(emitter.choose(read(3, 1), read(1, type.bits),
                                            read(2, type.bits)));
  else
    understood = type.format ? lowerFloat() : lowerInteger();
  return understood && isComplete();
}

bool nvvm::lowerScalarStatement(Emitter &emitter, PTXRegisters &registers,
                                const PTXStatement &statement, Value *guard) {
  return ScalarLowering(emitter, registers, statement, guard).run();
}
