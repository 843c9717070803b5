"""The PyTorch definitions of the networks in a voice, and the tools that export them."""
