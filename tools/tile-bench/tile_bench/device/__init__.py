"""The part that runs on a GPU. It needs a bundle, and none of the compiler."""
