//===- MSLBackend.cpp - Metal source, by way of SPIR-V --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/MSL/MSLBackend.h"

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Support/Keywords.h"
#include "Target/AIR/Launch/LaunchCode.h"
#include "Target/AIR/Lowering.h"
#include "Target/AIR/Passes.h"
#include "Target/KernelPipeline.h"
#include "Target/SPIRV/Lowering.h"
#include "Target/SPIRV/Passes.h"
#include "Target/SPIRV/SPIRVBackend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

#include <spirv_cross/spirv_cross_c.h>

using namespace mlir;
using namespace mlir::tile;

/// What a function is called if its kernel's name would not compile.
static constexpr const char *kSafeName = "tileKernel";

static constexpr StringLiteral kPrologue = R"(
#include <metal_stdlib>
#include <simd/simd.h>

#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
)";

/// The parameters are a function's name and the type of its factors.
static constexpr const char *kProductFunction =
    R"(float2 {0}({1} a0, {1} a1, {1} b0, {1} b1, float c0, float c1)
{{
    simdgroup_matrix<{1}, 8, 8> a, b;
    simdgroup_matrix<float, 8, 8> c, d;
    a.thread_elements()[0] = a0;
    a.thread_elements()[1] = a1;
    b.thread_elements()[0] = b0;
    b.thread_elements()[1] = b1;
    c.thread_elements()[0] = c0;
    c.thread_elements()[1] = c1;
    simdgroup_multiply_accumulate(d, a, b, c);
    return float2(d.thread_elements()[0], d.thread_elements()[1]);)";

/// Fills in the functions that stand for matrix products.
static std::string defineProducts(std::string source) {
  for (StringRef factor : {"Half", "Float"}) {
    std::string name = (kProductFunctionStem + factor).str();
    size_t start = source.find("float2 " + name + "(");
    if (start != std::string::npos)
      source.replace(start, source.find("\n}", start) - start,
                     llvm::formatv(kProductFunction, name, factor.lower()));
  }
  return source;
}

/// The prologue forbids contraction for the whole file. SPIRV-Cross would call
/// an unoptimised function for each op instead, and lose the sign of zero.
static void dropNoContraction(spvc_compiler compiler,
                              ArrayRef<uint32_t> words) {
  constexpr size_t kIdBoundWord = 3;
  for (SpvId id = 1; id < words[kIdBoundWord]; ++id)
    if (spvc_compiler_has_decoration(compiler, id, SpvDecorationNoContraction))
      spvc_compiler_unset_decoration(compiler, id, SpvDecorationNoContraction);
}

/// The slots of the buffers that `kernel` may change, or see changed.
static SmallVector<unsigned> findMutableSlots(gpu::GPUFuncOp kernel) {
  SmallVector<unsigned> slots;
  auto bindings = kernel->getAttrOfType<DenseI32ArrayAttr>(kBindingsAttrName);
  for (auto [number, type] : llvm::enumerate(kernel.getArgumentTypes()))
    if (isa<MemRefType>(type) && !kernel.getArgAttr(number, "llvm.noalias"))
      slots.push_back(bindings[number]);
  return slots;
}

/// Metal assumes that buffers never overlap, but keeps volatile accesses in
/// order all the same.
static bool allowOverlap(spvc_compiler compiler, ArrayRef<unsigned> slots) {
  spvc_resources resources = nullptr;
  const spvc_reflected_resource *views = nullptr;
  size_t count = 0;
  if (spvc_compiler_create_shader_resources(compiler, &resources) ||
      spvc_resources_get_resource_list_for_type(
          resources, SPVC_RESOURCE_TYPE_STORAGE_BUFFER, &views, &count))
    return false;
  for (const spvc_reflected_resource &view : ArrayRef(views, count))
    if (llvm::is_contained(slots, spvc_compiler_get_decoration(
                                      compiler, view.id, SpvDecorationBinding)))
      spvc_compiler_set_decoration(compiler, view.id, SpvDecorationVolatile, 0);
  return true;
}

static bool configure(spvc_compiler compiler) {
  spvc_compiler_options options = nullptr;
  if (spvc_compiler_create_compiler_options(compiler, &options))
    return false;
  spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION,
                                 SPVC_MAKE_MSL_VERSION(3, 0, 0));
  // Temporaries keep narrow integers from staying promoted between ops.
  for (spvc_compiler_option flag :
       {SPVC_COMPILER_OPTION_FORCE_TEMPORARY,
        SPVC_COMPILER_OPTION_MSL_ENABLE_DECORATION_BINDING,
        SPVC_COMPILER_OPTION_MSL_FORCE_NATIVE_ARRAYS})
    spvc_compiler_options_set_bool(options, flag, SPVC_TRUE);
  return !spvc_compiler_install_compiler_options(compiler, options);
}

