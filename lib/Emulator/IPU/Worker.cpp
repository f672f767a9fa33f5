//===- Worker.cpp - Runs one worker until it exits ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/Worker.h"

#include "Emulator/IPU/FloatUnit.h"
#include "Emulator/IPU/Syntax.h"

#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <cstring>

using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;
using llvm::formatv;

static_assert(std::endian::native == std::endian::little,
              "tile memory is copied to and from registers as it is");

/// Stands for bits that the machine leaves unspecified.
static constexpr uint32_t kJunk = 0xA5A5A5A0;
static constexpr uint32_t kMaxRepeats = 65535;

// Control registers of the main slot, and of the aux slot.
static constexpr uint32_t kWorkerStatus = 1, kCountLow = 96;
static constexpr uint32_t kFloatClear = 1, kFloatControl = 2,
                          kTemporaryStorage = 8;
/// The bit of `kFloatClear` that clears the accumulators.
static constexpr uint32_t kClearAccumulators = 8;

namespace {
class Worker {
public:
  Worker(const Image &image, TileMemory &memory, unsigned number,
         uint32_t state)
      : image(image), memory(memory), number(number) {
    registers[kWorkerBase] = memory.getStackTop(number);
    registers[kVertexBase] = state;
  }

  llvm::Expected<WorkerResult> run(uint32_t entry);

private:
  void issue(const IssueGroup &group);
  /// Computes what goes to the first operand.
  Words compute(const DecodedInstruction &instruction);
  void access(const DecodedInstruction &instruction);
  void control(const DecodedInstruction &instruction);
  uint32_t getControlRegister(Slot slot, uint32_t index);
  void putControlRegister(Slot slot, uint32_t index, uint32_t value);

  Words read(const Operand &operand) const;
  uint32_t readWord(const Operand &operand) const {
    return operand.kind == Operand::Kind::Immediate ? operand.value
                                                    : registers[operand.value];
  }
  void write(const Operand &operand, const Words &words);

  const Image &image;
  TileMemory &memory;
  unsigned number;

  uint32_t registers[32] = {};
  /// One bit for each register.
  uint32_t defined = kZeroRegisters | 1u << kWorkerBase | 1u << kVertexBase;
  FloatUnit floatUnit;
  std::optional<uint32_t> temporaryStorage;

  /// The address of the group after the one that is being issued.
  uint32_t next = 0;
  uint32_t repeatStart = 0, repeatEnd = 0, repeatsLeft = 0;
  bool hasExited = false;
  WorkerResult result;
  /// Continues "worker N".
  std::string problem;
};
} // namespace

Words Worker::read(const Operand &operand) const {
  uint32_t first = readWord(operand);
  switch (operand.kind) {
  case Operand::Kind::Immediate:
    return {first};
  case Operand::Kind::Registers: {
    Words words{};
    std::memcpy(&words, &registers[operand.value], size_t{4} * operand.words);
    return words;
  }
  case Operand::Kind::Broadcast:
    break;
  case Operand::Kind::BroadcastLower:
    first = (first & 0xFFFF) * 0x10001;
    break;
  case Operand::Kind::BroadcastUpper:
    first = (first >> 16) * 0x10001;
    break;
  }
  return {first, first};
}

void Worker::write(const Operand &operand, const Words &words) {
  for (unsigned i = 0; i < operand.words; ++i)
    if (!(kZeroRegisters >> (operand.value + i) & 1))
      registers[operand.value + i] = words[i];
}

static uint32_t computeWord(Opcode opcode, uint32_t a, uint32_t b) {
  using enum Opcode;
  auto signedA = static_cast<int32_t>(a), signedB = static_cast<int32_t>(b);
  switch (opcode) {
    // clang-format off
  case Move:              return a;
  case Add:               return a + b;
  case Sub:               return a - b;
  case Mul:               return a * b;
  case Min:               return std::min(signedA, signedB);
  case Max:               return std::max(signedA, signedB);
  case Abs:               return signedA < 0 ? -a : a;
  case CountLeadingZeros: return std::countl_zero(a);
  case CountOnes:         return std::popcount(a);
  case And:               return a & b;
  case AndNot:            return a & ~b;
  case Or:                return a | b;
  case Xor:               return a ^ b;
  case Xnor:              return ~(a ^ b);
  case Not:               return ~a;
  case ShiftLeft:         return b < 32 ? a << b : kJunk;
  case ShiftRight:        return b < 32 ? a >> b : kJunk;
  case ShiftRightSigned:  return b < 32 ? signedA >> b : kJunk;
  case Equal:             return a == b;
  case NotEqual:          return a != b;
  case LessSigned:        return signedA < signedB;
  case LessUnsigned:      return a < b;
  case LowHalves:         return (a & 0xFFFF) | b << 16;
  case HighHalves:        return a >> 16 | (b & 0xFFFF0000);
  case RollHalves:        return a >> 16 | b << 16;
  case SwapHalves:        return std::rotl(a, 16);
  // clang-format on
  default:
    llvm_unreachable("not an operation on words");
  }
}

