//===- InstructionsTest.cpp - What each instruction does ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include "Emulator/IPU/Syntax.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <cmath>

using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;
using llvm::formatv;
using Values = std::vector<uint32_t>;

static uint32_t f(float value) { return std::bit_cast<uint32_t>(value); }

/// Two halves, each zero or normal, and exact.
static uint32_t h(float low, float high) {
  auto narrow = [](float value) {
    uint32_t bits = f(value);
    return (bits >> 16 & 0x8000) |
           (value == 0 ? 0 : ((bits & 0x7FFFFFFF) >> 13) - (112 << 10));
  };
  return narrow(low) | narrow(high) << 16;
}

namespace {
class Checker {
public:
  /// Runs `text` with `inputs` in the state, and in the registers of `file`
  /// from 0 on. `outputs` are then in those from 4 on.
  void expect(char file, const std::string &text, const Values &inputs,
              const Values &outputs) {
    std::string program;
    for (size_t i : llvm::seq(inputs.size()))
      program += formatv("ld32 ${0}{1}, $m13, {1}\n", file, i);
    program += text + "\n";
    for (size_t i : llvm::seq(outputs.size()))
      program += formatv("st32 ${0}{1}, $m13, {2}\n", file, 4 + i, 8 + i);
    program += "exitz $mzero";
    Image image = orExit(assemble(program, text));
    TestTile tile(image);
    tile.write(TestTile::kState, inputs);
    result = orExit(tile.run(1)).front();
    EXPECT_EQ(tile.read<uint32_t>(TestTile::kState + 32, outputs.size()),
              outputs)
        << text;
    for (const Statement &statement : splitStatements(program))
      tested.insert(statement.head);
  }

  /// The same for one instruction whose sources take `words` registers each.
  void apply(char file, const std::string &mnemonic, unsigned words,
             const Values &inputs, const Values &outputs, unsigned turns = 1) {
    auto group = [&](size_t first, size_t size) {
      return formatv("${0}{1}", file, first).str() +
             (size > 1 ? ":" + std::to_string(first + size - 1) : "");
    };
    std::string text = mnemonic + " " + group(4, outputs.size());
    for (size_t first = 0; first < inputs.size(); first += words)
      text += ", " + group(first, words);
    expect(file, text, inputs, outputs);
    EXPECT_EQ(result.turns - result.issueGroups, turns - 1) << text;
  }

  void checkIntegers();
  void checkBits();
  void checkMemory();
  void checkControl();
  void checkArithmetic();
  void checkFunctions();
  void checkConversions();
  void checkAccumulators();

  llvm::StringSet<> tested;

private:
  WorkerResult result;
};
} // namespace

void Checker::checkIntegers() {
  for (auto [mnemonic, expected] : {std::pair{"add", -17},
                                    {"sub", -23},
                                    {"mul", -60},
                                    {"min", -20},
                                    {"max", 3},
                                    {"shl", -160},
                                    {"shr", 0x1FFFFFFD},
                                    {"shrs", -3},
                                    {"cmpeq", 0},
                                    {"cmpne", 1},
                                    {"cmpslt", 1},
                                    {"cmpult", 0},
                                    {"xor", -17},
                                    {"xnor", 16}})
    apply('m', mnemonic, 1, {-20u, 3}, {static_cast<uint32_t>(expected)});
  apply('m', "abs", 1, {-20u}, {20});
  apply('m', "clz", 1, {20}, {27});
  apply('m', "popc", 1, {20}, {2});
  expect('m', "sub $m4, 5, $m0; sub $m5, $m0, 5", {7}, {-2u, 2});
  expect('m', "zero $m4; zero $m5; movz $m4, $m0, $m1; movnz $m5, $m15, $m1",
         {2, 9}, {9, 0});
  expect('m', "ldconst $a0, 0x12345678; atom $m4, $a0; setzi $m5, (9 - 1) / 2",
         {}, {0x12345678, 4});
}

