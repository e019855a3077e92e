import copy
import random
import time
from datetime import date, datetime, timedelta, timezone
from datetime import time as clock

from show import show

rng = random.Random(3)
for _ in range(120):
    day = date.fromordinal(
        rng.choice(
            [
                rng.randrange(400000, 3000000),
                date(rng.randrange(1990, 2030), 1, 1).toordinal() + rng.randrange(-4, 62),
            ]
        )
    )
    zone = rng.choice([None, timezone.utc, timezone(timedelta(minutes=-210))])
    moment = datetime.combine(
        day, clock(rng.randrange(24), 5, rng.randrange(2), rng.choice([0, 1500])), zone
    )
    gap = timedelta(days=rng.uniform(-400, 400), minutes=rng.randrange(99))
    print(
        [moment, gap],
        moment + gap,
        day - gap,
        gap,
        gap * 1.5,
        gap / 7,
        gap // timedelta(hours=1),
        tuple(day.isocalendar()),
        f"{moment:%a %A %b %-d %e %I%p %j %U %W %V %G %y %f %z %Z %c %%}",
    )
    print(
        datetime.fromisoformat(moment.isoformat()) == moment,
        datetime.strptime(f"{moment:%d %B %Y %I:%M %p}", "%d %B %Y %I:%M %p"),
        zone and (moment.timestamp(), moment.astimezone(timezone(timedelta(hours=2), "X"))),
    )
new = datetime(2024, 2, 29, 12)
show(
    lambda: date(2023, 2, 29),
    lambda: new.replace(year=2023),
    lambda: new < new.replace(tzinfo=timezone.utc),
    lambda: new == new.date(),
    lambda: date.max + timedelta(1),
    lambda: datetime.strptime("2024-13", "%Y-%m"),
    lambda: datetime.strptime("x", "%Y"),
    lambda: date.fromisoformat("2024-1-1"),
    lambda: clock.fromisoformat("04:05:06.7Z"),
    lambda: new - datetime(1, 1, 1),
    lambda: datetime.fromtimestamp(1.7e9 + 0.25, timezone.utc),
    lambda: datetime.fromtimestamp(1e9).timestamp(),
    lambda: copy.deepcopy({new: new.time()}),
    lambda: new.timetuple(),
    lambda: datetime.strptime("2024 10 3 +0530", "%Y %W %w %z"),
    lambda: time.strftime("%F %T", time.gmtime(86400 * 365)),
    lambda: time.strptime("30 Nov 00", "%d %b %y"),
    lambda: date.today() == datetime.now().date(),
)
start = time.perf_counter()
time.sleep(0.02)
print(time.perf_counter() - start >= 0.02)

moment = datetime(2024, 2, 29, 1, 2)
show(
    *[
        lambda o=o, name=name: setattr(o, name, 1)
        for o, name in [
            (moment, "year"),
            (moment, "hour"),
            (moment.date(), "day"),
            (timedelta(1), "days"),
        ]
    ]
)
show(
    lambda: moment + 1,
    lambda: datetime(2024, 1, 1, tzinfo="UTC"),
    lambda: date(True, 1, 1),
    lambda: moment.replace(days=1),
)
