// Access to `localStorage`, which may be blocked or full, and which other tabs also write to.

export class GameStorage {
  /** Whether the last write failed. */
  hasWriteFailed = false;
  /**
   * The saved game as this tab last read or wrote it.
   * @type {string | null}
   */
  #lastKnownJson = null;
  #key;

  /** @param {string} key the key of the saved game, and the prefix of the other keys */
  constructor(key) {
    this.#key = key;
    // Probe the storage, so that a warning can be shown before the first move.
    this.#tryWrite(() => {
      localStorage.setItem(`${key}:trial`, "probe");
      localStorage.removeItem(`${key}:trial`);
    });
  }

  /** Return the saved game if it has changed since this tab last accessed it, or else null. */
  readGameIfChanged() {
    try {
      const json = localStorage.getItem(this.#key);
      if (json === this.#lastKnownJson) return null;
      this.#lastKnownJson = json;
      return json;
    } catch {
      return null;
    }
  }

  /** @param {object} savedGame */
  writeGame(savedGame) {
    const json = JSON.stringify(savedGame);
    this.#tryWrite(() => {
      localStorage.setItem(this.#key, json);
      this.#lastKnownJson = json;
    });
  }

  /** Return the JSON of the setup form, or "". */
  readDraft() {
    try {
      return localStorage.getItem(`${this.#key}:form`) ?? "";
    } catch {
      return "";
    }
  }

  /**
   * Save the setup form, or delete it if `draft` is undefined. Success does not reset
   * `hasWriteFailed`, because the game itself may still be unsaved.
   * @param {object | undefined} draft
   */
  writeDraft(draft) {
    try {
      if (draft) localStorage.setItem(`${this.#key}:form`, JSON.stringify(draft));
      else localStorage.removeItem(`${this.#key}:form`);
    } catch {
      this.hasWriteFailed = true;
    }
  }

  /**
   * Copy an unreadable saved game to a timestamped key, which no game overwrites.
   * @param {string} text
   */
  writeBackup(text) {
    this.#tryWrite(() => localStorage.setItem(`${this.#key}:unread:${Date.now()}`, text));
  }

  /** @param {() => void} write */
  #tryWrite(write) {
    try {
      write();
      this.hasWriteFailed = false;
    } catch {
      this.hasWriteFailed = true;
    }
  }
}
