# This part needs PyTorch's headers, so the command compiles it when it is first needed: see toolchain/pytorch.
