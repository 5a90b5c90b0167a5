export const { parseDuration: parse, formatDuration: format } = await load("src/duration.js");
export const { readJob: job } = await load("src/jobs.js");
