//===- Instructions.cpp - The instructions of a worker --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/ISA/Instructions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace mlir::tile::ipu;

bool OperandForm::accepts(int64_t immediate) const {
  if (min <= immediate && immediate <= max)
    return true;
  return takesHighBits && (isUInt<32>(immediate) || isInt<32>(immediate)) &&
         (immediate & 0xFFFFF) == 0;
}

bool InstructionForm::isControl() const {
  return slot == Slot::Main && Opcode::Jump <= opcode && opcode <= Opcode::Put;
}

/// An operand is spelled as its alternatives, joined by `|`: `m` or `a` for a
/// register, `p` or `q` for a pair or quad of `$a`, and `uN`, `sN` or `h12` for
/// an immediate. `>` before it means written, and `<>` read as well. `+=` after
/// it means stepped, and `:B` that it may be a broadcast.
static OperandForm parseOperand(StringRef text) {
  OperandForm operand;
  operand.isStepped = text.consume_back("+=");
  operand.mayBroadcast = text.consume_back(":B");
  operand.isRead = !text.consume_front(">");
  operand.isWritten =
      !operand.isRead || operand.isStepped || text.consume_front("<>");
  for (StringRef choice : split(text, '|')) {
    unsigned bits = 0;
    if (choice == "h12") {
      operand.takesHighBits = true;
    } else if (to_integer(choice.drop_front(), bits)) {
      bool isSigned = choice.front() == 's';
      operand.min = std::min(operand.min, isSigned ? minIntN(bits) : 0);
      operand.max = std::max(operand.max, maxIntN(bits + !isSigned));
    } else {
      operand.file = choice == "m" ? RegisterFile::M : RegisterFile::A;
      operand.words = choice == "q" ? 4 : choice == "p" ? 2 : 1;
    }
  }
  return operand;
}

namespace {
/// A type of float operands, as it starts a mnemonic.
struct Shape {
  StringRef prefix;
  uint8_t bytes, lanes;
  /// The register group that holds it.
  StringRef group;
};

constexpr Shape kF32{"f32", 4, 1, "a"}, kF32v2{"f32v2", 4, 2, "p"},
    kF32v4{"f32v4", 4, 4, "q"}, kF16{"f16", 2, 1, "a"},
    kF16v2{"f16v2", 2, 2, "a"}, kF16v4{"f16v4", 2, 4, "p"},
    kF16v8{"f16v8", 2, 8, "q"};

class Table {
public:
  Table() {
    addIntegers();
    addBits();
    addMemory();
    addControl();
    addArithmetic();
    addFunctions();
    addAccumulators();
  }

  StringMap<SmallVector<InstructionForm, 1>> forms;

private:
  using enum Opcode;

  InstructionForm &add(Slot slot, const Twine &mnemonic, Opcode opcode,
                       StringRef operands) {
    InstructionForm form{opcode, slot, {}};
    if (!operands.empty())
      for (StringRef operand : split(operands, ' '))
        form.operands.push_back(parseOperand(operand));
    return forms[mnemonic.str()].emplace_back(std::move(form));
  }
  void main(StringRef mnemonic, Opcode opcode, StringRef operands) {
    add(Slot::Main, mnemonic, opcode, operands);
  }
  void aux(StringRef mnemonic, Opcode opcode, StringRef operands) {
    add(Slot::Aux, mnemonic, opcode, operands);
  }
  /// `{0}` in `operands` stands for the shape's register group.
  void floats(const Shape &shape, StringRef suffix, Opcode opcode,
              const char *operands, uint8_t turns = 1) {
    InstructionForm &form =
        add(Slot::Aux, shape.prefix + suffix, opcode,
            formatv(/*Validate=*/false, operands, shape.group).str());
    form.bytes = shape.bytes;
    form.lanes = shape.lanes;
    form.turns = turns;
  }
  /// Adds the plain form and the one that steps.
  void access(StringRef mnemonic, Opcode opcode, StringRef data, uint8_t bytes,
              StringRef registerOffset = "m|") {
    add(Slot::Main, mnemonic, opcode,
        formatv("{0} m m {1}u12", data, registerOffset).str())
        .bytes = bytes;
    add(Slot::Main, mnemonic + "step", opcode,
        formatv("{0} m m+= {1}s8", data, registerOffset).str())
        .bytes = bytes;
  }

