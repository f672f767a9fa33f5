//===- ExecutableTest.cpp - Compiled host code ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/Executable.h"

#include "Conversion/GPUForm.h"
#include "Target/Signatures.h"
#include "tile/InitAll.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Regex.h"
#include "gtest/gtest.h"

#include <set>

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::runtime;

namespace {

using Words = std::vector<uint64_t>;

/// Records the one 64-bit argument of each launch. Its memory is one word.
struct RecordingDevice : Device {
  struct Module : LoadedModule {
    explicit Module(RecordingDevice &device) : device(device) {}
    Status launch(uint32_t, std::array<uint32_t, 3>, void **arguments,
                  Stream) override {
      if (device.launches.size() == device.maxLaunches)
        return {StatusCode::DeviceError, "too many launches"};
      device.launches.push_back(*static_cast<uint64_t *>(arguments[0]));
      return {};
    }
    RecordingDevice &device;
  };

  std::string getDescription() const override { return "recorder"; }
  Status load(std::string_view, const std::vector<KernelInfo> &,
              std::unique_ptr<LoadedModule> &module) override {
    module = std::make_unique<Module>(*this);
    return {};
  }
  Status allocate(uint64_t bytes, Stream, DeviceAddress &address) override {
    allocatedBytes.push_back(bytes);
    address = 256 * allocatedBytes.size();
    live.insert(address);
    return {};
  }
  Status deallocate(DeviceAddress address, Stream) override {
    EXPECT_EQ(live.erase(address), 1u);
    return {};
  }
  Status copyToDevice(DeviceAddress, const void *source, uint64_t bytes,
                      Stream) override {
    memcpy(&memory, source, bytes);
    return {};
  }
  Status copyToHost(void *target, DeviceAddress, uint64_t bytes,
                    Stream) override {
    memcpy(target, &memory, bytes);
    return {};
  }
  Status synchronize(Stream) override { return {}; }

  Words launches, allocatedBytes;
  size_t maxLaunches = SIZE_MAX;
  std::set<DeviceAddress> live;
  uint32_t memory = 0xdeadbeef;
};

class ExecutableTest : public testing::Test {
protected:
  /// In `body`, "PROBE %x : T" launches a kernel on an index, an i64, an f64 or
  /// a `!buffer`. %c0 and %c1 are indices.
  void compile(const std::string &arguments, std::string body,
               const std::vector<std::string> &assertions = {}) {
    llvm::Regex probe("PROBE (%[a-z0-9#]+) : (!?)([a-z0-9]+)");
    while (probe.match(body))
      body =
          probe.sub("gpu.launch_func @tile__kernels::@\\3 blocks in (%c1, "
                    "%c1, %c1) threads in (%c1, %c1, %c1) args(\\1 : \\2\\3)",
                    body);
    DialectRegistry registry;
    registerTileDialects(registry);
    MLIRContext context(registry, MLIRContext::Threading::DISABLED);
    CompiledProgram program;
    program.host = parseSourceString<ModuleOp>(R"(
      !buffer = memref<?xf32, strided<[1], offset: ?>>
      module attributes {gpu.container_module} {
        gpu.module @tile__kernels {
          gpu.func @index(%x: index) kernel { gpu.return }
          gpu.func @i64(%x: i64) kernel { gpu.return }
          gpu.func @f64(%x: f64) kernel { gpu.return }
          gpu.func @buffer(%x: !buffer) kernel { gpu.return }
        }
        func.func @f()" + arguments + R"() attributes {tile.entry} {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          )" + body + "\nreturn\n}}",
                                               &context);
    ASSERT_TRUE(program.host);
    auto entry = program.host->lookupSymbol<func::FuncOp>("f");
    program.entries = {{"f", entry.getFunctionType()}};
    program.interface.entries = {getSignature(entry)};
    program.kernels = {{"index"}, {"i64"}, {"f64"}, {"buffer"}};
    program.deviceAssertions = assertions;
    load(program);
  }

  void load(const CompiledProgram &program) {
    auto created = Executable::create(program);
    ASSERT_TRUE(succeeded(created));
    executable = std::move(*created);
    ASSERT_FALSE(executable->load(device, "").failed());
  }

  /// Returns what was probed.
  Words run(const Words &parameters) {
    device.launches.clear();
    Status status = executable->call("f", parameters);
    EXPECT_FALSE(status.failed()) << status.message;
    return device.launches;
  }

  /// Returns the message.
  std::string fail(const Words &parameters, StatusCode code) {
    device.launches.clear();
    Status status = executable->call("f", parameters);
    EXPECT_EQ(status.code, code) << status.message;
    return status.message;
  }

  RecordingDevice device;
  std::unique_ptr<Executable> executable;
};

constexpr uint64_t minus(uint64_t value) { return -value; }

