from dataclasses import dataclass

OPENS, PEAK, CLOSES = 480, 1020, 1080
STEP = 15


class Conflict(Exception):
    pass


class LimitReached(Exception):
    pass


@dataclass
class Booking:
    room: str
    start: int
    end: int
    who: str


class Diary:
    def __init__(self):
        self._bookings = {}
        self._last_number = 0

    def book(self, room, start, end, who):
        if start % STEP or end % STEP:
            raise ValueError("times must be on the quarter hour")
        if start < OPENS or end > CLOSES:
            raise ValueError("outside opening hours")
        if not STEP <= end - start <= 240:
            raise ValueError("a booking lasts from 15 minutes to 4 hours")
        if any(start < other.end and other.start < end for other in self._in_room(room)):
            raise Conflict(f"{room} is taken")
        if sum(other.who == who for other in self._bookings.values()) >= 3:
            raise LimitReached(f"{who} has three bookings")
        self._last_number += 1
        self._bookings[self._last_number] = Booking(room, start, end, who)
        return self._last_number

    def cancel(self, number, now):
        price = self.price(number)
        notice = self._bookings.pop(number).start - now
        if notice >= 120:
            return 0
        return price // 2 if notice > 0 else price

    def price(self, number):
        booking = self._bookings[number]
        return sum(400 if time >= PEAK else 250 for time in range(booking.start, booking.end, STEP))

    def free_slots(self, room, at_least=STEP):
        gaps, free_from = [], OPENS
        for booking in sorted(self._in_room(room), key=lambda booking: booking.start):
            gaps.append((free_from, booking.start))
            free_from = booking.end
        gaps.append((free_from, CLOSES))
        return [(start, end) for start, end in gaps if end - start >= max(at_least, 1)]

    def _in_room(self, room):
        return [booking for booking in self._bookings.values() if booking.room == room]
