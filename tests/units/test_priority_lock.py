import asyncio

from core.priority_lock import PriorityLock


async def test_the_most_urgent_goes_first_and_a_cancelled_waiter_passes_its_turn_on():
    lock, order = PriorityLock(), []

    async def use(name, rank):
        async with lock.held(rank):
            order.append(name)

    await lock.acquire()
    ranks = {"late": 2, "gone": 0, "gone at its turn": 0, "first": 1, "second": 1}
    tasks = {name: asyncio.create_task(use(name, rank)) for name, rank in ranks.items()}
    await asyncio.sleep(0)
    tasks["gone"].cancel()
    lock.release()
    tasks["gone at its turn"].cancel()
    await asyncio.wait(tasks.values())
    assert order == ["first", "second", "late"]
