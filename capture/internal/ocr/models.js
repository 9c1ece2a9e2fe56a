// Runs the models, in a blank tab of a context of their own. Files and pictures arrive as
// base64, and nothing is fetched. All else about reading is done in Go.

/** @typedef {{data: Float32Array, dims: number[]}} Tensor */
/** @typedef {{inputNames: string[], outputNames: string[], run(inputs: Record<string, Tensor>): Promise<Record<string, Tensor>>}} Model */

class Models {
  /** @type {Map<string, Model>} */
  #models = new Map();
  /** The parts of the file that is arriving. @type {Uint8Array[]} */
  #parts = [];

  /** ONNX Runtime, which Go loads beside this script. @returns {any} */
  get #runtime() {
    return Reflect.get(globalThis, "onnxRuntime");
  }

  /** @param {string} base64 */
  receive(base64) {
    this.#parts.push(decode(base64));
  }

  #takeFile() {
    const file = new Uint8Array(this.#parts.reduce((size, part) => size + part.length, 0));
    let at = 0;
    for (const part of this.#parts.splice(0)) {
      file.set(part, at);
      at += part.length;
    }
    return file;
  }

  /** Takes the received file for the runtime's WebAssembly. Threads would need a page that a server has isolated. */
  useAsRuntime() {
    Object.assign(this.#runtime.env.wasm, { wasmBinary: this.#takeFile(), numThreads: 1 });
  }

  /** @param {string} name */
  async useAsModel(name) {
    this.#models.set(name, await this.#runtime.InferenceSession.create(this.#takeFile(), { logSeverityLevel: 3 }));
  }

  /** Runs a model on a picture that has one plane of bytes, or three. @param {string} name @param {string} base64 @param {number} width @param {number} height */
  async #run(name, base64, width, height) {
    const model = /** @type {Model} */ (this.#models.get(name));
    const bytes = decode(base64);
    const input = new Float32Array(3 * width * height);
    for (let i = 0; i < input.length; i++) input[i] = bytes[i % bytes.length] / 127.5 - 1;
    const outputs = await model.run({ [model.inputNames[0]]: new this.#runtime.Tensor("float32", input, [1, 3, height, width]) });
    return outputs[model.outputNames[0]];
  }

  /** The runs of pixels that are the core of a line of text, each as a start and an end. @param {string} name @param {string} base64 @param {number} width @param {number} height */
  async detect(name, base64, width, height) {
    const { data } = await this.#run(name, base64, width, height);
    const edges = [];
    for (let i = 0; i <= data.length; i++) if (data[i] > 0.3 !== (edges.length % 2 === 1)) edges.push(i);
    return edges;
  }

  /** For each step along a line, the classes that have some chance. @param {string} name @param {string} base64 @param {number} width @param {number} height */
  async recognize(name, base64, width, height) {
    const { data, dims } = await this.#run(name, base64, width, height);
    return Array.from({ length: dims[1] }, (_, step) => {
      const guesses = [];
      for (let i = 0; i < dims[2]; i++) if (data[step * dims[2] + i] > 0.002) guesses.push({ class: i, chance: data[step * dims[2] + i] });
      return guesses;
    });
  }
}

/** @param {string} base64 */
function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
