"""Dataclasses, an enum and annotations: a year of shifts, and the pay for them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum


class Grade(Enum):
    JUNIOR = 1
    SENIOR = 2
    LEAD = 3


RATES = {Grade.JUNIOR: 18.5, Grade.SENIOR: 27.25, Grade.LEAD: 34.75}
BRACKETS = [(1200, 0.1), (3000, 0.22), (10**9, 0.37)]


@dataclass(frozen=True)
class Shift:
    day: int
    start: int
    end: int

    @property
    def hours(self) -> float:
        return (self.end - self.start) / 60


@dataclass
class Employee:
    name: str
    team: str
    grade: Grade
    shifts: list[Shift] = field(default_factory=list)

    def gross(self, month: int) -> float:
        worked = [shift for shift in self.shifts if shift.day // 30 == month]
        overtime = sum(max(shift.hours - 8, 0) for shift in worked)
        return RATES[self.grade] * (sum(shift.hours for shift in worked) + overtime / 2)


def tax(gross: float) -> float:
    owed, lower = 0.0, 0
    for upper, rate in BRACKETS:
        if gross > lower:
            owed += (min(gross, upper) - lower) * rate
        lower = upper
    return round(owed, 2)


def hire(number: int) -> Employee:
    employee = Employee(name=f"e{number:05}", team=f"t{number % 12}", grade=Grade(1 + number % 3))
    for day in range(360):
        if (day + number) % 7 < 5:
            start = 420 + (day * number) % 120
            employee.shifts.append(Shift(day, start, start + 400 + (day + 3 * number) % 170))
    return employee


def main() -> None:
    totals: dict[tuple[str, int], float] = defaultdict(float)
    for number in range(4000):
        employee = hire(number)
        for month in range(12):
            gross = employee.gross(month)
            totals[employee.team, month // 3] += gross - tax(gross)
    for (team, quarter), net in sorted(totals.items())[:6]:
        print(f"{team:<4} Q{quarter + 1} {net:>14,.0f}")


if __name__ == "__main__":
    main()