/// Probes the address of the first element of %m, then its sizes and strides.
std::string describeMatrix(const std::string &type) {
  return "%base, %offset, %d:4 = memref.extract_strided_metadata %m : " + type +
         R"( -> memref<f32>, index, index, index, index, index
    %flat = memref.reinterpret_cast %base to offset: [%offset], sizes: [%c1],
        strides: [1] : memref<f32> to !buffer
    PROBE %flat : !buffer
    PROBE %d#0 : index PROBE %d#1 : index PROBE %d#2 : index PROBE %d#3 : index
  )";
}

TEST_F(ExecutableTest, TakesPointerThenDynamicSizesThenDynamicStrides) {
  struct Case {
    std::string type;
    Words parameters, expected;
  };
  for (const Case &test : std::initializer_list<Case>{
           {"memref<3x5xf32>", {64}, {64, 3, 5, 5, 1}},
           {"memref<?x?xf32>", {64, 3, 5}, {64, 3, 5, 5, 1}},
           {"memref<3x?xf32, strided<[?, 2], offset: 7>>",
            {64, 5, 11},
            {64, 3, 5, 11, 2}},
           {"memref<?x?xf32, strided<[?, ?], offset: ?>>",
            {64, 3, 5, minus(1), 0},
            {64, 3, 5, minus(1), 0}},
       }) {
    compile("%m: " + test.type, describeMatrix(test.type));
    EXPECT_EQ(run(test.parameters), test.expected) << test.type;
  }
}

TEST_F(ExecutableTest, RefusesImpossibleMemRefs) {
  compile("%n: index, %m: memref<?x4x?xf32>", "PROBE %n : index");
  constexpr uint64_t kMax = kMaxMemRefSize;
  constexpr auto kInvalid = StatusCode::InvalidArgument;
  EXPECT_EQ(fail({7, 64, 1, minus(3)}, kInvalid),
            "size 2 of argument 1 of @f must be between 0 and "
            "281474976710656, but is -3");
  fail({7, 64, kMax + 1, 0}, kInvalid);
  EXPECT_EQ(
      fail({7, 66, 1, 1}, kInvalid),
      "the address of argument 1 of @f must be a multiple of 4, but is 66");
  fail({7, 0, 1, 1}, kInvalid);
  EXPECT_EQ(device.launches, Words{});
  EXPECT_EQ(run({7, 0, kMax, 0}), Words{7});
  EXPECT_EQ(fail({7, 64}, kInvalid), "@f takes 4 parameters, but got 2");
  EXPECT_EQ(executable->call("g", {}).code, kInvalid);
}

TEST_F(ExecutableTest, ReadsOnlyTheLowBitsOfAScalar) {
  compile("%a: i1, %b: i13, %c: f16, %d: bf16", R"(
    %0 = arith.extui %a : i1 to i64    PROBE %0 : i64
    %1 = arith.extsi %b : i13 to i64   PROBE %1 : i64
    %2 = arith.extf %c : f16 to f64    PROBE %2 : f64
    %3 = arith.extf %d : bf16 to f64   PROBE %3 : f64)");
  EXPECT_EQ(run({0xfe, 0x5ffe, 0xff3e00, 0xffc020}),
            (Words{0, minus(2), std::bit_cast<uint64_t>(1.5),
                   std::bit_cast<uint64_t>(-2.5)}));
}

TEST_F(ExecutableTest, DividesWithoutTrapping) {
  std::string body;
  for (std::string op : {"divsi", "remsi", "ceildivsi", "floordivsi", "divui",
                         "remui", "ceildivui"})
    body +=
        llvm::formatv("%{0} = arith.{0} %a, %b : i64 PROBE %{0} : i64\n", op);
  compile("%a: i64, %b: i64", body);
  EXPECT_EQ(run({11, 5}), (Words{2, 1, 3, 2, 2, 1, 3}));
  EXPECT_EQ(run({11, minus(5)}),
            (Words{minus(2), 1, minus(2), minus(3), 0, 11, 1}));
  EXPECT_EQ(run({11, 0}).size(), 7u);
  EXPECT_EQ(run({uint64_t{1} << 63, minus(1)}).size(), 7u);
}

TEST_F(ExecutableTest, PassesMemRefsThroughControlFlow) {
  compile("%a: !buffer, %b: !buffer, %n: index, %swap: i1", R"(
    %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b)
        -> (!buffer, !buffer) {
      scf.yield %y, %x : !buffer, !buffer
    }
    %m = arith.select %swap, %r#1, %r#0 : !buffer
    %size = memref.dim %m, %c0 : !buffer
    PROBE %m : !buffer  PROBE %size : index)");
  EXPECT_EQ(run({64, 3, 128, 5, 3, 0}), (Words{128, 5}));
  EXPECT_EQ(run({64, 3, 128, 5, 3, 1}), (Words{64, 3}));
}