void Checker::checkBits() {
  uint32_t a = 0x1234FF00, b = 0x56780FF0;
  for (char file : {'m', 'a'}) {
    for (auto [mnemonic, expected] : {std::pair{"and", a & b},
                                      {"andc", a & ~b},
                                      {"or", a | b},
                                      {"sort4x16lo", 0x0FF0FF00},
                                      {"sort4x16hi", 0x56781234},
                                      {"roll16", 0x0FF01234}})
      apply(file, mnemonic, 1, {a, b}, {expected});
    apply(file, "swap16", 1, {a}, {0xFF001234});
  }
  apply('a', "not", 1, {a}, {~a});
  apply('a', "not64", 2, {a, b}, {~a, ~b});
  for (const auto &[mnemonic, expected] : {std::pair{"and64", Values{1, 4}},
                                           {"andc64", {2, 8}},
                                           {"or64", {7, 14}},
                                           {"sort4x32lo", {3, 5}},
                                           {"sort4x32hi", {12, 6}},
                                           {"roll32", {12, 5}}})
    apply('a', mnemonic, 2, {3, 12, 5, 6}, expected);
}

void Checker::checkMemory() {
  Values data = {0x83828180, 0x87868584, 10, 11};
  for (auto [mnemonic, size, expected] : {std::tuple{"ldz8", 1u, 0x82u},
                                          {"lds8", 1, 0xFFFFFF82},
                                          {"ldz16", 2, 0x8584},
                                          {"lds16", 2, 0xFFFF8584},
                                          {"ld32", 4, 10}})
    expect('m',
           formatv("{0} $m4, $m13, 2; setzi $m6, 2 * {1}\n"
                   "{0}step $m5, $m13, $m6+=, -1",
                   mnemonic, size),
           data, {expected, expected, size});
  std::string delta = "setzi $m0, 8; setzi $m1, 1;";
  expect('a', delta + "ldb16step $a4, $m13, $m0+=, 2; ldb16 $a5, $m13, $m0, 0",
         data, {0xA000A, 0xB000B});
  expect('a', delta + "ld64step $ap2, $m13, $m0+=, -1; ld64 $ap3, $m13, $m0, 0",
         data, {10, 11, data[0], data[1]});
  expect('a', "ld128 $aq1, $m13, 0", data, data);
  expect('a', "mov $m0, $m13; ld128step $aq1, $m15, $m0+=, 1", data, data);
  expect('a',
         delta +
             "st64step $ap0, $m13, $m0+=, $m1; st32step $a2, $m13, $m0+=, 1;"
             "st64 $ap1, $m13, 0; ld64 $ap2, $m13, 1; ld32 $a6, $m13, 4;"
             "ld32 $a7, $m13, 1",
         {1, 2, 3, 4}, {1, 2, 3, 4});
  expect('m',
         "mov $m3, $m13; stm32step $m1, $m3+=, $m0; stm32 $m2, $m3, $m0;"
         "ld32 $m4, $m13, 0; ld32 $m5, $m13, 4",
         {2, 7, 8}, {7, 8});
  expect('m',
         ".section .rodata; t: .short 1, -1; .ascii \"\\200,#\\n\"; .text;"
         "setzi $m0, t; ld32 $m4, $m0, 0; ld32 $m5, $m0, 1",
         {}, {0xFFFF0001, 0x0A232C80});
}

void Checker::checkControl() {
  for (uint32_t value : {-1u, 0u, 1u})
    for (auto [mnemonic, isTaken] : {std::pair{"brz", value == 0},
                                     {"brnz", value != 0},
                                     {"brneg", value == -1u},
                                     {"brpos", value != -1u}})
      expect('m', formatv("setzi $m4, 1; {0} $m0, l; zero $m4; l:", mnemonic),
             {value}, {isTaken});
  expect('m', "zero $m4; l: add $m4, $m4, 1; brnzdec $m0, l; mov $m5, $m0", {3},
         {4, 0});
  expect('m', "bri m; f: setzi $m4, 7; br $lr; m: call $lr, f; add $m5, $m4, 1",
         {}, {7, 8});
  for (uint32_t trips : {0, 1, 5}) {
    expect('m',
           "zero $m4; { rpt $m0, 1; fnop }; { add $m4, $m4, 1; fnop }"
           "{ add $m4, $m4, 2; f32div $a0, $a15, $a15 }",
           {trips}, {3 * trips});
    EXPECT_EQ(result.turns, 5 + 4 * trips);
  }
  expect('a', "{ ld32 $a0, $m13, 1; mov $a4, $a0 }; mov $a5, $a0", {1, 2},
         {1, 2});
  expect('m', "get $m4, 1; and $m4, $m4, 7; get $m5, 96", {}, {0, 12});
  expect('a', "uput 8, $a0; uget $a4, 8", {9}, {9});
  expect('m', "nop; exitnz $mzero", {}, {});
  EXPECT_FALSE(result.status);
}

