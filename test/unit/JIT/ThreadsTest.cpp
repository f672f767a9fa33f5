//===- ThreadsTest.cpp - Threads that compile and launch at once ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile-c/JIT.h"

#include "mlir/CAPI/Support.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

#include "gtest/gtest.h"

#include <barrier>
#include <dlfcn.h>
#include <mutex>
#include <thread>

using llvm::StringRef;

namespace {

constexpr int kNumThreads = 4;

/// `@add` adds a number, by way of a temporary, to the sum of a tile whose size
/// is the format's argument. `@check` has an assertion on the device.
constexpr char kProgram[] = R"(
!tile = tensor<{0}xi32>
func.func @add(%x: memref<?xi32>, %number: i32) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %staged = memref.alloc() : memref<1xi32>
  tile.launch (%i) in (%c1) {{
    tile.store %number, %staged[%c0] : i32, memref<1xi32>
  }
  tile.launch (%i) in (%c1) {{
    %all = tile.load %x[%c0] : memref<?xi32> -> !tile
    %sum = tile.reduce add %all axis 0 : !tile -> i32
    %more = tile.load %staged[%c0] : memref<1xi32> -> i32
    %total = arith.addi %sum, %more : i32
    tile.store %total, %x[%c0] : i32, memref<?xi32>
  }
  return
}
func.func @check(%number: i32) {{
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  tile.launch (%i) in (%c1) {{
    %fine = arith.cmpi sge, %number, %zero : i32
    cf.assert %fine, "negative"
  }
  return
})";
enum Entry { Add, Check };

/// Calls `work(number)` on each of the threads, which start together.
void runAtOnce(llvm::function_ref<void(int)> work) {
  std::barrier start(kNumThreads);
  std::array<std::jthread, kNumThreads> threads;
  for (auto [number, thread] : llvm::enumerate(threads))
    thread = std::jthread([&, number = number] {
      start.arrive_and_wait();
      work(number);
    });
}

void append(MlirStringRef text, void *output) {
  *static_cast<std::string *>(output) += unwrap(text);
}

struct Job {
  StringRef target;
  /// A kind of output; or else a bundle, for the emulator if `emulates`.
  StringRef kind;
  bool emulates = false;
  int tileSize = 16;
};

/// A context, which serves one thread at a time.
class Compiler {
public:
  Compiler() {
    MlirDialectRegistry registry = mlirDialectRegistryCreate();
    mlirTileRegisterDialects(registry);
    context =
        mlirContextCreateWithRegistry(registry, /*threadingEnabled=*/false);
    mlirDialectRegistryDestroy(registry);
  }
  Compiler(const Compiler &) = delete;
  ~Compiler() { mlirContextDestroy(context); }

  /// Returns nothing after an error.
  std::string compile(const Job &job) {
    std::scoped_lock lock(mutex);
    std::string source = llvm::formatv(kProgram, job.tileSize), output;
    MlirModule module = mlirTileModuleCreateParse(
        context, wrap(StringRef(source)), wrap(StringRef("threads.mlir")));
    MlirTileOptions options = mlirTileOptionsCreate(wrap(job.target));
    if (job.kind.empty()) {
      MlirTileDevice device;
      mlirTileDeviceFind(wrap(job.target), job.emulates, &device);
      mlirTileBundleBuild(module, device, options, append, &output);
      mlirTileDeviceDestroy(device);
    } else {
      MlirTileCompilation compilation = mlirTileCompile(module, options);
      if (job.kind == "library")
        mlirTileCompilationEmitLibrary(compilation, wrap(StringRef("libt.so")),
                                       append, append, &output);
      else
        mlirTileCompilationEmit(compilation, wrap(job.kind), append, &output);
      mlirTileCompilationDestroy(compilation);
    }
    mlirTileOptionsDestroy(options);
    mlirModuleDestroy(module);
    return output;
  }

private:
  MlirContext context;
  std::mutex mutex;
};

TEST(Threads, CompileWhatOneThreadDoes) {
  std::vector<Job> jobs = {{"sm_90", "ptx"},    {"gfx1100", "hsaco"},
                           {"vulkan", "spirv"}, {"apple", "msl"},
                           {"ipu2", "poplar"},  {"sm_80", "library"}};
  for (StringRef target : {"reference", "sm_90", "gfx942", "vulkan", "apple"})
    jobs.push_back({.target = target, .emulates = true, .tileSize = 100});

  // Two threads take each job at about the same time: one in a new context, and
  // one in a context that has served other threads and targets.
  std::array<Compiler, 2> shared;
  std::vector<std::array<std::string, 2>> outputs(jobs.size());
  runAtOnce([&](int number) {
    bool shares = number % 2;
    for (size_t job = number / 2; job < jobs.size(); job += kNumThreads / 2)
      outputs[job][shares] = shares ? shared[job / 2 % 2].compile(jobs[job])
                                    : Compiler().compile(jobs[job]);
  });
  for (auto [job, both] : llvm::zip_equal(jobs, outputs)) {
    std::string alone = Compiler().compile(job);
    EXPECT_NE(alone.find("check"), std::string::npos) << job.target.str();
    for (const std::string &output : both)
      EXPECT_TRUE(output == alone) << job.target.str() << " " << job.kind.str();
  }
}

/// Has a bundle for a device; where that needs a driver, the mock's.
class LaunchingThreads : public testing::TestWithParam<Job> {
protected:
  void SetUp() override {
    Job job = GetParam();
    if (!job.emulates) {
      driver = dlopen(isCuda() ? MOCK_CUDA : MOCK_HIP, RTLD_NOW);
      ASSERT_TRUE(driver) << dlerror();
      llvm::SmallString<128> path;
      int file = 0;
      ASSERT_FALSE(
          llvm::sys::fs::createTemporaryFile("kernels", "ll", file, path));
      kernels.setFile(path);
      llvm::raw_fd_ostream(file, /*shouldClose=*/true)
          << Compiler().compile({job.target, "llvm"});
      setenv("TILE_MOCK_KERNELS", path.c_str(), /*replace=*/true);
    }
    bundle = Compiler().compile(job);
    ASSERT_EQ(mlirTileDeviceFind(wrap(job.target), job.emulates, &device),
              MlirTileOk);
    ASSERT_EQ(mlirTileDeviceWhyEmulated(device).length != 0, job.emulates);
    shared = load();
  }

  void TearDown() override {
    mlirTileRunnableDestroy(shared);
    mlirTileDeviceDestroy(device);
  }

  static bool isCuda() { return GetParam().target.starts_with("sm_"); }

  MlirTileRunnable load() const {
    MlirTileRunnable runnable;
    EXPECT_EQ(mlirTileBundleLoad(wrap(StringRef(bundle)), device, &runnable),
              MlirTileOk);
    return runnable;
  }

  static MlirTileValue toValue(int64_t number) {
    return {.kind = MlirTileSignedValue, .asSigned = number};
  }

  /// Of two elements.
  static MlirTileValue toArray(void *data, MlirTileMemoryKind memory) {
    static constexpr int64_t kSize = 2, kStride = 1;
    return {.kind = MlirTileArrayValue,
            .asArray = {.data = data,
                        .memory = {memory},
                        .element = {MlirTileSigned, 32},
                        .rank = 1,
                        .sizes = &kSize,
                        .strides = &kStride}};
  }

  /// Returns the message of a failure.
  static std::string call(MlirTileRunnable runnable, Entry entry,
                          llvm::ArrayRef<MlirTileValue> arguments,
                          void *stream = nullptr) {
    MlirTileCall call{entry, std::ssize(arguments), arguments.data(), stream};
    return mlirTileRunnableCall(runnable, &call) == MlirTileOk
               ? ""
               : unwrap(mlirTileGetMessage()).str();
  }

  void *driver = nullptr;
  llvm::FileRemover kernels;
  std::string bundle;
  MlirTileDevice device{};
  MlirTileRunnable shared{};
};

constexpr int kNumRounds = 20;

TEST_P(LaunchingThreads, GetTheirOwnValuesAndFailures) {
  runAtOnce([&](int number) {
    // The first call of all loads the kernels, while the last thread links.
    bool hasOwn = number == kNumThreads - 1;
    MlirTileRunnable runnable = hasOwn ? load() : shared;
    int32_t x[] = {0, 1000};
    for (int round = 0; round < kNumRounds; ++round) {
      EXPECT_EQ(call(runnable, Add,
                     {toArray(x, MlirTileHostMemory), toValue(number)}),
                "");
      bool fails = (round + number) % 3 == 0;
      std::string failure = call(runnable, Check, toValue(-fails));
      EXPECT_TRUE(fails ? failure.ends_with("negative") : failure.empty())
          << failure;
    }
    EXPECT_EQ(x[0], kNumRounds * (1000 + number));
    if (hasOwn)
      mlirTileRunnableDestroy(runnable);
  });
}

class ThreadsWithStreams : public LaunchingThreads {
protected:
  template <typename... Arguments>
  int callDriver(const char *cuda, const char *hip, Arguments... arguments) {
    return reinterpret_cast<int (*)(Arguments...)>(
        dlsym(driver, isCuda() ? cuda : hip))(arguments...);
  }
};

TEST_P(ThreadsWithStreams, FindTheirWorkDoneAfterAWait) {
  runAtOnce([&](int number) {
    void *context = nullptr, *stream = nullptr, *data = nullptr;
    if (isCuda()) {
      ASSERT_EQ(callDriver("cuDevicePrimaryCtxRetain", "", &context, 0), 0);
      ASSERT_EQ(callDriver("cuCtxSetCurrent", "", context), 0);
    }
    int32_t x[] = {0, 1000};
    ASSERT_EQ(callDriver("cuStreamCreate", "hipStreamCreateWithFlags", &stream,
                         /*nonBlocking=*/1),
              0);
    ASSERT_EQ(callDriver("cuMemAllocAsync", "hipMallocAsync", &data, sizeof(x),
                         stream),
              0);
    MlirTileValue array =
        toArray(data, isCuda() ? MlirTileCudaMemory : MlirTileRocmMemory);
    ASSERT_EQ(mlirTileArrayWrite(&array.asArray, stream, x), MlirTileOk);
    for (int round = 0; round < kNumRounds; ++round) {
      EXPECT_EQ(call(shared, Add, {array, toValue(number)}, stream), "");
      EXPECT_EQ(mlirTileRunnableSynchronize(shared), MlirTileOk);
      EXPECT_EQ(callDriver("cuStreamQuery", "hipStreamQuery", stream), 0);
    }
    ASSERT_EQ(mlirTileArrayRead(&array.asArray, stream, x), MlirTileOk);
    EXPECT_EQ(x[0], kNumRounds * (1000 + number));
  });
}

std::string getName(const testing::TestParamInfo<Job> &info) {
  return info.param.target.str();
}

Job emulate(StringRef target) { return {.target = target, .emulates = true}; }

INSTANTIATE_TEST_SUITE_P(OnTheCPU, LaunchingThreads,
                         testing::Values(emulate("reference"), emulate("sm_90"),
                                         emulate("vulkan"), emulate("ipu2")),
                         getName);
INSTANTIATE_TEST_SUITE_P(OnMocks, LaunchingThreads,
                         testing::Values(Job{"sm_90"}, Job{"gfx942"}), getName);
INSTANTIATE_TEST_SUITE_P(OnMocks, ThreadsWithStreams,
                         testing::Values(Job{"sm_90"}, Job{"gfx942"}), getName);

} // namespace