static Words computePair(Opcode opcode, const Words &a, const Words &b) {
  switch (opcode) {
  case Opcode::LowHalves:
    return {a[0], b[0]};
  case Opcode::HighHalves:
    return {a[1], b[1]};
  case Opcode::RollHalves:
    return {a[1], b[0]};
  default:
    return {computeWord(opcode, a[0], b[0]), computeWord(opcode, a[1], b[1])};
  }
}

uint32_t Worker::getControlRegister(Slot slot, uint32_t index) {
  if (slot == Slot::Main && index == kWorkerStatus)
    return kJunk | number;
  if (slot == Slot::Main && index == kCountLow)
    return result.turns * kClocksPerTurn + number;
  if (slot == Slot::Aux && index == kFloatControl)
    return 0;
  if (slot == Slot::Aux && index == kTemporaryStorage && temporaryStorage)
    return *temporaryStorage;
  problem = formatv("reads control register {0}, which is undefined or not "
                    "modelled",
                    index);
  return 0;
}

void Worker::putControlRegister(Slot slot, uint32_t index, uint32_t value) {
  bool isAux = slot == Slot::Aux;
  if (isAux && index == kFloatClear) {
    if (value & kClearAccumulators)
      floatUnit.clearAccumulators();
  } else if (isAux && index == kTemporaryStorage) {
    temporaryStorage = value;
  } else if (!isAux || index != kFloatControl || value != 0) {
    problem = formatv("sets control register {0} to {1}, which is not modelled",
                      index, value);
  }
}

Words Worker::compute(const DecodedInstruction &instruction) {
  const InstructionForm &form = *instruction.form;
  const Operand *operands = instruction.operands.data();
  switch (form.opcode) {
  case Opcode::Nop:
    return {};
  case Opcode::MoveIfNonZero:
    return {readWord(operands[readWord(operands[1]) ? 2 : 0])};
  case Opcode::Get:
    return {getControlRegister(form.slot, operands[1].value)};
  case Opcode::Put:
    putControlRegister(form.slot, operands[0].value, readWord(operands[1]));
    return {};
  default:
    break;
  }
  const Operand *sources = operands + (instruction.writes != 0);
  if (form.opcode >= Opcode::FAdd) {
    std::optional<Words> words =
        floatUnit.execute(form, read(sources[0]), read(sources[1]),
                          instruction.writes & ~kZeroRegisters);
    if (!words)
      problem = floatUnit.problem;
    return words.value_or(Words{});
  }
  if (operands[0].words == 2)
    return computePair(form.opcode, read(sources[0]), read(sources[1]));
  return {computeWord(form.opcode, readWord(sources[0]), readWord(sources[1]))};
}

void Worker::access(const DecodedInstruction &instruction) {
  const InstructionForm &form = *instruction.form;
  const Operand *operands = instruction.operands.data();
  // The delta is last but one; `stm32` has nothing before it.
  size_t last = form.operands.size() - 1;
  const Operand &delta = operands[last - 1];
  bool isStepped = form.operands[last - 1].isStepped;
  uint32_t distance = readWord(operands[last]) * form.bytes;
  uint32_t address = (last == 3 ? readWord(operands[1]) : 0) + readWord(delta) +
                     (isStepped ? 0 : distance);

  bool isStore = form.opcode == Opcode::Store;
  if (const char *fault = memory.check(number, address, form.bytes, isStore)) {
    problem = formatv("{0} {1} bytes at {2:x}, which {3}",
                      isStore ? "stores" : "loads", unsigned{form.bytes},
                      address, fault);
    return;
  }
  Words words{};
  if (isStore) {
    words = read(operands[0]);
    std::memcpy(memory.getData(address), &words, form.bytes);
  } else {
    std::memcpy(&words, memory.getData(address), form.bytes);
    if (form.opcode == Opcode::LoadSigned)
      words[0] = llvm::SignExtend32(words[0], 8 * form.bytes);
    if (form.opcode == Opcode::LoadBroadcast)
      words[0] *= 0x10001;
    write(operands[0], words);
  }
  if (isStepped)
    write(delta, {readWord(delta) + distance});
}

