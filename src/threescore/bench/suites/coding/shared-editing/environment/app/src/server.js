import { apply } from "./edits.js";

export class Server {
  constructor(text) {
    this.text = text;
    this.revision = 0;
  }

  receive({ edit }) {
    this.text = apply(this.text, edit);
    this.revision += 1;
    return edit;
  }
}
