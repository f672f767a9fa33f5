// Runs some examples through their launch code, and checks every result.
// usage: smoke LIBRARY

#include "host.h"
#include "kernels.h"

#include <stdio.h>
#include <string.h>

enum { kRows = 5, kWidth = 1024, kCount = kRows * kWidth };

static float get_input(int i) { return (float)(i * 37 % 101 - 50) / 16; }

static float from_bf16(uint16_t bits) {
  uint32_t word = (uint32_t)bits << 16;
  float value;
  memcpy(&value, &word, sizeof value);
  return value;
}

// The inputs have so few digits that truncation is exact.
static uint16_t to_bf16(float value) {
  uint32_t word;
  memcpy(&word, &value, sizeof word);
  return word >> 16;
}

static bool is_near(double actual, double expected, double tolerance) {
  return fabs(actual - expected) <= tolerance * fabs(expected) + 1e-6;
}

// Each check returns the number of wrong elements, or -1 if an assertion fails.

// Leaving out the first elements takes the version for unaligned buffers.
static int check_gelu(TileEncoder *encoder, int skipped) {
  static uint16_t data[kCount];
  for (int i = 0; i < kCount; ++i)
    data[i] = to_bf16(get_input(i));
  int64_t buffer = host_upload(encoder, data, sizeof data);
  int end = kCount - 7, wrong = 0;
  if (launch_gelu(encoder, buffer + skipped * (int64_t)sizeof *data,
                  end - skipped))
    return -1;
  host_download(encoder, data, buffer, sizeof data);
  for (int i = 0; i < kCount; ++i) {
    double x = get_input(i);
    double expected = i < skipped || i >= end ? x : x * erfc(-x / sqrt(2)) / 2;
    wrong += !is_near(from_bf16(data[i]), expected, 0x1p-8);
  }
  return wrong;
}

static int check_rmsnorm(TileEncoder *encoder, int width) {
  static float x[kCount], y[kCount];
  for (int i = 0; i < kCount; ++i)
    x[i] = get_input(i);
  int64_t input = host_upload(encoder, x, sizeof x);
  int64_t output = host_upload(encoder, y, sizeof y);
  // The first row also serves as the weight.
  if ((width == kWidth ? launch_rmsnorm_f32_1024 : launch_rmsnorm_f32_1009)(
          encoder, input, kRows, input, output, kRows, 0.25f))
    return -1;
  host_download(encoder, y, output, sizeof y);
  int wrong = 0;
  for (int start = 0; start < kRows * width; start += width) {
    double squares = 0;
    for (int i = 0; i < width; ++i)
      squares += (double)x[start + i] * x[start + i];
    double scale = 1 / sqrt(squares / width + 0.25);
    for (int i = 0; i < width; ++i)
      wrong += !is_near(y[start + i], x[start + i] * scale * x[i], 1e-5);
  }
  return wrong;
}

static int check_histogram(TileEncoder *encoder) {
  enum { kBins = 90 };
  static int32_t samples[kCount], counts[kBins], expected[kBins];
  for (int i = 0; i < kCount; ++i) {
    samples[i] = i * 37 % 101 - 5;
    if (samples[i] >= 0 && samples[i] < kBins)
      ++expected[samples[i]];
  }
  int64_t input = host_upload(encoder, samples, sizeof samples);
  int64_t output = host_upload(encoder, counts, sizeof counts);
  if (launch_histogram(encoder, input, kCount, output, kBins))
    return -1;
  host_download(encoder, counts, output, sizeof counts);
  int wrong = 0;
  for (int i = 0; i < kBins; ++i)
    wrong += counts[i] != expected[i];
  return wrong;
}

static bool report(const char *name, int wrong) {
  if (wrong < 0)
    printf("%s: FAILED an assertion\n", name);
  else if (wrong > 0)
    printf("%s: FAILED, with %d wrong elements\n", name, wrong);
  else
    printf("%s: passed\n", name);
  return wrong == 0;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s LIBRARY\n", argv[0]);
    return 1;
  }
  // If Metal crashes, the output so far says where.
  setvbuf(stdout, NULL, _IONBF, 0);
  TileEncoder *encoder = host_open(argv[1]);
  printf("Running on %s\n", host_describe(encoder));
  bool passed = report("gelu, aligned", check_gelu(encoder, 0));
  passed &= report("gelu, unaligned", check_gelu(encoder, 3));
  passed &= report("rmsnorm, width 1024", check_rmsnorm(encoder, 1024));
  passed &= report("rmsnorm, width 1009", check_rmsnorm(encoder, 1009));
  passed &= report("histogram", check_histogram(encoder));
  return !passed;
}
