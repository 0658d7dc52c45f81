// Compares stepping in the page with a bare WebGPU loop of the same kernel, in the same browser.
//
// The page runs a soup that never settles, flat out. The passes that it records are noted on the way,
// and while the page stands still they are sent again with nothing between them.

import { LAPTOP, WEBGPU, launch, openTab, serve } from "./browser.js";

const SIDE = Number(process.argv[2] ?? 2048);
const [ROUNDS, SECONDS] = [3, 24];

function script() {
  const spy = (type, name, after) => {
    const plain = type.prototype[name];
    type.prototype[name] = function (...args) {
      const result = plain.apply(this, args);
      after(this, args, result);
      return result;
    };
  };
  // Each different dispatch of the step kernel, and how often it has been recorded.
  const steps = new Map();
  let [device, isBare, pictures] = [undefined, false, 0];
  spy(GPUCanvasContext, "getCurrentTexture", () => pictures++);
  spy(GPUDevice, "createComputePipeline", (it) => (device = it));
  spy(GPUComputePassEncoder, "setPipeline", (pass, [pipeline]) => (pass.pipeline = pipeline));
  spy(GPUComputePassEncoder, "setBindGroup", (pass, [, bindings]) => (pass.bindings = bindings));
  spy(GPUComputePassEncoder, "dispatchWorkgroups", ({ pipeline, bindings }, groups) => {
    if (isBare || !pipeline.label.includes("step")) return;
    if (!steps.has(bindings)) steps.set(bindings, { pipeline, bindings, groups, count: 0 });
    steps.get(bindings).count++;
  });
  const hide = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  const wait = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));
  const idle = async () => (await device.queue.onSubmittedWorkDone(), performance.now());

  /** The seconds that the page takes over some steps, that the bare loop takes over the same, and the page's pictures. */
  window.race = async (seconds) => {
    hide(false);
    await wait(5);
    const before = new Map([...steps].map(([key, step]) => [key, step.count]));
    const began = await idle();
    pictures = 0;
    await wait(seconds);
    const done = [...steps].map(([key, step]) => ({ ...step, count: step.count - (before.get(key) ?? 0) }));
    const inPage = (await idle()) - began;
    hide(true);
    await wait(2);

    isBare = true;
    const bareBegan = await idle();
    for (let left = done; (left = left.filter((step) => step.count-- > 0)).length > 0; ) {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      for (const { pipeline, bindings, groups } of left) {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindings);
        pass.dispatchWorkgroups(...groups);
      }
      pass.end();
      device.queue.submit([encoder.finish()]);
    }
    const bare = (await idle()) - bareBegan;
    isBare = false;
    return [inPage / 1000, bare / 1000, pictures];
  };
}

// With REAL_GPU set, Chromium is not told to use its software adapter.
const [site, browser] = [await serve(), await launch(process.env.REAL_GPU ? WEBGPU.slice(0, 2) : WEBGPU)];
const soup = `#rule=B34/S34&size=${SIDE}&soup=0.5`;
for (const [job, keys, title] of [
  ["on the way to a generation", "generations=1000000000", "towards"],
  ["flat out", "speed=max", "running"],
]) {
  const tab = await openTab(browser, `${site.address}${soup}&${keys}`, { ...LAPTOP, script });
  await tab.reads("title", title);
  for (let round = 0; round < ROUNDS; round++) {
    const [inPage, bare, pictures] = await tab.page.evaluate((seconds) => window.race(seconds), SECONDS);
    const times = `${inPage.toFixed(1)} s in the page, ${bare.toFixed(1)} s bare, ${pictures} pictures`;
    console.log(`${SIDE}² ${job}: ${(bare / inPage).toFixed(2)} (${times})`);
  }
  await tab.context.close();
}
await browser.close();
site.stop();
