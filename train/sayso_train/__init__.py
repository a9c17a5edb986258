"""Trains the keyword spotter and exports it as streaming ONNX."""
