//===- UnitIntrinsics.cpp - The intrinsics of the units -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/Units.h"

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

namespace {
/// Adds intrinsics that give nothing.
struct VoidTable {
  IntrinsicTable &table;

  template <typename Emit>
  void add(const Twine &name, Emit emit) {
    table.add("llvm.nvvm." + name,
              [emit](Emitter &emitter, const Operation &call) {
                emit(emitter, call);
                return Scalars();
              });
  }
};
} // namespace

/// Each instruction knows the alignment that it needs.
static Pointer getPointer(Emitter &emitter, const Operation &call,
                          unsigned operand) {
  return emitter.getPointer(call, operand, Align());
}

static Scalars getScalars(const Operation &call, unsigned first,
                          unsigned count) {
  Scalars scalars;
  for (unsigned operand = first; operand < first + count; ++operand)
    scalars.push_back(call.getScalar(operand));
  return scalars;
}

static Lowering getProduct(Modifiers &modifiers) {
  MatrixProduct product = {.saturates = modifiers.take("satfinite")};
  if (!takeShape(modifiers, product) || !modifiers.take("row") ||
      !modifiers.take("col"))
    return nullptr;
  // The forms for f16 name the types of the sums instead.
  std::optional<MatrixElement> element = MatrixElement::F16;
  if (!modifiers.take("f32") || !modifiers.take("f32"))
    element = modifiers.take("f16") ? std::nullopt : takeElement(modifiers);
  if (!element)
    return nullptr;
  product.a = *element;
  product.b = takeElement(modifiers).value_or(*element);
  return [product](Emitter &emitter, const Operation &call) {
    Scalars registers;
    for (const Scalars &operand : call.operands)
      registers.append(emitter.repack(operand, Field{emitter.getInt32Ty(), 0}));
    return multiplyInWarp(emitter, product, registers);
  };
}

static void addMatrices(IntrinsicTable &table) {
  table.addFamily("llvm.nvvm.mma", getProduct);
  for (unsigned count : {1, 2, 4}) {
    for (bool transposes : {false, true}) {
      std::string suffix = "matrix.sync.aligned.m8n8.x" +
                           std::to_string(count) +
                           (transposes ? ".trans.b16" : ".b16");
      table.add("llvm.nvvm.ld" + suffix,
                [=](Emitter &emitter, const Operation &call) {
                  return loadMatrices(emitter, getPointer(emitter, call, 0),
                                      count, transposes);
                });
      VoidTable{table}.add(
          "st" + suffix, [=](Emitter &emitter, const Operation &call) {
            storeMatrices(emitter, getPointer(emitter, call, 0),
                          getScalars(call, 1, count), transposes);
          });
    }
  }
}

static void addGroups(VoidTable table) {
  using enum GroupKind;
  for (auto [name, kind] : {std::pair{"cp.async.commit.group", Copies},
                            {"cp.async.bulk.commit.group", BulkCopies},
                            {"wgmma.commit_group.sync.aligned", Products}})
    table.add(name, [kind = kind](Emitter &emitter, const Operation &) {
      commitGroup(emitter, kind);
    });
  for (auto [name, kind] : {std::pair{"cp.async.wait.group", Copies},
                            {"cp.async.bulk.wait.group", BulkCopies},
                            {"cp.async.bulk.wait.group.read", BulkReads},
                            {"wgmma.wait_group.sync.aligned", Products}})
    table.add(name, [kind = kind](Emitter &emitter, const Operation &call) {
      waitForGroups(emitter, kind, call.getScalar(0));
    });
  table.add("cp.async.wait.all", [](Emitter &emitter, const Operation &) {
    commitGroup(emitter, Copies);
    waitForGroups(emitter, Copies, emitter.getInt32(0));
  });
}