void Checker::checkArithmetic() {
  // The operands are (1, -4, 2, 0) and (2, 1, 2, -3), or their first lanes.
  auto lanes = [&](const std::string &suffix, Values singles, Values halves) {
    apply('a', "f32" + suffix, 1, {f(1), f(2)}, {singles[0]});
    apply('a', "f32v2" + suffix, 2, {f(1), f(-4), f(2), f(1)}, singles);
    apply('a', "f16v2" + suffix, 1, {h(1, -4), h(2, 1)}, {halves[0]});
    apply('a', "f16v4" + suffix, 2, {h(1, -4), h(2, 0), h(2, 1), h(2, -3)},
          halves);
  };
  auto numbers = [&](const char *suffix, float a, float b, float c, float d) {
    lanes(suffix, {f(a), f(b)}, {h(a, b), h(c, d)});
  };
  auto masks = [&](const char *suffix, unsigned a, unsigned c, unsigned d) {
    lanes(suffix, {-a, -a}, {-a, c * 0xFFFF | d * 0xFFFF0000});
  };
  numbers("add", 3, -3, 4, -3);
  numbers("sub", -1, -5, 0, 3);
  numbers("mul", 2, -4, 4, -0.0);
  numbers("min", 1, -4, 2, -3);
  numbers("max", 2, 1, 2, 0);
  numbers("absadd", 3, 5, 4, 3);
  numbers("absmax", 2, 4, 2, 3);
  masks("cmpeq", 0, 1, 0);
  masks("cmpne", 1, 0, 1);
  masks("cmplt", 1, 0, 0);
  masks("cmple", 1, 1, 0);
  masks("cmpgt", 0, 0, 1);
  masks("cmpge", 0, 1, 1);
  apply('a', "f32cmpne", 1, {f(NAN), f(NAN)}, {-1u});
  apply('a', "f32cmpge", 1, {f(NAN), f(1)}, {0});
  apply('a', "f32max", 1, {f(NAN), f(1)}, {f(1)});
  apply('a', "f32mul", 1, {f(0x1p-126), f(0.5)}, {0});
  apply('a', "f16v2mul", 1, {h(0x1p-14, 4096), h(0.5, -4096)}, {0xFBFF0200});
  expect('a', "f32v2sub $ap2, $a0:B, $ap1", {f(9), 0, f(1), f(2)},
         {f(8), f(7)});
  expect('a', "f16v4mul $ap2, $a0:BU, $ap1; f16v2add $a6, $a0:BL, $a2",
         {h(1, 2), 0, h(1, 2), h(3, 4)}, {h(2, 4), h(6, 8), h(2, 3)});
  expect('a', "f32v2clamp $ap2, $ap0, $ap1; f32clamp $a6, $a15, $ap1",
         {f(-5), f(5), f(-1), f(2)}, {f(-1), f(2), 0});
  expect('a', "f16v4clamp $ap2, $ap0, $a2; f16v2clamp $a6, $a0, $a2",
         {h(-5, 5), h(1, 3), h(-1, 2)}, {h(-1, 2), h(1, 2), h(-1, 2)});
  apply('a', "f16v2sum", 1, {h(2048, 1)}, {f(2049)});
  apply('a', "f16v4sum", 2, {h(1, 2), h(3, 4)}, {f(3), f(7)});
  apply('a', "f16v2maxc", 1, {h(1, 2)}, {h(2, 2)});
  apply('a', "f16v4maxc", 2, {h(1, 2), h(4, 3)}, {h(2, 4)});
}

void Checker::checkFunctions() {
  apply('a', "f32div", 1, {f(1), f(3)}, {f(1.0f / 3)}, 3);
  for (auto [mnemonic, expected, turns] : {std::tuple{"f32sqrt", 2.0, 5},
                                           {"f32oox", 0.25, 3},
                                           {"f32oorx", 0.5, 4},
                                           {"f32exp", 54.598150033, 3},
                                           {"f32exp2", 16, 3},
                                           {"f32ln", 1.386294361, 6},
                                           {"f32log2", 2, 6},
                                           {"f32tanh", 0.9993292997, 5},
                                           {"f32sigm", 0.98201379, 5}})
    apply('a', mnemonic, 1, {f(4)}, {f(expected)}, turns);
  for (auto [mnemonic, expected, turns] :
       {std::tuple{"f16v2exp", 0x47644170u, 2},
        {"f16v2exp2", h(2, 4), 2},
        {"f16v2ln", 0x398C0000, 2},
        {"f16v2log2", h(0, 1), 2},
        {"f16v2tanh", 0x3BB63A18, 1},
        {"f16v2sigm", 0x3B0C39D9, 2}})
    apply('a', mnemonic, 1, {h(1, 2)}, {expected}, turns);
}

