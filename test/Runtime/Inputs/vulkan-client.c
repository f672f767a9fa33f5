// Uses a Vulkan library rightly and wrongly, with the example's set-up.

#define main runExample
#include "call_gelu_vulkan.c" // NOLINT(bugprone-suspicious-include)
#undef main

#include <pthread.h>

enum { Threads = 4, Calls = 50 };

static Gpu gpu;
static void *stream;
static Buffer data;

static void show(const char *what, TileStatus status) {
  printf("%s: %d %s\n", what, status, status ? gelu_message() : "");
}

static void *addMany(void *unused) {
  for (int call = 0; call < Calls; ++call) {
    check(add(stream, data.onDevice, 1));
    if (call % 16 == 0)
      check(gelu_status(stream));
  }
  return unused;
}

static VkCommandBuffer beginCommands(VkCommandPool *pool) {
  VkCommandPoolCreateInfo poolInfo = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  checkVulkan(vkCreateCommandPool(gpu.device, &poolInfo, NULL, pool));
  VkCommandBufferAllocateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = *pool,
      .commandBufferCount = 1};
  VkCommandBuffer commands;
  checkVulkan(vkAllocateCommandBuffers(gpu.device, &info, &commands));
  VkCommandBufferBeginInfo begin = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  checkVulkan(vkBeginCommandBuffer(commands, &begin));
  return commands;
}

// What the validation layer must catch, or its silence would prove nothing.
static void makeMistake(const char *kind, VkCommandBuffer commands) {
  if (!strcmp(kind, "hazard")) {
    vkCmdFillBuffer(commands, data.handle, 0, 4, 0);
    return;
  }
  // OpCapability Shader, and no memory model.
  const uint32_t words[] = {0x07230203, 0x10000, 0, 1, 0, 0x20011, 1};
  VkShaderModuleCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = sizeof words,
      .pCode = words};
  VkShaderModule shader;
  vkCreateShaderModule(gpu.device, &info, NULL, &shader);
}

int main(int argc, char **argv) {
  gpu = openGpu();
  data = createBuffer(&gpu, 4);
  const int32_t *sum = data.onHost;
  VkCommandPool pool;
  VkCommandBuffer commands = beginCommands(&pool);
  vkCmdFillBuffer(commands, data.handle, 0, 4, 1000);
  if (argc > 1)
    makeMistake(argv[1], commands);
  checkVulkan(vkEndCommandBuffer(commands));

  show("no device", gelu_attach(gpu.physical, NULL, 0, gpu.queue, &stream));
  show("no place", gelu_attach(gpu.physical, gpu.device, 0, gpu.queue, NULL));
  show("family", gelu_attach(gpu.physical, gpu.device, 9, gpu.queue, &stream));
  show("null stream", add(NULL, data.onDevice, 1));
  show("queue as stream", add(gpu.queue, data.onDevice, 1));
  check(gelu_attach(gpu.physical, gpu.device, gpu.family, gpu.queue, &stream));

  // The application's own work comes first, and its own wait is enough.
  VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
  checkVulkan(vkQueueSubmit(gpu.queue, 1, &submit, VK_NULL_HANDLE));
  check(add(stream, data.onDevice, 7));
  checkVulkan(vkQueueWaitIdle(gpu.queue));
  printf("after the fill: %d\n", *sum);

  pthread_t threads[Threads];
  for (int i = 0; i < Threads; ++i)
    pthread_create(&threads[i], NULL, addMany, NULL);
  for (int i = 0; i < Threads; ++i)
    pthread_join(threads[i], NULL);
  check(gelu_status(stream));
  printf("after the threads: %d\n", *sum);

  void *second;
  check(gelu_attach(gpu.physical, gpu.device, gpu.family, gpu.queue, &second));
  check(add(second, data.onDevice, -2000));
  show("other stream", gelu_status(stream));
  show("own stream", gelu_status(second));
  show("cleared", gelu_status(second));
  check(add(second, data.onDevice, 0));
  show("detach", gelu_detach(second));
  show("detach again", gelu_detach(second));

  // This waits for the call, and leaves nothing on the device.
  check(add(stream, data.onDevice, 1000));
  check(gelu_detach(stream));
  printf("at the end: %d\n", *sum);
  vkDestroyCommandPool(gpu.device, pool, NULL);
  destroyBuffer(&gpu, &data);
  closeGpu(&gpu);
  return 0;
}
