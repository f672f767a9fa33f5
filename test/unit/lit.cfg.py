# Marks this folder as a suite of its own; the generated site file configures it.
