// Written by `threescore install`, and removed by `threescore uninstall`. Edits here will be lost.
import { exec } from "node:child_process"

const COMMANDS = {}

const WATCHED_TOOLS = ["bash", "read", "grep"]

// Whatever goes wrong, the answer is empty and OpenCode carries on as if we were not here.
function ask(event, payload) {
  return new Promise((resolve, reject) => {
    const limits = { timeout: 30_000, maxBuffer: 16_000_000 }
    const child = exec(COMMANDS[event], limits, (error, stdout) => (error ? reject(error) : resolve(stdout)))
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  })
    .then((stdout) => JSON.parse(stdout) ?? {})
    .catch(() => ({}))
}

export const Threescore = async ({ client, directory }) => {
  const parents = new Map()

  // A subagent has a session of its own, and its commands belong to the one that the user started.
  async function rootOf(id) {
    if (!parents.has(id)) {
      const session = await client.session.get({ path: { id } }).catch(() => undefined)
      parents.set(id, session?.data?.parentID)
    }
    return parents.get(id) ? rootOf(parents.get(id)) : id
  }

  async function tell(event, sessionID, input, output) {
    return ask(event, { input, output, directory, rootSessionID: await rootOf(sessionID) })
  }

  return {
    "tool.execute.after": async (input, output) => {
      if (!WATCHED_TOOLS.includes(input.tool)) return
      if (input.tool !== "bash" && !JSON.stringify(input.args ?? {}).includes("threescore-")) return
      const answer = await tell("tool.execute.after", input.sessionID, input, output)
      if (typeof answer.output === "string") output.output = answer.output
    },
    "chat.message": async (input, output) => {
      const { toast } = await tell("chat.message", input.sessionID, input, output)
      if (toast) client.tui.showToast({ body: { message: toast, variant: "info", duration: 10_000 } }).catch(() => {})
    },
    event: async ({ event }) => {
      if (event.type === "session.idle") await tell("session.idle", event.properties.sessionID, event)
    },
  }
}