TEST_F(ExecutableTest, NeedsNoStackPerTrip) {
  compile("%m: memref<?x7xf32>, %n: index", R"(
    scf.for %i = %c0 to %n step %c1 {
      %dimension = arith.andi %i, %c1 : index
      %size = memref.dim %m, %dimension : memref<?x7xf32>
      PROBE %size : index
    })");
  EXPECT_EQ(run({64, 3, 3}), (Words{3, 7, 3}));
  EXPECT_EQ(run({64, 3, 1'000'000}).size(), 1'000'000u);
}

TEST_F(ExecutableTest, ReturnsAtOnceAndFreesOnFailure) {
  compile("%n: index, %bad: index", R"(
    %forgotten = gpu.alloc (%n) : memref<?x3xi16>
    scf.for %i = %c0 to %n step %c1 {
      %scratch = gpu.alloc (%i) : memref<?xindex>
      %late = arith.cmpi sgt, %i, %c0 : index
      scf.if %late {
        %fine = arith.cmpi ne, %i, %bad : index
        cf.assert %fine, "100%s \"bad\"\00!"
      }
      PROBE %i : index
      gpu.dealloc %scratch : memref<?xindex>
    })");
  EXPECT_EQ(run({3, 9}), (Words{0, 1, 2}));
  EXPECT_EQ(device.allocatedBytes, (Words{18, 1, 8, 16}));
  EXPECT_TRUE(device.live.empty());

  EXPECT_EQ(fail({5, 2}, StatusCode::AssertionFailed),
            std::string("100%s \"bad\"\0!", 13));
  EXPECT_EQ(device.launches, (Words{0, 1}));
  EXPECT_TRUE(device.live.empty());

  device.maxLaunches = 1;
  EXPECT_EQ(fail({5, 2}, StatusCode::DeviceError), "too many launches");
  EXPECT_TRUE(device.live.empty());
}

TEST_F(ExecutableTest, AllocatesTheTemporariesOfALoopOnce) {
  DialectRegistry registry;
  registerTileDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  OwningOpRef<ModuleOp> source = parseSourceString<ModuleOp>(R"(
    func.func private @temporary(%n: index) {
      %m = memref.alloc(%n) : memref<?xindex>
      tile.launch (%i) in (%n) { tile.store %i, %m[%i] : index, memref<?xindex> }
      memref.dealloc %m : memref<?xindex>
      return
    }
    func.func @f(%n: index, %trips: index) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      scf.for %k = %c0 to %trips step %c1 {
        func.call @temporary(%n) : (index) -> ()
        func.call @temporary(%n) : (index) -> ()
      }
      return
    })",
                                                             &context);
  FailureOr<CompiledProgram> program =
      compileProgram(*source, {.chip = "sm_90"});
  ASSERT_TRUE(succeeded(program));
  load(*program);

  EXPECT_EQ(run({10, 50}).size(), 100u);
  EXPECT_EQ(device.allocatedBytes, Words{80});
  // An empty buffer takes one byte.
  EXPECT_EQ(run({uint64_t{1} << 40, 0}).size(), 0u);
  EXPECT_EQ(device.allocatedBytes, (Words{80, 1}));
  EXPECT_TRUE(device.live.empty());
}

TEST_F(ExecutableTest, RefusesAnAllocationWhoseSizeOverflows) {
  compile("%a: index, %b: index, %c: index",
          "%m = gpu.alloc (%a, %b, %c) : memref<?x?x?xf32>");
  constexpr uint64_t kLarge = uint64_t{1} << 32;
  fail({kLarge, kLarge, 1}, StatusCode::OutOfMemory);
  run({kLarge, kLarge, 0});
  EXPECT_EQ(device.allocatedBytes, Words{1});
}

TEST_F(ExecutableTest, RefusesToFreeWhatItDoesNotOwn) {
  compile("%argument: memref<4xf32>, %which: i1", R"(
    %own = gpu.alloc () : memref<4xf32>
    gpu.dealloc %own : memref<4xf32>
    %m = arith.select %which, %argument, %own : memref<4xf32>
    gpu.dealloc %m : memref<4xf32>)");
  fail({64, 0}, StatusCode::InvalidArgument);
  fail({64, 1}, StatusCode::InvalidArgument);
}

TEST_F(ExecutableTest, ReportsADeviceAssertionOnce) {
  compile("", "", {"first", "second"});
  EXPECT_FALSE(executable->checkStatus().failed());
  device.memory = encodeAssertion(1);
  Status status = executable->checkStatus();
  EXPECT_EQ(status.code, StatusCode::AssertionFailed);
  EXPECT_EQ(status.message, "second");
  EXPECT_FALSE(executable->checkStatus().failed());
  device.memory = encodeAssertion(2);
  EXPECT_EQ(executable->checkStatus().code, StatusCode::DeviceError);
}

} // namespace
