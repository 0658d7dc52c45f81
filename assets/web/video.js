// Encodes frames with WebCodecs, for src/platform/web/video.rs.

/* exported ClipEncoder */
class ClipEncoder {
  /** H.264's High and Baseline profiles at rising levels, and VP9. */
  static MP4 = ["avc1.640028", "avc1.640034", "avc1.64003e", "avc1.420028", "avc1.420034"];
  static WEBM = ["vp09.00.40.08", "vp09.00.61.08"];
  /** High, because cells have sharp edges and flicker. */
  static BITS_PER_PIXEL = 0.4;
  static SECONDS_BETWEEN_KEYS = 2;

  /** @type {{ bytes: Uint8Array, isKey: boolean, place: number }[]} */
  frames = [];
  description = new Uint8Array();
  #count = 0;
  /** @type {Error | undefined} */
  #failure;
  #encoder;
  #config;

  /** @param {boolean} isMp4 @param {number} width @param {number} height @param {number} framerate */
  static async open(isMp4, width, height, framerate) {
    if (!("VideoEncoder" in window)) return undefined;
    const bitrate = Math.round(ClipEncoder.BITS_PER_PIXEL * width * height * framerate);
    for (const codec of isMp4 ? ClipEncoder.MP4 : ClipEncoder.WEBM) {
      const config = { codec, width, height, framerate, bitrate };
      const answer = await VideoEncoder.isConfigSupported(config).catch(() => undefined);
      if (answer?.supported) return new ClipEncoder(config);
    }
    return undefined;
  }

  /** @param {VideoEncoderConfig & { framerate: number }} config */
  constructor(config) {
    this.#config = config;
    this.#encoder = new VideoEncoder({
      output: (chunk, metadata) => {
        const description = metadata?.decoderConfig?.description;
        if (description) this.description = new Uint8Array(/** @type {ArrayBuffer} */ (description));
        const bytes = new Uint8Array(chunk.byteLength);
        chunk.copyTo(bytes);
        const place = Math.round((chunk.timestamp * config.framerate) / 1e6);
        this.frames.push({ bytes, isKey: chunk.type === "key", place });
      },
      error: (error) => (this.#failure = error),
    });
    this.#encoder.configure(config);
  }

  /** `rgb` is a view of WebAssembly memory, so it is copied before the first await. @param {Uint8Array} rgb */
  async add(rgb) {
    if (this.#failure) throw this.#failure;
    const { width, height, framerate } = this.#config;
    const pixels = new Uint8Array(4 * width * height).fill(255);
    for (let from = 0, to = 0; from < rgb.length; from += 3, to += 4) {
      pixels[to] = rgb[from];
      pixels[to + 1] = rgb[from + 1];
      pixels[to + 2] = rgb[from + 2];
    }
    const timestamp = Math.round((1e6 * this.#count) / framerate);
    const frame = new VideoFrame(pixels, { format: "RGBX", codedWidth: width, codedHeight: height, timestamp });
    const keyFrame = this.#count++ % Math.ceil(ClipEncoder.SECONDS_BETWEEN_KEYS * framerate) === 0;
    this.#encoder.encode(frame, { keyFrame });
    frame.close();
    while (this.#encoder.encodeQueueSize > 2) await new Promise((resolve) => setTimeout(resolve, 5));
  }

  async flush() {
    if (this.#failure) throw this.#failure;
    await this.#encoder.flush();
  }

  close() {
    if (this.#encoder.state !== "closed") this.#encoder.close();
  }
}
