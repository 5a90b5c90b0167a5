const edits = await load("src/edits.js");
const { Client } = await load("src/client.js");
const { Server } = await load("src/server.js");

export const apply = edits.apply;
export const compose = (a, b) => edits.compose(Object.freeze(a), Object.freeze(b));
export const transform = (a, b) => edits.transform(Object.freeze(a), Object.freeze(b));

export function serve(text, messages) {
  const server = new Server(text);
  const answers = messages.map(([revision, edit]) => {
    try {
      return server.receive({ revision, edit });
    } catch (error) {
      return error.name;
    }
  });
  return { answers, text: server.text };
}

/** Three clients take steps, each [action, client, ...], and then every message is delivered. */
export function play(text, steps) {
  const server = new Server(text);
  const peers = [0, 1, 2].map(() => ({ up: [], down: [] }));
  const sent = [];
  let erased = "";
  for (const peer of peers) {
    peer.client = new Client(text, 0, (message) => peer.up.push(structuredClone(message)));
  }
  const actions = {
    edit: ({ client }, edit) => client.edit(edit),
    undo: ({ client }) => client.undo(),
    splice({ client }, place, count, inserted) {
      const at = place % (client.text.length + 1);
      const deleted = client.text.slice(at, at + count);
      erased += deleted;
      client.edit([at, inserted, -deleted.length, client.text.length - at - deleted.length].filter(Boolean));
    },
    up(peer) {
      if (!peer.up.length) return;
      sent.push(structuredClone(peer.up[0]));
      const edit = server.receive(peer.up.shift());
      for (const other of peers) other.down.push(other === peer ? null : structuredClone(edit));
    },
    down({ client, down }) {
      if (!down.length) return;
      const edit = down.shift();
      if (edit) client.receive(edit);
      else client.acknowledge();
    },
    sync() {
      while (peers.some((peer) => peer.up.length + peer.down.length)) {
        peers.forEach(actions.up);
        peers.forEach(actions.down);
      }
    },
  };

  for (const [action, who, ...rest] of [...steps, ["sync"]]) actions[action](peers[who], ...rest);
  return { texts: [server.text, ...peers.map((peer) => peer.client.text)], sent, erased };
}

export const playAll = (text, games) => games.map((steps) => play(text, steps));
