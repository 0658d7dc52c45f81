// Browsers other than Chromium: Firefox itself, and Chromium held to Safari's rules.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { LAPTOP, counts, suite, summary } from "./browser.js";
import { inFirefox } from "./firefox.js";

const STILL = { ...LAPTOP, reducedMotion: "reduce" };

/** It runs in the page. A gesture lasts only for the task in which its event is handled. */
function asSafari() {
  let isInGesture = false;
  const end = new MessageChannel();
  end.port1.onmessage = () => (isInGesture = false);
  for (const type of ["keydown", "pointerup", "click"]) {
    addEventListener(type, () => ((isInGesture = true), end.port2.postMessage(0)), true);
  }
  const refusal = () => Promise.reject(new DOMException("not in a gesture", "NotAllowedError"));
  const seen = (window.seen = { pickers: 0, locks: 0, copied: "", mayCopy: true, adapters: [], isGpuGone: false });
  // Its picker never says that it was closed.
  HTMLInputElement.prototype.click = () => (seen.pickers += isInGesture);
  navigator.wakeLock.request = () => (isInGesture ? (seen.locks++, Promise.resolve({ release() {} })) : refusal());
  const copy = (text) => (isInGesture && seen.mayCopy ? text().then((it) => (seen.copied = it)) : refusal());
  navigator.clipboard.writeText = (text) => copy(async () => text);
  navigator.clipboard.write = ([item]) => copy(async () => (await item.getType("text/plain")).text());

  delete GPUDevice.prototype.onuncapturederror;
  const [{ requestAdapter }, { requestDevice }] = [GPU.prototype, GPUAdapter.prototype];
  GPU.prototype.requestAdapter = function (options) {
    seen.adapters.push(options?.powerPreference);
    return seen.isGpuGone ? Promise.resolve(null) : requestAdapter.call(this, options);
  };
  GPUAdapter.prototype.requestDevice = async function (options) {
    return (window.device = await requestDevice.call(this, options));
  };
  const lost = () => new DOMException("the GPU's process is gone", "OperationError");
  for (const [type, name] of [[GPUBuffer, "mapAsync"], [GPUQueue, "onSubmittedWorkDone"], [GPUDevice, "popErrorScope"]]) {
    const plain = type.prototype[name];
    type.prototype[name] = function (...args) {
      return seen.isGpuGone ? Promise.reject(lost()) : plain.apply(this, args);
    };
  }
}

