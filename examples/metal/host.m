// A host for the launch code, on Metal. It waits for each dispatch and caches
// nothing, so it shows the calls rather than how to make them fast.

#include "host.h"

#import <Metal/Metal.h>

struct TileEncoder {
  id<MTLDevice> device;
  id<MTLLibrary> library;
  id<MTLCommandQueue> queue;
  NSMutableArray<id<MTLBuffer>> *buffers;
  NSMutableDictionary<NSString *, NSNumber *> *globals;
  id<MTLCommandBuffer> commands;
  id<MTLComputeCommandEncoder> compute;
  NSUInteger threads;
};

static void require(bool succeeded, const char *step, NSError *error) {
  if (succeeded)
    return;
  fprintf(stderr, "error: cannot %s: %s\n", step,
          error ? error.localizedDescription.UTF8String : "no reason given");
  exit(1);
}

static id<MTLBuffer> find_buffer(TileEncoder *encoder, int64_t address) {
  for (id<MTLBuffer> buffer in encoder->buffers)
    if ((uint64_t)address - buffer.gpuAddress < buffer.length)
      return buffer;
  require(false, "find the buffer of an address", nil);
  return nil;
}

static void *get_contents(TileEncoder *encoder, int64_t address) {
  id<MTLBuffer> buffer = find_buffer(encoder, address);
  return (char *)buffer.contents + ((uint64_t)address - buffer.gpuAddress);
}

int64_t tile_allocate(TileEncoder *encoder, int64_t bytes) {
  // Atomics on narrow elements touch their whole word, and Metal has no empty
  // buffers.
  id<MTLBuffer> buffer =
      [encoder->device newBufferWithLength:(NSUInteger)bytes / 4 * 4 + 4
                                   options:MTLResourceStorageModeShared];
  require(buffer != nil, "allocate a buffer", nil);
  [encoder->buffers addObject:buffer];
  return (int64_t)buffer.gpuAddress;
}

void tile_deallocate(TileEncoder *encoder, int64_t address) {
  [encoder->buffers removeObjectIdenticalTo:find_buffer(encoder, address)];
}

// A new buffer holds zeros.
int64_t tile_get_global(TileEncoder *encoder, const char *name, int64_t bytes) {
  if (!encoder->globals[@(name)])
    encoder->globals[@(name)] = @(tile_allocate(encoder, bytes));
  return encoder->globals[@(name)].longLongValue;
}

void tile_set_kernel(TileEncoder *encoder, const char *name,
                     int threadgroup_size) {
  MTLComputePipelineDescriptor *descriptor = [MTLComputePipelineDescriptor new];
  descriptor.computeFunction = [encoder->library newFunctionWithName:@(name)];
  require(descriptor.computeFunction != nil, "find a kernel", nil);
  // Otherwise Metal may spend so many registers that fewer threads fit.
  descriptor.maxTotalThreadsPerThreadgroup = (NSUInteger)threadgroup_size;
  NSError *error = nil;
  id<MTLComputePipelineState> pipeline = [encoder->device
      newComputePipelineStateWithDescriptor:descriptor
                                    options:MTLPipelineOptionNone
                                 reflection:nil
                                      error:&error];
  require(pipeline != nil, "make a pipeline", error);
  require(pipeline.threadExecutionWidth == 32, "get SIMD groups of 32", nil);

  encoder->threads = (NSUInteger)threadgroup_size;
  encoder->commands = [encoder->queue commandBuffer];
  encoder->compute = [encoder->commands computeCommandEncoder];
  [encoder->compute setComputePipelineState:pipeline];
}

void tile_set_buffer(TileEncoder *encoder, int slot, int64_t address) {
  id<MTLBuffer> buffer = find_buffer(encoder, address);
  [encoder->compute setBuffer:buffer
                       offset:(uint64_t)address - buffer.gpuAddress
                      atIndex:(NSUInteger)slot];
}

void tile_set_bytes(TileEncoder *encoder, int slot, const void *bytes,
                    int count) {
  [encoder->compute setBytes:bytes
                      length:(NSUInteger)count
                     atIndex:(NSUInteger)slot];
}

void tile_dispatch(TileEncoder *encoder, int64_t grid_x, int64_t grid_y,
                   int64_t grid_z) {
  [encoder->compute dispatchThreadgroups:MTLSizeMake(grid_x, grid_y, grid_z)
                   threadsPerThreadgroup:MTLSizeMake(encoder->threads, 1, 1)];
  [encoder->compute endEncoding];
  [encoder->commands commit];
  [encoder->commands waitUntilCompleted];
  require(encoder->commands.status == MTLCommandBufferStatusCompleted,
          "run a kernel", encoder->commands.error);
}

TileEncoder *host_open(const char *library) {
  static TileEncoder encoder;
  encoder.device = MTLCreateSystemDefaultDevice();
  require(encoder.device != nil, "find a GPU", nil);
  NSError *error = nil;
  encoder.library =
      [encoder.device newLibraryWithURL:[NSURL fileURLWithPath:@(library)]
                                  error:&error];
  require(encoder.library != nil, "load the library", error);
  encoder.queue = [encoder.device newCommandQueue];
  encoder.buffers = [NSMutableArray new];
  encoder.globals = [NSMutableDictionary new];
  return &encoder;
}

const char *host_describe(TileEncoder *encoder) {
  return encoder->device.name.UTF8String;
}

int64_t host_upload(TileEncoder *encoder, const void *data, int64_t bytes) {
  int64_t address = tile_allocate(encoder, bytes);
  memcpy(get_contents(encoder, address), data, (size_t)bytes);
  return address;
}

void host_download(TileEncoder *encoder, void *data, int64_t address,
                   int64_t bytes) {
  memcpy(data, get_contents(encoder, address), (size_t)bytes);
}
