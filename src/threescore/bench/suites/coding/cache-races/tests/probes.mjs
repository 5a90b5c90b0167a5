const { Cache } = await load("src/cache.js");
const { Profiles } = await load("src/profiles.js");

const settle = () => new Promise(setImmediate);
let unhandled = 0;
process.on("unhandledRejection", () => (unhandled += 1));

/** Plays steps such as "get a" or "resolve 0 x". Callers and loads are numbered from 0, as they begin. */
export async function play(options, script) {
  const [callers, loads] = [[], []];
  let time = 0;
  unhandled = 0;
  const begin = (key, signal) => {
    const started = { key, signal };
    loads.push(started);
    if (key === "throws") throw "thrown";
    return new Promise((resolve, reject) => Object.assign(started, { resolve, reject }));
  };
  const cache = new Cache({ ttl: 10, ...options, now: () => time, load: begin });
  const get = (key, aborted) => {
    const caller = { controller: new AbortController(), saw: "waiting" };
    if (aborted) caller.controller.abort("early");
    callers.push(caller);
    cache.get(key, { signal: caller.controller.signal }).then(
      (value) => (caller.saw = String(value)),
      (error) => (caller.saw = `!${error}`),
    );
  };
  const steps = {
    get,
    at: (moment) => (time = Number(moment)),
    set: (key, value) => cache.set(key, value),
    delete: (key) => cache.delete(key),
    resolve: (number, value) => loads[number].resolve(value),
    reject: (number) => loads[number].reject("failed"),
    cancel: (number) => callers[number].controller.abort("cancelled"),
  };
  for (const step of script.split(", ")) {
    const [name, ...words] = step.split(" ");
    steps[name](...words);
    await settle();
  }
  return {
    callers: callers.map((caller) => caller.saw).join(" "),
    loads: loads.map(({ key, signal }) => (signal?.aborted ? `${key}:aborted` : key)).join(" "),
    unhandled,
  };
}

export async function findAfterSlowSave(fails) {
  let stored = "old";
  let finish;
  const write = (id, profile) =>
    new Promise((resolve, reject) => {
      finish = () => {
        stored = profile.toUpperCase();
        (fails ? reject : resolve)();
      };
    });
  const profiles = new Profiles({ read: async () => stored, write });
  const saving = profiles.save(1, "new").then(() => "saved", () => "failed");
  await settle();
  profiles.find(1);
  await settle();
  finish();
  return [await saving, await profiles.find(1)];
}
