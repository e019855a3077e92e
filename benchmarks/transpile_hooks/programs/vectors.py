"""Dataclasses with operators: particles bouncing in a box."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Vector:
    x: float
    y: float

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor)


@dataclass
class Particle:
    position: Vector
    velocity: Vector
    bounces: int = 0

    @property
    def is_below_floor(self):
        return self.position.y < 0

    def step(self, gravity, dt):
        self.velocity = self.velocity + gravity * dt
        self.position = self.position + self.velocity * dt
        if self.is_below_floor and self.velocity.y < 0:
            self.velocity = Vector(x=self.velocity.x, y=-0.9 * self.velocity.y)
            self.bounces += 1


def main():
    particles = [Particle(Vector(0.0, 1.0 + i / 10), Vector(i / 7, 0.0)) for i in range(200)]
    gravity = Vector(0.0, -9.81)
    for _ in range(6000):
        for particle in particles:
            particle.step(gravity, dt=0.01)
    print(sum(particle.bounces for particle in particles), particles[-1])


if __name__ == "__main__":
    main()