  void addIntegers() {
    main("add", Add, ">m m m|s16|u16");
    main("sub", Sub, ">m m|s16|u16 m");
    main("mul", Mul, ">m m m|s16");
    main("min", Min, ">m m m|s16|u16");
    main("max", Max, ">m m m|s16|u16");
    main("abs", Abs, ">m m");
    main("clz", CountLeadingZeros, ">m m");
    main("popc", CountOnes, ">m m");
    main("shl", ShiftLeft, ">m m m|u12");
    main("shr", ShiftRight, ">m m m|u12");
    main("shrs", ShiftRightSigned, ">m m m|u12");
    main("cmpeq", Equal, ">m m m|s16|u16");
    main("cmpne", NotEqual, ">m m m");
    main("cmpslt", LessSigned, ">m m m|s16");
    main("cmpult", LessUnsigned, ">m m m|u16");
    main("movnz", MoveIfNonZero, "<>m m m");
    main("atom", Move, ">m a");
  }

  void addBits() {
    main("nop", Nop, "");
    aux("fnop", Nop, "");
    main("setzi", Move, ">m u20");
    aux("setzi", Move, ">a u20");
    main("and", And, ">m m m|u12");
    main("andc", AndNot, ">m m m|u12");
    main("or", Or, ">m m m|u12|h12");
    main("xor", Xor, ">m m m");
    main("xnor", Xnor, ">m m m");
    for (auto [name, opcode] :
         {std::pair{"and", And}, {"andc", AndNot}, {"or", Or}}) {
      aux(name, opcode, ">a a a|u12|h12");
      add(Slot::Aux, Twine(name) + "64", opcode, ">p p p");
    }
    aux("not", Not, ">a a");
    aux("not64", Not, ">p p");
    for (auto [name, opcode] : {std::pair{"sort4x16lo", LowHalves},
                                {"sort4x16hi", HighHalves},
                                {"roll16", RollHalves}}) {
      main(name, opcode, ">m m m");
      aux(name, opcode, ">a a a");
    }
    main("swap16", SwapHalves, ">m m");
    aux("swap16", SwapHalves, ">a a");
    aux("sort4x32lo", LowHalves, ">p p p");
    aux("sort4x32hi", HighHalves, ">p p p");
    aux("roll32", RollHalves, ">p p p");
  }

  void addMemory() {
    access("ldz8", Load, ">m", 1);
    access("lds8", LoadSigned, ">m", 1);
    access("ldz16", Load, ">m", 2);
    access("lds16", LoadSigned, ">m", 2);
    access("ldb16", LoadBroadcast, ">a", 2);
    access("ld32", Load, ">m", 4);
    access("ld32", Load, ">a", 4);
    access("ld64", Load, ">p", 8);
    access("ld128", Load, ">q", 16);
    access("st32", Store, "m", 4, /*registerOffset=*/"");
    access("st32", Store, "a", 4);
    access("st64", Store, "p", 8);
    main("stm32", Store, "m m m");
    main("stm32step", Store, "m m+= m");
  }

  void addControl() {
    main("bri", Jump, "u20");
    main("br", Jump, "m");
    main("call", Call, ">m u20");
    main("brz", BranchIfZero, "m u20");
    main("brnz", BranchIfNonZero, "m u20");
    main("brneg", BranchIfNegative, "m u20");
    main("brpos", BranchIfNonNegative, "m u20");
    main("brnzdec", BranchAndDecrement, "<>m u20");
    main("rpt", Repeat, "m|u12 u8");
    main("exitz", ExitIfZero, "m");
    main("exitnz", ExitIfNonZero, "m");
    main("get", Get, ">m u8");
    main("put", Put, "u8 m");
    aux("uget", Get, ">a u8");
    aux("uput", Put, "u8 a");
  }

