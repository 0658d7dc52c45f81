// Measures the page's frames a second in Firefox, with and without the empty submissions that wake it.

import { inFirefox } from "./firefox.js";

const [ROUNDS, SECONDS] = [3, 8];

/** It runs in the page. */
function script() {
  if (!navigator.gpu) return;
  const [{ submit }, { getCurrentTexture }] = [GPUQueue.prototype, GPUCanvasContext.prototype];
  GPUQueue.prototype.submit = function (buffers) {
    if (window.wakes !== false || buffers.length > 0) submit.call(this, buffers);
  };
  GPUCanvasContext.prototype.getCurrentTexture = function () {
    window.frameCount++;
    return getCurrentTexture.call(this);
  };
}

await inFirefox(async (page, site) => {
  await page.evaluateOnNewDocument(script);
  await page.setViewport({ width: Number(process.argv[2] ?? 900), height: Number(process.argv[3] ?? 600) });
  await page.goto(`${site}#rule=B34/S34&size=256&soup=0.5&speed=60`);
  await page.waitForFunction(() => document.title.includes("running"));
  for (let round = 0; round < 2 * ROUNDS + 1; round++) {
    const wakes = round % 2 === 0;
    await page.evaluate((it) => Object.assign(window, { wakes: it, frameCount: 0 }) && null, wakes);
    await new Promise((done) => setTimeout(done, 1000 * SECONDS));
    const rate = (await page.evaluate(() => window.frameCount)) / SECONDS;
    // The first round compiles the shaders.
    if (round > 0) console.log(`${wakes ? "woken" : "not woken"}: ${rate.toFixed(1)} frames a second`);
  }
});
