export class Cache {
  #entries = new Map();

  constructor({ load, ttl, now = Date.now }) {
    Object.assign(this, { load, ttl, now });
  }

  async get(key) {
    const entry = this.#entries.get(key);
    if (entry && this.now() - entry.storedAt < this.ttl) return entry.value;
    const value = await this.load(key);
    this.set(key, value);
    return value;
  }

  set(key, value) {
    this.#entries.set(key, { value, storedAt: this.now() });
  }

  delete(key) {
    this.#entries.delete(key);
  }
}
