export class Store {
  #posts = new Map();

  /** A post is `{ id, createdAt, tags }`. Imported posts can be older than others with lower ids. */
  add(post) {
    this.#posts.set(post.id, post);
  }

  remove(id) {
    this.#posts.delete(id);
  }

  newestFirst() {
    return [...this.#posts.values()].sort((a, b) => b.createdAt - a.createdAt);
  }
}
