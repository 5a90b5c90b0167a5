// Runs in the child. Reads the probes' source from stdin, and then answers one call a line.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const replies = Number(process.argv[1]);
// Probes have no folder of their own, so they import the project's files with this.
globalThis.load = (path) => import(`file://${process.cwd()}/${path}`);

function kindsOf(value) {
  const above = Object.getPrototypeOf(value);
  return above ? [above.constructor.name, ...kindsOf(above)] : [];
}

let source;
for await (const line of createInterface({ input: process.stdin })) {
  if (!source) {
    source = `data:text/javascript,${encodeURIComponent(JSON.parse(line))}`;
    continue;
  }
  const [name, args] = JSON.parse(line);
  let reply;
  try {
    const probes = await import(source);
    reply = JSON.stringify({ value: (await probes[name](...args)) ?? null });
  } catch (error) {
    reply = JSON.stringify({ kinds: kindsOf(Object(error)), message: String(error?.message) });
  }
  writeFileSync(replies, `${reply}\n`);
}
