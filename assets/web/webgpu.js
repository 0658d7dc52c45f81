// Patches WebGPU in Safari and Firefox, where wgpu expects Chromium's behaviour. Runs before the program does.

(() => {
  /** @type {any} TypeScript does not know all of WebGPU yet. */
  const { GPUBuffer, GPUDevice, GPUQueue } = globalThis;
  if (!GPUDevice) return;

  // wgpu sets this property, which Safari lacks. Every browser sends the event.
  Object.defineProperty(GPUDevice.prototype, "onuncapturederror", {
    configurable: true,
    set(listener) {
      this.addEventListener("uncapturederror", listener);
    },
  });

  // Firefox notices that work is done only at the next submission, or on a timer of 100 ms. So while the program
  // waits for a readback, empty submissions are sent.
  if (!navigator.userAgent.includes("Firefox")) return;
  const NUDGE_INTERVAL = 2;
  const [{ mapAsync }, { submit }] = [GPUBuffer.prototype, GPUQueue.prototype];
  let waiting = 0;
  /** @type {number | undefined} */
  let timer;
  /** @type {unknown} The program has one device at a time. */
  let queue;

  /** @param {unknown[]} buffers */
  GPUQueue.prototype.submit = function (buffers) {
    submit.call((queue = this), buffers);
  };
  /** @param {unknown[]} range */
  GPUBuffer.prototype.mapAsync = function (...range) {
    const mapped = mapAsync.apply(this, range);
    if (waiting++ === 0) timer = setInterval(() => queue && submit.call(queue, []), NUDGE_INTERVAL);
    const stop = () => --waiting === 0 && clearInterval(timer);
    mapped.then(stop, stop);
    return mapped;
  };
})();
