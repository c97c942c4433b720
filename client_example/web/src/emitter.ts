type Listener = (...values: never) => void;

/** Typed events that need neither the DOM nor Node's `events`. */
export class Emitter<Events extends { [Name in keyof Events]: unknown[] }> {
  #listeners = new Map<keyof Events, readonly Listener[]>();

  /** Calls `listener` at each such event, until the function returned is called. */
  on<Name extends keyof Events>(
    name: Name,
    listener: (...values: Events[Name]) => void,
  ): () => void {
    this.#listeners.set(name, [...this.#of(name), listener]);
    return () => {
      const others = this.#of(name).filter((each) => each !== listener);
      this.#listeners.set(name, others);
    };
  }

  protected emit<Name extends keyof Events>(name: Name, ...values: Events[Name]): void {
    for (const listener of this.#of(name)) {
      try {
        listener(...(values as never));
      } catch (error) {
        // Thrown here, it would leave a message half applied.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  #of(name: keyof Events): readonly Listener[] {
    return this.#listeners.get(name) ?? [];
  }
}
