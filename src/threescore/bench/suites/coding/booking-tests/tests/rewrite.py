"""The README's rules, written another way. Each faulty version is this file with one change."""


class Conflict(Exception):
    pass


class LimitReached(Exception):
    pass


class Diary:
    def __init__(self):
        self._held = {}
        self._issued = 0

    def book(self, room, start, end, who):
        aligned = start % 15 == 0 and end % 15 == 0
        if not (aligned and start >= 480 and end <= 1080 and 0 < end - start <= 240):
            raise ValueError
        wanted = set(range(start, end))
        if wanted & self._taken(room):
            raise Conflict
        if len([held for held in self._held.values() if held[1] == who]) > 2:
            raise LimitReached
        self._issued += 1
        self._held[self._issued] = (room, who, start, end)
        return self._issued

    def cancel(self, number, now):
        whole, start = self.price(number), self._held[number][2]
        del self._held[number]
        if now >= start:
            return whole
        return whole // 2 if now > start - 120 else 0

    def price(self, number):
        start, end = self._held[number][2:]
        peak = max(0, end - max(start, 1020))
        return (peak * 400 + (end - start - peak) * 250) // 15

    def free_slots(self, room, at_least=15):
        free = set(range(480, 1080)) - self._taken(room)
        starts = sorted(minute for minute in free if minute - 1 not in free)
        ends = sorted(minute + 1 for minute in free if minute + 1 not in free)
        return [gap for gap in zip(starts, ends, strict=True) if gap[1] - gap[0] >= at_least]

    def _taken(self, room):
        return {minute for held in self._held.values() if held[0] == room for minute in range(*held[2:])}
