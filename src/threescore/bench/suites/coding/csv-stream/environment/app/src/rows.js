export async function* readRows(chunks) {
  let rest = "";
  let line = 0;
  for await (const chunk of chunks) {
    const lines = (rest + Buffer.from(chunk).toString()).split("\n");
    rest = lines.pop();
    for (const text of lines) {
      line += 1;
      if (text) yield { line, fields: split(text) };
    }
  }
  if (rest) yield { line: line + 1, fields: split(rest) };
}

function split(text) {
  return text.split(",").map((field) => field.replace(/^"|"$/g, ""));
}
