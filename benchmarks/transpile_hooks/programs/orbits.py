"""Floats in objects: a few planets pulling on each other."""

import math


class Body:
    def __init__(self, x, y, vx, vy, mass):
        self.x = x
        self.y = y
        self.vx = vx
        self.vy = vy
        self.mass = mass


def advance(bodies, dt):
    for i, a in enumerate(bodies):
        for b in bodies[i + 1 :]:
            dx = a.x - b.x
            dy = a.y - b.y
            squared = dx * dx + dy * dy
            pull = dt / (squared * math.sqrt(squared))
            a.vx -= dx * b.mass * pull
            a.vy -= dy * b.mass * pull
            b.vx += dx * a.mass * pull
            b.vy += dy * a.mass * pull
    for body in bodies:
        body.x += dt * body.vx
        body.y += dt * body.vy


def main():
    bodies = [Body(0.0, 0.0, 0.0, 0.0, 100.0)]
    for k in range(1, 7):
        bodies.append(Body(3.0 * k, 0.0, 0.0, math.sqrt(100.0 / (3.0 * k)), 0.001 * k))
    for _ in range(300_000):
        advance(bodies, 0.001)
    for body in bodies:
        print(f"{body.x:.9f} {body.y:.9f}")


if __name__ == "__main__":
    main()
