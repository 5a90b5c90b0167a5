const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

export function parseDuration(text) {
  const match = /(\d+)(d|h|m|s|ms)/.exec(text);
  if (!match) throw new RangeError(`not a duration: ${text}`);
  return Number(match[1]) * UNITS[match[2]];
}

export function formatDuration(ms) {
  let text = "";
  for (const [unit, size] of Object.entries(UNITS)) {
    if (ms > size) {
      text += Math.floor(ms / size) + unit;
      ms %= size;
    }
  }
  return text;
}