describe("under Safari's rules", () => {
  const open = suite();
  const hasSeen = (tab, test) => tab.page.waitForFunction(`(${test})(window.seen)`);

  test("opening, copying and staying awake happen within the gesture, and a failed GPU is recovered", async () => {
    const tab = await open("#pattern=pulsar", { ...STILL, script: asSafari });
    await tab.status("population 48");
    await tab.press("Files: Open, paste, save");
    await tab.press("Open…");
    await tab.page.keyboard.press("Control+O");
    await hasSeen(tab, (it) => it.pickers === 2);
    await tab.download(() => tab.page.keyboard.press("Control+S"));
    await tab.press("Export");
    await tab.press("Copy link");
    await hasSeen(tab, (it) => it.copied.includes("#pattern=pulsar"));
    await tab.page.keyboard.press("Control+C");
    await hasSeen(tab, (it) => it.copied.includes("rule = B3/S23"));
    await tab.page.evaluate(() => (window.seen.mayCopy = false));
    await tab.page.keyboard.press("Shift+L");
    await tab.page.getByRole("dialog").waitFor();
    assert.match(await tab.page.getByRole("dialog").getByRole("textbox").inputValue(), /#pattern=pulsar/);
    await tab.page.keyboard.press("Escape");

    await tab.page.keyboard.press("F2");
    await tab.press("Notes");
    await tab.page.keyboard.type("Pause here");
    await tab.hasStored('notes = "Pause here"');
    await tab.control("Detail").waitFor({ state: "attached" });
    assert.equal(await tab.control("Notes").textContent(), "Pause here");
    await tab.page.keyboard.press("F5");
    await hasSeen(tab, (it) => it.locks === 1);
    await tab.reads("title", "Presenting");
    await tab.page.waitForFunction(() => document.fullscreenElement);
    await tab.page.evaluate(() => document.exitFullscreen());
    await tab.reads("title", "At slide 1");

    const asked = await tab.page.evaluate(() => {
      window.seen.isGpuGone = true;
      window.device.dispatchEvent(new GPUUncapturedErrorEvent("uncapturederror", { error: new GPUOutOfMemoryError("gone") }));
      return window.seen.adapters.length;
    });
    await tab.page.waitForFunction((it) => window.seen.adapters.length >= it + 2, asked);
    await tab.page.evaluate(() => (window.device.destroy(), (window.seen.isGpuGone = false)));
    await tab.status(/The GPU was reset.*population 48/);
    assert.deepEqual([...new Set(await tab.page.evaluate(() => window.seen.adapters))], ["high-performance"]);
  });

  test("at the first visit, a GPU that gets a known soup wrong is named, and a right one is remembered", async () => {
    function script() {
      const { dispatchWorkgroups, setPipeline } = GPUComputePassEncoder.prototype;
      GPUComputePassEncoder.prototype.setPipeline = function (pipeline) {
        setPipeline.call(this, (this.pipeline = pipeline));
      };
      GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...groups) {
        if (!(location.search && this.pipeline.label.includes("step"))) dispatchWorkgroups.apply(this, groups);
      };
    }
    const tab = await open("?faulty#pattern=block", { ...STILL, script });
    await tab.status("got a known soup wrong");
    await tab.follow("index.html#pattern=block");
    await tab.page.waitForFunction(() => localStorage["vida:/cache/checked.txt"]);
    assert.equal(await tab.status("population"), "Generation 0, population 4");
  });

  test("a download that fails says so, in the language that was chosen", async () => {
    const script = () => (localStorage["vida:/settings/settings.toml"] = '1 language = "es"\n');
    const tab = await open("picture.png", { ...STILL, script, serviceWorkers: "block" });
    for (const [name, answer] of [["vida.js", "abort"], ["vida.wasm", "abort"], ["vida.wasm", "fulfill"]]) {
      await tab.page.route(`**/${name}`, (route) => route[answer](answer === "fulfill" ? { body: "cut" } : undefined));
      await tab.follow("");
      await tab.page.getByText("No se pudo descargar Vida").waitFor();
      await tab.page.unrouteAll();
    }
    tab.complaints.splice(0, Infinity, ...tab.complaints.filter((it) => !it.includes("Failed to load resource")));
  });
});

describe("in Firefox", () => {
  test("a soup gives the native program's cells, and a drawing returns after a reload", async () => {
    await inFirefox(async (page, site) => {
      const status = (wanted) =>
        page.waitForFunction((it) => document.querySelector("#status").textContent.endsWith(it), {}, wanted);
      await page.evaluateOnNewDocument(() => {
        if (!navigator.gpu) return;
        const { submit } = GPUQueue.prototype;
        GPUQueue.prototype.submit = function (buffers) {
          window.wasWoken ||= buffers.length === 0;
          submit.call(this, buffers);
        };
      });
      const world = ["--rule", "B36/S23", "--size", "200", "--seed", "7", "--generations"];
      await page.goto(`${site}#rule=B36/S23&size=200&seed=7&generations=100&stop-after=0`);
      await status(counts(summary(...world, "100")));
      await page.keyboard.press("ArrowRight");
      await status(counts(summary(...world, "101")));
      assert.ok(await page.evaluate(() => window.wasWoken), "no empty submission woke a readback");

      await page.goto(`${site}index.html#soup=0&size=31&stop-after=0`);
      await status("population 0");
      await page.mouse.click(600, 200);
      await status("population 1");
      await page.waitForFunction('storage.paths().some((it) => /windows.[-0-9]+.toml$/.test(it))');
      await page.reload();
      await status("population 1");
    });
  });
});
