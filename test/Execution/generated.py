# A slice of the generated programs; `make soak` runs many more.
# RUN: %python -m tilegen 0 40 --jobs=1 --failures=%t