void Worker::control(const DecodedInstruction &instruction) {
  using enum Opcode;
  const Operand *operands = instruction.operands.data();
  uint32_t value = readWord(operands[0]);
  auto branchIf = [&](bool isTaken) {
    if (isTaken)
      next = operands[1].value;
  };
  switch (Opcode opcode = instruction.form->opcode) {
  case Jump:
    next = value;
    return;
  case Call:
    write(operands[0], {next});
    return branchIf(true);
  case BranchIfZero:
  case BranchIfNonZero:
    return branchIf((value == 0) == (opcode == BranchIfZero));
  case BranchIfNegative:
  case BranchIfNonNegative:
    return branchIf((value >> 31) == (opcode == BranchIfNegative));
  case BranchAndDecrement:
    write(operands[0], {value - (value != 0)});
    return branchIf(value != 0);
  case Repeat:
    if (value > kMaxRepeats)
      problem = formatv("repeats {0} times, but rpt counts up to {1}", value,
                        kMaxRepeats);
    repeatStart = next;
    repeatEnd = next + 8 * (operands[1].value + 1);
    repeatsLeft = value - (value != 0);
    next = value ? repeatStart : repeatEnd;
    return;
  case ExitIfZero:
  case ExitIfNonZero:
    hasExited = true;
    result.status = (value == 0) == (opcode == ExitIfZero);
    return;
  default:
    llvm_unreachable("not a change of control");
  }
}

void Worker::issue(const IssueGroup &group) {
  const DecodedInstruction &main = group.main, &aux = group.aux;
  if (uint32_t undefined = (main.reads | aux.reads) & ~defined) {
    problem = "reads " + getRegisterName(std::countr_zero(undefined)) +
              ", which is undefined";
    return;
  }
  // Both slots read before either writes.
  Words auxResult = aux.form ? compute(aux) : Words{};
  if (main.form) {
    Opcode opcode = main.form->opcode;
    if (Opcode::Load <= opcode && opcode <= Opcode::Store)
      access(main);
    else if (Opcode::Jump <= opcode && opcode < Opcode::Get)
      control(main);
    else if (Words words = compute(main); main.writes)
      write(main.operands[0], words);
  }
  if (aux.writes)
    write(aux.operands[0], auxResult);
  // `$m14` stays unspecified.
  defined |= (main.writes | aux.writes) & ~(1u << 14);
  ++result.issueGroups;
  result.turns += group.turns;
}

llvm::Expected<WorkerResult> Worker::run(uint32_t entry) {
  unsigned line = 0;
  for (next = entry; !hasExited && problem.empty();) {
    const IssueGroup *group = image.findGroup(next);
    if (!group) {
      problem = formatv("goes on at {0:x}, where no instruction starts", next);
      break;
    }
    line = group->line;
    next += group->bytes;
    issue(*group);
    if (repeatsLeft && next == repeatEnd) {
      --repeatsLeft;
      next = repeatStart;
    }
  }
  if (!problem.empty())
    return image.createError(line, formatv("worker {0} {1}", number, problem));
  return result;
}

llvm::Expected<WorkerResult> sim::runWorker(const Image &image,
                                            TileMemory &memory, unsigned number,
                                            uint32_t entry, uint32_t state) {
  return Worker(image, memory, number, state).run(entry);
}

llvm::Expected<PhaseResult> sim::runPhase(const Image &image,
                                          TileMemory &memory, unsigned workers,
                                          uint32_t entry, uint32_t state) {
  memory.synchronize();
  PhaseResult phase{.status = true};
  for (unsigned number : llvm::seq(workers)) {
    llvm::Expected<WorkerResult> worker =
        runWorker(image, memory, number, entry, state);
    if (!worker)
      return worker.takeError();
    phase.turns = std::max(phase.turns, worker->turns);
    phase.status &= worker->status;
  }
  return phase;
}
