import { apply } from "./edits.js";

export class Client {
  constructor(text, revision, send) {
    Object.assign(this, { text, revision, send });
  }

  edit(edit) {
    this.text = apply(this.text, edit);
    this.send({ revision: this.revision, edit });
  }

  acknowledge() {
    this.revision += 1;
  }

  receive(edit) {
    this.text = apply(this.text, edit);
    this.revision += 1;
  }
}
