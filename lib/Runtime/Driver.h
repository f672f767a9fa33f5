//===- Driver.h - A vendor's driver, loaded at run time -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_DRIVER_H
#define TILE_LIB_RUNTIME_DRIVER_H

#include "Runtime/Device.h"

namespace mlir::tile::runtime {

struct DeviceProperties {
  std::string getDescription() const { return name + " (" + chip + ")"; }

  std::string name;
  /// As `--target` spells it.
  std::string chip;
  int64_t maxSharedBytes = 0;
};

/// The calls in which drivers differ. All are thread-safe, and work in the
/// calling thread's context.
class Driver {
public:
  /// The driver's own code, which is zero for success.
  using Result = int;
  /// What owns modules, streams and memory: a CUDA context, or a HIP device.
  using Context = intptr_t;
  using Module = void *;
  using Function = void *;
  /// Whether a thread's loads, allocations and waits spoil the captures of
  /// other streams, as by default they do.
  enum class CaptureMode : int { Relaxed = 2 };

  virtual ~Driver() = default;

  /// A failure reads "cannot ACTION: " and then the driver's words.
  Status check(Result result, std::string_view action) const;

  /// Fails with "cannot ACTION while..." if `stream` is being captured in a
  /// graph. The capture goes on unharmed.
  Status refuseCapture(Stream stream, std::string_view action) const;

  /// A thread that has chosen no context gets that of device 0.
  virtual Status getContext(Context &context) const = 0;
  /// The thread's context if it is on device `ordinal`, and else the device's
  /// primary one.
  virtual Status getDeviceContext(int ordinal, Context &context) const = 0;
  /// Identifies the thread's context. No other of the process ever has the same
  /// id.
  virtual Status getContextId(uint64_t &id) const = 0;
  /// Makes `context` current, and returns the one that was.
  virtual Context exchangeContext(Context context) const = 0;
  /// Sets the thread's mode, and returns the one that it had.
  virtual CaptureMode exchangeCaptureMode(CaptureMode mode) const = 0;

  /// Of the device that `getContext` leads to, but creates no context.
  virtual Status getProperties(DeviceProperties &properties) const = 0;
  virtual bool canRun(std::string_view deviceChip,
                      std::string_view codeChip) const = 0;

  virtual Result loadModule(const char *image, Module &module) const = 0;
  virtual Result unloadModule(Module module) const = 0;
  /// Loads the kernel in full, so that its first launch can be captured.
  virtual Result loadKernel(Module module, const KernelInfo &info,
                            Function &function, int &maxThreads) const = 0;
  virtual Result launch(Function function, const KernelInfo &info,
                        std::array<uint32_t, 3> grid, void **arguments,
                        Stream stream) const = 0;

  virtual Status encodeTensorMap(const TensorMapInfo &info,
                                 TensorMap &map) const {
    return {StatusCode::Unavailable, "the driver has no tensor maps"};
  }

  /// These only enqueue their work.
  virtual Result allocate(uint64_t bytes, Stream stream,
                          DeviceAddress &address) const = 0;
  virtual Result deallocate(DeviceAddress address, Stream stream) const = 0;
  virtual Result copyToDevice(DeviceAddress target, const void *source,
                              uint64_t bytes, Stream stream) const = 0;
  virtual Result copyToHost(void *target, DeviceAddress source, uint64_t bytes,
                            Stream stream) const = 0;

  virtual Result synchronize(Stream stream) const = 0;
  /// Waits for all streams.
  virtual Result synchronizeContext() const = 0;

protected:
  /// Classifies a failure, and gives the driver's words for it.
  virtual Status describe(Result result) const = 0;
  virtual Result isCapturing(Stream stream, bool &capturing) const = 0;
};

/// Makes a context current for as long as it lives. Should that fail, so does
/// the call that needed it.
class ContextScope {
public:
  ContextScope(const Driver &driver, Driver::Context context)
      : driver(driver), context(context),
        previous(driver.exchangeContext(context)) {}
  ContextScope(const ContextScope &) = delete;
  ~ContextScope() {
    if (previous != context)
      driver.exchangeContext(previous);
  }

private:
  const Driver &driver;
  Driver::Context context, previous;
};

/// What is known of a driver without loading it.
struct DriverInfo {
  /// The start of the name of each of its chips.
  std::string_view chipPrefix;
  /// Whether it can compile assembly text, besides loading machine code.
  bool loadsAssembly;
  /// For a library's header: the C type of a stream, and where calls work.
  std::string_view streamType, contextRule;
  /// Loads and starts the driver, once in the life of the process. Every
  /// failure is `Unavailable`.
  Status (*get)(const Driver *&driver);
};

/// Returns null if no driver runs code for `chip`.
const DriverInfo *findDriver(std::string_view chip);

/// Finds the device of the calling thread's context, but does not open it.
/// Returns `Unavailable` if there is no driver, no device, or a device that
/// cannot run code for `chip`, such as "sm_90" or "gfx942".
Status findDevice(std::string_view chip, DeviceProperties &properties);

/// Opens what `findDevice` finds. Any thread may use the result.
Status openDevice(std::string_view chip, std::unique_ptr<Device> &device);

/// As above, for a device of any chip.
Status openDevice(const Driver &driver, std::unique_ptr<Device> &device);

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_DRIVER_H
