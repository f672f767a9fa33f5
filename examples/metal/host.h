// What smoke.c needs of a Metal host, beyond the tile_* functions that the
// launch code declares. Any failure ends the process with a message.

#ifndef TILE_EXAMPLES_METAL_HOST_H
#define TILE_EXAMPLES_METAL_HOST_H

#include <stdint.h>

typedef struct TileEncoder TileEncoder;

TileEncoder *host_open(const char *library);
const char *host_describe(TileEncoder *encoder);

// Returns the GPU address of a new buffer.
int64_t host_upload(TileEncoder *encoder, const void *data, int64_t bytes);

// Waits for all that has been dispatched.
void host_download(TileEncoder *encoder, void *data, int64_t address,
                   int64_t bytes);

#endif
