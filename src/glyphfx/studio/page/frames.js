// The frames of one preview. The engine draws them all; this asks a little ahead, and keeps them.

import { ask } from "./api.js";

const AHEAD = 18;
const RUN = 8; // frames to a request, since a request costs more than a frame
const AT_ONCE = 2;
const KEPT_BYTES = 300e6;

export class FrameCache {
  #frames = new Map(); // by index; null while one is on its way
  #fetching = 0;

  constructor(body, { width, height, frames }, onFault) {
    Object.assign(this, { body, onFault, width, height, length: frames, bytes: width * height * 4 });
  }

  at(index) {
    return this.#frames.get(index);
  }

  keep(index, buffer, offset = 0) {
    const pixels = new Uint8ClampedArray(buffer, offset, this.bytes);
    this.#frames.set(index, new ImageData(pixels, this.width, this.height));
    const most = Math.max(KEPT_BYTES / this.bytes, 2 * (AHEAD + RUN));
    while (this.#frames.size > most) this.#frames.delete(this.#frames.keys().next().value);
  }

  /** See that this frame is on its way, and with `onward` those that follow it. */
  prepare(index, onward) {
    for (let step = 0; step <= (onward ? AHEAD : 0) && this.#fetching < AT_ONCE; step++) {
      const run = [];
      for (let next = index + step; run.length < (onward ? RUN : 1); next++) {
        if (this.#frames.has(next % this.length)) break;
        this.#frames.set(next % this.length, null);
        run.push(next % this.length);
      }
      if (run.length) this.#fetch(run);
    }
  }

  async #fetch(run) {
    this.#fetching++;
    try {
      const response = await ask("frames", { body: this.body, query: { frame: run[0], count: run.length } });
      const buffer = await response.arrayBuffer();
      const sent = buffer.byteLength / this.bytes; // fewer than were asked for, where they are slow to draw
      run.forEach((index, i) =>
        i < sent ? this.keep(index, buffer, i * this.bytes) : this.#frames.delete(index),
      );
    } catch (error) {
      this.onFault(error.message); // the frames stay missing until the next edit
    }
    this.#fetching--;
  }
}
