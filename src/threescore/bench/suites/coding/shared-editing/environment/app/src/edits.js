/** The length of the text that an edit applies to. */
export function span(edit) {
  return edit.reduce((sum, step) => sum + (typeof step === "number" ? Math.abs(step) : 0), 0);
}

export function apply(text, edit) {
  if (span(edit) !== text.length) throw new RangeError("the edit does not fit the text");
  let result = "";
  let at = 0;
  for (const step of edit) {
    if (typeof step === "string") {
      result += step;
    } else {
      if (step > 0) result += text.slice(at, at + step);
      at += Math.abs(step);
    }
  }
  return result;
}
