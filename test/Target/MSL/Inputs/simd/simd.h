// Kernels use nothing of Metal's header of this name.