void Checker::checkConversions() {
  apply('a', "f16tof32", 1, {h(1, 2)}, {f(1)});
  apply('a', "f16v2tof32", 1, {1 | h(0, 2)}, {f(0x1p-24), f(2)});
  apply('a', "f32tof16", 1, {f(2049)}, {h(2048, 2048)});
  apply('a', "f32v2tof16", 2, {f(2051), f(1e6)}, {h(2052, 65504)});
  apply('a', "f32v4tof16", 4, {f(1), f(2), f(3), f(4)}, {h(1, 2), h(3, 4)});
  apply('a', "f32fromi32", 1, {-1u}, {f(-1)});
  apply('a', "f32fromui32", 1, {-1u}, {f(0x1p32)});
  apply('a', "f32toi32", 1, {f(-1.75)}, {-2u});
  apply('a', "f32toui32", 1, {f(3e9)}, {3000000000});
  for (auto [mode, up, down] :
       {std::tuple{0, 2, -2}, {1, 3, -1}, {2, 2, -2}, {3, 2, -1}, {4, 3, -2}})
    expect('a', formatv("f32int $a4, $a0, {0}; f32int $a5, $a1, {0}", mode),
           {f(2.5), f(-1.5)}, {f(up), f(down)});
}

void Checker::checkAccumulators() {
  // Runs an instruction twice, and reads four sums from `first` on.
  auto twice = [&](const std::string &text, const Values &inputs,
                   std::array<float, 4> sums, unsigned first = 0) {
    std::string program = "setzi $a4, 8; uput 1, $a4;" + text + ";" + text;
    for (unsigned drained = 0; drained <= first; drained += 4)
      program += "; f32v2gina $ap2, $azeros, 0; f32v2gina $ap3, $azeros, 0";
    expect('a', program, inputs,
           {f(sums[0]), f(sums[1]), f(sums[2]), f(sums[3])});
  };
  Values singles = {f(1), f(-2), f(3), f(4)};
  Values halves = {h(1, -2), h(3, 4), h(5, -6), h(7, 8)};
  twice("f32mac $a1, $a2", singles, {-12, 0, 0, 0});
  twice("f32v2mac $ap0, $ap1", singles, {6, -16, 0, 0});
  twice("f16v2cmac $a0, $a1", halves, {-10, 0, 0, 0});
  twice("f16v4cmac $ap0, $ap1", halves, {34, 106, 0, 0});
  twice("f32v4acc $aq0", singles, {2, -4, 6, 8});
  twice("f32v4absacc $aq0", singles, {2, 4, 6, 8});
  twice("f32v4sqacc $aq0", singles, {2, 8, 18, 32});
  twice("f16v4acc $ap0", halves, {2, -4, 6, 8});
  twice("f16v4absacc $ap0", halves, {2, 4, 6, 8});
  twice("f16v8acc $aq0", halves, {10, -12, 14, 16}, 4);
  twice("f16v8absacc $aq0", halves, {10, 12, 14, 16}, 4);
  twice("f16v8sqacc $aq0", halves, {50, 72, 98, 128}, 4);
  twice("f16v2gina $a15, $a0, 0", halves, {1, -2, 1, -2}, 4);
}

TEST(IPUInstructions, EveryOneComputesItsResult) {
  Checker checker;
  checker.checkIntegers();
  checker.checkBits();
  checker.checkMemory();
  checker.checkControl();
  checker.checkArithmetic();
  checker.checkFunctions();
  checker.checkConversions();
  checker.checkAccumulators();
  // A worker's `put` reaches no register that is modelled.
  checker.tested.insert("put");
  for (llvm::StringRef mnemonic : getMnemonics())
    EXPECT_TRUE(checker.tested.contains(mnemonic)) << mnemonic.str();
}
