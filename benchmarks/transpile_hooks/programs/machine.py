"""Control flow: a stack machine with `match`, enums and exceptions."""

from enum import Enum, auto


class Op(Enum):
    PUSH = auto()
    LOAD = auto()
    STORE = auto()
    ADD = auto()
    DIVIDE = auto()
    JUMP_IF_LESS = auto()


class Machine:
    def __init__(self, program):
        self.program = program
        self.stack = []
        self.variables = {}
        self.faults = 0

    def run(self):
        counter = 0
        while counter < len(self.program):
            instruction = self.program[counter]
            counter += 1
            match instruction:
                case (Op.PUSH, value):
                    self.stack.append(value)
                case (Op.LOAD, name):
                    self.stack.append(self.variables.get(name, 0))
                case (Op.STORE, name):
                    self.variables[name] = self.stack.pop()
                case (Op.ADD,):
                    self.stack.append(self.stack.pop() + self.stack.pop())
                case (Op.DIVIDE,):
                    try:
                        self.stack.append(1000 // (self.stack.pop() % 10))
                    except ZeroDivisionError:
                        self.faults += 1
                        self.stack.append(0)
                case (Op.JUMP_IF_LESS, limit, target):
                    if self.stack.pop() < limit:
                        counter = target


def main():
    program = [
        *[(Op.LOAD, "i"), (Op.DIVIDE,), (Op.LOAD, "sum"), (Op.ADD,), (Op.STORE, "sum")],
        *[(Op.LOAD, "i"), (Op.PUSH, 1), (Op.ADD,), (Op.STORE, "i")],
        *[(Op.LOAD, "i"), (Op.JUMP_IF_LESS, 400_000, 0)],
    ]
    machine = Machine(program)
    machine.run()
    print(machine.variables, machine.faults)


if __name__ == "__main__":
    main()
