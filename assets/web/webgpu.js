// Evens out the browsers' WebGPU, where wgpu counts on Chromium's. It runs before the program does.

(() => {
  /** @type {any} TypeScript does not know all of WebGPU yet. */
  const { GPUDevice, GPUQueue } = globalThis;
  if (!GPUDevice) return;

  // wgpu sets this property, which Safari lacks. Every browser sends the event.
  Object.defineProperty(GPUDevice.prototype, "onuncapturederror", {
    configurable: true,
    set(listener) {
      this.addEventListener("uncapturederror", listener);
    },
  });

  // Firefox notices that work is done only at the next submission, or on a timer of 100 ms. So while the program
  // waits for a submission, empty ones follow it. Its readbacks are noticed with it.
  if (!navigator.userAgent.includes("Firefox")) return;
  const NUDGE_INTERVAL = 2;
  const { onSubmittedWorkDone, submit } = GPUQueue.prototype;
  let waiting = 0;
  /** @type {number | undefined} */
  let timer;
  /** @param {unknown} queue @param {Promise<unknown>} done */
  function nudgeUntil(queue, done) {
    if (waiting++ === 0) timer = setInterval(() => submit.call(queue, []), NUDGE_INTERVAL);
    const stop = () => --waiting === 0 && clearInterval(timer);
    done.then(stop, stop);
    return done;
  }
  GPUQueue.prototype.onSubmittedWorkDone = function () {
    return nudgeUntil(this, onSubmittedWorkDone.call(this));
  };
})();