static void addCopies(VoidTable table) {
  for (auto [cache, bytes] :
       {std::pair{"ca", 4U}, {"ca", 8U}, {"ca", 16U}, {"cg", 16U}})
    for (StringRef suffix : {"", ".s"})
      table.add(Twine("cp.async.") + cache + ".shared.global." + Twine(bytes) +
                    suffix,
                [bytes = bytes](Emitter &emitter, const Operation &call) {
                  copyAsynchronously(emitter, getPointer(emitter, call, 0),
                                     getPointer(emitter, call, 1), bytes,
                                     call.operands.size() > 2
                                         ? call.getScalar(2)
                                         : emitter.getInt32(bytes));
                });

  for (unsigned rank = 1; rank <= 5; ++rank) {
    auto load = [rank](Emitter &emitter, const Operation &call) {
      // In the form for clusters, a mask and a hint come before the flags.
      if (unsigned multicasts = 3 + rank + 2;
          multicasts < call.operands.size() &&
          call.getScalar(multicasts) != emitter.getFalse())
        emitter.reject("unsupported multicast of a tensor");
      loadTensor(emitter, getPointer(emitter, call, 0),
                 getPointer(emitter, call, 2), getScalars(call, 3, rank),
                 getPointer(emitter, call, 1));
    };
    std::string tile = ".tile." + std::to_string(rank) + "d";
    table.add("cp.async.bulk.tensor.g2s" + tile, load);
    table.add("cp.async.bulk.tensor.g2s.cta" + tile, load);
    table.add("cp.async.bulk.tensor.s2g" + tile, [rank](Emitter &emitter,
                                                        const Operation &call) {
      storeTensor(emitter, getPointer(emitter, call, 0),
                  getPointer(emitter, call, 1), getScalars(call, 2, rank));
    });
  }
  table.add("prefetch.tensormap", [](Emitter &emitter, const Operation &call) {
    prefetchTensorMap(emitter, getPointer(emitter, call, 0));
  });

  for (StringRef space : {"", ".global", ".shared_cta", ".shared_cluster"})
    table.add("fence.proxy.async" + space, [space](Emitter &emitter,
                                                   const Operation &) {
      fenceProxy(emitter, space != ".global", !space.starts_with(".shared"));
    });
}

/// A block is its own cluster, so the spaces and scopes make no difference.
static void dropScopes(Modifiers &modifiers) {
  while (modifiers.takeAny({"shared", "scope", "space", "cta", "cluster"}))
    continue;
}

static Lowering getMbarrier(Modifiers &modifiers) {
  enum Kind { Init, Invalidate, Arrive, Try, Test, Expect };
  dropScopes(modifiers);
  bool expects = modifiers.take("expect") && modifiers.take("tx");
  auto kind = static_cast<Kind>(
      modifiers.takeAny({"init", "inval", "arrive", "try", "test"})
          .value_or(Expect));
  if (kind == Test || (kind == Try && !modifiers.take("wait")))
    return nullptr;
  bool isParity = modifiers.take("parity");
  modifiers.take("tl");

  return [=](Emitter &emitter, const Operation &call) -> Scalars {
    Pointer mbarrier = getPointer(emitter, call, 0);
    Value *one = emitter.getInt32(1);
    Value *operand = call.operands.size() > 1 ? call.getScalar(1) : one;
    if (kind == Init) {
      initMbarrier(emitter, mbarrier, operand);
    } else if (kind == Invalidate) {
      invalidateMbarrier(emitter, mbarrier);
    } else if (kind == Expect) {
      expectBytes(emitter, mbarrier, operand);
    } else if (kind == Try) {
      waitForMbarrier(emitter, mbarrier, operand, isParity);
      return {emitter.getTrue()};
    } else {
      Value *state =
          arriveAtMbarrier(emitter, mbarrier, expects ? one : operand,
                           expects ? operand : emitter.getInt32(0));
      if (!call.source.getType()->isVoidTy())
        return {state};
    }
    return {};
  };
}

static Lowering getArrivalAfterCopies(Modifiers &modifiers) {
  dropScopes(modifiers);
  return [counts = modifiers.take("noinc")](Emitter &emitter,
                                            const Operation &call) {
    arriveAfterCopies(emitter, getPointer(emitter, call, 0), counts);
    return Scalars();
  };
}

void nvvm::addUnitIntrinsics(IntrinsicTable &table) {
  VoidTable voids = {table};
  addMatrices(table);
  addGroups(voids);
  addCopies(voids);
  table.addFamily("llvm.nvvm.mbarrier", getMbarrier);
  table.addFamily("llvm.nvvm.cp.async.mbarrier.arrive", getArrivalAfterCopies);
  voids.add("fence.mbarrier_init.release.cluster",
            [](Emitter &, const Operation &) {});
  voids.add(
      "wgmma.fence.sync.aligned",
      [](Emitter &emitter, const Operation &) { fenceWarpgroup(emitter); });
  for (bool increases : {false, true})
    voids.add(Twine("setmaxnreg.") + (increases ? "inc" : "dec") +
                  ".sync.aligned.u32",
              [increases](Emitter &emitter, const Operation &call) {
                setRegisterCount(
                    emitter,
                    cast<ConstantInt>(call.getScalar(0))->getZExtValue(),
                    increases);
              });
}
