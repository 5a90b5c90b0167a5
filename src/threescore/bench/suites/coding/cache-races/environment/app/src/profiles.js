import { Cache } from "./cache.js";

export class Profiles {
  constructor(database) {
    this.database = database;
    this.cache = new Cache({ load: (id) => database.read(id), ttl: 60_000 });
  }

  find(id) {
    return this.cache.get(id);
  }

  async save(id, profile) {
    this.cache.delete(id);
    await this.database.write(id, profile);
  }
}
