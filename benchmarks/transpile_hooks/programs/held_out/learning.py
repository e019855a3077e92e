"""Floats in lists, annotated: a small neural network learns a curve."""

import math
import random


class Layer:
    def __init__(self, inputs: int, outputs: int) -> None:
        self.weights = [[random.uniform(-1, 1) for _ in range(inputs)] for _ in range(outputs)]
        self.biases = [random.uniform(-1, 1) for _ in range(outputs)]

    def forward(self, values: list[float]) -> list[float]:
        self.inputs = values
        self.outputs = []
        for row, bias in zip(self.weights, self.biases, strict=False):
            total = bias + sum(w * v for w, v in zip(row, values, strict=False))
            self.outputs.append(total / math.sqrt(1 + total * total))
        return self.outputs

    def backward(self, errors: list[float], rate: float) -> list[float]:
        passed = [0.0] * len(self.inputs)
        for i, row in enumerate(self.weights):
            slope = 1 - self.outputs[i] ** 2
            delta = errors[i] * slope * math.sqrt(slope)
            self.biases[i] -= rate * delta
            for j in range(len(row)):
                passed[j] += delta * row[j]
                row[j] -= rate * delta * self.inputs[j]
        return passed


def main() -> None:
    random.seed(2)
    layers = [Layer(2, 16), Layer(16, 16), Layer(16, 1)]
    loss = 0.0
    for _ in range(20_000):
        x, y = random.uniform(-1, 1), random.uniform(-1, 1)
        values = [x, y]
        for layer in layers:
            values = layer.forward(values)
        errors = [values[0] - x * y]
        loss = 0.999 * loss + 0.001 * errors[0] ** 2
        for layer in reversed(layers):
            errors = layer.backward(errors, 0.02)
    print(f"{loss:.5f}")


if __name__ == "__main__":
    main()