static llvm::Expected<std::string> translate(ArrayRef<uint32_t> words,
                                             gpu::GPUFuncOp kernel) {
  std::string name = kernel.getName().str();
  SmallVector<unsigned> mutableSlots = findMutableSlots(kernel);
  spvc_context context = nullptr;
  if (spvc_context_create(&context))
    return llvm::createStringError("out of memory");
  std::unique_ptr<spvc_context_s, decltype(&spvc_context_destroy)> owner(
      context, spvc_context_destroy);
  auto fail = [&] {
    return llvm::createStringError(spvc_context_get_last_error_string(context));
  };
  spvc_parsed_ir module = nullptr;
  spvc_compiler compiler = nullptr;
  if (spvc_context_parse_spirv(context, words.data(), words.size(), &module) ||
      spvc_context_create_compiler(context, SPVC_BACKEND_MSL, module,
                                   SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                   &compiler) ||
      spvc_compiler_rename_entry_point(compiler, name.c_str(), kSafeName,
                                       SpvExecutionModelGLCompute) ||
      !configure(compiler) ||
      (mutableSlots.size() > 1 && !allowOverlap(compiler, mutableSlots)))
    return fail();
  dropNoContraction(compiler, words);
  const char *source = nullptr;
  if (spvc_compiler_compile(compiler, &source))
    return fail();
  return defineProducts(source);
}

/// Whether `name` is no keyword, no macro, and hides nothing that `source`
/// uses.
static bool canNameFunction(StringRef name, StringRef source) {
  static const llvm::Regex reserved(
      "^(assert|constant|device|fragment|half|main|(object|ray)_data|"
      "thread|threadgroup.*|vertex|[^a-z]*|_.*)$");
  llvm::Regex use(("[^[:alnum:]_]" + name + "[^[:alnum:]_]").str());
  return !isKeyword(name) && !reserved.match(name) && !use.match(source);
}

/// Each translation has its own helpers and tables, so it gets a namespace.
static void printKernel(StringRef source, StringRef name, raw_ostream &os) {
  os << "\nnamespace tile_" << name << " {\n";
  bool isAfterBlank = false;
  for (StringRef line : llvm::split(source, '\n')) {
    if (line.starts_with("#include") || (line.empty() && isAfterBlank))
      continue;
    if (line.consume_front(("kernel void " + Twine(kSafeName)).str()))
      os << "[[host_name(\"" << name << "\")]]\nkernel void "
         << (canNameFunction(name, source) ? name : StringRef(kSafeName));
    os << line << '\n';
    isAfterBlank = line.empty();
  }
  os << "} // namespace tile_" << name << '\n';
}

namespace {

class MSLBackend : public Backend {
public:
  ArrayRef<OutputFormat> getFormats() const override { return {}; }

  void buildPipeline(OpPassManager &pm,
                     const CommonPipelineOptions &options) const override {
    buildTileToGPUPipeline(pm, options);
    pm.addPass(createAssignMetalSlotsPass());
    OpPassManager &kernels = nestKernelModule(pm);
    kernels.addPass(
        createExpandMathPass({.nativeTanh = false, .keepFunctions = true}));
    kernels.addPass(createConvertKernelsToSPIRVPass({.chip = options.chip}));
  }

  LogicalResult finishKernels(CompiledProgram &program) const override {
    return getSPIRVBackend().finishKernels(program);
  }

  FailureOr<std::string>
  emitAssembly(const CompiledProgram &program) const override {
    Location loc = UnknownLoc::get(program.host.get().getContext());
    auto modules = serializeKernels(program.getKernelModule(), loc);
    if (failed(modules))
      return failure();
    std::string text;
    llvm::raw_string_ostream os(text);
    printLaunchCode(program, getAIRSlots, "//! ", os);
    os << kPrologue;
    for (auto [kernel, words] : llvm::zip(program.kernels, *modules)) {
      llvm::Expected<std::string> source = translate(
          words,
          program.getKernelModule().lookupSymbol<gpu::GPUFuncOp>(kernel.name));
      if (!source)
        return emitError(loc) << "SPIRV-Cross cannot translate '" << kernel.name
                              << "': " << toString(source.takeError());
      printKernel(*source, kernel.name, os);
    }
    return text;
  }
};

} // namespace

const Backend &tile::getMSLBackend() {
  static const MSLBackend backend;
  return backend;
}
