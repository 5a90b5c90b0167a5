const { CsvError } = await load("src/errors.js");
const readers = { ...(await load("src/rows.js")), ...(await load("src/records.js")) };

async function* stream(chunks, onChunk = () => {}) {
  for (const chunk of chunks) {
    onChunk();
    yield chunk;
  }
}

/** The distinct outcomes of reading the text whole, cut at each byte, and a byte at a time. */
export async function outcomes(reader, text) {
  const bytes = Buffer.from(text);
  const cuts = [...bytes.keys()].map((at) => [bytes.subarray(0, at), bytes.subarray(at)]);
  const seen = new Set();
  for (const chunks of [[bytes], ...cuts, [...bytes].flatMap((byte) => [Buffer.of(byte), Buffer.of()])]) {
    const items = [];
    try {
      for await (const item of readers[reader](stream(chunks))) items.push(item);
    } catch (error) {
      items.push(error instanceof CsvError ? `error on line ${error.line}` : String(error));
    }
    seen.add(JSON.stringify(items));
  }
  return [...seen].map((items) => JSON.parse(items));
}

export async function chunksReadAtEachRow(texts) {
  let read = 0;
  const counts = [];
  const chunks = stream(texts.map((text) => Buffer.from(text)), () => (read += 1));
  for await (const _ of readers.readRows(chunks)) counts.push(read);
  return counts;
}