  void addArithmetic() {
    for (const Shape &shape : {kF32, kF32v2, kF16v2, kF16v4}) {
      const char *plain = ">{0} {0} {0}";
      const char *broadcast = shape.lanes > 1 ? ">{0} {0}:B {0}" : plain;
      floats(shape, "add", FAdd, broadcast);
      floats(shape, "sub", FSub, broadcast);
      floats(shape, "mul", FMul, broadcast);
      floats(shape, "cmpeq", FEqual, broadcast);
      floats(shape, "cmpne", FNotEqual, broadcast);
      floats(shape, "cmplt", FLess, broadcast);
      floats(shape, "cmple", FLessEqual, broadcast);
      floats(shape, "cmpgt", FGreater, broadcast);
      floats(shape, "cmpge", FGreaterEqual, broadcast);
      floats(shape, "min", FMin, plain);
      floats(shape, "max", FMax, plain);
      floats(shape, "absadd", FAbsAdd, plain);
      floats(shape, "absmax", FAbsMax, plain);
      floats(shape, "clamp", FClamp,
             shape.bytes == 4 ? ">{0} {0} p" : ">{0} {0} a");
    }
    floats(kF32, "div", FDiv, ">a a a", 3);
    for (const Shape &shape : {kF16v2, kF16v4}) {
      floats(shape, "sum", SumOfPairs, ">{0} {0}");
      floats(shape, "maxc", MaxOfPairs, ">a {0}");
    }
  }

  void addFunctions() {
    floats(kF32, "sqrt", Sqrt, ">a a", 5);
    floats(kF32, "oox", Reciprocal, ">a a", 3);
    floats(kF32, "oorx", Rsqrt, ">a a", 4);
    auto both = [&](StringRef suffix, Opcode opcode, uint8_t f32Turns,
                    uint8_t f16Turns) {
      floats(kF32, suffix, opcode, ">a a", f32Turns);
      floats(kF16v2, suffix, opcode, ">a a", f16Turns);
    };
    both("exp", Exp, 3, 2);
    both("exp2", Exp2, 3, 2);
    both("ln", Log, 6, 2);
    both("log2", Log2, 6, 2);
    both("tanh", Tanh, 5, 1);
    both("sigm", Sigmoid, 5, 2);

    floats(kF16, "tof32", Widen, ">a a");
    floats(kF16v2, "tof32", Widen, ">p a");
    floats(kF32, "tof16", Narrow, ">a a");
    floats(kF32v2, "tof16", Narrow, ">a p");
    floats(kF32v4, "tof16", Narrow, ">p q");
    floats(kF32, "fromi32", FromSigned, ">a a");
    floats(kF32, "fromui32", FromUnsigned, ">a a");
    floats(kF32, "toi32", ToSigned, ">a a");
    floats(kF32, "toui32", ToUnsigned, ">a a");
    floats(kF32, "int", RoundToInteger, ">a a u3");
  }

  void addAccumulators() {
    for (const Shape &shape : {kF32, kF32v2})
      floats(shape, "mac", AddProducts, "{0} {0}");
    for (const Shape &shape : {kF16v2, kF16v4})
      floats(shape, "cmac", AddDotProducts, "{0} {0}");
    for (const Shape &shape : {kF32v4, kF16v4, kF16v8}) {
      floats(shape, "acc", AddLanes, "{0}");
      floats(shape, "absacc", AddMagnitudes, "{0}");
    }
    for (const Shape &shape : {kF32v4, kF16v8})
      floats(shape, "sqacc", AddSquares, "{0}");
    for (const Shape &shape : {kF32v2, kF16v2})
      floats(shape, "gina", ShiftAccumulators, ">{0} {0} u0");
  }
};
} // namespace

static const Table &getTable() {
  static const Table table;
  return table;
}

ArrayRef<InstructionForm>
mlir::tile::ipu::getInstructionForms(StringRef mnemonic) {
  auto found = getTable().forms.find(mnemonic);
  if (found == getTable().forms.end())
    return {};
  return found->second;
}

SmallVector<StringRef> mlir::tile::ipu::getMnemonics() {
  return to_vector(getTable().forms.keys());
}
