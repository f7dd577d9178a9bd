"""The graph convolutional network: the model, its training, and the three primitives that make it fast."""
