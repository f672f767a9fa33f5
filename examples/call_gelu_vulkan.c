// Calls examples/gelu.mlir from a Vulkan application, on its own device, queue
// and buffer:
//
//   tile-compile gelu.mlir --target=vulkan --emit=library -o libgelu.so
//   cc call_gelu_vulkan.c -I. -L. -lgelu -lvulkan -o call_gelu_vulkan
//   LD_LIBRARY_PATH=. ./call_gelu_vulkan

#include "libgelu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

typedef struct {
  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice device;
  uint32_t family;
  VkQueue queue;
} Gpu;

typedef struct {
  VkBuffer handle;
  VkDeviceMemory memory;
  void *onHost, *onDevice;
} Buffer;

static void check(TileStatus status) {
  if (status == TILE_OK)
    return;
  fprintf(stderr, "gelu: %s\n", gelu_message());
  exit(1);
}

static void checkVulkan(VkResult result) {
  if (result >= VK_SUCCESS)
    return;
  fprintf(stderr, "Vulkan: error %d\n", result);
  exit(1);
}

// Takes the first device and its first family of queues. The library says so if
// they will not do.
static Gpu openGpu(void) {
  Gpu gpu = {.family = 0};
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instanceInfo = {
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pApplicationInfo = &application};
  checkVulkan(vkCreateInstance(&instanceInfo, NULL, &gpu.instance));
  uint32_t count = 1;
  checkVulkan(vkEnumeratePhysicalDevices(gpu.instance, &count, &gpu.physical));
  checkVulkan(count ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED);

  // The features that libgelu.h lists.
  VkPhysicalDeviceVulkan13Features features13 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
      .computeFullSubgroups = VK_TRUE,
      .subgroupSizeControl = VK_TRUE};
  VkPhysicalDeviceVulkan12Features features12 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = &features13,
      .bufferDeviceAddress = VK_TRUE,
      .vulkanMemoryModel = VK_TRUE,
      .vulkanMemoryModelDeviceScope = VK_TRUE};
  VkPhysicalDeviceVulkan11Features features11 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
      .pNext = &features12,
      .storageBuffer16BitAccess = VK_TRUE};
  VkPhysicalDeviceFeatures features = {.shaderInt16 = VK_TRUE,
                                       .shaderInt64 = VK_TRUE};

  const float priority = 1;
  VkDeviceQueueCreateInfo queueInfo = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueFamilyIndex = gpu.family,
      .queueCount = 1,
      .pQueuePriorities = &priority};
  VkDeviceCreateInfo deviceInfo = {.sType =
                                       VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &features11,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queueInfo,
                                   .pEnabledFeatures = &features};
  checkVulkan(vkCreateDevice(gpu.physical, &deviceInfo, NULL, &gpu.device));
  vkGetDeviceQueue(gpu.device, gpu.family, 0, &gpu.queue);
  return gpu;
}

static void closeGpu(const Gpu *gpu) {
  vkDestroyDevice(gpu->device, NULL);
  vkDestroyInstance(gpu->instance, NULL);
}

// Makes a buffer that both the host and the device can reach.
static Buffer createBuffer(const Gpu *gpu, VkDeviceSize bytes) {
  Buffer buffer;
  VkBufferCreateInfo bufferInfo = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = bytes,
      .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
               VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  checkVulkan(vkCreateBuffer(gpu->device, &bufferInfo, NULL, &buffer.handle));

  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties offers;
  vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
  vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offers);
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) ||
         !(offers.memoryTypes[type].propertyFlags &
           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    ++type;
  VkMemoryAllocateFlagsInfo flags = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo memoryInfo = {.sType =
                                         VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .pNext = &flags,
                                     .allocationSize = needs.size,
                                     .memoryTypeIndex = type};
  checkVulkan(vkAllocateMemory(gpu->device, &memoryInfo, NULL, &buffer.memory));
  checkVulkan(vkBindBufferMemory(gpu->device, buffer.handle, buffer.memory, 0));
  checkVulkan(
      vkMapMemory(gpu->device, buffer.memory, 0, bytes, 0, &buffer.onHost));

  VkBufferDeviceAddressInfo addressInfo = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
      .buffer = buffer.handle};
  buffer.onDevice = (void *)vkGetBufferDeviceAddress(gpu->device, &addressInfo);
  return buffer;
}

static void destroyBuffer(const Gpu *gpu, const Buffer *buffer) {
  vkDestroyBuffer(gpu->device, buffer->handle, NULL);
  vkFreeMemory(gpu->device, buffer->memory, NULL);
}

int main(void) {
  // -2, -1, 0, 1, 2 and 3.
  uint16_t values[] = {0xc000, 0xbf80, 0x0000, 0x3f80, 0x4000, 0x4040};
  const int length = sizeof values / sizeof *values;
  Gpu gpu = openGpu();
  Buffer data = createBuffer(&gpu, sizeof values);
  memcpy(data.onHost, values, sizeof values);

  void *stream;
  check(gelu_attach(gpu.physical, gpu.device, gpu.family, gpu.queue, &stream));
  check(gelu(stream, data.onDevice, length));
  check(gelu_status(stream));

  memcpy(values, data.onHost, sizeof values);
  printf("gelu(x):");
  for (int i = 0; i < length; ++i) {
    // A bf16 is the upper half of a float.
    uint32_t bits = (uint32_t)values[i] << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    printf(" %.3f", value);
  }
  printf("\n");

  check(gelu_detach(stream));
  destroyBuffer(&gpu, &data);
  closeGpu(&gpu);
  return 0;
}
