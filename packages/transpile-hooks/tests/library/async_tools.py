import asyncio


async def count(name, steps, fails=False):
    try:
        for step in range(steps):
            print(name, step)
            await asyncio.sleep(0)
    except asyncio.CancelledError:
        print(name, "cancelled")
        raise
    if fails:
        raise ValueError(name)
    return name


async def consume(queue, lock):
    while True:
        item = await queue.get()
        async with lock:
            print(asyncio.current_task().get_name(), item)
            await asyncio.sleep(0)
        queue.task_done()


async def main():
    print(await asyncio.gather(count("a", 2), count("b", 3, True), return_exceptions=True))
    task = asyncio.create_task(count("c", 9))
    await asyncio.sleep(0)
    task.cancel()
    try:
        await task
    except asyncio.CancelledError:
        print(task.cancelled())
    try:
        await asyncio.wait_for(asyncio.sleep(9), 0.01)
    except asyncio.TimeoutError:
        print("late", await asyncio.wait_for(count("d", 1), 9))
    try:
        async with asyncio.timeout(0.01):
            await asyncio.Event().wait()
    except TimeoutError:
        print("late again")
    queue, lock = asyncio.Queue(2), asyncio.Lock()
    workers = [asyncio.create_task(consume(queue, lock), name=f"w{n}") for n in range(3)]
    for item in range(7):
        await queue.put(item)
        print("put", item)
    await queue.join()
    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(count("e", 1, True))
            group.create_task(count("f", 9))
    except* ValueError as errors:
        print(errors.exceptions)
    for result in asyncio.as_completed([asyncio.sleep(0.1, "slow"), asyncio.sleep(0.001, "quick")]):
        print(await result)
    done, pending = await asyncio.wait(
        [asyncio.create_task(count("g", 1)), workers[0]], return_when=asyncio.FIRST_COMPLETED
    )
    gate = asyncio.Semaphore(2)

    async def limited(n):
        async with gate:
            await count(n, 2)

    await asyncio.gather(*map(limited, range(4)))
    return len(done), len(pending), asyncio.iscoroutinefunction(main)


print(asyncio.run(main()))


def again():
    return asyncio.run(count("h", 1))


print(again())


async def in_turn():
    gate, order = asyncio.Semaphore(0), []

    async def enter(name, times):
        for _ in range(times):
            async with gate:
                order.append(name)

    tasks = [asyncio.create_task(enter(name, 2)) for name in "abc"]
    await asyncio.sleep(0)
    gate.release()
    gate.release()
    await asyncio.gather(*tasks)
    try:
        async with asyncio.TaskGroup():
            raise GeneratorExit
    except BaseExceptionGroup as group:
        order.append(group.exceptions)
    return order


print(asyncio.run(in_turn()))
