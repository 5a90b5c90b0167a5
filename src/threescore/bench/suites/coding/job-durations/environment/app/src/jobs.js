import { parseDuration } from "./duration.js";

export function readJob(raw) {
  const timeout = raw.timeout || "10m";
  return {
    name: raw.name,
    timeoutMs: typeof timeout === "number" ? timeout : parseDuration(timeout),
    retries: raw.retries || 3,
    enabled: raw.enabled || true,
  };
}
